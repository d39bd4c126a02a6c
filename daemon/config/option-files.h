/* Finds the files that a plugin's OXO_OPTION_PATH options name. Whatever starts a plugin does so
 * first, and the plugin then sees only absolute paths. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
  GPtrArray *options; /* all that were given, and the files' defaults, as "key=value" */
  GPtrArray *paths;   /* the files. Each array's `pdata` is NULL, or ends with a NULL */
  bool has_used_dir;  /* a file was given by a relative path */
} OxoOptionFiles;

void oxo_option_files_clear(OxoOptionFiles *found);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OxoOptionFiles, oxo_option_files_clear)

/* `declared` and `given` are as in plugin-options.h, and `plugin` is the plugin's own file. A
 * relative path that was given is first looked for in `dir`, unless that is NULL. Any is then
 * looked for beside the plugin, in the folder of its name and in its own. Clear `found` afterwards,
 * whatever the result.
 */
bool oxo_option_files_find(OxoOptionFiles *found, GVariant *declared, const GPtrArray *given,
                           const char *plugin, const char *dir, GError **error);

/* Whether a file is given with a slash, and so could be any of the user's. */
bool oxo_option_files_reach_out(GVariant *declared, const GPtrArray *given);
