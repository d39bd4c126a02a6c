/* The tree grows by visits. A visit goes down from the root, at each node to the child with the
 * best mean result plus a bonus for being little tried (UCB1). It ends at a node that is new or
 * proved. From a new node a game is played out at random, and the result is counted in every node
 * on the way. A node gets its children on its second visit, all at once.
 *
 * Nodes are in one array, with each node's children side by side and shuffled, so that ties fall
 * to chance. Nothing is freed during a move. Once the array is full, leaves stay leaves, and go on
 * being sampled. No position is stored: the host's game is played down the path, and undone after.
 *
 * A node's figures are from the view of the side that made its move, so a parent just picks its
 * best child. The root has no move, and belongs to the side that is not to move.
 *
 * Beside these estimates a node may have a proof, which is exact. A move that makes a line is
 * proved as it is added, and one that draws the game when it is first visited. A move is a loss as
 * soon as one answer is a proved win. It is a win or a draw only when every answer is proved, and
 * the answers are complete. (If the same side moves again, a win and a loss change places.) They
 * are not on a large board, where only cells near the stones are tried, so leaving moves out can
 * cost strength but never gives a false proof. */
#include "tree.h"

#include "playout.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

#define EXPLORATION 0.7f
/* Past this many moves, only the centre and the cells beside a stone are tried. In a plugin's game
 * those need not be the good ones, so that is put off for longer. */
#define MANY_MOVES 40
#define MANY_PLUGIN_MOVES 128

Tree *tree_new(const OxoSetup *setup, uint32_t room)
{
  uint32_t cells = setup->rules->columns * setup->rules->rows;
  Tree *tree = calloc(1, sizeof *tree);

  if (tree == NULL)
    return NULL;
  tree->room = room + cells + 1;
  tree->nodes = malloc(tree->room * sizeof *tree->nodes);
  tree->path = malloc((setup->max_moves + 1) * sizeof *tree->path);
  if (tree->nodes == NULL || tree->path == NULL) {
    tree_free(tree);
    return NULL;
  }
  return tree;
}

void tree_free(Tree *tree)
{
  free(tree->nodes);
  free(tree->path);
  free(tree);
}

/* Puts the child at a random place, and moves the one that was there to the end. */
static void add_child(Tree *tree, Node *node, OxoMove move, OxoProof proof)
{
  Node *children = &tree->nodes[node->first_child];
  uint32_t place = oxo_random_below(tree->turn->random, node->n_children + 1u);

  if (place != node->n_children)
    children[node->n_children] = children[place];
  children[place] = (Node){.move = move,
                           .mover = (uint8_t) tree->mover,
                           .proof = (uint8_t) proof,
                           .plies = proof != OXO_PROOF_UNKNOWN ? 1 : 0};
  node->n_children++;
}

/* A move that wins, or else one that must be blocked, is the only child. Returns false if there is
 * neither. */
static bool add_urgent_child(Tree *tree, Node *node, const OxoMove *legal, uint32_t n_legal)
{
  const OxoHost *host = tree->turn->host;
  OxoMark mark = host->turn(tree->game);
  OxoMove block = OXO_NO_MOVE;

  for (uint32_t i = 0; i < n_legal; i++) {
    if (host->makes_line(tree->game, legal[i], mark)) {
      add_child(tree, node, legal[i], OXO_PROOF_WIN);
      node->complete = true;
      return true;
    }
    if (host->makes_line(tree->game, legal[i], oxo_opponent(mark)))
      block = legal[i];
  }
  if (block == OXO_NO_MOVE)
    return false;
  add_child(tree, node, block, OXO_PROOF_UNKNOWN);
  /* Under caro a five can also be spoilt at its end. */
  node->complete = (tree->turn->rules->flags & OXO_RULE_CARO) == 0;
  return true;
}

static bool is_beside_a_stone(const OxoRules *rules, const uint8_t *cells, OxoMove move)
{
  int columns = (int) rules->columns, rows = (int) rules->rows;

  for (int row = move / columns - 1; row <= move / columns + 1; row++) {
    for (int column = move % columns - 1; column <= move % columns + 1; column++) {
      bool is_on_board = row >= 0 && row < rows && column >= 0 && column < columns;

      if (is_on_board && cells[row * columns + column] != OXO_MARK_NONE)
        return true;
    }
  }
  return false;
}

static void add_near_children(Tree *tree, Node *node, const OxoMove *legal, uint32_t n_legal)
{
  const OxoRules *rules = tree->turn->rules;
  const uint8_t *cells = tree->turn->host->cells(tree->game);
  uint32_t centre = rules->rows / 2 * rules->columns + rules->columns / 2;

  for (uint32_t i = 0; i < n_legal; i++)
    if (legal[i] == centre || is_beside_a_stone(rules, cells, legal[i]))
      add_child(tree, node, legal[i], OXO_PROOF_UNKNOWN);
}

