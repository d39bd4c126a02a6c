/* Playing in oxo-board: each look of board, by the pointer and by the keys. */
#include "screen.h"

#define FIRST_GAME ROOT "/games/1"

static void test_a_first_game_is_two_clicks_and_can_be_undone(void)
{
  screen_start_app("");
  screen_click("New Game");
  screen_use(2, NEWEST);
  screen_click("*Start");
  screen_use(1, NEWEST);
  assert_comes_to_show("Computer, level 3");

  screen_click_cell("a3");
  assert_moves_come_to_be(FIRST_GAME, "a3 ??");
  assert_comes_to_show("ann to move");
  screen_press("ctrl+z");
  assert_moves_come_to_be(FIRST_GAME, "");
}

static void test_a_disc_falls_in_the_column_that_is_clicked(void)
{
  screen_start_on(new_game("ann", "bo", "connect4", ""));
  screen_click_cell("b1");
  assert_comes_to_show("bo to move");
  screen_press("Return");
  assert_moves_come_to_be(FIRST_GAME, "b6 b5");
  screen_press("Next");
  assert_comes_to_show("b6, Red");
}

static void test_stones_show_renju_s_forbidden_points(void)
{
  screen_start_on(new_game("ann", "bo", "renju", "'moves': <'h8 a1 i8 c1 j9 e1 j10 g1'>"));
  assert_comes_to_show("h8, Black");
  screen_press("Right Right");
  assert_comes_to_show("j8, empty, forbidden");
  screen_click_cell("o15");
  assert_moves_come_to_be(FIRST_GAME, "* o15");
}

static void test_blocks_show_the_legal_cells(void)
{
  screen_start_on(new_game("ann", "bo", "ultimate", ""));
  screen_click_cell("d4");
  assert_comes_to_show("bo to move");
  screen_press("Left Up");
  assert_comes_to_show("c3, empty, legal move");
  screen_press("space");
  assert_moves_come_to_be(FIRST_GAME, "d4 c3");
}

static void test_reversi_s_discs_turn_over(void)
{
  screen_start_on(new_game("ann", "bo", "reversi", ""));
  screen_click_cell("d3");
  assert_comes_to_show("bo to move");
  screen_press("Down");
  assert_comes_to_show("d4, Black");
}

static void test_a_large_board_is_zoomed_and_played(void)
{
  int fitted;

  screen_start_on(new_game("ann", "bo", "100,k=5", ""));
  fitted = screen_width_of("ay51, empty");
  screen_press("ctrl+plus ctrl+plus ctrl+plus ctrl+plus");
  UNTIL(screen_width_of("ay51, empty") > 3 * fitted);
  screen_press("Home Prior");
  assert_comes_to_show("a1, empty");
  screen_click_cell("c2");
  assert_moves_come_to_be(FIRST_GAME, "c2");
}

static void test_the_board_stays_in_a_window_of_360_pixels(void)
{
  screen_start_on(new_game("ann", "bo", "gomoku", ""));
  assert_comes_to_show("ann to move");
  screen_resize(360, 500);
  UNTIL(screen_width_of("Gomoku – Game 1") <= 360);
  g_assert_cmpint(screen_width_of("Board"), >, 300);
  screen_click_cell("o1");
  assert_moves_come_to_be(FIRST_GAME, "o1");
}

static void test_resigning_asks_first(void)
{
  screen_start_on(new_game("ann", "bot:random", "", ""));
  screen_click("*Resign…");
  screen_use(2, NEWEST);
  assert_property(FIRST_GAME, "Status", "in-progress");
  screen_press("alt+r");
  screen_use(1, NEWEST);
  assert_comes_to_show("random wins by resignation");
}

static void test_a_bad_rule_keeps_the_dialog_and_a_good_one_is_remembered(void)
{
  spit("config/glib-2.0/settings/keyfile", "[org/oxod/Board]\nrules='4x4,k=9'\n");
  screen_start_app("");
  screen_press("ctrl+n");
  screen_use(2, NEWEST);
  screen_click("*Start");
  assert_comes_to_show("*k*4x4*");

  screen_click("Rules");
  screen_press("End BackSpace 3 alt+s");
  screen_use(1, NEWEST);
  assert_comes_to_show("3 in a row on 4×4");
  UNTIL(strstr(slurp("config/glib-2.0/settings/keyfile"), "4x4,k=3") != NULL);
}

static void test_a_clock_is_right_when_the_app_starts_in_mid_turn(void)
{
  const char *game = new_game("ann", "bo", "", "'game-time': <600000>, 'time-persons': <true>");
  int64_t started = g_ascii_strtoll(property(game, "TurnStarted"), NULL, 10);

  UNTIL(g_get_real_time() - started > 2 * G_USEC_PER_SEC);
  screen_start_on(game);
  assert_comes_to_show("ann to move");
  g_assert_true(screen_shows("9:??"));
  g_assert_false(screen_shows("9:59"));
}

static void test_the_computer_s_first_move_cannot_be_undone(void)
{
  screen_start_on(new_game("bot:random", "ann", "", ""));
  assert_comes_to_show("*Hint");
  g_assert_false(screen_shows("*Undo"));
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_screen_test("a-first-game-is-two-clicks-and-can-be-undone",
                  test_a_first_game_is_two_clicks_and_can_be_undone);
  add_screen_test("a-disc-falls-in-the-column-that-is-clicked",
                  test_a_disc_falls_in_the_column_that_is_clicked);
  add_screen_test("stones-show-renju-s-forbidden-points",
                  test_stones_show_renju_s_forbidden_points);
  add_screen_test("blocks-show-the-legal-cells", test_blocks_show_the_legal_cells);
  add_screen_test("reversi-s-discs-turn-over", test_reversi_s_discs_turn_over);
  add_screen_test("a-large-board-is-zoomed-and-played", test_a_large_board_is_zoomed_and_played);
  add_screen_test("the-board-stays-in-a-window-of-360-pixels",
                  test_the_board_stays_in_a_window_of_360_pixels);
  add_screen_test("resigning-asks-first", test_resigning_asks_first);
  add_screen_test("a-bad-rule-keeps-the-dialog-and-a-good-one-is-remembered",
                  test_a_bad_rule_keeps_the_dialog_and_a_good_one_is_remembered);
  add_screen_test("a-clock-is-right-when-the-app-starts-in-mid-turn",
                  test_a_clock_is_right_when_the_app_starts_in_mid_turn);
  add_screen_test("the-computer-s-first-move-cannot-be-undone",
                  test_the_computer_s_first_move_cannot_be_undone);
  return g_test_run();
}
