/* Line detection where a line must span a square board, as in tic-tac-toe.
 *
 * Such a board has few lines: its rows, its columns and the two diagonals. Each has one signed
 * counter, to which X adds 1 and O adds -1. On a board of side n, a line that still has an empty
 * cell can be at n - 1 only if X has all its other cells, and at 1 - n only if O has. So four
 * comparisons say whether a move makes a line, and an undo needs no memory. */
#pragma once

#include "rules/board.h"
#include "rules/rules.h"

typedef struct {
  int side; /* of the board, in cells */
  int diagonal, antidiagonal;
  int8_t rows[OXO_MAX_SIDE], columns[OXO_MAX_SIDE];
} OxoCounters;
G_STATIC_ASSERT(OXO_MAX_SIDE <= G_MAXINT8);

static inline int oxo_counters_weight(OxoMark mark)
{
  return mark == OXO_MARK_X ? 1 : -1;
}

/* Whether `mark` on this empty point would fill a line. */
static inline bool oxo_counters_completes(const OxoCounters *counters, OxoPoint at, OxoMark mark)
{
  int nearly = oxo_counters_weight(mark) * (counters->side - 1);
  int on_diagonal = at.row == at.column;
  int on_antidiagonal = at.row + at.column == counters->side - 1;

  /* Bitwise, since a branch here cannot be predicted. */
  return (counters->rows[at.row] == nearly) | (counters->columns[at.column] == nearly) |
         (on_diagonal & (counters->diagonal == nearly)) |
         (on_antidiagonal & (counters->antidiagonal == nearly));
}

/* Adds a mark's weight to its lines; the opposite weight takes the mark back. */
static inline void oxo_counters_add(OxoCounters *counters, OxoPoint at, int weight)
{
  counters->rows[at.row] = (int8_t) (counters->rows[at.row] + weight);
  counters->columns[at.column] = (int8_t) (counters->columns[at.column] + weight);
  counters->diagonal += weight * (at.row == at.column);
  counters->antidiagonal += weight * (at.row + at.column == counters->side - 1);
}
