/* Depth is counted in quarters of a ply, since an answer to a threat costs less than a free move.
 * What makes it strong is what it leaves out: late moves are searched less deeply, or not at all.
 */
#include "search.h"

#include <stdlib.h>
#include <string.h>

#define PLY 4
#define INFINITE (WIN + 1)
#define MAX_FOURS 24 /* in one chain */

enum {
  UPPER = 1,
  LOWER = 2,
  EXACT = 3
};

typedef struct {
  int spot, score, depth, bound;
} Memory;

static inline int max(int a, int b)
{
  return a > b ? a : b;
}

static inline int min(int a, int b)
{
  return a < b ? a : b;
}

static inline _Atomic uint64_t *slot_of(const Search *search, uint64_t key)
{
  return &search->shared->entries[key >> (64 - search->shared->bits)];
}

/* An entry is one word, so threads need no lock: 24 bits of key, the spot, score, depth, bound. */
static inline Memory recall(const Search *search, int ply)
{
  uint64_t key = search->board->totals.key,
           word = atomic_load_explicit(slot_of(search, key), memory_order_relaxed);
  Memory memory = {(int) (word >> 26 & 0x3fff), (int16_t) (word >> 10), (int) (word >> 2 & 0xff),
                   (int) (word & 3)};

  if (word >> 40 != (key & 0xffffff))
    return (Memory){0};
  memory.score -= memory.score > SURE ? ply : memory.score < -SURE ? -ply : 0;
  return memory;
}

static inline void remember(Search *search, int ply, Memory memory)
{
  uint64_t key = search->board->totals.key;

  memory.score += memory.score > SURE ? ply : memory.score < -SURE ? -ply : 0;
  atomic_store_explicit(slot_of(search, key),
                        key << 40 | (uint64_t) memory.spot << 26 |
                            (uint64_t) (uint16_t) memory.score << 10 |
                            (uint64_t) min(memory.depth, 0xff) << 2 | (uint64_t) memory.bound,
                        memory_order_relaxed);
}

static inline bool is_stopped(const Search *search)
{
  return atomic_load_explicit(&search->shared->stop, memory_order_relaxed);
}

static inline void play(Search *search, int spot)
{
  __builtin_prefetch((const void *) slot_of(search, search->board->totals.key ^
                                                        board_code(search->board->side, spot)));
  board_play(search->board, spot);
  if (++search->nodes >= search->max_nodes ||
      (search->nodes % 256 == 0 && search->now() > search->deadline))
    atomic_store_explicit(&search->shared->stop, true, memory_order_relaxed);
}

/* The score, if the counts of threats settle it; else 0. */
static inline int settled(const Search *search, int ply)
{
  const Board *board = search->board;
  int me = board->side, fives = board_count(board, !me, MAKES_FIVE);

  if (board_count(board, me, MAKES_FIVE) > 0)
    return WIN - ply - 1;
  if (fives > 0)
    return fives > 1 ? -WIN + ply + 2 : 0;
  if (board_count(board, me, MAKES_FREE_FOUR) > 0)
    return WIN - ply - 3;
  if (search->tactics_are_sure && board_count(board, !me, MAKES_FOUR) == 0 &&
      board_count(board, me, MAKES_FOUR_THREE) + board_count(board, me, MAKES_TWO_THREES) > 0)
    return WIN - ply - 5;
  return 0;
}

/* Where the other side would make five, next to its last move. */
static inline int find_five(const Board *board)
{
  const Step *last = &board->history[board->n_moves - 1];
  int spot = 0;

  for (int d = 0; d < 4; d++)
    for (int i = -4; i <= 4 && pattern_in(board->spots[last->spot].codes[!board->side], d) >= FOUR;
         i++)
      if ((board->flags[!board->side][last->spot + i * board->steps[d]] & MAKES_FIVE) != 0)
        return last->spot + i * board->steps[d];
  board_find(board, !board->side, MAKES_FIVE, &spot, 1);
  return spot;
}

/* Whether a four here also does something on another line, and so may lead on to the next. */
static inline bool leads_on(const Board *board, int spot)
{
  int lines = 0;

  for (int d = 0; d < 4; d++)
    lines += pattern_in(board->spots[spot].codes[board->side], d) >= FREE_TWO;
  return lines > 1;
}

