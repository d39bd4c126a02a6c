/* An alpha-beta search that is run again and again, one ply deeper each time. A score is for the
 * side to move. A node's first move gets the full window. Each later one is only tested against the
 * best so far, with a window of one, and is searched in full if it passes. A node whose window is
 * wider than one is principal: its exact score matters, so it takes fewer short cuts.
 *
 * Threats shape the tree. Some positions are settled by their counts of threats alone. Against a
 * four there is one move, which costs no depth. A node is threatened if the other side could make a
 * free four; then only the defences and the mover's own fours are tried, at a quarter of a ply
 * each, which is the unit of depth. Where that runs out, the score is the evaluation, unless
 * fours.c finds a win.
 *
 * What makes it strong is what it leaves out. Moves that come late in the order, or whose ordering
 * score is far below the best one's, are searched less deeply or not at all. A node whose
 * evaluation is far outside its window is not searched, nor one that stays good enough after a
 * pass. All of these are guesses, so no score is a proof, not even a win. knobs.h has their
 * sizes. */
#include "search.h"

#include "fours.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#define PLY 4 /* in units of depth */
#define INFINITE (WIN + 1)

#define HUNDRED 100

#define MIN_MOVES_TRIED_IF_LOST 12
#define FEW_ROOT_MOVES 6 /* up to this many, none is reduced */

#define MIN_PASS_DEPTH (3 * PLY)
#define PASS_REDUCTION (3 * PLY)     /* and a quarter of the depth */
#define MIN_UNGUIDED_DEPTH (4 * PLY) /* from here, a node with no remembered move loses a ply */

/* A deep search starts with a narrow window around the last score, if that is not extreme. */
#define MIN_WINDOWED_PLIES 5
#define MAX_WINDOWED_SCORE 2000
#define WINDOW_GROWTH 3
#define SURE_DEPTHS 3 /* it stops when so many in a row give a win or a loss */

/* One node's work in hand. */
typedef struct {
  int ply, depth;
  int alpha, beta; /* alpha rises as moves are tried */
  bool principal, threatened;
  bool improving; /* the evaluation is higher than at the mover's last turn */
  int evaluation;
  int best;      /* score so far */
  int best_spot; /* NO_SPOT until a move raises alpha */
  int n_tried;
} Node;

static inline int max(int a, int b)
{
  return a > b ? a : b;
}

static inline int min(int a, int b)
{
  return a < b ? a : b;
}

/* Rounded down; 0 for any number below 2. */
static inline int log2_of(int number)
{
  return 31 - __builtin_clz((unsigned) max(number, 1));
}

static int search_node(Search *search, int ply, int depth, int alpha, int beta, bool may_pass);

/* The node's score for the move just played, within a window from its alpha to `beta`. */
static inline int search_child(Search *search, const Node *node, int depth, int beta)
{
  return -search_node(search, node->ply + 1, depth, -beta, -node->alpha, true);
}

/* Returns whether the node is done: the move is good enough to cut it off, or the search has
 * stopped. A reduction only applies to the first test of a later move. */
static bool try_move(Search *search, Node *node, int spot, int reduction)
{
  int depth = node->depth - (node->threatened ? PLY / 4 : PLY);
  bool needs_full_window = node->n_tried == 0;
  int score = 0;

  node->n_tried++;
  search_play(search, spot);
  if (!needs_full_window) {
    score = search_child(search, node, depth - reduction, node->alpha + 1);
    if (score > node->alpha && reduction > 0)
      score = search_child(search, node, depth, node->alpha + 1);
    needs_full_window = score > node->alpha && score < node->beta;
  }
  if (needs_full_window)
    score = search_child(search, node, depth, node->beta);
  board_undo(search->board);
  if (search_is_stopped(search))
    return true;

  node->best = max(node->best, score);
  if (score > node->alpha) {
    node->alpha = score;
    node->best_spot = spot;
  }
  return score >= node->beta;
}

