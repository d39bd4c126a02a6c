#include "rig.h"

#include <math.h>

#define PAIR "bot:random | bot:greedy"

static uint64_t played(const char *match)
{
  return g_ascii_strtoull(property(match, "Played"), NULL, 10);
}

static void test_counts(void)
{
  const char *match =
      new_match("bot:perfect | bot:random | bot:random", "", "'games': <25>, 'tag': <'t'>");
  GVariant *report = finish_match(match), *best = item(value_of(report, "standings"), 0);

  assert_like(property(match, "Players"), "['bot:perfect', 'bot:random', 'bot:random#2']");
  assert_like(
      text("%s %s %s", property(match, "State"), property(match, "Total"), field(report, "played")),
      "finished 75 75");
  assert_like(text("%s %s", field(best, "name"), field(best, "losses")), "bot:perfect 0");
  g_assert_cmpuint(number(best, "wins") + number(best, "draws"), ==, 50);
  assert_reply(SCORES, "Scoreboard.GetScore", "'bot:perfect', '3'",
               text("(%s, 0, %s)", field(best, "wins"), field(best, "draws")));
  g_assert_cmpuint(count_signals("* GameOver *"), ==, 75);
  g_assert_cmpuint(count_signals("* GameOver *'x': <'bot:perfect'>*"), ==, 26);
  g_assert_cmpuint(count_signals("* MatchOver ('finished', *") + count_signals("* GameAdded *"), ==,
                   1);
  assert_reply(ROOT, "Manager.ListMatches",
               "{'tag': <'t'>, 'state': <'finished'>, 'player': <'bot:random'>}",
               "[{'id': <uint64 1>*");

  report =
      finish_match(new_match(PAIR " | bot:perfect", "", "'format': <'gauntlet'>, 'games': <600>"));
  g_assert_cmpuint(g_variant_n_children(value_of(report, "pairs")), ==, 2);
  g_assert_cmpuint(count_signals("* GameOver *"), ==, 75);
  for (uint64_t games = 1; games <= 2; games++)
    g_assert_cmpuint(number(finish_match(new_match(
                                PAIR, "", text("'games': <" U64 ">, 'concurrency': <16>", games))),
                            "played"),
                     ==, games);
}

static void test_names(void)
{
  assert_like(
      property(new_match(
                   "bot:mcts,level=5,playouts=020 | bot:mcts,playouts=20 | bot:perfect,quickest=No",
                   "", ""),
               "Players"),
      "['bot:mcts,playouts=20', 'bot:mcts,playouts=20#2', 'bot:perfect,quickest=false']");
}

static void test_largest(void)
{
  const char *players = "bot:random";

  for (int i = 1; i < 256; i++)
    players = text("%s | bot:random", players);
  g_assert_cmpuint(
      number(finish_match(new_match(players, "", "'games': <2>, 'format': <'gauntlet'>")),
             "played"),
      ==, 510);
}

static void test_bad_matches(void)
{
  const char *crowd = "";
  static const char *const cases[][2] = {
      {"['bot:random'], '', {}", "InvalidArgs: *two*"},
      {"['bot:random', 'alice'], '', {}", "InvalidArgs: *person*"},
      {"['bot:random', 'bot:nobody'], '', {'exclude-bad-bots': <true>}", "BadBot: *"},
      {"['bot:random', 'bot:greedy'], '', {'openings': <['a1', 'a1 a1']>}",
       "CellTaken: Opening 2: *"},
      {"['bot:random', 'bot:greedy'], '', {'sprt-elo0': <5>}", "InvalidArgs: *below*"},
      {"['bot:random', 'bot:greedy', 'bot:mcts'], '', {'sprt-elo1': <5>}", "InvalidArgs: *two*"},
      {"['bot:random', 'bot:greedy'], '', {'shard': <'1/2'>}", "InvalidArgs: *seed*"},
  };

  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_refused(ROOT, "Manager.NewMatch", cases[i][0], cases[i][1]);
  for (int i = 0; i < 99; i++)
    crowd = text("%s, {'name': <'bot:%08000d'>, 'spec': <'bot:random'>, 'hash': <'%064d'>}", crowd,
                 i, 0);
  assert_refused(ROOT, "Manager.ImportMatch", text("[%s], '', {'seed': <1>}", crowd + 2),
                 "LimitExceeded: *@name");
  assert_reply(ROOT, "Manager.ListMatches", "{}", "[]");
}

