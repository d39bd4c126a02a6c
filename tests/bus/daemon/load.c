/* One caller does not hold up the rest, or take all that there is. */
#include "rig.h"

#include <sys/resource.h>

/* Begins a slow call, and checks that a move which comes after it is answered first. */
static void assert_move_overtakes(const char *path, const char *method, GVariant *arguments)
{
  const char *game = new_game("ann", "bo", "", "");
  Pending *slow, *move;

  rig_go_deaf();
  rig_hold();
  slow = begin_call_with(path, method, arguments);
  move = begin_other_call(game, "Game.Play", "0, 0");
  rig_release();
  assert_overtakes(move, slow);
}

static void test_import(void)
{
  assert_move_overtakes(ROOT, "Manager.Import", g_variant_new("(sa{sv})", json_games(10000), NULL));
}

static void test_report(void)
{
  const char *match = new_match(many_bots(128), "", "'games': <0>");

  call(match, "Match.Pause", "");
  assert_move_overtakes(match, "Match.Report", NULL);
}

/* The rogue only ever resigns, so every game is looked at, and none is found. */
static void test_sparse_list(void)
{
  settings("[listener logger]\nenabled = false\n");
  rig_start();
  finish_match(new_match(text("bot:random | bot:random | %s", rogue("do=resign")), "",
                         text("'games': <%d>, 'isolation': <'shared'>", SLOW_SIZE(100000))));
  assert_move_overtakes(
      ROOT, "Manager.ListGames",
      g_variant_new_parsed("({'match': <1>, 'player': <'bot:rogue'>, 'reason': <'line'>},)"));
}

static void test_add_games(void)
{
  shell(0, "oxoctl --private match random greedy -n 10000 --seed 1 -o all");
  call(ROOT, "Manager.ImportMatch",
       text("[{'name': <'bot:random'>, 'spec': <'bot:random'>, 'hash': <'%064d'>},"
            " {'name': <'bot:greedy'>, 'spec': <'bot:greedy'>, 'hash': <'%064d'>}], '', {'seed': "
            "<1>, 'games': <10000>}",
            0, 0));
  assert_move_overtakes(ROOT "/matches/1", "Match.AddGames",
                        g_variant_new("(s)", shell(0, "tail -n +2 all")));
}

static void test_import_file(void)
{
  const char *long_lines = text("s/$/%*s/", 400, ""); /* so that the file is large */

  spit("games", json_games(3000));
  shell(0, text("sed -i '%s' games", long_lines));
  assert_like(shell(0, "oxoctl import games"), "games: 3000 games\n");
  UNTIL(count_signals("* GameAdded *") == 3000);
  assert_like(property(ROOT "/games/3000", "PlayerX"), "p2999");
}

static void test_calls_in_order(void)
{
  Pending *import =
      begin_call_with(ROOT, "Manager.Import", g_variant_new("(sa{sv})", json_games(5000), NULL));

  assert_like(field(item(call(ROOT, "Manager.ListGames", "{'newest-first': <true>}"), 0), "id"),
              "5000");
  end_call(import);
}

/* Whenever the list is made, it has either all of the import or nothing that came after it. */
static void test_follower_misses_no_import(void)
{
  GVariant *page;

  rig_go_deaf();
  send_call_with(ROOT, "Manager.Import",
                 g_variant_new("(sa{sv})", json_games(SLOW_SIZE(60000)), NULL));
  UNTIL(!g_str_equal(shell(0, "sqlite3 -readonly state/oxod/oxod.db 'select games from counts'"),
                     "0\n"));
  end_call(begin_other_call(ROOT, "Manager.NewGame", "'ann', 'bo', '', {}"));
  page = end_call(begin_other_call(ROOT, "Manager.ListGames", "{'after': <0>, 'limit': <1>}"));
  assert_like(g_variant_n_children(page) > 0 ? field(item(page, 0), "id") : "1", "1");
}

static void test_delete_waits_for_report(void)
{
  const char *match = new_match(many_bots(64), "", "'games': <0>");
  Pending *cancel = begin_call(match, "Match.Cancel", "");

  call(match, "Match.Delete", "");
  end_call(cancel);
  UNTIL(count_signals("* MatchRemoved *") == 1);
  g_assert_cmpuint(count_signals("* MatchOver *'pairs'*"), ==, 1);
}

static void test_import_pipe(void)
{
  assert_like(shell(1, "echo | gdbus call -e -d org.oxod.Oxo1 -o " ROOT
                       " -m org.oxod.Oxo1.Manager.ImportFile 'handle 0' {}"),
              "*InvalidArgs*ordinary file*");
}

