#include "geometry.h"

#include <assert.h>

/* A symmetry is a set of these, applied in this order. So the first two symmetries are those that
 * gravity leaves, the first four those of any rectangle, and all eight those of a square. */
enum {
  FLIP_COLUMNS = 1 << 0,
  FLIP_ROWS = 1 << 1,
  TRANSPOSE = 1 << 2,
};

static void find_lines(Geometry *geometry, const OxoRules *rules)
{
  static const struct {
    int down, across;
  } steps[N_DIRECTIONS] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};
  int columns = (int) rules->columns, rows = (int) rules->rows, k = (int) rules->k;

  for (int cell = 0; cell < geometry->n_cells; cell++) {
    for (int d = 0; d < N_DIRECTIONS; d++) {
      int last_row = cell / columns + steps[d].down * (k - 1);
      int last_column = cell % columns + steps[d].across * (k - 1);
      int stride = steps[d].down * columns + steps[d].across;

      if (last_row >= rows || last_column < 0 || last_column >= columns)
        continue;
      for (int i = 0; i < k; i++)
        geometry->lines[geometry->n_lines] |= cell_bit(cell + i * stride);
      geometry->n_lines++;
    }
  }
}

static int count_symmetries(const OxoRules *rules)
{
  if ((rules->flags & OXO_RULE_GRAVITY) != 0)
    return 2;
  return rules->columns == rules->rows ? MAX_SYMMETRIES : 4;
}

static int image_of(const OxoRules *rules, int cell, int symmetry)
{
  int columns = (int) rules->columns, rows = (int) rules->rows;
  int column = cell % columns, row = cell / columns;

  if ((symmetry & FLIP_COLUMNS) != 0)
    column = columns - 1 - column;
  if ((symmetry & FLIP_ROWS) != 0)
    row = rows - 1 - row;
  return (symmetry & TRANSPOSE) != 0 ? column * columns + row : row * columns + column;
}

void geometry_init(Geometry *geometry, const OxoRules *rules)
{
  assert(rules->columns * rules->rows <= MAX_CELLS);

  geometry->n_cells = (int) (rules->columns * rules->rows);
  geometry->n_symmetries = count_symmetries(rules);
  find_lines(geometry, rules);
  for (int cell = 0; cell < geometry->n_cells; cell++) {
    for (int s = 0; s < geometry->n_symmetries; s++) {
      OxoRandom random = {.state = (uint64_t) image_of(rules, cell, s)};

      geometry->codes[0][cell][s] = oxo_random_next(&random);
      geometry->codes[1][cell][s] = oxo_random_next(&random);
    }
  }
}
