/* One loop fetches the game if it is stale, draws it, and then takes a key or sleeps. The callbacks
 * for the daemon's signals, for input and for a resize only set flags, which that loop acts on. */
#include "oxoctl/ui/screen.h"

#include "common/cell.h"
#include "oxoctl/bus.h"
#include "oxoctl/ui/screen-layout.h"
#include "oxoctl/view.h"

#include <curses.h>
#include <glib-unix.h>
#include <sys/ioctl.h>

#define ESCAPE_DELAY_MS 50

typedef struct {
  Ctl *ctl;
  const char *path;
  View *view;
  Cell cursor;
  ScreenLayout layout;
  char *message; /* NULL until there has been one */
  bool stale;    /* the game has changed since `view` was fetched */
  bool woken;    /* ends the loop's sleep */
  bool resized, leaving;
  bool asked_to_resign; /* by the last key; the same again confirms it */
} Screen;

bool screen_open(void)
{
  SCREEN *screen = newterm(NULL, stdout, stdin);
  bool possible = screen != NULL && tigetstr("cup") != NULL;

  if (screen != NULL && !possible) {
    endwin();
    delscreen(screen);
  }
  return possible;
}

static void say(Screen *screen, const char *text)
{
  g_free(screen->message);
  screen->message = g_strdelimit(g_strdup(text), "\n", ' ');
}

static void draw(Screen *screen)
{
  screen_layout_draw(&screen->layout, screen->view, screen->cursor, screen->message);
}

/* Returns the reply. If the daemon refuses, its reason is shown and the game goes on. */
static GVariant *try_call(Screen *screen, const char *method, GVariant *arguments)
{
  g_autoptr(GError) error = NULL;
  GVariant *reply = bus_call(screen->ctl, screen->path, method, arguments, &error);

  say(screen, reply != NULL ? "" : error->message);
  screen->stale = true;
  return reply;
}

static void act(Screen *screen, const char *method, GVariant *arguments)
{
  GVariant *reply = try_call(screen, method, arguments);

  g_clear_pointer(&reply, g_variant_unref);
}

static void play(Screen *screen)
{
  if (screen->view->gravity)
    act(screen, "Game.Drop", g_variant_new("(u)", screen->cursor.column));
  else
    act(screen, "Game.Play", g_variant_new("(uu)", screen->cursor.row, screen->cursor.column));
}

static void hint(Screen *screen)
{
  g_autoptr(GVariant) reply = NULL;
  g_autofree char *text = NULL;
  char name[CELL_NAME_SIZE];

  say(screen, "Looking for a hint…");
  draw(screen);
  reply = try_call(screen, "Game.Hint", NULL);
  if (reply == NULL)
    return;
  g_variant_get(reply, "(uu)", &screen->cursor.row, &screen->cursor.column);
  text = g_strconcat("Hint: ", cell_name(screen->cursor, name), NULL);
  say(screen, text);
}

/* A quick release comes in the same key as its press, and is given out first. */
static bool find_press(MEVENT *event)
{
  do {
    if (getmouse(event) != OK)
      return false;
  } while ((event->bstate & BUTTON1_PRESSED) == 0);
  return true;
}

static void click(Screen *screen)
{
  MEVENT event = {0};

  if (!find_press(&event))
    return;
  if (screen_layout_find_cell(&screen->layout, event.y, event.x, &screen->cursor))
    play(screen);
}

static void move_cursor(Screen *screen, int key)
{
  Cell *cursor = &screen->cursor;

  if (key == KEY_DOWN && cursor->row + 1 < screen->view->rows)
    cursor->row++;
  else if (key == KEY_UP && cursor->row > 0)
    cursor->row--;
  else if (key == KEY_RIGHT && cursor->column + 1 < screen->view->columns)
    cursor->column++;
  else if (key == KEY_LEFT && cursor->column > 0)
    cursor->column--;
}

static void press(Screen *screen, int key)
{
  bool was_asked_to_resign = screen->asked_to_resign;

  screen->asked_to_resign = false;
  if (was_asked_to_resign)
    say(screen, "");

  if (key == '\n' || key == '\r' || key == ' ' || key == KEY_ENTER) {
    play(screen);
  } else if (key == KEY_MOUSE) {
    click(screen);
  } else if (key == 'u') {
    act(screen, "Game.Undo", NULL);
  } else if (key == 'h' || key == '?') {
    hint(screen);
  } else if (key == 'r' && was_asked_to_resign) {
    act(screen, "Game.Resign", g_variant_new("(s)", ""));
  } else if (key == 'r') {
    screen->asked_to_resign = true;
    say(screen, "Press r again to resign");
  } else if (key == 'q') {
    screen->leaving = true;
  } else {
    move_cursor(screen, key);
  }
}

