#include "base/thread-watch.h"

#include "base/process-tree.h"

#include <fcntl.h>
#include <unistd.h>

#define MAX_OPEN 32      /* the files of any more threads are opened for each look */
#define STATUS_SIZE 8192 /* all of the file, even with a thousand cores */

typedef struct {
  char *path;          /* of its status */
  int fd;              /* or -1 */
  unsigned n_siblings; /* the threads that its process had, when it was listed */
} Thread;

struct OxoThreadWatch {
  pid_t pid;
  GArray *threads; /* empty until they are listed */
};

typedef enum {
  LOOK_AT_REST,
  LOOK_BUSY,
  LOOK_CHANGED, /* the list of threads is out of date */
} Look;

static void clear_thread(void *data)
{
  Thread *thread = data;

  if (thread->fd >= 0)
    close(thread->fd);
  g_free(thread->path);
}

OxoThreadWatch *oxo_thread_watch_new(pid_t pid)
{
  OxoThreadWatch *watch = g_new(OxoThreadWatch, 1);

  *watch = (OxoThreadWatch){.pid = pid, .threads = g_array_new(FALSE, FALSE, sizeof(Thread))};
  g_array_set_clear_func(watch->threads, clear_thread);
  return watch;
}

void oxo_thread_watch_free(OxoThreadWatch *watch)
{
  g_array_unref(watch->threads);
  g_free(watch);
}

void oxo_thread_watch_forget(OxoThreadWatch *watch)
{
  g_array_set_size(watch->threads, 0);
}

static void add_threads(GArray *threads, pid_t pid)
{
  g_autofree char *folder = g_strdup_printf("/proc/%d/task", pid);
  g_autoptr(GDir) tasks = g_dir_open(folder, 0, NULL);
  unsigned first = threads->len;
  const char *task;

  while (tasks != NULL && (task = g_dir_read_name(tasks)) != NULL) {
    Thread thread = {.path = g_build_filename(folder, task, "status", NULL), .fd = -1};

    if (threads->len < MAX_OPEN)
      thread.fd = open(thread.path, O_RDONLY | O_CLOEXEC);
    g_array_append_val(threads, thread);
  }
  for (unsigned i = first; i < threads->len; i++)
    g_array_index(threads, Thread, i).n_siblings = threads->len - first;
}

static void list_threads(OxoThreadWatch *watch)
{
  g_autoptr(GArray) pids = oxo_process_tree_list(watch->pid);

  for (unsigned i = 0; i < pids->len; i++)
    add_threads(watch->threads, g_array_index(pids, pid_t, i));
}

/* False if the thread has ended. */
static bool read_status(const Thread *thread, char status[STATUS_SIZE])
{
  int fd = thread->fd >= 0 ? thread->fd : open(thread->path, O_RDONLY | O_CLOEXEC);
  ssize_t length = fd >= 0 ? pread(fd, status, STATUS_SIZE - 1, 0) : -1;

  if (fd >= 0 && fd != thread->fd)
    close(fd);
  status[MAX(length, 0)] = '\0';
  return length > 0;
}

static uint64_t number_after(const char *status, const char *key)
{
  const char *field = strstr(status, key);

  return field != NULL ? g_ascii_strtoull(field + strlen(key), NULL, 10) : 0;
}

/* Adds to `sleeps` how often the threads have gone to sleep. */
static Look look(const OxoThreadWatch *watch, uint64_t *sleeps)
{
  for (unsigned i = 0; i < watch->threads->len; i++) {
    const Thread *thread = &g_array_index(watch->threads, Thread, i);
    char status[STATUS_SIZE];

    if (!read_status(thread, status))
      return LOOK_CHANGED;
    if (strstr(status, "\nState:\tR") != NULL || strstr(status, "\nState:\tD") != NULL)
      return LOOK_BUSY;
    if (number_after(status, "\nThreads:") > thread->n_siblings)
      return LOOK_CHANGED;
    *sleeps += number_after(status, "\nvoluntary_ctxt_switches:");
  }
  return LOOK_AT_REST;
}

/* One look can miss work that a thread hands to another meanwhile. Two that agree cannot. */
static Look look_twice(OxoThreadWatch *watch)
{
  uint64_t first = 0, second = 0;
  Look result;

  if (watch->threads->len == 0)
    list_threads(watch);
  result = look(watch, &first);
  if (result == LOOK_AT_REST)
    result = look(watch, &second);
  if (result == LOOK_CHANGED)
    oxo_thread_watch_forget(watch);
  return result == LOOK_AT_REST && first != second ? LOOK_BUSY : result;
}

bool oxo_thread_watch_is_busy(OxoThreadWatch *watch)
{
  Look result = look_twice(watch);

  if (result == LOOK_CHANGED)
    result = look_twice(watch);
  return result != LOOK_AT_REST;
}