/* How much less deeply to test a move that is not the node's first. */
static int reduction_for(const Search *search, const Node *node, int spot, int doubt)
{
  const Knobs *knobs = &search->knobs;
  bool makes_four = (search->board->flags[search->board->side][spot] & MAKES_FOUR) != 0;
  int lateness = log2_of(node->n_tried * node->n_tried + 1) * (log2_of(node->depth) - 1);
  int reduction = knobs->per_lateness * lateness + knobs->per_100_doubt * doubt / HUNDRED;

  /* A defence is reduced little. A four in its place often just puts the threat off. */
  if (node->threatened && !makes_four)
    return min(knobs->per_100_defence_doubt * doubt / (HUNDRED * HUNDRED), PLY);
  reduction += node->threatened ? knobs->for_a_delaying_four : 0;
  reduction += node->improving ? 0 : knobs->if_not_improving;
  reduction -= node->principal ? knobs->less_if_principal : 0;
  reduction -= spot == search->killers[node->ply] ? knobs->less_for_killer : 0;
  return max(reduction / HUNDRED, 0);
}

/* Whether to leave out a move with this doubt, and all that follow it. */
static inline bool has_tried_enough(const Knobs *knobs, const Node *node, int doubt)
{
  int per_ply = node->improving ? knobs->tried_if_improving : knobs->tried_otherwise;
  int most = (knobs->least_tried + node->depth * per_ply / PLY) / HUNDRED;

  if (node->threatened || node->n_tried == 0)
    return false;
  /* While every move so far loses, the search goes on for much longer. */
  if (node->best <= -SURE)
    return node->n_tried >= MIN_MOVES_TRIED_IF_LOST + 2 * most;
  return node->n_tried >= most ||
         doubt > knobs->max_doubt_base + knobs->max_doubt_per_depth * node->depth;
}

/* The move that the table remembers goes first, since it often saves listing the others. */
static void try_moves(Search *search, Node *node, int remembered)
{
  Moves moves;

  if (remembered != NO_SPOT) {
    if (try_move(search, node, remembered, 0))
      return;
  }
  if (node->threatened) /* all defences are tried, so their order is not worth the network */
    moves_list(&moves, search->board);
  else
    search_list_moves(search, &moves);
  for (int i = 0; i < moves.n; i++)
    moves.scores[i] +=
        moves.spots[i] == search->killers[node->ply] ? search->knobs.killer_bonus : 0;

  while (moves.next < moves.n) {
    int spot = moves_take(&moves);
    int doubt = moves.scores[0] - moves.scores[moves.next - 1];
    int reduction;

    if (spot == remembered)
      continue;
    if (has_tried_enough(&search->knobs, node, doubt)) {
      if (node->best < -SURE) /* a move that is left out might save it */
        node->best = min(-SURE + 1, node->alpha);
      return;
    }
    reduction = node->n_tried > 0 ? reduction_for(search, node, spot, doubt) : 0;
    if (try_move(search, node, spot, reduction))
      return;
  }
  /* With no defence the free four comes; with no move near a stone, it is a draw. */
  if (node->n_tried == 0)
    node->best = node->threatened ? loss_in(4, node->ply) : 0;
}

/* Whether the position is so good that it holds even if the mover passes. */
static bool try_pass(Search *search, const Node *node)
{
  int depth = node->depth - PASS_REDUCTION - node->depth / 4;
  int score;

  board_pass(search->board);
  score = -search_node(search, node->ply + 1, depth, -node->beta, -node->beta + 1, false);
  board_pass(search->board);
  return score >= node->beta;
}

static int answer_four(Search *search, int ply, int depth, int alpha, int beta)
{
  int block = find_their_five(search->board);
  int score;

  if (!board_allows(search->board, block))
    return loss_in(2, ply);
  /* This node is not evaluated, so the last one stands in for it. */
  search->evaluations[ply] = -search->evaluations[ply - 1];
  search_play(search, block);
  score = -search_node(search, ply + 1, depth, -beta, -alpha, true);
  board_undo(search->board);
  return score;
}

