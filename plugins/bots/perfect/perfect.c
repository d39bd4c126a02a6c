/* An exact solver. It holds no answers: every value comes from a search. This file decides what
 * the bot takes on, and turns a solver's yes-or-no answers into a move and a proof. */
#include "solver.h"

#include <string.h>

#define KNOWN_RULES                                                                                \
  (OXO_RULE_EXACT | OXO_RULE_GRAVITY | OXO_RULE_MISERE | OXO_RULE_RENJU | OXO_RULE_CARO)
#define SUITS_UNSURE 5 /* it will analyse, but may not finish */
#define TOP_LEVEL 5
#define NODES_PER_MS 2000    /* to turn a node limit into a time */
#define PATIENT_MS 10000     /* what a move may take with no clock */
#define REFINING_NODES 20000 /* at least, for an analysis */
#define VANISHING_MS 3000
#define DEEP 24 /* plies: a game that can be searched this far is then searched to its end */
#define MIN_SIZE_BITS 15
#define MAX_SIZE_BITS 26
#define MEMORY_SHARE UINT64_C(4) /* the tables get one part in this many of a memory limit */

enum {
  OPTION_QUICKEST,
  OPTION_LEVEL
};

static const OxoOption options[] = {
    [OPTION_QUICKEST] = {.name = "quickest",
                         .type = OXO_OPTION_BOOLEAN,
                         .fallback = "true",
                         .help = "Also look for the quickest win and the slowest loss"},
    [OPTION_LEVEL] = {.name = "level",
                      .type = OXO_OPTION_INTEGER,
                      .fallback = "5",
                      .min = 1,
                      .max = TOP_LEVEL,
                      .help = "It plays only at level 5"},
    {0},
};

/* What a board of up to `cells` takes. A list of them rises, and ends with zeros. */
typedef struct {
  uint32_t cells;
  int64_t ms;
} Cost;

static const Cost drop_costs[] = {{9, 1}, {20, 20}, {25, 200}, {30, 1000}, {0}};
static const Cost plain_costs[] = {{9, 1}, {16, 20}, {20, 200}, {25, 1000}, {0}};
static const Cost other_costs[] = {{9, 1}, {12, 50}, {16, 1000}, {0}};

static bool uses_plugin(const OxoRules *rules)
{
  return (rules->flags & OXO_RULE_PLUGIN) != 0;
}

/* Milliseconds within which it solves any position under these rules, with room to spare; or 0 if
 * it can promise no time. */
static int64_t time_needed(const OxoSetup *setup)
{
  const OxoRules *rules = setup->rules;
  const Cost *cost = other_costs;

  /* A plugin's board says nothing of how many positions it has, so only a measured one will do. */
  if (uses_plugin(rules))
    return strcmp(setup->rules_name, "vanishing") == 0 ? VANISHING_MS : 0;
  if (drop_solver_takes(rules))
    cost = drop_costs;
  else if (rules->flags == 0)
    cost = plain_costs;
  while (cost->cells != 0 && cost->cells < rules->columns * rules->rows)
    cost++;
  return cost->ms;
}

/* Milliseconds for a move, under the tighter of the limits on time and on nodes. */
static int64_t time_given(const OxoSetup *setup)
{
  int64_t given = setup->move_time != 0 ? setup->move_time : PATIENT_MS;

  if (setup->nodes != 0 && setup->nodes / NODES_PER_MS < (uint64_t) given)
    return (int64_t) (setup->nodes / NODES_PER_MS);
  return given;
}

static int suits(const OxoSetup *setup, OxoError *error)
{
  const OxoRules *rules = setup->rules;
  int64_t needed = time_needed(setup);
  bool knows_rules = uses_plugin(rules) || (rules->flags & ~KNOWN_RULES) == 0;

  if (rules->columns * rules->rows > MAX_CELLS || !knows_rules)
    return oxo_fail(error, "it solves boards of up to %d cells", MAX_CELLS);
  if (setup->options[OPTION_LEVEL].integer < TOP_LEVEL)
    return oxo_fail(error, "it has no level but 5");
  if (needed != 0 && needed <= time_given(setup))
    return OXO_SUITS_PERFECT;
  if (setup->analysis)
    return SUITS_UNSURE;
  if (needed != 0)
    return oxo_fail(error, "it needs %d ms a move to be sure", (int) needed);
  return oxo_fail(error, "it could not be sure to solve that in its time; try bot:best");
}

/* The logarithm of the bytes that the tables get: from 32 KiB to 64 MiB. */
static unsigned size_bits_for(const OxoSetup *setup)
{
  uint32_t cells = setup->rules->columns * setup->rules->rows;
  unsigned bits = MAX_SIZE_BITS;

  if (uses_plugin(setup->rules))
    bits = MAX_SIZE_BITS; /* it has more positions than its cells would say */
  else if (cells <= 9)
    bits = MIN_SIZE_BITS;
  else if (cells <= 16)
    bits = 21;
  else if (cells <= 36)
    bits = 24;
  while (setup->memory != 0 && (MEMORY_SHARE << bits) > setup->memory && bits > MIN_SIZE_BITS)
    bits--;
  return bits;
}

