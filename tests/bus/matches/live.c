/* A match's games while they are being played. */
#include "matches.h"

#define LIVE "* Live *"

/* Game 1 stays at a1 b1 and X's move, which has an evaluation, while O thinks. */
static const char *start_stuck_match(const char *options)
{
  return new_match(
      text("%s | %s", thinker("a", "scores=-2.5,comment=hm"), rogue("do=sleep,ms=90000")), "5",
      text("'openings': <['a1 b1']>, 'concurrency': <1>, %s", options));
}

static GVariant *await_third_move(const char *match)
{
  UNTIL(g_pattern_match_simple("*'turn': <'O'>*", show(call(match, "Match.ListLive", ""))));
  return item(call(match, "Match.ListLive", ""), 0);
}

static void test_a_game_has_its_players_moves_and_board(void)
{
  GVariant *game = await_third_move(start_stuck_match("'move-time': <0>"));

  assert_field(game, "number", "1");
  assert_field(game, "x", "bot:a");
  assert_like(field(game, "moves"), "a1 b1 ??");
  assert_like(field(game, "board"), "['XO*', *]");
  assert_length(entry(game, "time-left"), 0);
}

static void test_a_game_has_its_last_evaluation(void)
{
  GVariant *game = await_third_move(start_stuck_match("'move-time': <0>"));

  assert_field(entry(game, "evaluation"), "score", "-2.5");
  assert_field(entry(game, "evaluation"), "comment", "hm");
  assert_field(entry(game, "latest-evaluations"), "X", show(entry(game, "evaluation")));
}

static void test_only_the_mover_s_clock_runs(void)
{
  const char *match = start_stuck_match("'game-time': <600000>");
  GVariant *before = entry(await_third_move(match), "time-left");

  UNTIL(number(entry(await_third_move(match), "time-left"), "O") < number(before, "O"));
  assert_field(entry(await_third_move(match), "time-left"), "X", field(before, "X"));
}

static void test_each_lane_has_a_game_in_order(void)
{
  const char *stuck = rogue("do=sleep,ms=90000");
  const char *match =
      new_match(text("%s | %s", stuck, stuck), "", "'move-time': <0>, 'concurrency': <3>");

  UNTIL(g_variant_n_children(call(match, "Match.ListLive", "")) == 3);
  assert_reply(match, "Match.ListLive", "", "*'number': <*1>*'number': <*2>*'number': <*3>*");
}

static void test_a_paused_match_has_none(void)
{
  const char *match = start_stuck_match("'move-time': <0>");

  await_third_move(match);
  call(match, "Match.Pause", "");
  assert_length(call(match, "Match.ListLive", ""), 0);
}

static void test_a_watcher_is_sent_a_game_that_stands_still(void)
{
  const char *match = start_stuck_match("'move-time': <0>");

  await_third_move(match);
  assert_signals(LIVE, 0);
  call(match, "Match.Watch", "");
  UNTIL(count_signals(text("%s Live *'moves': <'a1 b1 *'>*", match)) == 1);
}

static const char *start_endless_match(void)
{
  return new_match("bot:random | bot:random", "gomoku",
                   "'games': <0>, 'concurrency': <1>, 'isolation': <'process'>");
}

/* A second match is the clock: it takes the timer that many rounds to send its signals. */
static void assert_is_silent(const char *match)
{
  const char *own = text("%s Live *", match), *other = start_endless_match();
  unsigned count = count_signals(own);

  call(other, "Match.Watch", "");
  UNTIL(count_signals(text("%s Live *", other)) >= 3);
  assert_signals(own, count);
}

static void test_unwatch_ends_the_signals(void)
{
  const char *match = start_endless_match();

  call(match, "Match.Watch", "");
  call(match, "Match.Watch", "");
  UNTIL(count_signals(LIVE) > 0);
  call(match, "Match.Unwatch", "");
  assert_is_silent(match);
}

static void test_leaving_the_bus_ends_the_signals(void)
{
  const char *match = start_endless_match();
  g_autoptr(GDBusConnection) watcher = rig_connect();
  const char *name = text("%s", g_dbus_connection_get_unique_name(watcher));

  send_call(watcher, match, "Match.Watch", "");
  UNTIL(count_signals(LIVE) > 0);
  g_dbus_connection_close_sync(watcher, NULL, NULL);
  UNTIL(strstr(shell(0, "busctl --user list --no-legend"), text("%s ", name)) == NULL);
  call(match, "Match.ListLive", "");
  assert_is_silent(match);
}

static void test_a_watched_match_can_be_deleted(void)
{
  const char *match = start_endless_match();

  call(match, "Match.Watch", "");
  UNTIL(count_signals(LIVE) > 0);
  call(match, "Match.Cancel", "");
  call(match, "Match.Delete", "");
  assert_is_silent(match);
}

/* A slow machine only sends fewer. */
static void test_quick_games_do_not_flood_the_bus(void)
{
  const char *match = start_endless_match();
  int64_t began = g_get_monotonic_time();

  call(match, "Match.Watch", "");
  UNTIL(count_signals(LIVE) >= 5);
  g_assert_cmpint(g_get_monotonic_time() - began, >=, 4 * 100 * G_TIME_SPAN_MILLISECOND);
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/live/a-game-has-its-players-moves-and-board",
           test_a_game_has_its_players_moves_and_board);
  add_test("/live/a-game-has-its-last-evaluation", test_a_game_has_its_last_evaluation);
  add_test("/live/only-the-mover-s-clock-runs", test_only_the_mover_s_clock_runs);
  add_test("/live/each-lane-has-a-game-in-order", test_each_lane_has_a_game_in_order);
  add_test("/live/a-paused-match-has-none", test_a_paused_match_has_none);
  add_test("/live/a-watcher-is-sent-a-game-that-stands-still",
           test_a_watcher_is_sent_a_game_that_stands_still);
  add_test("/live/unwatch-ends-the-signals", test_unwatch_ends_the_signals);
  add_test("/live/leaving-the-bus-ends-the-signals", test_leaving_the_bus_ends_the_signals);
  add_test("/live/a-watched-match-can-be-deleted", test_a_watched_match_can_be_deleted);
  add_test("/live/quick-games-do-not-flood-the-bus", test_quick_games_do_not_flood_the_bus);
  return g_test_run();
}
