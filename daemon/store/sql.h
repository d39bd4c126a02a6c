/* The store's way of talking to SQLite: statements, errors and transactions. No other folder of the
 * daemon includes it.
 *
 * A statement is prepared the first time that its text is used, and kept for the life of the
 * connection. The text is looked up by its address, so it must be a literal or interned, and one
 * text cannot be in use twice at once. A statement that has given a row holds a read transaction
 * open until it is released.
 *
 * A write of several statements goes between oxo_sql_begin() and oxo_sql_end(). A single statement
 * needs neither, unless it gives out numbers.
 *
 * Those numbers are ids, sequences and endings. None may be given twice, even after its row is
 * deleted, so the last of each is kept in the table `counts`. `store->counts` is a copy of that
 * table as committed. Beginning a transaction copies it to `store->pending`, and the write takes
 * numbers by raising that. Ending it saves `pending` in the same commit, and only then makes it
 * `counts`. So a write that fails uses up no number, and no listener is told of one that is not in
 * the database. */
#pragma once

#include "store/private.h"

/* A statement that is reset, not freed, when it leaves its scope. */
typedef sqlite3_stmt OxoSql;
void oxo_sql_release(OxoSql *sql);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoSql, oxo_sql_release)

/* The statement for `text`, with a value bound for each letter of `types`:
 *
 *   i  int        x  int64_t            t  uint64_t
 *   d  double     s  a string or NULL   b  a pointer, then a size_t
 *
 * The values are borrowed. The result is NULL if it cannot be prepared: give that straight to
 * oxo_sql_step(), which reports why. */
OxoSql *oxo_sql(OxoStore *store, const char *text, const char *types, ...);

typedef enum {
  OXO_STEP_ROW,
  OXO_STEP_DONE,   /* there are no more rows */
  OXO_STEP_FAILED, /* with `error` */
} OxoStep;

OxoStep oxo_sql_step(OxoStore *store, OxoSql *sql, GError **error);

/* A column of the row in hand. Text is never NULL and always UTF-8: anything else reads as "". */
const char *oxo_sql_text(OxoSql *sql, int column);

static inline uint64_t oxo_sql_count(OxoSql *sql, int column)
{
  return (uint64_t) sqlite3_column_int64(sql, column);
}

static inline bool oxo_sql_flag(OxoSql *sql, int column)
{
  return sqlite3_column_int(sql, column) != 0;
}

/* Runs it to its end, and adds a copy of the first column of each row to a set. */
bool oxo_sql_add_texts(OxoStore *store, OxoSql *sql, GHashTable *set, GError **error);

/* These three take `text`, `types` and values as oxo_sql() does, and release the statement. */

/* Runs a statement to its end. */
bool oxo_sql_run(OxoStore *store, GError **error, const char *text, const char *types, ...);

/* Gives the first column of the first row, or 0 if there is none. */
bool oxo_sql_value(OxoStore *store, uint64_t *value, GError **error, const char *text,
                   const char *types, ...);

/* The first column of every row, as uint64_t. */
GArray *oxo_sql_ids(OxoStore *store, GError **error, const char *text, const char *types, ...);

/* Each sets an error, and returns false: for the SQLite call that has just failed; and for a game
 * or match whose row makes no sense. */
bool oxo_sql_fail(OxoStore *store, GError **error);
bool oxo_sql_damaged(OxoStore *store, const char *what, uint64_t id, GError **error);

bool oxo_sql_begin(OxoStore *store, GError **error);

/* Commits if `written`, and returns whether that worked. Otherwise it abandons the write, leaves
 * `error` as the write set it, and returns false. */
bool oxo_sql_end(OxoStore *store, bool written, GError **error);

/* Clears up after a write that failed, whether or not it was in a transaction. */
void oxo_sql_abandon(OxoStore *store);

/* Ends the transaction without a commit, if one is open. */
void oxo_sql_roll_back(OxoStore *store);

/* For a write that leads to free space. If it fails, it is tried once more with the room of the
 * reserve (see files.h), so it must be safe to repeat. */
typedef bool (*OxoWriteFunc)(OxoStore *store, void *data, GError **error);
bool oxo_sql_write_with_reserve(OxoStore *store, OxoWriteFunc write, void *data, GError **error);
