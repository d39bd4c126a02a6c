/* A board knows its cells, and nothing of turns or lines. */
#pragma once

#include <glib.h>
#include <oxo/game.h>

typedef struct {
  int row, column;
} OxoPoint;

/* The four ways that a line can lie. */
enum {
  OXO_DIRECTION_RIGHT,
  OXO_DIRECTION_DOWN,
  OXO_DIRECTION_DOWN_RIGHT,
  OXO_DIRECTION_DOWN_LEFT,
  OXO_N_DIRECTIONS,
};

/* One step in each. */
extern const OxoPoint oxo_directions[OXO_N_DIRECTIONS];

#define OXO_RECIPROCAL_BITS 24

typedef struct {
  unsigned columns, rows;
  uint32_t reciprocal; /* of `columns`, in fixed point, to find a cell's row without a division */
  uint8_t *cells;      /* an OxoMark for each, row by row from the top */
} OxoBoard;

void oxo_board_init(OxoBoard *board, unsigned columns, unsigned rows);
void oxo_board_clear(OxoBoard *board);

/* A board on cells that are someone else's. It needs no clearing. */
void oxo_board_init_on(OxoBoard *board, unsigned columns, unsigned rows, uint8_t *cells);

void oxo_board_wipe(OxoBoard *board);
void oxo_board_copy(OxoBoard *to, const OxoBoard *from);

/* How many cells hold `mark` without a break, from the one after `point`, in steps of 1 or -1. */
int oxo_board_count(const OxoBoard *board, OxoPoint point, int direction, int step, OxoMark mark);

static inline OxoPoint oxo_point_step(OxoPoint point, int direction, int steps)
{
  return (OxoPoint){point.row + steps * oxo_directions[direction].row,
                    point.column + steps * oxo_directions[direction].column};
}

static inline OxoPoint oxo_board_point(const OxoBoard *board, OxoMove move)
{
  int row = (int) (((uint64_t) move * board->reciprocal) >> OXO_RECIPROCAL_BITS);

  return (OxoPoint){row, move - row * (int) board->columns};
}

static inline OxoMove oxo_board_move(const OxoBoard *board, OxoPoint point)
{
  return (OxoMove) (point.row * (int) board->columns + point.column);
}

static inline OxoMark oxo_board_get(const OxoBoard *board, OxoMove move)
{
  return board->cells[move];
}

static inline void oxo_board_set(OxoBoard *board, OxoMove move, OxoMark mark)
{
  board->cells[move] = (uint8_t) mark;
}

/* False for a point off the board. */
static inline bool oxo_board_holds(const OxoBoard *board, OxoPoint point, OxoMark mark)
{
  return (unsigned) point.row < board->rows && (unsigned) point.column < board->columns &&
         oxo_board_get(board, oxo_board_move(board, point)) == mark;
}
