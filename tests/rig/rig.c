/* Bringing a rig up and down: its folder, its bus, its daemon and the commands that it runs. */
#define RIG_ITSELF
#include "rig.h"

#include <glib/gstdio.h>
#include <sys/prctl.h>

#define PATIENCE_US (40 * G_TIME_SPAN_SECOND)
#define BUS_NAME "org.oxod.Oxo1"

Rig rig;
static GPtrArray *texts;
static char *build_folder, *source_folder;

const char *text(const char *format, ...)
{
  va_list args;

  va_start(args, format);
  g_ptr_array_add(texts, g_strdup_vprintf(format, args));
  va_end(args);
  return texts->pdata[texts->len - 1];
}

void rig_forget(void)
{
  g_ptr_array_set_size(texts, 0);
  g_ptr_array_set_size(rig.signals, 0);
  g_ptr_array_set_size(rig.values, 0);
}

const char *built(const char *name)
{
  return text("%s/%s", build_folder, name);
}

const char *source(const char *name)
{
  return text("%s/%s", source_folder, name);
}

const char *slurp(const char *path)
{
  g_autofree char *contents = NULL;

  return g_file_get_contents(path, &contents, NULL, NULL) ? text("%s", contents) : "";
}

void spit(const char *path, const char *contents)
{
  g_autofree char *folder = g_path_get_dirname(path);

  g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
  g_assert_true(
      g_file_set_contents_full(path, contents, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0700, NULL));
}

void settings(const char *contents)
{
  spit("config/oxod/oxod.conf", contents);
}

void install_plugin(const char *name, const char *as)
{
  shell(0, text("install -D '%s/tests/%s.so' data/oxod/plugins/%s.so", build_folder, name, as));
}

static gboolean wake(G_GNUC_UNUSED void *data)
{
  return G_SOURCE_CONTINUE;
}

bool keep_waiting(int64_t since)
{
  guint timer = g_timeout_add(5, wake, NULL);

  g_main_context_iteration(NULL, TRUE);
  g_source_remove(timer);
  return g_get_monotonic_time() - since < PATIENCE_US;
}

