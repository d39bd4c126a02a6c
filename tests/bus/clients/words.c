/* oxoctl says what is so, and what to type next. */
#include "clients.h"

/* More forfeits than `oxoctl games` lists by default. */
#define CRASHES "match " ROGUE("do=abort") " random -n 22"

static void test_the_last_game_may_be_a_match_s(void)
{
  shell(0, "oxoctl match random greedy -n 4");
  assert_like(shell(0, "oxoctl show last"), "Game 4: bot:greedy (X) against bot:random (O), *");
}

static void test_an_empty_list_of_games_points_to_match(void)
{
  shell(0, "oxoctl match random greedy -n 4");
  assert_text(shell(0, "oxoctl games"),
              "Id  Started  Rules  X  O  Result\n"
              "The games of a match are listed only with --match, as in --match 1\n");
}

static void test_games_takes_a_bot_s_bare_name(void)
{
  const char *list;

  new_game("ann", "bot:greedy", "", "");
  new_game("ann", "bot:mcts", "", "");
  list = shell(0, "oxoctl games --player greedy");
  assert_like(list, "Id *\n 1 *bot:greedy*");
  assert_absent(list, "bot:mcts");
}

static void test_matches_takes_a_bot_s_bare_name(void)
{
  const char *list;

  finish_match(new_match("bot:random | bot:greedy", "", "'games': <2>"));
  finish_match(new_match("bot:random | bot:perfect", "", "'games': <2>"));
  list = shell(0, "oxoctl matches --player greedy");
  assert_like(list, "Id *\n 1 *bot:greedy\n");
  assert_absent(list, "bot:perfect");
}

static void test_a_time_that_looks_like_seconds_gets_a_note(void)
{
  assert_like(shell(0, "oxoctl new ann bo --game-time 180"),
              "Note: --game-time 180 is 180 milliseconds. For seconds, write 180s\nGame 1: *");
  assert_like(shell(0, "oxoctl new ann bot:random,@game-time=60"),
              "Note: @game-time 60 is 60 milliseconds. For seconds, write 60s\nGame 2: *");
}

static void test_a_likely_time_or_one_with_its_unit_gets_no_note(void)
{
  const char *said = shell(0, "oxoctl new ann bo --game-time 180ms --move-time 100");

  assert_like(said, "Game 1: *");
  assert_absent(said, "Note:");
}

static void test_a_size_with_no_k_gets_a_note(void)
{
  assert_like(shell(0, "oxoctl new ann bo -r 15x15"),
              "Note: '15x15' needs 15 in a row. For five, write 15x15,k=5\nGame 1: *");
  assert_like(shell(0, "oxoctl match random greedy -r 9 -n 2"),
              "Note: '9' needs 9 in a row. For five, write 9,k=5\nMatch 1: *");
}

static void test_a_size_with_its_k_gets_no_note(void)
{
  const char *said = shell(0, "oxoctl new ann bo -r 15x15,k=15");

  assert_like(said, "Game 1: *");
  assert_absent(said, "Note:");
}

static void test_the_command_for_forfeits_lists_them_all(void)
{
  shell(0, "oxoctl --private=kept " CRASHES " > report");
  shell(0, "sed -n 's/^To list all the forfeits: //p' report > command");
  assert_text(slurp("command"),
              "oxoctl --private='kept' games --match 1 --reason crash --limit 22\n");
  assert_text(shell(0, "bash ./command | grep -c crash"), "22\n");
}

static void test_no_command_points_to_a_store_that_is_gone(void)
{
  const char *report = shell(0, "oxoctl --private " CRASHES);

  assert_like(report, "*run it again with --private=DIR\n*");
  /* These match the commands with or without a --private in them. */
  assert_absent(report, " debug ");
  assert_absent(report, "--reason");
}

static void test_repeats_with_openings_ask_for_more(void)
{
  GVariant *report =
      finish_match(new_match("bot:random | bot:greedy", "1x3,k=3", "'openings': <['a1']>"));

  assert_like(field(report, "warnings"),
              "['Most games are repeats (about ? of 100 differ), so the error bars mean little: "
              "give more openings, or add random-plies']");
}

static void test_a_missing_bar_is_explained(void)
{
  assert_like(shell(0, "oxoctl match perfect perfect -n 4"),
              "*\nThere is no ± where every pair scored the same*");
}

static void test_a_missing_elo_is_explained(void)
{
  assert_like(shell(0, "oxoctl match " ROGUE("do=resign") " random -n 4"),
              "*\nA bot has no Elo or ± until it has both gained and dropped points*");
}

static void test_a_failed_match_is_said_to_have_failed(void)
{
  assert_text(
      shell(1, "oxoctl match " ROGUE("do=exit,when=open") " random"),
      "oxoctl: Match 1 has failed: bot:rogue,do=exit,when=open cannot start: it exited with "
      "status 3\nlast words\n");
  assert_text(error_of(ROOT "/matches/1", "Match.Pause", ""),
              "WrongState: Match 1 has failed, so it cannot be paused");
}

static void test_elo_and_ratings_are_told_apart(void)
{
  assert_like(shell(0, "oxoctl match random greedy"),
              "*Elo is each bot's lead over its opponents here, not its rating*");
  assert_like(shell(0, "oxoctl scores"),
              "*These ratings are rough*`oxoctl ratings` has error bars*");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/words/the-last-game-may-be-a-match-s", test_the_last_game_may_be_a_match_s);
  add_test("/words/an-empty-list-of-games-points-to-match",
           test_an_empty_list_of_games_points_to_match);
  add_test("/words/games-takes-a-bot-s-bare-name", test_games_takes_a_bot_s_bare_name);
  add_test("/words/matches-takes-a-bot-s-bare-name", test_matches_takes_a_bot_s_bare_name);
  add_test("/words/a-time-that-looks-like-seconds-gets-a-note",
           test_a_time_that_looks_like_seconds_gets_a_note);
  add_test("/words/a-likely-time-or-one-with-its-unit-gets-no-note",
           test_a_likely_time_or_one_with_its_unit_gets_no_note);
  add_test("/words/a-size-with-no-k-gets-a-note", test_a_size_with_no_k_gets_a_note);
  add_test("/words/a-size-with-its-k-gets-no-note", test_a_size_with_its_k_gets_no_note);
  add_bare_test("/words/the-command-for-forfeits-lists-them-all",
                test_the_command_for_forfeits_lists_them_all);
  add_bare_test("/words/no-command-points-to-a-store-that-is-gone",
                test_no_command_points_to_a_store_that_is_gone);
  add_test("/words/repeats-with-openings-ask-for-more", test_repeats_with_openings_ask_for_more);
  add_test("/words/a-missing-bar-is-explained", test_a_missing_bar_is_explained);
  add_test("/words/a-missing-elo-is-explained", test_a_missing_elo_is_explained);
  add_test("/words/a-failed-match-is-said-to-have-failed",
           test_a_failed_match_is_said_to_have_failed);
  add_test("/words/elo-and-ratings-are-told-apart", test_elo_and_ratings_are_told_apart);
  return g_test_run();
}
