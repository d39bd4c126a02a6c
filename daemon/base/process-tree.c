#include "base/process-tree.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAX_WALK 4096

/* Adds a process's children to `pids`, and returns how many threads it has. */
static unsigned list_children(pid_t pid, GArray *pids)
{
  g_autofree char *folder = g_strdup_printf("/proc/%d/task", pid);
  g_autoptr(GDir) tasks = g_dir_open(folder, 0, NULL);
  unsigned n_tasks = 0;
  const char *task;

  for (; tasks != NULL && (task = g_dir_read_name(tasks)) != NULL; n_tasks++) {
    g_autofree char *path = g_build_filename(folder, task, "children", NULL);
    g_autofree char *text = NULL;
    pid_t child;

    if (!g_file_get_contents(path, &text, NULL, NULL))
      continue;
    for (char *p = text; (child = (pid_t) strtol(p, &p, 10)) > 0;)
      g_array_append_val(pids, child);
  }
  return n_tasks;
}

/* With each shared page divided among its users. It is slow, since the kernel walks them all. */
static uint64_t proportional_bytes(pid_t pid)
{
  g_autofree char *path = g_strdup_printf("/proc/%d/smaps_rollup", pid);
  g_autofree char *text = NULL;
  const char *field;

  if (!g_file_get_contents(path, &text, NULL, NULL))
    return 0;
  field = strstr(text, "\nPss:");
  return field != NULL ? g_ascii_strtoull(field + strlen("\nPss:"), NULL, 10) << 10 : 0;
}

uint64_t oxo_process_resident(pid_t pid)
{
  g_autofree char *path = g_strdup_printf("/proc/%d/statm", pid);
  g_autofree char *text = NULL;

  if (!g_file_get_contents(path, &text, NULL, NULL))
    return 0;
  return g_ascii_strtoull(text + strcspn(text, " "), NULL, 10) * (uint64_t) sysconf(_SC_PAGESIZE);
}

OxoFootprint oxo_process_tree_measure(pid_t pid, uint64_t limit)
{
  g_autoptr(GArray) pids = g_array_new(FALSE, FALSE, sizeof(pid_t));
  OxoFootprint footprint = {0};

  g_array_append_val(pids, pid);
  for (unsigned i = 0; i < MIN(pids->len, MAX_WALK); i++) {
    unsigned threads = list_children(g_array_index(pids, pid_t, i), pids);

    footprint.resident += oxo_process_resident(g_array_index(pids, pid_t, i));
    footprint.tasks += threads;
    footprint.threaded |= threads > 1;
  }
  footprint.first_child = pids->len > 1 ? g_array_index(pids, pid_t, 1) : 0;
  if (limit == 0 || footprint.resident <= limit || pids->len == 1)
    return footprint;

  footprint.resident = 0;
  for (unsigned i = 0; i < MIN(pids->len, MAX_WALK); i++) {
    uint64_t share = proportional_bytes(g_array_index(pids, pid_t, i));

    footprint.resident += share != 0 ? share : oxo_process_resident(g_array_index(pids, pid_t, i));
  }
  return footprint;
}

GArray *oxo_process_tree_list(pid_t pid)
{
  GArray *pids = g_array_new(FALSE, FALSE, sizeof(pid_t));

  g_array_append_val(pids, pid);
  for (unsigned i = 0; i < MIN(pids->len, MAX_WALK); i++)
    list_children(g_array_index(pids, pid_t, i), pids);
  return g_array_set_size(pids, MIN(pids->len, MAX_WALK));
}

static bool is_among(pid_t pid, const GArray *pids)
{
  for (unsigned i = 0; pids != NULL && i < pids->len; i++)
    if (g_array_index(pids, pid_t, i) == pid)
      return true;
  return false;
}

void oxo_process_tree_kill(const GArray *spared)
{
  /* Each death hands its orphans to this process, so go round until a round finds none. */
  for (bool found = true; found;) {
    g_autoptr(GArray) children = g_array_new(FALSE, FALSE, sizeof(pid_t));

    found = false;
    list_children(getpid(), children);
    for (unsigned i = 0; i < children->len; i++) {
      pid_t child = g_array_index(children, pid_t, i);

      if (is_among(child, spared))
        continue;
      kill(-child, SIGKILL);
      if (kill(child, SIGKILL) != 0)
        continue;
      if (TEMP_FAILURE_RETRY(waitpid(child, NULL, 0)) == child)
        found = true;
    }
  }
}

char *oxo_process_tree_mark(pid_t runner)
{
  return g_strdup_printf("OXOD_RUNNER=%d", runner);
}

static bool bears_mark(pid_t pid, const char *mark)
{
  g_autofree char *path = g_strdup_printf("/proc/%d/environ", pid);
  g_autofree char *variables = NULL;
  size_t size;

  if (!g_file_get_contents(path, &variables, &size, NULL))
    return false;
  for (size_t at = 0; at < size; at += strlen(variables + at) + 1)
    if (g_str_equal(variables + at, mark))
      return true;
  return false;
}

/* A number means another process in another container, so only this one's count. */
static bool shares_pids(pid_t pid)
{
  g_autofree char *path = g_strdup_printf("/proc/%d/ns/pid", pid);
  g_autofree char *theirs = g_file_read_link(path, NULL);
  g_autofree char *ours = g_file_read_link("/proc/self/ns/pid", NULL);

  return g_strcmp0(theirs, ours) == 0;
}

void oxo_process_tree_kill_orphans(pid_t runner)
{
  g_autoptr(GDir) proc = g_dir_open("/proc", 0, NULL);
  g_autofree char *mark = oxo_process_tree_mark(runner);
  const char *name;

  while (proc != NULL && (name = g_dir_read_name(proc)) != NULL) {
    pid_t pid = (pid_t) strtol(name, NULL, 10);

    if (pid > 0 && (getsid(pid) == runner || (shares_pids(pid) && bears_mark(pid, mark)))) {
      kill(-pid, SIGKILL);
      kill(pid, SIGKILL);
    }
  }
}
