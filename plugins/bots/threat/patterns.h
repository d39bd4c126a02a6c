/* What a stone on an empty cell would make: along one line, and over all four together.
 * The names are those of five in a row; under another k a "four" is one short of a line. */
#pragma once

#include <oxo/strategy.h>

#define MAX_REACH 5
#define MAX_LINES 59049 /* 3 to the power of twice that */

/* The weights are in this order. A "free" shape can become the next free one. */
typedef enum {
  DEAD,
  FOUL_LINE,
  ONE,
  FREE_ONE,
  TWO,
  FREE_TWO,
  WIDE_TWO,
  WIDEST_TWO,
  THREE,
  FREE_THREE,
  WIDE_THREE,
  FOUR,
  FREE_FOUR,
  FIVE,
  N_PATTERNS
} Pattern;

#define N_PAIRS (N_PATTERNS * (N_PATTERNS + 1) / 2)

/* What the four patterns add up to. The first five are counted over the board. */
enum {
  MAKES_FIVE = 1 << 0,
  MAKES_FREE_FOUR = 1 << 1, /* or two fours */
  MAKES_FOUR = 1 << 2,
  MAKES_FOUR_THREE = 1 << 3,
  MAKES_TWO_THREES = 1 << 4,
  MAKES_THREE = 1 << 5,
  IS_FOUL = 1 << 6,
  IS_NEAR = 1 << 7, /* in line with a stone of this side */
};

#define N_COUNTED 5
#define N_SITUATIONS 64

typedef struct {
  int16_t value[2][N_PAIRS]; /* of a cell to the side to move, and to the other */
  int16_t order[2][N_PAIRS]; /* of playing there, by the mover's patterns and by the other's */
  int16_t situation[N_SITUATIONS];
  int16_t closeness[2][8]; /* for ordering, by the distance from the last move and the one before */
} Weights;

extern const Weights tuned_weights;

/* A cell's code holds its four patterns, four bits each. */
typedef struct {
  int16_t value[2];
  int16_t order[2];
} Worth;

typedef struct {
  int reach;                   /* cells on each side that can matter */
  uint8_t lines[2][MAX_LINES]; /* by side, and the cells in base 3: empty, own, blocked */
  uint8_t flags[2][1 << 16];   /* by side and code */
  Worth worth[1 << 16];
  const Weights *weights;
} Tables;

bool tables_take(const OxoRules *rules);
void tables_fill(Tables *tables, const OxoRules *rules, const Weights *weights);

static inline Pattern pattern_in(unsigned code, int direction)
{
  return code >> 4 * direction & 15;
}

/* A code's worth is the sum of the weights of its six pairs of patterns. */
void pairs_in(unsigned code, int pairs[6]);
