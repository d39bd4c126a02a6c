/* The file of --openings. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
  GPtrArray *texts;
  GArray *lines; /* uint64_t: where each one is in the file */
} Openings;

/* Whether this is the name of a book that comes with oxod, and of no file here. */
bool openings_are_shipped(const char *name);

/* From a file, or such a book. One opening a line. Comments, blank lines and a title are skipped;
 * the daemon judges the rest. */
bool openings_read(Openings *openings, const char *path, GError **error);
void openings_clear(Openings *openings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Openings, openings_clear)
