/* Plays any rules, since it needs to know only the moves and who has won. */
#include "tree.h"

#define MAX_NODES 2000000
#define UNTIMED_PLAYOUTS 100000
#define MAX_PLAYOUTS 1000000000

enum {
  PLAYOUTS,
  LEVEL
};

static const OxoOption options[] = {
    [PLAYOUTS] = {"playouts", OXO_OPTION_INTEGER, "0", 0, MAX_PLAYOUTS,
                  "Games to play out for a move; 0 for as many as there is time for"},
    [LEVEL] = {"level", OXO_OPTION_INTEGER, "5", 1, 5,
               "From 1, which a child can beat, to full strength"},
    {0},
};

static int suits(const OxoSetup *setup, OxoError *error)
{
  return 40;
}

static bool open_tree(const OxoSetup *setup, void **self, OxoError *error)
{
  uint64_t room = setup->memory / 4 / sizeof(Node);

  *self = tree_new(setup->rules, room != 0 && room < MAX_NODES ? (uint32_t) room : MAX_NODES);
  return *self != NULL || oxo_fail(error, "out of memory");
}

static void close_tree(void *self)
{
  tree_free(self);
}

static uint64_t playouts_for(const OxoTurn *turn)
{
  static const uint64_t by_level[] = {0, 1, 15, 120, 1500, 0};
  const OxoSetup *setup = turn->setup;
  const uint64_t limits[] = {(uint64_t) setup->options[PLAYOUTS].integer, setup->nodes,
                             by_level[setup->options[LEVEL].integer]};
  uint64_t least = 0;

  for (size_t i = 0; i < sizeof limits / sizeof *limits; i++)
    if (limits[i] != 0 && (least == 0 || limits[i] < least))
      least = limits[i];
  if (least == 0)
    return turn->time_budget != 0 ? MAX_PLAYOUTS : UNTIMED_PLAYOUTS;
  return least < MAX_PLAYOUTS ? least : MAX_PLAYOUTS;
}

static bool choose(void *self, const OxoTurn *turn, OxoAnswer *answer, OxoError *error)
{
  int64_t deadline =
      turn->time_budget != 0 ? turn->host->now() + turn->time_budget * 1000 : INT64_MAX;
  uint64_t playouts = playouts_for(turn);
  Tree *tree = self;
  const Node *root = tree->nodes, *best;

  tree_plant(tree, turn);
  do
    tree_grow(tree);
  while (root->proof == OXO_PROOF_UNKNOWN && root->visits < playouts &&
         (root->n_children > 1 || turn->setup->analysis) && turn->host->now() < deadline);

  best = tree_best(tree);
  answer->move = best->move;
  answer->nodes = root->visits;
  answer->has_score = best->visits > 0;
  answer->score = best->visits > 0 ? best->half_points / (2.0 * best->visits) : 0;
  if (root->proof != OXO_PROOF_UNKNOWN)
    answer->proof = best->proof;

  /* At the lowest level it overlooks every other threat. */
  if (turn->setup->options[LEVEL].integer == 1 && best->proof != OXO_PROOF_WIN &&
      oxo_random_below(turn->random, 2) == 0) {
    answer->move = turn->legal[oxo_random_below(turn->random, turn->n_legal)];
    answer->proof = OXO_PROOF_UNKNOWN;
  }
  return true;
}

OXO_STRATEGY(.name = "mcts", .summary = "Plays any rules by Monte Carlo tree search",
             .options = options, .suits = suits, .open = open_tree, .choose = choose,
             .close = close_tree);
