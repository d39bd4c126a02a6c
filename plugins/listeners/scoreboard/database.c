/* Everything in the file can be counted again from the daemon's stored games. So a file that is
 * surely damaged is moved aside, and a new one starts from sequence 0, which asks for all of
 * history. Any other failure, such as a full disk or a lock, leaves the file as it is. */
#include "database.h"

#include <errno.h>
#include <glib/gstdio.h>

#define FILE_NAME "scores.db"
#define VERSION 1
#define BUSY_MS 2000
#define N_TABLES 2

static const char schema[] =
    "BEGIN;"
    "CREATE TABLE scores (rules TEXT, x TEXT, o TEXT,"
    " wins INTEGER NOT NULL, losses INTEGER NOT NULL,  draws INTEGER NOT NULL,"
    " PRIMARY KEY (x, o, rules)) WITHOUT ROWID;"
    "CREATE INDEX scores_by_o ON scores (o);"
    "CREATE TABLE progress (sequence INTEGER NOT NULL);"
    "INSERT INTO progress VALUES (0);"
    "PRAGMA user_version = " G_STRINGIFY(VERSION) "; COMMIT";

static const char settings[] =
    "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -512";

/* A database is these three files, which belong together. The main one is moved last. */
static const char *const suffixes[] = {"-wal", "-shm", ""};

typedef enum {
  OPENING_READY,
  OPENING_FAILED,  /* the file may be sound, and must be left as it is */
  OPENING_DAMAGED, /* SQLite itself finds it broken, or its own tables are gone */
} Opening;

bool database_fail(const Database *db, OxoError *error)
{
  return oxo_fail(error, "%s: %s", db->path, sqlite3_errmsg(db->connection));
}

bool database_run(Database *db, const char *script, OxoError *error)
{
  if (sqlite3_exec(db->connection, script, NULL, NULL, NULL) != SQLITE_OK)
    return database_fail(db, error);
  return true;
}

sqlite3_stmt *database_prepare(Database *db, const char *text)
{
  sqlite3_stmt *sql = NULL;

  sqlite3_prepare_v2(db->connection, text, -1, &sql, NULL);
  return sql;
}

/* Runs a query up to its first row; or returns NULL. */
static sqlite3_stmt *get_row(Database *db, const char *text, OxoError *error)
{
  g_autoptr(sqlite3_stmt) sql = database_prepare(db, text);

  if (sql == NULL) {
    database_fail(db, error);
    return NULL;
  }
  if (sqlite3_step(sql) != SQLITE_ROW) {
    database_fail(db, error);
    return NULL;
  }
  return g_steal_pointer(&sql);
}

static bool get_number(Database *db, const char *text, uint64_t *number, OxoError *error)
{
  g_autoptr(sqlite3_stmt) sql = get_row(db, text, error);

  if (sql == NULL)
    return false;
  *number = (uint64_t) sqlite3_column_int64(sql, 0);
  return true;
}

static Opening classify_failure(const Database *db)
{
  int code = sqlite3_errcode(db->connection);

  return code == SQLITE_CORRUPT || code == SQLITE_NOTADB ? OPENING_DAMAGED : OPENING_FAILED;
}

/* A plain PRAGMA, since SQLite 3.46 and later read the argument of pragma_quick_check(1) as the
 * name of a table. */
static Opening check_pages(Database *db, OxoError *error)
{
  g_autoptr(sqlite3_stmt) sql = get_row(db, "PRAGMA quick_check(1)", error);

  if (sql == NULL)
    return classify_failure(db);
  if (g_strcmp0((const char *) sqlite3_column_text(sql, 0), "ok") != 0)
    return OPENING_DAMAGED;
  return OPENING_READY;
}

static Opening read_progress(Database *db, uint64_t *sequence, OxoError *error)
{
  uint64_t tables, rows;

  if (!get_number(db, "SELECT count(*) FROM sqlite_schema WHERE name IN ('scores', 'progress')",
                  &tables, error))
    return classify_failure(db);
  if (tables != N_TABLES)
    return OPENING_DAMAGED;
  if (!get_number(db, "SELECT count(*) FROM progress", &rows, error))
    return classify_failure(db);
  if (rows == 0)
    return OPENING_DAMAGED;
  if (!get_number(db, "SELECT sequence FROM progress", sequence, error))
    return classify_failure(db);
  return OPENING_READY;
}

static Opening try_open(Database *db, uint64_t *sequence, OxoError *error)
{
  uint64_t version;
  Opening opening;

  if (sqlite3_open(db->path, &db->connection) != SQLITE_OK) {
    database_fail(db, error);
    return OPENING_FAILED;
  }
  sqlite3_busy_timeout(db->connection, BUSY_MS);
  if (!get_number(db, "PRAGMA user_version", &version, error))
    return classify_failure(db);
  if (version > VERSION) {
    oxo_fail(error, "%s was written by a newer oxod: upgrade oxod", db->path);
    return OPENING_FAILED;
  }

  opening = check_pages(db, error);
  if (opening != OPENING_READY)
    return opening;
  if (!database_run(db, settings, error))
    return classify_failure(db);
  if (version < VERSION) {
    if (!database_run(db, schema, error))
      return classify_failure(db);
  }
  return read_progress(db, sequence, error);
}

static bool is_taken(const char *path)
{
  for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
    g_autofree char *file = g_strconcat(path, suffixes[i], NULL);

    if (g_file_test(file, G_FILE_TEST_EXISTS))
      return true;
  }
  return false;
}

/* To scores.db.damaged, or if that is taken to scores.db.damaged.2, and so on. */
static bool set_aside(Database *db, OxoError *error)
{
  g_autofree char *aside = g_strconcat(db->path, ".damaged", NULL);

  g_clear_pointer(&db->connection, sqlite3_close);
  for (unsigned n = 2; is_taken(aside); n++) {
    g_free(aside);
    aside = g_strdup_printf("%s.damaged.%u", db->path, n);
  }
  for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
    g_autofree char *from = g_strconcat(db->path, suffixes[i], NULL);
    g_autofree char *to = g_strconcat(aside, suffixes[i], NULL);

    if (g_rename(from, to) != 0 && errno != ENOENT)
      return oxo_fail(error, "%s is damaged, and cannot be moved aside: %s", from,
                      g_strerror(errno));
  }
  g_message("%s was damaged: it is kept as %s, and is being rebuilt from the stored games",
            db->path, aside);
  return true;
}

bool database_open(Database *db, const char *folder, uint64_t *sequence, OxoError *error)
{
  Opening opening;

  db->path = g_build_filename(folder, FILE_NAME, NULL);
  opening = try_open(db, sequence, error);
  if (opening == OPENING_DAMAGED) {
    if (!set_aside(db, error))
      return false;
    opening = try_open(db, sequence, error);
  }
  return opening == OPENING_READY;
}

bool database_open_reader(Database *db, const char *folder, OxoError *error)
{
  db->path = g_build_filename(folder, FILE_NAME, NULL);
  if (sqlite3_open_v2(db->path, &db->connection, SQLITE_OPEN_READONLY, NULL) != SQLITE_OK)
    return database_fail(db, error);
  sqlite3_busy_timeout(db->connection, BUSY_MS);
  return true;
}

void database_close(Database *db)
{
  sqlite3_close(db->connection);
  g_free(db->path);
}
