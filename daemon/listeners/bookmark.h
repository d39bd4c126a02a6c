/* A listener's place in the log, and what is held against it, in a small file of its own.
 * The file is written in place, so that it can be while the daemon is crashing. */
#pragma once

#include "store/store.h"

typedef struct {
  int fd;
  uint64_t sequence, ending; /* the last that it has kept */
  uint64_t strikes;          /* for deaths of the daemon since it last got further */
  char hash[64];             /* of the plugin that earned them */
} OxoBookmark;

/* A listener with no file starts after `origin`. Strikes against another build of it are forgotten.
 */
bool oxo_bookmark_open(OxoBookmark *bookmark, const char *state, const char *name, const char *hash,
                       const OxoCounts *origin, const OxoCounts *now, GError **error);
void oxo_bookmark_close(OxoBookmark *bookmark);

bool oxo_bookmark_is_barred(const OxoBookmark *bookmark);

/* If the daemon dies while `busy`, with nobody to blame, that counts a little against it. */
void oxo_bookmark_save(const OxoBookmark *bookmark, bool busy);

/* Takes back that suspicion, from another thread, when the daemon is ending of its own accord. */
void oxo_bookmark_pardon(const char *state, const char *name);

/* Notes that the listener is taking the daemon down. It is safe in a signal handler. */
void oxo_bookmark_blame(const OxoBookmark *bookmark);
