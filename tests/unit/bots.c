#include "player.h"

#define ANALYST ((OxoBot){.analysis = true})
#define WIN 1000

/* WIN less the plies to the end, for the side to move; 0 for a draw. */
static int minimax(OxoGame *game)
{
  int best = -WIN;

  if (oxo_outcome_is_final(&game->outcome))
    return game->outcome.winner == OXO_MARK_NONE                    ? 0
           : game->outcome.winner == oxo_mark_of_ply(game->n_moves) ? WIN
                                                                    : -WIN;
  for (uint32_t i = 0, n; oxo_game_legal(game, &n), i < n; i++) {
    int value;

    oxo_game_play(game, oxo_game_legal(game, &n)[i]);
    value = -minimax(game);
    oxo_game_undo(game);
    best = MAX(best, value - (value > 0) + (value < 0));
  }
  return best;
}

static OxoProof proof_of(int value)
{
  return value > 0 ? OXO_PROOF_WIN : value < 0 ? OXO_PROOF_LOSS : OXO_PROOF_DRAW;
}

static void wander(OxoGame *game, unsigned empty, OxoRandom *random)
{
  oxo_game_reset(game);
  for (int tries = 1; game->n_moves + empty < oxo_rules_cells(&game->rules); tries++) {
    if (oxo_game_play(game, game->open[oxo_random_below(random, game->n_open)]) &&
        oxo_outcome_is_final(&game->outcome))
      oxo_game_undo(game);
    if (tries % 300 == 0)
      oxo_game_reset(game);
  }
}

static void test_minimax(void)
{
  static const char *const all_rules[] = {"3",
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
  OxoRandom random = {4};

  for (size_t r = 0; r < G_N_ELEMENTS(all_rules); r++) {
    g_auto(Player) solver = player_open("perfect", all_rules[r], ANALYST, NULL);
    g_auto(Player) sampler = player_open("mcts", all_rules[r], ANALYST, "playouts=300");
    OxoGame *game = solver.game;

    for (unsigned round = 0; round < 36; round++) {
      OxoReply reply;
      int value, after;

      wander(game, 1 + round % 9 + (strstr(all_rules[r], "gravity") != NULL ? 2 : 0), &random);
      value = minimax(game);
      reply = player_ask(&sampler, game, round);
      g_assert_true(reply.proof == OXO_PROOF_UNKNOWN || reply.proof == proof_of(value));
      reply = player_ask(&solver, game, round);
      g_assert_cmpint(reply.proof, ==, proof_of(value));
      g_assert_cmpint((int) reply.plies, ==, value == 0 ? 0 : WIN - ABS(value));
      g_assert_true(oxo_game_play(game, reply.move));
      after = -minimax(game);
      g_assert_cmpint(after - (after > 0) + (after < 0), ==, value);
    }
  }
}

/* Plain rules have bounds that `exact` does not, and where a line spans the board the two agree. */
static void test_bounds(void)
{
  static const char *const pairs[][2] = {{"4", "4,exact"},
                                         {"4x3,k=4", "4x3,k=4,exact"},
                                         {"5", "5,exact"},
                                         {"4,gravity", "4,exact,gravity"}};
  OxoRandom random = {5};

  for (size_t r = 0; r < G_N_ELEMENTS(pairs); r++) {
    g_auto(Player) bounded = player_open("perfect", pairs[r][0], ANALYST, NULL);
    g_auto(Player) plain = player_open("perfect", pairs[r][1], ANALYST, NULL);

    for (int round = 0; round < 60; round++) {
      wander(bounded.game, 10 + (unsigned) round % 4, &random);
      oxo_game_replay(plain.game, bounded.game->moves, bounded.game->n_moves);
      g_assert_cmpint(player_ask(&bounded, bounded.game, 1).proof, ==,
                      player_ask(&plain, plain.game, 1).proof);
    }
  }
}

static void test_known_values(void)
{
  static const struct {
    const char *rules;
    OxoProof proof;
  } cases[] = {{"4", OXO_PROOF_DRAW},
               {"5,k=4", OXO_PROOF_DRAW},
               {"6,k=5", OXO_PROOF_DRAW},
               {"7,k=5", OXO_PROOF_DRAW},
               {"5x4,k=4,gravity", OXO_PROOF_DRAW},
               {"4x3,k=3", OXO_PROOF_WIN},
               {"4,k=3", OXO_PROOF_WIN},
               {"6x5,k=4", OXO_PROOF_WIN},
               {"6,k=4", OXO_PROOF_WIN},
               {"4,k=3,misere", OXO_PROOF_LOSS},
               {"6x4,k=4,gravity", OXO_PROOF_LOSS}};
  g_auto(Player) hurried =
      player_open("perfect", "connect4", (OxoBot){.analysis = true, .nodes = 1000}, NULL);
  g_auto(Player) spec =
      player_open("perfect", "connect4", (OxoBot){.control.move_time = 1000}, NULL);

  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_auto(Player) solver = player_open("perfect", cases[i].rules, ANALYST, NULL);

    g_assert_cmpint(player_ask(&solver, solver.game, 1).proof, ==, cases[i].proof);
  }
  g_assert_cmpint(player_ask(&hurried, hurried.game, 1).proof, ==, OXO_PROOF_UNKNOWN);
  g_assert_null(spec.loaded);
}

