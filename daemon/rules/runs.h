/* Line detection on any board.
 *
 * A run is an unbroken row of one side's marks, in one of the four directions. For each mark, cell
 * and direction there is a byte. At the two ends of a run it holds the run's length, and at a cell
 * without that mark it is 0. Inside a run it is out of date, and is not read: the neighbour of an
 * empty cell is always an end.
 *
 * So in each direction a move reads the lengths on its two sides, and writes their sum, plus one,
 * at the ends of the run that it has made:
 *
 *   marks     X X . X X X     then     X X X X X X
 *   lengths   2 2 0 3 ? 3              6 2 0 3 ? 6
 *
 * The old lengths next to the move are left as they were. To undo it, it is enough to write those
 * lengths at the outer ends again, provided that moves are undone in reverse order.
 *
 * The grid has a border that is always 0, which saves every test for an edge: a row above, a row
 * below, and one column, which is both after each row and before the next. */
#pragma once

#include "rules/board.h"
#include "rules/rules.h"

G_STATIC_ASSERT(OXO_MAX_SIDE <= G_MAXUINT8);

/* The runs of one mark that touch a cell: what a move there joins, and its undo parts again. */
typedef struct {
  uint8_t before[OXO_N_DIRECTIONS], after[OXO_N_DIRECTIONS];
} OxoJoin;

typedef struct {
  ptrdiff_t stride; /* cells in a row of the grid, with its border */
  size_t plane;     /* bytes for one mark */
  uint8_t *lengths; /* by mark, cell and direction */
} OxoRuns;

static inline void oxo_runs_init(OxoRuns *runs, unsigned columns, unsigned rows)
{
  runs->stride = columns + 1;
  runs->plane = ((size_t) runs->stride * (rows + 2) + 1) * OXO_N_DIRECTIONS;
  runs->lengths = g_malloc0_n(2, runs->plane);
}

static inline void oxo_runs_clear(OxoRuns *runs)
{
  g_clear_pointer(&runs->lengths, g_free);
}

static inline void oxo_runs_wipe(OxoRuns *runs)
{
  memset(runs->lengths, 0, 2 * runs->plane);
}

static inline void oxo_runs_copy(OxoRuns *to, const OxoRuns *from)
{
  memcpy(to->lengths, from->lengths, 2 * from->plane);
}

/* A point's lengths for one mark, by direction. */
static inline uint8_t *oxo_runs_cell(const OxoRuns *runs, OxoPoint at, OxoMark mark)
{
  return runs->lengths + (mark == OXO_MARK_O ? runs->plane : 0) +
         ((at.row + 1) * runs->stride + at.column + 1) * OXO_N_DIRECTIONS;
}

/* The bytes from a cell to the next, in the order of oxo_directions. */
#define OXO_RUNS_STEPS(runs)                                                                       \
  {                                                                                                \
    OXO_N_DIRECTIONS, (runs)->stride *OXO_N_DIRECTIONS, ((runs)->stride + 1) * OXO_N_DIRECTIONS,   \
        ((runs)->stride - 1) * OXO_N_DIRECTIONS                                                    \
  }

/* What a mark on this empty point would join. */
static inline OxoJoin oxo_runs_look(const OxoRuns *runs, OxoPoint at, OxoMark mark)
{
  const ptrdiff_t steps[] = OXO_RUNS_STEPS(runs);
  const uint8_t *cell = oxo_runs_cell(runs, at, mark);
  OxoJoin join;

#pragma GCC unroll 4
  for (int d = 0; d < OXO_N_DIRECTIONS; d++) {
    join.before[d] = cell[d - steps[d]];
    join.after[d] = cell[d + steps[d]];
  }
  return join;
}

/* Puts a mark down, notes what it joined, and returns the longest run through it. */
static inline unsigned oxo_runs_place(OxoRuns *runs, OxoPoint at, OxoMark mark, OxoJoin *join)
{
  const ptrdiff_t steps[] = OXO_RUNS_STEPS(runs);
  uint8_t *cell = oxo_runs_cell(runs, at, mark);
  unsigned longest = 0;

#pragma GCC unroll 4
  for (int d = 0; d < OXO_N_DIRECTIONS; d++) {
    uint8_t before = cell[d - steps[d]], after = cell[d + steps[d]];
    unsigned length = before + 1u + after;

    join->before[d] = before;
    join->after[d] = after;
    cell[d + after * steps[d]] = (uint8_t) length;
    cell[d - before * steps[d]] = (uint8_t) length;
    longest = MAX(longest, length);
  }
  return longest;
}

/* Takes back the mark that was placed last. */
static inline void oxo_runs_remove(OxoRuns *runs, OxoPoint at, OxoMark mark, OxoJoin join)
{
  const ptrdiff_t steps[] = OXO_RUNS_STEPS(runs);
  uint8_t *cell = oxo_runs_cell(runs, at, mark);

#pragma GCC unroll 4
  for (int d = 0; d < OXO_N_DIRECTIONS; d++) {
    cell[d - join.before[d] * steps[d]] = join.before[d];
    cell[d + join.after[d] * steps[d]] = join.after[d];
  }
}
