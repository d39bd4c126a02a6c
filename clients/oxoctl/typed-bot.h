/* A bot as it is typed in a shell, where names are looked up on PATH and in the current folder.
 * The daemon has neither, so what they mean is written out here. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
  char *target;       /* a name or a path */
  GPtrArray *options; /* each as "key=value" */
} TypedBot;

void typed_bot_clear(TypedBot *bot);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TypedBot, typed_bot_clear)

/* If the target is a program on PATH, or a command line such as "python3 eng.py", makes it that
 * program's path and arguments, and returns true. */
bool typed_bot_take_as_command(TypedBot *bot);

/* If the target is the absolute path of an interpreter, its script is looked for here, and runs in
 * its own folder as any engine does. */
void typed_bot_settle_script(TypedBot *bot);

/* For a plugin: if an option names a file here, it is given this folder as its @dir. */
void typed_bot_settle_plugin_files(TypedBot *bot);
