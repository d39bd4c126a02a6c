/* One game: its board, its players, and a panel with its moves and its chat. */
#pragma once

#include <adwaita.h>

#define BOARD_TYPE_GAME_PAGE (board_game_page_get_type())
G_DECLARE_FINAL_TYPE(BoardGamePage, board_game_page, BOARD, GAME_PAGE, AdwBin)

/* NULL leaves the game that it shows. */
void board_game_page_open(BoardGamePage *self, const char *game);

/* For the window to offer as "game.", so that menus and keys reach them. Borrowed. */
GActionGroup *board_game_page_get_actions(BoardGamePage *self);
