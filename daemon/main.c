/* oxod: wires the parts together, owns the bus name, and stops cleanly. */
#include "base/error.h"
#include "base/paths.h"
#include "bus/bus.h"
#include "catalogue/self-check.h"
#include "config.h"
#include "matches/merge.h"
#include "pool/spawn.h"

#include <glib-unix.h>
#include <locale.h>
#include <malloc.h>

#define EXIT_USAGE 2

typedef struct {
  GDBusConnection *connection;
  OxoBus *bus;
  const char *state;
  guint ownership;
  bool stopping;
  int status;
} Daemon;

#if !GLIB_CHECK_VERSION(2, 76, 0)
/* An older GLib keeps small blocks in a heap of its own, which never shrinks, so one large call
 * would cost its memory for good. It can only be told otherwise before its constructor has run. */
static void use_malloc_for_slices(void)
{
  G_GNUC_BEGIN_IGNORE_DEPRECATIONS
  g_slice_set_config(G_SLICE_CONFIG_ALWAYS_MALLOC, TRUE);
  G_GNUC_END_IGNORE_DEPRECATIONS
}

static void (*const before_constructors)(void)
    __attribute__((used, section(".preinit_array"))) = use_malloc_for_slices;
#endif

/* Under systemd, structured fields go to the journal. Elsewhere a plain line reads better. */
static GLogWriterOutput write_log(GLogLevelFlags level, const GLogField *fields, gsize n_fields,
                                  void *data)
{
  if ((level & G_LOG_LEVEL_MESSAGE) == 0 || g_log_writer_is_journald(STDERR_FILENO))
    return g_log_writer_default(level, fields, n_fields, data);
  for (gsize i = 0; i < n_fields; i++)
    if (g_str_equal(fields[i].key, "MESSAGE"))
      (void) fprintf(stderr, "oxod: %s\n", (const char *) fields[i].value);
  return G_LOG_WRITER_HANDLED;
}

static gboolean on_signal(void *daemon)
{
  ((Daemon *) daemon)->stopping = true;
  return G_SOURCE_CONTINUE;
}

static bool check_name_is_free(GDBusConnection *connection, GError **error)
{
  g_autoptr(GVariant) owner = g_dbus_connection_call_sync(
      connection, "org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus",
      "GetConnectionUnixProcessID", g_variant_new("(s)", OXO_BUS_NAME), G_VARIANT_TYPE("(u)"),
      G_DBUS_CALL_FLAGS_NONE, -1, NULL, NULL);
  uint32_t pid;

  if (owner == NULL)
    return true;
  g_variant_get(owner, "(u)", &pid);
  return OXO_THROW(error, FAILED,
                   "Process %u already owns " OXO_BUS_NAME " on this bus: stop it, or use that one",
                   pid);
}

static void on_name_acquired(G_GNUC_UNUSED GDBusConnection *connection, const char *name,
                             void *data)
{
  const Daemon *daemon = data;

  g_log_structured(G_LOG_DOMAIN, G_LOG_LEVEL_MESSAGE, "OXOD_STATE", daemon->state, "MESSAGE",
                   "ready as %s, with its state in %s", name, daemon->state);
}

static void on_name_lost(GDBusConnection *connection, G_GNUC_UNUSED const char *name, void *data)
{
  g_autoptr(GError) error = NULL;
  Daemon *daemon = data;

  daemon->stopping = true;
  if (connection == NULL || g_dbus_connection_is_closed(connection))
    return;
  daemon->status = EXIT_FAILURE;
  g_message("%s", check_name_is_free(connection, &error) ? "The bus refused the name " OXO_BUS_NAME
                                                         : error->message);
}

/* A listener may export objects, so the name waits until they have opened. */
static void on_listeners_open(void *data)
{
  Daemon *daemon = data;

  if (!daemon->stopping)
    daemon->ownership = g_bus_own_name_on_connection(daemon->connection, OXO_BUS_NAME,
                                                     G_BUS_NAME_OWNER_FLAGS_DO_NOT_QUEUE,
                                                     on_name_acquired, on_name_lost, daemon, NULL);
}

/* What finishes in one part may start more in another. */
static void finish_background_work(const OxoParts *parts)
{
  do {
    oxo_work_stop(parts->work);
    oxo_catalogue_stop(parts->catalogue);
    while (oxo_listener_registry_is_refreshing(parts->listeners))
      g_main_context_iteration(NULL, TRUE);
  } while (!oxo_work_is_idle(parts->work) || !oxo_catalogue_is_idle(parts->catalogue));
}

static OxoCounts get_listeners_passed(OxoPatience patience, void *listeners)
{
  return oxo_listener_registry_passed(listeners, patience);
}

