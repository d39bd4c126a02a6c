/* People in oxo-board: joining, two windows, chat, rematches and scores. */
#include "screen.h"

#define FIRST_GAME ROOT "/games/1"
#define SECOND_GAME ROOT "/games/2"

static void open_a_game_and_take_both_seats(void)
{
  spit("config/glib-2.0/settings/keyfile",
       "[org/oxod/Board]\nname='ann'\nfriend-name='bo'\nopponent='anyone'\n");
  screen_start_app("");
  screen_press("ctrl+n");
  screen_use(2, NEWEST);
  screen_click("*Start");
  screen_use(1, NEWEST);
  screen_click("*Take the Open Seat");
  screen_use(2, 1);
  assert_comes_to_show("ann to move");
}

static void test_two_windows_chat(void)
{
  open_a_game_and_take_both_seats();
  screen_press("ctrl+t");
  screen_type("good <b>luck");
  screen_press("Return");
  screen_use(2, 0);
  assert_comes_to_show("bo: good <b>luck");
}

static void test_two_windows_play_and_agree_on_a_rematch(void)
{
  open_a_game_and_take_both_seats();
  screen_use(2, 0);
  assert_comes_to_show("ann to move");
  screen_click_cell("a1");
  screen_use(2, 1);
  assert_comes_to_show("bo to move");
  screen_click_cell("b2");
  assert_moves_come_to_be(FIRST_GAME, "a1 b2");

  call(FIRST_GAME, "Game.Abort", "");
  screen_click("Re*match");
  assert_comes_to_show("Waiting for someone to join");
  screen_use(2, 0);
  screen_press("alt+a");
  assert_comes_to_show("Tic-tac-toe – Game 2");
  assert_property(SECOND_GAME, "PlayerX", "bo");
  assert_property(SECOND_GAME, "PlayerO", "ann");
}

static void test_a_rematch_with_the_computer_changes_sides(void)
{
  const char *game = new_game("ann", "bot:mcts,level=1", "connect4", "");

  call(game, "Game.Resign", "''");
  screen_start_on(game);
  screen_click("Re*match");
  assert_comes_to_show("Connect four – Game 2");
  assert_property(SECOND_GAME, "PlayerX", "bot:mcts,level=1");
}

static void test_a_seat_outlives_restarts_of_the_app_and_the_daemon(void)
{
  screen_start_app("");
  assert_comes_to_show("Tic-Tac-Toe and Its Family");
  new_game("cy", "", "", "");
  screen_click("cy against anyone");
  assert_comes_to_show("cy to move");

  screen_stop_app();
  screen_start_app("");
  assert_comes_to_show("cy to move");
  rig_kill(SIGKILL);
  rig_start();
  play(FIRST_GAME, "a1");
  assert_comes_to_show("ann to move");
  screen_click_cell("c3");
  assert_moves_come_to_be(FIRST_GAME, "a1 c3");
}

static void test_the_list_tells_own_games_from_others(void)
{
  const char *others = new_game("cy", "di", "", "");

  screen_start_on(new_game("ann", "bo", "connect4", ""));
  assert_comes_to_show("ann to move");
  screen_click("Back");
  assert_comes_to_show("Resume");
  assert_comes_to_show("Watch");
  play(others, "a1");
  assert_comes_to_show("Tic-tac-toe · di to move");
}

static void test_scores_go_by_rules_with_people_apart(void)
{
  call(new_game("ann", "bot:mcts,level=2", "", ""), "Game.Resign", "''");
  call(new_game("cy", "di", "connect4", ""), "Game.Resign", "''");
  screen_start_app("");
  screen_press("ctrl+b");
  assert_comes_to_show("Computer, level 2 (mcts)");
  g_assert_true(screen_shows("People") && screen_shows("Bots"));

  screen_press("alt+g");
  assert_comes_to_show("Connect four");
  screen_press("Down Down Return");
  UNTIL(!screen_shows("ann"));
  g_assert_true(screen_shows("cy"));
}

static void test_an_open_game_heads_a_long_list(void)
{
  new_game("cy", "di", "", "");
  spit("many.json", json_games(150));
  shell(0, "oxoctl import many.json");
  screen_start_app("");
  assert_comes_to_show("Tic-tac-toe · cy to move");
  assert_comes_to_show("Show *Older");
  screen_press("alt+o");
  assert_comes_to_show("Show the Ne*west");
  UNTIL(!screen_shows("Show *Older"));
}

static void test_a_rematch_that_was_called_off_can_be_offered_again(void)
{
  open_a_game_and_take_both_seats();
  call(FIRST_GAME, "Game.Abort", "");
  screen_click("Re*match");
  assert_comes_to_show("Waiting for someone to join");
  call(SECOND_GAME, "Game.Abort", "");
  screen_use(2, 0);
  screen_click("*Accept Rematch");
  assert_comes_to_show("Game 2 is over*");
  g_assert_false(screen_shows("*Accept Rematch"));
}

static void test_a_name_that_is_refused_leaves_no_game(void)
{
  spit("config/glib-2.0/settings/keyfile", "[org/oxod/Board]\nname='bot:x'\nopponent='anyone'\n");
  screen_start_app("");
  screen_press("ctrl+n");
  screen_use(2, NEWEST);
  screen_click("*Start");
  UNTIL(count_signals("* GameRemoved *") == 1);
  assert_text(show(call(ROOT, "Manager.ListGames", "{}")), "[]");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_screen_test("two-windows-chat", test_two_windows_chat);
  add_screen_test("two-windows-play-and-agree-on-a-rematch",
                  test_two_windows_play_and_agree_on_a_rematch);
  add_screen_test("a-rematch-with-the-computer-changes-sides",
                  test_a_rematch_with_the_computer_changes_sides);
  add_screen_test("a-seat-outlives-restarts-of-the-app-and-the-daemon",
                  test_a_seat_outlives_restarts_of_the_app_and_the_daemon);
  add_screen_test("the-list-tells-own-games-from-others",
                  test_the_list_tells_own_games_from_others);
  add_screen_test("scores-go-by-rules-with-people-apart",
                  test_scores_go_by_rules_with_people_apart);
  add_screen_test("an-open-game-heads-a-long-list", test_an_open_game_heads_a_long_list);
  add_screen_test("a-rematch-that-was-called-off-can-be-offered-again",
                  test_a_rematch_that_was_called_off_can_be_offered_again);
  add_screen_test("a-name-that-is-refused-leaves-no-game",
                  test_a_name_that_is_refused_leaves_no_game);
  return g_test_run();
}
