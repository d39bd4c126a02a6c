#include "runner/process/child.h"

#include "base/error.h"
#include "base/process-tree.h"
#include "base/text.h"
#include "runner/process/blame.h"
#include "runner/process/launch.h"
#include "runner/process/sandbox.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <poll.h>
#include <sys/wait.h>

#define CHECK_MS 20
#define LAST_WORDS_US (200 * G_TIME_SPAN_MILLISECOND)
#define SETTLE_US (50 * G_TIME_SPAN_MILLISECOND)
#define MIN_SETTLE_US 500

/* The pid of each child that has not been ended. Any other child of the runner is an orphan. */
static GArray *living;
static bool echoing;

void oxo_child_echo_errors(void)
{
  echoing = true;
}

static void close_fd(int *fd)
{
  if (*fd >= 0)
    close(*fd);
  *fd = -1;
}

OxoChild *oxo_child_spawn(const OxoBot *bot, GError **error)
{
  OxoChild *child = g_new0(OxoChild, 1);
  g_autoptr(GError) cause = NULL;
  int down[2] = {-1, -1}, up[2] = {-1, -1}, status[2] = {-1, -1};
  bool started;

  child->bot = bot;
  child->errors = -1;
  child->tail = g_string_new(NULL);
  started =
      g_unix_open_pipe(down, FD_CLOEXEC, &cause) && g_unix_open_pipe(up, FD_CLOEXEC, &cause) &&
      (bot->isolation != OXO_ISOLATION_SANDBOX || g_unix_open_pipe(status, FD_CLOEXEC, &cause)) &&
      oxo_launch(bot, (OxoEnds){.input = down[0], .output = up[1], .status = status[1]},
                 &child->pid, &child->errors, &cause);
  close_fd(&down[0]);
  close_fd(&up[1]);
  close_fd(&status[1]);
  child->sandbox_status = status[0];
  child->input = down[1];
  child->output = up[0];
  if (!started) {
    g_propagate_error(error, oxo_blame_spawn(cause));
    child->pid = 0;
    oxo_child_end(child, 0);
    return NULL;
  }

  g_unix_set_fd_nonblocking(child->input, TRUE, NULL);
  g_unix_set_fd_nonblocking(child->output, TRUE, NULL);
  g_unix_set_fd_nonblocking(child->errors, TRUE, NULL);
  if (child->sandbox_status >= 0)
    g_unix_set_fd_nonblocking(child->sandbox_status, TRUE, NULL);
  if (living == NULL)
    living = g_array_new(FALSE, FALSE, sizeof(pid_t));
  g_array_append_val(living, child->pid);
  return child;
}

void oxo_child_note(OxoChild *child, const char *text, size_t length)
{
  size_t kept = MIN(length, OXO_TAIL_SIZE);

  g_string_append_len(child->tail, text + length - kept, (gssize) kept);
  if (child->tail->len > OXO_TAIL_SIZE)
    g_string_erase(child->tail, 0, (gssize) (child->tail->len - OXO_TAIL_SIZE));
}

/* A stranger's bot may not drive the terminal. */
static void echo(const OxoChild *child, const char *text, size_t size)
{
  g_autofree char *printable = NULL;

  if (child->bot->isolation == OXO_ISOLATION_SANDBOX) {
    text = printable = oxo_text_printable(text, (gssize) size, size);
    size = strlen(text);
  }
  (void) fwrite(text, 1, size, stderr);
}

static void drain_errors(OxoChild *child)
{
  static char buffer[64 << 10];
  gssize got = child->errors >= 0 ? read(child->errors, buffer, sizeof buffer) : -1;

  if (got > 0 && echoing)
    echo(child, buffer, (size_t) got);
  else if (got > 0)
    oxo_child_note(child, buffer, (size_t) got);
  else if (got == 0)
    close_fd(&child->errors);
}

void oxo_child_add_tail(OxoChild *child, GError *error)
{
  g_autofree char *tail = NULL;
  g_autofree char *plain = NULL;

  drain_errors(child);
  tail = oxo_text_printable(child->tail->str, (gssize) child->tail->len, OXO_TAIL_SIZE);
  g_string_truncate(child->tail, 0);
  if (*g_strstrip(tail) == '\0')
    return;
  plain = error->message;
  error->message = g_strconcat(plain, "\n", tail, NULL);
}

/* It is left a zombie, so that no other process can take its group's id before that is killed. */
static bool has_ended(OxoChild *child)
{
  siginfo_t info = {0};

  if (!child->ended && waitid(P_PID, (id_t) child->pid, &info, WEXITED | WNOHANG | WNOWAIT) == 0 &&
      info.si_pid != 0) {
    child->ended = true;
    child->status = info.si_code == CLD_EXITED ? info.si_status : -info.si_status;
  }
  return child->ended;
}

