/* How the bundled bots play. */
#include "player.h"
#include "unit.h"

#define ANALYST ((OxoBot){.analysis = true})
#define WIN 1000
#define TRIES_BEFORE_RESTART 300
#define MAX_TRIES 1000000

/* A position's value for the side that has just moved into it, from its value for the other. */
static int value_before(int value)
{
  if (value == 0)
    return 0;
  return value > 0 ? -(value - 1) : -(value + 1);
}

static OxoMark last_mover(const OxoGame *game)
{
  return oxo_game_mark_of(game, oxo_game_n_moves(game) - 1);
}

/* WIN less the plies to the end, for the side to move; its negative for a loss; 0 for a draw. */
static int minimax(OxoGame *game)
{
  int best = -WIN;
  uint32_t n_legal;

  if (oxo_game_outcome(game).status == OXO_STATUS_DRAW)
    return 0;
  if (oxo_game_outcome(game).status == OXO_STATUS_WON)
    return oxo_game_outcome(game).winner == last_mover(game) ? -WIN : WIN;
  oxo_game_legal(game, &n_legal);
  for (uint32_t i = 0; i < n_legal; i++) {
    const OxoMove *legal = oxo_game_legal(game, &n_legal);
    int value;

    oxo_game_play(game, legal[i]);
    value = minimax(game);
    oxo_game_undo(game);
    best = MAX(best, value_before(value));
  }
  return best;
}

static OxoProof proof_of(int value)
{
  if (value == 0)
    return OXO_PROOF_DRAW;
  return value > 0 ? OXO_PROOF_WIN : OXO_PROOF_LOSS;
}

/* Finds a random position that goes on, with so many empty cells. */
static void wander(OxoGame *game, unsigned empty, OxoRandom *random)
{
  oxo_game_reset(game);
  for (int tries = 1; tries <= MAX_TRIES; tries++) {
    if (oxo_game_n_moves(game) + empty >= oxo_rules_cells(oxo_game_rules(game)))
      return;
    play_at_random(game, random);
    if (oxo_game_is_over(game))
      oxo_game_undo(game);
    if (tries % TRIES_BEFORE_RESTART == 0)
      oxo_game_reset(game);
  }
  g_test_fail_printf("no position has %u empty cells", empty);
}

static void note_position(const OxoGame *game)
{
  g_autofree char *moves =
      oxo_moves_format(oxo_game_rules(game), oxo_game_moves(game), oxo_game_n_moves(game));

  g_test_message("after %s", moves);
}

static const char *const solvable_rules[] = {"3",
                                             "3,misere",
                                             "4x3,k=3",
                                             "4,k=3,exact",
                                             "4",
                                             "5x4,k=4",
                                             "5,k=4",
                                             "6,k=5",
                                             "1x9,k=3",
                                             "2x5,k=2,exact",
                                             "4,k=3,misere",
                                             "4,k=3,gravity",
                                             "5x4,k=4,gravity",
                                             "4x5,k=4,gravity",
                                             "connect4",
                                             "4,k=3,gravity,misere",
                                             "5x3,k=3,exact,gravity",
                                             "7x4,caro",
                                             "6x5,renju",
                                             "9,k=8"};

static void check_solver(const Player *solver, int value, uint64_t seed)
{
  OxoReply reply = player_ask(solver, solver->game, seed);

  g_assert_cmpint(reply.proof, ==, proof_of(value));
  g_assert_cmpint((int) reply.plies, ==, value == 0 ? 0 : WIN - ABS(value));
  g_assert_true(oxo_game_play(solver->game, reply.move));
  if (g_test_failed())
    return;
  g_assert_cmpint(value_before(minimax(solver->game)), ==, value);
  oxo_game_undo(solver->game);
}

/* The solver and the sampler are tried together, since finding each value is what takes time. */
static void test_proofs_agree_with_minimax(const void *data)
{
  const char *rules = *(const char *const *) data;
  g_auto(Player) solver = player_open("perfect", rules, ANALYST, NULL);
  g_auto(Player) sampler = player_open("mcts", rules, ANALYST, "playouts=300");
  OxoGame *game = solver.game;
  unsigned fewest_empty = (oxo_game_rules(game)->flags & OXO_RULE_GRAVITY) != 0 ? 3 : 1;
  unsigned sampler_proofs = 0;
  OxoRandom random = {4};

  for (unsigned round = 0; round < 36; round++) {
    OxoProof sampled;
    int value;

    wander(game, fewest_empty + round % 9, &random);
    if (g_test_failed())
      return;
    value = minimax(game);
    sampled = player_ask(&sampler, game, round).proof;
    if (sampled != OXO_PROOF_UNKNOWN) {
      sampler_proofs++;
      g_assert_cmpint(sampled, ==, proof_of(value));
    }
    check_solver(&solver, value, round);
    if (g_test_failed()) {
      note_position(game);
      return;
    }
  }
  g_assert_cmpuint(sampler_proofs, >, 0);
}

