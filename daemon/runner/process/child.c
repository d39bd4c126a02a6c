/* A child is the process of an engine, or of a plugin that does not share the runner's. It leads a
 * process group, so one signal stops, continues or kills it with all that it has started. The
 * runner is a subreaper, so whatever leaves that group is still found when the child ends.
 *
 * The runner has one thread for all this, so it must not get stuck on a child. The pipes do not
 * block, and every wait for one goes through await(), which wakes every 20 ms. That is where limits
 * are enforced: it reads the child's memory from /proc, empties its stderr, and looks at the
 * deadline. A bot may therefore pass a limit by what it can do in that time.
 *
 * A child that has died is not reaped until oxo_child_end(). While it is a zombie, no other process
 * can be given its id, so a signal to its group cannot reach a stranger. */
#include "runner/process/child.h"

#include "base/error.h"
#include "base/process-tree.h"
#include "base/thread-watch.h"
#include "protocol/fault.h"
#include "runner/now.h"
#include "runner/process/blame.h"
#include "runner/process/launch.h"
#include "runner/process/sandbox.h"

#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK_MS 20
#define CHECK_US (CHECK_MS * G_TIME_SPAN_MILLISECOND)
#define DYING_US (200 * G_TIME_SPAN_MILLISECOND) /* from its hanging up to its end */
#define SETTLE_US (50 * G_TIME_SPAN_MILLISECOND)
#define MIN_SETTLE_US 500

struct OxoChild {
  OxoBot *bot; /* as it was started */
  pid_t pid;
  int input, output;
  int sandbox_status; /* a pipe, as in sandbox.h; or -1 */
  OxoInbox inbox;
  OxoLastWords last_words;
  OxoThreadWatch *threads;

  bool confined; /* `sandbox_status` has said that the sandbox stands */
  bool stopped;
  bool threaded;    /* it has been seen with more than one thread */
  bool may_be_busy; /* it has answered, and has not been let settle since */
  unsigned n_tasks; /* when its limits were last checked */
  bool ended;
  int status;         /* once it has ended: its exit status, or minus a signal's number */
  int64_t next_check; /* of its limits */
  int64_t patience;   /* how long it may take to settle; 0 before the first time */

  OxoWaitFunc while_waiting;
  void *data;
};

/* The pid of each child that has not been ended. Any other child of the runner is an orphan. */
static GArray *living;

OxoChild *oxo_child_spawn(OxoBot *bot, GError **error)
{
  g_autoptr(GError) cause = NULL;
  OxoLaunched launched;
  OxoChild *child;

  if (!oxo_launch_make_data_folder(bot, error))
    return NULL;
  if (!oxo_launch(bot, &launched, &cause)) {
    g_propagate_error(error, oxo_blame_spawn(cause));
    return NULL;
  }
  child = g_new(OxoChild, 1);
  *child = (OxoChild){.bot = oxo_bot_ref(bot),
                      .pid = launched.pid,
                      .threads = oxo_thread_watch_new(launched.pid),
                      .input = launched.input,
                      .output = launched.output,
                      .sandbox_status = launched.sandbox_status};
  oxo_last_words_init(&child->last_words, launched.errors, bot->isolation == OXO_ISOLATION_SANDBOX);

  if (living == NULL)
    living = g_array_new(FALSE, FALSE, sizeof(pid_t));
  g_array_append_val(living, child->pid);
  return child;
}

OxoInbox *oxo_child_inbox(OxoChild *child)
{
  return &child->inbox;
}

OxoLastWords *oxo_child_last_words(OxoChild *child)
{
  return &child->last_words;
}

int oxo_child_lifeline(const OxoChild *child)
{
  return child->output;
}

void oxo_child_while_waiting(OxoChild *child, OxoWaitFunc func, void *data)
{
  child->while_waiting = func;
  child->data = data;
}

