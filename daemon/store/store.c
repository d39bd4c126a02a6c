#include "store/store.h"

#include "base/error.h"
#include "store/builds.h"
#include "store/schema.h"
#include "store/sql.h"

#include <fcntl.h>
#include <unistd.h>

#define LOCK_PATIENCE_US G_TIME_SPAN_SECOND
#define LOCK_PAUSE_US 10000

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
  if (sqlite3_open_v2(store->path, &store->db, flags | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK)
    return oxo_sql_fail(store, error);
  if (sqlite3_busy_timeout(store->db, OXO_BUSY_MS) != SQLITE_OK)
    return oxo_sql_fail(store, error);
  return true;
}

/* A daemon that has just been told to end may still have it. A failure leaves its cause in errno.
 */
static bool await_lock(int fd, struct flock *lock)
{
  int64_t deadline = g_get_monotonic_time() + LOCK_PATIENCE_US;

  while (fcntl(fd, F_SETLK, lock) != 0) {
    if ((errno != EAGAIN && errno != EACCES) || g_get_monotonic_time() >= deadline)
      return false;
    g_usleep(LOCK_PAUSE_US);
  }
  return true;
}

/* A POSIX lock, since it can say who holds it, and is not handed down to children. */
static bool lock_folder(OxoStore *store, const char *folder, GError **error)
{
  g_autofree char *path = g_build_filename(folder, "oxod.lock", NULL);
  struct flock lock = {.l_type = F_WRLCK};

  if (g_mkdir_with_parents(folder, 0700) == 0)
    store->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (store->lock < 0)
    return OXO_THROW(error, STORAGE, "Cannot write in %s (%s): mend that, or set XDG_STATE_HOME",
                     folder, g_strerror(errno));
  if (await_lock(store->lock, &lock))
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
  enum {
    GAMES,
    RESULTS,
    MATCHES,
    ENDINGS
  };
  g_autoptr(OxoSql) sql = oxo_sql(store, "SELECT games, results, matches, endings FROM counts", "");

  /* A table without its one row is a failure too. */
  if (oxo_sql_step(store, sql, NULL) != OXO_STEP_ROW)
    return oxo_sql_fail(store, error);
  store->counts = (OxoCounts){
      .games = oxo_sql_count(sql, GAMES),
      .results = oxo_sql_count(sql, RESULTS),
      .matches = oxo_sql_count(sql, MATCHES),
      .endings = oxo_sql_count(sql, ENDINGS),
  };
  return true;
}

/* SQLite would go on writing to a file that has been deleted. This turns each such commit down. */
static int refuse_if_gone(void *store)
{
  return !oxo_store_check_in_place(store, NULL);
}

bool oxo_store_check_in_place(const OxoStore *store, GError **error)
{
  return oxo_files_check_in_place(store->files, error);
}

OxoStore *oxo_store_open(const char *folder, GError **error)
{
  g_autoptr(OxoStore) store = store_new(folder);

  if (!lock_folder(store, folder, error))
    return NULL;
  if (!connect_db(store, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, error))
    return NULL;

  /* A database that is refused must stay as it is, so closing it may not fold its log in. */
  sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
  if (!oxo_schema_prepare(store, error))
    return NULL;
  if (!read_counts(store, error))
    return NULL;
  if (!oxo_store_recall_editions(store, error))
    return NULL;
  sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);

  store->files = oxo_files_new(store->path);
  oxo_files_keep_reserve(store->files, 0);
  sqlite3_commit_hook(store->db, refuse_if_gone, store);
  store->checkpoints = oxo_checkpoints_new(store->db, store->path, store->files);
  return g_steal_pointer(&store);
}

OxoStore *oxo_store_open_reader(const char *folder, GError **error)
{
  g_autoptr(OxoStore) store = store_new(folder);

  if (!connect_db(store, SQLITE_OPEN_READONLY, error))
    return NULL;
  /* There may be many readers, so each has a small cache. A negative size is in KiB. */
  if (!oxo_sql_run(store, error, "PRAGMA cache_size = -256", ""))
    return NULL;
  if (!read_counts(store, error))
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
  return oxo_sql_run(store, error, "BEGIN", "");
}

void oxo_store_end_snapshot(OxoStore *store)
{
  oxo_sql_roll_back(store);
}

bool oxo_store_must_wait(OxoStore *store)
{
  return oxo_checkpoints_must_wait(store->checkpoints);
}

OxoCounts oxo_store_counts(const OxoStore *store)
{
  return store->counts;
}

void oxo_store_on_commit(OxoStore *store, OxoStoreFunc func, void *data)
{
  store->on_commit = func;
  store->on_commit_data = data;
}

/* Only the log needs it: commits go there unsynced, and a checkpoint syncs what it moves out. */
bool oxo_store_sync(OxoStore *store, GError **error)
{
  sqlite3_file *log = NULL;
  int result = SQLITE_ERROR;

  sqlite3_file_control(store->db, "main", SQLITE_FCNTL_JOURNAL_POINTER, &log);
  if (log != NULL && log->pMethods != NULL)
    result = log->pMethods->xSync(log, SQLITE_SYNC_NORMAL | SQLITE_SYNC_DATAONLY);
  if (result != SQLITE_OK)
    return OXO_THROW(error, STORAGE, "The store %s cannot be synced to disk", store->path);
  return true;
}