static const char *const spanning_rules[] = {"4", "4x3,k=4", "5", "4,gravity"};

/* Plain rules have bounds that `exact` does not, and where a line spans the board the two agree. */
static void test_the_solver_s_bounds_change_no_value(const void *data)
{
  const char *rules = *(const char *const *) data;
  g_autofree char *exact_rules = g_strconcat(rules, ",exact", NULL);
  g_auto(Player) bounded = player_open("perfect", rules, ANALYST, NULL);
  g_auto(Player) unbounded = player_open("perfect", exact_rules, ANALYST, NULL);
  OxoRandom random = {5};

  for (unsigned round = 0; round < 60 && !g_test_failed(); round++) {
    OxoProof proof;

    wander(bounded.game, 10 + round % 4, &random);
    g_assert_true(oxo_game_replay(unbounded.game, oxo_game_moves(bounded.game),
                                  oxo_game_n_moves(bounded.game)));
    proof = player_ask(&unbounded, unbounded.game, 1).proof;
    g_assert_cmpint(proof, !=, OXO_PROOF_UNKNOWN);
    g_assert_cmpint(player_ask(&bounded, bounded.game, 1).proof, ==, proof);
    if (g_test_failed())
      note_position(bounded.game);
  }
}

static const struct Value {
  const char *rules;
  OxoProof proof;
} known_values[] = {
    {"4", OXO_PROOF_DRAW},
    {"5,k=4", OXO_PROOF_DRAW},
    {"6,k=5", OXO_PROOF_DRAW},
    {"7,k=5", OXO_PROOF_DRAW},
    {"5x4,k=4,gravity", OXO_PROOF_DRAW},
    {"4x3,k=3", OXO_PROOF_WIN},
    {"4,k=3", OXO_PROOF_WIN},
    {"6x5,k=4", OXO_PROOF_WIN},
    {"6,k=4", OXO_PROOF_WIN},
    {"4,k=3,misere", OXO_PROOF_LOSS},
    {"6x4,k=4,gravity", OXO_PROOF_LOSS},
};

static void test_the_solver_finds_the_known_value(const void *data)
{
  const struct Value *row = data;
  g_auto(Player) solver = player_open("perfect", row->rules, ANALYST, NULL);

  g_assert_cmpint(player_ask(&solver, solver.game, 1).proof, ==, row->proof);
}

static void test_a_hurried_solver_claims_no_proof(void)
{
  g_auto(Player) solver =
      player_open("perfect", "connect4", (OxoBot){.analysis = true, .nodes = 1000}, NULL);

  g_assert_cmpint(player_ask(&solver, solver.game, 1).proof, ==, OXO_PROOF_UNKNOWN);
}

static void test_perfect_refuses_a_game_that_it_cannot_solve_in_time(void)
{
  g_auto(Player) player =
      player_open("perfect", "connect4", (OxoBot){.control.move_time = 1000}, NULL);

  g_assert_null(player.loaded);
  assert_refusal(player.refusal, OXO_ERROR_UNSUPPORTED,
                 "it does not play 7x6,k=4,gravity: "
                 "it could not be sure to solve that in its time; try bot:best");
}

/* Tries every move against the player, who has `mark`, until one line of play beats it. */
static void try_every_line(const Player *player, OxoMark mark, uint64_t seed)
{
  OxoGame *game = player->game;
  bool own_turn = oxo_game_turn(game) == mark;
  uint32_t n_legal, n_tries;

  if (oxo_game_outcome(game).winner == oxo_opponent(mark)) {
    g_test_fail_printf("it loses with the seed %" G_GUINT64_FORMAT, seed);
    note_position(game);
  }
  oxo_game_legal(game, &n_legal);
  n_tries = own_turn ? 1 : n_legal;
  for (uint32_t i = 0; i < n_tries && !g_test_failed(); i++) {
    OxoMove move = oxo_game_legal(game, &n_legal)[i];

    if (own_turn)
      move = player_ask(player, game, seed).move;
    g_assert_true(oxo_game_play(game, move));
    try_every_line(player, mark, seed);
    oxo_game_undo(game);
  }
}

