/* The thread that acts when the referee's cannot: it ends the runner and all its descendants
 * once the daemon has gone, or once a bot that shares the process has overstayed. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Runs on the watchdog's thread, while the referee's is held inside the bot. */
typedef void (*OxoOverrunFunc)(void *data);

void oxo_watchdog_start(int channel);

/* While it is not busy the watchdog sleeps, and allows the runner a tidy end. */
void oxo_watchdog_set_busy(bool busy);

/* Says what to do before the end, if a deadline for a move passes. */
void oxo_watchdog_on_overrun(OxoOverrunFunc func, void *data);

/* Put these around a call into a bot. `deadline` is on oxo_now(), or 0.
 * If the watchdog has acted meanwhile, the second never returns. */
void oxo_watchdog_arm(int64_t deadline, bool for_move);
void oxo_watchdog_disarm(void);
