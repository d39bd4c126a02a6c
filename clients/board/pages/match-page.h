/* One match: its live boards, its standings and its latest games. */
#pragma once

#include <adwaita.h>

#define BOARD_TYPE_MATCH_PAGE (board_match_page_get_type())
G_DECLARE_FINAL_TYPE(BoardMatchPage, board_match_page, BOARD, MATCH_PAGE, AdwBin)

/* NULL leaves the match that it shows. */
void board_match_page_open(BoardMatchPage *self, const char *match);
