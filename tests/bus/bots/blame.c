/* What happens to a player through no fault of its own loses it no game. */
#include "rig.h"

#define SUSPENSION_US (1600 * G_TIME_SPAN_MILLISECOND) /* longer than a move may take */
#define THINKER "do=sleep,ms=150"

static void await_played(const char *match)
{
  UNTIL(!g_str_equal(property(match, "Played"), "0"));
}

/* Suspends the generations from `first` to `last`, as a scheduler would. */
static void suspend(int first, int last)
{
  for (int generation = first; generation <= last; generation++)
    signal_generation(generation, SIGSTOP);
  g_usleep(SUSPENSION_US);
  for (int generation = last; generation >= first; generation--)
    signal_generation(generation, SIGCONT);
}

static void assert_match_bears_suspension(const char *isolation, int first, int last)
{
  const char *match =
      new_match(text("%s | %s", rogue(THINKER), rogue(THINKER)), "2",
                text("'games': <4>, 'concurrency': <1>, 'isolation': <'%s'>", isolation));

  await_played(match);
  suspend(first, last);
  assert_like(field(finish_match(match), "reasons"), "{'line': 4}");
}

static void test_shared_suspended(void)
{
  assert_match_bears_suspension("shared", RUNNERS, RUNNERS);
}

static void test_runner_suspended(void)
{
  assert_match_bears_suspension("process", RUNNERS, RUNNERS);
}

static void test_all_suspended(void)
{
  assert_match_bears_suspension("sandbox", DAEMON, BOTS);
}

static void test_table_suspended(void)
{
  const char *game = new_game(rogue(THINKER), rogue(THINKER), "1x8,k=8", "");

  UNTIL(count_signals("* Moved *") >= 3);
  suspend(DAEMON, BOTS);
  assert_like(field(finish_game(game), "reason"), "board-full");
}

static void test_hang_after_suspension(void)
{
  const char *game = new_game(rogue("do=loop,at=2"), "bot:random", "", "'move-time': <500>");

  UNTIL(count_signals("* Moved *") == 2);
  suspend(RUNNERS, BOTS);
  assert_like(field(finish_game(game), "reason"), "time");
}

static void test_person_suspended(void)
{
  const char *game = new_game("ann", "bo", "", "'time-persons': <true>, 'move-time': <1200>");

  suspend(DAEMON, DAEMON);
  assert_reply(game, "Game.Play", "0, 0", "in-progress");
}

static void test_person_during_import(void)
{
  GVariant *arguments = g_variant_new("(sa{sv})", json_games(SLOW_SIZE(100000)), NULL);
  const char *game = new_game("ann", "bo", "", "'time-persons': <true>, 'move-time': <1000>");
  Pending *import = begin_call_with(ROOT, "Manager.Import", arguments);

  assert_like(show(end_call(begin_other_call(game, "Game.Play", "0, 0"))), "in-progress");
  end_call(import);
}

static void assert_terminating_scores_nothing(const char *player)
{
  const char *match = new_match(text("%s | %s", player, rogue("do=sleep,ms=20")), "gomoku",
                                "'games': <0>, 'concurrency': <1>, 'move-time': <0>, 'openings': "
                                "<['a1 a3 b1 b3 c1 c3 d1 d3']>");
  const char *game = new_game(player, "ann", "gomoku", "'move-time': <0>");

  call(game, "Game.Wait", "''");
  UNTIL(g_str_equal(property(match, "State"), "running") && count_processes() >= 5);
  signal_generation(BOTS, SIGTERM);
  g_usleep(60 * G_TIME_SPAN_MILLISECOND); /* whoever is ending the job is in no hurry */
  signal_generation(RUNNERS, SIGTERM);
  rig_stop(SIGTERM);
  rig_start();
  assert_like(property(game, "Status"), "in-progress");
  assert_reply(ROOT, "Manager.ListGames", "{'after-sequence': <0>, 'reason': <'crash'>}", "[]");
}

static void test_terminated(void)
{
  assert_terminating_scores_nothing(engine("cr"));
}

static void test_terminated_tidily(void)
{
  assert_terminating_scores_nothing(
      script_engine("tidy", "trap 'exit 0' TERM; exec 3<&0; ./engine <&3 & wait; exit 0"));
}

/* The engine is replaced while ann thinks. Its move is then tried again until it is back. */
static void assert_absence_scores_nothing(const char *isolation, const char *spoiling)
{
  const char *game =
      new_game("ann", script_engine("box", ""), "gomoku", text("'isolation': <'%s'>", isolation));

  shell(0, text("cp -p box/run kept; %s", spoiling));
  play(game, "h8");
  UNTIL(count_signals("* Said *cannot move yet*") + count_signals("* GameOver *") > 0);
  assert_like(property(game, "Status"), "in-progress");
  shell(0, "mv kept box/run");
  assert_reply(game, "Game.Wait", "''", "('in-progress', 'X')");
}

