/* A game as lines of text, on standard output. */
#pragma once

#include "oxoctl/view.h"

/* The board that the game had after `n_moves`, with the last move in ( ) and the winning line in [
 * ]. Where only some empty cells may be played, each of those is a plus sign. */
void picture_draw_board(const View *view, char **board, unsigned n_moves);

/* The players, the board and how the game stands; or all that as JSON. */
void picture_print_game(const View *view, bool json);

/* The two characters that go round a mark. */
const char *picture_brackets(bool is_on_line, bool is_last);