static void test_report_in_pages(void)
{
  const char *match = new_match(many_bots(50), "", "'games': <2>");
  GVariant *pairs = value_of(finish_match(match), "pairs");

  g_assert_cmpuint(count_signals("* MatchOver *'pairs'*"), ==, 1);
  g_assert_cmpvariant(item(call(match, "Match.ListPairs", "{'skip': <1100>}"), 7),
                      item(pairs, 1107));
  assert_reply(match, "Match.ListPairs", "{'skip': <1225>}", "[]");
  g_assert_cmpstr(shell(0, "oxoctl report 1 --json | grep -o '\"penta\"' | wc -l"), ==, "1225\n");
}

static void test_export_in_pages(void)
{
  GVariant *page;

  finish_match(new_match("bot:random | bot:greedy", "gomoku", "'games': <5000>"));
  page = call(ROOT, "Manager.ExportGames", "{'match': <1>, 'after': <6>, 'limit': <1>}, 'sgf'");
  g_assert_cmpstr(show(item(page, 0)), ==, show(call(ROOT "/games/7", "Game.Export", "'sgf'")));
  assert_like(show(item(page, 1)), "7");
  g_assert_cmpstr(shell(0, "oxoctl export --match 1 -f sgf | grep -c '^(;'"), ==, "5000\n");
}

static void test_export_unsupported(void)
{
  finish_match(new_match("bot:random | bot:greedy", "", "'games': <2>"));
  assert_refused(ROOT, "Manager.ExportGames", "{'match': <1>}, 'psq'",
                 "Unsupported: PSQ holds only five*");
}

static const char *mute_engine(void)
{
  return script_engine("mute", "exec sleep 600");
}

/* On these rules an engine is started before the game is, to ask whether it knows them. */
static GDBusConnection *ask_for_mute_engines(void)
{
  const char *arguments = text("'ann', '%s', 'connect4', {'start-time': <0>}", mute_engine());
  GDBusConnection *caller = rig_connect();

  for (int i = 0; i < 16; i++)
    send_call(caller, ROOT, "Manager.NewGame", arguments);
  UNTIL(count_processes() == 2 * 16);
  return caller;
}

static void test_caller_leaves(void)
{
  g_autoptr(GDBusConnection) caller = ask_for_mute_engines();

  g_dbus_connection_close_sync(caller, NULL, NULL);
  UNTIL(count_processes() == 0);
}

static void test_caller_stays(void)
{
  g_autoptr(GDBusConnection) caller = ask_for_mute_engines();
  Pending *game = begin_call(ROOT, "Manager.NewGame", "'ann', 'bot:random', '', {}");

  UNTIL(has_ended(game));
  end_call(game);
  g_dbus_connection_close_sync(caller, NULL, NULL);
}

static void test_pool_held(void)
{
  unsigned workers = MAX(2 * g_get_num_processors(), 4) + 12;
  const char *mute = mute_engine(), *game;

  for (unsigned i = 0; i < workers; i++)
    new_game(mute, "ann", "gomoku", "'start-time': <0>");
  game = new_game("bot:random", "ann", "", "");
  UNTIL(g_str_equal(property(game, "MoveCount"), "1"));
}

static unsigned count_runners(void)
{
  return (unsigned) strtoul(
      shell(0, text("cat /proc/%d/task/*/children 2>/dev/null | wc -w || true", rig_pid())), NULL,
      10);
}

static void test_runners_bounded(void)
{
  const char *sleepers = text("%s | bot:random", rogue("do=sleep,ms=100000"));
  const char *options = "'concurrency': <256>, 'games': <999>, 'isolation': <'shared'>, "
                        "'move-time': <0>, 'start-time': <0>";
  const char *matches[] = {new_match(sleepers, "", options), new_match(sleepers, "", options)};

  for (size_t i = 0; i < G_N_ELEMENTS(matches); i++)
    UNTIL(g_str_equal(property(matches[i], "State"), "running"));
  UNTIL(count_runners() >= 256);
  finish_game(new_game("bot:random", "bot:random", "1", "")); /* time for any more to start */
  UNTIL(count_runners() == 256);
}

static void test_timed_games_bounded(void)
{
  const char *arguments = "'ann', 'bo', '100', {'time-persons': <true>, 'move-time': <900000>}";

  rig_go_deaf();
  for (int i = 0; i < 2000; i++, rig_forget())
    call(ROOT, "Manager.NewGame", arguments);
  assert_refused(ROOT, "Manager.NewGame", arguments, "LimitExceeded: *clock running*");
  assert_reply(ROOT "/games/1", "Game.Play", "0, 0", "in-progress");
  call(ROOT "/games/1", "Game.Abort", "");
  call(ROOT, "Manager.NewGame", arguments);
}

