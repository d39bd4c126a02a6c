/* The weights of a small network, which corrects the board's evaluation and its order of moves in
 * five in a row. accumulator.c runs it, and training/ makes it.
 *
 * Each side has a *view* of the position, and both views use the same weights. There are three
 * layers, each a row of FEATURES numbers:
 *
 *   1. A vacant cell adds up a row for its *shape* along each direction, and one for its flags:
 *      those of the viewer, and those of the other side. A shape is what lies within four cells
 *      on each side, up to the first that is blocked.
 *   2. A line of the board adds up its cells, each times a *gate* for its shape along that line.
 *      So it sees threats that could follow one another.
 *   3. A *head* takes the sums over all cells and over all lines, in both views. It gives the
 *      correction of the evaluation, and the weights by which a cell and its four lines correct the
 *      ordering score of a move there.
 *
 * A cell or a line with no stone in sight has no features, so the board's size does not count. */
#pragma once

#include "patterns.h"

#define FEATURES 16
#define N_SUMS (4 * FEATURES) /* the mover's cells and lines, and then the waiter's */
#define N_HIDDEN FEATURES

/* GCC would unroll so short a loop whole, and then fail to see that it can be vectorised. */
#ifdef __clang__
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares `f` */
#define EACH_FEATURE(f) for (int f = 0; f < FEATURES; f++)
#else
#define EACH_FEATURE(f)                                                                            \
  _Pragma("GCC ivdep") _Pragma("GCC unroll 4") for (int f = 0; f < FEATURES; f++)
#endif

#define ARM_CELLS 4
#define N_ARMS ((2 << ARM_CELLS) - 1)
#define N_SHAPES (N_ARMS * (N_ARMS + 1) / 2) /* two arms, in either order */
#define N_FLAG_SETS IS_NEAR                  /* all the flags below that one */

/* What stands for 1 in each kind of weight. A feature is clipped to just under 1. */
#define FEATURE_BITS 8
#define GATE_BITS 15
#define HEAD_BITS 9
#define MAX_FEATURE ((1 << FEATURE_BITS) - 1)

/* With these bounds no sum overflows. */
#define MAX_GATE INT16_MAX
#define MAX_WEIGHT 2047
#define MAX_SUM 8191

/* Whose shapes a row is for. */
enum {
  VIEWER,
  OTHER
};

/* Renju is another game for X than for O. */
enum {
  HEAD_PLAIN,
  HEAD_RENJU_X,
  HEAD_RENJU_O,
  N_HEADS
};

/* The trainer has the same struct of floats. */
#define HEAD_OF(Number)                                                                            \
  struct {                                                                                         \
    Number hidden[N_HIDDEN][N_SUMS];                                                               \
    Number situation[N_SITUATIONS][N_HIDDEN];                                                      \
    Number value[N_HIDDEN];                                                                        \
    Number order[N_SUMS][N_HIDDEN];                                                                \
    Number order_bias[N_SUMS];                                                                     \
  }
#define NETWORK_OF(Number, Head)                                                                   \
  struct {                                                                                         \
    Number shapes[N_SHAPES][2][FEATURES];                                                          \
    Number flags[N_FLAG_SETS][2][FEATURES];                                                        \
    Number cell_bias[FEATURES], line_bias[FEATURES];                                               \
    Number gates[N_SHAPES][FEATURES];                                                              \
    Head heads[N_HEADS];                                                                           \
  }

typedef HEAD_OF(int16_t) Head;
typedef NETWORK_OF(int16_t, Head) Network;

#define NETWORK_SIZE (sizeof(Network) / sizeof(int16_t))

const Network *network_trained(void);

/* Whether it was trained for these rules. */
bool network_takes(const OxoRules *rules);

static inline int network_head(bool is_renju, int mover)
{
  return is_renju ? HEAD_RENJU_X + mover : HEAD_PLAIN;
}

/* Sets the shape for each index of Tables.lines. */
void network_list_shapes(uint16_t shapes[MAX_LINES], int reach);

/* Whether a shape has a stone of its side. The rows of any other are 0. */
bool network_shape_has_stone(int shape);

/* The lines of a board are numbered direction by direction, in the order of Board.steps. */
int network_count_lines(int columns, int rows);
int network_line(int columns, int rows, OxoMove move, int direction);