static void await_end(OxoChild *child, int64_t patience)
{
  int64_t deadline = oxo_now() + patience;

  for (gulong pause = 100; !has_ended(child) && oxo_now() < deadline;
       pause = MIN(2 * pause, 5000)) {
    drain_errors(child);
    g_usleep(pause);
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

void oxo_child_end(OxoChild *child, int64_t grace)
{
  close_fd(&child->input);
  if (child->pid > 0) {
    resume(child);
    await_end(child, grace);
    kill(-child->pid, SIGKILL);
    kill(child->pid, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(child->pid, NULL, 0));
    for (unsigned i = living->len; i-- > 0;)
      if (g_array_index(living, pid_t, i) == child->pid)
        g_array_remove_index_fast(living, i);
    oxo_process_tree_kill(living);
  }
  close_fd(&child->output);
  close_fd(&child->errors);
  close_fd(&child->sandbox_status);
  oxo_inbox_clear(&child->inbox);
  g_clear_error(&child->fault);
  g_string_free(child->tail, TRUE);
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
  uint8_t number;

  await_end(child, LAST_WORDS_US);
  if (child->sandbox_status >= 0 && !is_confined(child))
    oxo_error_set(&error, OXO_ERROR_FAILED, "its sandbox could not be made");
  else if (child->confined && read(child->sandbox_status, &number, 1) == 1)
    error = oxo_blame_exec(child->bot, number);
  else if (!child->ended)
    oxo_fault_set(&error, OXO_REASON_CRASH, "it closed its channel");
  else
    error = oxo_blame_death(child->bot, child->status);
  return error;
}

uint64_t oxo_child_resident(const OxoChild *child)
{
  return oxo_process_tree_measure(child->pid, 0).resident;
}

static bool is_check_due(OxoChild *child, int64_t now)
{
  if (now < child->next_check)
    return false;
  child->next_check = now + CHECK_MS * G_TIME_SPAN_MILLISECOND;
  return true;
}

bool oxo_child_needs_watching(const OxoChild *child)
{
  return !child->stopped &&
         (child->bot->memory != 0 || child->bot->isolation == OXO_ISOLATION_SANDBOX);
}

/* The kernel bounds a sandbox's tasks, but not for root. */
bool oxo_child_check_limits(OxoChild *child, GError **error)
{
  const OxoBot *bot = child->bot;
  OxoFootprint footprint = oxo_process_tree_measure(child->pid, bot->memory << 20);

  child->threaded |= footprint.threaded;
  if (bot->memory != 0 && footprint.resident > bot->memory << 20)
    return OXO_BLAME(error, MEMORY,
                     "it held %" G_GUINT64_FORMAT " MiB, and its limit is %" G_GUINT64_FORMAT,
                     footprint.resident >> 20, bot->memory);
  if (bot->isolation == OXO_ISOLATION_SANDBOX &&
      footprint.tasks > OXO_SANDBOX_MAX_TASKS + bot->threads + 1)
    return OXO_BLAME(error, CRASH, "it ran %u processes and threads, and its limit is %u",
                     footprint.tasks, OXO_SANDBOX_MAX_TASKS + bot->threads);
  if (is_confined(child) && oxo_sandbox_count_files(footprint.first_child) > OXO_SANDBOX_MAX_FILES)
    return OXO_BLAME(error, MEMORY, "it made more than %d files in its sandbox",
                     OXO_SANDBOX_MAX_FILES);
  return true;
}

static bool check_rival(OxoChild *rival, GError **error)
{
  oxo_child_stop(rival);
  if (has_ended(rival))
    rival->fault = oxo_child_autopsy(rival);
  else
    oxo_child_check_limits(rival, &rival->fault);
  return rival->fault == NULL || OXO_BLAME(error, ABORTED, "its opponent has forfeited");
}

static bool report_end(OxoChild *child, GError **error)
{
  g_propagate_error(error, oxo_child_autopsy(child));
  return false;
}

/* Waits until `fd` is ready, and meanwhile keeps an eye on both players. */
static bool await(OxoChild *child, int fd, short events, int64_t deadline, GError **error)
{
  for (int64_t start = oxo_now(), now = start;; now = oxo_now()) {
    struct pollfd fds[] = {{fd, events, 0}, {child->errors, POLLIN, 0}};
    int64_t timeout = deadline == 0 ? CHECK_MS : CLAMP((deadline - now + 999) / 1000, 0, CHECK_MS);
    bool long_wait = now - start >= CHECK_MS * G_TIME_SPAN_MILLISECOND;
    bool ended = long_wait && has_ended(child); /* a descendant may be holding the pipe open */

    if (is_check_due(child, now) &&
        (!oxo_child_check_limits(child, error) ||
         (long_wait && child->rival != NULL && !check_rival(child->rival, error))))
      return false;
    poll(fds, G_N_ELEMENTS(fds), ended ? 0 : (int) timeout);
    if (fds[1].revents != 0)
      drain_errors(child);
    if (fds[0].revents != 0 && timeout > 0)
      return true;
    if (ended)
      return report_end(child, error);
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
      return report_end(child, error);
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
      return report_end(child, error);
  }
}

bool oxo_child_await_rest(OxoChild *child, int64_t quiet, int64_t deadline, GError **error)
{
  int64_t since = oxo_now();

  for (gulong pause = 50;; pause = MIN(pause + pause / 2, 2000)) {
    bool busy = oxo_process_tree_is_busy(child->pid);
    int64_t now = oxo_now();

    if (busy)
      since = now;
    else if (now - since >= quiet)
      return true;
    if (now >= deadline)
      return OXO_BLAME(error, TIME, "it did not come to rest");
    if (is_check_due(child, now) && !oxo_child_check_limits(child, error))
      return false;
    drain_errors(child);
    g_usleep(pause);
  }
}

bool oxo_child_settle(OxoChild *child)
{
  if (child->patience == 0) {
    child->patience = SETTLE_US;
    child->threaded |= oxo_process_tree_measure(child->pid, 0).threaded;
  } else if (!child->threaded) {
    return false;
  }
  /* One that thinks out of turn never rests, and is waited for less and less. */
  if (child->threaded)
    child->patience = oxo_child_await_rest(child, 0, oxo_now() + child->patience, NULL)
                          ? SETTLE_US
                          : MAX(child->patience / 4, MIN_SETTLE_US);
  return true;
}
