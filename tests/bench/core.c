/* What runs on one core, with no daemon. */
#include "bench.h"
#include "built-games.h"
#include "host/services.h"
#include "player.h"

/* Millions of moves a second, in random games from the empty board. */
static double playouts(const char *name)
{
  g_autoptr(OxoGame) game = NULL;
  OxoRandom random = {1};
  OxoRules rules;
  uint64_t moves = 0;
  int64_t start;

  oxo_rules_parse(name, &rules, NULL);
  game = oxo_game_new(&rules);
  for (start = g_get_monotonic_time(); moves < 10000000; moves += oxo_game_n_moves(game))
    for (oxo_game_reset(game); !oxo_game_is_over(game);)
      play_at_random(game, &random);
  return (double) moves / seconds_since(start) / 1e6;
}

/* The same as a bot makes them: through the host's table, and from a copy of the first position. */
static double hosted_playouts(const char *name)
{
  const OxoHost *volatile unseen = &oxo_services; /* so that the calls are not inlined */
  const OxoHost *host = unseen;
  const OxoRules rules = built_rules(name);
  g_autoptr(OxoGame) first = host->game_new(&rules);
  g_autoptr(OxoGame) game = host->game_new(&rules);
  int64_t start = g_get_monotonic_time();
  OxoRandom random = {1};
  uint64_t moves = 0;

  while (moves < 3000000) {
    host->game_copy(game, first);
    for (; host->status(game) == OXO_STATUS_IN_PROGRESS; moves++) {
      uint32_t n_legal;
      const OxoMove *legal = host->legal(game, &n_legal);

      (host->play)(game, legal[oxo_random_below(&random, n_legal)]); /* not the macro of rig.h */
    }
  }
  return (double) moves / seconds_since(start) / 1e6;
}

void bench_games(G_GNUC_UNUSED const Peers *peers)
{
  static const char *const names[] = {"gomoku",    "ultimate", "qubic",
                                      "vanishing", "connect6", "reversi"};
  double best[G_N_ELEMENTS(names)] = {0};

  for (size_t i = 0; i < 5 * G_N_ELEMENTS(names); i++) {
    double rate = hosted_playouts(names[i % G_N_ELEMENTS(names)]);

    best[i % G_N_ELEMENTS(names)] = MAX(best[i % G_N_ELEMENTS(names)], rate);
  }
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
    figure(text("playouts through the host, %s", names[i]), "", "%.1f million moves/s", best[i]);
  figure("ultimate over gomoku", "0.33", "%.2f", best[1] / best[0]);
}

void bench_rules(G_GNUC_UNUSED const Peers *peers)
{
  static const char *const names[] = {"3x3", "15x15,k=5", "10x10,k=5", "100x100,k=5"};
  double best[G_N_ELEMENTS(names)] = {0};

  for (size_t i = 0; i < 5 * G_N_ELEMENTS(names); i++) {
    double rate = playouts(names[i % G_N_ELEMENTS(names)]);

    best[i % G_N_ELEMENTS(names)] = MAX(best[i % G_N_ELEMENTS(names)], rate);
  }
  for (size_t i = 0; i < 2; i++)
    figure(text("random playouts, %s", names[i]), "30", "%.0f million moves/s", best[i]);
  figure("a move on 100x100, over one on 10x10", "1.5 at most", "%.2f", best[2] / best[3]);
}

/* A line is the columns played, from 1, and a score whose sign is the value. */
static void solve_set(const Peers *peers, const char *name)
{
  const char *path = text("%s/%s", peers->positions, name);
  g_auto(GStrv) lines = g_strsplit(slurp(path), "\n", -1);
  int64_t start = g_get_monotonic_time();
  g_auto(Player) solver =
      player_open("perfect", "connect4", (OxoBot){.analysis = true}, "quickest=false");
  unsigned wrong = 0, count = 0;
  double ours, theirs;

  for (char **line = lines; *line != NULL && strchr(*line, ' ') != NULL; line++, count++) {
    int64_t score = g_ascii_strtoll(strchr(*line, ' '), NULL, 10);
    OxoMove move;

    oxo_game_reset(solver.game);
    for (const char *p = *line; *p != ' '; p++)
      g_assert_true(oxo_game_check_drop(solver.game, (unsigned) (*p - '1'), &move, NULL) &&
                    oxo_game_play(solver.game, move));
    wrong += player_ask(&solver, solver.game, 1).proof != (score > 0   ? OXO_PROOF_WIN
                                                           : score < 0 ? OXO_PROOF_LOSS
                                                                       : OXO_PROOF_DRAW);
  }
  ours = seconds_since(start);
  figure(text("connect4, %s", name), "none wrong", "%.3f s, %u of %u wrong", ours, wrong, count);
  if (peers->connect4 == NULL)
    return;
  start = g_get_monotonic_time();
  shell(0, text("cut -d' ' -f1 '%s' | '%s' -w", path, peers->connect4));
  theirs = seconds_since(start);
  figure("  over c4solver -w", "1 at most", "%.2f (it takes %.3f s)", ours / theirs, theirs);
}

void bench_solver(const Peers *peers)
{
  static const char *const boards[][2] = {{"5x5,k=4", "0.1"},
                                          {"6x6,k=4", "0.1"},
                                          {"6x6,k=5", "0.1"},
                                          {"7x7,k=5", "5"},
                                          {"vanishing", "0.1"}};
  g_autoptr(GDir) sets = peers->positions != NULL ? g_dir_open(peers->positions, 0, NULL) : NULL;

  for (size_t i = 0; i < G_N_ELEMENTS(boards); i++) {
    int64_t start = g_get_monotonic_time();
    g_auto(Player) solver = player_open("perfect", boards[i][0], (OxoBot){.analysis = true}, NULL);

    g_assert_cmpint(player_ask(&solver, solver.game, 1).proof, !=, OXO_PROOF_UNKNOWN);
    figure(text("solving %s", boards[i][0]), boards[i][1], "%.3f s", seconds_since(start));
  }
  for (const char *name; sets != NULL && (name = g_dir_read_name(sets)) != NULL;)
    solve_set(peers, name);
}
