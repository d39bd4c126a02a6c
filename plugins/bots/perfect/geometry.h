/* What the search in any.c works out once about the shape of a board: its lines, and the hash
 * codes that give a position and its mirror images the same key. Sides are 0 for X and 1 for O. */
#pragma once

#include "solver.h"

#define N_DIRECTIONS 4
#define MAX_LINES (N_DIRECTIONS * MAX_CELLS)
#define MAX_SYMMETRIES 8

typedef struct {
  int n_cells, n_lines, n_symmetries;
  Cells lines[MAX_LINES]; /* every k cells in a row */
  /* By side, cell and symmetry: the Zobrist code of a stone on the cell's image. Past
   * `n_symmetries` they are 0. */
  uint64_t codes[2][MAX_CELLS][MAX_SYMMETRIES];
} Geometry;

/* `geometry` must be zeroed, and the board must have no more than MAX_CELLS. */
void geometry_init(Geometry *geometry, const OxoRules *rules);
