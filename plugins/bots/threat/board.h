/* A position, with every empty cell's patterns and the sums of their worth kept up to date.
 * A spot is an index into the board with a wall around it; sides are 0 for X and 1 for O. */
#pragma once

#include "patterns.h"

#define COUNT_BITS 12
#define VALUE_SCALE 8 /* the weights are this much finer than a score */

enum {
  VACANT = 2,
  WALL
};

typedef struct {
  uint16_t lines[4][2]; /* by direction and side: its index in Tables.lines */
  uint16_t codes[2];
  uint8_t content; /* a side, VACANT or WALL */
} Spot;

typedef struct {
  uint64_t key;
  uint64_t counts[2];  /* of cells with each counted flag */
  int32_t value[2][2]; /* by side, and whether it is to move (0) or not */
} Totals;

typedef struct {
  Totals before;
  int spot;
  uint16_t codes[8 * MAX_REACH][2]; /* of the vacant spots in line with it */
} Step;

typedef struct {
  const Tables *tables;
  int columns, rows, stride, first, end; /* the board lies between the last two */
  int steps[4];
  int side, n_moves;
  Totals totals;
  Spot *spots;
  uint8_t *flags[2];  /* for each spot; 0 unless it is vacant */
  uint8_t *closeness; /* by the difference of two spots */
  Step *history;
} Board;

Board *board_new(const Tables *tables, const OxoRules *rules);
void board_free(Board *board);

void board_play(Board *board, int spot);
void board_undo(Board *board);
void board_pass(Board *board); /* a second pass takes it back */

int board_spot(const Board *board, OxoMove move);
OxoMove board_move(const Board *board, int spot);

/* From the side to move, where 200 is odds of e to 1. */
int board_evaluate(const Board *board);
int board_situation(const Board *board);

/* The spots where `side` has any of these flags. Returns how many, up to `room`. */
int board_find(const Board *board, int side, uint8_t flags, int *spots, int room);

/* An index into Weights.closeness. */
static inline int board_closeness(const Board *board, int spot, int moves_ago)
{
  int offset =
      board->n_moves >= moves_ago ? spot - board->history[board->n_moves - moves_ago].spot : spot;

  return board->closeness[offset < 0 ? -offset : offset];
}

static inline int board_count(const Board *board, int side, unsigned flag)
{
  return (int) (board->totals.counts[side] >> COUNT_BITS * __builtin_ctz(flag) &
                ((1u << COUNT_BITS) - 1));
}

static inline bool board_allows(const Board *board, int spot)
{
  return board->spots[spot].content == VACANT && (board->flags[board->side][spot] & IS_FOUL) == 0;
}

static inline uint64_t board_code(int side, int spot)
{
  OxoRandom random = {(uint64_t) spot * 2 + (uint64_t) side};

  return oxo_random_next(&random);
}
