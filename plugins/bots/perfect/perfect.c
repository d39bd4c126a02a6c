/* An exact solver. It holds no answers: every value comes from a search. */
#include "solver.h"

#define KNOWN_RULES                                                                                \
  (OXO_RULE_EXACT | OXO_RULE_GRAVITY | OXO_RULE_MISERE | OXO_RULE_RENJU | OXO_RULE_CARO)
#define SUITS_UNSURE 5
#define NODES_A_MS 2000
#define PATIENT_MS 10000     /* what a move may take with no clock */
#define REFINING_NODES 20000 /* at least, for an analysis */

enum {
  QUICKEST,
  LEVEL
};

static const OxoOption options[] = {
    [QUICKEST] = {"quickest", OXO_OPTION_BOOLEAN, "true", 0, 0,
                  "Also look for the quickest win and the slowest loss"},
    [LEVEL] = {"level", OXO_OPTION_INTEGER, "5", 1, 5, "It plays only at level 5"},
    {0},
};

/* Milliseconds within which it solves any position under these rules, with room to spare; or 0. */
static int64_t time_needed(const OxoRules *rules)
{
  uint32_t cells = rules->columns * rules->rows;

  if (cells <= 9)
    return 1;
  if (drop_solver_takes(rules))
    return cells <= 20 ? 20 : cells <= 25 ? 200 : cells <= 30 ? 1000 : 0;
  if (rules->flags == 0)
    return cells <= 16 ? 20 : cells <= 20 ? 200 : cells <= 25 ? 1000 : 0;
  return cells <= 12 ? 50 : cells <= 16 ? 1000 : 0;
}

static int suits(const OxoSetup *setup, OxoError *error)
{
  int64_t needed = time_needed(setup->rules),
          given = setup->move_time != 0 ? setup->move_time : PATIENT_MS;

  if (setup->nodes != 0 && setup->nodes / NODES_A_MS < (uint64_t) given)
    given = (int64_t) (setup->nodes / NODES_A_MS);
  if (setup->rules->columns * setup->rules->rows > MAX_CELLS ||
      (setup->rules->flags & ~KNOWN_RULES) != 0)
    return oxo_fail(error, "it solves boards of up to %d cells", MAX_CELLS);
  if (setup->options[LEVEL].integer < 5)
    return oxo_fail(error, "it has no level but 5");
  if (needed != 0 && needed <= given)
    return OXO_SUITS_PERFECT;
  if (setup->analysis)
    return SUITS_UNSURE;
  return needed != 0
             ? oxo_fail(error, "it needs %d ms a move to be sure", (int) needed)
             : oxo_fail(error, "it could not be sure to solve that in its time; try bot:best");
}

static bool open_solver(const OxoSetup *setup, void **self, OxoError *error)
{
  uint32_t cells = setup->rules->columns * setup->rules->rows;
  unsigned bits = cells <= 9 ? 15 : cells <= 16 ? 21 : cells <= 36 ? 24 : 26;

  while (setup->memory != 0 && UINT64_C(4) << bits > setup->memory && bits > 15)
    bits--;
  *self = (drop_solver_takes(setup->rules) ? drop_solver_new : any_solver_new)(setup->rules, bits);
  return *self != NULL || oxo_fail(error, "out of memory");
}

static bool new_game(void *self, OxoError *error)
{
  ((Solver *) self)->forget(self);
  return true;
}

static void close_solver(void *self)
{
  ((Solver *) self)->free(self);
}

/* Deepens until the winner's win is found. If the budget ends first, the move is still right. */
static void refine(Solver *solver, const OxoTurn *turn, OxoAnswer *answer)
{
  bool winning = answer->proof == OXO_PROOF_WIN,
       misere = (turn->rules->flags & OXO_RULE_MISERE) != 0;
  Budget *budget = &solver->budget;

  if (turn->setup->analysis && budget->max_nodes > 2 * budget->nodes + REFINING_NODES)
    budget->max_nodes = 2 * budget->nodes + REFINING_NODES;
  for (int plies = winning != misere ? 1 : 2; plies <= MAX_CELLS; plies += 2) {
    OxoMove move = answer->move;
    bool won =
        solver->wins(solver, turn, winning ? turn->mark : oxo_opponent(turn->mark), plies, &move);

    if (budget->spent)
      return;
    answer->move = move;
    if (won) {
      answer->plies = (uint32_t) plies;
      return;
    }
  }
}

static OxoProof prove(Solver *solver, const OxoTurn *turn, OxoMove *move)
{
  if (solver->wins(solver, turn, turn->mark, FOREVER, move))
    return OXO_PROOF_WIN;
  /* Under plain rules a stone never hurts, so the first player cannot lose, wherever it starts. */
  if (turn->n_history == 0 && turn->rules->flags == 0)
    return OXO_PROOF_DRAW;
  return solver->wins(solver, turn, oxo_opponent(turn->mark), FOREVER, move) ? OXO_PROOF_LOSS
                                                                             : OXO_PROOF_DRAW;
}

static bool choose(void *self, const OxoTurn *turn, OxoAnswer *answer, OxoError *error)
{
  Solver *solver = self;
  OxoMove move;
  OxoProof proof;

  solver->budget =
      (Budget){.host = turn->host,
               .max_nodes = turn->setup->nodes != 0 ? turn->setup->nodes : UINT64_MAX,
               .deadline = turn->time_budget != 0 ? turn->host->now() + turn->time_budget * 1000
                                                  : INT64_MAX};
  /* A move that does not lose at once, in case nothing more is found out. */
  answer->move = turn->legal[0];
  solver->wins(solver, turn, oxo_opponent(turn->mark), 2, &answer->move);

  move = answer->move;
  proof = prove(solver, turn, &move);
  if (!solver->budget.spent) {
    answer->move = move;
    answer->proof = proof;
    if (proof != OXO_PROOF_DRAW && turn->setup->options[QUICKEST].integer != 0)
      refine(solver, turn, answer);
  }
  answer->nodes = solver->budget.nodes;
  return true;
}

OXO_STRATEGY(.name = "perfect", .summary = "Solves small boards exactly", .options = options,
             .suits = suits, .open = open_solver, .new_game = new_game, .choose = choose,
             .close = close_solver);
