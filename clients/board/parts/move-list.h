/* A game's moves, under a plot of what the bots thought. Either one picks the move that is shown.
 */
#pragma once

#include "board/model/session.h"

#include <gtk/gtk.h>

#define BOARD_TYPE_MOVE_LIST (board_move_list_get_type())
G_DECLARE_FINAL_TYPE(BoardMoveList, board_move_list, BOARD, MOVE_LIST, GtkBox)

/* Call it after each change. It borrows the session until it is given another, or NULL. */
void board_move_list_show(BoardMoveList *self, Session *session);
