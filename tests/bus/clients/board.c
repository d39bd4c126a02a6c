/* oxo-board under Xvfb, with real clicks and keys. */
#include "rig.h"

#define GAME ROOT "/games/1"

static GSubprocess *server, *app;
static const char *display;

static const char *xdo(const char *words)
{
  return shell(0, text("DISPLAY=:%s xdotool %s", display, words));
}

/* There is no window manager, so the keyboard is handed over here. */
static void focus(const char *title)
{
  xdo(text("search --sync --onlyvisible --name '^%s$' windowfocus --sync", title));
}

static void start_app(void)
{
  app = spawn_shell(text("DISPLAY=:%s GDK_BACKEND=x11 GSK_RENDERER=cairo GTK_A11Y=none "
                         "GIO_USE_VFS=local GSETTINGS_BACKEND=memory"
                         " ASAN_OPTIONS=detect_leaks=0 exec oxo-board 2>>app.log",
                         display));
  focus("Oxo Board");
}

static void stop(GSubprocess *process)
{
  g_assert_nonnull(g_subprocess_get_identifier(process));
  g_subprocess_send_signal(process, SIGTERM);
  g_subprocess_wait(process, NULL, NULL);
  g_object_unref(process);
}

static bool is(const char *game, const char *name, const char *pattern)
{
  return try_call(game, "Game.GetRecord", "", NULL) != NULL &&
         g_pattern_match_simple(pattern, property(game, name));
}

/* Until the app has caught up a click does nothing, and one on a taken cell is only refused. */
static void click_until(const char *game, int row, int column, const char *board)
{
  UNTIL(xdo(text("search --onlyvisible --name '^Oxo Board$' mousemove --window %%1 %d %d click 1",
                 100 + 160 * column, 190 + 160 * row)) != NULL &&
        is(game, "Board", board));
}

static void test_playing(void)
{
  server = spawn_shell(
      "exec Xvfb -displayfd 3 -nolisten tcp -screen 0 800x800x24 3>display 2>/dev/null");
  UNTIL(g_str_has_suffix(slurp("display"), "\n"));
  display = text("%d", (int) g_ascii_strtoll(slurp("display"), NULL, 10));
  new_game("bo", "", "", "");
  start_app();

  /* It joins the open game from its list. Moves made over the bus then let it play on. */
  UNTIL(*xdo("key ctrl+o sleep 0.2 search --onlyvisible --name '^Games$' || true") != '\0');
  UNTIL(xdo("search --onlyvisible --name '^Games$' mousemove --window %1 150 90 click 1 || true") !=
            NULL &&
        is(GAME, "Status", "in-progress"));
  play(GAME, "a1");
  click_until(GAME, 1, 1, "['X..', '.O.', '...']");
  play(GAME, "b1");

  stop(app);
  start_app();
  click_until(GAME, 0, 2, "['XXO', '.O.', '...']");
  rig_kill(SIGKILL);
  rig_start();
  play(GAME, "c3");
  click_until(GAME, 2, 0, "['XXO', '.O.', 'O.X']");
  assert_like(property(GAME, "Winner"), "O");

  /* A new game against the computer, by the keyboard alone. */
  focus("Oxo Board");
  xdo("key ctrl+n");
  focus("New Game");
  xdo("key alt+s");
  UNTIL(is(ROOT "/games/2", "PlayerO", "bot:*level=3"));
  focus("Oxo Board");
  click_until(ROOT "/games/2", 1, 1, "*'?X?'*");
  UNTIL(is(ROOT "/games/2", "MoveCount", "2"));
  xdo("key ctrl+z");
  UNTIL(is(ROOT "/games/2", "MoveCount", "0"));
  xdo("key Left Return");
  UNTIL(is(ROOT "/games/2", "Board", "['*', 'X*', '*']"));
  xdo("key ctrl+b");
  focus("Scoreboard");
  stop(app);
  stop(server);
  g_assert_null(strstr(slurp("app.log"), "CRITICAL"));
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/board/joins-plays-by-mouse-and-keys-and-outlives-restarts", test_playing);
  return g_test_run();
}
