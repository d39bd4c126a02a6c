/* A commit only appends pages to SQLite's write-ahead log. A checkpoint folds them into the
 * database, and waits for the disk. So that no caller has to wait, a thread does that, through a
 * connection of its own, each time that the log has grown by START_PAGES.
 *
 * The log starts again from its beginning only if a write finds it all folded in. Under steady
 * writing the thread never achieves that, since more is added while it works. So the main thread
 * runs a checkpoint too, rarely, for the little that the thread has just left over.
 *
 * The main thread never runs one while the thread's is pending. In SQLite before 3.51.3, a
 * checkpoint that starts just after another has finished, while a write resets the log, can lose
 * that write. */
#include "store/checkpoints.h"

/* Lengths of the log, in pages. */
#define START_PAGES 1000 /* SQLite's own default */
#define FEW_PAGES 200    /* a left-over that the main thread can fold in without a long wait */
/* The main thread finishes the log at these lengths: the first if large writes are waiting for the
 * thread, and so leave few pages over; the second in any case. A longer log would be slow to cut
 * back, which takes about a millisecond a MiB. */
#define PACED_FINISH_PAGES (2 * START_PAGES)
#define FINISH_PAGES 8000

#define PAGE_BYTES 4096
#define MAX_SHRINK_TRIES 100

struct OxoCheckpoints {
  sqlite3 *db; /* the writer's */
  const char *path;
  OxoFiles *files;
  GThread *thread; /* started when it is first needed */

  GMutex mutex; /* guards the rest */
  GCond cond;
  bool pending; /* the thread has been asked for a checkpoint, and has not finished it */
  bool closing;
  int asked_at; /* the log's length, in pages, when the thread was last asked */
  int pages;    /* its length at the last commit */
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

static void *run_thread(void *data)
{
  OxoCheckpoints *self = data;
  sqlite3 *db = NULL;

  g_mutex_lock(&self->mutex);
  while (!self->closing) {
    if (!self->pending) {
      g_cond_wait(&self->cond, &self->mutex);
      continue;
    }
    g_mutex_unlock(&self->mutex);
    if (db == NULL)
      db = open_connection(self->path);
    if (db != NULL)
      sqlite3_exec(db, "PRAGMA wal_checkpoint(PASSIVE)", NULL, NULL, NULL);
    g_mutex_lock(&self->mutex);
    self->pending = false;
  }
  g_mutex_unlock(&self->mutex);
  sqlite3_close(db);
  return NULL;
}

/* The caller holds the mutex. */
static void ask_thread(OxoCheckpoints *self)
{
  if (self->thread == NULL)
    self->thread = g_thread_new("checkpoints", run_thread, self);
  self->asked_at = self->pages;
  self->pending = true;
  self->folded = true;
  g_cond_signal(&self->cond);
}

/* Runs a checkpoint on the main thread. The caller holds the mutex. */
static void fold_in_here(OxoCheckpoints *self)
{
  g_assert(!self->pending);
  sqlite3_wal_checkpoint_v2(self->db, NULL, SQLITE_CHECKPOINT_PASSIVE, NULL, NULL);
  self->folded = true;
}

static bool is_time_to_finish(const OxoCheckpoints *self, int left_over)
{
  if (self->pages >= FINISH_PAGES)
    return true;
  return self->paced && self->pages >= PACED_FINISH_PAGES && left_over < FEW_PAGES;
}

/* SQLite calls this after each commit, with the log's length. */
static int on_commit(void *data, G_GNUC_UNUSED sqlite3 *db, G_GNUC_UNUSED const char *name,
                     int pages)
{
  OxoCheckpoints *self = data;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
  int left_over;

  oxo_files_keep_reserve(self->files, (uint64_t) pages * PAGE_BYTES);
  if (pages < self->pages) { /* the log has begun again */
    self->asked_at = 0;
    self->paced = false;
  }
  self->pages = pages;
  self->folded = false;
  if (self->pending)
    return SQLITE_OK;

  left_over = pages - self->asked_at;
  if (left_over >= START_PAGES)
    ask_thread(self);
  else if (is_time_to_finish(self, left_over))
    fold_in_here(self);
  return SQLITE_OK;
}

void oxo_checkpoints_run_now(OxoCheckpoints *checkpoints)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&checkpoints->mutex);

  if (!checkpoints->pending)
    fold_in_here(checkpoints);
}

bool oxo_checkpoints_must_wait(OxoCheckpoints *checkpoints)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&checkpoints->mutex);

  if (checkpoints->pending)
    checkpoints->paced = true;
  return checkpoints->pending;
}

/* The thread does the bulk of the writing. The file is cut only by a checkpoint that no write
 * overtakes, so that is done here, with whatever little has been added meanwhile. */
bool oxo_checkpoints_shrink(OxoCheckpoints *checkpoints, bool log_too)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&checkpoints->mutex);
  sqlite3 *db = checkpoints->db;
  int result;

  if (checkpoints->pending)
    return false;
  checkpoints->shrink_tries++;
  if (checkpoints->shrink_tries == 1 && !checkpoints->folded) {
    ask_thread(checkpoints);
    return false;
  }

  /* The main thread must not wait for a reader. */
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

OxoCheckpoints *oxo_checkpoints_new(sqlite3 *db, const char *path, OxoFiles *files)
{
  OxoCheckpoints *self = g_new0(OxoCheckpoints, 1);

  self->db = db;
  self->path = path;
  self->files = files;
  sqlite3_wal_hook(db, on_commit, self);
  return self;
}

void oxo_checkpoints_free(OxoCheckpoints *checkpoints)
{
  sqlite3_wal_hook(checkpoints->db, NULL, NULL);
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
