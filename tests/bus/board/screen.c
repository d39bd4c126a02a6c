/* The rig's bus is the accessibility bus too, with the registry of at-spi2-core on it. */
#include "screen.h"

#define ATSPI "org.a11y.atspi."
#define REGISTRY ATSPI "Registry"
#define ROOT_NODE "/org/a11y/atspi/accessible/root"
#define WINDOW_COORDINATES 1
#define STATE_SENSITIVE 24
#define FRAME 5 /* pixels, that a window has around it where there is no compositor */

typedef struct {
  int x, y, width, height;
} Area;

static struct {
  GSubprocess *server, *registry, *app;
  int display;
  char *app_name; /* on the bus */
  int place;      /* of the window in use */
} screen;

const char *screen_shell(const char *command)
{
  return shell(0, text("export DISPLAY=:%d LC_ALL=C.UTF-8; %s", screen.display, command));
}

/* NULL if the widget has gone meanwhile. */
static GVariant *ask(const char *name, const char *node, const char *interface, const char *method,
                     GVariant *arguments)
{
  return g_dbus_connection_call_sync(rig.connection, name, node, interface, method, arguments, NULL,
                                     G_DBUS_CALL_FLAGS_NO_AUTO_START, -1, NULL, NULL);
}

/* An a(so). */
static GVariant *children_of(const char *name, const char *node)
{
  g_autoptr(GVariant) reply = ask(name, node, ATSPI "Accessible", "GetChildren", NULL);

  return keep(reply != NULL ? g_variant_get_child_value(reply, 0)
                            : g_variant_new_parsed("@a(so) []"));
}

static const char *child_at(GVariant *children, size_t index)
{
  return show(item(item(children, index), 1));
}

static const char *name_of(const char *node)
{
  g_autoptr(GVariant) reply = ask(screen.app_name, node, "org.freedesktop.DBus.Properties", "Get",
                                  g_variant_new("(ss)", ATSPI "Accessible", "Name"));
  g_autoptr(GVariant) name = NULL;

  if (reply == NULL)
    return "";
  g_variant_get(reply, "(v)", &name);
  return text("%s", g_variant_get_string(name, NULL));
}

static Area area_of(const char *node)
{
  g_autoptr(GVariant) reply = ask(screen.app_name, node, ATSPI "Component", "GetExtents",
                                  g_variant_new("(u)", WINDOW_COORDINATES));
  Area area = {0};

  if (reply != NULL)
    g_variant_get(reply, "((iiii))", &area.x, &area.y, &area.width, &area.height);
  return area;
}

static bool is_sensitive(const char *node)
{
  g_autoptr(GVariant) reply = ask(screen.app_name, node, ATSPI "Accessible", "GetState", NULL);

  return reply != NULL &&
         (g_variant_get_uint32(item(item(reply, 0), 0)) >> STATE_SENSITIVE & 1) != 0;
}

static GVariant *list_windows(void)
{
  return children_of(screen.app_name, ROOT_NODE);
}

static size_t place_among(GVariant *windows)
{
  return screen.place == NEWEST ? g_variant_n_children(windows) - 1 : (size_t) screen.place;
}

/* A greyed button does not count, nor does its label, which GTK calls sensitive. */
static const char *find_under(const char *node, const char *pattern)
{
  GVariant *children;

  if (!is_sensitive(node))
    return NULL;
  if (g_pattern_match_simple(pattern, name_of(node)) && area_of(node).width > 0)
    return node;
  children = children_of(screen.app_name, node);
  for (size_t i = 0; i < g_variant_n_children(children); i++) {
    const char *found = find_under(child_at(children, i), pattern);

    if (found != NULL)
      return found;
  }
  return NULL;
}

static const char *find(const char *pattern)
{
  GVariant *windows = list_windows();

  if (place_among(windows) >= g_variant_n_children(windows))
    return NULL;
  return find_under(child_at(windows, place_among(windows)), pattern);
}

static void list_names(GString *out, const char *node)
{
  GVariant *children = children_of(screen.app_name, node);

  if (*name_of(node) != '\0')
    g_string_append_printf(out, "%s | ", name_of(node));
  for (size_t i = 0; i < g_variant_n_children(children); i++)
    list_names(out, child_at(children, i));
}

static void G_GNUC_NORETURN fail_wanting(const char *wanted)
{
  g_autoptr(GString) names = g_string_new(NULL);

  list_names(names, ROOT_NODE);
  rig_fail("wanted %s on the screen, which has:\n%s\n%s", wanted, names->str, slurp("app.log"));
}

static const char *await(const char *pattern)
{
  for (int64_t since = g_get_monotonic_time(); keep_waiting(since);) {
    const char *node = find(pattern);

    if (node != NULL)
      return node;
  }
  fail_wanting(text("'%s'", pattern));
}

bool screen_shows(const char *pattern)
{
  return find(pattern) != NULL;
}

void screen_await(const char *pattern)
{
  await(pattern);
}

/* Windows have their X ids in the order in which they were made. A menu or a tooltip has the
 * program's name for a title, or none. Empty until the window is mapped. */