/* A win by fours alone, each in line with the last; or 0. */
static int win_by_fours(Search *search, int ply, int origin, int fours_left)
{
  Board *board = search->board;
  int spots[40] = {0}, n = 1, score = settled(search, ply);

  if (score != 0 || fours_left == 0 || board_count(board, board->side, MAKES_FOUR) == 0)
    return max(score, 0);
  if (board_count(board, !board->side, MAKES_FIVE) > 0)
    n = (board->flags[board->side][spots[0] = find_five(board)] & MAKES_FOUR) != 0;
  else
    n = origin != 0 ? moves_along(board, origin, MAKES_FOUR, spots)
                    : board_find(board, board->side, MAKES_FOUR, spots, 36);

  for (int i = 0; i < n && score == 0 && !is_stopped(search); i++) {
    int block;

    if (!leads_on(board, spots[i]) && board->tables->reach < MAX_REACH)
      continue;
    play(search, spots[i]);
    block = find_five(board);
    if (block != 0 && !board_allows(board, block)) {
      score = WIN - ply - 3;
    } else if (block != 0) {
      play(search, block);
      score = win_by_fours(search, ply + 2, spots[i], fours_left - 1 - (n > 3));
      board_undo(board);
    }
    board_undo(board);
    if (fours_left < 2)
      break;
  }
  return score;
}

static int search_node(Search *search, int ply, int depth, int alpha, int beta, bool may_pass);

/* One node's work in hand. */
typedef struct {
  int ply, depth, alpha, beta;
  bool principal, threatened, improving;
  int evaluation, best, best_spot, n_tried;
} Node;

/* Returns whether the move ends the node. */
static bool try_move(Search *search, Node *node, int spot, int reduction)
{
  int depth = node->depth - (node->threatened ? PLY / 2 : PLY), score = 0;
  bool full = node->n_tried++ == 0;

  play(search, spot);
  if (!full) {
    score = -search_node(search, node->ply + 1, depth - reduction, -node->alpha - 1, -node->alpha,
                         true);
    if (score > node->alpha && reduction > 0)
      score = -search_node(search, node->ply + 1, depth, -node->alpha - 1, -node->alpha, true);
    full = score > node->alpha && score < node->beta;
  }
  if (full)
    score = -search_node(search, node->ply + 1, depth, -node->beta, -node->alpha, true);
  board_undo(search->board);
  if (is_stopped(search))
    return true;

  node->best = max(node->best, score);
  if (score > node->alpha) {
    node->alpha = score;
    node->best_spot = spot;
  }
  return score >= node->beta;
}

static inline int log2_of(int number)
{
  return 31 - __builtin_clz((unsigned) max(number, 1));
}

/* `doubt` is how far the move's ordering score falls short of the best one's. */
static int reduction_for(const Search *search, const Node *node, int spot, int doubt)
{
  uint8_t mine = search->board->flags[search->board->side][spot];
  int reduction =
      log2_of(node->n_tried * node->n_tried + 1) * (log2_of(node->depth) - 1) / 3 + doubt / 100;

  if (node->threatened && (mine & MAKES_FOUR) == 0)
    return min(doubt / 200, PLY);
  reduction += (node->threatened ? PLY : 0) + (node->improving ? 0 : PLY / 4) -
               (node->principal ? PLY : 0) - (spot == search->killers[node->ply] ? PLY / 2 : 0);
  return max(reduction, 0);
}

static void try_moves(Search *search, Node *node, int remembered)
{
  const Board *board = search->board;
  int most = 3 + node->depth * (node->improving ? 3 : 2) / PLY, spot;
  Moves moves;

  if (remembered != 0 && try_move(search, node, remembered, 0))
    return;
  moves_list(&moves, board);
  for (int i = 0; i < moves.n; i++)
    moves.scores[i] += moves.spots[i] == search->killers[node->ply] ? 200 : 0;
  while ((spot = moves_take(&moves)) != 0) {
    int doubt = moves.scores[0] - moves.scores[moves.next - 1];

    if (spot == remembered)
      continue;
    /* While every move so far loses, the search goes on for much longer. */
    if (!node->threatened && node->n_tried > 0 &&
        (node->best > -SURE ? node->n_tried >= most || doubt > 350 + 35 * node->depth
                            : node->n_tried >= 12 + 2 * most))
      break;
    if (try_move(search, node, spot,
                 node->n_tried > 0 ? reduction_for(search, node, spot, doubt) : 0))
      return;
  }
  if (moves.n == 0 && node->n_tried == 0)
    node->best = node->threatened ? -WIN + node->ply + 4 : 0;
  else if (spot != 0 && node->best < -SURE)
    node->best = min(-SURE + 1, node->alpha);
}

/* Whether the position is so good that it holds even if the mover passes. */
static bool stands_a_pass(Search *search, const Node *node)
{
  int score;

  board_pass(search->board);
  score = -search_node(search, node->ply + 1, node->depth - 3 * PLY - node->depth / 4, -node->beta,
                       -node->beta + 1, false);
  board_pass(search->board);
  return score >= node->beta;
}

