/* The main thread may be inside a bot's code for ever, so it cannot notice these things itself.
 *
 * Around each call into a bot it publishes a deadline, with one atomic store and no system call.
 * While the runner is busy, the watchdog looks at that every 25 ms. When it has passed, the two
 * threads race to swap it: for 0 if the bot has returned after all, and for CLAIMED if the watchdog
 * is first. The winner decides the move. If that is the watchdog, the main thread waits to be
 * ended. */
#include "runner/watchdog.h"

#include "base/call-guard.h"
#include "base/process-tree.h"
#include "runner/now.h"

#include <poll.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#define TIDY_END_US (700 * G_TIME_SPAN_MILLISECOND)
#define CLAIMED (-1)

static struct {
  _Atomic int64_t deadline;
  atomic_bool busy, asleep, for_move;
  int channel; /* the daemon's socket */
  int bell;    /* an eventfd, which wakes the watchdog */
  OxoOverrunFunc overrun;
  void *data;
} watchdog = {.bell = -1};

static bool claim_overrun(void)
{
  int64_t deadline = atomic_load(&watchdog.deadline);

  if (deadline <= 0 || oxo_now() <= deadline)
    return false;
  return atomic_compare_exchange_strong(&watchdog.deadline, &deadline, CLAIMED);
}

/* Waits for a while, and returns whether the daemon is still there. */
static bool rest(void)
{
  struct pollfd fds[] = {{.fd = watchdog.channel, .events = POLLRDHUP},
                         {.fd = watchdog.bell, .events = POLLIN}};
  eventfd_t rings;

  /* In this order, so that a runner which turns busy meanwhile sees that it must ring. */
  atomic_store(&watchdog.asleep, true);
  if (atomic_load(&watchdog.busy))
    atomic_store(&watchdog.asleep, false);
  poll(fds, G_N_ELEMENTS(fds), atomic_load(&watchdog.asleep) ? -1 : OXO_NOW_BEAT_MS);
  oxo_now_beat();
  if (fds[1].revents != 0)
    eventfd_read(watchdog.bell, &rings);
  return fds[0].revents == 0;
}

static void report_overrun(void)
{
  /* The bot may be waiting for a game plugin that has hung. */
  if (oxo_call_guard_blame_if_stuck())
    return;
  if (atomic_load(&watchdog.for_move) && watchdog.overrun != NULL)
    watchdog.overrun(watchdog.data);
}

static void *patrol(G_GNUC_UNUSED void *data)
{
  bool overrun = false;

  while (!overrun && rest())
    overrun = claim_overrun();

  if (overrun)
    report_overrun();
  if (!atomic_load(&watchdog.busy))
    g_usleep(TIDY_END_US);
  oxo_process_tree_kill(NULL);
  _exit(overrun ? EXIT_FAILURE : EXIT_SUCCESS);
}

void oxo_watchdog_start(int channel)
{
  oxo_now_init();
  watchdog.channel = channel;
  watchdog.bell = eventfd(0, EFD_CLOEXEC);
  if (watchdog.bell < 0)
    g_error("Cannot make an eventfd: %s", g_strerror(errno));
  g_thread_unref(g_thread_new("watchdog", patrol, NULL));
}

void oxo_watchdog_set_busy(bool busy)
{
  oxo_now_watch(busy);
  atomic_store(&watchdog.busy, busy);
  if (busy && atomic_exchange(&watchdog.asleep, false))
    eventfd_write(watchdog.bell, 1);
}

void oxo_watchdog_on_overrun(OxoOverrunFunc func, void *data)
{
  watchdog.overrun = func;
  watchdog.data = data;
}

void oxo_watchdog_arm(int64_t deadline, bool for_move)
{
  atomic_store_explicit(&watchdog.for_move, for_move, memory_order_relaxed);
  atomic_store_explicit(&watchdog.deadline, deadline, memory_order_release);
}

void oxo_watchdog_disarm(void)
{
  if (atomic_exchange_explicit(&watchdog.deadline, 0, memory_order_acq_rel) == CLAIMED)
    for (;;)
      pause();
}