static void add_misere_children(Tree *tree, Node *node, const OxoMove *legal, uint32_t n_legal)
{
  const OxoHost *host = tree->turn->host;
  OxoMark mark = host->turn(tree->game);

  for (uint32_t i = 0; i < n_legal; i++) {
    bool loses = host->makes_line(tree->game, legal[i], mark);

    add_child(tree, node, legal[i], loses ? OXO_PROOF_LOSS : OXO_PROOF_UNKNOWN);
  }
  node->complete = true;
}

static void add_likely_children(Tree *tree, Node *node, const OxoMove *legal, uint32_t n_legal,
                                uint32_t many)
{
  if (n_legal > many)
    add_near_children(tree, node, legal, n_legal);
  if (node->n_children == 0) {
    for (uint32_t i = 0; i < n_legal; i++)
      add_child(tree, node, legal[i], OXO_PROOF_UNKNOWN);
  }
  node->complete = node->n_children == n_legal;
}

/* How a game that is over has gone for `mover`. */
static OxoProof result_for(const Tree *tree, OxoMark mover)
{
  OxoMark winner = tree->turn->host->winner(tree->game);

  if (winner == OXO_MARK_NONE)
    return OXO_PROOF_DRAW;
  return winner == mover ? OXO_PROOF_WIN : OXO_PROOF_LOSS;
}

/* In a plugin's game, only playing a move shows whether it ends the game. One that wins becomes the
 * only child. */
static void prove_endings(Tree *tree, Node *node)
{
  const OxoHost *host = tree->turn->host;
  Node *children = &tree->nodes[node->first_child];

  for (Node *child = children; child < children + node->n_children; child++) {
    bool played = host->play(tree->game, child->move);

    if (host->status(tree->game) != OXO_STATUS_IN_PROGRESS) {
      child->proof = (uint8_t) result_for(tree, child->mover);
      child->plies = 1;
    }
    if (played)
      host->undo(tree->game);
    if (child->proof == OXO_PROOF_WIN) {
      children[0] = *child;
      node->n_children = 1;
      node->complete = true;
    }
  }
}

static void add_children(Tree *tree, Node *node, const OxoMove *legal, uint32_t n_legal)
{
  uint32_t flags = tree->turn->rules->flags;

  if ((flags & OXO_RULE_PLUGIN) != 0) {
    add_likely_children(tree, node, legal, n_legal, MANY_PLUGIN_MOVES);
    prove_endings(tree, node);
  } else if ((flags & OXO_RULE_MISERE) != 0) {
    add_misere_children(tree, node, legal, n_legal);
  } else if (!add_urgent_child(tree, node, legal, n_legal)) {
    add_likely_children(tree, node, legal, n_legal, MANY_MOVES);
  }
}

/* The game must be at the node's position, and not over. Does nothing if the tree is full. */
static void expand(Tree *tree, Node *node)
{
  uint32_t n_legal;
  const OxoMove *legal = tree->turn->host->legal(tree->game, &n_legal);

  if (n_legal == 0 || tree->room - tree->n_nodes < n_legal)
    return;
  node->first_child = tree->n_nodes;
  tree->mover = tree->turn->host->turn(tree->game);
  add_children(tree, node, legal, n_legal);
  tree->n_nodes += node->n_children;
}

void tree_plant(Tree *tree, const OxoTurn *turn)
{
  Node *root = tree->nodes;

  tree->turn = turn;
  tree->game = turn->scratch(turn);
  *root = (Node){.mover = (uint8_t) oxo_opponent(turn->mark)};
  tree->n_nodes = 1;
  expand(tree, root);
  assert(root->n_children > 0);
}

/* The index of the child to visit. It is a proved loss only if they all are. */
static uint32_t select_child(const Tree *tree, const Node *node)
{
  float curiosity = EXPLORATION * sqrtf(logf((float) node->visits + 1));
  float best = -1;
  uint32_t chosen = node->first_child;

  for (uint32_t i = node->first_child; i < node->first_child + node->n_children; i++) {
    const Node *child = &tree->nodes[i];
    float mean, value;

    if (child->proof == OXO_PROOF_LOSS)
      continue;
    if (child->visits == 0 || child->proof == OXO_PROOF_WIN)
      return i;
    mean = (float) child->half_points / (2.0f * (float) child->visits);
    value = mean + curiosity / sqrtf((float) child->visits);
    if (value > best) {
      best = value;
      chosen = i;
    }
  }
  return chosen;
}

/* Plays the game down to a node that is proved or has no children, and notes the way in `path`.
 * Returns that node's depth. */
