/* oxoctl on a terminal: colour, the progress bar, and the full-screen game. */
#include "clients.h"

#define ESCAPE "\033"
#define TMUX "tmux -S tmux "

/* Runs a command on a pseudo-terminal, and returns all that it wrote. */
static const char *on_terminal(const char *command)
{
  return shell(0, text("TERM=xterm script -qec '%s' /dev/null </dev/null", command));
}

static void test_a_terminal_gets_colour(void)
{
  play(new_game("a", "b", "", ""), "a1");
  assert_like(on_terminal("oxoctl show 1"), "*" ESCAPE "[1;34m(X)*");
}

static void test_no_color_or_a_file_gets_no_colour(void)
{
  const char *without, *in_file;

  play(new_game("a", "b", "", ""), "a1");
  without = on_terminal("NO_COLOR=1 oxoctl show 1");
  assert_like(without, "*  1 (X) .  .*");
  assert_absent(without, ESCAPE);

  in_file = shell(0, "TERM=xterm oxoctl show 1");
  assert_like(in_file, "*  1 (X) .  .*");
  assert_absent(in_file, ESCAPE);
}

static void test_a_terminal_gets_a_progress_bar(void)
{
  assert_like(on_terminal("oxoctl match random mcts -t 20ms --margin 9s -n 4 -r connect4"),
              "*░*games/s*Wins-losses-draws*");
}

#define await_screen(pattern) await_screen_at(G_STRLOC, pattern)

static void await_screen_at(const char *where, const char *pattern)
{
  int64_t since = g_get_monotonic_time();
  const char *shown;

  do
    shown = shell(0, TMUX "capture-pane -p");
  while (!g_pattern_match_simple(pattern, shown) && keep_waiting(since));
  check_like(where, shown, pattern);
}

/* Runs commands on a screen of 80 by 24, which stays open after them. Without the trap, a shell
 * such as dash would end at Ctrl-C, and take the screen with it. */
static void open_screen(const char *commands)
{
  shell(0, text(TMUX "-f /dev/null new -d -x 80 -y 24 'export TERM=screen; trap : INT; %s; cat'",
                commands));
}

static void close_screen(void)
{
  shell(0, TMUX "kill-server");
}

static void press(const char *keys)
{
  shell(0, text(TMUX "send-keys %s", keys));
}

/* As xterm reports the left button: down and then up, with each number as a character from 32. */
static void click(int column, int row)
{
  char x = (char) (' ' + column), y = (char) (' ' + row);

  press(text("-l $'\\e[M %c%c\\e[M#%c%c'", x, y, x, y));
}

static void start_two_persons(void)
{
  open_screen("oxoctl play ann bo");
  await_screen("*ann to move*");
}

/* The cursor starts at the centre. */
static void play_top_left(void)
{
  press("Up Left Enter");
  await_screen("*1 (X)*bo to move*");
}

static void test_play_takes_keys_and_clicks(void)
{
  start_two_persons();
  play_top_left();
  press("Enter");
  await_screen("*a1*is taken*");
  click(16, 8);
  await_screen("*3  .    .   (O)*");
  press("u h");
  await_screen("*Hint: *");
  assert_property(ROOT "/games/1", "Board", "['X..', '...', '...']");
  press("r r");
  await_screen("*ann won*");
  close_screen();
}

static void test_play_fits_the_board_to_the_screen(void)
{
  start_two_persons();
  play_top_left();
  shell(0, TMUX "resize-window -x 14 -y 10");
  await_screen("*1 (X) .  .*");
  press("r r");
  await_screen("*ann won*");
  shell(0, TMUX "resize-window -x 80 -y 24");
  await_screen("*a    b    c*");
  close_screen();
}

static void test_play_leaves_the_terminal_as_it_was(void)
{
  open_screen("stty -g > before; oxoctl play ann bo; stty -g > after");
  await_screen("*ann to move*");
  press("r r");
  await_screen("*bo won*");
  press("q");
  UNTIL(g_str_has_suffix(slurp("after"), "\n"));
  assert_text(slurp("after"), slurp("before"));
  close_screen();
}

static void test_play_shows_a_bot_s_answer_and_prints_the_game_on_leaving(void)
{
  open_screen("oxoctl play -r gomoku greedy; echo left with $?");
  await_screen("*15x15*");
  press("Space");
  await_screen("*against bot:greedy (O)*(O)*to move as X*"); /* the second is its stone */
  press("q");
  await_screen("*Move 2 was*left with 0*");
  close_screen();
}

static void test_play_draws_blocks_and_goes_to_a_legal_move(void)
{
  open_screen("oxoctl play -r ultimate ann bo");
  await_screen("*a  b  c   d  e  f   g  h  i*ann to move*");
  click(26, 6); /* past two dividing lines */
  await_screen("*3  .  .  . ? .  .  . ?(X) .  .*  7  +  +  + *bo to move*");
  press("Enter");
  await_screen("*ann to move*");
  assert_field(call(ROOT "/games/1", "Game.GetRecord", ""), "moves", "g3 c7");
  close_screen();
}

static void test_the_progress_line_shows_elo(void)
{
  open_screen("oxoctl match greedy random --games 0 --isolation process");
  await_screen("*games/s  +* -* =*  Elo +* ±*");
  close_screen();
}

static void test_follow_live_draws_a_game_beside_the_standings(void)
{
  new_match(text("%s | %s", thinker("a", "scores=-2.5"), rogue("do=sleep,ms=90000")), "5",
            "'openings': <['a1 b1']>, 'concurrency': <1>, 'game-time': <600000>");
  open_screen("oxoctl follow 1 --live; echo left");
  await_screen("*\nBot *Score %   Number 1, move 3: ??\n"
               "bot:a * X bot:a *-2.5/4 *.?s\n"
               "bot:rogue* O>bot:rogue*.?s\n"
               "* X O ? ? ?\n*");
  press("C-c");
  await_screen("*left*");
  assert_absent(shell(0, TMUX "capture-pane -p"), "Number 1");
  close_screen();
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/oxoctl/a-terminal-gets-colour", test_a_terminal_gets_colour);
  add_test("/oxoctl/no-color-or-a-file-gets-no-colour", test_no_color_or_a_file_gets_no_colour);
  add_test("/oxoctl/a-terminal-gets-a-progress-bar", test_a_terminal_gets_a_progress_bar);
  add_test("/oxoctl/play-takes-keys-and-clicks", test_play_takes_keys_and_clicks);
  add_test("/oxoctl/play-fits-the-board-to-the-screen", test_play_fits_the_board_to_the_screen);
  add_test("/oxoctl/play-leaves-the-terminal-as-it-was", test_play_leaves_the_terminal_as_it_was);
  add_test("/oxoctl/play-shows-a-bot-s-answer-and-prints-the-game-on-leaving",
           test_play_shows_a_bot_s_answer_and_prints_the_game_on_leaving);
  add_test("/oxoctl/play-draws-blocks-and-goes-to-a-legal-move",
           test_play_draws_blocks_and_goes_to_a_legal_move);
  add_test("/oxoctl/the-progress-line-shows-elo", test_the_progress_line_shows_elo);
  add_test("/oxoctl/follow-live-draws-a-game-beside-the-standings",
           test_follow_live_draws_a_game_beside_the_standings);
  return g_test_run();
}
