#include "base/workers.h"

#include <stdbool.h>

#define USUAL_THREADS 16
#define MAX_THREADS 256
#define STALL_CHECK_MS 500

struct OxoWorkers {
  GThreadPool *threads;
  unsigned n_jobs;
  guint stall_check;
  bool progressed; /* a job has finished since the last check */
};

typedef struct {
  OxoWorkers *workers;
  OxoJobFunc work, done;
  void *data;
} Job;

static gboolean finish_job(void *data)
{
  g_autofree Job *job = data;

  job->done(job->data);
  job->workers->n_jobs--;
  job->workers->progressed = true;
  return G_SOURCE_REMOVE;
}

static void run_on_thread(void *data, G_GNUC_UNUSED void *user_data)
{
  Job *job = data;

  job->work(job->data);
  g_idle_add_full(G_PRIORITY_DEFAULT, finish_job, job, NULL);
}

static gboolean check_for_stall(void *data)
{
  OxoWorkers *self = data;
  int n_threads = g_thread_pool_get_max_threads(self->threads);

  if (self->n_jobs == 0) {
    g_thread_pool_set_max_threads(self->threads, USUAL_THREADS, NULL);
    self->stall_check = 0;
    return G_SOURCE_REMOVE;
  }
  if (!self->progressed && g_thread_pool_unprocessed(self->threads) > 0)
    g_thread_pool_set_max_threads(self->threads, MIN(2 * n_threads, MAX_THREADS), NULL);
  self->progressed = false;
  return G_SOURCE_CONTINUE;
}

void oxo_workers_run(OxoWorkers *workers, OxoJobFunc work, OxoJobFunc done, void *data)
{
  Job *job = g_new(Job, 1);

  *job = (Job){.workers = workers, .work = work, .done = done, .data = data};
  workers->n_jobs++;
  if (workers->n_jobs > USUAL_THREADS && workers->stall_check == 0)
    workers->stall_check = g_timeout_add(STALL_CHECK_MS, check_for_stall, workers);
  g_thread_pool_push(workers->threads, job, NULL);
}

unsigned oxo_workers_count_jobs(const OxoWorkers *workers)
{
  return workers->n_jobs;
}

OxoWorkers *oxo_workers_new(void)
{
  OxoWorkers *self = g_new0(OxoWorkers, 1);

  self->threads = g_thread_pool_new(run_on_thread, NULL, USUAL_THREADS, FALSE, NULL);
  return self;
}

void oxo_workers_free(OxoWorkers *workers)
{
  g_assert(workers->n_jobs == 0);
  g_clear_handle_id(&workers->stall_check, g_source_remove);
  g_thread_pool_free(workers->threads, FALSE, TRUE);
  g_free(workers);
}
