#include "common/position.h"

char position_mark(const char *const *board, Cell cell)
{
  for (unsigned row = 0; board[row] != NULL; row++)
    if (row == cell.row && strnlen(board[row], cell.column + 1) > cell.column)
      return board[row][cell.column];
  return '.';
}

bool position_restricts_moves(const char *const *board, const GArray *legal)
{
  unsigned n_empty = 0;

  for (const char *const *row = board; *row != NULL; row++)
    for (const char *mark = *row; *mark != '\0'; mark++)
      n_empty += *mark == '.';
  for (unsigned i = 0; i < legal->len; i++)
    if (position_mark(board, g_array_index(legal, Cell, i)) != '.')
      return true;
  return legal->len != n_empty;
}

/* `block_size` is NULL from a daemon that has been running since before an upgrade. */
Cell position_block_size(GVariant *block_size, unsigned rows, unsigned columns)
{
  Cell size = {0};

  if (block_size != NULL)
    g_variant_get(block_size, "(uu)", &size.row, &size.column);
  if (size.row == 0 || size.column == 0)
    return (Cell){rows, columns};
  return size;
}
