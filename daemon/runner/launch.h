/* The command, folder and environment that a bot's own process starts with. */
#pragma once

#include "runner/bot.h"

#include <sys/types.h>

/* The sanitizer's library that must be loaded before this plugin; or NULL. */
char *oxo_launch_preload(const char *path);

/* It reads from ends[0] and answers on ends[1]. `*errors` is a pipe from its stderr. The process
 * leads a group of its own, and dies with this one. `error` is a GSpawnError. */
bool oxo_launch(const OxoBot *bot, const int ends[2], pid_t *pid, int *errors, GError **error);
