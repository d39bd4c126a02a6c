/* Bots and engines that misbehave. */
#include "rig.h"

/* "winner reason detail", with the bot as X. */
static const char *fate(const char *bot, const char *rules, const char *options)
{
  GVariant *record = finish_game(new_game(bot, "bot:random,@move-time=0", rules, options));

  return text("%s %s %s", field(record, "winner"), field(record, "reason"),
              field(record, "detail"));
}

static void test_misdeeds(void)
{
  static const char *const cases[][2] = {
      {"do=segfault", "O crash bot:rogue: *SIGSEGV*\nlast words"},
      {"do=abort", "O crash *SIGABRT*"},
      {"do=exit", "O crash *status 3*"},
      {"do=loop,@move-time=50", "O time *limit was 50 ms*"},
      {"do=recurse", "O crash *"},
      {"do=close", "O crash *"},
      {"do=taken,at=1", "O illegal-move *which is taken"},
      {"do=off", "O illegal-move *20000*"},
      {"do=resign", "O resigned "},
      {"do=fail", "O crash *choose() failed, and did not say why"},
      {"do=flood", "? * "},
      {"do=garble", "? * "}};
  static const char *const isolations[] = {"shared", "process", "sandbox"};

  for (size_t i = 0; i < 3 * G_N_ELEMENTS(cases); i++) {
    const char *pattern =
        i == 2 ? "O crash *" : cases[i / 3][1]; /* in a sandbox, a sanitizer may catch it first */

    assert_like(fate(rogue(cases[i / 3][0]), "3,k=2",
                     text("'move-time': <0>, 'isolation': <'%s'>", isolations[i % 3])),
                pattern);
  }
  g_assert_cmpuint(count_signals("* GameOver *"), ==, 3 * G_N_ELEMENTS(cases));
  g_assert_cmpuint(count_signals("* Said ('X', '\xef\xbf\xbd*"), >, 0);
  assert_like(fate(rogue("do=allocate"), "", "'memory': <200>, 'move-time': <0>"),
              "O memory *limit is 200");
  for (size_t i = 1; i < G_N_ELEMENTS(isolations); i++) /* stdio, and its channel each way */
    assert_like(fate(rogue("do=descriptors"), "", text("'isolation': <'%s'>", isolations[i])),
                "*got 5");
  assert_like(fate(rogue("do=loop,when=open"), "", "'start-time': <700>"), "O time *start-time*");
  assert_like(fate(rogue("do=cell,ms=114"), "renju", "'moves': <'h8 a1 i8 c1 j9 e1 j10 g1'>"),
              "O foul *j8*");
}

/* X is a runner's first child. */
static bool kill_stopped_bot(void)
{
  const char *script =
      "children() { cat /proc/$1/task/*/children 2>/dev/null || true; }\n"
      "for runner in $(children $daemon); do set -- $(children $runner)\n"
      "  if [ $# = 2 ] && grep -q 'State:.T' /proc/$1/status; then kill -9 $1; echo done; fi\n"
      "done";

  return *shell(0, text("daemon=%d; %s", rig_pid(), script)) != '\0';
}

static void test_death_between_turns(void)
{
  const char *match;

  assert_like(show(finish_game(new_game(rogue("do=die-later"), "alice", "", "'move-time': <0>"))),
              "*'winner': <'O'>, 'reason': <'crash'>*status 7*");
  assert_like(show(finish_game(new_game(rogue("do=die-later"), "alice", "",
                                        "'move-time': <0>, 'isolation': <'sandbox'>"))),
              "*'winner': <'O'>, 'reason': <'crash'>*");
  g_assert_cmpuint(count_signals("* GameOver *"), ==, 2);

  /* X is stopped while O thinks, and O never answers, so only X's death can end this game. */
  match = new_match(text("%s | %s", rogue("do=nothing"), rogue("do=loop")), "",
                    "'games': <1>, 'move-time': <0>");
  UNTIL(kill_stopped_bot());
  finish_match(match);
  assert_like(show(call(ROOT "/games/3", "Game.GetRecord", "")),
              "*'winner': <'O'>, 'reason': <'crash'>*SIGKILL*");
}

