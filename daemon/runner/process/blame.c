#include "runner/process/blame.h"

#include "base/error.h"
#include "protocol/fault.h"

#include <signal.h>

#define SHELL_SIGNAL_BASE 128
#define MAX_WAITS 8 /* of each kind, so that a bot which always dies does not drag a match out */

typedef struct {
  gulong milliseconds;
  unsigned count;
} Wait;

static bool slowly;

void oxo_blame_slowly(void)
{
  slowly = true;
}

static bool asks_to_stop(int number)
{
  return number == SIGTERM || number == SIGINT || number == SIGHUP;
}

/* A shell or Java turns such a signal into a status, and an engine may catch it and simply exit. */
static void wait_for_own_end(int status)
{
  static Wait after_request = {.milliseconds = 2000}, after_kill = {.milliseconds = 500},
              after_exit = {.milliseconds = 200};
  Wait *wait;

  if (asks_to_stop(-status) || asks_to_stop(status - SHELL_SIGNAL_BASE))
    wait = &after_request;
  else if (status == -SIGKILL)
    wait = &after_kill;
  else if (status >= 0)
    wait = &after_exit;
  else
    return; /* a crash */
  if (!slowly || wait->count == MAX_WAITS)
    return;
  wait->count++;
  g_usleep(wait->milliseconds * 1000);
}

GError *oxo_blame_death(const OxoBot *bot, int status)
{
  bool boxed = bot->isolation == OXO_ISOLATION_SANDBOX;
  GError *fault = NULL;

  /* bubblewrap tells of a signal as a shell does. */
  if (boxed && status > SHELL_SIGNAL_BASE && status < SHELL_SIGNAL_BASE + NSIG)
    status = SHELL_SIGNAL_BASE - status;
  wait_for_own_end(status);
  if (status >= 0)
    oxo_fault_set(&fault, OXO_FAULT_CRASH, "it exited with status %d", status);
  else
    oxo_fault_set(
        &fault, OXO_FAULT_CRASH, "it was killed by signal %d, SIG%s (%s)%s", -status,
        sigabbrev_np(-status) != NULL ? sigabbrev_np(-status) : "RT", g_strsignal(-status),
        boxed && status == -SIGSYS ? ": the sandbox does not know its kind of processor" : "");
  return fault;
}

static GError *blame_start(bool is_bad_file, const char *cause)
{
  GError *error = NULL;

  if (is_bad_file)
    oxo_error_set(&error, OXO_ERROR_BAD_BOT, "%s", cause);
  else
    oxo_error_set(&error, OXO_ERROR_FAILED, "no process can be started: %s", cause);
  return error;
}

GError *oxo_blame_spawn(const GError *cause)
{
  int code = cause->domain == G_SPAWN_ERROR ? cause->code : G_SPAWN_ERROR_FAILED;

  return blame_start(code == G_SPAWN_ERROR_NOEXEC || code == G_SPAWN_ERROR_NOENT ||
                         code == G_SPAWN_ERROR_ACCES || code == G_SPAWN_ERROR_CHDIR,
                     cause->message);
}

GError *oxo_blame_exec(const OxoBot *bot, int number)
{
  g_autofree char *cause = g_strdup_printf(
      "%s cannot be run in the sandbox (%s)%s", bot->path, g_strerror(number),
      number == ENOENT ? ": it, and its interpreter or loader, must be in its folder or under /usr"
                       : "");

  return blame_start(number == ENOEXEC || number == ENOENT || number == EACCES, cause);
}
