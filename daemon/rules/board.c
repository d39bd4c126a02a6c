#include "rules/board.h"

#include "rules/rules.h"

const OxoPoint oxo_directions[OXO_N_DIRECTIONS] = {
    [OXO_DIRECTION_RIGHT] = {0, 1},
    [OXO_DIRECTION_DOWN] = {1, 0},
    [OXO_DIRECTION_DOWN_RIGHT] = {1, 1},
    [OXO_DIRECTION_DOWN_LEFT] = {1, -1},
};

/* The reciprocal is rounded up, and its error must not carry any cell into the next row. */
G_STATIC_ASSERT(OXO_MAX_CELLS < (1 << OXO_RECIPROCAL_BITS) / OXO_MAX_SIDE);

void oxo_board_init_on(OxoBoard *board, unsigned columns, unsigned rows, uint8_t *cells)
{
  board->columns = columns;
  board->rows = rows;
  board->reciprocal = (1u << OXO_RECIPROCAL_BITS) / columns + 1;
  board->cells = cells;
}

void oxo_board_init(OxoBoard *board, unsigned columns, unsigned rows)
{
  oxo_board_init_on(board, columns, rows, g_malloc0_n(columns, rows));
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
