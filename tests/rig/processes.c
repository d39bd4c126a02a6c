/* The daemon and its descendants, as /proc shows them. */
#define RIG_ITSELF
#include "rig.h"

#include <sys/wait.h>

static GArray *list_children(int pid)
{
  g_autofree char *folder = g_strdup_printf("/proc/%d/task", pid);
  g_autoptr(GDir) tasks = g_dir_open(folder, 0, NULL);
  GArray *children = g_array_new(FALSE, FALSE, sizeof(int));
  const char *task;

  while (tasks != NULL && (task = g_dir_read_name(tasks)) != NULL) {
    g_auto(GStrv) words = g_strsplit(slurp(text("%s/%s/children", folder, task)), " ", -1);

    for (char **word = words; *word != NULL; word++) {
      int child = (int) g_ascii_strtoll(*word, NULL, 10);

      if (child > 0)
        g_array_append_val(children, child);
    }
  }
  return children;
}

static unsigned count_descendants(int pid)
{
  g_autoptr(GArray) children = list_children(pid);
  unsigned count = children->len;

  for (unsigned i = 0; i < children->len; i++)
    count += count_descendants(g_array_index(children, int, i));
  return count;
}

unsigned count_processes(void)
{
  return count_descendants(rig_pid());
}

/* A test is a subreaper, so what the daemon leaves behind becomes its child. */
bool has_orphans(void)
{
  const char *bus = g_subprocess_get_identifier(rig.bus);
  int bus_pid = bus != NULL ? (int) g_ascii_strtoll(bus, NULL, 10) : 0;
  g_autoptr(GArray) children = list_children(getpid());
  g_autoptr(GArray) after_reaping = NULL;

  for (unsigned i = 0; i < children->len; i++)
    if (g_array_index(children, int, i) != bus_pid)
      waitpid(g_array_index(children, int, i), NULL, WNOHANG);

  after_reaping = list_children(getpid());
  for (unsigned i = 0; i < after_reaping->len; i++)
    if (g_array_index(after_reaping, int, i) != bus_pid)
      return true;
  return false;
}

static void signal_below(int pid, int depth, Generation generation, int signal)
{
  g_autoptr(GArray) children = list_children(pid);

  for (unsigned i = 0; i < children->len; i++)
    signal_below(g_array_index(children, int, i), depth + 1, generation, signal);
  if (MIN(depth, BOTS) == (int) generation)
    kill(pid, signal);
}

void signal_generation(Generation generation, int signal)
{
  signal_below(rig_pid(), 0, generation, signal);
}

unsigned count_descriptors(void)
{
  g_autoptr(GDir) descriptors = g_dir_open(text("/proc/%d/fd", rig_pid()), 0, NULL);
  unsigned count = 0;

  while (g_dir_read_name(descriptors) != NULL)
    count++;
  return count;
}

uint64_t status_while_alive(int pid, const char *key)
{
  const char *label = text("\n%s:", key);
  const char *found = strstr(slurp(text("/proc/%d/status", pid)), label);

  return found != NULL ? g_ascii_strtoull(found + strlen(label), NULL, 10) : 0;
}

uint64_t status_of(int pid, const char *key)
{
  uint64_t value = status_while_alive(pid, key);

  if (value == 0)
    rig_fail("wanted a figure for '%s' in the status of process %d", key, pid);
  return value;
}
