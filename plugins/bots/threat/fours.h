/* Wins and losses that follow from threats alone. Scores are for the side to move, and `ply` is the
 * position's distance from the root. */
#pragma once

#include "search-state.h"

#define UNSETTLED 0 /* as a score: neither a win nor a loss was found */

static inline int win_in(int plies, int ply)
{
  return WIN - ply - plies;
}

static inline int loss_in(int plies, int ply)
{
  return -win_in(plies, ply);
}

/* The score, if the counts of threats settle it; else UNSETTLED. */
static inline int settled_score(const Search *search, int ply)
{
  const Board *board = search->board;
  int me = board->side, other = !me;
  int their_fives = board_count(board, other, MAKES_FIVE);

  if (board_count(board, me, MAKES_FIVE) > 0)
    return win_in(1, ply);
  if (their_fives > 0)
    return their_fives > 1 ? loss_in(2, ply) : UNSETTLED;
  if (board_count(board, me, MAKES_FREE_FOUR) > 0)
    return win_in(3, ply);
  if (search->tactics_are_sure && board_count(board, other, MAKES_FOUR) == 0 &&
      board_count(board, me, MAKES_FOUR_THREE) + board_count(board, me, MAKES_TWO_THREES) > 0)
    return win_in(5, ply);
  return UNSETTLED;
}

/* Where the other side would make five; or NO_SPOT. The board must have a move on it, since it
 * looks first along the lines in which the last one made a four. */
static inline int find_their_five(const Board *board)
{
  int other = !board->side, last = board->history[board->n_moves - 1].spot;
  int spot = NO_SPOT;

  for (int d = 0; d < N_DIRECTIONS; d++) {
    if (board_pattern(board, other, last, d) < FOUR)
      continue;
    for (int i = -FIVE_SPAN; i <= FIVE_SPAN; i++)
      if ((board->flags[other][last + i * board->steps[d]] & MAKES_FIVE) != 0)
        return last + i * board->steps[d];
  }
  board_find(board, other, MAKES_FIVE, &spot, 1);
  return spot;
}

/* The score of a win by one four after another; else UNSETTLED. It does not try every chain. */
int win_by_fours(Search *search, int ply);
