#include "oxoctl/ui/screen.h"

#include <curses.h>
#include <glib-unix.h>
#include <sys/ioctl.h>

#define TOP 3    /* lines above the board */
#define BOTTOM 3 /* and below it */
#define LEFT 4

enum {
  COLOUR_X = 1,
  COLOUR_O,
  COLOUR_LINE
};

typedef struct {
  Ctl *ctl;
  const char *path;
  View *view;
  Cell cursor, corner; /* the corner is the first cell shown, where the board does not fit */
  unsigned cell_width, cell_height, rows, columns;
  char *message;
  bool stale, stirred, resized, leaving, doubting;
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

static unsigned keep_in_view(unsigned corner, unsigned cursor, unsigned shown, unsigned all)
{
  return MIN(CLAMP(corner, cursor + 1 > shown ? cursor + 1 - shown : 0, cursor), all - shown);
}

static void lay_out(Screen *screen)
{
  const View *view = screen->view;
  unsigned width = (unsigned) MAX(COLS - LEFT, 3), height = (unsigned) MAX(LINES - TOP - BOTTOM, 1);
  bool roomy = view->rows * 2 <= height && view->columns * 5 <= width;

  screen->cell_width = roomy ? 5 : 3;
  screen->cell_height = roomy ? 2 : 1;
  screen->rows = MIN(view->rows, height / screen->cell_height);
  screen->columns = MIN(view->columns, width / screen->cell_width);
  screen->corner.row =
      keep_in_view(screen->corner.row, screen->cursor.row, screen->rows, view->rows);
  screen->corner.column =
      keep_in_view(screen->corner.column, screen->cursor.column, screen->columns, view->columns);
}

static void draw_cell(const Screen *screen, Cell cell, int y, int x)
{
  unsigned number = view_move_at(screen->view, cell);
  bool won = view_on_line(screen->view, cell),
       last = number > 0 && number == screen->view->moves->len;
  bool chosen = cell.row == screen->cursor.row && cell.column == screen->cursor.column &&
                !view_is_over(screen->view);
  const char *brackets = won ? "[]" : last ? "()" : "  ";
  attr_t look = number == 0 ? A_DIM
                            : A_BOLD | COLOR_PAIR(won               ? COLOUR_LINE
                                                  : number % 2 == 1 ? COLOUR_X
                                                                    : COLOUR_O);

  attrset(chosen ? (look & ~A_DIM) | A_REVERSE : look);
  mvprintw(y, x, "%c%c%c", brackets[0], number == 0 ? '.' : "OX"[number % 2], brackets[1]);
  attrset(A_NORMAL);
}

static void draw_line(int y, attr_t look, const char *text)
{
  g_autofree char *printable = text_printable(text);
  g_autofree char *fitting =
      g_utf8_substring(printable, 0, MIN(g_utf8_strlen(printable, -1), MAX(COLS - 2, 0)));

  attrset(look);
  mvaddstr(y, 1, fitting);
  attrset(A_NORMAL);
}

static void draw(Screen *screen)
{
  GVariant *record = screen->view->record;
  g_autofree char *title =
      g_strdup_printf("Game " U64 ": %s (X) against %s (O), %s", dict_count(record, "id"),
                      dict_text(record, "x"), dict_text(record, "o"), dict_text(record, "rules"));
  g_autofree char *result = describe_result(record);
  g_autofree char *status =
      g_strconcat(result, view_bot_is_to_move(screen->view) ? ": thinking…" : "", NULL);
  char name[CELL_NAME_SIZE];
  int below;

  lay_out(screen);
  erase();
  draw_line(0, A_BOLD, title);
  for (unsigned c = 0; c < screen->columns; c++)
    mvprintw(TOP - 1, (int) (LEFT + c * screen->cell_width), "%2s",
             cell_column_name(screen->corner.column + c, name));
  for (unsigned r = 0; r < screen->rows; r++) {
    int y = (int) (TOP + r * screen->cell_height);

    mvprintw(y, 0, "%3u", screen->corner.row + r + 1);
    for (unsigned c = 0; c < screen->columns; c++)
      draw_cell(screen, (Cell){screen->corner.row + r, screen->corner.column + c}, y,
                (int) (LEFT + c * screen->cell_width));
  }
  below = (int) (TOP + screen->rows * screen->cell_height);
  draw_line(below, A_BOLD, status);
  draw_line(below + 1, A_NORMAL,
            screen->message != NULL ? screen->message : dict_text(record, "detail"));
  draw_line(below + 2, A_DIM,
            view_is_over(screen->view)
                ? "q quit"
                : "arrows move  enter or click play  u undo  h hint  r resign  q quit");
  refresh();
}

/* A refusal is only shown. */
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
  g_autoptr(GVariant) reply = try_call(screen, method, arguments);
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
  if ((reply = try_call(screen, "Game.Hint", NULL)) == NULL)
    return;
  g_variant_get(reply, "(uu)", &screen->cursor.row, &screen->cursor.column);
  say(screen, text = g_strconcat("Hint: ", cell_name(screen->cursor, name), NULL));
}

