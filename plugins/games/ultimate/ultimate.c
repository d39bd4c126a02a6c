/* Ultimate tic-tac-toe: nine boards of tic-tac-toe, the blocks, which make up a tenth.
 *
 * Blocks, and the places in a block, are numbered 0 to 8 in reading order. A set of either is nine
 * bits. The place of a move is the block that the opponent must play in. A block that is won or
 * full is closed, and a side that is sent to one may play in any that is open. */
#include <oxo/rules.h>

#define SIDE 9
#define BLOCK_SIDE 3
#define N_BLOCKS 9
#define ALL_NINE 0x1ffu

typedef struct {
  uint16_t taken[2][N_BLOCKS]; /* by side and block: its places */
  uint16_t won[2];             /* by side: its blocks */
  uint16_t closed;
  uint16_t allowed; /* the blocks that the next move may be in */
} State;

enum {
  OPTION_COUNT
};

static const OxoOption options[] = {
    [OPTION_COUNT] = {.name = "count",
                      .type = OXO_OPTION_BOOLEAN,
                      .help = "With no line of blocks, the side with more blocks wins"},
    {0},
};

/* A cell is the sum of its block's first cell and its place's offset. */
static const OxoMove first_cells[N_BLOCKS] = {0, 3, 6, 27, 30, 33, 54, 57, 60};
static const OxoMove offsets[N_BLOCKS] = {0, 1, 2, 9, 10, 11, 18, 19, 20};

/* In these sets, an octal digit is a row of three. */
#define TOP_ROW 0007u
#define LEFT_COLUMN 0111u
#define DIAGONAL 0421u
#define ANTIDIAGONAL 0124u

static unsigned block_of(OxoMove cell)
{
  return cell / SIDE / BLOCK_SIDE * BLOCK_SIDE + cell % SIDE / BLOCK_SIDE;
}

static unsigned place_of(OxoMove cell)
{
  return cell / SIDE % BLOCK_SIDE * BLOCK_SIDE + cell % BLOCK_SIDE;
}

/* The members of a set that are in a whole line. */
static unsigned in_lines(unsigned set)
{
  unsigned row_starts = set & set >> 1 & set >> 2 & LEFT_COLUMN;
  unsigned column_starts = set & set >> BLOCK_SIDE & set >> 2 * BLOCK_SIDE & TOP_ROW;

  /* A product copies each start along its line. */
  return row_starts * TOP_ROW | column_starts * LEFT_COLUMN |
         ((set & DIAGONAL) == DIAGONAL ? DIAGONAL : 0) |
         ((set & ANTIDIAGONAL) == ANTIDIAGONAL ? ANTIDIAGONAL : 0);
}

/* Adds the cells at some places of a block to a list of `n`, and returns its new length. */
static uint32_t add_cells(OxoMove *cells, uint32_t n, unsigned block, unsigned places)
{
  /* Each is written and only the wanted ones are kept, since a branch cannot be predicted. */
  for (unsigned place = 0; place < N_BLOCKS; place++) {
    cells[n] = (OxoMove) (first_cells[block] + offsets[place]);
    n += places >> place & 1;
  }
  return n;
}

static bool describe(const OxoValue *values, OxoShape *shape, OxoError *error)
{
  shape->columns = shape->rows = SIDE;
  shape->block_columns = shape->block_rows = BLOCK_SIDE;
  shape->k = BLOCK_SIDE;
  shape->state_size = sizeof(State);
  shape->max_moves = SIDE * SIDE;
  shape->symmetries = OXO_SYMMETRY_ALL;
  return true;
}

static void start(OxoPosition *position)
{
  State *state = position->state;

  state->allowed = ALL_NINE;
}

static uint32_t legal(const OxoPosition *position, OxoMove *moves)
{
  const State *state = position->state;
  uint32_t n = 0;

  for (unsigned blocks = state->allowed; blocks != 0; blocks &= blocks - 1) {
    unsigned block = (unsigned) __builtin_ctz(blocks);

    n = add_cells(moves, n, block, ~(unsigned) (state->taken[0][block] | state->taken[1][block]));
  }
  return n;
}

static OxoMark end_with_no_line(OxoPosition *position)
{
  const State *state = position->state;
  int lead = __builtin_popcount(state->won[0]) - __builtin_popcount(state->won[1]);

  if (position->options[OPTION_COUNT].integer == 0)
    return oxo_end(position, OXO_MARK_NONE, OXO_REASON_NO_MOVES);
  if (lead == 0)
    return oxo_end(position, OXO_MARK_NONE, OXO_REASON_COUNT);
  return oxo_end(position, lead > 0 ? OXO_MARK_X : OXO_MARK_O, OXO_REASON_COUNT);
}

static OxoMark play(OxoPosition *position, OxoMove move)
{
  State *state = position->state;
  unsigned block = block_of(move), place = place_of(move);
  int side = position->turn == OXO_MARK_O;
  unsigned open;

  position->cells[move] = (uint8_t) position->turn;
  state->taken[side][block] |= 1u << place;
  if (in_lines(state->taken[side][block]) != 0) {
    state->won[side] |= 1u << block;
    state->closed |= 1u << block;
    if (in_lines(state->won[side]) != 0)
      return oxo_end(position, position->turn, OXO_REASON_LINE);
  } else if ((state->taken[0][block] | state->taken[1][block]) == ALL_NINE) {
    state->closed |= 1u << block;
  }

  open = ALL_NINE & ~state->closed;
  if (open == 0)
    return end_with_no_line(position);
  state->allowed = (uint16_t) ((open & 1u << place) != 0 ? 1u << place : open);
  return oxo_opponent(position->turn);
}

/* The line in each block of the winning line of blocks. */
static uint32_t winning_cells(const OxoPosition *position, OxoMove last, OxoMove *cells)
{
  const State *state = position->state;
  int side = position->winner == OXO_MARK_O;
  unsigned blocks = in_lines(state->won[side]);
  uint32_t n = 0;

  for (unsigned block = 0; block < N_BLOCKS; block++)
    if ((blocks >> block & 1) != 0)
      n = add_cells(cells, n, block, in_lines(state->taken[side][block]));
  return n;
}

OXO_GAME(.name = "ultimate",
         .summary = "Win three small boards in a row; your cell picks the opponent's board",
         .options = options, .describe = describe, .start = start, .legal = legal, .play = play,
         .winning_cells = winning_cells);
