/* The command, folder and environment that a bot's own process starts with. */
#pragma once

#include "protocol/bot.h"

#include <sys/types.h>

/* The sanitizer's library that must be loaded before this plugin; or NULL. */
char *oxo_launch_preload(const char *path);

/* Whether a plugin can be loaded into a process that has others. */
bool oxo_launch_may_share(const char *path);

/* The process's own ends of its pipes. */
typedef struct {
  int input, output;
  int status; /* for a sandbox, as in sandbox.h; else -1 */
} OxoEnds;

/* `*errors` is a pipe from its stderr. The process leads a group of its own, and dies with this
 * one. `error` is a GSpawnError. */
bool oxo_launch(const OxoBot *bot, OxoEnds ends, pid_t *pid, int *errors, GError **error);