static const char *find_x_window(void)
{
  return screen_shell(text("for w in $(xdotool search --onlyvisible --name . | sort -n); do\n"
                           "  [ \"$(xdotool getwindowname $w)\" = oxo-board ] || echo $w\n"
                           "done 2>/dev/null | sed -n %zup | tr -d '\\n' || true",
                           place_among(list_windows()) + 1));
}

/* There is no window manager, so the window is raised and given the keyboard here. In `words`, $w
 * is it. */
static void drive(const char *words)
{
  const char *window;

  UNTIL(*(window = find_x_window()) != '\0');
  screen_shell(text("w=%s; xdotool windowraise $w windowfocus --sync $w %s", window, words));
}

void screen_use(unsigned n_windows, int place)
{
  for (int64_t since = g_get_monotonic_time(); g_variant_n_children(list_windows()) != n_windows;)
    if (!keep_waiting(since))
      fail_wanting(text("%u windows", n_windows));
  screen.place = place;
}

static void click_at(int x, int y)
{
  drive(text("mousemove --window $w %d %d click 1", x + FRAME, y + FRAME));
}

void screen_click(const char *pattern)
{
  Area area = area_of(await(pattern));

  click_at(area.x + area.width / 2, area.y + area.height / 2);
}

/* The cursor lies over one cell, and is named for it. That says where all the others are. */
void screen_click_cell(const char *cell)
{
  const char *board = await("Board"), *cursor, *name;
  Area area;

  UNTIL((cursor = find_under(board, "*, *")) != NULL);
  name = name_of(cursor);
  area = area_of(cursor);
  click_at(area.x + area.width / 2 + (cell[0] - name[0]) * area.width,
           area.y + area.height / 2 +
               (int) (g_ascii_strtoll(cell + 1, NULL, 10) - g_ascii_strtoll(name + 1, NULL, 10)) *
                   area.height);
}

void screen_press(const char *keys)
{
  drive(text("key %s", keys));
}

void screen_type(const char *words)
{
  drive(text("type '%s'", words));
}

void screen_resize(int width, int height)
{
  drive(text("windowsize $w %d %d", width, height));
}

int screen_width_of(const char *pattern)
{
  return area_of(await(pattern)).width;
}

static bool find_app(void)
{
  GVariant *apps = children_of(REGISTRY, ROOT_NODE);
  size_t n_apps = g_variant_n_children(apps);

  if (n_apps == 0)
    return false;
  g_free(screen.app_name);
  screen.app_name = g_strdup(show(item(item(apps, n_apps - 1), 0)));
  return g_variant_n_children(list_windows()) > 0;
}

void screen_start_app(const char *arguments)
{
  screen.app = spawn_shell(
      text("export DISPLAY=:%d GDK_BACKEND=x11 GSK_RENDERER=cairo LC_ALL=C.UTF-8 GIO_USE_VFS=local"
           " GSETTINGS_BACKEND=keyfile ASAN_OPTIONS=detect_leaks=0 GTK_USE_PORTAL=0\n"
           "AT_SPI_BUS_ADDRESS=$DBUS_SESSION_BUS_ADDRESS exec oxo-board %s 2>>app.log",
           screen.display, arguments));
  screen.place = NEWEST;
  UNTIL(find_app());
}

void screen_start_on(const char *game)
{
  spit("state/oxo-board.ini", text("[Board]\ngame=%s\n%s=own\n", game, game));
  screen_start_app("");
}

static void end(GSubprocess **process)
{
  if (g_subprocess_get_identifier(*process) == NULL)
    FAIL("wanted the app and its servers to be running still:\n%s", slurp("app.log"));
  g_subprocess_send_signal(*process, SIGTERM);
  g_subprocess_wait(*process, NULL, NULL);
  g_clear_object(process);
}

void screen_stop_app(void)
{
  end(&screen.app);
}

static void run_test(const void *func)
{
  screen.server = spawn_shell(
      "exec Xvfb -displayfd 3 -nolisten tcp -screen 0 1000x800x24 3>display 2>/dev/null");
  screen.registry = spawn_shell("AT_SPI_BUS_ADDRESS=$DBUS_SESSION_BUS_ADDRESS exec "
                                "/usr/libexec/at-spi2-registryd >/dev/null 2>&1");
  spit("config/gtk-4.0/settings.ini", "[Settings]\ngtk-enable-animations=false\n");
  spit("config/glib-2.0/settings/keyfile", "[org/oxod/Board]\nname='ann'\nfriend-name='bo'\n");
  UNTIL(g_str_has_suffix(slurp("display"), "\n"));
  screen.display = (int) g_ascii_strtoll(slurp("display"), NULL, 10);
  shell(0, "gdbus wait --session --timeout 60 " REGISTRY);

  ((GTestFunc) func)();

  screen_stop_app();
  end(&screen.registry);
  end(&screen.server);
  if (strstr(slurp("app.log"), "CRITICAL") != NULL ||
      strstr(slurp("app.log"), "Gtk-WARNING") != NULL)
    FAIL("wanted the app to have no complaint, and it had:\n%s", slurp("app.log"));
}

void add_screen_test(const char *name, GTestFunc func)
{
  add_case("/board", name, run_test, (const void *) func);
}
