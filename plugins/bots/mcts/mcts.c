/* Plays any rules, since it needs to know only the moves and who has won. */
#include "tree.h"

#define SUITS_FAIRLY 40 /* above greedy; below threat, except on a small board */
#define MAX_NODES 2000000
#define MEMORY_SHARE 4 /* the tree gets one part in this many of a memory limit */
#define UNTIMED_PLAYOUTS 100000
#define MAX_PLAYOUTS 1000000000
#define LOWEST_LEVEL 1
#define TOP_LEVEL 5

enum {
  OPTION_PLAYOUTS,
  OPTION_LEVEL
};

static const OxoOption options[] = {
    [OPTION_PLAYOUTS] = {.name = "playouts",
                         .type = OXO_OPTION_INTEGER,
                         .fallback = "0",
                         .min = 0,
                         .max = MAX_PLAYOUTS,
                         .help =
                             "Games to play out for a move; 0 for as many as there is time for"},
    [OPTION_LEVEL] = {.name = "level",
                      .type = OXO_OPTION_INTEGER,
                      .fallback = "5",
                      .min = LOWEST_LEVEL,
                      .max = TOP_LEVEL,
                      .help = "From 1, which a child can beat, to full strength"},
    {0},
};

/* 0 for no limit. */
static const uint64_t playouts_by_level[] = {[1] = 1, [2] = 15, [3] = 120, [4] = 1500, [5] = 0};

static int suits(const OxoSetup *setup, OxoError *error)
{
  return SUITS_FAIRLY;
}

static bool open_tree(const OxoSetup *setup, void **self, OxoError *error)
{
  uint64_t room = setup->memory / MEMORY_SHARE / sizeof(Node);

  if (room == 0 || room > MAX_NODES)
    room = MAX_NODES;
  *self = tree_new(setup, (uint32_t) room);
  if (*self == NULL)
    return oxo_fail(error, "out of memory");
  return true;
}

static void close_tree(void *self)
{
  tree_free(self);
}

/* The tightest of the limits that are set. */
static uint64_t playouts_for(const OxoTurn *turn)
{
  const OxoSetup *setup = turn->setup;
  const uint64_t limits[] = {(uint64_t) setup->options[OPTION_PLAYOUTS].integer, setup->nodes,
                             playouts_by_level[setup->options[OPTION_LEVEL].integer]};
  uint64_t least = 0;

  for (size_t i = 0; i < sizeof limits / sizeof *limits; i++)
    if (limits[i] != 0 && (least == 0 || limits[i] < least))
      least = limits[i];
  if (least == 0)
    return turn->time_budget != 0 ? MAX_PLAYOUTS : UNTIMED_PLAYOUTS;
  return least < MAX_PLAYOUTS ? least : MAX_PLAYOUTS;
}

/* Whether more visits can change the answer. An only move needs none, unless for its value. */
static bool is_undecided(const Node *root, const OxoTurn *turn)
{
  return root->proof == OXO_PROOF_UNKNOWN && (root->n_children > 1 || turn->setup->analysis);
}

/* At the lowest level it overlooks half of the threats: half of its moves are random. */
static void blunder_at_times(const OxoTurn *turn, OxoAnswer *answer)
{
  uint32_t coin = oxo_random_below(turn->random, 2);

  if (coin != 0)
    return;
  answer->move = turn->legal[oxo_random_below(turn->random, turn->n_legal)];
  answer->proof = OXO_PROOF_UNKNOWN;
  answer->plies = 0;

  /* What the search found was about another move. */
  answer->has_score = false;
  answer->depth = 0;
  answer->n_pv = 0;
}

static bool choose(void *self, const OxoTurn *turn, OxoAnswer *answer, OxoError *error)
{
  int64_t deadline =
      turn->time_budget != 0 ? turn->host->now() + turn->time_budget * 1000 : INT64_MAX;
  uint64_t playouts = playouts_for(turn);
  Tree *tree = self;
  const Node *root = tree->nodes;
  const Node *best;

  tree_plant(tree, turn);
  do {
    tree_grow(tree);
  } while (is_undecided(root, turn) && root->visits < playouts && turn->host->now() < deadline);

  best = tree_best(tree);
  answer->move = best->move;
  answer->nodes = root->visits;
  answer->has_score = best->visits > 0;
  answer->score = best->visits > 0 ? best->half_points / (2.0 * best->visits) : 0;
  answer->n_pv = tree_trace(tree);
  answer->pv = tree->line;
  answer->depth = answer->n_pv;
  if (root->proof != OXO_PROOF_UNKNOWN)
    answer->proof = best->proof;
  if (answer->proof == OXO_PROOF_WIN || answer->proof == OXO_PROOF_LOSS)
    answer->plies = best->plies;
  if (turn->setup->options[OPTION_LEVEL].integer == LOWEST_LEVEL && best->proof != OXO_PROOF_WIN)
    blunder_at_times(turn, answer);
  return true;
}

OXO_STRATEGY(.name = "mcts", .summary = "Plays any rules by Monte Carlo tree search",
             .options = options, .suits = suits, .open = open_tree, .choose = choose,
             .close = close_tree, .flags = OXO_STRATEGY_GAME_PLUGINS);