static void test_same_games(void)
{
  static const char *const ways[] = {"'concurrency': <2>", "'isolation': <'process'>",
                                     "'isolation': <'sandbox'>, 'affinity': <false>"};
  const char *players = PAIR " | bot:mcts,playouts=20",
             *options = "'seed': <7>, 'games': <45>, 'random-plies': <2>, 'move-time': <0>";
  const char *match = new_match(players, "connect4", text("%s, 'concurrency': <1>", options)),
             *games;

  finish_match(match);
  games = moves_of(match);
  for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
    finish_match(match = new_match(players, "connect4", text("%s, %s", options, ways[i])));
    g_assert_cmpstr(moves_of(match), ==, games);
  }
}

static void test_openings(void)
{
  const char *match = new_match(
      PAIR, "gomoku", "'games': <6>, 'openings': <['0,0, 1,-1', 'a1b2']>, 'random-plies': <1>");
  GVariant *games = (finish_match(match), call(ROOT, "Manager.ListGames", "{'match': <1>}"));
  const char *options, *again;

  assert_like(moves_of(match), "1 * bot:random: h8 i7 *\n2 * bot:greedy: h8 i7 *\n3 *: a1 b2 *\n4 "
                               "*: a1 b2 *\n5 *: h8 i7 *\n6 *");
  assert_like(field(item(games, 1), "moves"), text("%.8s*", field(item(games, 0), "moves")));
  g_assert_cmpuint(number(item(games, 0), "opening"), ==, 3);

  options = show(call(match, "Match.GetOptions", ""));
  finish_match(again =
                   new_match(PAIR, "gomoku", text("%.*s", (int) strlen(options) - 2, options + 1)));
  g_assert_cmpstr(moves_of(again), ==, moves_of(match));
}

static void test_sprt(void)
{
  const char *options = "'seed': <1>, 'sprt-elo0': <0>, 'sprt-elo1': <20>";
  GVariant *one = finish_match(
      new_match("bot:greedy | bot:random", "", text("%s, 'concurrency': <1>", options)));
  GVariant *many = finish_match(
      new_match("bot:greedy | bot:random", "", text("%s, 'concurrency': <4>", options)));
  GVariant *drawn = finish_match(
      new_match("bot:perfect | bot:perfect", "", text("%s, 'sprt-model': <'logistic'>", options)));

  assert_like(text("%s %s", field(value_of(one, "sprt"), "verdict"), field(one, "total")), "h1 0");
  g_assert_cmpvariant(value_of(one, "sprt"), value_of(many, "sprt"));
  assert_like(field(value_of(drawn, "sprt"), "verdict"), "h0");
  g_assert_null(value_of(item(value_of(drawn, "pairs"), 0), "los"));
  assert_like(field(one, "warnings"), "[]");
  assert_like(field(finish_match(new_match(PAIR, "1x2,k=2", "")), "warnings"), "*repeats*");
}

static void assert_figure(GVariant *dictionary, const char *key, double expected)
{
  g_assert_cmpfloat_with_epsilon(g_variant_get_double(value_of(dictionary, key)), expected, 1e-3);
}

static double elo_of(double score)
{
  return -400 * log10(1 / score - 1);
}

static void test_figures(void)
{
  enum {
    PAIRS = 50
  };
  GVariant *report = finish_match(new_match("bot:random | bot:random", "",
                                            "'games': <'100.0'>, 'seed': <2>, 'sprt-elo1': <1>, "
                                            "'sprt-alpha': <0.01>, 'sprt-beta': <0.2>"));
  GVariant *games = call(ROOT, "Manager.ListGames", "{'match': <1>}");
  GVariant *pair = item(value_of(report, "pairs"), 0);
  unsigned points[PAIRS] = {0}, penta[5] = {0};
  double mean = 0, variance = 0, error;

  for (size_t i = 0; i < 2 * PAIRS; i++) {
    const char *winner = field(item(games, i), "winner");

    points[i / 2] += *winner == '\0' ? 1 : *winner == "XO"[i % 2] ? 2 : 0;
  }
  for (size_t i = 0; i < PAIRS; i++) {
    penta[points[i]]++;
    mean += points[i] / 4.0 / PAIRS;
  }
  for (size_t i = 0; i < PAIRS; i++)
    variance += pow(points[i] / 4.0 - mean, 2) / PAIRS;
  error = sqrt(variance / PAIRS);

  assert_like(field(pair, "penta"),
              text("[%u, %u, %u, %u, %u]", penta[0], penta[1], penta[2], penta[3], penta[4]));
  assert_figure(pair, "elo", elo_of(mean));
  assert_figure(pair, "elo-error",
                (elo_of(mean + 1.959964 * error) - elo_of(mean - 1.959964 * error)) / 2);
  assert_figure(pair, "los", erfc((0.5 - mean) / error / G_SQRT2) / 2);
  assert_figure(item(value_of(report, "standings"), 0), "score", fmax(mean, 1 - mean));
  assert_figure(item(value_of(report, "standings"), 0), "elo", fabs(elo_of(mean)));
  assert_figure(value_of(report, "sprt"), "lower", -1.5994);
  assert_figure(value_of(report, "sprt"), "upper", 4.3820);
}

