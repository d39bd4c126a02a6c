#include "oxoctl/private.h"

#include "common/object-path.h"
#include "oxoctl/fail.h"
#include "oxoctl/private-folder.h"
#include "oxoctl/program.h"
#include "oxoctl/ui/print.h"

#include <fcntl.h>
#include <ftw.h>
#include <pwd.h>
#include <sys/prctl.h>
#include <unistd.h>

#define MAX_OPEN_FOLDERS 16
#define GUEST_POLL_MS 10
#define QUIET_POLLS 200 /* after these, it says what it is waiting for */

/* The limits are those of a session bus. With no service folders, nothing can be activated. */
#define BUS_CONFIG                                                                                 \
  "<busconfig><type>session</type>%s"                                                              \
  "<policy context='default'><allow send_destination='*'/><allow receive_sender='*'/>"             \
  "<allow own='*'/></policy><limit name='max_message_size'>1000000000</limit>"                     \
  "<limit name='max_incoming_bytes'>1000000000</limit>"                                            \
  "<limit name='max_outgoing_bytes'>1000000000</limit></busconfig>"

struct Private {
  char *scratch; /* a temporary folder */
  char *log;     /* the daemon's stderr, in that folder */
  GSubprocess *bus, *daemon;
  PrivateFolder *folder; /* or NULL. For a guest there, all the rest is NULL */
};

/* A session of its own keeps Ctrl-C from the child, so that oxoctl can pause a match first. */
static void set_up_child(G_GNUC_UNUSED void *data)
{
  setsid();
  prctl(PR_SET_PDEATHSIG, SIGTERM);
}

static GSubprocessLauncher *launcher_new(GSubprocessFlags flags)
{
  GSubprocessLauncher *launcher = g_subprocess_launcher_new(flags);

  g_subprocess_launcher_set_child_setup(launcher, set_up_child, NULL, NULL);
  return launcher;
}

/* dbus-daemon turns away a user who has no passwd entry, as is usual in a container. Such a one
 * comes anonymously instead, and others are kept out by the socket's folder. */
static char *listen_config(const Private *private)
{
  g_autofree char *name = g_uuid_string_random();
  g_autofree char *folder = g_dbus_address_escape_value(private->scratch);

  if (getpwuid(geteuid()) != NULL)
    return g_strdup_printf("<listen>unix:abstract=oxod-%s</listen><auth>EXTERNAL</auth>", name);
  return g_strdup_printf(
      "<listen>unix:path=%s/bus</listen><auth>ANONYMOUS</auth><allow_anonymous/>", folder);
}

/* Returns its address. */
static char *start_bus(Private *private, GError **error)
{
  g_autoptr(GSubprocessLauncher) launcher =
      launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
  g_autofree char *path = g_build_filename(private->scratch, "bus.conf", NULL);
  g_autofree char *listen = listen_config(private);
  g_autofree char *config = g_strdup_printf(BUS_CONFIG, listen);
  g_autoptr(GDataInputStream) output = NULL;
  char *address;

  if (!g_file_set_contents_full(path, config, -1, G_FILE_SET_CONTENTS_NONE, 0600, error))
    return NULL;
  private->bus = g_subprocess_launcher_spawn(launcher, NULL, "dbus-daemon", "--nofork",
                                             "--print-address", "--config-file", path, NULL);
  if (private->bus == NULL)
    return FAIL_NULL(error, NO_DAEMON, "--private needs the program dbus-daemon: install it");
  output = g_data_input_stream_new(g_subprocess_get_stdout_pipe(private->bus));
  address = g_data_input_stream_read_line(output, NULL, NULL, NULL);
  if (address == NULL)
    return FAIL_NULL(error, NO_DAEMON, "dbus-daemon would not start");
  return address;
}

static void on_appeared(G_GNUC_UNUSED GDBusConnection *bus, G_GNUC_UNUSED const char *name,
                        G_GNUC_UNUSED const char *owner, void *ready)
{
  *(bool *) ready = true;
}

static void on_ended(G_GNUC_UNUSED GObject *daemon, G_GNUC_UNUSED GAsyncResult *result,
                     G_GNUC_UNUSED void *data)
{
}

static bool start_daemon(Private *private, const char *folder, const char *address,
                         GDBusConnection *bus, GError **error)
{
  g_autoptr(GSubprocessLauncher) launcher = launcher_new(G_SUBPROCESS_FLAGS_STDOUT_SILENCE);
  g_autofree char *oxod = program_path("oxod");
  g_autofree char *temporary = g_build_filename(private->scratch, "state", NULL);
  bool ready = false;
  guint watch;

  g_subprocess_launcher_setenv(launcher, "DBUS_SESSION_BUS_ADDRESS", address, TRUE);
  g_subprocess_launcher_set_stderr_file_path(launcher, private->log);
  private->daemon =
      g_subprocess_launcher_spawn(launcher, error, oxod, "--bundled-listeners", "--state",
                                  folder != NULL ? folder : temporary, NULL);
  if (private->daemon == NULL)
    return false;

  /* If the daemon exits, this wakes the loop below, which then finds that it has no identifier. */
  g_subprocess_wait_async(private->daemon, NULL, on_ended, NULL);
  watch = g_bus_watch_name_on_connection(bus, BUS_NAME, G_BUS_NAME_WATCHER_FLAGS_NONE, on_appeared,
                                         NULL, &ready, NULL);
  while (!ready && g_subprocess_get_identifier(private->daemon) != NULL)
    g_main_context_iteration(NULL, TRUE);
  g_bus_unwatch_name(watch);
  if (!ready)
    return FAIL(error, NO_DAEMON, "The private daemon would not start");
  return true;
}

