/* The sandbox: bubblewrap hides the machine, then confine.h narrows what is left. */
#pragma once

#include "protocol/bot.h"

/* Where things are, as seen from inside. */
#define OXO_SANDBOX_RUNNER "/run/oxod/oxod-runner"
#define OXO_SANDBOX_PLUGIN "/run/oxod/bot.so"
#define OXO_SANDBOX_SCRATCH "/tmp"

#define OXO_SANDBOX_MAX_TASKS 64 /* processes and threads, besides a bot's @threads */
#define OXO_SANDBOX_MAX_FILES 16384

/* Descriptors that bubblewrap is started with. On the first, `oxod-runner confine` writes a byte 0
 * once the sandbox stands, and then errno if the program cannot be run. The bot never has it, so it
 * cannot pass its own failure off as the machine's. The second is oxo_sandbox_open_runner()'s. */
#define OXO_SANDBOX_STATUS_FD 5
#define OXO_SANDBOX_RUNNER_FD 6

/* Whether an upgrade has deleted this program's file. If so, the second gives a descriptor to copy
 * it from; else -1. */
bool oxo_sandbox_runner_is_gone(void);
int oxo_sandbox_open_runner(void);

/* Whether a folder holds far more than one bot, as a home does, and so is not that bot's own. */
bool oxo_sandbox_is_common_ground(const char *folder);

/* Adds the words that go before a command to run it in this bot's sandbox. */
void oxo_sandbox_wrap(GStrvBuilder *command, const OxoBot *bot, const char *preload,
                      bool copy_runner);

/* Makes an empty sandbox, to learn whether this machine can. */
bool oxo_sandbox_check(GError **error);

/* How many files there are in the writable folders of the sandbox that this process is in. */
uint64_t oxo_sandbox_count_files(pid_t inside);