static bool open_solver(const OxoSetup *setup, void **self, OxoError *error)
{
  if (uses_plugin(setup->rules))
    *self = hosted_solver_new(setup, size_bits_for(setup));
  else if (drop_solver_takes(setup->rules))
    *self = drop_solver_new(setup->rules, size_bits_for(setup));
  else
    *self = any_solver_new(setup->rules, size_bits_for(setup));
  if (*self == NULL)
    return oxo_fail(error, "out of memory");
  return true;
}

static bool new_game(void *self, OxoError *error)
{
  Solver *solver = self;

  solver->forget(solver);
  return true;
}

static void close_solver(void *self)
{
  Solver *solver = self;

  solver->free(solver);
}

/* Given a proved win or loss, allows the winner more and more plies until they are enough. That
 * finds the quickest win; for the loser, the move that held out last is the slowest loss. If the
 * budget ends first, the move is still right. */
static void refine(Solver *solver, const OxoTurn *turn, OxoAnswer *answer)
{
  bool winning = answer->proof == OXO_PROOF_WIN;
  bool misere = (turn->rules->flags & OXO_RULE_MISERE) != 0;
  OxoMark winner = winning ? turn->mark : oxo_opponent(turn->mark);
  /* The winner makes the last move, or under misère the loser does. */
  bool moves_last = winning != misere;
  /* In a plugin's game, either side may make any move. */
  int step = uses_plugin(turn->rules) ? 1 : 2;
  Budget *budget = &solver->budget;

  /* An analysis wants the value most, so it spends about as much again as the proof took. */
  if (turn->setup->analysis && budget->max_nodes > 2 * budget->nodes + REFINING_NODES)
    budget->max_nodes = 2 * budget->nodes + REFINING_NODES;
  for (int plies = moves_last ? 1 : step; plies <= (int) turn->setup->max_moves; plies += step) {
    OxoMove move = answer->move;
    bool won = solver->wins(solver, turn, winner, plies, &move);

    if (budget->spent)
      return;
    answer->move = move;
    if (won) {
      answer->plies = (uint32_t) plies;
      return;
    }
  }
}

/* The result is void if the budget is spent. */
static OxoProof prove(Solver *solver, const OxoTurn *turn, OxoMove *move)
{
  if (solver->wins(solver, turn, turn->mark, FOREVER, move))
    return OXO_PROOF_WIN;
  /* Under plain rules a stone never hurts, so the first player cannot lose, wherever it starts. */
  if (turn->n_history == 0 && turn->rules->flags == 0)
    return OXO_PROOF_DRAW;
  if (solver->wins(solver, turn, oxo_opponent(turn->mark), FOREVER, move))
    return OXO_PROOF_LOSS;
  return OXO_PROOF_DRAW;
}

/* The same for a plugin's game. A search with no limit could spend its whole budget on a long line
 * beside a quick win, so this allows more and more plies. `*safest` is the move that is known to
 * hold out longest. */
static OxoProof prove_by_deepening(Solver *solver, const OxoTurn *turn, OxoMove *move,
                                   OxoMove *safest)
{
  int plies_left = (int) (turn->setup->max_moves - turn->n_history);

  for (int plies = 1; !solver->budget.spent;
       plies = plies < DEEP ? plies + 1 + plies / 2 : plies_left) {
    if (solver->wins(solver, turn, turn->mark, plies, move))
      return OXO_PROOF_WIN;
    if (solver->wins(solver, turn, oxo_opponent(turn->mark), plies, move))
      return OXO_PROOF_LOSS;
    *safest = *move;
    if (plies >= plies_left)
      break;
  }
  return OXO_PROOF_DRAW;
}

static Budget budget_for(const OxoTurn *turn)
{
  Budget budget = {.host = turn->host, .max_nodes = UINT64_MAX, .deadline = INT64_MAX};

  if (turn->setup->nodes != 0)
    budget.max_nodes = turn->setup->nodes;
  if (turn->time_budget != 0)
    budget.deadline = turn->host->now() + turn->time_budget * 1000;
  return budget;
}

static bool choose(void *self, const OxoTurn *turn, OxoAnswer *answer, OxoError *error)
{
  Solver *solver = self;
  OxoMove move;
  OxoProof proof;

  solver->budget = budget_for(turn);
  /* A move that does not lose at once, in case nothing more is found out. */
  answer->move = turn->legal[0];
  solver->wins(solver, turn, oxo_opponent(turn->mark), 2, &answer->move);

  move = answer->move;
  if (uses_plugin(turn->rules))
    proof = prove_by_deepening(solver, turn, &move, &answer->move);
  else
    proof = prove(solver, turn, &move);
  if (!solver->budget.spent) {
    answer->move = move;
    answer->proof = proof;
    if (proof != OXO_PROOF_DRAW && turn->setup->options[OPTION_QUICKEST].integer != 0)
      refine(solver, turn, answer);
  }
  answer->nodes = solver->budget.nodes;
  answer->has_score = answer->proof == OXO_PROOF_DRAW; /* of 0 */
  answer->depth = answer->has_score ? turn->setup->max_moves - turn->n_history : answer->plies;
  return true;
}

OXO_STRATEGY(.name = "perfect", .summary = "Solves small boards exactly", .options = options,
             .suits = suits, .open = open_solver, .new_game = new_game, .choose = choose,
             .close = close_solver, .flags = OXO_STRATEGY_GAME_PLUGINS);
