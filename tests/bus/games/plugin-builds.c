/* A game plugin that is rebuilt, removed or faulty. See tests/plugins/odd.c for the game. */
#include "rig.h"

#define INSTALLED "data/oxod/plugins/odd.so"
#define BARRED "*this build of it crashed or hung inside oxod, and is not loaded again*"
#define RANDOM_BOTS "bot:random | bot:random"

static void restart(void)
{
  rig_stop(SIGTERM);
  rig_start();
}

static void remove_plugin_and_copies(void)
{
  rig_stop(SIGTERM);
  shell(0, "rm -r " INSTALLED " state/oxod/plugins.d");
  rig_start();
}

static void test_a_game_keeps_the_build_that_it_began_with(void)
{
  const char *old, *new;

  install_plugin("odd", "odd");
  old = new_game("a", "b", "odd", "");
  install_plugin("odd-second-build", "odd");
  new = new_game("a", "b", "odd", "");
  restart();

  assert_reply(new, "Game.Play", "0, 0", "won");
  assert_reply(old, "Game.Play", "0, 0", "in-progress");
  assert_reply(old, "Game.Play", "2, 2", "won");
}

static void test_a_game_against_a_bot_goes_on_once_the_plugin_has_gone(void)
{
  const char *game;

  install_plugin("odd", "odd");
  game = new_game("a", "bot:greedy", "odd", "");
  remove_plugin_and_copies();

  assert_refused(ROOT, "Manager.NewGame", "'a', 'b', 'odd', {}",
                 "InvalidArgs: Unknown rule 'odd'*");
  play(game, "a1");
  assert_field(finish_game(game), "moves", "a1 c3");
}

static void test_scores_can_be_asked_for_once_the_plugin_has_gone(void)
{
  install_plugin("odd", "odd");
  play(new_game("a", "b", "odd,fast", ""), "c3");
  remove_plugin_and_copies();
  assert_reply(SCORES, "Scoreboard.GetScore", "'a', 'ODD,fast'", "(1, 0, 0)");
}

/* A fault that can be taken away pauses it before its first game. */
static void test_a_match_resumes_once_the_plugin_has_gone(void)
{
  const char *options = "'games': <20>, 'seed': <4>";
  const char *whole, *paused;

  install_plugin("odd", "odd");
  whole = new_match(RANDOM_BOTS, "odd", options);
  finish_match(whole);
  spit("trigger", "");
  paused =
      new_match(RANDOM_BOTS, text("odd,fault=nobody,at=1,trigger=%s/trigger", rig.folder), options);
  UNTIL(g_str_equal(property(paused, "State"), "paused"));
  shell(0, "rm trigger");
  remove_plugin_and_copies();

  call(paused, "Match.Resume", "");
  assert_field(finish_match(paused), "played", "20");
  assert_text(moves_of(paused), moves_of(whole));
}

static void test_a_build_goes_with_its_last_game(void)
{
  const char *count = "sqlite3 state/oxod/oxod.db 'SELECT count(*) FROM builds'";
  const char *game;

  install_plugin("odd", "odd");
  game = new_game("a", "b", "odd", "");
  play(game, "c3");
  restart();
  assert_text(shell(0, count), "1\n");

  call(game, "Game.Delete", "");
  UNTIL(g_str_equal(shell(0, "sqlite3 state/oxod/oxod.db 'SELECT count(*) FROM games'"), "0\n"));
  restart();
  assert_text(shell(0, count), "0\n");
}

static void test_nonsense_aborts_a_game(void)
{
  const char *game;

  install_plugin("odd", "odd");
  game = new_game("a", "b", "odd,fault=bad-mark", "");
  play(game, "a1 b1");
  restart();
  assert_property(game, "Status", "aborted");
  assert_field(call(game, "Game.GetRecord", ""), "detail",
               "The game plugin 'odd,fault=bad-mark' put something that is no OxoMark in a cell");
}

static void test_a_crash_in_a_bot_s_search_aborts_a_game(void)
{
  GVariant *record;

  install_plugin("odd", "odd");
  record = finish_game(new_game("bot:mcts", "b", "odd,fault=crash,at=1", ""));
  assert_field(record, "status", "aborted");
  assert_like(field(record, "detail"), "The game plugin 'odd' crashed: *");
}

