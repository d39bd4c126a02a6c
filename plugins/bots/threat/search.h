/* Principal variation search. Several may run at once on one table, each with its own board. */
#pragma once

#include "moves.h"

#include <stdatomic.h>

#define WIN 30000 /* less the plies to it */
#define SURE (WIN - 1000)
#define MAX_PLY 120

typedef struct {
  _Atomic uint64_t *entries;
  unsigned bits;
  atomic_bool stop;
} Shared;

typedef struct {
  Board *board;
  Shared *shared;
  int64_t (*now)(void);
  int64_t soft_deadline, deadline; /* no new depth is begun after the first */
  uint64_t max_nodes;
  int first_depth, last_depth;
  bool tactics_are_sure; /* whether a four and a three, or two threes, win unless a four interferes
                          */
  Moves root;            /* the moves to choose from */

  int best, score, depth;
  uint64_t nodes;

  /*< private >*/
  int evaluations[MAX_PLY + 2];
  int killers[MAX_PLY + 2];
} Search;

/* Deepens until a limit is met. `root` must not be empty. */
void search_run(Search *search);
