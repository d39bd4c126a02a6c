#include "common/cell.h"

char *cell_column_name(unsigned column, char name[CELL_NAME_SIZE])
{
  if (column < CELL_LETTERS)
    g_snprintf(name, CELL_NAME_SIZE, "%c", 'a' + column);
  else
    g_snprintf(name, CELL_NAME_SIZE, "%c%c", 'a' + column / CELL_LETTERS - 1,
               'a' + column % CELL_LETTERS);
  return name;
}

char *cell_name(Cell cell, char name[CELL_NAME_SIZE])
{
  size_t length = strlen(cell_column_name(cell.column, name));

  g_snprintf(name + length, CELL_NAME_SIZE - length, "%u", cell.row + 1);
  return name;
}

void cell_array_set(GArray *cells, GVariant *pairs)
{
  size_t n_cells;
  const Cell *data = g_variant_get_fixed_array(pairs, &n_cells, sizeof(Cell));

  g_array_set_size(cells, 0);
  g_array_append_vals(cells, data, (unsigned) n_cells);
}