static void click(Screen *screen)
{
  MEVENT event = {0};
  unsigned row, column;

  /* A quick release comes in the same key as its press, and is given out first. */
  while (getmouse(&event) == OK && (event.bstate & BUTTON1_PRESSED) == 0)
    ;
  if ((event.bstate & BUTTON1_PRESSED) == 0 || event.y < TOP || event.x < LEFT)
    return;
  row = (unsigned) (event.y - TOP) / screen->cell_height;
  column = ((unsigned) (event.x - LEFT) + (screen->cell_width - 3) / 2) / screen->cell_width;
  if (row < screen->rows && column < screen->columns) {
    screen->cursor = (Cell){screen->corner.row + row, screen->corner.column + column};
    play(screen);
  }
}

static void press(Screen *screen, int key)
{
  Cell *cursor = &screen->cursor;
  bool doubting = screen->doubting;

  screen->doubting = key == 'r' && !doubting;
  cursor->row += (unsigned) ((key == KEY_DOWN && cursor->row + 1 < screen->view->rows) -
                             (key == KEY_UP && cursor->row > 0));
  cursor->column += (unsigned) ((key == KEY_RIGHT && cursor->column + 1 < screen->view->columns) -
                                (key == KEY_LEFT && cursor->column > 0));
  if (doubting || screen->doubting)
    say(screen, doubting ? "" : "Press r again to resign");

  if (key == '\n' || key == '\r' || key == ' ' || key == KEY_ENTER)
    play(screen);
  else if (key == KEY_MOUSE)
    click(screen);
  else if (key == 'u')
    act(screen, "Game.Undo", NULL);
  else if (key == 'h' || key == '?')
    hint(screen);
  else if (key == 'r' && doubting)
    act(screen, "Game.Resign", g_variant_new("(s)", ""));
  else if (key == 'q')
    screen->leaving = true;
}

static void on_signal(G_GNUC_UNUSED GDBusConnection *bus, G_GNUC_UNUSED const char *sender,
                      G_GNUC_UNUSED const char *path, G_GNUC_UNUSED const char *interface,
                      G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *arguments, void *data)
{
  Screen *screen = data;

  screen->stale = screen->stirred = true;
}

static gboolean on_input(G_GNUC_UNUSED int fd, GIOCondition condition, void *data)
{
  Screen *screen = data;

  screen->stirred = true;
  screen->leaving |= (condition & G_IO_HUP) != 0;
  return G_SOURCE_CONTINUE;
}

static gboolean on_resize(void *data)
{
  Screen *screen = data;

  screen->resized = screen->stirred = true;
  return G_SOURCE_CONTINUE;
}

static bool update(Screen *screen, GError **error)
{
  struct winsize size;

  if (screen->resized && ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0) {
    resizeterm(size.ws_row, size.ws_col);
    clear();
  }
  screen->resized = false;
  while (screen->stale) {
    bool first = screen->view == NULL;

    screen->stale = false;
    g_clear_pointer(&screen->view, view_free);
    if ((screen->view = view_fetch(screen->ctl, screen->path, error)) == NULL)
      return false;
    if (first)
      screen->cursor =
          (Cell){screen->view->gravity ? 0 : screen->view->rows / 2, screen->view->columns / 2};
  }
  draw(screen);
  return true;
}

static void set_up_terminal(void)
{
  cbreak();
  noecho();
  curs_set(0);
  keypad(stdscr, TRUE);
  nodelay(stdscr, TRUE);
  set_escdelay(50);
  mouseinterval(0);
  mousemask(BUTTON1_PRESSED | BUTTON1_RELEASED, NULL);
  if (style_wants_colour() && start_color() == OK && use_default_colors() == OK) {
    init_pair(COLOUR_X, COLOR_BLUE, -1);
    init_pair(COLOUR_O, COLOR_RED, -1);
    init_pair(COLOUR_LINE, COLOR_GREEN, -1);
  }
}

bool screen_play(Ctl *ctl, const char *path, GError **error)
{
  Screen screen = {ctl, path, .stale = true};
  guint resize = g_unix_signal_add(SIGWINCH, on_resize, &screen);
  guint subscription =
      bus_connect(ctl, error)
          ? g_dbus_connection_signal_subscribe(ctl->bus, BUS_NAME, NULL, NULL, path, NULL,
                                               G_DBUS_SIGNAL_FLAGS_NONE, on_signal, &screen, NULL)
          : 0;

  set_up_terminal();
  while (subscription != 0 && !screen.leaving && !ctl->interrupted && update(&screen, error)) {
    int key = getch();
    guint input;

    if (key != ERR) {
      press(&screen, key);
      continue;
    }
    /* Only now, or keys typed during a call would keep the main loop spinning. */
    input = g_unix_fd_add(STDIN_FILENO, G_IO_IN | G_IO_HUP, on_input, &screen);
    ctl_pause(ctl, G_MAXINT, &screen.stirred);
    g_source_remove(input);
    screen.stirred = false;
  }
  endwin();
  if (subscription != 0)
    g_dbus_connection_signal_unsubscribe(ctl->bus, subscription);
  g_source_remove(resize);
  g_clear_pointer(&screen.view, view_free);
  g_free(screen.message);
  return *error == NULL;
}
