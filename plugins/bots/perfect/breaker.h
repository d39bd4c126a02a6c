/* Proofs that a side can never complete a line, even if the other side only ever blocks.
 * They are sound for plain rules alone: not with gravity, `exact` or misère. */
#pragma once

#include "solver.h"

#define MAX_EDGES 128

/* The empty cells of each line that the attacker could still complete. */
typedef struct {
  int n;
  Cells edges[MAX_EDGES];
} Edges;

typedef struct Breaker Breaker;

Breaker *breaker_new(Budget *budget, unsigned bits);
void breaker_forget(Breaker *breaker);
void breaker_free(Breaker *breaker);

/* With the attacker to move. It tries the `width` likeliest blocks at each turn, and with 0 does
 * not search at all. False proves nothing. */
bool breaker_holds(Breaker *breaker, const Edges *edges, int width);
