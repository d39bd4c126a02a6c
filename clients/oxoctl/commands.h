/* A bot as it is typed in a shell, where names are looked up on PATH and in the current folder.
 * The daemon has neither, so what they mean is written out here. */
#pragma once

#include "ctl.h"

typedef struct {
  char *target;       /* a name or a path */
  GPtrArray *options; /* each as "key=value" */
} TypedBot;

/* If the target is a program on PATH, or a command line such as "python3 eng.py", makes it that
 * program's path and arguments. */
bool take_as_command(TypedBot *bot);

/* For an engine, by its absolute path: an argument that names a file here, and none in the folder
 * where it would run, is made absolute. */
void settle_engine_files(TypedBot *bot);

/* For a plugin: if an option names a file here, it is given this folder as its @dir. */
void settle_plugin_files(TypedBot *bot);
