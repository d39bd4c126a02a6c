/* A clock that stands still while its process is suspended, so that nobody loses on time for that.
 *
 * While the clock is watched, something must call oxo_uptime_beat() at short intervals. A gap
 * between two signs of life that is longer than `slack` is put to `was_suspended`, and if that
 * agrees the whole gap is left out. The clock can then step back by up to one interval. Any thread
 * may read it. */
#pragma once

#include <glib.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Set the first two, and leave the rest zero. */
typedef struct {
  int64_t slack;                      /* microseconds */
  bool (*was_suspended)(int64_t gap); /* or NULL to take that for granted */

  /*< private >*/
  _Atomic int64_t seen; /* the monotonic time of the last sign of life; 0 while not watched */
  _Atomic int64_t lost;
  GMutex mutex;
} OxoUptime;

/* While it is not watched, it runs as the monotonic clock does. */
void oxo_uptime_watch(OxoUptime *uptime, bool watched);

/* Each returns the time, in microseconds. */
int64_t oxo_uptime_beat(OxoUptime *uptime);
int64_t oxo_uptime_now(OxoUptime *uptime);
