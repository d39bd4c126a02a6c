/* The daemon is sent SIGTERM, and the bus then starts the installed one. That works with systemd
 * and without, and on a daemon from before an upgrade. */
#include "oxoctl/verbs/verbs.h"

#include "common/dict.h"
#include "common/object-path.h"
#include "common/text.h"
#include "oxoctl/bus.h"
#include "oxoctl/fail.h"
#include "oxoctl/manager.h"
#include "oxoctl/ui/print.h"

#include <signal.h>

#define STOP_MS 30000

/* In a container the bus's number for a process may be another's here. */
static bool find_process(const Ctl *ctl, const char *owner, pid_t *pid, GError **error)
{
  g_autoptr(GVariant) reply =
      bus_ask_bus(ctl, "GetConnectionUnixProcessID", g_variant_new("(s)", owner));
  g_autofree char *path = NULL, *name = NULL;
  uint32_t number = 0;

  if (reply != NULL)
    g_variant_get(reply, "(u)", &number);
  path = g_strdup_printf("/proc/%u/comm", number);
  if (!g_file_get_contents(path, &name, NULL, NULL) || !g_str_equal(name, "oxod\n"))
    return FAIL(error, REFUSED,
                "The daemon's process cannot be seen from here: restart it from outside");
  *pid = (pid_t) number;
  return true;
}

static void on_vanished(G_GNUC_UNUSED GDBusConnection *bus, G_GNUC_UNUSED const char *name,
                        void *gone)
{
  *(bool *) gone = true;
}

/* Its connection closes last, after it has let go of the store. */
static bool stop_daemon(Ctl *ctl, const char *owner, pid_t pid, GError **error)
{
  bool gone = false;
  guint watch;

  if (kill(pid, SIGTERM) != 0)
    return FAIL(error, REFUSED, "The daemon cannot be stopped: %s", g_strerror(errno));
  watch = g_bus_watch_name_on_connection(ctl->bus, owner, G_BUS_NAME_WATCHER_FLAGS_NONE, NULL,
                                         on_vanished, &gone, NULL);
  ctl_pause(ctl, STOP_MS, &gone);
  g_bus_unwatch_name(watch);
  if (!gone)
    return FAIL(error, REFUSED, "The daemon has not stopped: end it with kill -9 %d", pid);
  return true;
}

static bool note_if_under_way(G_GNUC_UNUSED Ctl *ctl, GVariant *match, void *ids,
                              G_GNUC_UNUSED GError **error)
{
  g_array_append_vals(ids, &(uint64_t){dict_count(match, "id")}, 1);
  return true;
}

static bool list_under_way(Ctl *ctl, GArray *ids, GError **error)
{
  for (const char *const *state = (const char *[]){"starting", "running", NULL}; *state != NULL;
       state++)
    if (!manager_for_each(ctl, "Manager.ListMatches",
                          g_variant_new_parsed("{'state': <%s>}", *state), note_if_under_way, ids,
                          error))
      return false;
  return true;
}

/* One that cannot go on stays paused, and does not hold up the rest. */
static bool resume_all(Ctl *ctl, const GArray *ids)
{
  bool all_resumed = true;

  for (unsigned i = 0; i < ids->len; i++) {
    uint64_t id = g_array_index(ids, uint64_t, i);
    g_autofree char *path = object_path_of_match(id);
    g_autoptr(GVariant) match = bus_get_properties(ctl, path, "Match", NULL);
    g_autoptr(GError) error = NULL;

    if (match == NULL || !g_str_equal(dict_text(match, "State"), "paused"))
      continue;
    if (bus_call_void(ctl, path, "Match.Resume", NULL, &error)) {
      print_to(stdout, "Match " U64 " goes on\n", id);
    } else {
      print_to(stderr, "oxoctl: Match " U64 " stays paused: %s\n", id, error->message);
      all_resumed = false;
    }
  }
  return all_resumed;
}

static bool run(Ctl *ctl, GError **error)
{
  g_autoptr(GArray) matches = g_array_new(FALSE, FALSE, sizeof(uint64_t));
  g_autoptr(GVariant) manager = NULL;
  g_autofree char *owner = NULL;
  pid_t pid;

  if (ctl->is_private)
    return FAIL(error, USAGE, "A private daemon starts anew for each command");
  if (!bus_connect(ctl, error))
    return false;
  owner = bus_find_daemon(ctl);
  if (owner != NULL) {
    if (!bus_can_start_daemon(ctl))
      return FAIL(error, REFUSED,
                  "The bus could not start oxod again, so it is left running: see `oxoctl doctor`");
    if (!find_process(ctl, owner, &pid, error))
      return false;
    /* A daemon that cannot list them, as with its store gone, needs the restart all the more. */
    list_under_way(ctl, matches, NULL);
    if (!stop_daemon(ctl, owner, pid, error))
      return false;
  }

  manager = bus_get_properties(ctl, OBJECT_PATH_ROOT, "Manager", error);
  if (manager == NULL)
    return false;
  print_to(stdout, "%s oxod %s\n", owner != NULL ? "Restarted" : "Started",
           dict_text(manager, "Version"));
  return resume_all(ctl, matches) || FAIL_QUIETLY(error, REFUSED);
}

const Verb restart_verb = {
    .name = "restart",
    .usage = "",
    .summary = "Restart the daemon, as after an upgrade; matches go on",
    .run = run,
};