static void test_undefined_figures(void)
{
  const char *shown = show(
      finish_match(new_match(text("bot:random | %s", rogue("do=resign")), "", "'games': <10>")));
  const char *match = new_match(text("bot:random | %s", rogue("do=loop")), "", "'move-time': <0>");

  call(match, "Match.Cancel", "");
  shown = text("%s %s", shown, show(finish_match(match)));
  assert_like(shown, "*'wins': <uint64 10>*'cancelled'*");
  g_assert_true(strstr(shown, "nan") == NULL && strstr(shown, "inf") == NULL &&
                strstr(shown, "'elo'") == NULL);
}

static void test_states(void)
{
  const char *match = new_match(PAIR, "", "'games': <0>");

  UNTIL(played(match) > 0);
  assert_refused(match, "Match.Resume", "", "WrongState: *running*");
  assert_refused(match, "Match.Delete", "", "WrongState: *");
  call(match, "Match.Pause", "");
  assert_like(property(match, "State"), "paused");
  g_assert_cmpuint(played(match) % 2, ==, 0);
  UNTIL(count_processes() == 0);
  call(match, "Match.Resume", "");
  g_assert_true(
      g_strv_contains((const char *[]){"starting", "running", NULL}, property(match, "State")));
  call(match, "Match.Cancel", "");
  assert_reply(match, "Match.Wait", "", "cancelled");
  assert_refused(match, "Match.Pause", "", "WrongState: *");
  call(ROOT "/games/1", "Game.GetRecord", "");
  call(match, "Match.Delete", "");
  assert_refused(match, "Match.Report", "", "UnknownObject: *");
  assert_refused(ROOT "/games/1", "Game.GetRecord", "", "UnknownObject: *");
  UNTIL(g_str_equal(shell(0, "sqlite3 -readonly state/oxod/oxod.db 'select count(*) from batches; "
                             "pragma freelist_count'"),
                    "0\n0\n"));
}

static void test_resume(void)
{
  const char *players = text("bot:random | %s", rogue("do=sleep,ms=1")),
             *options = "'games': <400>, 'seed': <3>, 'move-time': <0>";
  const char *match = new_match(players, "", options), *whole;
  GVariant *first;

  for (uint64_t round = 1; round <= 4; round++) {
    UNTIL(played(match) >= 30 * round);
    if (round == 1) {
      call(match, "Match.Pause", "");
    } else {
      rig_stop(round == 2 ? SIGTERM : SIGKILL);
      shell(0, "printf '{\"id\":9,\"sequence\":99999,\"x' >> state/oxod/logger/games.jsonl");
      rig_start();
      assert_like(property(match, "Error"), "oxod stopped*");
    }
    call(match, "Match.Resume", "");
  }
  first = item(value_of(finish_match(match), "pairs"), 0);
  assert_reply(
      SCORES, "Scoreboard.HeadToHead", "'bot:random', 'bot:rogue', ''",
      text("(%s, %s, %s)", field(first, "wins"), field(first, "losses"), field(first, "draws")));
  UNTIL(number(plugin_named("logger"), "sequence") == 400);
  shell(0, "oxoctl export --match 1 | cmp - state/oxod/logger/games.jsonl");
  finish_match(whole = new_match(players, "", options));
  g_assert_cmpstr(moves_of(match), ==, moves_of(whole));
}

static void test_same_bots(void)
{
  const char *match;

  shell(0, "cp \"$BUILD/tests/rogue.so\" mine.so; cp \"$BUILD/tests/engine\" mine");
  match = new_match(text("bot:%s/mine.so | engine:%s/mine", rig.folder, rig.folder), "gomoku",
                    "'games': <0>");
  shell(0, ": > mine.so");
  UNTIL(played(match) > 0);
  rig_stop(SIGTERM);
  rig_start();
  shell(0, "mv mine old; cat old bus.conf > mine; chmod +x mine");
  assert_refused(match, "Match.Resume", "", "BadBot: *has changed*");
  shell(0, "mv old mine");
  call(match, "Match.Resume", "");
  UNTIL(g_str_equal(property(match, "State"), "running"));
}

