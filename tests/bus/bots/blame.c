/* What happens to a player through no fault of its own loses it no game. */
#include "outcomes.h"

#define SUSPENSION_US (1600 * G_TIME_SPAN_MILLISECOND) /* longer than a move may take */
#define SIGNAL_GAP_US (60 * G_TIME_SPAN_MILLISECOND)
#define THINKER "do=sleep,ms=150"

typedef struct {
  const char *name;
  const char *isolation;
  Generation first, last;
} Suspension;

static const Suspension suspensions[] = {
    {"a-suspended-runner-costs-a-shared-bot-nothing", "shared", RUNNERS, RUNNERS},
    {"a-suspended-runner-costs-a-bot-in-a-process-nothing", "process", RUNNERS, RUNNERS},
    {"a-suspended-job-costs-a-sandboxed-bot-nothing", "sandbox", DAEMON, BOTS},
};

typedef struct {
  const char *name;
  const char *isolation;
  const char *command; /* spoils the engine's file */
} Absence;

static const Absence absences[] = {
    {"a-sandboxed-engine-s-missing-file-scores-nothing", "sandbox", "rm box/run"},
    {"a-sandboxed-engine-being-rewritten-scores-nothing", "sandbox", ": > box/run"},
    {"an-engine-being-rewritten-scores-nothing", "process", ": > box/run"},
};

/* Suspends the generations from `first` to `last`, as a scheduler would. */
static void suspend(Generation first, Generation last)
{
  for (int generation = first; generation <= (int) last; generation++)
    signal_generation(generation, SIGSTOP);
  g_usleep(SUSPENSION_US);
  for (int generation = last; generation >= (int) first; generation--)
    signal_generation(generation, SIGCONT);
}

/* The suspension comes in the second pair of games. */
static void check_suspension(const void *data)
{
  const Suspension *suspension = data;
  const char *match = new_match(
      text("%s | %s", rogue(THINKER), rogue(THINKER)), "2",
      text("'games': <4>, 'concurrency': <1>, 'isolation': <'%s'>", suspension->isolation));

  UNTIL(count_played(match) > 0);
  suspend(suspension->first, suspension->last);
  assert_field(finish_match(match), "reasons", "{'line': 4}");
}

static void test_a_suspended_job_costs_a_bot_at_a_table_nothing(void)
{
  const char *game = new_game(rogue(THINKER), rogue(THINKER), "1x8,k=8", "");

  UNTIL(count_signals("* Moved *") >= 3);
  suspend(DAEMON, BOTS);
  assert_field(finish_game(game), "reason", "board-full");
}

static void test_a_bot_that_hangs_still_loses_after_a_suspension(void)
{
  const char *game = new_game(rogue("do=loop,at=2"), "bot:random", "", "'move-time': <500>");

  UNTIL(count_signals("* Moved *") == 2);
  suspend(RUNNERS, BOTS);
  assert_forfeit(finish_game(game), "time",
                 "bot:rogue: it had no move after * ms; its limit was 500 ms, *");
}

static void test_a_suspended_daemon_costs_a_person_nothing(void)
{
  const char *game = new_game("ann", "bo", "", "'time-persons': <true>, 'move-time': <1200>");

  suspend(DAEMON, DAEMON);
  assert_reply(game, "Game.Play", "0, 0", "in-progress");
}

static void test_another_s_import_costs_a_person_nothing(void)
{
  GVariant *arguments = g_variant_new("(sa{sv})", json_games(SLOW_SIZE(100000)), NULL);
  const char *game = new_game("ann", "bo", "", "'time-persons': <true>, 'move-time': <1000>");
  Pending *import = begin_call_with(ROOT, "Manager.Import", arguments);
  Pending *move = begin_other_call(game, "Game.Play", "0, 0");

  assert_text(show(end_call(move)), "in-progress");
  end_call(import);
}

/* Ends a job as a scheduler may, from the bots upward, while `player` is in a match and in a game
 * with a person. Returns that game, once the daemon has been started again. */
static const char *terminate_bots_first(const char *player)
{
  const char *match = new_match(text("%s | %s", player, rogue("do=sleep,ms=20")), "gomoku",
                                "'games': <0>, 'concurrency': <1>, " NO_TIME_LIMIT ", "
                                "'openings': <['a1 a3 b1 b3 c1 c3 d1 d3']>");
  const char *game = new_game(player, "ann", "gomoku", NO_TIME_LIMIT);

  call(game, "Game.Wait", "''");
  /* The match has a runner and two bots, and the game has a runner and one. */
  UNTIL(g_str_equal(property(match, "State"), "running") && count_processes() >= 5);
  signal_generation(BOTS, SIGTERM);
  g_usleep(SIGNAL_GAP_US);
  signal_generation(RUNNERS, SIGTERM);
  rig_stop(SIGTERM);
  rig_start();
  return game;
}