static bool serve(Daemon *daemon, OxoStore *store, bool bundled_only, GError **error)
{
  g_autoptr(OxoCatalogue) catalogue = oxo_catalogue_new(daemon->state);
  g_autoptr(GHashTable) needed = oxo_store_needed_hashes(store, error);
  g_autoptr(OxoWork) work = oxo_work_new(store, daemon->state);
  g_autoptr(OxoPool) pool = oxo_pool_new();
  OxoListenerRegistry *listeners =
      oxo_listener_registry_new(store, catalogue, daemon->state, bundled_only);
  OxoParts parts = {.store = store,
                    .catalogue = catalogue,
                    .work = work,
                    .listeners = listeners,
                    .sweeper = oxo_sweeper_new(store, get_listeners_passed, listeners),
                    .tables = oxo_table_registry_new(store, catalogue, pool),
                    .matches = oxo_match_registry_new(store, catalogue, work)};
  bool tidy;

  if (needed != NULL)
    daemon->bus = oxo_bus_new(daemon->connection, &parts, error);
  if (daemon->bus != NULL) {
    oxo_spawn_keep_runner();
    oxo_catalogue_tidy(catalogue, needed);
    oxo_listener_registry_refresh(listeners, on_listeners_open, daemon);
    oxo_merge_recover(parts.matches);
    oxo_sweeper_wake(parts.sweeper);
    daemon->stopping = !oxo_table_registry_wake(parts.tables, error);
    while (!daemon->stopping && !g_dbus_connection_is_closed(daemon->connection))
      g_main_context_iteration(NULL, TRUE);

    daemon->stopping = true;
    oxo_bus_close(daemon->bus);
    finish_background_work(&parts);
    oxo_bus_detach(daemon->bus);
  }
  oxo_match_registry_free(parts.matches);
  oxo_table_registry_free(parts.tables);
  oxo_sweeper_free(parts.sweeper);
  tidy = oxo_listener_registry_free(listeners);
  g_dbus_connection_flush_sync(daemon->connection, NULL, NULL);
  if (!tidy) {
    g_message("A listener would not stop; it will catch up at the next start");
    _exit(daemon->status);
  }
  return *error == NULL;
}

static bool run(Daemon *daemon, bool bundled_only, GError **error)
{
  g_autoptr(GDBusConnection) connection = NULL;
  g_autoptr(GError) cause = NULL;
  g_autoptr(OxoStore) store = NULL;

  g_unix_signal_add(SIGTERM, on_signal, daemon);
  g_unix_signal_add(SIGINT, on_signal, daemon);
  g_unix_signal_add(SIGHUP, on_signal, daemon);
  if ((daemon->connection = connection = g_bus_get_sync(G_BUS_TYPE_SESSION, NULL, &cause)) == NULL)
    return OXO_THROW(error, FAILED,
                     "There is no session bus (%s): use dbus-run-session, or oxoctl --private",
                     cause->message);
  g_dbus_connection_set_exit_on_close(connection, FALSE);
  return check_name_is_free(connection, error) &&
         (store = oxo_store_open(daemon->state, error)) != NULL &&
         serve(daemon, store, bundled_only, error);
}

int main(int argc, char **argv)
{
  g_autoptr(GOptionContext) context =
      g_option_context_new("- tic-tac-toe and its family, on the session bus");
  g_autoptr(GError) error = NULL;
  g_autofree char *given = NULL;
  g_autofree char *state = NULL;
  gboolean bundled_only = FALSE, check = FALSE, version = FALSE;
  const GOptionEntry entries[] = {
      {"state", 0, 0, G_OPTION_ARG_FILENAME, &given, "Keep games and listeners' files here", "DIR"},
      {"bundled-listeners", 0, 0, G_OPTION_ARG_NONE, &bundled_only, "Load no other listeners",
       NULL},
      {"check", 0, 0, G_OPTION_ARG_NONE, &check, "Check folders, settings, plugins and the sandbox",
       NULL},
      {"version", 0, 0, G_OPTION_ARG_NONE, &version, "Print the version", NULL},
      G_OPTION_ENTRY_NULL,
  };
  Daemon daemon = {0};

  (void) setlocale(LC_CTYPE, "");
  (void) signal(SIGPIPE, SIG_IGN);
  (void) signal(SIGXFSZ, SIG_IGN);
  mallopt(M_ARENA_MAX, 4); /* an arena for each short-lived thread would never be given back */
  g_log_set_writer_func(write_log, NULL, NULL);
  g_option_context_add_main_entries(context, entries, NULL);
  if (!g_option_context_parse(context, &argc, &argv, &error) || argc > 1) {
    g_message("%s: see oxod --help", error != NULL ? error->message : "It takes no arguments");
    return EXIT_USAGE;
  }
  if (version) {
    g_print("oxod " OXO_VERSION "\n");
    return EXIT_SUCCESS;
  }

  daemon.state = state = given != NULL ? g_canonicalize_filename(given, NULL) : oxo_path_state();
  if (check)
    return oxo_self_check(state) ? EXIT_SUCCESS : EXIT_FAILURE;
  if (!run(&daemon, bundled_only, &error)) {
    g_message("%s", error->message);
    daemon.status = EXIT_FAILURE;
  }
  /* Last of all, so that the next daemon finds the store unlocked. */
  g_clear_handle_id(&daemon.ownership, g_bus_unown_name);
  g_clear_pointer(&daemon.bus, oxo_bus_free);
  return daemon.status;
}
