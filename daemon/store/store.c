#include "store/sql.h"

#include "base/error.h"

#include <fcntl.h>
#include <unistd.h>

static void finalize(void *sql)
{
  sqlite3_finalize(sql);
}

static OxoStore *store_new(const char *folder)
{
  OxoStore *store = g_new0(OxoStore, 1);

  store->path = g_build_filename(folder, "oxod.db", NULL);
  store->statements = g_hash_table_new_full(NULL, NULL, NULL, finalize);
  store->importing = g_array_new(FALSE, FALSE, sizeof(uint64_t));
  store->lock = -1;
  return store;
}

static bool connect_db(OxoStore *store, int flags, GError **error)
{
  return (sqlite3_open_v2(store->path, &store->db, flags | SQLITE_OPEN_NOMUTEX, NULL) ==
              SQLITE_OK &&
          sqlite3_busy_timeout(store->db, OXO_BUSY_MS) == SQLITE_OK) ||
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

/* SQLite would go on writing to a file that has been deleted. This turns each such commit down. */
static int refuse_if_gone(void *store)
{
  return !oxo_store_check_in_place(store, NULL);
}

bool oxo_store_check_in_place(const OxoStore *store, GError **error)
{
  if (!oxo_files_are_in_place(store->files))
    return OXO_THROW(error, STORAGE,
                     "The store %s was deleted or replaced while oxod was running: put it back, or "
                     "restart oxod to start anew (see man oxod)",
                     store->path);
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
  store->files = oxo_files_new(store->path);
  oxo_files_keep_reserve(store->files, 0);
  sqlite3_commit_hook(store->db, refuse_if_gone, store);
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
  g_clear_pointer(&store->files, oxo_files_free);
  g_array_unref(store->importing);
  if (store->lock >= 0)
    close(store->lock);
  g_free(store->path);
  g_free(store);
}

bool oxo_store_begin_snapshot(OxoStore *store, GError **error)
{
  return oxo_sql_run(store, oxo_sql(store, "BEGIN", ""), error);
}

void oxo_store_end_snapshot(OxoStore *store)
{
  if (!sqlite3_get_autocommit(store->db))
    oxo_sql_run(store, oxo_sql(store, "ROLLBACK", ""), NULL);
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
