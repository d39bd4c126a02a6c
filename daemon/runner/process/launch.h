/* The command, folder and environment that a bot's own process starts with. */
#pragma once

#include "protocol/bot.h"

#include <sys/types.h>

/* The sanitizer's library that must be loaded before this plugin; or NULL. */
char *oxo_launch_preload(const char *path);

/* Whether a plugin can be loaded into a process that has others. */
bool oxo_launch_may_share(const char *path);

/* Makes the bot's @data folder, if it has one that is not there. */
bool oxo_launch_make_data_folder(const OxoBot *bot, GError **error);

/* A new process, and this one's ends of its pipes, none of which blocks. */
typedef struct {
  pid_t pid;
  int input, output, errors;
  int sandbox_status; /* as in sandbox.h; or -1 */
} OxoLaunched;

/* The process leads a group of its own, and dies with this one. `error` is as from g_spawn_async().
 */
bool oxo_launch(const OxoBot *bot, OxoLaunched *launched, GError **error);
