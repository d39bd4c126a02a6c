/* The scoreboard's answers: scores, pages and ratings. */
#include "wins.h"

/* Under 1x1, ann wins two games and loses one. Under other rules she draws one. */
static void play_four_games(void)
{
  win("ann", "bo");
  win("ann", "cy");
  win("bo", "ann");
  play(new_game("ann", "bo", "1x2,k=2", ""), "a1 a2");
}

static GVariant *list(const char *rules, const char *options)
{
  return call(SCORES, "Scoreboard.List", text("'%s', {%s}", rules, options));
}

/* The only entry of a page of one. */
static GVariant *player_after(const char *rules, const char *name)
{
  GVariant *page = list(rules, text("'limit': <1>, 'after': <'%s'>", name));

  if (g_variant_n_children(page) != 1)
    FAIL("wanted one player after '%s', and got %s", name, show(page));
  return item(page, 0);
}

static double rating_of(const char *name, const char *rules)
{
  GVariant *players = list(rules, "");

  for (size_t i = 0; i < g_variant_n_children(players); i++)
    if (g_str_equal(field(item(players, i), "name"), name))
      return double_of(item(players, i), "rating");
  FAIL("wanted %s among %s", name, show(players));
}

static void test_counts_wins_losses_and_draws(void)
{
  play_four_games();
  assert_reply(SCORES, "Scoreboard.GetScore", "'ann', ''", "(2, 1, 1)");
}

static void test_counts_no_unrated_or_aborted_game(void)
{
  win_with("ann", "bo", "'rated': <false>");
  call(new_game("ann", "bo", "", ""), "Game.Abort", "");
  win("bo", "ann");
  assert_reply(SCORES, "Scoreboard.GetScore", "'ann', ''", "(0, 1, 0)");
}

static void test_counts_under_any_spelling_of_the_rules(void)
{
  play_four_games();
  assert_reply(SCORES, "Scoreboard.GetScore", "'ann', ' 1 , K=1'", "(2, 1, 0)");
}

static void test_head_to_head_counts_only_that_pair(void)
{
  play_four_games();
  assert_reply(SCORES, "Scoreboard.HeadToHead", "'bo', 'ann', ''", "(1, 1, 1)");
  assert_reply(SCORES, "Scoreboard.HeadToHead", "'cy', 'ann', ''", "(0, 1, 0)");
}

static void test_a_result_is_signalled(void)
{
  win("ann", "bo");
  UNTIL(count_signals(SCORES " Changed ()") > 0);
}

static void test_a_name_may_look_like_sql(void)
{
  win("'; DROP TABLE games; --", "bo");
  assert_like(shell(0, "oxoctl scores"), "*'; DROP TABLE games; --*");
}

static void test_unknown_rules_and_options_are_refused(void)
{
  assert_refused(SCORES, "Scoreboard.GetScore", "'ann', 'chess'",
                 "InvalidArgs: Unknown rule 'chess': *");
  assert_refused(SCORES, "Scoreboard.List", "'', {'page': <1>}",
                 "InvalidArgs: The options here are limit, and after, which is a name");
}

static void test_a_bare_name_means_the_bot_unless_a_person_has_it(void)
{
  GVariant *report = finish_match(new_match("bot:greedy | bot:random", "", ""));
  GVariant *pair = item(entry(report, "pairs"), 0);
  const char *score = text("(" U64 ", " U64 ", " U64 ")", number(pair, "wins"),
                           number(pair, "losses"), number(pair, "draws"));

  assert_reply(SCORES, "Scoreboard.GetScore", "'greedy', ''", score);
  assert_reply(SCORES, "Scoreboard.HeadToHead", "'greedy', 'random', ''", score);
  win("greedy", "bo");
  assert_reply(SCORES, "Scoreboard.GetScore", "'greedy', ''", "(1, 0, 0)");
}

/* The order is ann, bo, cy. Only bo has a draw, and that is under other rules. */
static void test_a_page_keeps_to_its_rules_limit_and_start(void)
{
  GVariant *player;

  play_four_games();
  win("ann", "bo");
  win("bo", "cy");
  player = player_after("1", "ann");
  assert_field(player, "name", "bo");
  assert_field(player, "wins", "2");
  assert_field(player, "losses", "2");
  assert_field(player, "draws", "0");
  g_assert_cmpfloat(double_of(player, "rating"), ==, rating_of("bo", "1"));
}

static void test_later_pages_come_from_the_first_page_s_fit(void)
{
  win("ann", "bo");
  assert_field(player_after("", ""), "name", "ann");
  for (int i = 0; i < 9; i++) {
    win("bo", "ann");
    win("cy", "ann");
  }
  assert_field(player_after("", "ann"), "name", "bo");
  assert_field(player_after("", "ann"), "wins", "0");
}

