/* Nothing is pushed to a listener. The store is a log of numbered results, and the main thread only
 * tells this thread how far that has come: the head. The thread reads on from the listener's
 * bookmark, a batch at a time, and moves the bookmark once the listener has flushed the batch. So a
 * slow listener only falls behind, and after a failure or a crash it is given the same results
 * again.
 *
 * The thread runs a main context of its own, in which the listener may export objects. One source
 * there, the alarm, does all the work: it opens the listener if that is not open, and else delivers
 * a batch. Then publish() tells other threads how things stand, and sets the alarm again if there
 * is more to do. A listener that has failed is closed and opened again, after a wait that doubles.
 *
 * A listener is replaced by stopping its thread between two batches, and starting another that
 * first waits for that. The old code stays mapped, since it may have left threads or callbacks
 * behind.
 *
 * The members of the struct are in three groups: those that never change, the thread's own, and
 * those that the mutex guards. The mutex is never held while the listener is called. */
#include "listeners/listener-thread.h"

#include "base/error.h"
#include "config/descriptor.h"
#include "host/load.h"
#include "host/services.h"
#include "listeners/bookmark.h"
#include "listeners/crash-guard.h"
#include "listeners/delivery.h"
#include "records/evaluations.h"

#include <sys/resource.h>

#define NICENESS 5
#define MS G_TIME_SPAN_MILLISECOND
#define PAUSE_US (40 * MS) /* between batches, each of which waits for the disk */
#define FIRST_RETRY_US (100 * MS)
#define LAST_RETRY_US G_TIME_SPAN_MINUTE
#define OPEN_US (300 * MS)
#define BUNDLED_LOAD_US (10 * G_TIME_SPAN_SECOND)
#define MAX_LAST_ITERATIONS 100

struct OxoListenerThread {
  OxoContext context;
  OxoPlugin *plugin;
  GArray *values;
  char *state, *folder;
  OxoCounts origin;
  GThread *handle;
  GMainContext *main_context;
  GSource *alarm;

  /* The thread's own. */
  OxoDescriptor descriptor;
  OxoBookmark bookmark;
  OxoStore *store;
  void *self; /* what the listener's open() gave */
  bool loaded, opened;
  bool calling;   /* a batch is being delivered */
  bool failed;    /* it must be closed, and opened again */
  bool cut_short; /* the last batch ran out of time */
  int64_t retry;  /* the wait after the last failure; 0 once a batch has been kept */

  GMutex mutex;
  GCond changed;
  OxoCounts head, kept;
  bool due;     /* the alarm is set */
  bool entered; /* its open() has been called, or cannot be */
  bool tried;   /* and has returned */
  bool barred, ended;
  int64_t entered_at;
  int64_t not_before; /* the earliest time for the next batch */
  int64_t stop_by;    /* 0 until it is asked to stop */
  char *problem;
  OxoListenerThread *predecessor; /* until that has ended */
};

static OxoCounts get_head(OxoListenerThread *thread)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&thread->mutex);

  return thread->head;
}

static bool is_behind(const OxoListenerThread *thread, const OxoCounts *head)
{
  return thread->bookmark.sequence < head->results || thread->bookmark.ending < head->endings;
}

/* One batch on the way to `head`. */
static bool deliver(OxoListenerThread *thread, const OxoCounts *head, GError **error)
{
  OxoBookmark *bookmark = &thread->bookmark;
  OxoDelivery delivery = {.store = thread->store,
                          .listener = &thread->descriptor.listener,
                          .self = thread->self,
                          .sequence = bookmark->sequence,
                          .ending = bookmark->ending};
  bool kept;

  g_assert(thread->opened && !thread->calling);
  /* A listener must never have seen a result that a power cut could take out of the store. */
  if (!oxo_store_sync(thread->store, error))
    return false;

  thread->calling = true;
  oxo_bookmark_save(bookmark, true);
  kept = oxo_delivery_run(&delivery, head, error);
  if (kept) {
    bookmark->sequence = delivery.sequence;
    bookmark->ending = delivery.ending;
    bookmark->strikes = 0;
    thread->retry = 0;
  }
  oxo_bookmark_save(bookmark, false);
  thread->calling = false;
  thread->cut_short = delivery.cut_short;
  return kept;
}

