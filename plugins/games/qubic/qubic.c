/* Four in a row in a cube of 4x4x4. Its four layers lie side by side, as 16 columns by 4 rows. */
#include <oxo/rules.h>

#define SIDE 4
#define COLUMNS (SIDE * SIDE)
#define N_AXES 3 /* across a layer, down it, and through the layers */

/* A direction is a step of -1, 0 or 1 on each axis, and so a number of three digits in base 3. The
 * numbers below that of no step at all have one of each pair of opposites. */
#define N_DIRECTIONS 13

static const int strides[N_AXES] = {1, COLUMNS, SIDE}; /* in cells, of one step on each axis */

/* Writes the cells of the line through `cell` in a direction. False if there is no whole one. */
static bool find_line(OxoMove cell, int direction, OxoMove line[SIDE])
{
  int index =
      -1; /* of the cell in its line, which must be the same on each axis that it moves on */
  int stride = 0;

  for (int axis = 0; axis < N_AXES; axis++, direction /= 3) {
    int step = direction % 3 - 1;
    int at = cell / strides[axis] % SIDE;
    int from_start = step > 0 ? at : SIDE - 1 - at;

    if (step == 0)
      continue;
    if (index >= 0 && from_start != index)
      return false;
    index = from_start;
    stride += step * strides[axis];
  }
  for (int i = 0; i < SIDE; i++)
    line[i] = (OxoMove) (cell + (i - index) * stride);
  return true;
}

static bool is_one_mark(const uint8_t *cells, const OxoMove line[SIDE])
{
  for (int i = 1; i < SIDE; i++)
    if (cells[line[i]] != cells[line[0]])
      return false;
  return true;
}

/* `cells` may be NULL, for only their number. */
static uint32_t winning_cells(const OxoPosition *position, OxoMove last, OxoMove *cells)
{
  uint32_t n = 0;

  for (int direction = 0; direction < N_DIRECTIONS; direction++) {
    OxoMove line[SIDE];

    if (!find_line(last, direction, line) || !is_one_mark(position->cells, line))
      continue;
    for (int i = 0; i < SIDE; i++, n++)
      if (cells != NULL)
        cells[n] = line[i];
  }
  return n;
}

static bool describe(const OxoValue *options, OxoShape *shape, OxoError *error)
{
  shape->columns = COLUMNS;
  shape->rows = SIDE;
  shape->block_columns = shape->block_rows = SIDE;
  shape->k = SIDE;
  shape->max_moves = COLUMNS * SIDE;
  shape->symmetries = OXO_SYMMETRY_ALL;
  return true;
}

static OxoMark play(OxoPosition *position, OxoMove move)
{
  position->cells[move] = (uint8_t) position->turn;
  if (winning_cells(position, move, NULL) > 0)
    return oxo_end(position, position->turn, OXO_REASON_LINE);
  return oxo_opponent(position->turn);
}

OXO_GAME(.name = "qubic", .summary = "Four in a row in a 4x4x4 cube, whose layers lie side by side",
         .describe = describe, .play = play, .winning_cells = winning_cells);
