/* Proofs that a side can never complete a line, even if the other side only ever blocks.
 * They are sound for plain rules alone, under which any empty cell may be played, and a stone never
 * hurts its owner. */
#pragma once

#include "solver.h"

#define MAX_EDGES 128

/* An edge is the empty cells of a line that the attacker could still complete. */
typedef struct {
  int n;
  Cells edges[MAX_EDGES];
} Edges;

typedef struct Breaker Breaker;

/* It keeps a table of up to 2^`size_bits` bytes, and spends from `budget`, which must outlive it.
 * Returns NULL if there is no room. */
Breaker *breaker_new(Budget *budget, unsigned size_bits);
void breaker_forget(Breaker *breaker);
/* Accepts NULL. */
void breaker_free(Breaker *breaker);

/* Whether the defender can put a stone in every edge, with the attacker to move. It tries the
 * `width` likeliest blocks at each turn, and with 0 does not search. False proves nothing. */
bool breaker_holds(Breaker *breaker, const Edges *edges, int width);