/* Hold the mutex. A problem stands until a batch has been kept, or there is none to keep. */
static void update_problem(OxoListenerThread *thread, const GError *error, bool behind)
{
  if (error == NULL) {
    if (thread->retry == 0 || !behind)
      g_clear_pointer(&thread->problem, g_free);
    return;
  }
  if (g_strcmp0(error->message, thread->problem) != 0)
    g_message("The listener %s: %s", thread->plugin->name, error->message);
  g_free(thread->problem);
  thread->problem = g_strdup(error->message);
}

static int64_t next_pause(const OxoListenerThread *thread)
{
  if (thread->failed)
    return thread->retry;
  return thread->cut_short ? 0 : PAUSE_US;
}

/* Follows each attempt to open or to deliver. `error` is NULL if that went well. */
static void publish(OxoListenerThread *thread, const GError *error)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&thread->mutex);
  bool behind = is_behind(thread, &thread->head);

  update_problem(thread, error, behind);
  if (error != NULL) {
    thread->failed = true;
    thread->retry = CLAMP(2 * thread->retry, FIRST_RETRY_US, LAST_RETRY_US);
  }

  thread->kept =
      (OxoCounts){.results = thread->bookmark.sequence, .endings = thread->bookmark.ending};
  thread->entered = true;
  thread->tried = true;
  thread->barred = oxo_bookmark_is_barred(&thread->bookmark);
  thread->due = !thread->barred && (behind || thread->failed);
  thread->not_before = g_get_monotonic_time() + next_pause(thread);
  g_source_set_ready_time(thread->alarm, thread->due ? thread->not_before : -1);
  g_cond_broadcast(&thread->changed);
}

/* This and the next are what <oxo/listener.h> offers a listener. */
static void resume_after(const OxoContext *context, uint64_t sequence)
{
  OxoListenerThread *thread = context->host_data;

  if (thread->opened)
    return;
  if (sequence == 0)
    thread->bookmark.ending = 0;
  if (sequence <= get_head(thread).results)
    thread->bookmark.sequence = sequence;
  else
    g_message("The listener %s has results from another store, and goes on from this one's",
              thread->plugin->name);
}

static bool catch_up(const OxoContext *context)
{
  OxoListenerThread *thread = context->host_data;
  OxoCounts head = get_head(thread);
  g_autoptr(GError) error = NULL;

  if (!thread->opened || thread->calling || thread->failed)
    return false;
  while (is_behind(thread, &head))
    if (!deliver(thread, &head, &error))
      break;
  publish(thread, error);
  return error == NULL;
}

static bool load(OxoListenerThread *thread, GError **error)
{
  if (!thread->loaded)
    thread->loaded = oxo_plugin_load(thread->plugin->copy, &thread->descriptor, error);
  return thread->loaded;
}

static bool call_open(OxoListenerThread *thread, GError **error)
{
  const OxoListener *listener = &thread->descriptor.listener;
  OxoError complaint = {0};

  if (!load(thread, error))
    return false;

  g_mutex_lock(&thread->mutex);
  thread->entered = true;
  thread->entered_at = g_get_monotonic_time();
  g_cond_broadcast(&thread->changed);
  g_mutex_unlock(&thread->mutex);

  thread->self = &thread->context;
  if (listener->open != NULL && !listener->open(&thread->context, &thread->self, &complaint))
    return oxo_delivery_fail(&complaint, "open", error);
  return true;
}

/* What an earlier attempt has opened stays open. */
static bool open_files(OxoListenerThread *thread, GError **error)
{
  OxoBookmark *bookmark = &thread->bookmark;
  OxoCounts head = get_head(thread);

  if (bookmark->fd < 0 && !oxo_bookmark_open(bookmark, thread->state, thread->plugin->name,
                                             thread->plugin->hash, &thread->origin, &head, error))
    return false;
  if (oxo_bookmark_is_barred(bookmark))
    return OXO_THROW(
        error, FAILED,
        "it is disabled, since it kept crashing the daemon after result %" G_GUINT64_FORMAT
        ": mend it, and install it again",
        bookmark->sequence);
  if (g_mkdir_with_parents(thread->folder, 0700) != 0)
    return OXO_THROW(error, STORAGE, "cannot make %s: %s", thread->folder, g_strerror(errno));
  if (thread->store == NULL)
    thread->store = oxo_store_open_reader(thread->state, error);
  return thread->store != NULL;
}

