/* The sandbox: bubblewrap hides the machine, then `oxod-runner confine` narrows what is left. */
#pragma once

#include "runner/bot.h"

/* Where things are, as seen from inside. */
#define OXO_SANDBOX_RUNNER "/run/oxod/oxod-runner"
#define OXO_SANDBOX_PLUGIN "/run/oxod/bot.so"
#define OXO_SANDBOX_SCRATCH "/tmp"

#define OXO_SANDBOX_MAX_TASKS 64 /* processes and threads, besides a bot's @threads */

/* Adds the words that go before a command to run it in this bot's sandbox. */
void oxo_sandbox_wrap(GStrvBuilder *command, const OxoBot *bot, const char *preload);

/* Makes an empty sandbox, to learn whether this machine can. */
bool oxo_sandbox_check(GError **error);

/* Inside: sets the limits and the system call filter, for good. */
bool oxo_sandbox_confine(unsigned max_tasks, bool may_fork, GError **error);
