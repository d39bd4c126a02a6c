/* Prints a line for each of the daemon's signals.
 *
 * Signals can be missed at the start, and when the daemon restarts. So each time that it appears on
 * the bus, it is asked for the results since the last one printed. Signals wait in a queue
 * meanwhile, which keeps results in order. A result that comes both ways is printed once, by its
 * sequence. */
#include "oxoctl/verbs/verbs.h"

#include "common/cell.h"
#include "common/dict.h"
#include "common/object-path.h"
#include "common/text.h"
#include "oxoctl/bus.h"
#include "oxoctl/fail.h"
#include "oxoctl/manager.h"
#include "oxoctl/ui/describe.h"
#include "oxoctl/ui/print.h"

typedef struct {
  Ctl *ctl;
  const char *only;  /* one game's path; or NULL */
  GQueue signals;    /* each a tuple of its path, name and arguments */
  uint64_t sequence; /* the last result that was printed */
  bool appeared;     /* the daemon has, and was not yet asked for what was missed */
  bool ended;        /* the one game has */
} Watch;

static void on_signal(G_GNUC_UNUSED GDBusConnection *bus, G_GNUC_UNUSED const char *sender,
                      const char *path, G_GNUC_UNUSED const char *interface, const char *name,
                      GVariant *arguments, void *data)
{
  Watch *watch = data;

  g_queue_push_tail(&watch->signals,
                    g_variant_ref_sink(g_variant_new("(ss@*)", path, name, arguments)));
}

static void on_appeared(G_GNUC_UNUSED GDBusConnection *bus, G_GNUC_UNUSED const char *name,
                        G_GNUC_UNUSED const char *owner, void *watch)
{
  ((Watch *) watch)->appeared = true;
}

/* Prints an event: `facts`, a floating or a borrowed a{sv}, for --json, and else the text. */
G_GNUC_PRINTF(5, 6)
static void tell(const Watch *watch, const char *path, const char *event, GVariant *facts,
                 const char *format, ...)
{
  g_autoptr(GVariant) owned = g_variant_ref_sink(facts);
  const char *kind = strstr(path, "/matches/") != NULL ? "match" : "game";

  if (watch->only != NULL && !g_str_equal(watch->only, path))
    return;
  if (watch->ctl->json) {
    g_auto(GVariantDict) all = G_VARIANT_DICT_INIT(owned);

    g_variant_dict_insert(&all, "event", "s", event);
    g_variant_dict_insert(&all, kind, "t", object_path_id(path));
    print_json(stdout, g_variant_dict_end(&all));
  } else {
    g_autofree char *text = NULL;
    va_list args;

    va_start(args, format);
    text = g_strdup_vprintf(format, args);
    va_end(args);
    g_strdelimit(text, "\n", ' ');
    print_to(stdout, "%s " U64 ": %s\n", kind, object_path_id(path), text);
  }
}

static void tell_result(Watch *watch, GVariant *record)
{
  g_autofree char *path = object_path_of_game(dict_count(record, "id"));
  g_autofree char *result = describe_result(record);

  if (dict_count(record, "sequence") <= watch->sequence)
    return;
  watch->sequence = dict_count(record, "sequence");
  if (g_strcmp0(watch->only, path) == 0)
    watch->ended = true;
  tell(watch, path, "GameOver", record, "%s against %s: %s", dict_text(record, "x"),
       dict_text(record, "o"), result);
}

static void tell_move(const Watch *watch, const char *path, GVariant *arguments)
{
  char name[CELL_NAME_SIZE];
  const char *mark;
  unsigned number;
  GVariant *facts;
  Cell cell;

  g_variant_get(arguments, "(u&suu)", &number, &mark, &cell.row, &cell.column);
  cell_name(cell, name);
  facts =
      g_variant_new_parsed("{'number': <%u>, 'mark': <%s>, 'move': <%s>, 'row': <%u>, 'col': <%u>}",
                           number, mark, name, cell.row, cell.column);
  tell(watch, path, "Moved", facts, "%u. %s %s", number, mark, name);
}

