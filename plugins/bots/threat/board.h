/* A position, with every empty cell's patterns and the sums of their worth kept up to date.
 * A spot is an index into the board with a wall around it. board.c has the model. */
#pragma once

#include "patterns.h"

#define NO_SPOT 0     /* it is in the wall */
#define COUNT_BITS 12 /* of each field in Totals.counts */
#define MAX_SCORE 6000
#define VALUE_SCALE 8 /* the weights are this much finer than a score */

/* What a spot holds, if not the stone of side 0 or 1. */
enum {
  VACANT = 2,
  WALL
};

typedef struct {
  uint16_t lines[N_DIRECTIONS][2]; /* by direction and side: its index in Tables.lines */
  uint16_t codes[2];               /* by side */
  uint8_t content;                 /* a side, VACANT or WALL */
} Spot;

typedef struct {
  uint64_t key;        /* a hash of the stones and of the passes */
  uint64_t counts[2];  /* by side: a field for each counted flag, of the vacant spots with it */
  int32_t value[2][2]; /* by side, then MOVER or WAITER: the worth of all the vacant spots */
} Totals;

/* A move, with what it takes to undo it. */
typedef struct {
  Totals before;
  int spot;
  uint16_t codes[N_DIRECTIONS * 2 * MAX_REACH][2]; /* of the vacant spots in line with it */
} Step;

typedef struct {
  const Tables *tables;
  int columns, rows;
  int stride;              /* from a spot to the one below it */
  int first, end;          /* every cell's spot is from `first` up to, but not, `end` */
  int n_spots;             /* with all of the wall */
  int steps[N_DIRECTIONS]; /* from a spot to the next in each direction */
  int side;                /* to move */
  int n_moves;
  Totals totals;
  Spot *spots;
  uint8_t *flags[2];  /* by side and spot; 0 unless it is vacant */
  uint8_t *closeness; /* by the difference of two spots */
  Step *history;      /* without the passes */
} Board;

/* An empty board, which borrows `tables`. Returns NULL if memory is short. */
Board *board_new(const Tables *tables, const OxoRules *rules);
/* Accepts NULL. */
void board_free(Board *board);

/* The spot must be vacant. Neither wins nor fouls are looked for. */
void board_play(Board *board, int spot);
void board_undo(Board *board);
/* Goes to the position after these moves, and keeps those that it has in common with them. */
void board_set_moves(Board *board, const OxoMove *moves, int n_moves);
/* A second pass takes it back, which must be done before an earlier move is undone. */
void board_pass(Board *board);

int board_spot(const Board *board, OxoMove move);
OxoMove board_move(const Board *board, int spot);

/* For the side to move, where 200 is odds of e to 1. */
int board_evaluate(const Board *board);
/* An index into Weights.situation: a bit for each kind of threat that either side has in hand. */
int board_situation(const Board *board);

/* Lists the spots where `side` has any of these flags. Returns how many, up to `room`, which must
 * not be 0. It may also write to the place after the last. */
int board_find(const Board *board, int side, uint8_t flags, int *spots, int room);

/* An index into Weights.closeness, for how near `spot` is to an earlier move. If there is no such
 * move it measures from NO_SPOT, which is far from every cell. */
static inline int board_closeness(const Board *board, int spot, int moves_ago)
{
  int from =
      board->n_moves >= moves_ago ? board->history[board->n_moves - moves_ago].spot : NO_SPOT;
  int offset = spot - from;

  return board->closeness[offset < 0 ? -offset : offset];
}

/* On how many spots `side` has this flag, which must be a counted one. */
static inline int board_count(const Board *board, int side, unsigned flag)
{
  int field = __builtin_ctz(flag);

  return (int) ((board->totals.counts[side] >> (COUNT_BITS * field)) & ((1u << COUNT_BITS) - 1));
}

static inline Pattern board_pattern(const Board *board, int side, int spot, int direction)
{
  return pattern_in(board->spots[spot].codes[side], direction);
}

/* Whether the side to move may play there. */
static inline bool board_allows(const Board *board, int spot)
{
  return board->spots[spot].content == VACANT && (board->flags[board->side][spot] & IS_FOUL) == 0;
}

/* What a stone changes in Totals.key, by exclusive or. */
static inline uint64_t board_stone_key(int side, int spot)
{
  OxoRandom random = {.state = (uint64_t) spot * 2 + (uint64_t) side};

  return oxo_random_next(&random);
}
