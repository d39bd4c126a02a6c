#include "store/sql.h"

#include "rules/error.h"

#include <fcntl.h>
#include <unistd.h>

#define BUSY_MS 2000
#define SWEEP_BATCHES 32
#define SWEEP_GAMES 256

static void finalize(void *sql)
{
  sqlite3_finalize(sql);
}

static OxoStore *store_new(const char *folder)
{
  OxoStore *store = g_new0(OxoStore, 1);

  store->path = g_build_filename(folder, "oxod.db", NULL);
  store->statements = g_hash_table_new_full(NULL, NULL, NULL, finalize);
  store->lock = -1;
  return store;
}

static bool connect_db(OxoStore *store, int flags, GError **error)
{
  return (sqlite3_open_v2(store->path, &store->db, flags | SQLITE_OPEN_NOMUTEX, NULL) ==
              SQLITE_OK &&
          sqlite3_busy_timeout(store->db, BUSY_MS) == SQLITE_OK) ||
         oxo_sql_fail(store, error);
}

/* A POSIX lock, since it can say who holds it, and is not handed down to children. */
static bool lock_folder(OxoStore *store, const char *folder, GError **error)
{
  g_autofree char *path = g_build_filename(folder, "oxod.lock", NULL);
  struct flock lock = {.l_type = F_WRLCK};

  if (g_mkdir_with_parents(folder, 0700) != 0 ||
      (store->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600)) < 0)
    return OXO_THROW(error, STORAGE, "Cannot write in %s (%s): mend that, or set XDG_STATE_HOME",
                     folder, g_strerror(errno));
  if (fcntl(store->lock, F_SETLK, &lock) == 0)
    return true;
  if (errno != EAGAIN && errno != EACCES)
    return OXO_THROW(error, STORAGE, "Cannot lock %s: %s", path, g_strerror(errno));
  fcntl(store->lock, F_GETLK, &lock);
  return OXO_THROW(error, STORAGE,
                   "Another oxod, process %d, holds %s: stop it, or set another XDG_STATE_HOME",
                   lock.l_pid, folder);
}

static bool read_counts(OxoStore *store, GError **error)
{
  g_autoptr(OxoSql) sql = oxo_sql(store, "SELECT games, results, matches, endings FROM counts", "");

  if (sql == NULL || sqlite3_step(sql) != SQLITE_ROW)
    return oxo_sql_fail(store, error);
  store->counts = (OxoCounts){oxo_sql_count(sql, 0), oxo_sql_count(sql, 1), oxo_sql_count(sql, 2),
                              oxo_sql_count(sql, 3)};
  return true;
}

OxoStore *oxo_store_open(const char *folder, GError **error)
{
  g_autoptr(OxoStore) store = store_new(folder);

  if (!lock_folder(store, folder, error) ||
      !connect_db(store, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, error))
    return NULL;

  /* A database that is refused must stay as it is, so closing it may not fold its log in. */
  sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
  if (!oxo_schema_prepare(store, error) || !read_counts(store, error))
    return NULL;
  sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
  store->checkpoints = oxo_checkpoints_new(store);
  return g_steal_pointer(&store);
}

OxoStore *oxo_store_open_reader(const char *folder, GError **error)
{
  g_autoptr(OxoStore) store = store_new(folder);

  if (!connect_db(store, SQLITE_OPEN_READONLY, error) ||
      !oxo_sql_run(store, oxo_sql(store, "PRAGMA cache_size = -256", ""), error) ||
      !read_counts(store, error))
    return NULL;
  return g_steal_pointer(&store);
}

void oxo_store_close(OxoStore *store)
{
  g_clear_pointer(&store->checkpoints, oxo_checkpoints_free);
  g_hash_table_unref(store->statements);
  sqlite3_close(store->db);
  if (store->lock >= 0)
    close(store->lock);
  g_free(store->path);
  g_free(store);
}

OxoCounts oxo_store_counts(const OxoStore *store)
{
  return store->counts;
}

void oxo_store_on_commit(OxoStore *store, OxoStoreFunc func, void *data)
{
  store->on_commit = func;
  store->data = data;
}

/* Commits go to the log unsynced, and a checkpoint syncs what it moves out of there. */
bool oxo_store_sync(OxoStore *store, GError **error)
{
  sqlite3_file *log = NULL;

  sqlite3_file_control(store->db, "main", SQLITE_FCNTL_JOURNAL_POINTER, &log);
  return (log != NULL && log->pMethods != NULL &&
          log->pMethods->xSync(log, SQLITE_SYNC_NORMAL | SQLITE_SYNC_DATAONLY) == SQLITE_OK) ||
         OXO_THROW(error, STORAGE, "The store %s cannot be synced to disk", store->path);
}

static bool remove_some(OxoStore *store, const OxoCounts *passed, GError **error)
{
  uint64_t match;

  if (!oxo_sql_run(store,
                   oxo_sql(store,
                           "DELETE FROM games WHERE id IN (SELECT id FROM games WHERE deleted AND "
                           "ifnull(sequence, 0) <= ? LIMIT ?)",
                           "ti", passed->results, SWEEP_GAMES),
                   error) ||
      !oxo_sql_value(store,
                     oxo_sql(store, "SELECT id FROM matches WHERE deleted AND ending <= ? LIMIT 1",
                             "t", passed->endings),
                     &match, error) ||
      !oxo_sql_run(store,
                   oxo_sql(store,
                           "DELETE FROM batches WHERE sequence IN (SELECT sequence FROM batches "
                           "WHERE match = ? LIMIT ?)",
                           "ti", match, SWEEP_BATCHES),
                   error))
    return false;
  return sqlite3_changes(store->db) > 0 ||
         oxo_sql_run(store, oxo_sql(store, "DELETE FROM matches WHERE id = ?", "t", match), error);
}

bool oxo_store_sweep(OxoStore *store, const OxoCounts *passed, bool *more, bool *held,
                     GError **error)
{
  int before = sqlite3_total_changes(store->db);
  uint64_t spare, left;

  if (!oxo_sql_begin(store, error) ||
      !oxo_sql_end(
          store,
          remove_some(store, passed, error) &&
              oxo_sql_run(store, oxo_sql(store, "PRAGMA incremental_vacuum(256)", ""), error),
          error) ||
      !oxo_sql_value(store, oxo_sql(store, "PRAGMA freelist_count", ""), &spare, error) ||
      !oxo_sql_value(store,
                     oxo_sql(store,
                             "SELECT EXISTS (SELECT 1 FROM games WHERE deleted) OR "
                             "EXISTS (SELECT 1 FROM matches WHERE deleted)",
                             ""),
                     &left, error))
    return false;
  *more = spare > 0 || sqlite3_total_changes(store->db) != before;
  *held = left != 0;
  return true;
}