static void test_stopping(void)
{
  unsigned descriptors;
  const char *match;

  call(new_game("a", "b", "", ""), "Game.Abort", "");
  UNTIL(count_processes() == 0 && number(plugin_named("logger"), "sequence") == 1);
  descriptors = count_descriptors();
  for (int i = 0; i < 200; i++) {
    const char *game = new_game(rogue("do=loop"), "a", "", "'move-time': <600000>");

    UNTIL(i % 20 != 0 || count_processes() >= 2);
    call(game, "Game.Abort", "");
  }
  match = new_match(text("%s | bot:random", rogue("do=loop")), "", "'move-time': <600000>");
  UNTIL(g_str_equal(property(match, "State"), "running") && count_processes() >= 2);
  call(match, "Match.Cancel", "");
  UNTIL(count_processes() == 0 && count_descriptors() <= descriptors + 2);
  assert_reply(SCORES, "Scoreboard.List", "'', {}", "[]");

  /* rig_stop() sees to it that no descendant is left. */
  new_game(rogue("do=loop"), "a", "", "'move-time': <600000>");
  new_game(engine("fork"), "a", "gomoku", "'move-time': <600000>");
  UNTIL(count_processes() > 200);
  rig_stop(SIGKILL);
  rig_start();
  UNTIL(count_processes() >= 2);
}

static void test_sandbox(void)
{
  g_autoptr(GSubprocess) bystander = spawn_shell("exec sleep 600");
  const char *const cases[] = {text("do=read,target=%s/bus.conf", rig.folder),
                               text("do=write,target=%s/planted", rig.folder),
                               text("do=connect,target=%s/bus", rig.folder),
                               text("do=signal,target=%s", g_subprocess_get_identifier(bystander))};

  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    assert_like(fate(rogue(cases[i]), "", "'isolation': <'sandbox'>"), "*got 0");
    assert_like(fate(rogue(cases[i]), "", "'isolation': <'process'>"), "*got 1");
  }
  assert_like(fate(rogue("do=write,target=/tmp/own"), "", "'isolation': <'sandbox'>"), "*got 1");
  assert_like(fate(rogue("do=fill"), "", "'isolation': <'sandbox'>"), "*got 0");
  assert_like(fate(rogue("do=fork"), "", "'isolation': <'sandbox'>"), "*got 0");
  assert_like(
      fate(rogue("do=allocate"), "", "'isolation': <'sandbox'>, 'memory': <200>, 'move-time': <0>"),
      "O memory *");

  /* The kernel holds an engine to its bound; root's is stopped by the runner. */
  finish_game(
      new_game(engine("fork"), engine("late"), "5",
               "'isolation': <'sandbox'>, 'memory': <0>, 'moves': <'a1 b2 b1 a2 c1 c3 d1 e1 a3'>"));
  g_assert_cmpuint(count_processes(), <, 100);
  g_subprocess_force_exit(bystander);
  g_subprocess_wait(bystander, NULL, NULL);
}

static void test_no_sandbox(void)
{
  spit("bin/bwrap", "#!/bin/sh\necho no namespaces >&2; exit 1\n");
  rig_start_under("PATH=$PWD/bin:$PATH exec");
  assert_refused(ROOT, "Manager.NewGame", "'a', 'bot:random', '', {'isolation': <'sandbox'>}",
                 "Unsupported: *no namespaces*");
  assert_refused(ROOT, "Manager.NewGame",
                 text("'a', '%s', 'gomoku', {'isolation': <'sandbox'>}", engine("cr")),
                 "Unsupported: *");
}

