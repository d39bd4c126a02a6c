/* ThreadSanitizer cannot see GLib's locks, which are bare futexes. Preloaded into the daemon, this
 * tells it of the order that each call promises, and of no more. */
#include <dlfcn.h>
#include <glib.h>

void __tsan_acquire(void *address);
void __tsan_release(void *address);

#define REAL(name) ((__typeof__(&(name))) dlsym(RTLD_NEXT, #name))

void g_mutex_lock(GMutex *mutex)
{
  REAL(g_mutex_lock)(mutex);
  __tsan_acquire(mutex);
}

void g_mutex_unlock(GMutex *mutex)
{
  __tsan_release(mutex);
  REAL(g_mutex_unlock)(mutex);
}

void g_cond_wait(GCond *cond, GMutex *mutex)
{
  __tsan_release(mutex);
  REAL(g_cond_wait)(cond, mutex);
  __tsan_acquire(mutex);
}

gboolean g_cond_wait_until(GCond *cond, GMutex *mutex, gint64 end_time)
{
  gboolean signalled;

  __tsan_release(mutex);
  signalled = REAL(g_cond_wait_until)(cond, mutex, end_time);
  __tsan_acquire(mutex);
  return signalled;
}

typedef struct {
  GFunc func;
  void *user_data;
} Pool;

static void run_task(void *task, void *data)
{
  const Pool *pool = data;

  __tsan_acquire(task);
  pool->func(task, pool->user_data);
  __tsan_release(data);
}

GThreadPool *g_thread_pool_new(GFunc func, void *user_data, int max_threads, gboolean exclusive,
                               GError **error)
{
  return REAL(g_thread_pool_new)(
      run_task, g_memdup2(&(Pool){.func = func, .user_data = user_data}, sizeof(Pool)), max_threads,
      exclusive, error);
}

gboolean g_thread_pool_push(GThreadPool *pool, void *data, GError **error)
{
  __tsan_release(data);
  return REAL(g_thread_pool_push)(pool, data, error);
}

void g_thread_pool_free(GThreadPool *pool, gboolean immediate, gboolean wait)
{
  void *data = pool->user_data;

  REAL(g_thread_pool_free)(pool, immediate, wait);
  if (wait)
    __tsan_acquire(data);
}

typedef struct {
  GSourceFunc function;
  void *data;
  GDestroyNotify notify;
} Idle;

static gboolean run_idle(void *data)
{
  const Idle *idle = data;

  __tsan_acquire(data);
  return idle->function(idle->data);
}

static void end_idle(void *data)
{
  g_autofree Idle *idle = data;

  if (idle->notify != NULL)
    idle->notify(idle->data);
}

guint g_idle_add_full(int priority, GSourceFunc function, void *data, GDestroyNotify notify)
{
  Idle *idle =
      g_memdup2(&(Idle){.function = function, .data = data, .notify = notify}, sizeof(Idle));

  __tsan_release(idle);
  return REAL(g_idle_add_full)(priority, run_idle, idle, end_idle);
}

static _Thread_local GDestroyNotify clearer;

static void clear_box(void *box)
{
  GDestroyNotify clear = clearer;

  __tsan_acquire(box);
  if (clear != NULL)
    clear(box);
}

void g_atomic_rc_box_release_full(void *mem_block, GDestroyNotify clear_func)
{
  __tsan_release(mem_block);
  clearer = clear_func;
  REAL(g_atomic_rc_box_release_full)(mem_block, clear_box);
}
