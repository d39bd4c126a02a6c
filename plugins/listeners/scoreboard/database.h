/* The book's SQLite file: its schema, opening it, and what to do if it is damaged. */
#pragma once

#include <glib.h>
#include <oxo/plugin.h>
#include <sqlite3.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

typedef struct {
  sqlite3 *connection;
  char *path;
} Database;

/* `db` must be zeroed before either, and closed afterwards even if it fails. */
bool database_open(Database *db, const char *folder, uint64_t *sequence, OxoError *error);
bool database_open_reader(Database *db, const char *folder, OxoError *error);
void database_close(Database *db);

/* Reports the connection's last error, and returns false. */
bool database_fail(const Database *db, OxoError *error);

bool database_run(Database *db, const char *script, OxoError *error);

/* Returns NULL on failure, which database_fail() can then report. */
sqlite3_stmt *database_prepare(Database *db, const char *text);
