/* A four leaves the other side one move, the block. So a chain of fours branches only on the
 * attacker's turns, and can be followed far deeper than the main search goes. It wins if it comes
 * to a position that the counts of threats settle, or to a block that would be a foul. */
#include "fours.h"

#define MAX_FOURS 24 /* in one chain */
#define FEW_FOURS 3  /* a choice among more than this counts as two fours of the chain */

/* Whether a four here also does something on another line, and so may lead on to the next. */
static inline bool leads_on(const Board *board, int spot)
{
  int lines = 0;

  for (int d = 0; d < N_DIRECTIONS; d++)
    lines += board_pattern(board, board->side, spot, d) >= FREE_TWO;
  return lines > 1;
}

/* The fours to try: those in line with the one on `last_four`, or all if that is NO_SPOT. If a
 * block has made a four of the other side's, the chain goes on only if stopping it makes a four
 * too. */
static inline int list_fours(const Board *board, int last_four, int spots[MAX_ALONG])
{
  if (board_count(board, !board->side, MAKES_FIVE) > 0) {
    spots[0] = find_their_five(board);
    return (board->flags[board->side][spots[0]] & MAKES_FOUR) != 0 ? 1 : 0;
  }
  if (last_four != NO_SPOT)
    return moves_along(board, last_four, MAKES_FOUR, spots);
  return board_find(board, board->side, MAKES_FOUR, spots, MAX_ALONG);
}

static int follow_chain(Search *search, int ply, int last_four, int fours_left)
{
  Board *board = search->board;
  int score = settled_score(search, ply);
  int spots[MAX_ALONG] = {0};
  int n;

  if (score != UNSETTLED)
    return score > 0 ? score : UNSETTLED;
  if (fours_left == 0 || board_count(board, board->side, MAKES_FOUR) == 0)
    return UNSETTLED;

  n = list_fours(board, last_four, spots);
  for (int i = 0; i < n && score == UNSETTLED && !search_is_stopped(search); i++) {
    int block;

    if (!leads_on(board, spots[i]))
      continue;
    search_play(search, spots[i]);
    block = find_their_five(board);
    if (block != NO_SPOT && !board_allows(board, block)) {
      score = win_in(3, ply);
    } else if (block != NO_SPOT) {
      search_play(search, block);
      score = follow_chain(search, ply + 2, spots[i], fours_left - (n > FEW_FOURS ? 2 : 1));
      board_undo(board);
    }
    board_undo(board);
    if (fours_left < 2) /* the end of a long chain does not branch */
      break;
  }
  return score;
}

int win_by_fours(Search *search, int ply)
{
  return follow_chain(search, ply, NO_SPOT, MAX_FOURS);
}