static void test_too_many_openings(void)
{
  shell(0, "yes a1 | head -n 10000000 > book || true");
  assert_like(shell(1, CAP_MEMORY "oxoctl match random greedy --openings book"),
              "oxoctl: book:1198373: *at most 8 MiB*");
}

#ifndef __SANITIZE_ADDRESS__ /* which keeps what is freed on purpose */
static void test_memory_given_back(void)
{
  g_auto(GVariantBuilder) openings = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_STRING_ARRAY);
  uint64_t before;

  g_unsetenv("G_SLICE"); /* as for a user */
  rig_start();
  before = status_of(rig_pid(), "VmRSS");
  for (int i = 0; i < 1000000; i++)
    g_variant_builder_add(&openings, "s", "a1 b1 c1");
  send_call_with(ROOT, "Manager.NewMatch",
                 g_variant_new_parsed("(['bot:random', 'bot:greedy'], '', {'openings': <%@as>})",
                                      g_variant_builder_end(&openings)));
  UNTIL(status_of(rig_pid(), "VmHWM") > before + (64 << 10));
  UNTIL(status_of(rig_pid(), "VmRSS") < before + (16 << 10));
}
#endif

static void limit_descriptors(rlim_t count)
{
  struct rlimit limit;

  g_assert_cmpint(prlimit(rig_pid(), RLIMIT_NOFILE, NULL, &limit), ==, 0);
  limit.rlim_cur = count;
  g_assert_cmpint(prlimit(rig_pid(), RLIMIT_NOFILE, &limit, NULL), ==, 0);
}

static void assert_done_or_failed(const char *path, const char *method, const char *arguments)
{
  const char *outcome = error_of(path, method, arguments);

  if (!g_str_equal(outcome, "no error"))
    assert_like(outcome, "Failed: *");
}

static void test_no_descriptors(void)
{
  const char *game = new_game("ann", "bo", "9", "'move-time': <1>");

  for (rlim_t limit = 16; limit < 60; limit++) {
    limit_descriptors(limit);
    assert_done_or_failed(ROOT, "Manager.NewGame", "'ann', 'bot:greedy', '', {}");
    assert_done_or_failed(ROOT, "Manager.NewGame",
                          text("'ann', '%s', '', {}", rogue(text("ms=%d", (int) limit))));
    assert_done_or_failed(ROOT, "Manager.ListGames", "{}");
    assert_done_or_failed(ROOT, "Manager.ReloadPlugins", "");
    assert_done_or_failed(game, "Game.Hint", "");
  }
  limit_descriptors(1024);
  assert_like(field(finish_match(new_match("bot:random | bot:greedy", "", "")), "state"),
              "finished");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/load/a-move-overtakes-an-import", test_import);
  add_test("/load/a-move-overtakes-a-large-report", test_report);
  add_bare_test("/load/a-move-overtakes-a-sparse-list", test_sparse_list);
  add_test("/load/a-move-overtakes-games-that-are-handed-in", test_add_games);
  add_test("/load/a-large-file-is-imported-and-announced-whole", test_import_file);
  add_test("/load/one-connection-s-calls-keep-their-order", test_calls_in_order);
  add_test("/load/a-follower-of-ids-misses-no-import", test_follower_misses_no_import);
  add_test("/load/a-match-is-deleted-only-after-its-match-over", test_delete_waits_for_report);
  add_test("/load/import-file-refuses-a-pipe", test_import_pipe);
  add_test("/load/a-report-in-pages-is-the-whole-report", test_report_in_pages);
  add_test("/load/an-export-in-pages-is-each-game-s-own", test_export_in_pages);
  add_test("/load/an-export-says-what-its-format-cannot-hold", test_export_unsupported);
  add_test("/load/mute-engines-go-when-their-caller-does", test_caller_leaves);
  add_test("/load/mute-engines-keep-nobody-from-a-bot", test_caller_stays);
  add_test("/load/bots-with-no-deadline-cannot-keep-the-whole-pool", test_pool_held);
  add_test("/load/all-matches-together-have-256-runners", test_runners_bounded);
  add_test("/load/timed-games-are-bounded", test_timed_games_bounded);
  add_bare_test("/load/too-many-openings-are-refused-in-bounded-memory", test_too_many_openings);
#ifndef __SANITIZE_ADDRESS__
  add_bare_test("/load/the-daemon-gives-back-a-large-call-s-memory", test_memory_given_back);
#endif
  add_test("/load/with-no-descriptor-a-call-fails-and-the-daemon-serves-on", test_no_descriptors);
  return g_test_run();
}
