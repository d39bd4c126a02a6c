/* Moves to start a game with. Stored matches rely on which these are, so that may never change. */
#pragma once

#include "rules/game.h"

/* Plays so many at random, near the centre if it can. It plays fewer if every move would end the
 * game. */
void oxo_game_play_at_random(OxoGame *game, OxoRandom *random, unsigned n_moves);
