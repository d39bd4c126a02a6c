/* A checkpoint waits for the disk, so a thread of its own does it and no caller has to.
 *
 * The main thread runs one too, rarely, but never while the thread's is pending. In SQLite before
 * 3.51.3, a checkpoint that starts just after another has finished, while a write resets the log,
 * can lose that write. */
#include "store/sql.h"

#define START_PAGES 1000  /* SQLite's own default */
#define FINISH_PAGES 8000 /* cutting the file back takes about a millisecond a MiB */
#define FEW_PAGES 200
#define PAGE_BYTES 4096
#define MAX_SHRINK_TRIES 100

struct OxoCheckpoints {
  OxoStore *store;
  GThread *thread;
  GMutex mutex;
  GCond cond;
  bool wanted, closing;
  int asked_at; /* the log's length, in pages, at the last request */
  int pages;    /* and at the last commit */
  bool folded;  /* a checkpoint has been begun since that commit */
  bool paced;   /* a large write has waited for the thread since the log began again */
  int shrink_tries;
};

/* NULL if it cannot be had now, as for want of a descriptor. */
static sqlite3 *open_connection(const char *path)
{
  sqlite3 *db = NULL;

  if (sqlite3_open_v2(path, &db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK) {
    sqlite3_close(db);
    return NULL;
  }
  sqlite3_exec(db, "PRAGMA synchronous = NORMAL", NULL, NULL, NULL);
  return db;
}

static void *work(void *data)
{
  OxoCheckpoints *self = data;
  sqlite3 *db = NULL;

  g_mutex_lock(&self->mutex);
  while (!self->closing) {
    if (!self->wanted) {
      g_cond_wait(&self->cond, &self->mutex);
      continue;
    }
    g_mutex_unlock(&self->mutex);
    if (db == NULL)
      db = open_connection(self->store->path);
    if (db != NULL)
      sqlite3_exec(db, "PRAGMA wal_checkpoint(PASSIVE)", NULL, NULL, NULL);
    g_mutex_lock(&self->mutex);
    self->wanted = false;
  }
  g_mutex_unlock(&self->mutex);
  sqlite3_close(db);
  return NULL;
}

/* Hold the mutex. */
static void ask_thread(OxoCheckpoints *self)
{
  if (self->thread == NULL)
    self->thread = g_thread_new("checkpoints", work, self);
  self->asked_at = self->pages;
  self->wanted = self->folded = true;
  g_cond_signal(&self->cond);
}

/* Likewise, and the thread must be at rest. */
static void fold_in_here(OxoCheckpoints *self)
{
  g_assert(!self->wanted);
  sqlite3_wal_checkpoint_v2(self->store->db, NULL, SQLITE_CHECKPOINT_PASSIVE, NULL, NULL);
  self->folded = true;
}

static int on_commit(void *data, G_GNUC_UNUSED sqlite3 *db, G_GNUC_UNUSED const char *name,
                     int pages)
{
  OxoCheckpoints *self = data;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
  int left_over;

  oxo_files_keep_reserve(self->store->files, (uint64_t) pages * PAGE_BYTES);
  if (pages < self->pages) {
    self->asked_at = 0;
    self->paced = false;
  }
  self->pages = pages;
  self->folded = false;
  if (self->wanted)
    return SQLITE_OK;

  /* The log starts again only if a write finds it all folded in, which under steady writing the
   * thread never achieves. The little that it has just left over is done here. */
  left_over = pages - self->asked_at;
  if (left_over >= START_PAGES)
    ask_thread(self);
  else if (pages >= FINISH_PAGES ||
           (self->paced && pages >= 2 * START_PAGES && left_over < FEW_PAGES))
    fold_in_here(self);
  return SQLITE_OK;
}

void oxo_checkpoints_run_now(OxoCheckpoints *checkpoints)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&checkpoints->mutex);

  if (!checkpoints->wanted)
    fold_in_here(checkpoints);
}

bool oxo_store_must_wait(OxoStore *store)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&store->checkpoints->mutex);

  store->checkpoints->paced |= store->checkpoints->wanted;
  return store->checkpoints->wanted;
}

/* The thread does the bulk of the writing. The file is cut only by a checkpoint that no write
 * overtakes, so that is done here, with whatever little has been added meanwhile. */
bool oxo_checkpoints_shrink(OxoCheckpoints *checkpoints, bool log_too)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&checkpoints->mutex);
  sqlite3 *db = checkpoints->store->db;
  int result;

  if (checkpoints->wanted)
    return false;
  if (checkpoints->shrink_tries++ == 0 && !checkpoints->folded) {
    ask_thread(checkpoints);
    return false;
  }

  sqlite3_busy_timeout(db, 0);
  result = sqlite3_wal_checkpoint_v2(
      db, NULL, log_too ? SQLITE_CHECKPOINT_TRUNCATE : SQLITE_CHECKPOINT_PASSIVE, NULL, NULL);
  sqlite3_busy_timeout(db, OXO_BUSY_MS);
  checkpoints->folded = true;
  if (result == SQLITE_BUSY && checkpoints->shrink_tries < MAX_SHRINK_TRIES)
    return false; /* someone is reading */
  checkpoints->shrink_tries = 0;
  return true;
}

OxoCheckpoints *oxo_checkpoints_new(OxoStore *store)
{
  OxoCheckpoints *self = g_new0(OxoCheckpoints, 1);

  self->store = store;
  sqlite3_wal_hook(store->db, on_commit, self);
  return self;
}

void oxo_checkpoints_free(OxoCheckpoints *checkpoints)
{
  sqlite3_wal_hook(checkpoints->store->db, NULL, NULL);
  g_mutex_lock(&checkpoints->mutex);
  checkpoints->closing = true;
  g_cond_signal(&checkpoints->cond);
  g_mutex_unlock(&checkpoints->mutex);
  if (checkpoints->thread != NULL)
    g_thread_join(checkpoints->thread);
  g_mutex_clear(&checkpoints->mutex);
  g_cond_clear(&checkpoints->cond);
  g_free(checkpoints);
}
