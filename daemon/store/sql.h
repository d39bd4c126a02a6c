/* The store's own way of talking to SQLite. Only this folder includes it. */
#pragma once

#include "store/store.h"

#include <sqlite3.h>

#define OXO_BUSY_MS 2000

typedef struct OxoCheckpoints OxoCheckpoints;
typedef struct OxoFiles OxoFiles;

struct OxoStore {
  sqlite3 *db;
  char *path;
  GHashTable *statements; /* by the address of their text */

  /* A writer's. */
  int lock;
  OxoCounts counts;  /* as committed */
  OxoCounts pending; /* in the open transaction */
  OxoCheckpoints *checkpoints;
  OxoFiles *files;
  GArray *importing; /* uint64_t: the first id of each import that is still being written */
  uint64_t uncut;    /* pages that the database has given up, and its file still has */
  bool swept;        /* something was removed, and the files have not shrunk since */
  OxoStoreFunc on_commit;
  void *data;
};

/* A statement that is reset, not freed, when it leaves its scope. */
typedef sqlite3_stmt OxoSql;
void oxo_sql_release(OxoSql *sql);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoSql, oxo_sql_release)

/* Prepares `text`, which must be a literal or interned, once, and binds a value for each letter of
 * `types`: i int, x int64_t, t uint64_t, d double, s a string or NULL, b a pointer and a size_t.
 * The values are borrowed. Functions that take the result take NULL too, and fail. */
OxoSql *oxo_sql(OxoStore *store, const char *text, const char *types, ...);

/* Runs a statement to its end, and releases it. */
bool oxo_sql_run(OxoStore *store, OxoSql *sql, GError **error);

/* True for a row. After the last it returns false and leaves `error` alone. */
bool oxo_sql_row(OxoStore *store, OxoSql *sql, GError **error);

/* The first column of the only row, or 0 for none; releases the statement. */
bool oxo_sql_value(OxoStore *store, OxoSql *sql, uint64_t *value, GError **error);

/* The first column of every row, as uint64_t. */
GArray *oxo_sql_ids(OxoStore *store, OxoSql *sql, GError **error);

const char *oxo_sql_text(OxoSql *sql, int column); /* never NULL, and always UTF-8 */

static inline uint64_t oxo_sql_count(OxoSql *sql, int column)
{
  return (uint64_t) sqlite3_column_int64(sql, column);
}

/* Each sets an error, and is false. */
bool oxo_sql_fail(OxoStore *store, GError **error);
bool oxo_sql_damaged(OxoStore *store, const char *what, uint64_t id, GError **error);

/* oxo_sql_end() commits, with `pending`, if `good`; else it rolls back. */
bool oxo_sql_begin(OxoStore *store, GError **error);
bool oxo_sql_end(OxoStore *store, bool good, GError **error);

bool oxo_schema_prepare(OxoStore *store, GError **error);

/* For a write that leads to free space. If it fails, it is tried once more with the reserve. */
typedef bool (*OxoWriteFunc)(OxoStore *store, void *data, GError **error);
bool oxo_sql_write_with_reserve(OxoStore *store, OxoWriteFunc write, void *data, GError **error);

/* checkpoints.c */
OxoCheckpoints *oxo_checkpoints_new(OxoStore *store);
void oxo_checkpoints_free(OxoCheckpoints *checkpoints);
/* Folds the log into the database at once, unless the thread is about to. */
void oxo_checkpoints_run_now(OxoCheckpoints *checkpoints);
/* Works toward a database that is no longer than it need be, and perhaps an empty log. Call it
 * again, a little later, until it returns true. */
bool oxo_checkpoints_shrink(OxoCheckpoints *checkpoints, bool log_too);

/* files.c */
OxoFiles *oxo_files_new(const char *database);
void oxo_files_free(OxoFiles *files);
bool oxo_files_are_in_place(const OxoFiles *files);
/* Makes the reserve fit a log of this size, if the disk has room to spare. */
void oxo_files_keep_reserve(OxoFiles *files, uint64_t log_bytes);
/* Frees the reserve's room. False if there is none. */
bool oxo_files_spend_reserve(OxoFiles *files);
/* Claims what little room there is, before a listener that is behind can fill it. */
void oxo_files_give_room_to_log(OxoFiles *files);
bool oxo_files_are_short_of_room(const OxoFiles *files);
