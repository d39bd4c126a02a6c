/* Asking a bot what it would do: Game.Hint and Manager.Analyze. */
#include "positions.h"
#include "rig.h"

static void play_the_hint(const char *game)
{
  GVariant *cell = call(game, "Game.Hint", "");

  call(game, "Game.Play", text("%s, %s", show(item(cell, 0)), show(item(cell, 1))));
}

static void test_following_hints_draws_against_the_best_bot(void)
{
  const char *game = new_game("bot:best", "alice", "", "");
  GVariant *record;

  for (int move = 0; move < 4; move++) {
    call(game, "Game.Wait", "'O'");
    play_the_hint(game);
  }
  record = finish_game(game);
  assert_field(record, "status", "draw");
  assert_field(record, "hints", "4");
}

static void test_an_undone_hint_still_counts(void)
{
  const char *game = new_game("alice", "bob", "", "");
  GVariant *record;

  play_the_hint(game);
  call(game, "Game.Undo", "");
  play_the_hint(game);
  call(game, "Game.Resign", "''");
  record = finish_game(game);
  assert_field(record, "hints", "2");
  assert_field(record, "undos", "1");
}

static void keep_result(G_GNUC_UNUSED GObject *connection, GAsyncResult *result, void *data)
{
  GAsyncResult **kept = data;

  *kept = g_object_ref(result);
}

/* The bot thinks for all its time under these rules. */
static const char *game_with_slow_hints(void)
{
  return new_game("alice", "bob", "connect4", "'moves': <'d'>, 'move-time': <100>");
}

/* Holds the daemon, so that it finds the Hint together with the calls that are sent next. The rig's
 * begin_call() will not do, since it takes only a reply that is no error. */
static void begin_held_hint(const char *game, GAsyncResult **result)
{
  rig_hold();
  g_dbus_connection_call(rig.connection, "org.oxod.Oxo1", game, "org.oxod.Oxo1.Game", "Hint", NULL,
                         NULL, G_DBUS_CALL_FLAGS_NONE, G_MAXINT, NULL, keep_result, result);
}

/* Returns its error in full, or "no error". */
static const char *end_held_hint(GAsyncResult **result)
{
  g_autoptr(GVariant) reply = NULL;
  g_autoptr(GError) error = NULL;

  rig_release();
  UNTIL(*result != NULL);
  reply = g_dbus_connection_call_finish(rig.connection, *result, &error);
  g_clear_object(result);
  return reply != NULL ? "no error" : text("%s", error->message);
}

#define POSITION_CHANGED                                                                           \
  "GDBus.Error:org.oxod.Oxo1.Error.WrongState: The position changed meanwhile: ask again"

static void test_a_hint_is_refused_if_a_move_is_made_meanwhile(void)
{
  const char *game = game_with_slow_hints();
  GAsyncResult *hint = NULL;

  begin_held_hint(game, &hint);
  send_call(rig.connection, game, "Game.Drop", "0");
  assert_text(end_held_hint(&hint), POSITION_CHANGED);
  assert_lacks(call(game, "Game.GetRecord", ""), "hints");
}

/* The number of moves is then as it was. */
static void test_a_hint_is_refused_if_a_move_is_replaced_meanwhile(void)
{
  const char *game = game_with_slow_hints();
  GAsyncResult *hint = NULL;

  begin_held_hint(game, &hint);
  send_call(rig.connection, game, "Game.Undo", "");
  send_call(rig.connection, game, "Game.Drop", "0");
  assert_text(end_held_hint(&hint), POSITION_CHANGED);
  assert_property(game, "MoveCount", "1");
}

static void test_analysis_proves_a_win(void)
{
  assert_field(call(ROOT, "Manager.Analyze", "'3', 'a1 b1', 'bot:perfect', {}"), "value", "win");
}

static void test_analysis_asks_the_best_bot_by_default(void)
{
  GVariant *analysis = call(ROOT, "Manager.Analyze", "'3', 'a1 a2 b1 b2', '', {}");

  assert_field(analysis, "bot", "bot:perfect");
  assert_field(analysis, "move", "c1");
}

static void test_analysis_that_runs_out_of_time_has_no_value(void)
{
  GVariant *analysis = call(ROOT, "Manager.Analyze",
                            "'connect4', '', 'perfect', {'move-time': <30>, 'margin': <9000>}");

  assert_field(analysis, "value", "unknown");
}

static void test_analysis_refuses_a_finished_game(void)
{
  assert_refused(ROOT, "Manager.Analyze", "'3', '" X_WINS "', '', {}",
                 "GameOver: Move 5 ends the game: stop before it");
}

static void test_analysis_reports_a_bot_that_crashes(void)
{
  assert_refused(ROOT, "Manager.Analyze", text("'3', '', '%s', {}", rogue("do=abort")),
                 "BadBot: bot:rogue gave no move: *SIGABRT*");
}

/* The caller leaves a Wait behind as well. */
static void test_analysis_stops_when_its_caller_leaves(void)
{
  g_autoptr(GDBusConnection) caller = rig_connect();
  const char *game = new_game("a", "b", "", "");

  UNTIL(count_processes() == 0);
  send_call(caller, ROOT, "Manager.Analyze", "'connect4', '', 'perfect', {'move-time': <600000>}");
  send_call(caller, game, "Game.Wait", "'end'");
  UNTIL(count_processes() > 0);
  g_dbus_connection_close_sync(caller, NULL, NULL);
  UNTIL(count_processes() == 0);
}

/* A process is also started just to look a bot up. This engine tells when it has got further. */
static void test_analysis_stops_an_engine_that_is_under_way(void)
{
  g_autoptr(GDBusConnection) caller = rig_connect();
  const char *thinker = script_engine("thinker", text("read start; echo OK; read next\n"
                                                      "touch '%s/asked'\n"
                                                      "exec sleep 600",
                                                      rig.folder));

  send_call(caller, ROOT, "Manager.Analyze",
            text("'gomoku', '', '%s', {'move-time': <600000>, 'start-time': <0>}", thinker));
  UNTIL(g_file_test("asked", G_FILE_TEST_EXISTS));
  g_dbus_connection_close_sync(caller, NULL, NULL);
  UNTIL(count_processes() == 0);
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/analysis/following-hints-draws-against-the-best-bot",
           test_following_hints_draws_against_the_best_bot);
  add_test("/analysis/an-undone-hint-still-counts", test_an_undone_hint_still_counts);
  add_test("/analysis/a-hint-is-refused-if-a-move-is-made-meanwhile",
           test_a_hint_is_refused_if_a_move_is_made_meanwhile);
  add_test("/analysis/a-hint-is-refused-if-a-move-is-replaced-meanwhile",
           test_a_hint_is_refused_if_a_move_is_replaced_meanwhile);
  add_test("/analysis/analysis-proves-a-win", test_analysis_proves_a_win);
  add_test("/analysis/analysis-asks-the-best-bot-by-default",
           test_analysis_asks_the_best_bot_by_default);
  add_test("/analysis/analysis-that-runs-out-of-time-has-no-value",
           test_analysis_that_runs_out_of_time_has_no_value);
  add_test("/analysis/analysis-refuses-a-finished-game", test_analysis_refuses_a_finished_game);
  add_test("/analysis/analysis-reports-a-bot-that-crashes",
           test_analysis_reports_a_bot_that_crashes);
  add_test("/analysis/analysis-stops-when-its-caller-leaves",
           test_analysis_stops_when_its_caller_leaves);
  add_test("/analysis/analysis-stops-an-engine-that-is-under-way",
           test_analysis_stops_an_engine_that_is_under_way);
  return g_test_run();
}
