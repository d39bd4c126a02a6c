/* Which files a league copies for an entrant (entrant-copies.h). */
#pragma once

#include "config/spec.h"

#include <sys/stat.h>

#define OXO_MAX_COPY_MIB 512
#define OXO_MAX_COPY_FILES 10000

typedef struct {
  char *path;
  char *link;          /* where it leads, if it is to be kept as a link; else NULL */
  bool link_is_inside; /* that is one of the entrant's files too */
  struct stat info;    /* of what it leads to */
} OxoEntrantFile;

typedef struct {
  GArray *files;   /* OxoEntrantFile, by path */
  GPtrArray *tops; /* the paths of the files and folders that are taken whole */
} OxoEntrantFiles;

void oxo_entrant_files_clear(OxoEntrantFiles *list);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OxoEntrantFiles, oxo_entrant_files_clear)

/* It leaves out the folder `state`, and fails if they are too many or too large. Clear the list
 * afterwards, whatever the result. */
bool oxo_entrant_files_list(OxoEntrantFiles *list, const OxoSpec *spec, const char *state,
                            GError **error);

/* The absolute path that an argument or an option is, or ends with after a '='; or NULL. */
const char *oxo_entrant_files_path_in(const char *word);

/* What follows `top` in a path that is `top` or is under it; else NULL. */
const char *oxo_entrant_files_below(const char *path, const char *top);

/* Whether the file starts with "#!". */
bool oxo_entrant_files_is_script(const char *path);

/* Whether an engine's program is only what runs the real one, as Python is. */
bool oxo_entrant_files_is_interpreter(const OxoSpec *spec);
