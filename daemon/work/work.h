/* Long work, done so that no other caller has to wait for it.
 *
 * A task has up to three parts. `prepare` runs on another thread, and may take as long as it
 * likes: it parses, computes, and reads the store through a connection of its own. Only the main
 * thread writes, so what must be written or announced is done by `step`, which is called there
 * again and again, for a few milliseconds at a time. Last comes `finish`, on the main thread too.
 */
#pragma once

#include "store/store.h"

typedef struct OxoWork OxoWork;
typedef struct OxoTask OxoTask;

typedef enum {
  OXO_STEP_AGAIN,
  OXO_STEP_WAIT, /* until oxo_task_go_on(), which must come, and not from within this step */
  OXO_STEP_DONE,
  OXO_STEP_FAILED,
} OxoStep;

typedef struct {
  /* It may be NULL. `reader` is NULL unless `reads_store`; a snapshot of it ends on return. */
  bool (*prepare)(void *data, OxoStore *reader, GError **error);
  bool reads_store;
  /* Each call should take a millisecond or two. It may be NULL. */
  OxoStep (*step)(void *data, OxoTask *task, GError **error);
  bool writes_much; /* its steps then go no faster than the disk takes them */
  /* Always comes, once, and never before oxo_work_start() returns. `error` is NULL on success. */
  void (*finish)(void *data, const GError *error);
} OxoTaskClass;

/* `store` is the writer, which is in the folder `state`. */
OxoWork *oxo_work_new(OxoStore *store, const char *state);

/* Fails every task at its next part, and runs the main context until all have finished. */
void oxo_work_stop(OxoWork *work);
bool oxo_work_is_idle(const OxoWork *work);
void oxo_work_free(OxoWork *work);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoWork, oxo_work_free)

/* Ask before starting a task for a caller: it fails with LIMIT_EXCEEDED while too many wait. */
bool oxo_work_has_room(const OxoWork *work, GError **error);

/* Tasks with the same `queue`, which is any address, run one after another. NULL is no queue. */
void oxo_work_start(OxoWork *work, const OxoTaskClass *class, void *data, const void *queue);

/* Gives a task more steps, after one has returned OXO_STEP_WAIT. */
void oxo_task_go_on(OxoTask *task);

/* Frees something large on another thread. */
void oxo_work_dispose(OxoWork *work, void *data, GDestroyNotify free_func);

/* Says that memory may have been freed. If it is much, the system soon gets it back. */
void oxo_work_trim_soon(OxoWork *work);