bool oxo_child_has_ended(OxoChild *child)
{
  siginfo_t info = {0};

  if (child->ended)
    return true;
  if (waitid(P_PID, (id_t) child->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid == 0)
    return false;
  child->ended = true;
  child->status = info.si_code == CLD_EXITED ? info.si_status : -info.si_status;
  return true;
}

static void await_end(OxoChild *child, int64_t patience)
{
  int64_t deadline = oxo_now() + patience;
  gulong pause = 100;

  while (!oxo_child_has_ended(child) && oxo_now() < deadline) {
    oxo_last_words_read(&child->last_words);
    g_usleep(pause);
    pause = MIN(2 * pause, 5000);
  }
}

static void resume(OxoChild *child)
{
  if (child->stopped)
    kill(-child->pid, SIGCONT);
  child->stopped = false;
}

void oxo_child_stop(OxoChild *child)
{
  if (!child->stopped)
    kill(-child->pid, SIGSTOP);
  child->stopped = true;
}

static void kill_with_descendants(const OxoChild *child)
{
  g_assert(child->pid > 1); /* or these signals would go to others */
  kill(-child->pid, SIGKILL);
  kill(child->pid, SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(child->pid, NULL, 0));

  for (unsigned i = living->len; i-- > 0;)
    if (g_array_index(living, pid_t, i) == child->pid)
      g_array_remove_index_fast(living, i);
  oxo_process_tree_kill(living);
}

void oxo_child_end(OxoChild *child, int64_t grace)
{
  close(child->input);
  resume(child);
  await_end(child, grace);
  kill_with_descendants(child);

  close(child->output);
  if (child->sandbox_status >= 0)
    close(child->sandbox_status);
  oxo_last_words_clear(&child->last_words);
  oxo_inbox_clear(&child->inbox);
  oxo_thread_watch_free(child->threads);
  oxo_bot_unref(child->bot);
  g_free(child);
}

static bool is_confined(OxoChild *child)
{
  if (!child->confined && child->sandbox_status >= 0)
    child->confined = read(child->sandbox_status, &(uint8_t){0}, 1) == 1;
  return child->confined;
}

GError *oxo_child_autopsy(OxoChild *child)
{
  GError *error = NULL;
  uint8_t exec_errno;

  await_end(child, DYING_US);
  if (child->sandbox_status >= 0) {
    if (!is_confined(child))
      return g_error_new(OXO_ERROR, OXO_ERROR_FAILED, "its sandbox could not be made");
    if (read(child->sandbox_status, &exec_errno, 1) == 1)
      return oxo_blame_exec(child->bot, exec_errno);
  }
  if (child->ended)
    return oxo_blame_death(child->bot, child->status);
  oxo_fault_set(&error, OXO_FAULT_CRASH, "it closed its channel");
  return error;
}

uint64_t oxo_child_resident(const OxoChild *child)
{
  return oxo_process_tree_measure(child->pid, 0).resident;
}

bool oxo_child_needs_watching(const OxoChild *child)
{
  return !child->stopped &&
         (child->bot->memory != 0 || child->bot->isolation == OXO_ISOLATION_SANDBOX);
}

bool oxo_child_check_limits(OxoChild *child, GError **error)
{
  const OxoBot *bot = child->bot;
  OxoFootprint footprint = oxo_process_tree_measure(child->pid, bot->memory << 20);

  child->threaded |= footprint.threaded;
  if (footprint.tasks != child->n_tasks)
    oxo_thread_watch_forget(child->threads);
  child->n_tasks = footprint.tasks;
  if (bot->memory != 0 && footprint.resident > bot->memory << 20)
    return OXO_BLAME(error, MEMORY,
                     "it held %" G_GUINT64_FORMAT " MiB, and its limit is %" G_GUINT64_FORMAT,
                     footprint.resident >> 20, bot->memory);
  /* The kernel bounds a sandbox's tasks too, but not for root. */
  if (bot->isolation == OXO_ISOLATION_SANDBOX &&
      footprint.tasks > OXO_SANDBOX_MAX_TASKS + bot->threads + 1)
    return OXO_BLAME(error, CRASH, "it ran %u processes and threads, and its limit is %u",
                     footprint.tasks, OXO_SANDBOX_MAX_TASKS + bot->threads);
  if (is_confined(child) && oxo_sandbox_count_files(footprint.first_child) > OXO_SANDBOX_MAX_FILES)
    return OXO_BLAME(error, MEMORY, "it made more than %d files in its sandbox",
                     OXO_SANDBOX_MAX_FILES);
  return true;
}

static bool fail_with_autopsy(OxoChild *child, GError **error)
{
  g_propagate_error(error, oxo_child_autopsy(child));
  return false;
}

/* Reading /proc costs far more than a quick bot's move, so it is not done for each. */
static bool check_when_due(OxoChild *child, int64_t now, bool is_long_wait, GError **error)
{
  if (now < child->next_check)
    return true;
  child->next_check = now + CHECK_US;
  if (!oxo_child_check_limits(child, error))
    return false;
  if (is_long_wait && child->while_waiting != NULL)
    return child->while_waiting(child->data, error);
  return true;
}

/* The milliseconds to wait now; 0 once the deadline has passed. */
static int next_timeout(int64_t now, int64_t deadline)
{
  if (deadline == 0)
    return CHECK_MS;
  return (int) CLAMP((deadline - now + 999) / 1000, 0, CHECK_MS);
}

/* Waits until `fd` is ready. */
static bool await(OxoChild *child, int fd, short events, int64_t deadline, GError **error)
{
  enum {
    WANTED,
    ERRORS
  };
  int64_t start = oxo_now();

  for (int64_t now = start;; now = oxo_now()) {
    struct pollfd fds[] = {[WANTED] = {.fd = fd, .events = events},
                           [ERRORS] = {.fd = child->last_words.fd, .events = POLLIN}};
    int timeout = next_timeout(now, deadline);
    bool is_long_wait = now - start >= CHECK_US;
    /* Its pipe does not hang up if a descendant is holding that open. */
    bool ended = is_long_wait && oxo_child_has_ended(child);

    if (!check_when_due(child, now, is_long_wait, error))
      return false;
    poll(fds, G_N_ELEMENTS(fds), ended ? 0 : timeout);
    if (fds[ERRORS].revents != 0)
      oxo_last_words_read(&child->last_words);

    /* Past the deadline even a ready pipe does not count, or endless chatter would never lose. */
    if (fds[WANTED].revents != 0 && timeout > 0)
      return true;
    if (ended)
      return fail_with_autopsy(child, error);
    if (timeout == 0)
      return OXO_BLAME(error, TIME, "it did not answer in time");
  }
}

bool oxo_child_send(OxoChild *child, const void *data, size_t size, int64_t deadline,
                    GError **error)
{
  resume(child);
  for (size_t at = 0; at < size;) {
    gssize done = write(child->input, (const char *) data + at, size - at);

    if (done >= 0)
      at += (size_t) done;
    else if (errno != EAGAIN && errno != EINTR)
      return fail_with_autopsy(child, error);
    else if (!await(child, child->input, POLLOUT, deadline, error))
      return false;
  }
  return true;
}

bool oxo_child_receive(OxoChild *child, int64_t deadline, GError **error)
{
  for (;;) {
    gssize got;

    if (!await(child, child->output, POLLIN, deadline, error))
      return false;
    got = oxo_inbox_fill(&child->inbox, child->output);
    if (got > 0)
      return true;
    if (got == 0 || errno != EAGAIN)
      return fail_with_autopsy(child, error);
  }
}

bool oxo_child_await_rest(OxoChild *child, int64_t quiet, int64_t deadline, GError **error)
{
  int64_t since = oxo_now();

  for (gulong pause = 50;; pause = MIN(pause + pause / 2, 2000)) {
    bool busy;
    int64_t now;

    if (quiet > 0) /* there is time to look for new processes */
      oxo_thread_watch_forget(child->threads);
    busy = oxo_thread_watch_is_busy(child->threads);
    now = oxo_now();
    if (busy)
      since = now;
    else if (now - since >= quiet)
      return true;
    if (now >= deadline)
      return OXO_BLAME(error, TIME, "it did not come to rest");
    if (!check_when_due(child, now, false, error))
      return false;
    oxo_last_words_read(&child->last_words);
    g_usleep(pause);
  }
}

void oxo_child_expect_settling(OxoChild *child)
{
  child->may_be_busy = true;
}

bool oxo_child_settle(OxoChild *child)
{
  bool is_first_time = child->patience == 0;

  if (!child->may_be_busy)
    return false;
  child->may_be_busy = false;
  if (is_first_time) {
    child->patience = SETTLE_US;
    child->threaded |= oxo_process_tree_measure(child->pid, 0).threaded;
  }
  if (!child->threaded)
    return is_first_time;

  /* One that thinks out of turn never rests, and is waited for less and less. */
  resume(child);
  if (oxo_child_await_rest(child, 0, oxo_now() + child->patience, NULL))
    child->patience = SETTLE_US;
  else
    child->patience = MAX(child->patience / 4, MIN_SETTLE_US);
  return true;
}
