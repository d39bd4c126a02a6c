/* @NAME@: a game for oxod. As it stands it is four in a row, where each move must touch a mark.
 *
 *   1. Build it:  cc -O2 -shared -fPIC $(pkg-config --cflags oxo-plugin) @NAME@.c -o @NAME@.so
 *   2. Check it:  oxoctl plugin check ./@NAME@.so
 *   3. Keep it:   oxoctl plugin install ./@NAME@.so
 *   4. Play it:   oxoctl play --rules @NAME@
 *
 * <oxo/rules.h> describes all that a game is given, and its other callbacks. */
#include <oxo/rules.h>

/* All that you keep besides the cells. It must be plain bytes, with no pointers, and it starts as
 * zeros. The host copies it, and undoes it. */
typedef struct {
  uint32_t n_marks;
} State;

/* The values of the options come in the order in which they are declared. */
enum {
  OPTION_SIZE
};

/* Set one like this: oxoctl play --rules @NAME@,size=9 */
static const OxoOption options[] = {
    [OPTION_SIZE] = {.name = "size",
                     .type = OXO_OPTION_INTEGER,
                     .fallback = "7",
                     .min = 4,
                     .max = 19,
                     .help = "Cells on each side of the board"},
    {0},
};

/* One step along each of the four ways that a line can lie. */
static const struct {
  int rows, columns;
} directions[4] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};

/* The cell that many steps from another, which may be backwards; or OXO_NO_MOVE off the board. */
static OxoMove cell_at(const OxoPosition *position, OxoMove from, int direction, int steps)
{
  int columns = (int) position->shape->columns, rows = (int) position->shape->rows;
  int row = from / columns + steps * directions[direction].rows;
  int column = from % columns + steps * directions[direction].columns;

  if (row < 0 || row >= rows || column < 0 || column >= columns)
    return OXO_NO_MOVE;
  return (OxoMove) (row * columns + column);
}

static OxoMark mark_at(const OxoPosition *position, OxoMove from, int direction, int steps)
{
  OxoMove cell = cell_at(position, from, direction, steps);

  return cell == OXO_NO_MOVE ? OXO_MARK_NONE : (OxoMark) position->cells[cell];
}

static bool describe(const OxoValue *values, OxoShape *shape, OxoError *error)
{
  (void) error; /* to refuse the options: return oxo_fail(error, "why"); */

  shape->columns = shape->rows = (uint32_t) values[OPTION_SIZE].integer;
  shape->k = 4;
  shape->state_size = sizeof(State);
  shape->max_moves = shape->columns * shape->rows; /* more, if marks can leave the board */
  shape->symmetries = OXO_SYMMETRY_ALL;            /* mirrored or turned, it is the same game */
  return true;
}

static bool touches_a_mark(const OxoPosition *position, OxoMove cell)
{
  for (int direction = 0; direction < 4; direction++)
    if (mark_at(position, cell, direction, 1) != OXO_MARK_NONE ||
        mark_at(position, cell, direction, -1) != OXO_MARK_NONE)
      return true;
  return false;
}

/* Leave this out if every empty cell is legal. */
static uint32_t legal(const OxoPosition *position, OxoMove *moves)
{
  const State *state = position->state;
  uint32_t n_cells = position->shape->columns * position->shape->rows;
  uint32_t n = 0;

  for (uint32_t cell = 0; cell < n_cells; cell++)
    if (position->cells[cell] == OXO_MARK_NONE &&
        (state->n_marks == 0 || touches_a_mark(position, (OxoMove) cell)))
      moves[n++] = (OxoMove) cell;
  return n;
}

/* The cells of each line through the last move. `cells` may be NULL, for only their number. */
static uint32_t winning_cells(const OxoPosition *position, OxoMove last, OxoMove *cells)
{
  OxoMark mark = (OxoMark) position->cells[last];
  uint32_t n = 0;

  for (int direction = 0; direction < 4; direction++) {
    int from = 0, to = 0; /* the ends of its run, in steps from it */

    while (mark_at(position, last, direction, from - 1) == mark)
      from--;
    while (mark_at(position, last, direction, to + 1) == mark)
      to++;
    if (to - from + 1 < (int) position->shape->k)
      continue;
    for (int steps = from; steps <= to; steps++, n++)
      if (cells != NULL)
        cells[n] = cell_at(position, last, direction, steps);
  }
  return n;
}

/* Returns who moves next. If that side has no legal move, the host calls it a draw. */
static OxoMark play(OxoPosition *position, OxoMove move)
{
  State *state = position->state;

  position->cells[move] = (uint8_t) position->turn;
  state->n_marks++;
  if (winning_cells(position, move, NULL) > 0)
    return oxo_end(position, position->turn, OXO_REASON_LINE);
  return oxo_opponent(position->turn);
}

OXO_GAME(.name = "@NAME@", .summary = "Four in a row, where each move must touch a mark",
         .options = options, .describe = describe, .legal = legal, .play = play,
         .winning_cells = winning_cells);
