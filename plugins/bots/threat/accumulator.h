/* Runs the network on one board's positions, and keeps its first two layers from each to the next.
 * network.h has the model. */
#pragma once

#include "moves.h"
#include "network.h"

typedef struct Accumulator Accumulator;

/* It borrows the board, and the network. Returns NULL if memory is short. */
Accumulator *accumulator_new(const Network *network, const Board *board, bool is_renju);
/* Accepts NULL. */
void accumulator_free(Accumulator *accumulator);

/* Does without AVX2, even where there is that. The results are the same. */
void accumulator_keep_portable(Accumulator *accumulator);

/* For the board as it is now: what to add to board_evaluate(). */
int accumulator_evaluate(Accumulator *accumulator);

/* Likewise, corrects the scores that moves_list() gave. */
void accumulator_order(Accumulator *accumulator, Moves *moves);
