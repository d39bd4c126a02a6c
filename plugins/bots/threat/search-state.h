/* One thread's search: its limits, its results, and the counting of its moves against those limits.
 * search.c and fours.c both work on it. */
#pragma once

#include "accumulator.h"
#include "knobs.h"
#include "shared.h"

#define MAX_PLY 120
#define NODES_PER_CLOCK_READING 256

typedef struct {
  /* Set by the caller. */
  Board *board;
  Accumulator *accumulator; /* on that board; NULL where the network does not know the rules */
  Shared *shared;
  Knobs knobs;
  int64_t (*now)(void);
  int64_t soft_deadline; /* no new depth is begun after this */
  int64_t deadline;
  uint64_t max_nodes;
  int first_depth, last_depth; /* in plies */
  /* Whether a four and a three, or two threes, win unless a four interferes. */
  bool tactics_are_sure;
  Moves root; /* the moves to choose from; the search moves the best to the front */

  /* Results. */
  int best;         /* a spot */
  int score, depth; /* of the last depth that was finished */
  uint64_t nodes;

  /* Private; by ply. */
  int evaluations[MAX_PLY + 2]; /* along the line that is being searched */
  int killers[MAX_PLY + 2];     /* the spot that last cut off a node with no threat against it */
} Search;

static inline int search_evaluate(const Search *search)
{
  int score = board_evaluate(search->board);

  if (search->accumulator != NULL)
    score += accumulator_evaluate(search->accumulator);
  return score < -MAX_SCORE ? -MAX_SCORE : score < MAX_SCORE ? score : MAX_SCORE;
}

static inline void search_list_moves(const Search *search, Moves *moves)
{
  moves_list(moves, search->board);
  if (search->accumulator != NULL)
    accumulator_order(search->accumulator, moves);
}

/* Once it is, the scores of unfinished nodes are void. */
static inline bool search_is_stopped(const Search *search)
{
  return atomic_load_explicit(&search->shared->stop, memory_order_relaxed);
}

/* Plays a move and counts it as a node. At a limit, it stops every search of this player. */
static inline void search_play(Search *search, int spot)
{
  uint64_t next_key = search->board->totals.key ^ board_stone_key(search->board->side, spot);

  __builtin_prefetch((const void *) shared_entry(search->shared, next_key));
  board_play(search->board, spot);
  search->nodes++;
  if (search->nodes >= search->max_nodes ||
      (search->nodes % NODES_PER_CLOCK_READING == 0 && search->now() > search->deadline))
    atomic_store_explicit(&search->shared->stop, true, memory_order_relaxed);
}
