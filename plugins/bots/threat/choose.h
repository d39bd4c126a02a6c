/* What the choice of a side needs of the choice of a move. */
#pragma once

#include <oxo/strategy.h>

#define UNTIMED_NODES 1000000 /* for a move that has no limit */

/* As the strategy's choose(). `game` is at the turn's position, and is left there. */
void choose_move(void *self, const OxoTurn *turn, OxoGame *game, OxoAnswer *answer);
