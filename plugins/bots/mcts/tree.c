#include "tree.h"

#include <math.h>
#include <stdlib.h>

#define EXPLORATION 0.7f
#define MANY_MOVES 40 /* past this, only cells beside a stone are tried */

Tree *tree_new(const OxoRules *rules, uint32_t room)
{
  uint32_t cells = rules->columns * rules->rows;
  Tree *tree = calloc(1, sizeof *tree);

  if (tree == NULL)
    return NULL;
  tree->room = room + cells + 1;
  tree->nodes = malloc(tree->room * sizeof *tree->nodes);
  tree->path = malloc((cells + 1) * sizeof *tree->path);
  if (tree->nodes != NULL && tree->path != NULL)
    return tree;
  tree_free(tree);
  return NULL;
}

void tree_free(Tree *tree)
{
  free(tree->nodes);
  free(tree->path);
  free(tree);
}

static void add_child(Tree *tree, Node *node, OxoMove move, OxoProof proof)
{
  Node *children = &tree->nodes[node->first_child];
  uint32_t place = oxo_random_below(tree->turn->random, node->n_children + 1u);

  if (place != node->n_children)
    children[node->n_children] = children[place];
  children[place] =
      (Node){.move = move, .proof = (uint8_t) proof, .plies = proof != OXO_PROOF_UNKNOWN};
  node->n_children++;
}

/* A move that wins, or else one that must be blocked, is the only child. */
static bool add_urgent_child(Tree *tree, Node *node, const OxoMove *legal, uint32_t n_legal)
{
  const OxoHost *host = tree->turn->host;
  OxoMark mark = host->turn(tree->game);
  OxoMove block = OXO_NO_MOVE;

  for (uint32_t i = 0; i < n_legal; i++) {
    if (host->makes_line(tree->game, legal[i], mark)) {
      add_child(tree, node, legal[i], OXO_PROOF_WIN);
      return true;
    }
    if (host->makes_line(tree->game, legal[i], oxo_opponent(mark)))
      block = legal[i];
  }
  if (block == OXO_NO_MOVE)
    return false;
  add_child(tree, node, block, OXO_PROOF_UNKNOWN);
  node->complete = (tree->turn->rules->flags & OXO_RULE_CARO) == 0; /* there, other blocks may do */
  return true;
}

static void expand(Tree *tree, Node *node)
{
  const OxoRules *rules = tree->turn->rules;
  const OxoHost *host = tree->turn->host;
  bool misere = (rules->flags & OXO_RULE_MISERE) != 0;
  uint32_t n_legal;
  const OxoMove *legal = host->legal(tree->game, &n_legal);

  if (tree->room - tree->n_nodes < n_legal)
    return;
  node->first_child = tree->n_nodes;
  node->complete = true;
  if (misere || !add_urgent_child(tree, node, legal, n_legal)) {
    for (int narrow = n_legal > MANY_MOVES && !misere; node->n_children == 0; narrow = false)
      for (uint32_t i = 0; i < n_legal; i++)
        if (!narrow || is_near_a_stone(rules, host->cells(tree->game), legal[i], 1) ||
            legal[i] == rules->rows / 2 * rules->columns + rules->columns / 2)
          add_child(tree, node, legal[i],
                    misere && host->makes_line(tree->game, legal[i], host->turn(tree->game))
                        ? OXO_PROOF_LOSS
                        : OXO_PROOF_UNKNOWN);
    node->complete = node->n_children == n_legal;
  }
  tree->n_nodes += node->n_children;
}

void tree_plant(Tree *tree, const OxoTurn *turn)
{
  tree->turn = turn;
  tree->game = turn->scratch(turn);
  tree->nodes[0] = (Node){0};
  tree->n_nodes = 1;
  expand(tree, tree->nodes);
}

