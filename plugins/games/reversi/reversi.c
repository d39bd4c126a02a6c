/* Reversi. A move must enclose a row of the opponent's discs, which then turn over.
 *
 * A set of cells is a 64-bit word, in which a cell's bit is its OxoMove. So a whole set takes a
 * step in some direction with one shift. */
#include <oxo/rules.h>

#define SIDE 8
#define CELL(column, row) (((row) -1) * SIDE + (column) - 'a')
#define BIT(cell) (UINT64_C(1) << (cell))

#define COLUMN_A UINT64_C(0x0101010101010101)
#define COLUMN_H (COLUMN_A << (SIDE - 1))

typedef struct {
  uint64_t discs[2]; /* by side */
  uint64_t legal;    /* for the side to move */
} State;

static const struct {
  int cells;          /* that one step adds */
  uint64_t reachable; /* all but where a step would land after going round the edge */
} directions[] = {
    {1, ~COLUMN_A},        {-1, ~COLUMN_H},       {SIDE, UINT64_MAX},     {-SIDE, UINT64_MAX},
    {SIDE + 1, ~COLUMN_A}, {SIDE - 1, ~COLUMN_H}, {-SIDE + 1, ~COLUMN_A}, {-SIDE - 1, ~COLUMN_H},
};

#define N_DIRECTIONS (sizeof directions / sizeof *directions)

static uint64_t step(uint64_t set, size_t direction)
{
  int cells = directions[direction].cells;

  return (cells > 0 ? set << cells : set >> -cells) & directions[direction].reachable;
}

/* The discs of `theirs` that follow any cell of `from` without a break. */
static uint64_t rows_from(uint64_t from, uint64_t theirs, size_t direction)
{
  uint64_t rows = step(from, direction) & theirs;

  for (int length = 1; length < SIDE - 2; length++)
    rows |= step(rows, direction) & theirs;
  return rows;
}

static uint64_t moves_for(uint64_t own, uint64_t theirs)
{
  uint64_t ends = 0;

  for (size_t d = 0; d < N_DIRECTIONS; d++)
    ends |= step(rows_from(own, theirs, d), d);
  return ends & ~(own | theirs);
}

static uint64_t enclosed_by(OxoMove move, uint64_t own, uint64_t theirs)
{
  uint64_t enclosed = 0;

  for (size_t d = 0; d < N_DIRECTIONS; d++) {
    uint64_t row = rows_from(BIT(move), theirs, d);

    if ((step(row, d) & own) != 0)
      enclosed |= row;
  }
  return enclosed;
}

static void give_cells(OxoPosition *position, uint64_t cells, OxoMark mark)
{
  State *state = position->state;
  int side = mark == OXO_MARK_O;

  state->discs[side] |= cells;
  state->discs[!side] &= ~cells;
  for (; cells != 0; cells &= cells - 1)
    position->cells[__builtin_ctzll(cells)] = (uint8_t) mark;
}

/* Works out a side's legal moves, and says whether it has any. */
static bool offer_turn(State *state, OxoMark mark)
{
  int side = mark == OXO_MARK_O;

  state->legal = moves_for(state->discs[side], state->discs[!side]);
  return state->legal != 0;
}

static bool describe(const OxoValue *options, OxoShape *shape, OxoError *error)
{
  shape->columns = shape->rows = SIDE;
  shape->state_size = sizeof(State);
  shape->max_moves = SIDE * SIDE - 4;
  /* The others would exchange the colours of the first discs. */
  shape->symmetries = OXO_SYMMETRY_HALF_TURN | OXO_SYMMETRY_DIAGONAL | OXO_SYMMETRY_OTHER_DIAGONAL;
  return true;
}

static void start(OxoPosition *position)
{
  give_cells(position, BIT(CELL('e', 4)) | BIT(CELL('d', 5)), OXO_MARK_X);
  give_cells(position, BIT(CELL('d', 4)) | BIT(CELL('e', 5)), OXO_MARK_O);
  offer_turn(position->state, OXO_MARK_X);
}

static uint32_t legal(const OxoPosition *position, OxoMove *moves)
{
  const State *state = position->state;
  uint32_t n = 0;

  for (uint64_t rest = state->legal; rest != 0; rest &= rest - 1)
    moves[n++] = (OxoMove) __builtin_ctzll(rest);
  return n;
}

static OxoMark play(OxoPosition *position, OxoMove move)
{
  State *state = position->state;
  OxoMark mover = position->turn;
  int side = mover == OXO_MARK_O;
  int lead;

  give_cells(position, BIT(move) | enclosed_by(move, state->discs[side], state->discs[!side]),
             mover);
  if (offer_turn(state, oxo_opponent(mover)))
    return oxo_opponent(mover);
  if (offer_turn(state, mover))
    return mover;

  lead = __builtin_popcountll(state->discs[0]) - __builtin_popcountll(state->discs[1]);
  if (lead == 0)
    return oxo_end(position, OXO_MARK_NONE, OXO_REASON_COUNT);
  return oxo_end(position, lead > 0 ? OXO_MARK_X : OXO_MARK_O, OXO_REASON_COUNT);
}

OXO_GAME(.name = "reversi",
         .summary = "Enclose the opponent's discs to turn them over; the most discs win",
         .describe = describe, .start = start, .legal = legal, .play = play);