static void tell_signal(Watch *watch, const char *path, const char *name, GVariant *arguments)
{
  if (g_str_equal(name, "Moved")) {
    tell_move(watch, path, arguments);
  } else if (g_str_equal(name, "Undone")) {
    unsigned n_moves;

    g_variant_get(arguments, "(u)", &n_moves);
    tell(watch, path, name, g_variant_new_parsed("{'move-count': <%u>}", n_moves),
         "back to move %u", n_moves);
  } else if (g_str_equal(name, "Said")) {
    const char *mark, *text;

    g_variant_get(arguments, "(&s&s)", &mark, &text);
    tell(watch, path, name, g_variant_new_parsed("{'mark': <%s>, 'text': <%s>}", mark, text),
         "%s says: %s", mark, text);
  } else if (g_str_equal(name, "GameOver")) {
    g_autoptr(GVariant) record = NULL;

    g_variant_get(arguments, "(sss@a{sv})", NULL, NULL, NULL, &record);
    tell_result(watch, record);
  } else if (g_str_equal(name, "MatchOver")) {
    g_autoptr(GVariant) report = NULL;

    g_variant_get(arguments, "(s@a{sv})", NULL, &report);
    tell(watch, path, name, report, "%s after " U64 " games", dict_text(report, "state"),
         dict_count(report, "played"));
  } else if (g_variant_is_of_type(arguments, G_VARIANT_TYPE("(o)"))) {
    const char *object; /* a game or a match that the Manager has added or removed */

    g_variant_get(arguments, "(&o)", &object);
    tell(watch, object, name, g_variant_new("a{sv}", NULL), "%s",
         g_str_has_suffix(name, "Added") ? "new" : "deleted");
  }
}

static void tell_next_signal(Watch *watch)
{
  g_autoptr(GVariant) signal = g_queue_pop_head(&watch->signals);
  g_autoptr(GVariant) arguments = NULL;
  const char *path, *name;

  g_variant_get(signal, "(&s&s@*)", &path, &name, &arguments);
  tell_signal(watch, path, name, arguments);
}

/* A match's games are left out: they may be millions, and most have no signal either. */
static bool tell_missed(G_GNUC_UNUSED Ctl *ctl, GVariant *record, void *watch,
                        G_GNUC_UNUSED GError **error)
{
  if (!dict_has(record, "match"))
    tell_result(watch, record);
  return true;
}

/* Notes the last result so far. If the one game is over already, prints that. */
static bool begin(Watch *watch, GError **error)
{
  g_autoptr(GVariant) record = NULL;

  if (!manager_last_sequence(watch->ctl, &watch->sequence, error))
    return false;
  if (watch->only == NULL)
    return true;
  record = bus_call_one(watch->ctl, watch->only, "Game.GetRecord", NULL, error);
  if (record == NULL)
    return false;
  if (dict_has(record, "ended")) {
    watch->ended = true;
    watch->sequence = 0;
    tell_result(watch, record);
  }
  return true;
}

static bool follow(Watch *watch, GError **error)
{
  Ctl *ctl = watch->ctl;

  while (!watch->ended && !ctl->interrupted) {
    if (!print_flush(stdout, error))
      return false;
    if (watch->appeared) {
      GVariant *filter = g_variant_new_parsed("{'after-sequence': <%t>}", watch->sequence);

      watch->appeared = false;
      manager_for_each(ctl, "Manager.ListGames", filter, tell_missed, watch, NULL);
    } else if (!g_queue_is_empty(&watch->signals)) {
      tell_next_signal(watch);
    } else if (g_dbus_connection_is_closed(ctl->bus)) {
      return FAIL(error, NO_DAEMON, "The session bus has gone");
    } else {
      g_main_context_iteration(NULL, TRUE);
    }
  }
  return true;
}

static bool run(Ctl *ctl, GError **error)
{
  g_autofree char *only = NULL;
  Watch watch = {.ctl = ctl};
  guint subscription, name_watch;
  bool succeeded;

  if (ctl->n_args > 0) {
    only = manager_find_game(ctl, ctl->args[0], error);
    if (only == NULL)
      return false;
    watch.only = only;
  }
  if (!bus_connect(ctl, error))
    return false;
  if (!begin(&watch, error))
    return false;

  subscription = bus_subscribe(ctl, NULL, NULL, on_signal, &watch);
  name_watch = g_bus_watch_name_on_connection(ctl->bus, BUS_NAME, G_BUS_NAME_WATCHER_FLAGS_NONE,
                                              on_appeared, NULL, &watch, NULL);
  ctl_pause(ctl, CTL_FOREVER, &watch.appeared);
  print_to(stderr, "Watching; Ctrl-C stops\n");
  succeeded = follow(&watch, error);
  g_bus_unwatch_name(name_watch);
  bus_unsubscribe(ctl, subscription);
  g_queue_clear_full(&watch.signals, (GDestroyNotify) g_variant_unref);
  return succeeded;
}

const Verb watch_verb = {
    .name = "watch",
    .usage = "[GAME]",
    .summary = "Print moves and results as they happen",
    .run = run,
    .max_args = 1,
    .args = ARG_GAME,
    .takes = TAKES_JSON,
};