static void test_a_slow_listener_does_not_get_a_game_barred(void)
{
  install_plugin("slow-listener", "slow");
  send_call(rig.connection, ROOT, "Manager.ReloadPlugins", "");
  UNTIL(g_file_test("loading", G_FILE_TEST_EXISTS));
  assert_property(new_game("a", "b", "reversi", ""), "Status", "in-progress");
}

static void test_a_slow_plugin_costs_no_bot_its_time(void)
{
  const char *options = "'games': <2>, 'move-time': <600>, 'seed': <1>";

  install_plugin("odd", "odd");
  assert_field(finish_match(new_match(RANDOM_BOTS, "odd,fault=slow,at=1", options)), "reasons",
               "{'count': 2}");
}

static void test_nonsense_in_a_search_proves_nothing(void)
{
  install_plugin("odd", "odd");
  assert_refused(ROOT, "Manager.Analyze", "'odd,fault=nobody,at=1', '', 'perfect', {}",
                 "BadGame: *returned neither X, O nor oxo_end() from play()");
}

static void test_nonsense_in_an_undo_aborts_a_game(void)
{
  const char *game;

  install_plugin("odd-wrong-undo", "odd");
  game = new_game("a", "b", "odd,fault=bad-undo,at=1", "");
  play(game, "a1");
  call(game, "Game.Undo", "");
  assert_property(game, "Status", "aborted");
}

static void test_a_game_that_nonsense_aborted_can_be_imported(void)
{
  const char *game;

  install_plugin("odd", "odd");
  game = new_game("a", "b", "odd,fault=nobody,at=1", "");
  play(game, "a1");
  shell(0, "oxoctl export 1 -o game.json; oxoctl import game.json");
  assert_property(ROOT "/games/2", "Status", "aborted");
}

typedef struct {
  const char *name, *players, *fault, *error;
} Trouble;

static const Trouble troubles[] = {
    {"nonsense", RANDOM_BOTS, "overrun", "*wrote outside its cells, or past its state_size"},
    {"a-crash", RANDOM_BOTS, "crash", "The game plugin 'odd' crashed: *"},
    {"a-crash-in-a-search", "bot:mcts | bot:mcts", "crash", "The game plugin 'odd' crashed: *"},
    {"a-hang", RANDOM_BOTS, "hang", "The game plugin 'odd' hung: *"},
    {"a-hang-in-a-search", "bot:mcts | bot:mcts", "hang", "The game plugin 'odd' hung: *"},
};

static void test_a_match_pauses_and_blames_no_bot_for(const void *data)
{
  const Trouble *trouble = data;
  const char *match;

  install_plugin("odd", "odd");
  match = new_match(trouble->players, text("odd,fault=%s,at=1", trouble->fault),
                    "'move-time': <100>, 'concurrency': <1>");
  UNTIL(g_str_equal(property(match, "State"), "paused"));
  assert_like(property(match, "Error"), trouble->error);
  assert_property(match, "Played", "0");
}

static void await_daemon_s_end(void)
{
  g_subprocess_wait(rig.daemon, NULL, NULL);
  rig_stop(SIGKILL);
}

/* It is fine until the next start, which replays it since its clock is running. */
static const char *bring_down_the_next_start(const char *fault)
{
  const char *game;

  install_plugin("odd", "odd");
  game = new_game("a", "b", text("odd,fault=%s,at=1,trigger=%s/trigger", fault, rig.folder),
                  "'moves': <'a1'>, 'time-persons': <true>, 'game-time': <900000>");
  rig_stop(SIGTERM);
  spit("trigger", "");
  assert_like(shell(0, "oxod || true"), "*The game plugin 'odd' *: `oxoctl plugin check` may*");
  rig_start();
  return game;
}

static const char *const deaths[] = {"crash", "exit", "hang"};

static void test_the_daemon_starts_again_after(const void *fault)
{
  const char *game = bring_down_the_next_start(fault);

  assert_refused(game, "Game.Play", "1, 1", "Unsupported: Game 1 cannot be opened. " BARRED);
  assert_like(field(plugin_named("odd"), "error"), BARRED);
  assert_field(item(call(ROOT, "Manager.ListGames", "{}"), 0), "moves", "a1");
  assert_property(new_game("a", "b", "reversi", ""), "Status", "in-progress");
}

static void test_a_reload_gives_a_barred_build_another_try(void)
{
  const char *game = bring_down_the_next_start("crash");

  shell(0, "rm trigger");
  call(ROOT, "Manager.ReloadPlugins", "");
  assert_reply(game, "Game.Play", "1, 1", "in-progress");
}

