/* What a stone on an empty cell would make: along one line, and over all four together.
 * The names are those of five in a row; under another k a "four" is one short of a line.
 * patterns.c has the model. Sides are 0 for X and 1 for O. */
#pragma once

#include <oxo/strategy.h>

#define N_DIRECTIONS 4
#define MAX_REACH 5
#define MAX_LINES 59049 /* 3 to the power of twice that */

/* A cell of a line, as one side sees it. These are the digits of an index into Tables.lines. */
enum {
  LINE_EMPTY,
  LINE_OWN,
  LINE_BLOCKED, /* by the other side, or by the board's edge */
  LINE_BASE
};

/* The weakest first. The code compares them, and the weights are in this order. */
typedef enum {
  DEAD,       /* none of the others */
  FOUL_LINE,  /* for X in renju: an overline, or two fours in this one line */
  ONE,        /* one more stone makes a TWO, or another one */
  FREE_ONE,   /* one more makes a free two of any width */
  TWO,        /* one more makes a THREE */
  FREE_TWO,   /* one more makes a free three of any width, on one or two cells */
  WIDE_TWO,   /* on three cells */
  WIDEST_TWO, /* on four or more */
  THREE,      /* one more makes a FOUR */
  FREE_THREE, /* one more makes a FREE_FOUR, on one cell */
  WIDE_THREE, /* on two or more */
  FOUR,       /* one more makes a FIVE, but one stone stops it */
  FREE_FOUR,  /* no one stone stops it */
  FIVE,       /* a line that wins */
  N_PATTERNS
} Pattern;

/* A cell's code holds its pattern in each direction, for one side. */
#define PATTERN_BITS 4
#define PATTERN_MASK ((1 << PATTERN_BITS) - 1)
#define N_CODES (1 << (N_DIRECTIONS * PATTERN_BITS))

#define N_PAIRS (N_PATTERNS * (N_PATTERNS + 1) / 2) /* of patterns, in either order */
#define PAIRS_IN_CODE 6

/* What the four patterns add up to. A five or a foul has no other flag but IS_NEAR. */
enum {
  MAKES_FIVE = 1 << 0,
  MAKES_FREE_FOUR = 1 << 1,  /* or two fours */
  MAKES_FOUR = 1 << 2,       /* free or not */
  MAKES_FOUR_THREE = 1 << 3, /* in these three flags, only free threes count */
  MAKES_TWO_THREES = 1 << 4,
  MAKES_THREE = 1 << 5,
  IS_FOUL = 1 << 6,
  IS_NEAR = 1 << 7, /* in line with a stone of this side */
};

#define N_COUNTED 5     /* a board counts its cells with each of the first so many flags */
#define N_SITUATIONS 64 /* see board_situation() */
#define N_CLOSENESSES 8 /* see board_closeness() */

#define LOGIT 200 /* the score for odds of e to 1 */

/* Whose patterns a weight is for: those of the side to move, or of the other. */
enum {
  MOVER,
  WAITER
};

typedef struct {
  int16_t value[2][N_PAIRS]; /* of an empty cell to its side; by MOVER or WAITER */
  int16_t order[2][N_PAIRS]; /* of playing there; likewise */
  int16_t situation[N_SITUATIONS];
  int16_t closeness[2][N_CLOSENESSES]; /* for ordering: to the last move, and to the one before */
} Weights;

extern const Weights tuned_weights;

/* The weights of a code's pairs, summed; by MOVER or WAITER. */
typedef struct {
  int16_t value[2];
  int16_t order[2];
} Worth;

typedef struct {
  int reach;                   /* cells on each side that can matter */
  uint8_t lines[2][MAX_LINES]; /* by side and the index of a line: a Pattern */
  uint8_t flags[2][N_CODES];   /* by side and code */
  Worth worth[N_CODES];
  const Weights *weights;
} Tables;

bool tables_take(const OxoRules *rules);
/* The rules must be ones that it takes. The tables borrow `weights`. */
void tables_fill(Tables *tables, const OxoRules *rules, const Weights *weights);

static inline Pattern pattern_in(unsigned code, int direction)
{
  return (code >> (PATTERN_BITS * direction)) & PATTERN_MASK;
}

static inline uint16_t code_with(unsigned code, int direction, Pattern pattern)
{
  int shift = PATTERN_BITS * direction;

  return (uint16_t) ((code & ~(PATTERN_MASK << shift)) | (pattern << shift));
}

/* The index of a pair's weight: its place in a triangle with a row for each stronger pattern. */
static inline int pair_of(int stronger, int weaker)
{
  return stronger * (stronger + 1) / 2 + weaker;
}

/* The index of the pair of patterns in each two directions. */
void pairs_in(unsigned code, int pairs[PAIRS_IN_CODE]);
