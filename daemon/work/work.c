/* A task goes through these stages, and belongs to one thread at a time:
 *
 *   1. If another task has its queue, it waits behind that one.
 *   2. A thread of the pool prepares it, and hands it back through the main loop.
 *   3. It takes turns with the other tasks that have steps. A turn is a slice: steps for SLICE_US,
 *      after which the main loop serves others. A task that waits is left out until it is told to
 *      go on.
 *   4. It is finished, and the next of its queue begins.
 *
 * An error skips to the last stage, as does stopping.
 *
 * Tasks use much memory for a short time, and the allocator keeps what is freed unless it lies at
 * the end of its heap. So once no task is left and the process has grown, the heap is trimmed. */
#include "work/work.h"

#include "base/error.h"
#include "base/process-tree.h"

#include <malloc.h>
#include <unistd.h>

#define MAX_THREADS 8
#define MAX_TASKS 20000
#define SLICE_US (3 * G_TIME_SPAN_MILLISECOND)
#define BETWEEN_SLICES_MS 1 /* lets sources of every priority have their turn */
#define TRIM_DELAY_MS 500
#define WORTH_TRIMMING (8 << 20)

struct OxoTask {
  OxoWork *work;
  const OxoTaskClass *class;
  void *data;
  const void *queue; /* or NULL */
  GError *error;
};

struct OxoWork {
  OxoStore *store;
  char *state; /* the store's folder */
  GThreadPool *threads;
  int stopping;           /* atomic */
  OxoStore *spare_reader; /* atomic; opening one takes longer than most tasks do */

  /* The main thread's own. */
  unsigned n_tasks;      /* in any stage */
  GHashTable *queues;    /* for each that is in use, a GQueue of the tasks that wait behind one */
  GQueue stepping;       /* the tasks that want a slice, in turn */
  guint slicer;          /* the timer for the next slice */
  guint trimmer;         /* the timer that looks whether to trim */
  uint64_t trimmed_size; /* the least that was resident since the last trim */
};

static void begin(OxoTask *task);

static bool check_running(OxoWork *work, GError **error)
{
  if (g_atomic_int_get(&work->stopping))
    return OXO_THROW(error, FAILED, "oxod is stopping");
  return true;
}

static void leave_queue(OxoWork *work, const void *queue)
{
  GQueue *behind = g_hash_table_lookup(work->queues, queue);
  OxoTask *next;

  g_assert(behind != NULL);
  next = g_queue_pop_head(behind);
  if (next != NULL)
    begin(next);
  else
    g_hash_table_remove(work->queues, queue);
}

static void finish(OxoTask *task)
{
  OxoWork *work = task->work;

  task->class->finish(task->data, task->error);
  if (task->queue != NULL)
    leave_queue(work, task->queue);
  g_assert(work->n_tasks > 0);
  work->n_tasks--;
  g_clear_error(&task->error);
  g_free(task);
}

static OxoStep run_slice(OxoTask *task)
{
  int64_t end = g_get_monotonic_time() + SLICE_US;
  OxoStep step;

  if (!check_running(task->work, &task->error))
    return OXO_STEP_FAILED;
  if (task->class->writes_much && oxo_store_must_wait(task->work->store))
    return OXO_STEP_AGAIN;
  do
    step = task->class->step(task->data, task, &task->error);
  while (step == OXO_STEP_AGAIN && g_get_monotonic_time() < end);
  g_assert((step == OXO_STEP_FAILED) == (task->error != NULL));
  return step;
}

static gboolean on_slice_due(void *data)
{
  OxoWork *work = data;
  OxoTask *task = g_queue_pop_head(&work->stepping);
  OxoStep step = run_slice(task);

  if (step == OXO_STEP_AGAIN)
    g_queue_push_tail(&work->stepping, task);
  else if (step != OXO_STEP_WAIT)
    finish(task);
  oxo_work_trim_soon(work);
  /* A new timer each time, since one that repeats counts from the start of the slice. */
  work->slicer = 0;
  if (work->stepping.length > 0)
    work->slicer = g_timeout_add(BETWEEN_SLICES_MS, on_slice_due, work);
  return G_SOURCE_REMOVE;
}

void oxo_task_go_on(OxoTask *task)
{
  OxoWork *work = task->work;

  g_queue_push_tail(&work->stepping, task);
  if (work->slicer == 0)
    work->slicer = g_timeout_add(0, on_slice_due, work);
}

static gboolean on_prepared(void *data)
{
  OxoTask *task = data;

  oxo_work_trim_soon(task->work);
  if (task->error == NULL && task->class->step != NULL)
    oxo_task_go_on(task);
  else
    finish(task);
  return G_SOURCE_REMOVE;
}

static OxoStore *take_reader(OxoWork *work, GError **error)
{
  OxoStore *reader;

  if (!oxo_store_check_in_place(work->store, error))
    return NULL;
  reader = g_atomic_pointer_exchange(&work->spare_reader, NULL);
  if (reader != NULL)
    return reader;
  return oxo_store_open_reader(work->state, error);
}

/* It becomes the spare, or is closed if there is one already. */
static void give_back_reader(OxoWork *work, OxoStore *reader)
{
  oxo_store_end_snapshot(reader);
  if (!g_atomic_pointer_compare_and_exchange(&work->spare_reader, NULL, reader))
    oxo_store_close(reader);
}