static inline int score_leaf(Search *search, const Node *node)
{
  int score;

  if (node->evaluation >= node->beta || node->evaluation + search->knobs.fours_margin < node->alpha)
    return node->evaluation;
  score = win_by_fours(search, node->ply);
  return score != UNSETTLED ? score : node->evaluation;
}

/* A threatened node is searched down to just above -PLY, and the table has no negative depths. */
static inline int stored_depth(int depth)
{
  return depth + PLY;
}

/* Whether a remembered score can stand for the node's. It must be a bound on the right side, and
 * either from a search as deep, or a win or a loss that is outside the window. */
static inline bool is_answered_by(const Node *node, const Memory *memory)
{
  bool is_high = memory->score >= node->beta;

  if ((memory->bound & (is_high ? BOUND_LOWER : BOUND_UPPER)) == 0)
    return false;
  if (memory->depth >= stored_depth(node->depth) && !node->principal)
    return true;
  if (is_high)
    return memory->score > SURE;
  return memory->score < -SURE && memory->score <= node->alpha;
}

/* Whether the evaluation may stand in for a search against this end of the window. */
static inline bool may_guess(const Node *node, int bound)
{
  return !node->principal && !node->threatened && abs(bound) < SURE;
}

static inline bool is_ample(const Knobs *knobs, const Node *node)
{
  int margin =
      knobs->ample_per_depth * node->depth - (node->improving ? knobs->improving_bonus : 0);

  return node->evaluation - margin >= node->beta;
}

static inline bool is_hopeless(const Knobs *knobs, const Node *node)
{
  return node->evaluation + knobs->hopeless_base + knobs->hopeless_per_depth * node->depth <
         node->alpha;
}

/* Tries the node's moves, and remembers the result. `remembered` is the table's spot, unchecked. */
static inline int search_moves(Search *search, Node *node, int remembered)
{
  const Board *board = search->board;
  int first_alpha = node->alpha;
  Memory result = {.depth = stored_depth(node->depth), .bound = BOUND_UPPER};

  if (remembered >= board->end || !board_allows(board, remembered))
    remembered = NO_SPOT;
  if (remembered == NO_SPOT && node->depth >= MIN_UNGUIDED_DEPTH)
    node->depth -= PLY;
  try_moves(search, node, remembered);
  if (search_is_stopped(search))
    return 0;

  if (node->best >= node->beta && !node->threatened)
    search->killers[node->ply] = node->best_spot;
  result.spot = node->best_spot != NO_SPOT ? node->best_spot : remembered;
  result.score = node->best;
  if (node->best >= node->beta)
    result.bound = BOUND_LOWER;
  else if (node->best > first_alpha)
    result.bound = BOUND_EXACT;
  shared_remember(search->shared, board->totals.key, node->ply, result);
  return node->best;
}

/* The network costs as much as all the rest of a node, so it is not asked about one that the board
 * alone puts far outside the window. */
static inline void evaluate_node(Search *search, Node *node)
{
  int rough = board_evaluate(search->board), margin = search->knobs.lazy_margin;
  bool is_far_out = rough - margin > node->beta || rough + margin < node->alpha;

  node->evaluation = is_far_out ? rough : search_evaluate(search);
  node->improving = node->ply < 2 || node->evaluation > search->evaluations[node->ply - 2];
  search->evaluations[node->ply] = node->evaluation;
}

