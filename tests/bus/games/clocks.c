/* Clocks in a game: whom they bind, and what a move and an Undo do to them. */
#include "rig.h"

/* In milliseconds. The increment is the larger, so that no time used can be mistaken for it. */
#define GAME_TIME 60000
#define INCREMENT 100000

/* When the test's game was asked for. No side can have used more time than has passed since. */
static int64_t began;

static const char *timed_game(const char *x, const char *o)
{
  began = g_get_monotonic_time();
  return new_game(
      x, o, "",
      text("'game-time': <%d>, 'increment': <%d>, 'time-persons': <true>", GAME_TIME, INCREMENT));
}

static uint64_t time_left(const char *game, const char *mark)
{
  GVariant *clocks = item(call(game, "Properties.Get", "'org.oxod.Oxo1.Game', 'TimeLeft'"), 0);

  return number(clocks, mark);
}

/* Checks that a side has `given` milliseconds, less what it can have used. */
#define assert_clock(game, mark, given) check_clock(G_STRLOC, game, mark, given)

static void check_clock(const char *where, const char *game, const char *mark, int64_t given)
{
  int64_t left = (int64_t) time_left(game, mark);
  int64_t passed = (g_get_monotonic_time() - began) / G_TIME_SPAN_MILLISECOND + 1;

  rig_note_place(where);
  if (left > given || left < given - passed)
    rig_fail("wanted %s to have from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT
             " ms, and it has %" G_GINT64_FORMAT,
             mark, given - passed, given, left);
}

static void test_both_sides_start_with_the_game_time(void)
{
  assert_property(timed_game("a", "b"), "TimeLeft", "{'X': 60000, 'O': 60000}");
}

static void test_a_move_adds_the_increment(void)
{
  const char *game = timed_game("a", "b");

  play(game, "a1");
  assert_clock(game, "X", GAME_TIME + INCREMENT);
  g_assert_cmpuint(time_left(game, "O"), ==, GAME_TIME);

  play(game, "b1");
  assert_clock(game, "O", GAME_TIME + INCREMENT);
}

static void test_undo_takes_the_move_s_increment_back(void)
{
  const char *game = timed_game("a", "b");

  play(game, "a1");
  assert_clock(game, "X", GAME_TIME + INCREMENT);
  call(game, "Game.Undo", "");
  assert_clock(game, "X", GAME_TIME);
  assert_clock(game, "O", GAME_TIME);
}

static void test_undo_against_a_bot_takes_both_increments_back(void)
{
  const char *game = timed_game("a", "bot:random");

  play(game, "a1");
  call(game, "Game.Wait", "'X'");
  assert_clock(game, "O", GAME_TIME + INCREMENT);
  call(game, "Game.Undo", "");
  assert_clock(game, "X", GAME_TIME);
  assert_clock(game, "O", GAME_TIME);
}

static void test_a_timed_person_who_does_not_move_loses(void)
{
  GVariant *record =
      finish_game(new_game("a", "b", "", "'move-time': <20>, 'time-persons': <true>"));

  assert_field(record, "winner", "O");
  assert_field(record, "reason", "time");
}

static void test_a_bot_s_own_game_time_binds_only_that_bot(void)
{
  assert_property(new_game("a", "bot:random,@game-time=5000", "", ""), "TimeLeft", "{'O': 5000}");
}

static int64_t turn_started(const char *game)
{
  return g_ascii_strtoll(property(game, "TurnStarted"), NULL, 10);
}

static void test_turn_started_is_the_time_of_the_last_move(void)
{
  const char *game = new_game("a", "b", "", "");
  int64_t before = g_get_real_time();

  g_assert_cmpint(turn_started(game), <=, before);
  play(game, "a1");
  g_assert_cmpint(turn_started(game), >=, before);
  g_assert_cmpint(turn_started(game), <=, g_get_real_time());
  assert_signals("*PropertiesChanged*'TurnStarted'*", 1);
}

static void test_turn_started_is_0_once_the_game_is_over(void)
{
  const char *game = new_game("a", "b", "", "");

  call(game, "Game.Abort", "");
  assert_property(game, "TurnStarted", "0");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/clock/both-sides-start-with-the-game-time", test_both_sides_start_with_the_game_time);
  add_test("/clock/a-move-adds-the-increment", test_a_move_adds_the_increment);
  add_test("/clock/undo-takes-the-move-s-increment-back",
           test_undo_takes_the_move_s_increment_back);
  add_test("/clock/undo-against-a-bot-takes-both-increments-back",
           test_undo_against_a_bot_takes_both_increments_back);
  add_test("/clock/a-timed-person-who-does-not-move-loses",
           test_a_timed_person_who_does_not_move_loses);
  add_test("/clock/a-bot-s-own-game-time-binds-only-that-bot",
           test_a_bot_s_own_game_time_binds_only_that_bot);
  add_test("/clock/turn-started-is-the-time-of-the-last-move",
           test_turn_started_is_the_time_of_the_last_move);
  add_test("/clock/turn-started-is-0-once-the-game-is-over",
           test_turn_started_is_0_once_the_game_is_over);
  return g_test_run();
}
