#include "common/cell.h"

#include <stdint.h>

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

const char *cell_read(const char *text, Cell *cell)
{
  unsigned column = 0; /* from 1 */
  uint64_t row = 0;    /* from 1 */
  char *end = NULL;

  for (; g_ascii_isalpha(*text) && column < CELL_LETTERS * CELL_LETTERS; text++)
    column = column * CELL_LETTERS + (unsigned) (g_ascii_tolower(*text) - 'a' + 1);
  if (g_ascii_isdigit(*text))
    row = g_ascii_strtoull(text, &end, 10);

  cell->column = column > 0 ? column - 1 : CELL_ABSENT;
  cell->row = row > 0 ? (unsigned) MIN(row, G_MAXINT) - 1 : CELL_ABSENT;
  return row > 0 ? end : text;
}

GArray *cell_array_parse(const char *text)
{
  GArray *moves = g_array_new(FALSE, FALSE, sizeof(Cell));

  while (g_ascii_isalpha(*text)) {
    Cell cell;

    text = cell_read(text, &cell);
    g_array_append_val(moves, cell);
    if (*text == ' ')
      text++;
  }
  return moves;
}
