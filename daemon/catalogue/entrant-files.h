/* Which files a league copies for an entrant (entrant-copies.h). */
#pragma once

#include "config/spec.h"

#include <sys/stat.h>

#define OXO_MAX_COPY_MIB 512
#define OXO_MAX_COPY_FILES 10000

typedef struct {
  char *path;
  char *link; /* where it leads, if it is to be kept as a link; else NULL */
  struct stat info;
} OxoEntrantFile;

/* An array of OxoEntrantFile, with each folder before what is in it. It leaves out the folder
 * `state`, and fails if they are too many or too large. */
GArray *oxo_entrant_files_list(const OxoSpec *spec, const char *state, GError **error);

/* The absolute path that an argument or an option is, or ends with after a '='; or NULL. */
const char *oxo_entrant_files_path_in(const char *word);