static int answer_four(Search *search, int ply, int depth, int alpha, int beta)
{
  int block = find_five(search->board), score;

  if (!board_allows(search->board, block))
    return -WIN + ply + 2;
  search->evaluations[ply] = -search->evaluations[ply - 1];
  play(search, block);
  score = -search_node(search, ply + 1, depth, -beta, -alpha, true);
  board_undo(search->board);
  return score;
}

static int search_node(Search *search, int ply, int depth, int alpha, int beta, bool may_pass)
{
  Board *board = search->board;
  Node node = {ply, depth, alpha, beta, .principal = beta - alpha > 1, .best = -INFINITE};
  int score = settled(search, ply);
  Memory memory;

  if (score != 0 || ply >= MAX_PLY || alpha >= WIN - ply)
    return score != 0 ? score : min(board_evaluate(board), WIN - ply);
  if (board_count(board, !board->side, MAKES_FIVE) > 0)
    return answer_four(search, ply, depth, alpha, beta);

  node.threatened = board_count(board, !board->side, MAKES_FREE_FOUR) > 0;
  node.evaluation = search->evaluations[ply] = board_evaluate(board);
  node.improving = ply < 2 || node.evaluation > search->evaluations[ply - 2];
  if (depth <= 0 && (!node.threatened || depth <= -PLY))
    return node.evaluation < beta && (score = win_by_fours(search, ply, 0, MAX_FOURS)) != 0
               ? score
               : node.evaluation;

  memory = recall(search, ply);
  if ((memory.bound & (memory.score >= beta ? LOWER : UPPER)) != 0 &&
      ((memory.depth >= depth + PLY && !node.principal) ||
       (abs(memory.score) > SURE && (memory.score >= beta || memory.score <= alpha) &&
        (memory.score > 0) == (memory.score >= beta))))
    return memory.score;
  if (!node.principal && !node.threatened && abs(beta) < SURE) {
    if (node.evaluation - 18 * depth + (node.improving ? 20 : 0) >= beta)
      return node.evaluation;
    if (may_pass && depth >= 3 * PLY && node.evaluation >= beta && stands_a_pass(search, &node))
      return beta;
  }
  if (memory.bound == 0 && (score = win_by_fours(search, ply, 0, MAX_FOURS)) != 0)
    return score;
  if (!node.principal && !node.threatened && abs(alpha) < SURE &&
      node.evaluation + 100 + 45 * depth < alpha)
    return node.evaluation;

  if (memory.spot >= board->end || !board_allows(board, memory.spot))
    memory.spot = 0;
  node.depth -= memory.spot == 0 && depth >= 4 * PLY ? PLY : 0;
  try_moves(search, &node, memory.spot);
  if (is_stopped(search))
    return 0;
  if (node.best >= beta && !node.threatened)
    search->killers[ply] = node.best_spot;
  remember(search, ply,
           (Memory){node.best_spot != 0 ? node.best_spot : memory.spot, node.best, depth + PLY,
                    node.best >= beta   ? LOWER
                    : node.best > alpha ? EXACT
                                        : UPPER});
  return node.best;
}

/* A move that proves the best goes to the front at once, so a search that is cut off still gains.
 */
static int search_root(Search *search, int depth, int alpha, int beta)
{
  Node node = {0, depth, alpha, beta, .principal = true, .improving = true, .best = -INFINITE};
  Moves *root = &search->root;
  bool done = false;

  for (int i = 0; i < root->n && !done; i++) {
    int spot = root->spots[i];

    done = try_move(search, &node, spot,
                    i > 0 && root->n > 6 ? reduction_for(search, &node, spot, 12 * i) : 0);
    if (node.best_spot == spot) {
      memmove(root->spots + 1, root->spots, (size_t) i * sizeof *root->spots);
      search->best = root->spots[0] = spot;
    }
  }
  return node.best;
}

void search_run(Search *search)
{
  memset(search->killers, 0, sizeof search->killers);
  search->evaluations[0] = search->score = board_evaluate(search->board);
  search->best = search->root.spots[0];
  search->nodes = 0;

  for (int depth = search->first_depth, sure = 0; depth <= search->last_depth && sure < 3;
       depth++) {
    int score = search->score;

    for (int window = depth > 4 && abs(score) < 2000 ? 40 : 2 * INFINITE;; window *= 3) {
      int alpha = max(score - window, -INFINITE), beta = min(score + window, INFINITE);

      score = search_root(search, depth * PLY, alpha, beta);
      if (is_stopped(search))
        return;
      if (score > alpha && score < beta)
        break;
    }
    search->score = score;
    search->depth = depth;
    sure = abs(score) > SURE ? sure + 1 : 0;
    if (search->now() > search->soft_deadline)
      return;
  }
}
