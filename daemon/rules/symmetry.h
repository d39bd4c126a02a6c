/* The ways to turn or mirror a board that leave its rules as they are. A symmetry is a number below
 * OXO_N_SYMMETRIES: that of its bit among the OXO_SYMMETRY_* of <oxo/rules.h>. 0 is none. */
#pragma once

#include "rules/game.h"

#define OXO_N_SYMMETRIES 8

/* Lists them from 0 up, and returns how many there are. A plugin's game has those that it claims,
 * once its code is loaded. */
unsigned oxo_symmetries_list(const OxoRules *rules, unsigned symmetries[OXO_N_SYMMETRIES]);

OxoMove oxo_symmetry_apply(unsigned symmetry, const OxoRules *rules, OxoMove move);

/* Starts again, and plays the images of these moves, which must not be the game's own array. False
 * at the first that is not legal. */
bool oxo_symmetry_replay(unsigned symmetry, OxoGame *game, const OxoMove *moves, unsigned n_moves);

/* A hash that a position shares with all its images. `spare` is a game of the same rules. */
uint64_t oxo_symmetry_hash(const OxoGame *game, OxoGame *spare);
