/* The newest games outside matches, or the newest matches. It keeps up to date while it is in view.
 */
#pragma once

#include <adwaita.h>

#define BOARD_TYPE_LIST_PAGE (board_list_page_get_type())
G_DECLARE_FINAL_TYPE(BoardListPage, board_list_page, BOARD, LIST_PAGE, AdwBin)

typedef struct ListKind ListKind;
extern const ListKind list_of_games, list_of_matches;

/* Once, before it is shown. */
void board_list_page_set_kind(BoardListPage *self, const ListKind *kind);