static unsigned count_losses(const Player *spec, OxoMark mark, uint64_t seed)
{
  OxoGame *game = spec->game;
  bool own_turn = oxo_game_turn(game) == mark;
  unsigned losses = game->outcome.winner == oxo_opponent(mark);

  for (uint32_t i = 0, n; oxo_game_legal(game, &n), i < (own_turn ? 1 : n); i++) {
    g_assert_true(oxo_game_play(game, own_turn ? player_ask(spec, game, seed).move
                                               : oxo_game_legal(game, &n)[i]));
    losses += count_losses(spec, mark, seed);
    oxo_game_undo(game);
  }
  return losses;
}

static void test_never_loses(void)
{
  g_auto(Player) spec = player_open("perfect", "3", (OxoBot){0}, NULL);

  for (uint64_t seed = 0; seed < 20; seed++)
    g_assert_cmpuint(count_losses(&spec, OXO_MARK_X, seed) + count_losses(&spec, OXO_MARK_O, seed),
                     ==, 0);
}

static void test_tactics(void)
{
  static const char *const cases[][4] = {
      {"greedy", "3", "a1 a2 b1 b2", "c1"},
      {"greedy", "3", "a1 a2 b1", "c1"},
      {"mcts", "connect4", "d d e e", "c6 f6"},
      {"threat", "gomoku", "h8 a1 i8 c1 j8", "g8 k8"},
      {"threat", "gomoku", "h8 g8 i8 a1 j8 c1 k9 e1 k10 a15", "k8"},
      {"threat", "standard", "a1 a9 b1 c9 c1 e9 e1 h7 f1 h8 o15 h9 o1", "h6 h10"},
  };

  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_auto(Player) spec = player_open(cases[i][0], cases[i][1], (OxoBot){.nodes = 20000}, NULL);
    char name[OXO_CELL_NAME_SIZE];

    g_assert_true(oxo_moves_play(spec.game, cases[i][2], NULL));
    oxo_cell_name(&spec.game->rules, player_ask(&spec, spec.game, 1).move, name);
    if (strstr(cases[i][3], name) == NULL)
      g_error("%s plays %s after %s", cases[i][0], name, cases[i][2]);
  }
}

static void test_limits(void)
{
  static const char *const names[] = {"perfect", "mcts", "threat"};

  for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
    for (uint32_t threads = 1; threads <= 2; threads++) {
      g_auto(Player) spec = player_open(
          names[i], "9,k=5", (OxoBot){.nodes = 3000, .threads = threads, .analysis = true}, NULL);

      oxo_moves_play(spec.game, "e5 f6", NULL);
      g_assert_cmpfloat_with_epsilon((double) player_ask(&spec, spec.game, 1).nodes, 2300, 850);
    }
  }
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/bots/proofs-agree-with-minimax", test_minimax);
  g_test_add_func("/bots/the-solver-s-bounds-change-no-value", test_bounds);
  g_test_add_func("/bots/the-solver-finds-known-values-and-never-guesses", test_known_values);
  g_test_add_func("/bots/perfect-loses-no-line-of-play", test_never_loses);
  g_test_add_func("/bots/see-simple-tactics", test_tactics);
  g_test_add_func("/bots/keep-to-their-nodes", test_limits);
  return g_test_run();
}
