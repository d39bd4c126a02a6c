/* What a report says of the set-up, the openings and the bots' efforts. */
#include "matches.h"

#define RANDOMS "bot:random | bot:random"

static void test_the_options_have_the_defaults_that_shape_the_games(void)
{
  GVariant *options = entry(run_match(TWO_BOTS, "", "'seed': <3>, 'resign-score': <9>"), "options");

  assert_field(options, "seed", "3");
  assert_field(options, "games", "100");
  assert_field(options, "move-time", "1000");
  assert_field(options, "margin", "100");
  assert_field(options, "resign-moves", "3");
}

static void test_a_game_s_clock_brings_no_limit_on_a_move(void)
{
  assert_lacks(entry(run_match(TWO_BOTS, "", "'games': <2>, 'game-time': <60000>"), "options"),
               "move-time");
}

static void test_many_openings_are_only_counted(void)
{
  g_autoptr(GString) openings = g_string_new("'a1'");
  GVariant *report;

  for (int i = 1; i < 30000; i++)
    g_string_append(openings, ", 'b2'");
  report = run_match(TWO_BOTS, "", text("'games': <2>, 'openings': <[%s]>", openings->str));
  assert_field(report, "opening-count", "30000");
  assert_lacks(entry(report, "options"), "openings");
}

/* On this board X wins if it starts with b1. After a1 b1 it is a draw. */
#define TINY "3x1,k=2"

static void test_the_first_mover_s_score_is_x_s(void)
{
  GVariant *report = run_match(RANDOMS, TINY, "'games': <4>, 'openings': <['b1', 'a1 b1']>");

  assert_field(report, "first-mover", "0.75");
}

static void test_only_one_sided_openings_are_listed(void)
{
  GVariant *report = run_match(RANDOMS, TINY, "'games': <8>, 'openings': <['a1 b1', 'b1']>");
  GVariant *opening = item(entry(report, "openings"), 0);

  assert_length(entry(report, "openings"), 1);
  assert_field(opening, "number", "2");
  assert_field(opening, "moves", "b1");
  assert_field(opening, "x-wins", "4");
  assert_field(opening, "first-mover", "1.0");
}

static void test_a_mean_depth_is_of_the_moves_that_have_one(void)
{
  GVariant *report =
      run_match(text("%s | bot:perfect", thinker("a", "scores=none/1")), "", "'games': <4>");
  GVariant *thinker = item(entry(report, "standings"), 1);

  assert_field(thinker, "name", "bot:a");
  assert_field(thinker, "mean-depth", "4.0");
}

static void test_a_mean_time_is_each_bot_s_own(void)
{
  GVariant *report = run_match(text("bot:perfect | %s", rogue("do=sleep,ms=30")), "",
                               "'games': <2>, 'seed': <1>, 'move-time': <0>");
  GVariant *sleeper = item(entry(report, "standings"), 1);

  assert_like(field(sleeper, "name"), "bot:rogue*");
  g_assert_cmpfloat(double_of(sleeper, "mean-time"), >=, 30);
  assert_lacks(sleeper, "mean-depth");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/report/the-options-have-the-defaults-that-shape-the-games",
           test_the_options_have_the_defaults_that_shape_the_games);
  add_test("/report/a-game-s-clock-brings-no-limit-on-a-move",
           test_a_game_s_clock_brings_no_limit_on_a_move);
  add_test("/report/many-openings-are-only-counted", test_many_openings_are_only_counted);
  add_test("/report/the-first-mover-s-score-is-x-s", test_the_first_mover_s_score_is_x_s);
  add_test("/report/only-one-sided-openings-are-listed", test_only_one_sided_openings_are_listed);
  add_test("/report/a-mean-depth-is-of-the-moves-that-have-one",
           test_a_mean_depth_is_of_the_moves_that_have_one);
  add_test("/report/a-mean-time-is-each-bot-s-own", test_a_mean_time_is_each_bot_s_own);
  return g_test_run();
}
