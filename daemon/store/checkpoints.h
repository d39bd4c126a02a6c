/* Checkpoints, which fold the write-ahead log into the database. For the main thread alone. */
#pragma once

#include "store/files.h"

#include <sqlite3.h>

/* How long a connection waits for a lock that another holds. */
#define OXO_BUSY_MS 2000

typedef struct OxoCheckpoints OxoCheckpoints;

/* Takes over from SQLite's own checkpoints on the writer's connection. It borrows all three. */
OxoCheckpoints *oxo_checkpoints_new(sqlite3 *db, const char *path, OxoFiles *files);
void oxo_checkpoints_free(OxoCheckpoints *checkpoints);

/* Folds the log in at once, unless the thread is about to. */
void oxo_checkpoints_run_now(OxoCheckpoints *checkpoints);

/* See oxo_store_must_wait(). */
bool oxo_checkpoints_must_wait(OxoCheckpoints *checkpoints);

/* Works toward a database file that is no longer than it need be, and with `log_too` an empty log.
 * Call it again, a little later, until it returns true. */
bool oxo_checkpoints_shrink(OxoCheckpoints *checkpoints, bool log_too);
