/* Six in a row. X places one stone, and from then on each side places two, as two moves. */
#include <oxo/rules.h>

#define SIDE 19
#define LINE 6

typedef struct {
  int rows, columns;
} Step;

static const Step directions[] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};

#define N_DIRECTIONS (sizeof directions / sizeof *directions)

/* How many stones like the one on `cell` follow it, when going in `sense`, which is 1 or -1. */
static int count_on(const uint8_t *cells, OxoMove cell, Step step, int sense)
{
  int row = cell / SIDE, column = cell % SIDE;

  for (int count = 0;; count++) {
    row += sense * step.rows;
    column += sense * step.columns;
    if (row < 0 || row >= SIDE || column < 0 || column >= SIDE ||
        cells[row * SIDE + column] != cells[cell])
      return count;
  }
}

/* `cells` may be NULL, for only their number. */
static uint32_t winning_cells(const OxoPosition *position, OxoMove last, OxoMove *cells)
{
  uint32_t n = 0;

  for (size_t d = 0; d < N_DIRECTIONS; d++) {
    int before = count_on(position->cells, last, directions[d], -1);
    int after = count_on(position->cells, last, directions[d], 1);

    if (before + 1 + after < LINE)
      continue;
    for (int i = -before; i <= after; i++, n++)
      if (cells != NULL)
        cells[n] = (OxoMove) (last + i * (directions[d].rows * SIDE + directions[d].columns));
  }
  return n;
}

static bool describe(const OxoValue *options, OxoShape *shape, OxoError *error)
{
  shape->columns = shape->rows = SIDE;
  shape->k = LINE;
  shape->max_moves = SIDE * SIDE;
  shape->symmetries = OXO_SYMMETRY_ALL;
  return true;
}

static OxoMark play(OxoPosition *position, OxoMove move)
{
  bool ends_turn = position->n_moves % 2 == 0;

  position->cells[move] = (uint8_t) position->turn;
  if (winning_cells(position, move, NULL) > 0)
    return oxo_end(position, position->turn, OXO_REASON_LINE);
  return ends_turn ? oxo_opponent(position->turn) : position->turn;
}

/* The host could do this, but would keep a copy of the large board for each move. */
static void undo(OxoPosition *position, OxoMove move)
{
  position->cells[move] = OXO_MARK_NONE;
}

OXO_GAME(.name = "connect6",
         .summary = "Six in a row on 19x19; after X's first stone, each turn is two stones",
         .describe = describe, .play = play, .winning_cells = winning_cells, .undo = undo);
