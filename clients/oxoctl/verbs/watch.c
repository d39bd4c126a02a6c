/* Follows signals, a line for each. When the daemon comes back, it asks for the results it missed.
 */
#include "oxoctl/view.h"

typedef struct {
  Ctl *ctl;
  const char *only; /* one game's path; or NULL */
  GQueue signals;
  uint64_t sequence; /* the last result that was printed */
  bool restarted, ended;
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
  ((Watch *) watch)->restarted = true;
}

/* `facts` is a floating or a borrowed a{sv}. Takes `text`. */
static void tell(const Watch *watch, const char *path, const char *event, GVariant *facts,
                 char *text)
{
  g_autoptr(GVariant) owned = g_variant_ref_sink(facts);
  g_auto(GVariantDict) all = G_VARIANT_DICT_INIT(owned);
  const char *kind = strstr(path, "/matches/") != NULL ? "match" : "game";

  g_variant_dict_insert(&all, "event", "s", event);
  g_variant_dict_insert(&all, kind, "t", object_path_id(path));
  if (watch->only == NULL || g_str_equal(watch->only, path)) {
    if (watch->ctl->json)
      print_json(stdout, g_variant_dict_end(&all));
    else
      print_to(stdout, "%s " U64 ": %s\n", kind, object_path_id(path),
               g_strdelimit(text, "\n", ' '));
  }
  g_free(text);
}

static void tell_result(Watch *watch, GVariant *record)
{
  g_autofree char *path = path_of("games", dict_count(record, "id"));
  g_autofree char *result = describe_result(record);

  if (dict_count(record, "sequence") <= watch->sequence)
    return;
  watch->sequence = dict_count(record, "sequence");
  watch->ended |= g_strcmp0(watch->only, path) == 0;
  tell(
      watch, path, "GameOver", record,
      g_strdup_printf("%s against %s: %s", dict_text(record, "x"), dict_text(record, "o"), result));
}

static void tell_signal(Watch *watch, const char *path, const char *name, GVariant *arguments)
{
  g_autoptr(GVariant) facts = NULL;
  char cell_text[CELL_NAME_SIZE];
  const char *mark, *text;
  unsigned number;
  Cell cell;

  if (g_str_equal(name, "Moved")) {
    g_variant_get(arguments, "(u&suu)", &number, &mark, &cell.row, &cell.column);
    cell_name(cell, cell_text);
    tell(watch, path, name,
         g_variant_new_parsed(
             "{'number': <%u>, 'mark': <%s>, 'move': <%s>, 'row': <%u>, 'col': <%u>}", number, mark,
             cell_text, cell.row, cell.column),
         g_strdup_printf("%u. %s %s", number, mark, cell_text));
  } else if (g_str_equal(name, "Undone")) {
    g_variant_get(arguments, "(u)", &number);
    tell(watch, path, name, g_variant_new_parsed("{'move-count': <%u>}", number),
         g_strdup_printf("back to move %u", number));
  } else if (g_str_equal(name, "Said")) {
    g_variant_get(arguments, "(&s&s)", &mark, &text);
    tell(watch, path, name, g_variant_new_parsed("{'mark': <%s>, 'text': <%s>}", mark, text),
         g_strdup_printf("%s says: %s", mark, text));
  } else if (g_str_equal(name, "GameOver")) {
    tell_result(watch, facts = g_variant_get_child_value(arguments, 3));
  } else if (g_str_equal(name, "MatchOver")) {
    facts = g_variant_get_child_value(arguments, 1);
    tell(watch, path, name, facts,
         g_strdup_printf("%s after " U64 " games", dict_text(facts, "state"),
                         dict_count(facts, "played")));
  } else if (g_variant_is_of_type(arguments, G_VARIANT_TYPE("(o)"))) {
    g_variant_get(arguments, "(&o)", &text);
    tell(watch, text, name, g_variant_new("a{sv}", NULL),
         g_strdup(g_str_has_suffix(name, "Added") ? "new" : "deleted"));
  }
}

/* A match's games may be millions, and most are not announced either. */
static bool tell_missed(G_GNUC_UNUSED Ctl *ctl, GVariant *record, void *watch,
                        G_GNUC_UNUSED GError **error)
{
  if (!dict_has(record, "match"))
    tell_result(watch, record);
  return true;
}

static bool begin(Watch *watch, GError **error)
{
  g_autoptr(GVariant) game = NULL;

  if (!manager_last_sequence(watch->ctl, &watch->sequence, error) ||
      (watch->only != NULL &&
       (game = bus_call_one(watch->ctl, watch->only, "Game.GetRecord", NULL, error)) == NULL))
    return false;
  if (game != NULL && dict_has(game, "ended")) {
    watch->ended = true;
    watch->sequence = 0;
    tell_result(watch, game);
  }
  return true;
}

static bool follow(Watch *watch, GError **error)
{
  Ctl *ctl = watch->ctl;

  while (!watch->ended && !ctl->interrupted && print_flush(stdout, error)) {
    g_autoptr(GVariant) signal = watch->restarted ? NULL : g_queue_pop_head(&watch->signals);
    g_autoptr(GVariant) arguments = NULL;
    g_autoptr(GError) ignored = NULL;
    const char *path, *name;

    if (watch->restarted) {
      watch->restarted = false;
      manager_for_each(ctl, "Manager.ListGames",
                       g_variant_new_parsed("{'after-sequence': <%t>}", watch->sequence),
                       tell_missed, watch, &ignored);
    } else if (signal != NULL) {
      g_variant_get(signal, "(&s&s@*)", &path, &name, &arguments);
      tell_signal(watch, path, name, arguments);
    } else if (g_dbus_connection_is_closed(ctl->bus)) {
      return FAIL(error, NO_DAEMON, "The session bus has gone");
    } else {
      g_main_context_iteration(NULL, TRUE);
    }
  }
  return *error == NULL;
}

static bool run(Ctl *ctl, GError **error)
{
  g_autofree char *only = NULL;
  Watch watch = {.ctl = ctl};
  guint subscription, name_watch;
  bool good;

  if ((ctl->n_args > 0 &&
       (watch.only = only = manager_find_game(ctl, ctl->args[0], error)) == NULL) ||
      !bus_connect(ctl, error) || !begin(&watch, error))
    return false;
  subscription =
      g_dbus_connection_signal_subscribe(ctl->bus, BUS_NAME, NULL, NULL, NULL, NULL,
                                         G_DBUS_SIGNAL_FLAGS_NONE, on_signal, &watch, NULL);
  name_watch = g_bus_watch_name_on_connection(ctl->bus, BUS_NAME, G_BUS_NAME_WATCHER_FLAGS_NONE,
                                              on_appeared, NULL, &watch, NULL);
  ctl_pause(ctl, G_MAXINT, &watch.restarted);
  print_to(stderr, "Watching; Ctrl-C stops\n");
  good = follow(&watch, error);
  g_bus_unwatch_name(name_watch);
  g_dbus_connection_signal_unsubscribe(ctl->bus, subscription);
  g_queue_clear_full(&watch.signals, (GDestroyNotify) g_variant_unref);
  return good;
}

const Verb watch_verb = {"watch",  "[GAME]",  "Print moves and results as they happen", run, 0, 1,
                         ARG_GAME, TAKES_JSON};
