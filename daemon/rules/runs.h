/* Line detection on any board. Each run's length is kept at its two ends, for each direction.
 * The neighbour of an empty cell is always an end, so a move reads two lengths and writes two.
 * The grid has a border that is never written, which saves every test for an edge. */
#pragma once

#include "rules/board.h"

/* The runs of one mark that touch a cell: what a move there joins, and its undo parts again. */
typedef struct {
  uint8_t before[OXO_N_DIRECTIONS], after[OXO_N_DIRECTIONS];
} OxoJoin;

typedef struct {
  ptrdiff_t stride; /* cells in a row of the grid */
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
    cell[d - before * steps[d]] = cell[d + after * steps[d]] = (uint8_t) length;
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
