#include "rules/board.h"

const OxoPoint oxo_directions[OXO_N_DIRECTIONS] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};

void oxo_board_init(OxoBoard *board, unsigned columns, unsigned rows)
{
  board->columns = columns;
  board->rows = rows;
  board->reciprocal = (1u << 24) / columns + 1;
  board->cells = g_malloc0_n(columns, rows);
}

void oxo_board_clear(OxoBoard *board)
{
  g_clear_pointer(&board->cells, g_free);
}

void oxo_board_wipe(OxoBoard *board)
{
  memset(board->cells, OXO_MARK_NONE, (size_t) board->columns * board->rows);
}

void oxo_board_copy(OxoBoard *to, const OxoBoard *from)
{
  memcpy(to->cells, from->cells, (size_t) from->columns * from->rows);
}

int oxo_board_count(const OxoBoard *board, OxoPoint point, int direction, int step, OxoMark mark)
{
  int count = 0;

  while (oxo_board_holds(board, oxo_point_step(point, direction, step * (count + 1)), mark))
    count++;
  return count;
}