static void on_signal(G_GNUC_UNUSED GDBusConnection *bus, G_GNUC_UNUSED const char *sender,
                      G_GNUC_UNUSED const char *path, G_GNUC_UNUSED const char *interface,
                      G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *arguments, void *data)
{
  Screen *screen = data;

  screen->stale = true;
  screen->woken = true;
}

static gboolean on_input(G_GNUC_UNUSED int fd, GIOCondition condition, void *data)
{
  Screen *screen = data;

  screen->woken = true;
  if ((condition & G_IO_HUP) != 0)
    screen->leaving = true;
  return G_SOURCE_CONTINUE;
}

static gboolean on_resize(void *data)
{
  Screen *screen = data;

  screen->resized = true;
  screen->woken = true;
  return G_SOURCE_CONTINUE;
}

static void fit_terminal(void)
{
  struct winsize size;

  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0)
    return;
  resizeterm(size.ws_row, size.ws_col);
  clear();
}

static unsigned steps_between(Cell a, Cell b)
{
  return (unsigned) (ABS((int) a.row - (int) b.row) + ABS((int) a.column - (int) b.column));
}

/* Where only some cells may be played, the cursor goes to the nearest of them. */
static void go_to_legal_move(Screen *screen)
{
  const GArray *legal = screen->view->legal;
  const Cell from = screen->cursor;

  for (unsigned i = 0; i < legal->len; i++) {
    Cell cell = g_array_index(legal, Cell, i);

    if (i == 0 || steps_between(from, cell) < steps_between(from, screen->cursor))
      screen->cursor = cell;
  }
}

static bool update(Screen *screen, GError **error)
{
  if (screen->resized)
    fit_terminal();
  screen->resized = false;

  /* A signal that comes during the fetch makes it stale again. */
  while (screen->stale) {
    bool is_first = screen->view == NULL;

    screen->stale = false;
    g_clear_pointer(&screen->view, view_free);
    screen->view = view_fetch(screen->ctl, screen->path, error);
    if (screen->view == NULL)
      return false;
    if (is_first)
      screen->cursor =
          (Cell){screen->view->gravity ? 0 : screen->view->rows / 2, screen->view->columns / 2};
    go_to_legal_move(screen);
  }
  draw(screen);
  return true;
}

/* Input is watched only here. Keys typed during a call would else keep the main context spinning.
 */
static void sleep_until_woken(Screen *screen)
{
  guint input = g_unix_fd_add(STDIN_FILENO, G_IO_IN | G_IO_HUP, on_input, screen);

  ctl_pause(screen->ctl, CTL_FOREVER, &screen->woken);
  g_source_remove(input);
  screen->woken = false;
}

static bool run_loop(Screen *screen, GError **error)
{
  while (!screen->leaving && !screen->ctl->interrupted) {
    int key;

    if (!update(screen, error))
      return false;
    key = getch();
    if (key != ERR)
      press(screen, key);
    else
      sleep_until_woken(screen);
  }
  return true;
}

static void set_up_terminal(void)
{
  cbreak();
  noecho();
  curs_set(0);
  keypad(stdscr, TRUE);
  nodelay(stdscr, TRUE);
  set_escdelay(ESCAPE_DELAY_MS);
  mouseinterval(0);
  mousemask(BUTTON1_PRESSED | BUTTON1_RELEASED, NULL);
  screen_layout_set_up_colours();
}

static bool connect_and_run(Screen *screen, GError **error)
{
  guint subscription;
  bool succeeded;

  if (!bus_connect(screen->ctl, error))
    return false;
  subscription = bus_subscribe(screen->ctl, screen->path, NULL, on_signal, screen);
  set_up_terminal();
  succeeded = run_loop(screen, error);
  bus_unsubscribe(screen->ctl, subscription);
  return succeeded;
}

bool screen_play(Ctl *ctl, const char *path, GError **error)
{
  Screen screen = {.ctl = ctl, .path = path, .stale = true};
  guint resize = g_unix_signal_add(SIGWINCH, on_resize, &screen);
  bool succeeded = connect_and_run(&screen, error);

  endwin();
  g_source_remove(resize);
  g_clear_pointer(&screen.view, view_free);
  g_free(screen.message);
  return succeeded;
}