static void test_sigterm_to_the_bots_first_scores_nothing(void)
{
  const char *game = terminate_bots_first(engine("cr"));

  assert_property(game, "Status", "in-progress");
  assert_reply(ROOT, "Manager.ListGames", "{'after-sequence': <0>, 'reason': <'crash'>}", "[]");
}

static void test_sigterm_that_an_engine_turns_into_an_exit_scores_nothing(void)
{
  const char *tidy = script_engine("tidy", "trap 'exit 0' TERM\n"
                                           "exec 3<&0\n"
                                           "./engine <&3 &\n"
                                           "wait\n"
                                           "exit 0");
  const char *game = terminate_bots_first(tidy);

  assert_property(game, "Status", "in-progress");
  assert_reply(ROOT, "Manager.ListGames", "{'after-sequence': <0>, 'reason': <'crash'>}", "[]");
}

/* The engine is replaced while ann thinks. Its move is then tried again until it is back. */
static void check_absence(const void *data)
{
  const Absence *absence = data;
  const char *spec = script_engine("box", "");
  const char *game =
      new_game("ann", spec, "gomoku", text("'isolation': <'%s'>", absence->isolation));

  shell(0, "cp -p box/run kept");
  shell(0, absence->command);
  play(game, "h8");
  assert_move_is_put_off(game);
  shell(0, "mv kept box/run");
  assert_reply(game, "Game.Wait", "''", "('in-progress', 'X')");
}

/* Before the engine runs, descriptor 5 is how the sandbox tells the runner that it could not. */
static void test_a_sandboxed_engine_cannot_pass_its_exit_off_as_the_machine_s(void)
{
  const char *spec = script_engine("box", "echo 1 >&5\n"
                                          "exit 127");

  assert_forfeit(finish_game(new_game(spec, "ann", "gomoku", SANDBOX)), "crash",
                 "engine:run: while starting, it exited with status 127*");
}

/* The copy counts as a build folder, so its daemon uses the runner beside it. The rogue dies in
 * every game, so each game needs a new sandbox, which holds the runner's program. */
static void test_sandboxes_are_still_made_when_the_runner_is_upgraded(void)
{
  const char *match;

  shell(0, "mkdir -p old/meson-info\n"
           "cp \"$BUILD/oxod\" \"$BUILD/oxod-runner\" old\n"
           "ln -s \"$BUILD/plugins\" old");
  rig_start_under("PATH=$PWD/old:$PATH exec");
  match = new_match(text("%s | bot:random", rogue("do=abort")), "",
                    "'games': <0>, 'concurrency': <1>, " SANDBOX);
  UNTIL(count_played(match) > 0);
  shell(0, "cp /bin/false new\n"
           "mv new old/oxod-runner");
  assert_match_goes_on(match, 10);
  assert_played_out(finish_game(new_game("bot:random", "bot:random", "1", SANDBOX)));
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  for (size_t i = 0; i < G_N_ELEMENTS(suspensions); i++)
    add_case("/blame", suspensions[i].name, check_suspension, &suspensions[i]);
  for (size_t i = 0; i < G_N_ELEMENTS(absences); i++)
    add_case("/blame", absences[i].name, check_absence, &absences[i]);
  add_test("/blame/a-suspended-job-costs-a-bot-at-a-table-nothing",
           test_a_suspended_job_costs_a_bot_at_a_table_nothing);
  add_test("/blame/a-bot-that-hangs-still-loses-after-a-suspension",
           test_a_bot_that_hangs_still_loses_after_a_suspension);
  add_test("/blame/a-suspended-daemon-costs-a-person-nothing",
           test_a_suspended_daemon_costs_a_person_nothing);
  add_test("/blame/another-s-import-costs-a-person-nothing",
           test_another_s_import_costs_a_person_nothing);
  add_test("/blame/sigterm-to-the-bots-first-scores-nothing",
           test_sigterm_to_the_bots_first_scores_nothing);
  add_test("/blame/sigterm-that-an-engine-turns-into-an-exit-scores-nothing",
           test_sigterm_that_an_engine_turns_into_an_exit_scores_nothing);
  add_test("/blame/a-sandboxed-engine-cannot-pass-its-exit-off-as-the-machine-s",
           test_a_sandboxed_engine_cannot_pass_its_exit_off_as_the_machine_s);
  add_bare_test("/blame/sandboxes-are-still-made-when-the-runner-is-upgraded",
                test_sandboxes_are_still_made_when_the_runner_is_upgraded);
  return g_test_run();
}