static void test_bad_plugins(void)
{
  static const char *const cases[][2] = {
      {"wrong-abi", "*/wrong-abi.so: *ABI 2*rebuild*"},
      {"no-descriptor", "*/no-descriptor.so: *add OXO_STRATEGY*"},
      {"missing-symbol", "*/missing-symbol.so: *choose_elsewhere*link it*"},
      {"stuck", "*/stuck.so: *loading*"}};

  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    install_plugin(cases[i][0], cases[i][0]);
  spit("data/oxod/plugins/text.so", "hello");
  shell(0, "cp \"$BUILD/plugins/greedy.so\" data/oxod/plugins/");
  rig_start();
  finish_game(new_game("bot:best", "bot:greedy", "", ""));
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    UNTIL(g_pattern_match_simple(cases[i][1], field(plugin_named(cases[i][0]), "error")));
  assert_refused(ROOT, "Manager.NewGame", "'a', 'bot:text', '', {}",
                 "BadBot: */text.so: *cc -shared*");
  assert_refused(ROOT, "Manager.NewGame",
                 text("'a', 'bot:%s', '', {'start-time': <200>}", built("tests/stuck.so")),
                 "BadBot: *start-time*");
  assert_like(shell(0, "grep -c 'greedy.so.*comes first: remove' log"), "1\n");
  assert_like(
      shell(0,
            "for p in wrong-abi no-descriptor missing-symbol text; do grep -c /$p.so: log; done"),
      "1\n1\n1\n1\n");
}

static void test_rebuilt_bots(void)
{
  const char *match;

  install_plugin("rogue", "mine");
  match = new_match("bot:rogue | bot:random", "", "'games': <0>");
  shell(0, "cat \"$BUILD/tests/frozen-bot.so\" > data/oxod/plugins/mine.so");
  assert_like(fate("bot:frozen", "connect4", ""), "? * ");
  assert_refused(ROOT, "Manager.NewGame", "'a', 'bot:rogue', '', {}", "BadBot: *");
  UNTIL(!g_str_equal(property(match, "Played"), "0"));
  call(match, "Match.Cancel", "");
  assert_like(show(finish_match(match)), "*'forfeits': <uint64 0>*'forfeits': <uint64 0>*");
}

static void test_quirks(void)
{
  static const char *const quirks[] = {"cr",         "crlf",     "chatty",  "silent", "nameless",
                                       "no-restart", "spin",     "suggest", "only15", "oxo",
                                       "fussy",      "threaded", "warns"};

  for (size_t i = 0; i < G_N_ELEMENTS(quirks); i++)
    assert_like(field(finish_match(new_match(text("%s | bot:greedy", engine(quirks[i])), "gomoku",
                                             "'games': <4>, 'concurrency': <1>, 'openings': <['', "
                                             "'h8 i9 j9']>, 'move-time': <9000>")),
                      "reasons"),
                "{'line': 4}");
  assert_like(fate(engine("late"), "5",
                   "'move-time': <200>, 'margin': <5000>, 'moves': <'a1 b2 b1 a2 c1 c3 d1 d4 a3 b3 "
                   "a4 b4 a5 b5 c2 c4 c5 d2 d3 d5 e2 e3'>"),
              "* ");
  assert_like(fate(engine("big-table"), "gomoku", "'move-time': <500>"), "? line ");
  assert_like(fate(engine("big-table"), "gomoku", "'memory': <32>"), "O memory *limit is 32");
  assert_like(fate(engine("chatty"), "20x9,k=5", ""), "? line ");
  g_assert_cmpuint(count_signals("* Said ('X', 'depth *"), >, 0);
  assert_like(fate(engine("only15"), "20,k=5", "'start-time': <2000>"),
              "O crash *20x20\nERROR only 15");
  assert_like(fate(engine("comma"), "gomoku", ""), "O illegal-move *','*");
  assert_like(fate(engine("far"), "gomoku", ""), "O illegal-move *'99,99'*");
  assert_like(field(finish_match(new_match(text("%s | bot:random", engine("plus32")), "gomoku",
                                           "'games': <4>")),
                    "reasons"),
              "{'illegal-move': 4}");
}

