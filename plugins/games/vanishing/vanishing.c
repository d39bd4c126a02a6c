/* Tic-tac-toe in which a side has at most three marks, so the board never fills. */
#include <oxo/rules.h>

#include <string.h>

#define SIDE 3
#define MOST_MARKS 3
#define MOVE_LIMIT 100

typedef struct {
  uint8_t marks[2][MOST_MARKS]; /* by side: the cells of its last three moves, the oldest first */
} State;

/* Three different cells are in line if the triangle between them has no area. */
static bool are_in_line(const uint8_t cells[MOST_MARKS])
{
  int across[2] = {cells[1] % SIDE - cells[0] % SIDE, cells[2] % SIDE - cells[0] % SIDE};
  int down[2] = {cells[1] / SIDE - cells[0] / SIDE, cells[2] / SIDE - cells[0] / SIDE};

  return across[0] * down[1] == across[1] * down[0];
}

static bool describe(const OxoValue *options, OxoShape *shape, OxoError *error)
{
  shape->columns = shape->rows = shape->k = SIDE;
  shape->state_size = sizeof(State);
  shape->max_moves = MOVE_LIMIT;
  shape->symmetries = OXO_SYMMETRY_ALL;
  return true;
}

static OxoMark play(OxoPosition *position, OxoMove move)
{
  State *state = position->state;
  uint8_t *own = state->marks[position->turn == OXO_MARK_O];
  uint32_t made_before = position->n_moves / 2;

  if (made_before >= MOST_MARKS)
    position->cells[own[0]] = OXO_MARK_NONE;
  memmove(own, own + 1, MOST_MARKS - 1);
  own[MOST_MARKS - 1] = (uint8_t) move;
  position->cells[move] = (uint8_t) position->turn;

  if (made_before + 1 >= MOST_MARKS && are_in_line(own))
    return oxo_end(position, position->turn, OXO_REASON_LINE);
  return oxo_opponent(position->turn);
}

static uint32_t winning_cells(const OxoPosition *position, OxoMove last, OxoMove *cells)
{
  const State *state = position->state;
  const uint8_t *own = state->marks[position->winner == OXO_MARK_O];

  for (int i = 0; i < MOST_MARKS; i++)
    cells[i] = own[i];
  return MOST_MARKS;
}

OXO_GAME(.name = "vanishing",
         .summary = "Tic-tac-toe where your fourth mark takes away your oldest",
         .describe = describe, .play = play, .winning_cells = winning_cells);
