/* Where things are. A daemon that is run from its build folder uses that build's parts. */
#pragma once

#include <glib.h>
#include <stdbool.h>

char *oxo_path_runner(void);
char *oxo_path_bundled_plugins(void);
char *oxo_path_settings(void);
char *oxo_path_state(void);

/* In order of precedence. */
char **oxo_path_plugin_folders(void);

/* The path of each plugin in those folders, in the same order. */
GPtrArray *oxo_path_plugin_files(void);
