/* A checkpoint waits for the disk, so a thread of its own does it and no caller has to. */
#include "store/sql.h"

#define START_PAGES 1000 /* SQLite's own default */
#define FINISH_PAGES 16000

struct OxoCheckpoints {
  OxoStore *store;
  GThread *thread;
  GMutex mutex;
  GCond cond;
  bool wanted, closing;
  int asked_at; /* the log's length, in pages, at the last request */
};

static void *work(void *data)
{
  OxoCheckpoints *self = data;
  sqlite3 *db = NULL;

  sqlite3_open_v2(self->store->path, &db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
  sqlite3_exec(db, "PRAGMA synchronous = NORMAL", NULL, NULL, NULL);
  g_mutex_lock(&self->mutex);
  while (!self->closing) {
    if (!self->wanted) {
      g_cond_wait(&self->cond, &self->mutex);
      continue;
    }
    g_mutex_unlock(&self->mutex);
    sqlite3_exec(db, "PRAGMA wal_checkpoint(PASSIVE)", NULL, NULL, NULL);
    g_mutex_lock(&self->mutex);
    self->wanted = false;
  }
  g_mutex_unlock(&self->mutex);
  sqlite3_close(db);
  return NULL;
}

static int on_commit(void *data, sqlite3 *db, const char *name, int pages)
{
  OxoCheckpoints *self = data;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);

  if (pages < self->asked_at)
    self->asked_at = 0;
  if (self->wanted)
    return SQLITE_OK;

  /* The log starts again only if a write finds it all folded in, which under steady writing the
   * thread never achieves. The little that it has just left over is done here. */
  if (pages >= FINISH_PAGES && pages - self->asked_at < START_PAGES) {
    sqlite3_wal_checkpoint_v2(db, name, SQLITE_CHECKPOINT_PASSIVE, NULL, NULL);
  } else if (pages - self->asked_at >= START_PAGES) {
    if (self->thread == NULL)
      self->thread = g_thread_new("checkpoints", work, self);
    self->asked_at = pages;
    self->wanted = true;
    g_cond_signal(&self->cond);
  }
  return SQLITE_OK;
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
