/* The scoreboard of one game or of all, with people apart from bots. */
#pragma once

#include <adwaita.h>

#define BOARD_TYPE_SCORES_PAGE (board_scores_page_get_type())
G_DECLARE_FINAL_TYPE(BoardScoresPage, board_scores_page, BOARD, SCORES_PAGE, AdwBin)