static uint32_t descend(Tree *tree)
{
  const OxoHost *host = tree->turn->host;
  Node *node = tree->nodes;
  uint32_t depth = 0;

  tree->path[0] = 0;
  while (node->first_child != 0 && node->proof == OXO_PROOF_UNKNOWN) {
    depth++;
    tree->path[depth] = select_child(tree, node);
    node = &tree->nodes[tree->path[depth]];
    host->play(tree->game, node->move);
    if (node->proof != OXO_PROOF_UNKNOWN)
      break;
    if (host->status(tree->game) == OXO_STATUS_DRAW)
      node->proof = OXO_PROOF_DRAW;
    else if (node->first_child == 0 && node->visits > 0)
      expand(tree, node);
  }
  return depth;
}

static uint8_t one_ply_more(uint8_t plies)
{
  return plies < UINT8_MAX ? (uint8_t) (plies + 1) : plies;
}

/* Gives the node a proof, if those of its children are enough. */
static void prove(const Tree *tree, Node *node)
{
  const Node *children = &tree->nodes[node->first_child];
  bool all_known = node->complete, drawn = false;
  bool moves_again = children->mover == node->mover;
  OxoProof if_next_wins = moves_again ? OXO_PROOF_WIN : OXO_PROOF_LOSS;
  OxoProof if_next_loses = moves_again ? OXO_PROOF_LOSS : OXO_PROOF_WIN;
  uint8_t longest = 0;

  for (const Node *child = children; child < children + node->n_children; child++) {
    if (child->proof == OXO_PROOF_WIN) {
      node->proof = (uint8_t) if_next_wins;
      node->plies = one_ply_more(child->plies);
      return;
    }
    all_known &= child->proof != OXO_PROOF_UNKNOWN;
    drawn |= child->proof == OXO_PROOF_DRAW;
    longest = child->plies > longest ? child->plies : longest;
  }
  if (all_known) {
    node->proof = (uint8_t) (drawn ? OXO_PROOF_DRAW : if_next_loses);
    node->plies = one_ply_more(longest);
  }
}

/* Counts the result in each node from `depth` up to the root, carries proofs as far as they go, and
 * takes the moves back. */
static void back_up(Tree *tree, uint32_t depth, OxoMark winner)
{
  bool child_is_proved = false;

  for (;; depth--) {
    Node *node = &tree->nodes[tree->path[depth]];

    node->visits++;
    if (winner == OXO_MARK_NONE)
      node->half_points += 1;
    else if (winner == node->mover)
      node->half_points += 2;
    if (child_is_proved)
      prove(tree, node);
    child_is_proved = node->proof != OXO_PROOF_UNKNOWN;
    if (depth == 0)
      return;
    tree->turn->host->undo(tree->game);
  }
}

void tree_grow(Tree *tree)
{
  uint32_t depth = descend(tree);
  const Node *leaf = &tree->nodes[tree->path[depth]];
  OxoMark winner = OXO_MARK_NONE;

  if (leaf->proof == OXO_PROOF_UNKNOWN)
    winner = play_out(tree->turn, tree->game);
  else if (leaf->proof == OXO_PROOF_WIN)
    winner = leaf->mover;
  else if (leaf->proof == OXO_PROOF_LOSS)
    winner = oxo_opponent(leaf->mover);
  back_up(tree, depth, winner);
}

/* Orders a node's children as tree_best() says. */
static int64_t merit(const Node *child, bool parent_is_drawn)
{
  int64_t support = (int64_t) child->visits + child->half_points;

  if (child->proof == OXO_PROOF_WIN)
    return INT64_MAX - child->plies;
  if (child->proof == OXO_PROOF_LOSS)
    return INT64_MIN + child->plies;
  if (child->proof == OXO_PROOF_DRAW && parent_is_drawn)
    return support + UINT32_MAX;
  return support;
}

static const Node *best_child(const Tree *tree, const Node *node)
{
  const Node *children = &tree->nodes[node->first_child];
  const Node *best = children;
  bool drawn = node->proof == OXO_PROOF_DRAW;

  for (const Node *child = children; child < children + node->n_children; child++)
    if (merit(child, drawn) > merit(best, drawn))
      best = child;
  return best;
}

const Node *tree_best(const Tree *tree)
{
  return best_child(tree, tree->nodes);
}

uint32_t tree_trace(Tree *tree)
{
  const Node *node = tree->nodes;
  uint32_t length = 0;

  while (length < OXO_MAX_PV && node->n_children > 0) {
    node = best_child(tree, node);
    if (node->visits == 0 && node->proof == OXO_PROOF_UNKNOWN)
      break;
    tree->line[length++] = node->move;
  }
  return length;
}