static void prepare(OxoTask *task)
{
  OxoWork *work = task->work;
  OxoStore *reader = NULL;
  bool prepared;

  if (!check_running(work, &task->error))
    return;
  if (task->class->prepare == NULL)
    return;
  if (task->class->reads_store) {
    reader = take_reader(work, &task->error);
    if (reader == NULL)
      return;
  }
  prepared = task->class->prepare(task->data, reader, &task->error);
  g_assert(prepared || task->error != NULL);
  if (reader != NULL)
    give_back_reader(work, reader);
}

static void run_on_thread(void *task, G_GNUC_UNUSED void *data)
{
  prepare(task);
  g_idle_add_full(G_PRIORITY_DEFAULT, on_prepared, task, NULL);
}

static void begin(OxoTask *task)
{
  g_thread_pool_push(task->work->threads, task, NULL);
}

void oxo_work_start(OxoWork *work, const OxoTaskClass *class, void *data, const void *queue)
{
  GQueue *behind = queue != NULL ? g_hash_table_lookup(work->queues, queue) : NULL;
  OxoTask *task = g_new(OxoTask, 1);

  *task = (OxoTask){.work = work, .class = class, .data = data, .queue = queue};
  g_assert(class->finish != NULL);
  work->n_tasks++;
  if (behind != NULL) {
    g_queue_push_tail(behind, task);
    return;
  }
  if (queue != NULL)
    g_hash_table_insert(work->queues, (void *) queue, g_queue_new());
  begin(task);
}

bool oxo_work_has_room(const OxoWork *work, GError **error)
{
  if (work->n_tasks >= MAX_TASKS)
    return OXO_THROW(error, LIMIT_EXCEEDED,
                     "%d lists, reports and imports are under way: try again later", MAX_TASKS);
  return true;
}

typedef struct {
  void *data;
  GDestroyNotify free_func; /* NULL once it has been called */
} Disposal;

static bool dispose(void *data, G_GNUC_UNUSED OxoStore *reader, G_GNUC_UNUSED GError **error)
{
  Disposal *disposal = data;

  disposal->free_func(disposal->data);
  disposal->free_func = NULL;
  return true;
}

/* A task that began while oxod was stopping has not been prepared. */
static void finish_disposal(void *data, G_GNUC_UNUSED const GError *error)
{
  g_autofree Disposal *disposal = data;

  if (disposal->free_func != NULL)
    disposal->free_func(disposal->data);
}

void oxo_work_dispose(OxoWork *work, void *data, GDestroyNotify free_func)
{
  static const OxoTaskClass class = {.prepare = dispose, .finish = finish_disposal};
  Disposal *disposal = g_new(Disposal, 1);

  *disposal = (Disposal){.data = data, .free_func = free_func};
  oxo_work_start(work, &class, disposal, NULL);
}

static bool trim(G_GNUC_UNUSED void *work, G_GNUC_UNUSED OxoStore *reader,
                 G_GNUC_UNUSED GError **error)
{
  malloc_trim(0);
  return true;
}

static void finish_trim(void *data, G_GNUC_UNUSED const GError *error)
{
  OxoWork *work = data;

  work->trimmed_size = oxo_process_resident(getpid());
}

static gboolean on_trim_due(void *data)
{
  static const OxoTaskClass class = {.prepare = trim, .finish = finish_trim};
  OxoWork *work = data;
  uint64_t size;

  if (work->n_tasks > 0)
    return G_SOURCE_CONTINUE;
  size = oxo_process_resident(getpid());
  if (size > work->trimmed_size + WORTH_TRIMMING)
    oxo_work_start(work, &class, work, NULL);
  work->trimmed_size = MIN(work->trimmed_size, size);
  work->trimmer = 0;
  return G_SOURCE_REMOVE;
}

void oxo_work_trim_soon(OxoWork *work)
{
  if (work->trimmer == 0)
    work->trimmer = g_timeout_add(TRIM_DELAY_MS, on_trim_due, work);
}

OxoWork *oxo_work_new(OxoStore *store, const char *state)
{
  OxoWork *work = g_new0(OxoWork, 1);

  work->store = store;
  work->state = g_strdup(state);
  work->threads = g_thread_pool_new(run_on_thread, NULL, MAX_THREADS, FALSE, NULL);
  work->queues = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify) g_queue_free);
  work->trimmed_size = oxo_process_resident(getpid());
  return work;
}

void oxo_work_stop(OxoWork *work)
{
  g_atomic_int_set(&work->stopping, TRUE);
  while (work->n_tasks > 0)
    g_main_context_iteration(NULL, TRUE);
}

bool oxo_work_is_idle(const OxoWork *work)
{
  return work->n_tasks == 0;
}

void oxo_work_free(OxoWork *work)
{
  g_assert(work->n_tasks == 0);
  g_thread_pool_free(work->threads, FALSE, TRUE);
  g_clear_handle_id(&work->trimmer, g_source_remove);
  g_clear_pointer(&work->spare_reader, oxo_store_close);
  g_hash_table_unref(work->queues);
  g_free(work->state);
  g_free(work);
}