static const struct Side {
  const char *name;
  OxoMark mark;
} sides[] = {{"as-x", OXO_MARK_X}, {"as-o", OXO_MARK_O}};

static void test_perfect_loses_no_line_of_play(const void *data)
{
  const struct Side *side = data;
  g_auto(Player) player = player_open("perfect", "3", (OxoBot){0}, NULL);

  for (uint64_t seed = 0; seed < 20 && !g_test_failed(); seed++)
    try_every_line(&player, side->mark, seed);
}

static const struct Tactic {
  const char *name, *bot, *rules, *moves;
  const char *good[3];
} tactics[] = {
    {"greedy-wins-rather-than-blocks", "greedy", "3", "a1 a2 b1 b2", {"c1"}},
    {"greedy-blocks-a-line", "greedy", "3", "a1 a2 b1", {"c1"}},
    {"mcts-makes-an-open-three", "mcts", "connect4", "d d e e", {"c6", "f6"}},
    {"threat-blocks-an-open-three", "threat", "gomoku", "h8 a1 i8 c1 j8", {"g8", "k8"}},
    {"threat-makes-a-four-and-a-three",
     "threat",
     "gomoku",
     "h8 g8 i8 a1 j8 c1 k9 e1 k10 a15",
     {"k8"}},
    {"threat-ignores-an-overline-under-exact",
     "threat",
     "standard",
     "a1 a9 b1 c9 c1 e9 e1 h7 f1 h8 o15 h9 o1",
     {"h6", "h10"}},
};

static void test_tactic(const void *data)
{
  const struct Tactic *row = data;
  g_auto(Player) player = player_open(row->bot, row->rules, (OxoBot){.nodes = 20000}, NULL);
  char cell[OXO_CELL_NAME_SIZE];
  OxoMove move;

  g_assert_true(oxo_moves_play(player.game, row->moves, NULL));
  move = player_ask(&player, player.game, 1).move;
  if (g_test_failed())
    return;
  oxo_cell_name(oxo_game_rules(player.game), move, cell);
  if (!g_strv_contains(row->good, cell))
    g_test_fail_printf("it plays %s, and not a move such as %s", cell, row->good[0]);
}

static const struct Searcher {
  const char *name, *bot;
  uint32_t threads;
} searchers[] = {
    {"perfect", "perfect", 1}, {"perfect-with-two-threads", "perfect", 2},
    {"mcts", "mcts", 1},       {"mcts-with-two-threads", "mcts", 2},
    {"threat", "threat", 1},   {"threat-with-two-threads", "threat", 2},
};

/* A bot must use about half of its nodes at least, and may notice the limit a little late. */
static void test_keep_to_their_nodes(const void *data)
{
  const struct Searcher *row = data;
  const OxoBot model = {.nodes = 3000, .threads = row->threads, .analysis = true};
  g_auto(Player) player = player_open(row->bot, "9,k=5", model, NULL);
  uint64_t nodes;

  g_assert_true(oxo_moves_play(player.game, "e5 f6", NULL));
  nodes = player_ask(&player, player.game, 1).evaluation.nodes;
  g_assert_cmpuint(nodes, >, 1450);
  g_assert_cmpuint(nodes, <, 3150);
}

int main(int argc, char **argv)
{
  unit_init(&argc, &argv);
  ADD_ROWS("/bots/proofs-agree-with-minimax", solvable_rules, test_proofs_agree_with_minimax);
  ADD_ROWS("/bots/the-solver-s-bounds-change-no-value", spanning_rules,
           test_the_solver_s_bounds_change_no_value);
  ADD_ROWS("/bots/the-solver-finds-the-known-value", known_values,
           test_the_solver_finds_the_known_value);
  g_test_add_func("/bots/a-hurried-solver-claims-no-proof", test_a_hurried_solver_claims_no_proof);
  g_test_add_func("/bots/perfect-refuses-a-game-that-it-cannot-solve-in-time",
                  test_perfect_refuses_a_game_that_it_cannot_solve_in_time);
  ADD_ROWS("/bots/perfect-loses-no-line-of-play", sides, test_perfect_loses_no_line_of_play);
  ADD_ROWS("/bots", tactics, test_tactic);
  ADD_ROWS("/bots/keep-to-their-nodes", searchers, test_keep_to_their_nodes);
  return g_test_run();
}
