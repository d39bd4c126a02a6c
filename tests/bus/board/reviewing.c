/* Files, stepping through a game, and watching a match, in oxo-board. */
#include "screen.h"

#define GAME "(;GM[4]SZ[15]PB[cy]PW[di]RE[W+R];B[hh]C[5ms, score 40];W[ii]C[5ms, score -7];B[aa])"

static void test_a_file_on_the_command_line_is_opened_and_stepped_through(void)
{
  spit("my game.sgf", GAME);
  screen_start_app("'my game.sgf'");
  assert_comes_to_show("di wins by resignation");
  assert_comes_to_show("What the bots thought of each move");
  screen_press("alt+Home");
  assert_comes_to_show("h8, empty");
  screen_press("alt+Right");
  assert_comes_to_show("h8, Black, last move");
  screen_click("i9");
  assert_comes_to_show("Move 2 of 3");
}

static void test_a_bad_file_says_why(void)
{
  spit("bad.sgf", "(;B[aa];B[bb])");
  screen_start_app("bad.sgf");
  screen_use(2, NEWEST);
  assert_comes_to_show("Line 1: Move 2 is B's, and it is W's turn");
}

static void test_a_pasted_game_is_played_on_from_a_move(void)
{
  screen_start_app("");
  screen_shell("echo '1. h8 i9 2. j10' | xclip -selection clipboard -loops 1 >/dev/null 2>&1");
  screen_press("ctrl+v");
  assert_comes_to_show("Stopped with no result");
  screen_click("Previous Move");
  assert_comes_to_show("Move 2 of 3");
  screen_click("*Play On…");
  screen_use(2, NEWEST);
  screen_click("*Start");
  screen_use(1, NEWEST);
  assert_comes_to_show("ann to move");
  assert_moves_come_to_be(ROOT "/games/2", "h8 i9");
}

static void test_a_game_is_saved_and_opened_by_the_file_chooser(void)
{
  screen_start_on(new_game("ann", "bo", "gomoku", "'moves': <'h8 i9'>"));
  assert_comes_to_show("ann to move");
  screen_press("ctrl+s");
  screen_use(2, NEWEST);
  screen_press("ctrl+a");
  screen_type(text("%s/saved.psq", rig.folder));
  screen_press("Return");
  screen_use(1, NEWEST);
  assert_comes_to_show("Game saved");
  assert_like(slurp("saved.psq"), "Piskvorky 15x15*8,8,0*9,9,0*");

  screen_press("ctrl+o");
  screen_use(2, NEWEST);
  screen_press("alt+Home");      /* among recent files, GTK's chooser takes no typed path */
  screen_press("ctrl+l q Home"); /* the last letter first, or it completes what is being typed */
  screen_type(text("%s/saved.ps", rig.folder));
  screen_press("Return");
  screen_use(1, NEWEST);
  assert_comes_to_show("Gomoku – Game 2");
}

static void test_a_match_is_started_watched_and_paused(void)
{
  spit("config/glib-2.0/settings/keyfile", "[org/oxod/Board]\nrules='7x6,k=4,gravity'\n");
  screen_start_app("");
  screen_press("ctrl+m");
  screen_use(2, NEWEST);
  screen_click("*Start");
  screen_use(1, NEWEST);
  assert_comes_to_show("Game *, move *\nRed: Computer, level *");
  assert_comes_to_show("Standings");
  screen_click("*Pause");
  assert_comes_to_show("Paused · * of 20 games");
  assert_property(ROOT "/matches/1", "State", "paused");
}

static const char *show_match_of_two_draws(void)
{
  const char *match =
      new_match("bot:perfect | bot:perfect,quickest=false", "", "'games': <2>, 'margin': <9000>");

  finish_match(match);
  screen_start_app("");
  screen_press("alt+2");
  screen_click("Tic-tac-toe · 2 of 2 games");
  return match;
}

static void test_a_match_s_standings_and_games_come_as_they_are_played(void)
{
  const char *match = show_match_of_two_draws();

  assert_comes_to_show("0 won · 0 lost · 2 drawn");
  call(match, "Match.Extend", "4");
  assert_comes_to_show("0 won · 0 lost · 4 drawn");
  screen_click("Tic-tac-toe · A draw");
  assert_comes_to_show("Tic-tac-toe – Game 4");
}

static void test_the_menu_s_windows_open(void)
{
  screen_start_app("");
  screen_press("ctrl+question");
  screen_use(2, NEWEST);
  assert_comes_to_show("Play there");
  screen_press("Escape");
  screen_use(1, NEWEST);
  screen_press("ctrl+comma");
  screen_use(2, NEWEST);
  assert_comes_to_show("Your Name");
  screen_press("Escape");
  screen_use(1, NEWEST);
  screen_press("F10 Up Return");
  screen_use(2, NEWEST);
  assert_comes_to_show("The oxod project");
}

static void test_a_match_that_is_deleted_is_left(void)
{
  const char *match = show_match_of_two_draws();

  screen_click("Tic-tac-toe · A draw");
  assert_comes_to_show("Tic-tac-toe – Game 2");
  call(match, "Match.Delete", "");
  assert_comes_to_show("No Matches Yet");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_screen_test("a-file-on-the-command-line-is-opened-and-stepped-through",
                  test_a_file_on_the_command_line_is_opened_and_stepped_through);
  add_screen_test("a-bad-file-says-why", test_a_bad_file_says_why);
  add_screen_test("a-pasted-game-is-played-on-from-a-move",
                  test_a_pasted_game_is_played_on_from_a_move);
  add_screen_test("a-game-is-saved-and-opened-by-the-file-chooser",
                  test_a_game_is_saved_and_opened_by_the_file_chooser);
  add_screen_test("a-match-is-started-watched-and-paused",
                  test_a_match_is_started_watched_and_paused);
  add_screen_test("a-match-s-standings-and-games-come-as-they-are-played",
                  test_a_match_s_standings_and_games_come_as_they_are_played);
  add_screen_test("the-menu-s-windows-open", test_the_menu_s_windows_open);
  add_screen_test("a-match-that-is-deleted-is-left", test_a_match_that_is_deleted_is_left);
  return g_test_run();
}
