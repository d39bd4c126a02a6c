#include "moves.h"

int moves_along(const Board *board, int origin, uint8_t flags, int *spots)
{
  int n = 0;

  for (int d = 0; d < 4; d++) {
    for (int i = -4; i <= 4; i++) {
      spots[n] = origin + i * board->steps[d];
      n += (board->flags[board->side][spots[n]] & flags) != 0;
    }
  }
  return n;
}

static void add_defence(Moves *moves, const Board *board, int spot)
{
  if ((board->flags[board->side][spot] & MAKES_FOUR) == 0 && board_allows(board, spot))
    moves->spots[moves->n++] = spot;
}

/* A stone that stops the free four is on its spot, or on one where the same line makes a four. */
static void list_defences(Moves *moves, const Board *board)
{
  int other = !board->side, threat = 0, reach = board->tables->reach;

  board_find(board, other, MAKES_FREE_FOUR, &threat, 1);
  moves->n = board_find(board, board->side, MAKES_FOUR, moves->spots, MAX_MOVES / 2);
  add_defence(moves, board, threat);
  for (int d = 0; d < 4; d++) {
    for (int i = -reach; i <= reach && pattern_in(board->spots[threat].codes[other], d) >= FOUR;
         i++) {
      int spot = threat + i * board->steps[d];

      if (i != 0 && pattern_in(board->spots[spot].codes[other], d) >= FOUR)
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

    moves->scores[i] = tables->worth[codes[board->side]].order[0] +
                       tables->worth[codes[!board->side]].order[1] +
                       tables->weights->closeness[0][board_closeness(board, spot, 1)] +
                       tables->weights->closeness[1][board_closeness(board, spot, 2)];
  }
}

int moves_take(Moves *moves)
{
  int best = moves->next, spot, score;

  if (moves->next == moves->n)
    return 0;
  for (int i = best + 1; i < moves->n; i++)
    best = moves->scores[i] > moves->scores[best] ? i : best;
  spot = moves->spots[best];
  score = moves->scores[best];
  moves->spots[best] = moves->spots[moves->next];
  moves->scores[best] = moves->scores[moves->next];
  moves->spots[moves->next] = spot;
  moves->scores[moves->next++] = score;
  return spot;
}