static bool open_listener(OxoListenerThread *thread, GError **error)
{
  if (!open_files(thread, error))
    return false;
  oxo_bookmark_save(&thread->bookmark, true);
  thread->opened = call_open(thread, error);
  oxo_bookmark_save(&thread->bookmark, false);
  return thread->opened;
}

static void close_listener(OxoListenerThread *thread)
{
  if (thread->opened && thread->descriptor.listener.close != NULL)
    thread->descriptor.listener.close(thread->self);
  thread->opened = false;
  thread->failed = false;
}

static gboolean on_alarm(G_GNUC_UNUSED GSource *source, G_GNUC_UNUSED GSourceFunc callback,
                         void *data)
{
  OxoListenerThread *thread = data;
  OxoCounts head = get_head(thread);
  g_autoptr(GError) error = NULL;

  /* The listener is running this context from inside a callback. publish() will follow that. */
  if (thread->calling) {
    g_source_set_ready_time(thread->alarm, -1);
    return G_SOURCE_CONTINUE;
  }
  if (thread->failed)
    close_listener(thread);
  if (!thread->opened)
    open_listener(thread, &error);
  else if (is_behind(thread, &head))
    deliver(thread, &head, &error);
  publish(thread, error);
  return G_SOURCE_CONTINUE;
}

static int64_t get_stop_by(OxoListenerThread *thread)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&thread->mutex);

  return thread->stop_by;
}

static void catch_up_before_stopping(OxoListenerThread *thread)
{
  OxoCounts head = get_head(thread);

  if (!thread->opened)
    return;
  while (!thread->failed && is_behind(thread, &head) &&
         g_get_monotonic_time() < get_stop_by(thread))
    thread->failed = !deliver(thread, &head, NULL);
}

/* GDBus frees what a listener has unregistered only from its main context. */
static void drain_main_context(GMainContext *context)
{
  for (int i = 0; i < MAX_LAST_ITERATIONS; i++)
    if (!g_main_context_iteration(context, FALSE))
      break;
}

static void await_predecessor(OxoListenerThread *thread)
{
  OxoListenerThread *predecessor = thread->predecessor;

  if (predecessor == NULL)
    return;
  g_thread_join(predecessor->handle);
  g_mutex_lock(&thread->mutex);
  thread->predecessor = NULL;
  g_mutex_unlock(&thread->mutex);
  oxo_listener_thread_unref(predecessor);
}

static void *run(void *data)
{
  OxoListenerThread *thread = data;

  /* On Linux this is the thread's alone. During a quick match, callers then go before listeners. */
  setpriority(PRIO_PROCESS, (id_t) gettid(), getpriority(PRIO_PROCESS, 0) + NICENESS);
  await_predecessor(thread);
  g_main_context_push_thread_default(thread->main_context);
  oxo_crash_guard_begin(&thread->bookmark);

  while (get_stop_by(thread) == 0)
    g_main_context_iteration(thread->main_context, TRUE);

  catch_up_before_stopping(thread);
  close_listener(thread);
  g_source_destroy(thread->alarm);
  drain_main_context(thread->main_context);

  oxo_crash_guard_end();
  oxo_bookmark_close(&thread->bookmark);
  g_clear_pointer(&thread->store, oxo_store_close);
  g_main_context_pop_thread_default(thread->main_context);

  g_mutex_lock(&thread->mutex);
  thread->ended = true;
  g_cond_broadcast(&thread->changed);
  g_mutex_unlock(&thread->mutex);
  return NULL;
}

