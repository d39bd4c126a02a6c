/* Line detection where a line must span a square board: one signed counter for each row, each
 * column and the two diagonals. X adds 1 and O takes 1, so a counter at ±n is a line. */
#pragma once

#include "rules/board.h"
#include "rules/rules.h"

typedef struct {
  int side;
  int diagonal, antidiagonal;
  int8_t rows[OXO_MAX_SIDE], columns[OXO_MAX_SIDE];
} OxoCounters;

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
