/* The clock that bots are timed on. It leaves out time in which this process was suspended, as by
 * Ctrl-Z, a job scheduler or a frozen container. All of a runner's deadlines are on it. */
#pragma once

#include "protocol/bot.h"

/* Call it before any thread is started. A child process must undo it with oxo_now_forget(). */
void oxo_now_init(void);
void oxo_now_forget(void);

/* While it is watched, some thread must read it at least this often. */
#define OXO_NOW_BEAT_MS 25
void oxo_now_watch(bool watched);
void oxo_now_beat(void);

/* In microseconds. */
int64_t oxo_now(void);

/* The time by which a bot that is starting now must be ready; or 0. */
static inline int64_t oxo_bot_start_deadline(const OxoBot *bot)
{
  return bot->start_time == 0 ? 0 : oxo_now() + (int64_t) bot->start_time * 1000;
}