static void test_protocol(void)
{
  const char *game = new_game(text("%s,@transcript=%s/said,@nodes=9,@game-time=8000,max_depth=3",
                                   engine("oxo"), rig.folder),
                              "a", "5,k=4", "");

  call(game, "Game.Wait", "''");
  for (int i = 0; i < 2; i++) {
    call(game, "Game.Play", text("%.4s", show(item(call(game, "Game.ListLegalMoves", ""), 0)) + 1));
    call(game, "Game.Wait", "''");
    if (i == 0)
      call(game, "Game.Undo", "");
  }
  assert_like(slurp("said"),
              "*< INFO oxo_rules 5x5,k=4\n*< START 5\n*> OK\n*timeout_match 8000\n*max_memory "
              "805306368\n*max_node 9\n*< "
              "INFO max_depth 3\n"
              "*time_left 8000\n*< BEGIN\n*< TURN *< RESTART\n*< BOARD\n*,1\n*,2\n*< DONE\n*");
  assert_refused(ROOT, "Manager.NewGame", text("'a', '%s', 'connect4', {}", engine("cr")),
                 "Unsupported: *@oxo=1");
  assert_like(fate(text("%s,@oxo=1", engine("silent")), "3,k=2", ""), "? line ");
}

static void test_engine_paths(void)
{
  const char *folder = text("%s/é, a", rig.folder);

  shell(0, text("mkdir '%s'; cp \"$BUILD/tests/engine\" '%s/my engine'; touch '%s/weights'; cp "
                "/bin/false é; cp /bin/false '%s/my'",
                folder, folder, folder, folder));
  settings(text("[engine mine]\npath = %s/my engine\nargs = needs-file\ninfo.level = 2\n[engine "
                "lost]\nargs=x",
                folder));
  assert_like(fate(text("engine:%s/é,, a/my engine,@arg=needs-file", rig.folder), "gomoku", ""),
              "? line ");
  assert_like(fate("engine:mine", "gomoku", "'isolation': <'sandbox'>"), "? line ");
  assert_like(fate(text("engine:mine,@dir=%s", rig.folder), "gomoku", ""),
              "O crash engine:mine: *status 1");
  assert_refused(ROOT, "Manager.NewGame", "'a', 'engine:lost', 'gomoku', {}",
                 "BadBot: *oxod.conf:5: *needs a path");
  shell(0, "oxoctl match -r gomoku -n 2 './é, a/my engine' mine");
  assert_like(field(finish_match(new_match(
                        text("engine:%s | bot:random", source("clients/examples/engine.py")),
                        "connect4", "'games': <4>, 'move-time': <9000>, 'isolation': <'sandbox'>")),
                    "reasons"),
              "{'line': 4}");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/bot/each-misdeed-loses-for-its-reason", test_misdeeds);
  add_test("/bot/a-death-between-turns-is-blamed-at-once", test_death_between_turns);
  add_test("/bot/abort-cancel-and-kill-leave-nothing-behind", test_stopping);
  add_test("/bot/the-sandbox-holds", test_sandbox);
  add_bare_test("/bot/a-sandbox-that-cannot-be-set-up-is-refused", test_no_sandbox);
  add_bare_test("/bot/a-bad-plugin-is-named-with-its-remedy", test_bad_plugins);
  add_test("/bot/a-rebuild-is-picked-up-and-harms-no-match", test_rebuilt_bots);
  add_test("/engine/each-quirk-is-borne", test_quirks);
  add_test("/engine/is-told-the-rules-and-the-position", test_protocol);
  add_test("/engine/runs-by-an-awkward-path-or-by-name", test_engine_paths);
  return g_test_run();
}
