/* oxoctl says what is so, and what to type next. */
#include "rig.h"

#define CRASHES "match \"$BUILD/tests/rogue.so,do=abort\" random -n 22"

static void test_last_game(void)
{
  assert_like(shell(0, "oxoctl match random greedy -n 4 >/dev/null; oxoctl show last"),
              "Game 4: bot:greedy (X)*");
}

static void test_no_games(void)
{
  assert_like(shell(0, "oxoctl match random greedy -n 4 >/dev/null; oxoctl games"),
              "Id *\n*only with --match, as in --match 1\n");
}

static void test_bare_player(void)
{
  shell(0, "oxoctl new ann bot:greedy; oxoctl match random greedy -n 2");
  assert_like(shell(0, "oxoctl games --player greedy"), "Id *\n 1 *bot:greedy*");
  assert_like(shell(0, "oxoctl matches --player greedy"), "Id *\n 1 *bot:greedy\n");
}

static void test_tiny_time(void)
{
  assert_like(shell(0, "oxoctl new ann bo --game-time 180"),
              "Note: --game-time 180 is 180 milliseconds. For seconds, write 180s\n*");
  assert_like(shell(0, "oxoctl new ann bot:random,@game-time=60"),
              "Note: @game-time 60 is 60 milliseconds*");
  assert_like(shell(0, "oxoctl new ann bo --game-time 180ms --move-time 100"), "Game 3*");
}

static void test_long_line(void)
{
  assert_like(shell(0, "oxoctl new ann bo -r 15x15"),
              "Note: '15x15' needs 15 in a row. For five, write 15x15,k=5\n*");
  assert_like(shell(0, "oxoctl match random greedy -r 9 -n 2"), "Note: '9' needs 9 in a row*");
  assert_like(shell(0, "oxoctl new ann bo -r 15x15,k=15"), "Game *");
}

static void test_forfeit_hint(void)
{
  assert_like(shell(0, "oxoctl --private=kept " CRASHES
                       " > report; sed -n 's/^To list all the forfeits: //p' report | tee command"),
              "oxoctl --private='kept' games --match 1 --reason crash --limit 22\n");
  g_assert_cmpstr(shell(0, "bash command | grep -c crash"), ==, "22\n");
}

static void test_forfeit_hint_with_no_store(void)
{
  const char *report = shell(0, "oxoctl --private " CRASHES);

  assert_like(report, "*run it again with --private=DIR\n*");
  g_assert_null(strstr(report, "oxoctl debug"));
}

static void test_repeats_with_openings(void)
{
  assert_like(
      field(finish_match(new_match("bot:random | bot:greedy", "1x3,k=3", "'openings': <['a1']>")),
            "warnings"),
      "*repeats*: give more openings, or add random-plies']");
}

static void test_missing_bar(void)
{
  assert_like(shell(0, "oxoctl match perfect perfect -n 4"),
              "*There is no ± where every pair scored the same*");
}

static void test_missing_elo(void)
{
  assert_like(shell(0, "oxoctl match \"$BUILD/tests/rogue.so,do=resign\" random -n 4"),
              "*has no Elo or ± until*");
}

static void test_failed_match(void)
{
  assert_like(shell(1, "oxoctl match \"$BUILD/tests/rogue.so,do=exit,when=open\" random"),
              "oxoctl: Match 1 has failed: *");
  assert_refused(ROOT "/matches/1", "Match.Pause", "",
                 "WrongState: Match 1 has failed, so it cannot be paused");
}

static void test_elo_and_rating(void)
{
  assert_like(shell(0, "oxoctl match random greedy"),
              "*Elo is each bot's lead over its opponents here, not its rating*");
  assert_like(shell(0, "oxoctl scores"), "*Ratings are fitted to all these games*");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/words/the-last-game-may-be-a-match-s", test_last_game);
  add_test("/words/an-empty-list-of-games-points-to-match", test_no_games);
  add_test("/words/player-takes-a-bot-s-bare-name", test_bare_player);
  add_test("/words/a-time-that-looks-like-seconds-gets-a-note", test_tiny_time);
  add_test("/words/a-size-with-no-k-gets-a-note", test_long_line);
  add_bare_test("/words/the-command-for-forfeits-lists-them-all", test_forfeit_hint);
  add_bare_test("/words/no-command-points-to-a-store-that-is-gone",
                test_forfeit_hint_with_no_store);
  add_test("/words/repeats-with-openings-ask-for-more", test_repeats_with_openings);
  add_test("/words/a-missing-bar-is-explained", test_missing_bar);
  add_test("/words/a-missing-elo-is-explained", test_missing_elo);
  add_test("/words/a-match-has-failed", test_failed_match);
  add_test("/words/elo-and-ratings-are-told-apart", test_elo_and_rating);
  return g_test_run();
}
