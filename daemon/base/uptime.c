#include "base/uptime.h"

/* Hold the mutex. `lost` changes before `seen`, which oxo_uptime_now() relies on. */
static int64_t account_for_gap(OxoUptime *uptime)
{
  int64_t now = g_get_monotonic_time(), seen = uptime->seen, gap = now - seen;

  if (seen != 0) {
    if (gap > uptime->slack && (uptime->was_suspended == NULL || uptime->was_suspended(gap)))
      uptime->lost += gap;
    uptime->seen = now;
  }
  return now - uptime->lost;
}

int64_t oxo_uptime_beat(OxoUptime *uptime)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&uptime->mutex);

  return account_for_gap(uptime);
}

void oxo_uptime_watch(OxoUptime *uptime, bool watched)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&uptime->mutex);

  account_for_gap(uptime);
  uptime->seen = watched ? g_get_monotonic_time() : 0;
}

/* This is called for every move, so it takes no lock unless there may have been a gap. */
int64_t oxo_uptime_now(OxoUptime *uptime)
{
  int64_t lost = uptime->lost;
  int64_t now = g_get_monotonic_time();
  int64_t seen = uptime->seen;

  if (lost == uptime->lost && (seen == 0 || now - seen <= uptime->slack))
    return now - lost;
  return oxo_uptime_beat(uptime);
}