static void test_a_first_page_has_every_result(void)
{
  win("ann", "bo");
  assert_field(player_after("", ""), "wins", "1");
  win("ann", "bo");
  assert_field(player_after("", ""), "wins", "2");
}

/* X always wins, and ann is X three times as often. Her score alone would put her 191 ahead. */
static void test_ratings_allow_for_the_first_move(void)
{
  for (int i = 0; i < 10; i++) {
    win("bo", "ann");
    for (int j = 0; j < 3; j++)
      win("ann", "bo");
  }
  g_assert_cmpfloat_with_epsilon(rating_of("ann", "1"), rating_of("bo", "1"), 100);
}

typedef enum {
  CY_WINS,
  DI_WINS,
  DRAWN
} Result;

/* `rules` have two cells and no possible line. Each player is X in half of the games. */
static void play_cy_and_di(const char *rules, int n_games, Result result)
{
  for (int i = 0; i < n_games; i++) {
    bool cy_is_x = i % 2 == 0;
    bool x_wins = cy_is_x == (result == CY_WINS);
    const char *game = new_game(cy_is_x ? "cy" : "di", cy_is_x ? "di" : "cy", rules, "");

    if (result == DRAWN)
      play(game, "a1 b1");
    else
      call(game, "Game.Resign", x_wins ? "'O'" : "'X'");
  }
}

/* Three points in four is 191 Elo. */
static void test_ratings_count_a_draw_as_half_a_point(void)
{
  play_cy_and_di("2x1,k=2", 40, DRAWN);
  play_cy_and_di("2x1,k=2", 40, CY_WINS);
  g_assert_cmpfloat_with_epsilon(rating_of("cy", "2x1,k=2") - rating_of("di", "2x1,k=2"), 191, 5);

  play_cy_and_di("1x2,k=2", 60, CY_WINS);
  play_cy_and_di("1x2,k=2", 20, DI_WINS);
  g_assert_cmpfloat(rating_of("cy", "1x2,k=2"), ==, rating_of("cy", "2x1,k=2"));
}

static void test_an_unbeaten_player_s_rating_is_finite(void)
{
  finish_match(new_match(text("bot:random | %s", rogue("do=resign")), "4", "'games': <2000>"));
  g_assert_cmpfloat_with_epsilon(rating_of("bot:random", "4"), 800, 400);
}

static void test_answers_others_during_a_fit(void)
{
  Pending *fit, *score;

  fill_scoreboard(100000);
  rig_start();
  call(SCORES, "Scoreboard.GetScore", "'p1', ''"); /* waits until the file is open */
  fit = begin_call(SCORES, "Scoreboard.List", "'', {}");
  score = begin_call(SCORES, "Scoreboard.GetScore", "'p1', ''");
  assert_overtakes(score, fit);
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/scoreboard/counts-wins-losses-and-draws", test_counts_wins_losses_and_draws);
  add_test("/scoreboard/counts-no-unrated-or-aborted-game", test_counts_no_unrated_or_aborted_game);
  add_test("/scoreboard/counts-under-any-spelling-of-the-rules",
           test_counts_under_any_spelling_of_the_rules);
  add_test("/scoreboard/head-to-head-counts-only-that-pair",
           test_head_to_head_counts_only_that_pair);
  add_test("/scoreboard/a-result-is-signalled", test_a_result_is_signalled);
  add_test("/scoreboard/a-name-may-look-like-sql", test_a_name_may_look_like_sql);
  add_test("/scoreboard/unknown-rules-and-options-are-refused",
           test_unknown_rules_and_options_are_refused);
  add_test("/scoreboard/a-bare-name-means-the-bot-unless-a-person-has-it",
           test_a_bare_name_means_the_bot_unless_a_person_has_it);
  add_test("/scoreboard/a-page-keeps-to-its-rules-limit-and-start",
           test_a_page_keeps_to_its_rules_limit_and_start);
  add_test("/scoreboard/later-pages-come-from-the-first-page-s-fit",
           test_later_pages_come_from_the_first_page_s_fit);
  add_test("/scoreboard/a-first-page-has-every-result", test_a_first_page_has_every_result);
  add_test("/scoreboard/ratings-allow-for-the-first-move", test_ratings_allow_for_the_first_move);
  add_test("/scoreboard/ratings-count-a-draw-as-half-a-point",
           test_ratings_count_a_draw_as_half_a_point);
  add_test("/scoreboard/an-unbeaten-player-s-rating-is-finite",
           test_an_unbeaten_player_s_rating_is_finite);
  add_bare_test("/scoreboard/answers-others-during-a-fit", test_answers_others_during_a_fit);
  return g_test_run();
}
