/* oxod: wires the parts together, owns the bus name, and stops cleanly. */
#include "base/error.h"
#include "base/paths.h"
#include "bus/bus.h"
#include "catalogue/game-files.h"
#include "catalogue/self-check.h"
#include "config.h"
#include "matches/merge.h"
#include "pool/spawn.h"
#include "store/builds.h"

#include <glib-unix.h>
#include <locale.h>
#include <malloc.h>

#define EXIT_USAGE 2
#define MALLOC_ARENAS 4 /* an arena for each short-lived thread would never be given back */

typedef struct {
  GDBusConnection *connection;
  OxoBus *bus;
  const char *state; /* the folder */
  guint ownership;   /* of the bus name */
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

static gboolean on_signal(void *data)
{
  Daemon *daemon = data;

  daemon->stopping = true;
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
  if (check_name_is_free(connection, &error))
    g_message("The bus refused the name " OXO_BUS_NAME);
  else
    g_message("%s", error->message);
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
  oxo_listener_registry_stop_watching(parts->listeners);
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

/* Adds the parts that are built on the store, the catalogue, the work and the pool. */
static void open_registries(const Daemon *daemon, OxoParts *parts, bool bundled_only)
{
  parts->listeners =
      oxo_listener_registry_new(parts->store, parts->catalogue, daemon->state, bundled_only);
  parts->sweeper = oxo_sweeper_new(parts->store, get_listeners_passed, parts->listeners);
  parts->tables = oxo_table_registry_new(parts->store, parts->catalogue, parts->pool);
  parts->matches = oxo_match_registry_new(parts->store, parts->catalogue, parts->work);
}

/* If a listener's thread will not stop, what it uses cannot be freed, so this ends the process. */
static void close_registries(const Daemon *daemon, const OxoParts *parts)
{
  bool listeners_stopped;

  oxo_match_registry_free(parts->matches);
  oxo_table_registry_free(parts->tables);
  oxo_sweeper_free(parts->sweeper);
  listeners_stopped = oxo_listener_registry_free(parts->listeners);
  g_dbus_connection_flush_sync(daemon->connection, NULL, NULL);
  if (!listeners_stopped) {
    g_message("A listener would not stop; it will catch up at the next start");
    _exit(daemon->status);
  }
}

/* Takes up what the last daemon left. `needed` has the hashes of the plugin copies to keep. */
static bool start_parts(Daemon *daemon, const OxoParts *parts, GHashTable *needed, GError **error)
{
  oxo_spawn_keep_runner();
  oxo_catalogue_tidy(parts->catalogue, needed);
  oxo_listener_registry_refresh(parts->listeners, on_listeners_open, daemon);
  oxo_merge_recover(parts->matches);
  oxo_sweeper_wake(parts->sweeper);
  return oxo_table_registry_wake(parts->tables, error);
}

static void run_main_loop(const Daemon *daemon)
{
  while (!daemon->stopping && !g_dbus_connection_is_closed(daemon->connection))
    g_main_context_iteration(NULL, TRUE);
}

static bool serve_calls(Daemon *daemon, const OxoParts *parts, GHashTable *needed, GError **error)
{
  bool started;

  daemon->bus = oxo_bus_new(daemon->connection, parts, error);
  if (daemon->bus == NULL)
    return false;
  started = start_parts(daemon, parts, needed, error);
  if (started)
    run_main_loop(daemon);

  daemon->stopping = true;
  oxo_bus_close(daemon->bus);
  finish_background_work(parts);
  oxo_bus_detach(daemon->bus);
  return started;
}

/* The pool, the work and the catalogue are freed last, in that order. */
static bool serve(Daemon *daemon, OxoStore *store, bool bundled_only, GError **error)
{
  g_autoptr(OxoCatalogue) catalogue = oxo_catalogue_new(daemon->state);
  g_autoptr(GHashTable) needed = oxo_store_needed_hashes(store, error);
  g_autoptr(OxoWork) work = oxo_work_new(store, daemon->state);
  g_autoptr(OxoPool) pool = oxo_pool_new();
  OxoParts parts = {.store = store, .catalogue = catalogue, .work = work, .pool = pool};
  bool served = false;

  oxo_game_files_serve(catalogue, oxo_store_read_build);
  open_registries(daemon, &parts, bundled_only);
  if (needed != NULL)
    served = serve_calls(daemon, &parts, needed, error);
  close_registries(daemon, &parts);
  return served;
}

static void stop_on_signals(Daemon *daemon)
{
  g_unix_signal_add(SIGTERM, on_signal, daemon);
  g_unix_signal_add(SIGINT, on_signal, daemon);
  g_unix_signal_add(SIGHUP, on_signal, daemon);
}

static GDBusConnection *connect_to_bus(GError **error)
{
  g_autoptr(GError) cause = NULL;
  GDBusConnection *connection = g_bus_get_sync(G_BUS_TYPE_SESSION, NULL, &cause);

  if (connection == NULL)
    return OXO_THROW_NULL(error, FAILED,
                          "There is no session bus (%s): use dbus-run-session, or oxoctl --private",
                          cause->message);
  g_dbus_connection_set_exit_on_close(connection, FALSE);
  return connection;
}

static bool run(Daemon *daemon, bool bundled_only, GError **error)
{
  g_autoptr(GDBusConnection) connection = NULL;
  g_autoptr(OxoStore) store = NULL;

  stop_on_signals(daemon);
  connection = connect_to_bus(error);
  if (connection == NULL)
    return false;
  daemon->connection = connection;
  if (!check_name_is_free(connection, error))
    return false;
  store = oxo_store_open(daemon->state, error);
  if (store == NULL)
    return false;
  return serve(daemon, store, bundled_only, error);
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
      {.long_name = "state",
       .arg = G_OPTION_ARG_FILENAME,
       .arg_data = &given,
       .description = "Keep games and listeners' files here",
       .arg_description = "DIR"},
      {.long_name = "bundled-listeners",
       .arg = G_OPTION_ARG_NONE,
       .arg_data = &bundled_only,
       .description = "Load no other listeners"},
      {.long_name = "check",
       .arg = G_OPTION_ARG_NONE,
       .arg_data = &check,
       .description = "Check folders, settings, plugins and the sandbox"},
      {.long_name = "version",
       .arg = G_OPTION_ARG_NONE,
       .arg_data = &version,
       .description = "Print the version"},
      G_OPTION_ENTRY_NULL,
  };
  Daemon daemon = {0};

  (void) setlocale(LC_CTYPE, "");
  (void) signal(SIGPIPE, SIG_IGN);
  (void) signal(SIGXFSZ, SIG_IGN);
  mallopt(M_ARENA_MAX, MALLOC_ARENAS);
  g_log_set_writer_func(write_log, NULL, NULL);
  g_option_context_add_main_entries(context, entries, NULL);
  if (!g_option_context_parse(context, &argc, &argv, &error)) {
    g_message("%s: see oxod --help", error->message);
    return EXIT_USAGE;
  }
  if (argc > 1) {
    g_message("It takes no arguments: see oxod --help");
    return EXIT_USAGE;
  }
  if (version) {
    g_print("oxod " OXO_VERSION "\n");
    return EXIT_SUCCESS;
  }

  state = given != NULL ? g_canonicalize_filename(given, NULL) : oxo_path_state();
  if (check) {
    if (!oxo_self_check(state))
      return EXIT_FAILURE;
    return EXIT_SUCCESS;
  }

  daemon.state = state;
  if (!run(&daemon, bundled_only, &error)) {
    g_message("%s", error->message);
    daemon.status = EXIT_FAILURE;
  }
  /* Last of all, so that the next daemon finds the store unlocked. */
  g_clear_handle_id(&daemon.ownership, g_bus_unown_name);
  g_clear_pointer(&daemon.bus, oxo_bus_free);
  return daemon.status;
}
