/* Some loops here write each spot to the end of the list, and then count it or not. That needs no
 * branch, which the processor would often guess wrongly. */
#include "moves.h"

int moves_along(const Board *board, int origin, uint8_t flags, int *spots)
{
  int n = 0;

  for (int d = 0; d < N_DIRECTIONS; d++) {
    for (int i = -FIVE_SPAN; i <= FIVE_SPAN; i++) {
      spots[n] = origin + i * board->steps[d];
      n += (board->flags[board->side][spots[n]] & flags) != 0;
    }
  }
  return n;
}

/* The mover's fours are in the list already. */
static void add_defence(Moves *moves, const Board *board, int spot)
{
  if ((board->flags[board->side][spot] & MAKES_FOUR) == 0 && board_allows(board, spot))
    moves->spots[moves->n++] = spot;
}

/* A defence must stop every free four, so it is enough to list what stops the first. Such a stone
 * is on its spot, or on one where the same line makes a four. */
static void list_defences(Moves *moves, const Board *board)
{
  int other = !board->side, reach = board->tables->reach;
  int threat = NO_SPOT;

  board_find(board, other, MAKES_FREE_FOUR, &threat, 1);
  moves->n = board_find(board, board->side, MAKES_FOUR, moves->spots, MAX_MOVES / 2);
  add_defence(moves, board, threat);
  for (int d = 0; d < N_DIRECTIONS; d++) {
    if (board_pattern(board, other, threat, d) < FOUR)
      continue;
    for (int i = -reach; i <= reach; i++) {
      int spot = threat + i * board->steps[d];

      if (i != 0 && board_pattern(board, other, spot, d) >= FOUR)
        add_defence(moves, board, spot);
    }
  }
}

static void list_all(Moves *moves, const Board *board)
{
  const uint8_t *mine = board->flags[board->side], *theirs = board->flags[!board->side];
  int n = 0;

  for (int spot = board->first; spot < board->end && n < MAX_MOVES; spot++) {
    moves->spots[n] = spot;
    n += ((mine[spot] | theirs[spot]) & IS_NEAR) != 0 && (mine[spot] & IS_FOUL) == 0;
  }
  moves->n = n;
}

void moves_list(Moves *moves, const Board *board)
{
  const Tables *tables = board->tables;

  moves->next = 0;
  if (board_count(board, !board->side, MAKES_FREE_FOUR) > 0)
    list_defences(moves, board);
  else
    list_all(moves, board);
  for (int i = 0; i < moves->n; i++) {
    int spot = moves->spots[i];
    const uint16_t *codes = board->spots[spot].codes;

    moves->scores[i] = tables->worth[codes[board->side]].order[MOVER] +
                       tables->worth[codes[!board->side]].order[WAITER] +
                       tables->weights->closeness[0][board_closeness(board, spot, 1)] +
                       tables->weights->closeness[1][board_closeness(board, spot, 2)];
  }
}

int moves_take(Moves *moves)
{
  int next = moves->next, best = next;
  int spot, score;

  if (next == moves->n)
    return NO_SPOT;
  for (int i = next + 1; i < moves->n; i++)
    best = moves->scores[i] > moves->scores[best] ? i : best;
  spot = moves->spots[best];
  score = moves->scores[best];
  moves->spots[best] = moves->spots[next];
  moves->scores[best] = moves->scores[next];
  moves->spots[next] = spot;
  moves->scores[next] = score;
  moves->next = next + 1;
  return spot;
}