OxoListenerThread *oxo_listener_thread_start(const OxoListenerStart *start)
{
  static GSourceFuncs funcs = {.dispatch = on_alarm};
  OxoListenerThread *thread = g_atomic_rc_box_new0(OxoListenerThread);
  OxoPlugin *plugin = start->plugin;
  GArray *values = start->values;

  thread->plugin = oxo_plugin_ref(plugin);
  thread->values = g_array_ref(values);
  thread->state = g_strdup(start->state);
  thread->folder = g_build_filename(start->state, plugin->name, NULL);
  thread->predecessor = start->predecessor;
  thread->context = (OxoContext){.size = sizeof(OxoContext),
                                 .host = &oxo_services,
                                 .options = (const OxoValue *) (void *) values->data,
                                 .folder = thread->folder,
                                 .resume_after = resume_after,
                                 .catch_up = catch_up,
                                 .next_evaluation = oxo_record_next_evaluation,
                                 .host_data = thread};
  /* The predecessor may end before it has made a bookmark. */
  thread->origin = start->predecessor != NULL ? start->predecessor->origin : start->origin;
  thread->head = start->now;
  thread->bookmark.fd = -1;
  thread->due = true;

  thread->main_context = g_main_context_new();
  thread->alarm = g_source_new(&funcs, sizeof(GSource));
  g_source_set_callback(thread->alarm, NULL, thread, NULL);
  g_source_set_ready_time(thread->alarm, 0);
  g_source_attach(thread->alarm, thread->main_context);
  thread->handle = g_thread_new(plugin->name, run, thread);
  return thread;
}

void oxo_listener_thread_tell(OxoListenerThread *thread, const OxoCounts *counts)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&thread->mutex);
  bool news = counts->results != thread->head.results || counts->endings != thread->head.endings;

  thread->head = *counts;
  if (news && !thread->due && !thread->barred && thread->stop_by == 0) {
    thread->due = true;
    g_source_set_ready_time(thread->alarm, thread->not_before);
  }
}

/* Waits until a flag that the mutex guards is set, and returns whether it is. */
static bool await(OxoListenerThread *thread, const bool *flag, int64_t deadline)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&thread->mutex);

  while (!*flag)
    if (!g_cond_wait_until(&thread->changed, &thread->mutex, deadline))
      break;
  return *flag;
}

void oxo_listener_thread_await_open(OxoListenerThread *thread, int64_t since)
{
  /* A bundled listener is sure to load, however slow the disk, and exports its objects at once. */
  if (thread->plugin->bundled && await(thread, &thread->entered, since + BUNDLED_LOAD_US)) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&thread->mutex);

    since = MAX(since, thread->entered_at);
  }
  await(thread, &thread->tried, since + OPEN_US);
}

bool oxo_listener_thread_progress(OxoListenerThread *thread, OxoCounts *counts)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&thread->mutex);

  *counts = thread->kept;
  return !thread->barred;
}

char *oxo_listener_thread_problem(OxoListenerThread *thread)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&thread->mutex);

  if (thread->predecessor != NULL)
    return g_strdup("its old build has not stopped yet: if that hangs, run `oxoctl restart`");
  return g_strdup(thread->tried ? thread->problem : "its open() has not returned yet");
}

void oxo_listener_thread_stop(OxoListenerThread *thread, int64_t deadline)
{
  g_mutex_lock(&thread->mutex);
  thread->stop_by = deadline;
  g_mutex_unlock(&thread->mutex);
  g_main_context_wakeup(thread->main_context);
}

bool oxo_listener_thread_join(OxoListenerThread *thread, int64_t deadline)
{
  if (!await(thread, &thread->ended, deadline)) {
    oxo_bookmark_pardon(thread->state, thread->plugin->name);
    return false;
  }
  g_thread_join(thread->handle);
  oxo_listener_thread_unref(thread);
  return true;
}

bool oxo_listener_thread_runs(const OxoListenerThread *thread, const OxoPlugin *plugin,
                              const GArray *values)
{
  if (!g_str_equal(thread->plugin->hash, plugin->hash))
    return false;
  for (unsigned i = 0; i < values->len; i++)
    if (!g_str_equal(g_array_index(values, OxoValue, i).text,
                     g_array_index(thread->values, OxoValue, i).text))
      return false;
  return true;
}

OxoListenerThread *oxo_listener_thread_ref(OxoListenerThread *thread)
{
  return g_atomic_rc_box_acquire(thread);
}

static void clear_thread(void *data)
{
  OxoListenerThread *thread = data;

  g_source_unref(thread->alarm);
  g_main_context_unref(thread->main_context);
  g_mutex_clear(&thread->mutex);
  g_cond_clear(&thread->changed);
  oxo_plugin_unref(thread->plugin);
  g_array_unref(thread->values);
  g_free(thread->state);
  g_free(thread->folder);
  g_free(thread->problem);
}

void oxo_listener_thread_unref(OxoListenerThread *thread)
{
  g_atomic_rc_box_release_full(thread, clear_thread);
}