static void test_a_game_of_a_barred_build_can_be_deleted(void)
{
  call(bring_down_the_next_start("crash"), "Game.Delete", "");
  assert_reply(ROOT, "Manager.ListGames", "{}", "[]");
}

static void test_a_new_build_is_not_barred(void)
{
  install_plugin("odd", "odd");
  send_call(rig.connection, new_game("a", "b", "odd,fault=crash,at=1", ""), "Game.Play", "1, 1");
  await_daemon_s_end();
  rig_start();
  assert_refused(ROOT, "Manager.NewGame", "'a', 'b', 'odd', {}", "BadGame: " BARRED);

  install_plugin("odd-second-build", "odd");
  assert_reply(new_game("a", "b", "odd", ""), "Game.Play", "0, 0", "won");
}

/* Two crashes of its own would disable the listener. */
static void test_a_crash_in_a_listener_s_replay_is_not_the_listener_s(void)
{
  const char *rules = text("odd,fault=crash,at=1,trigger=%s/trigger", rig.folder);

  install_plugin("odd", "odd");
  install_plugin("replayer", "replayer");
  call(ROOT, "Manager.ReloadPlugins", "");
  send_call(rig.connection, new_game("a", "b", rules, ""), "Game.Play", "2, 2");
  await_daemon_s_end();
  shell(0, "rm state/oxod/barred.d/* && ! oxod");

  rig_start();
  UNTIL(g_file_test("replayed", G_FILE_TEST_EXISTS) ||
        value_of(plugin_named("replayer"), "error") != NULL);
  g_assert_null(value_of(plugin_named("replayer"), "error"));
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  for (size_t i = 0; i < G_N_ELEMENTS(troubles); i++)
    add_case("/plugin-builds/a-match-pauses-and-blames-no-bot-for", troubles[i].name,
             test_a_match_pauses_and_blames_no_bot_for, &troubles[i]);
  for (size_t i = 0; i < G_N_ELEMENTS(deaths); i++)
    add_case("/plugin-builds/the-daemon-starts-again-after", deaths[i],
             test_the_daemon_starts_again_after, deaths[i]);
  add_test("/plugin-builds/a-game-keeps-the-build-that-it-began-with",
           test_a_game_keeps_the_build_that_it_began_with);
  add_test("/plugin-builds/a-game-against-a-bot-goes-on-once-the-plugin-has-gone",
           test_a_game_against_a_bot_goes_on_once_the_plugin_has_gone);
  add_test("/plugin-builds/scores-can-be-asked-for-once-the-plugin-has-gone",
           test_scores_can_be_asked_for_once_the_plugin_has_gone);
  add_test("/plugin-builds/a-match-resumes-once-the-plugin-has-gone",
           test_a_match_resumes_once_the_plugin_has_gone);
  add_test("/plugin-builds/a-build-goes-with-its-last-game", test_a_build_goes_with_its_last_game);
  add_test("/plugin-builds/nonsense-aborts-a-game", test_nonsense_aborts_a_game);
  add_test("/plugin-builds/a-reload-gives-a-barred-build-another-try",
           test_a_reload_gives_a_barred_build_another_try);
  add_test("/plugin-builds/a-game-of-a-barred-build-can-be-deleted",
           test_a_game_of_a_barred_build_can_be_deleted);
  add_test("/plugin-builds/a-new-build-is-not-barred", test_a_new_build_is_not_barred);
  add_test("/plugin-builds/a-crash-in-a-bot-s-search-aborts-a-game",
           test_a_crash_in_a_bot_s_search_aborts_a_game);
  add_test("/plugin-builds/a-slow-listener-does-not-get-a-game-barred",
           test_a_slow_listener_does_not_get_a_game_barred);
  add_test("/plugin-builds/a-crash-in-a-listener-s-replay-is-not-the-listener-s",
           test_a_crash_in_a_listener_s_replay_is_not_the_listener_s);
  add_test("/plugin-builds/a-slow-plugin-costs-no-bot-its-time",
           test_a_slow_plugin_costs_no_bot_its_time);
  add_test("/plugin-builds/nonsense-in-a-search-proves-nothing",
           test_nonsense_in_a_search_proves_nothing);
  add_test("/plugin-builds/nonsense-in-an-undo-aborts-a-game",
           test_nonsense_in_an_undo_aborts_a_game);
  add_test("/plugin-builds/a-game-that-nonsense-aborted-can-be-imported",
           test_a_game_that_nonsense_aborted_can_be_imported);
  return g_test_run();
}
