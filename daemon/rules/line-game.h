/* The built-in games, in which the sides alternate and k in a row end it. A move and its undo take
 * constant time, and allocate nothing.
 *
 * Each function is the part of its namesake in game.h that is this kind's own. */
#pragma once

#include "rules/game-private.h"

OxoGame *oxo_line_game_new(const OxoRules *rules);
void oxo_line_game_clear(OxoGame *game);
void oxo_line_game_reset(OxoGame *game);
void oxo_line_game_copy(OxoGame *to, const OxoGame *from);

bool oxo_line_game_play(OxoGame *game, OxoMove move);
void oxo_line_game_undo(OxoGame *game);

const OxoMove *oxo_line_game_legal(OxoGame *game, uint32_t *n_legal);
bool oxo_line_game_makes_line(const OxoGame *game, OxoMove move, OxoMark mark);
bool oxo_line_game_is_foul(OxoGame *game, OxoMove move);
void oxo_line_game_winning_line(const OxoGame *game, GArray *cells);