static void die_with_parent(G_GNUC_UNUSED void *data)
{
  prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static GSubprocess *spawn(GSubprocessFlags flags, const char *command)
{
  static const char *const folders[][2] = {
      {"XDG_CONFIG_HOME", "config"}, {"XDG_DATA_HOME", "data"}, {"XDG_STATE_HOME", "state"},
      {"XDG_CACHE_HOME", "cache"},   {"XDG_RUNTIME_DIR", "."},  {"HOME", "."}};
  g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(flags);
  g_autoptr(GError) error = NULL;
  GSubprocess *process;

  for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
    g_subprocess_launcher_setenv(launcher, folders[i][0], text("%s/%s", rig.folder, folders[i][1]),
                                 TRUE);
  g_subprocess_launcher_setenv(launcher, "DBUS_SESSION_BUS_ADDRESS", rig.address, TRUE);
  g_subprocess_launcher_setenv(launcher, "PATH", text("%s:%s", build_folder, g_getenv("PATH")),
                               TRUE);
  g_subprocess_launcher_setenv(launcher, "BUILD", build_folder, TRUE);
  g_subprocess_launcher_setenv(launcher, "SOURCE", source_folder, TRUE);
  g_subprocess_launcher_set_child_setup(launcher, die_with_parent, NULL, NULL);
  process = g_subprocess_launcher_spawn(launcher, &error, "bash", "-c", command, NULL);
  g_assert_no_error(error);
  return process;
}

GSubprocess *spawn_shell(const char *command)
{
  return spawn(G_SUBPROCESS_FLAGS_STDOUT_PIPE, command);
}

/* Through a file, since what the command leaves running may hold a pipe open. */
const char *shell(int status, const char *command)
{
  const char *path = text("%s/.output", rig.folder), *output;
  g_autoptr(GSubprocess) process =
      spawn(0, text("exec >'%s' 2>&1; set -eo pipefail\n%s", path, command));

  g_subprocess_wait(process, NULL, NULL);
  output = slurp(path);
  if (!g_subprocess_get_if_exited(process) || g_subprocess_get_exit_status(process) != status)
    rig_fail("wanted exit status %d, and got wait status %#x, from\n%s\nwhich printed\n%.4000s",
             status, (unsigned) g_subprocess_get_status(process), command, output);
  return output;
}

static void on_signal(G_GNUC_UNUSED GDBusConnection *connection, G_GNUC_UNUSED const char *sender,
                      const char *path, G_GNUC_UNUSED const char *interface, const char *name,
                      GVariant *arguments, G_GNUC_UNUSED void *data)
{
  g_autofree char *printed = g_variant_print(arguments, FALSE);

  if (rig.signals != NULL)
    g_ptr_array_add(rig.signals, g_strdup_printf("%s %s %s", path, name, printed));
}

unsigned count_signals(const char *pattern)
{
  unsigned count = 0;

  while (g_main_context_pending(NULL))
    g_main_context_iteration(NULL, FALSE);
  for (unsigned i = 0; i < rig.signals->len; i++)
    count += (unsigned) g_pattern_match_simple(pattern, rig.signals->pdata[i]);
  return count;
}

void rig_go_deaf(void)
{
  g_dbus_connection_signal_unsubscribe(rig.connection, rig.subscription);
}

GDBusConnection *rig_connect(void)
{
  return g_dbus_connection_new_for_address_sync(rig.address,
                                                G_DBUS_CONNECTION_FLAGS_AUTHENTICATION_CLIENT |
                                                    G_DBUS_CONNECTION_FLAGS_MESSAGE_BUS_CONNECTION,
                                                NULL, NULL, NULL);
}

/* GLib ends the run at the first test that fails, unless the command line says otherwise. */
static void init_to_keep_going(int *argc, char ***argv)
{
  static char keep_going[] = "--keep-going";
  static char **words; /* GLib keeps pointers into it */

  words = g_new0(char *, *argc + 2);
  memcpy(words, *argv, (size_t) *argc * sizeof *words);
  words[(*argc)++] = keep_going;
  *argv = words;
  g_test_init(argc, argv, NULL);
}

void rig_init(int *argc, char ***argv)
{
  init_to_keep_going(argc, argv);
  texts = g_ptr_array_new_with_free_func(g_free);
  build_folder = g_strdup(BUILD_FOLDER);
  source_folder = g_strdup(SOURCE_FOLDER);
  g_setenv("G_DEBUG", "fatal-criticals", TRUE);
  g_unsetenv("OXOD_PLUGIN_PATH");
  g_unsetenv("NO_COLOR");
  g_unsetenv("DISPLAY");
  /* Orphans then come here, where they can be found. */
  prctl(PR_SET_CHILD_SUBREAPER, 1);
}

static bool try_to_connect(void)
{
  rig.connection = rig_connect();
  return rig.connection != NULL;
}

void rig_up(void)
{
  rig = (Rig){.folder = g_dir_make_tmp("oxod-test-XXXXXX", NULL),
              .signals = g_ptr_array_new_with_free_func(g_free),
              .values = g_ptr_array_new_with_free_func((GDestroyNotify) g_variant_unref)};
  rig.address = g_strdup_printf("unix:path=%s/bus", rig.folder);
  g_assert_cmpint(g_chdir(rig.folder), ==, 0);
  rig.bus = spawn(0, "exec \"$SOURCE/tests/start-bus\" \"$PWD\"");
  UNTIL(try_to_connect());

  rig.subscription =
      g_dbus_connection_signal_subscribe(rig.connection, BUS_NAME, NULL, NULL, NULL, NULL,
                                         G_DBUS_SIGNAL_FLAGS_NONE, on_signal, NULL, NULL);
}

static bool name_is_owned(void)
{
  g_autoptr(GVariant) reply = g_dbus_connection_call_sync(
      rig.connection, "org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus",
      "GetNameOwner", g_variant_new("(s)", BUS_NAME), NULL, 0, -1, NULL, NULL);

  return reply != NULL;
}

void rig_start_under(const char *prefix)
{
  rig.daemon = spawn(0, text("%s oxod 2>>log", prefix));
  UNTIL(name_is_owned() || g_subprocess_get_identifier(rig.daemon) == NULL);
}

void rig_start(void)
{
  rig_start_under("exec");
}

int rig_pid(void)
{
  return (int) g_ascii_strtoll(g_subprocess_get_identifier(rig.daemon), NULL, 10);
}

void rig_hold(void)
{
  kill(rig_pid(), SIGSTOP);
}

void rig_release(void)
{
  g_assert_true(name_is_owned()); /* by its answer, the bus has had all that was sent before */
  kill(rig_pid(), SIGCONT);
}

uint64_t store_kibibytes(void)
{
  const char *total = shell(0, "du -ck state/oxod/oxod.db state/oxod/oxod.db-wal | tail -n 1");

  return g_ascii_strtoull(total, NULL, 10);
}

void rig_kill(int signal)
{
  g_subprocess_send_signal(rig.daemon, signal);
  g_subprocess_wait(rig.daemon, NULL, NULL);
  if (signal == SIGTERM && !g_subprocess_get_successful(rig.daemon))
    rig_fail("The daemon ended badly:\n%.6000s", slurp(text("%s/log", rig.folder)));
  g_clear_object(&rig.daemon);
  UNTIL(!name_is_owned());
}

void rig_stop(int signal)
{
  rig_kill(signal);
  UNTIL(!has_orphans());
}

void rig_down(void)
{
  if (rig.daemon != NULL)
    rig_stop(SIGTERM);
  g_dbus_connection_close_sync(rig.connection, NULL, NULL);
  g_clear_object(&rig.connection);
  g_subprocess_send_signal(rig.bus, SIGTERM);
  g_subprocess_wait(rig.bus, NULL, NULL);
  g_clear_object(&rig.bus);
  g_assert_cmpint(g_chdir("/"), ==, 0);
  shell(0, text("rm -rf '%s'", rig.folder));
  count_signals("");
  rig_forget();
  g_clear_pointer(&rig.signals, g_ptr_array_unref);
  g_clear_pointer(&rig.values, g_ptr_array_unref);
  g_free(rig.folder);
  g_free(rig.address);
}
