/* oxo-board under Xvfb, with real clicks and keys. Starting the two is slow, so one test takes all
 * the steps. */
#include "clients.h"

#define JOINED_GAME ROOT "/games/1"
#define BOT_GAME ROOT "/games/2"
#define FIRST_FREE_ID 3

/* In pixels: the middle of a 3x3 board's first cell, and the distance between cells. */
#define FIRST_CELL_X 100
#define FIRST_CELL_Y 190
#define CELL_SIZE 160

static GSubprocess *server, *app;
static int display;

static const char *xdo(const char *words)
{
  return shell(0, text("DISPLAY=:%d xdotool %s", display, words));
}

/* There is no window manager, so the keyboard is handed over here. */
static void focus(const char *title)
{
  xdo(text("search --sync --onlyvisible --name '^%s$' windowfocus --sync", title));
}

static void start_server(void)
{
  server = spawn_shell(
      "exec Xvfb -displayfd 3 -nolisten tcp -screen 0 800x800x24 3>display 2>/dev/null");
  UNTIL(g_str_has_suffix(slurp("display"), "\n"));
  display = (int) g_ascii_strtoll(slurp("display"), NULL, 10);
}

static void start_app(void)
{
  app = spawn_shell(text("DISPLAY=:%d GDK_BACKEND=x11 GSK_RENDERER=cairo GTK_A11Y=none "
                         "GIO_USE_VFS=local GSETTINGS_BACKEND=memory"
                         " ASAN_OPTIONS=detect_leaks=0 exec oxo-board 2>>app.log",
                         display));
  focus("Oxo Board");
}

/* Fails if the process had ended by itself. */
static void stop(GSubprocess *process)
{
  if (g_subprocess_get_identifier(process) == NULL)
    FAIL("wanted the app and its X server to be running still:\n%s", slurp("app.log"));
  g_subprocess_send_signal(process, SIGTERM);
  g_subprocess_wait(process, NULL, NULL);
  g_object_unref(process);
}

/* False also while the game does not exist. */
static bool has_property(const char *game, const char *name, const char *pattern)
{
  if (try_call(game, "Game.GetRecord", "", NULL) == NULL)
    return false;
  return g_pattern_match_simple(pattern, property(game, name));
}

/* Runs xdotool again and again until the game has that property. Until the app has caught up a
 * click does nothing, and one on a taken cell is only refused. */
static void repeat_until(const char *words, const char *game, const char *name, const char *pattern)
{
  int64_t since = g_get_monotonic_time();

  xdo(words);
  while (!has_property(game, name, pattern)) {
    if (!keep_waiting(since))
      FAIL("wanted %s to be like %s, and it is %s", name, pattern, property(game, name));
    xdo(words);
  }
}

static void click_cell(const char *game, int row, int column, const char *board)
{
  repeat_until(
      text("search --onlyvisible --name '^Oxo Board$' mousemove --window %%1 %d %d click 1",
           FIRST_CELL_X + CELL_SIZE * column, FIRST_CELL_Y + CELL_SIZE * row),
      game, "Board", board);
}

/* xdotool's search fails while there is no such window. */
static void join_from_the_list(void)
{
  const char *open_list = "key ctrl+o sleep 0.2 search --onlyvisible --name '^Games$' || true";
  const char *click_first_row =
      "search --onlyvisible --name '^Games$' mousemove --window %1 150 90 click 1 || true";

  UNTIL(*xdo(open_list) != '\0');
  repeat_until(click_first_row, JOINED_GAME, "Status", "in-progress");
}

static void answer_a_move_from_the_bus(void)
{
  play(JOINED_GAME, "a1");
  click_cell(JOINED_GAME, 1, 1, "['X..', '.O.', '...']");
}

static void keep_the_seat_when_the_app_restarts(void)
{
  play(JOINED_GAME, "b1");
  stop(app);
  start_app();
  click_cell(JOINED_GAME, 0, 2, "['XXO', '.O.', '...']");
}

static void win_after_the_daemon_restarts(void)
{
  rig_kill(SIGKILL);
  rig_start();
  play(JOINED_GAME, "c3");
  click_cell(JOINED_GAME, 2, 0, "['XXO', '.O.', 'O.X']");
  assert_property(JOINED_GAME, "Winner", "O");
}

static void start_a_game_against_a_bot(void)
{
  focus("Oxo Board");
  xdo("key ctrl+n");
  focus("New Game");
  xdo("key alt+s");
  UNTIL(has_property(BOT_GAME, "PlayerO", "bot:*level=3"));
}

static void undo_and_play_by_keys(void)
{
  focus("Oxo Board");
  click_cell(BOT_GAME, 1, 1, "['*', '?X?', '*']");
  UNTIL(has_property(BOT_GAME, "MoveCount", "2"));
  xdo("key ctrl+z");
  UNTIL(has_property(BOT_GAME, "MoveCount", "0"));
  xdo("key Left Return");
  UNTIL(has_property(BOT_GAME, "Board", "['*', 'X*', '*']"));
}

/* The list ends with ultimate, vanishing and Other, once the daemon has named its games. */
static const char *start_third_game_from_the_end(unsigned id)
{
  const char *game = text(ROOT "/games/%u", id);

  focus("Oxo Board");
  xdo("key ctrl+n");
  focus("New Game");
  xdo("sleep 0.3 key alt+g sleep 0.3 key End Up Up Return sleep 0.3 key alt+s");
  UNTIL(has_property(game, "Status", "in-progress"));
  return game;
}

/* The keyboard starts at the board's centre. */
static void play_a_plugin_s_game_from_the_list(void)
{
  unsigned id = FIRST_FREE_ID;
  const char *game;

  UNTIL((game = start_third_game_from_the_end(id++), has_property(game, "Rules", "ultimate")));
  focus("Oxo Board");
  repeat_until("key Return", game, "Board", "*X*");
  assert_like(field(call(game, "Game.GetRecord", ""), "moves"), "e5*");
}

static void open_the_scoreboard(void)
{
  xdo("key ctrl+b");
  focus("Scoreboard");
}

static void test_joins_plays_by_mouse_and_keys_and_outlives_restarts(void)
{
  start_server();
  new_game("bo", "", "", "");
  start_app();

  join_from_the_list();
  answer_a_move_from_the_bus();
  keep_the_seat_when_the_app_restarts();
  win_after_the_daemon_restarts();
  start_a_game_against_a_bot();
  undo_and_play_by_keys();
  play_a_plugin_s_game_from_the_list();
  open_the_scoreboard();

  stop(app);
  stop(server);
  assert_absent(slurp("app.log"), "CRITICAL");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/board/joins-plays-by-mouse-and-keys-and-outlives-restarts",
           test_joins_plays_by_mouse_and_keys_and_outlives_restarts);
  return g_test_run();
}
