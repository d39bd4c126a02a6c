/* One connection to the database. Only this folder includes it. */
#pragma once

#include "store/checkpoints.h"
#include "store/files.h"
#include "store/store.h"

#include <sqlite3.h>

struct OxoStore {
  sqlite3 *db;
  char *path;
  GHashTable *statements; /* prepared ones, by the address of their text */
  OxoCounts counts;       /* as committed; a reader's are those of the moment it was opened */

  /* The rest is for the writer alone. */
  int lock;                    /* the descriptor of oxod.lock, or -1 */
  OxoCounts pending;           /* the counts in the open transaction: see sql.h */
  OxoCheckpoints *checkpoints; /* NULL until the schema is ready */
  OxoFiles *files;             /* likewise */
  GArray *importing;           /* uint64_t: the first id of each range still being written */
  uint64_t uncut_pages;        /* given up by the database, and still part of its file */
  bool swept;                  /* something was removed, and the files have not shrunk since */
  OxoStoreFunc on_commit;
  void *on_commit_data;
};
