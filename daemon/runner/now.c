#include "runner/now.h"

#include "base/uptime.h"

#include <signal.h>

#define SLACK_US ((OXO_NOW_BEAT_MS + 10) * G_TIME_SPAN_MILLISECOND)
#define FROZEN_US (500 * G_TIME_SPAN_MILLISECOND)

static sigset_t only_sigcont(void)
{
  sigset_t set;

  sigemptyset(&set);
  sigaddset(&set, SIGCONT);
  return set;
}

/* A short gap may only mean that a bot kept the core busy, and then counts. A freezer or a paused
 * machine sends no SIGCONT, and is known by the length of the gap. */
static bool was_suspended(int64_t gap)
{
  sigset_t set = only_sigcont();

  return sigtimedwait(&set, NULL, &(struct timespec){0}) == SIGCONT || gap > FROZEN_US;
}

static OxoUptime uptime = {.slack = SLACK_US, .was_suspended = was_suspended};

/* A blocked SIGCONT still wakes the process, and then stays pending as the sign of that. */
void oxo_now_init(void)
{
  sigset_t set = only_sigcont();

  sigprocmask(SIG_BLOCK, &set, NULL);
}

void oxo_now_forget(void)
{
  sigset_t set = only_sigcont();

  sigprocmask(SIG_UNBLOCK, &set, NULL);
}

void oxo_now_watch(bool watched)
{
  oxo_uptime_watch(&uptime, watched);
}

void oxo_now_beat(void)
{
  oxo_uptime_beat(&uptime);
}

int64_t oxo_now(void)
{
  return oxo_uptime_now(&uptime);
}