/* For a node with depth left: first the short cuts, and then its moves. */
static inline int search_inner_node(Search *search, Node *node, bool may_pass)
{
  Memory memory = shared_recall(search->shared, search->board->totals.key, node->ply);

  if (is_answered_by(node, &memory))
    return memory.score;
  evaluate_node(search, node);
  if (may_guess(node, node->beta)) {
    if (is_ample(&search->knobs, node))
      return node->evaluation;
    if (may_pass && node->depth >= MIN_PASS_DEPTH && node->evaluation >= node->beta) {
      if (try_pass(search, node))
        return node->beta;
    }
  }
  /* A position that is in the table has been through this already. */
  if (memory.bound == BOUND_NONE) {
    int score = win_by_fours(search, node->ply);

    if (score != UNSETTLED)
      return score;
  }
  if (may_guess(node, node->alpha) && is_hopeless(&search->knobs, node))
    return node->evaluation;
  return search_moves(search, node, memory.spot);
}

/* A score at or below alpha is an upper bound, and one at or above beta a lower bound. */
static int search_node(Search *search, int ply, int depth, int alpha, int beta, bool may_pass)
{
  Board *board = search->board;
  Node node = {.ply = ply,
               .depth = depth,
               .alpha = alpha,
               .beta = beta,
               .principal = beta - alpha > 1,
               .best = -INFINITE};
  int score = settled_score(search, ply);

  if (score != UNSETTLED)
    return score;
  /* Too deep; or a quicker win is known than any that starts here. */
  if (ply >= MAX_PLY || alpha >= win_in(0, ply))
    return min(search_evaluate(search), win_in(0, ply));
  if (board_count(board, !board->side, MAKES_FIVE) > 0)
    return answer_four(search, ply, depth, alpha, beta);

  node.threatened = board_count(board, !board->side, MAKES_FREE_FOUR) > 0;
  if (depth > (node.threatened ? -PLY : 0))
    return search_inner_node(search, &node, may_pass);
  evaluate_node(search, &node);
  return score_leaf(search, &node);
}

/* A move that raises alpha goes to the front at once, so a search that is stopped still gains. */
static int search_root(Search *search, int depth, int alpha, int beta)
{
  Node node = {.depth = depth,
               .alpha = alpha,
               .beta = beta,
               .principal = true,
               .improving = true,
               .best = -INFINITE};
  Moves *root = &search->root;
  bool done = false;

  for (int i = 0; i < root->n && !done; i++) {
    int spot = root->spots[i];
    int reduction = 0;

    if (i > 0 && root->n > FEW_ROOT_MOVES)
      reduction = reduction_for(search, &node, spot, search->knobs.root_doubt_per_place * i);
    done = try_move(search, &node, spot, reduction);
    if (node.best_spot == spot) {
      memmove(root->spots + 1, root->spots, (size_t) i * sizeof *root->spots);
      root->spots[0] = spot;
      search->best = spot;
    }
  }
  return node.best;
}

/* Searches the root with wider and wider windows, until its score is inside one. */
static int search_to_depth(Search *search, int plies)
{
  int score = search->score;
  bool is_steady = plies >= MIN_WINDOWED_PLIES && abs(score) < MAX_WINDOWED_SCORE;

  for (int window = is_steady ? search->knobs.first_window : 2 * INFINITE;;
       window *= WINDOW_GROWTH) {
    int alpha = max(score - window, -INFINITE), beta = min(score + window, INFINITE);

    score = search_root(search, plies * PLY, alpha, beta);
    if (search_is_stopped(search) || (score > alpha && score < beta))
      return score;
  }
}

void search_run(Search *search)
{
  int n_sure = 0;

  assert(search->root.n > 0);
  assert(search->board->end <= 1 << SPOT_BITS);

  memset(search->killers, 0, sizeof search->killers);
  search->score = search_evaluate(search);
  search->evaluations[0] = search->score;
  search->best = search->root.spots[0];
  search->nodes = 0;

  for (int plies = search->first_depth; plies <= search->last_depth; plies++) {
    int score = search_to_depth(search, plies);

    if (search_is_stopped(search))
      return;
    search->score = score;
    search->depth = plies;
    n_sure = abs(score) > SURE ? n_sure + 1 : 0;
    if (n_sure == SURE_DEPTHS || search->now() > search->soft_deadline)
      return;
  }
}