static GDBusConnection *connect_to(const char *address, GError **error)
{
  return g_dbus_connection_new_for_address_sync(address,
                                                G_DBUS_CONNECTION_FLAGS_AUTHENTICATION_CLIENT |
                                                    G_DBUS_CONNECTION_FLAGS_MESSAGE_BUS_CONNECTION,
                                                NULL, NULL, error);
}

/* On failure, private_stop() undoes what was done. */
static GDBusConnection *start_both(Private *private, const char *folder, GError **error)
{
  g_autoptr(GDBusConnection) bus = NULL;
  g_autofree char *address = NULL;

  private->scratch = g_dir_make_tmp("oxoctl-XXXXXX", error);
  if (private->scratch == NULL)
    return NULL;
  private->log = g_build_filename(private->scratch, "log", NULL);

  address = start_bus(private, error);
  if (address == NULL)
    return NULL;
  bus = connect_to(address, error);
  if (bus == NULL)
    return NULL;
  if (!start_daemon(private, folder, address, bus, error))
    return NULL;
  if (private->folder != NULL && !private_folder_publish(private->folder, address, error))
    return NULL;
  return g_steal_pointer(&bus);
}

static GDBusConnection *start_or_join(Private *private, const char *folder, GError **error)
{
  g_autofree char *address = NULL;
  g_autoptr(GError) cause = NULL;
  GDBusConnection *bus;

  if (folder != NULL) {
    private->folder = private_folder_enter(folder, &address, error);
    if (private->folder == NULL)
      return NULL;
  }
  if (address == NULL)
    return start_both(private, folder, error);

  bus = connect_to(address, &cause);
  if (bus == NULL)
    return FAIL_NULL(error, NO_DAEMON,
                     "Another oxoctl is using %s, perhaps on another machine or in a container, "
                     "and cannot be joined: %s",
                     folder, cause->message);
  return bus;
}

Private *private_start(const char *folder, GDBusConnection **bus, GError **error)
{
  Private *private = g_new0(Private, 1);

  *bus = start_or_join(private, folder, error);
  if (*bus == NULL) {
    private_stop(private);
    return NULL;
  }
  return private;
}

static void end(GSubprocess *process)
{
  g_subprocess_send_signal(process, SIGTERM);
  g_subprocess_wait(process, NULL, NULL);
  g_object_unref(process);
}

static bool is_routine(const char *line)
{
  return *line == '\0' || g_str_has_prefix(line, "oxod: ready") ||
         g_str_has_prefix(line, "oxod: Match ");
}

static void pass_on_log(const char *path)
{
  g_autofree char *text = NULL;
  g_auto(GStrv) lines = NULL;

  if (!g_file_get_contents(path, &text, NULL, NULL))
    return;
  lines = g_strsplit(text, "\n", -1);
  for (char **line = lines; *line != NULL; line++)
    if (!is_routine(*line))
      print_to(stderr, "%s\n", *line);
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *info,
                        G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *walk)
{
  return remove(path);
}

/* A guest may be at the other end of a pipe, and would wait for ever for this end to close. */
static void let_go_of_pipes(void)
{
  int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);

  (void) fflush(stdout);
  if (nowhere < 0)
    return;
  dup2(nowhere, STDIN_FILENO);
  dup2(nowhere, STDOUT_FILENO);
  close(nowhere);
}

void private_await_guests(Private *private, Ctl *ctl)
{
  if (private->folder == NULL || private->daemon == NULL)
    return;
  let_go_of_pipes();
  for (unsigned polls = 0; !private_folder_try_closing(private->folder); polls++) {
    if (ctl->interrupted)
      return;
    if (polls == QUIET_POLLS)
      print_to(stderr, "Waiting for the other commands that use this folder; Ctrl-C ends them\n");
    ctl_pause(ctl, GUEST_POLL_MS, NULL);
  }
}

void private_stop(Private *private)
{
  g_clear_pointer(&private->daemon, end);
  g_clear_pointer(&private->bus, end);
  g_clear_pointer(&private->folder, private_folder_leave);
  if (private->scratch != NULL) {
    pass_on_log(private->log);
    nftw(private->scratch, remove_entry, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
  }
  g_free(private->scratch);
  g_free(private->log);
  g_free(private);
}