static uint32_t select_child(const Tree *tree, const Node *node)
{
  float curiosity = EXPLORATION * sqrtf(logf((float) node->visits + 1)), best = -1;
  uint32_t chosen = node->first_child;

  for (uint32_t i = node->first_child; i < node->first_child + node->n_children; i++) {
    const Node *child = &tree->nodes[i];
    float value;

    if (child->proof == OXO_PROOF_LOSS)
      continue;
    if (child->visits == 0 || child->proof == OXO_PROOF_WIN)
      return i;
    value = (float) child->half_points / (2.0f * (float) child->visits) +
            curiosity / sqrtf((float) child->visits);
    if (value > best) {
      best = value;
      chosen = i;
    }
  }
  return chosen;
}

/* One winning answer refutes a move; it wins, or draws, only if every answer is known. */
static void prove(const Tree *tree, Node *node)
{
  const Node *children = &tree->nodes[node->first_child];
  bool known = node->complete, drawn = false;
  uint8_t longest = 0;

  for (const Node *child = children; child < children + node->n_children; child++) {
    if (child->proof == OXO_PROOF_WIN) {
      node->proof = OXO_PROOF_LOSS;
      node->plies = (uint8_t) (child->plies + (child->plies < UINT8_MAX));
      return;
    }
    known &= child->proof != OXO_PROOF_UNKNOWN;
    drawn |= child->proof == OXO_PROOF_DRAW;
    longest = child->plies > longest ? child->plies : longest;
  }
  if (known) {
    node->proof = drawn ? OXO_PROOF_DRAW : OXO_PROOF_WIN;
    node->plies = (uint8_t) (longest + (longest < UINT8_MAX));
  }
}

void tree_grow(Tree *tree)
{
  const OxoHost *host = tree->turn->host;
  OxoMark mover = oxo_opponent(tree->turn->mark), winner;
  Node *node = tree->nodes;
  uint32_t depth = 0;

  for (tree->path[0] = 0; node->first_child != 0 && node->proof == OXO_PROOF_UNKNOWN;) {
    node = &tree->nodes[tree->path[++depth] = select_child(tree, node)];
    host->play(tree->game, node->move);
    mover = oxo_opponent(mover);
    if (node->proof == OXO_PROOF_UNKNOWN && host->status(tree->game) == OXO_STATUS_DRAW)
      node->proof = OXO_PROOF_DRAW;
    else if (node->proof == OXO_PROOF_UNKNOWN && node->first_child == 0 && node->visits > 0)
      expand(tree, node);
  }
  if (node->proof == OXO_PROOF_UNKNOWN)
    winner = play_out(tree->turn, tree->game);
  else
    winner = node->proof == OXO_PROOF_DRAW  ? OXO_MARK_NONE
             : node->proof == OXO_PROOF_WIN ? mover
                                            : oxo_opponent(mover);

  for (bool proved = false;; depth--, mover = oxo_opponent(mover)) {
    node = &tree->nodes[tree->path[depth]];
    node->visits++;
    node->half_points += winner == OXO_MARK_NONE ? 1 : winner == mover ? 2 : 0;
    if (proved)
      prove(tree, node);
    proved = node->proof != OXO_PROOF_UNKNOWN;
    if (depth == 0)
      return;
    host->undo(tree->game);
  }
}

static int64_t merit(const Node *node, bool drawn)
{
  if (node->proof == OXO_PROOF_WIN)
    return INT64_MAX - node->plies;
  if (node->proof == OXO_PROOF_LOSS)
    return INT64_MIN + node->plies;
  return (int64_t) node->visits + node->half_points +
         (drawn && node->proof == OXO_PROOF_DRAW ? UINT32_MAX : 0);
}

const Node *tree_best(const Tree *tree)
{
  const Node *root = tree->nodes, *children = &tree->nodes[root->first_child], *best = children;

  for (const Node *child = children; child < children + root->n_children; child++)
    if (merit(child, root->proof == OXO_PROOF_DRAW) > merit(best, root->proof == OXO_PROOF_DRAW))
      best = child;
  return best;
}
