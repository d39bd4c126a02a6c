/* A league's own copy of an entrant's files, which no rebuild can change. It reads and writes the
 * disk, so it does not belong on the main thread.
 *
 * A copy is a folder in which each file has the path that it has outside: /home/ann/e/run is kept
 * as COPY/home/ann/e/run. So a spec is stored as it was given, and each path in it is led into the
 * copy whenever the bot is started. Entrants with the very same files share one copy. */
#pragma once

#include "catalogue/data-files.h"

/* Copies an engine's folder, any @dir, and the files that the spec names. `state` is oxod's folder.
 * Returns the copy's name, which is "" if there is nothing to copy. */
char *oxo_entrant_copy_make(const char *state, const OxoSpec *spec, OxoSurvey *survey,
                            GError **error);

/* The spec, with those of its paths that the copy has led into it. */
OxoSpec *oxo_entrant_copy_redirect(const char *state, const char *name, const OxoSpec *spec,
                                   GError **error);

/* The first sets aside the copies whose names are not in `needed`, which is quick, and says if any
 * are set aside. The second removes those. */
bool oxo_entrant_copies_discard(const char *state, GHashTable *needed);
void oxo_entrant_copies_remove_discarded(const char *state);
