/* One side of a game: its piece, its player's name and its clock. */
#pragma once

#include "board/model/session.h"

#include <gtk/gtk.h>

#define BOARD_TYPE_PLAYER_LABEL (board_player_label_get_type())
G_DECLARE_FINAL_TYPE(BoardPlayerLabel, board_player_label, BOARD, PLAYER_LABEL, GtkBox)

void board_player_label_show(BoardPlayerLabel *self, const Session *session, char mark);

/* The player's name, as the label has it. */
char *board_player_label_name(const Session *session, char mark);