static void test_sandboxed_file_missing(void)
{
  assert_absence_scores_nothing("sandbox", "rm box/run");
}

static void test_sandboxed_file_rewritten(void)
{
  assert_absence_scores_nothing("sandbox", ": > box/run");
}

static void test_file_rewritten(void)
{
  assert_absence_scores_nothing("process", ": > box/run");
}

static void test_own_exit_in_sandbox(void)
{
  GVariant *record = finish_game(new_game(script_engine("box", "echo 1 >&5; exit 127"), "ann",
                                          "gomoku", "'isolation': <'sandbox'>"));

  assert_like(field(record, "reason"), "crash");
}

static void test_broken_best(void)
{
  const char *game;

  install_plugin("broken-braggart", "braggart");
  game = new_game("ann", "bot:best", "", "");
  assert_like(property(game, "PlayerO"), "bot:perfect");
  assert_reply(game, "Game.Hint", "", "(?, ?)");
}

static void test_takeover(void)
{
  assert_like(shell(0, "oxoctl plugin install \"$BUILD/tests/braggart.so\""),
              "*as bot:best at tictactoe, connect4, gomoku, standard, renju, caro\n");
}

static void test_two_gobject_builds(void)
{
  rig_start_under("G_DEBUG= exec"); /* as for a user: a fatal critical would only end the runner */
  shell(0, "cp \"$BUILD/tests/typed.so\" old.so; cat old.so bus.conf > new.so");
  assert_like(
      field(finish_match(new_match(text("bot:%s/old.so | bot:%s/new.so", rig.folder, rig.folder),
                                   "", "'games': <2>, 'isolation': <'shared'>")),
            "reasons"),
      "{'line': 2}");
}

/* The copy counts as a build folder, so its daemon uses the runner beside it. */
static void test_runner_upgraded(void)
{
  const char *match;

  shell(0, "mkdir -p old/meson-info; cp \"$BUILD/oxod\" \"$BUILD/oxod-runner\" old; ln -s "
           "\"$BUILD/plugins\" old");
  rig_start_under("PATH=$PWD/old:$PATH exec");
  match = new_match(text("%s | bot:random", rogue("do=abort")), "",
                    "'games': <0>, 'isolation': <'sandbox'>, 'concurrency': <1>");
  await_played(match);
  shell(0, "cp /bin/false new; mv new old/oxod-runner");
  for (uint64_t goal = number(call(match, "Match.Report", ""), "played") + 10;
       number(call(match, "Match.Report", ""), "played") < goal;)
    assert_like(property(match, "Error"), "");
  assert_like(
      field(finish_game(new_game("bot:random", "bot:random", "1", "'isolation': <'sandbox'>")),
            "reason"),
      "line");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/blame/a-suspended-runner-costs-a-shared-bot-nothing", test_shared_suspended);
  add_test("/blame/a-suspended-runner-costs-a-bot-in-a-process-nothing", test_runner_suspended);
  add_test("/blame/a-suspended-job-costs-a-sandboxed-bot-nothing", test_all_suspended);
  add_test("/blame/a-suspended-job-costs-a-bot-at-a-table-nothing", test_table_suspended);
  add_test("/blame/a-bot-that-hangs-still-loses-after-a-suspension", test_hang_after_suspension);
  add_test("/blame/a-suspended-daemon-costs-a-person-nothing", test_person_suspended);
  add_test("/blame/another-s-import-costs-a-person-nothing", test_person_during_import);
  add_test("/blame/sigterm-to-the-bots-first-scores-nothing", test_terminated);
  add_test("/blame/nor-if-an-engine-catches-it-and-exits", test_terminated_tidily);
  add_test("/blame/a-sandboxed-engine-s-missing-file-scores-nothing", test_sandboxed_file_missing);
  add_test("/blame/a-sandboxed-engine-being-rewritten-scores-nothing",
           test_sandboxed_file_rewritten);
  add_test("/blame/an-engine-being-rewritten-scores-nothing", test_file_rewritten);
  add_test("/blame/a-sandboxed-engine-cannot-pass-its-exit-off-as-the-machine-s",
           test_own_exit_in_sandbox);
  add_test("/blame/a-bot-that-cannot-start-is-not-bot-best", test_broken_best);
  add_test("/blame/install-says-when-a-bot-becomes-bot-best", test_takeover);
  add_bare_test("/blame/two-builds-that-use-gobject-both-play", test_two_gobject_builds);
  add_bare_test("/blame/a-match-goes-on-when-the-runner-is-upgraded", test_runner_upgraded);
  return g_test_run();
}