static void test_bad_bots(void)
{
  const char *players = text(PAIR " | %s", rogue("do=segfault,when=open")),
             *match = new_match(players, "", "");
  GVariant *report;

  assert_reply(match, "Match.Wait", "", "failed");
  assert_like(property(match, "Error"), "bot:rogue cannot start: *SIGSEGV*last words");
  assert_reply(SCORES, "Scoreboard.List", "'', {}", "[]");
  report = finish_match(new_match(players, "", "'exclude-bad-bots': <true>"));
  assert_like(text("%s %s", field(report, "total"), field(report, "excluded")),
              "100 [{'name': <'bot:rogue'>*SIGSEGV*");
}

static void test_forfeits(void)
{
  static const char *const cases[][2] = {{"do=sleep,ms=450", "time"},
                                         {"do=loop", "time"},
                                         {"do=segfault", "crash"},
                                         {"do=taken,at=1", "illegal-move"}};

  for (size_t i = 0; i < 2 * G_N_ELEMENTS(cases); i++) {
    GVariant *report =
        finish_match(new_match(text("bot:random,@move-time=0 | %s", rogue(cases[i / 2][0])), "",
                               text("'games': <3>, 'move-time': <%d>, 'isolation': <'%s'>",
                                    i < 4 ? 150 : 9000, i % 2 == 0 ? "shared" : "process")));

    assert_like(field(report, "reasons"), text("{'%s': 3}", cases[i / 2][1]));
    assert_like(show(item(value_of(report, "standings"), 1)),
                "{'name': <'bot:rogue'>*'forfeits': <uint64 3>*");
    /* Its move is not among the game's, late or not. */
    assert_like(field(call(text(ROOT "/games/%zu", 3 * i + 1), "Game.GetRecord", ""), "moves"),
                "??");
  }
}

static void test_fair_clocks(void)
{
  static const char *const cases[][2] = {
      {"do=think,ms=200", "'move-time': <400>"},
      {"do=sleep,ms=900,when=open", "'move-time': <400>"},
      {"do=sleep,ms=100", "'game-time': <400>, 'increment': <400>"},
      {"do=loop,when=close", "'move-time': <400>"}};
  unsigned games = 2 * ((g_get_num_processors() + 1) / 2); /* one on every core */

  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_like(field(finish_match(new_match(
                          text("%s | %s", rogue("do=ponder,@move-time=0"), rogue(cases[i][0])),
                          "3,k=2", text("'games': <%u>, %s", games, cases[i][1]))),
                      "reasons"),
                text("{'line': %u}", games));
  assert_like(
      field(finish_match(new_match(text("bot:random | %s", rogue("do=sleep,ms=150,@game-time=200")),
                                   "9", "'games': <2>")),
            "reasons"),
      "{'time': 2}");
}

static void test_few_descriptors(void)
{
  unsigned descriptors;

  rig_start_under("ulimit -n 128; exec");
  finish_match(new_match(PAIR, "", "'games': <2>"));
  UNTIL(count_processes() == 0 && number(plugin_named("logger"), "sequence") == 2);
  descriptors = count_descriptors();
  g_assert_cmpuint(
      number(finish_match(new_match(PAIR, "", "'games': <5000>, 'isolation': <'process'>")),
             "played"),
      ==, 5000);
  UNTIL(count_processes() == 0 &&
        count_descriptors() <= descriptors + 2); /* the checkpoint thread's */
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/match/plays-exactly-its-games", test_counts);
  add_test("/match/a-bot-has-one-name-however-it-is-spelt", test_names);
  add_test("/match/takes-256-bots", test_largest);
  add_test("/match/a-bad-request-makes-no-match", test_bad_matches);
  add_test("/match/one-seed-gives-the-same-games", test_same_games);
  add_test("/match/openings-are-played-from-both-sides", test_openings);
  add_test("/match/sprt-stops-at-the-same-pair", test_sprt);
  add_test("/match/the-report-s-figures-follow-from-its-games", test_figures);
  add_test("/match/undefined-figures-are-left-out", test_undefined_figures);
  add_test("/match/pauses-resumes-cancels-and-is-deleted", test_states);
  add_test("/match/report-scoreboard-and-log-agree-after-kills", test_resume);
  add_test("/match/resumes-only-with-the-same-bots", test_same_bots);
  add_test("/match/a-bot-that-cannot-start-fails-it-or-is-excluded", test_bad_bots);
  add_test("/match/forfeits-are-blamed-under-either-isolation", test_forfeits);
  add_test("/match/clocks-count-only-a-bot-s-own-thinking", test_fair_clocks);
  add_bare_test("/match/needs-few-descriptors", test_few_descriptors);
  return g_test_run();
}
