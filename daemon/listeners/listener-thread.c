#include "listeners/listener-thread.h"

#include "base/error.h"
#include "listeners/bookmark.h"
#include "rules/services.h"
#include "store/games.h"
#include "store/matches.h"

#include <dlfcn.h>
#include <sys/resource.h>

#define NICENESS 5
#define MS G_TIME_SPAN_MILLISECOND
#define PAUSE_US (40 * MS) /* between batches, each of which waits for the disk */
#define BATCH_US (200 * MS)
#define FIRST_RETRY_US (100 * MS)
#define LAST_RETRY_US G_TIME_SPAN_MINUTE
#define OPEN_US (300 * MS)
#define BUNDLED_LOAD_US (10 * G_TIME_SPAN_SECOND)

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
  bool loaded, opened, calling, failed;
  bool cut_short; /* the last batch ran out of time */
  void *self;
  int64_t retry, batch_ends;
  uint64_t delivered, n_delivered;
  OxoError complaint;
  GError *failure;

  GMutex mutex;
  GCond changed;
  OxoCounts head, kept;
  bool due, tried, barred, ended;
  bool entered; /* its open() has been called, or cannot be */
  int64_t entered_at, not_before, stop_by;
  char *problem;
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

static bool complain(OxoListenerThread *thread, const char *callback, GError **error)
{
  g_autofree char *complaint = oxo_plugin_complaint(&thread->complaint, callback);

  thread->complaint.message[0] = '\0';
  return OXO_THROW(error, FAILED, "%s", complaint);
}

static bool deliver_game(const OxoRow *row, void *data)
{
  OxoListenerThread *thread = data;

  if (!thread->descriptor.listener.game_over(thread->self, &row->record, &thread->complaint))
    return complain(thread, "game_over", &thread->failure);
  thread->delivered = row->record.sequence;
  /* After the first few the clock is read rarely, so that it costs a quick listener nothing. */
  thread->n_delivered++;
  thread->cut_short = (thread->n_delivered < 64 || thread->n_delivered % 64 == 0) &&
                      g_get_monotonic_time() > thread->batch_ends;
  return !thread->cut_short;
}

static bool deliver_match(OxoListenerThread *thread, uint64_t id, uint64_t *ending, GError **error)
{
  g_autoptr(OxoMatchRow) match = oxo_store_load_match(thread->store, id, true, error);
  g_autofree const OxoStanding **pointers = NULL;
  g_autofree OxoStanding *standings = NULL;
  g_auto(OxoTally) tally;

  oxo_tally_init(&tally);
  if (match == NULL || !oxo_store_load_tally(thread->store, id, &tally, error))
    return false;
  standings = g_new(OxoStanding, match->n_players);
  pointers = g_new(const OxoStanding *, match->n_players);
  for (unsigned i = 0; i < match->n_players; i++) {
    OxoPairing total = oxo_tally_total(&tally, i);

    standings[i] = (OxoStanding){sizeof *standings, match->players[i].name, total.wins,
                                 total.losses, total.draws};
    pointers[i] = &standings[i];
  }
  *ending = match->ending;
  return thread->descriptor.listener.match_over(
             thread->self,
             &(OxoMatchRecord){sizeof(OxoMatchRecord), match->n_players, id, pointers,
                               oxo_match_states[match->state], match->rules_name, match->tag,
                               match->played},
             &thread->complaint) ||
         complain(thread, "match_over", error);
}

static bool deliver_matches(OxoListenerThread *thread, uint64_t last, uint64_t *ending,
                            GError **error)
{
  uint64_t id;

  while (thread->descriptor.listener.match_over != NULL && *ending < last) {
    if (!oxo_store_next_ending(thread->store, *ending, last, &id, error))
      return false;
    if (id == 0)
      break;
    if (!deliver_match(thread, id, ending, error))
      return false;
  }
  *ending = last;
  return true;
}

static bool deliver_games(OxoListenerThread *thread, uint64_t last, GError **error)
{
  const OxoQuery query = {.by_sequence = true,
                          .after_sequence = thread->bookmark.sequence,
                          .last_sequence = last,
                          .deleted_too = true};

  thread->n_delivered = 0;
  thread->cut_short = false;
  thread->batch_ends = g_get_monotonic_time() + BATCH_US;
  if (thread->descriptor.listener.game_over != NULL && query.after_sequence < last &&
      !oxo_store_visit(thread->store, &query, deliver_game, thread, error))
    return false;
  if (thread->failure != NULL) {
    g_propagate_error(error, g_steal_pointer(&thread->failure));
    return false;
  }
  if (!thread->cut_short)
    thread->delivered = last;
  return true;
}

/* One batch on the way to `head`, and its flush. */
static bool deliver(OxoListenerThread *thread, const OxoCounts *head, GError **error)
{
  const OxoListener *listener = &thread->descriptor.listener;
  OxoBookmark *bookmark = &thread->bookmark;
  uint64_t ending = bookmark->ending;
  bool good;

  if (!oxo_store_sync(thread->store, error))
    return false;
  oxo_bookmark_save(bookmark, thread->calling = true);
  good = deliver_games(thread, head->results, error) &&
         (thread->delivered < head->results ||
          deliver_matches(thread, head->endings, &ending, error)) &&
         (listener->flush == NULL || listener->flush(thread->self, &thread->complaint) ||
          complain(thread, "flush", error));
  if (good) {
    bookmark->sequence = thread->delivered;
    bookmark->ending = ending;
    bookmark->strikes = 0;
    thread->retry = 0;
  }
  oxo_bookmark_save(bookmark, thread->calling = false);
  return good;
}

/* Publishes how things stand, and sets the alarm if there is more to do. */
static void settle(OxoListenerThread *thread, const GError *error)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&thread->mutex);
  bool behind = is_behind(thread, &thread->head);

  if (error != NULL && g_strcmp0(error->message, thread->problem) != 0)
    g_message("The listener %s: %s", thread->plugin->name, error->message);
  if (error != NULL || thread->retry == 0 || !behind) {
    g_free(thread->problem);
    thread->problem = error != NULL ? g_strdup(error->message) : NULL;
  }
  if (error != NULL) {
    thread->failed = true;
    thread->retry = CLAMP(2 * thread->retry, FIRST_RETRY_US, LAST_RETRY_US);
  }

  thread->kept =
      (OxoCounts){.results = thread->bookmark.sequence, .endings = thread->bookmark.ending};
  thread->tried = thread->entered = true;
  thread->barred = oxo_bookmark_is_barred(&thread->bookmark);
  thread->due = !thread->barred && (behind || thread->failed);
  thread->not_before = g_get_monotonic_time() + (thread->failed      ? thread->retry
                                                 : thread->cut_short ? 0
                                                                     : PAUSE_US);
  g_source_set_ready_time(thread->alarm, thread->due ? thread->not_before : -1);
  g_cond_broadcast(&thread->changed);
}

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
  while (is_behind(thread, &head) && deliver(thread, &head, &error))
    ;
  settle(thread, error);
  return error == NULL;
}

static bool load(OxoListenerThread *thread, GError **error)
{
  void *library = dlopen(thread->plugin->copy, RTLD_NOW | RTLD_LOCAL);

  if (library == NULL)
    return OXO_THROW(error, FAILED, "it cannot be loaded: %s", dlerror());
  thread->loaded =
      oxo_descriptor_read(&thread->descriptor, dlsym(library, OXO_DESCRIPTOR_SYMBOL), error);
  return thread->loaded;
}

static bool call_open(OxoListenerThread *thread, GError **error)
{
  const OxoListener *listener = &thread->descriptor.listener;

  g_mutex_lock(&thread->mutex);
  thread->entered = true;
  thread->entered_at = g_get_monotonic_time();
  g_cond_broadcast(&thread->changed);
  g_mutex_unlock(&thread->mutex);

  if (listener->open == NULL || listener->open(&thread->context, &thread->self, &thread->complaint))
    return true;
  return complain(thread, "open", error);
}

static bool open_listener(OxoListenerThread *thread, GError **error)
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
        ": mend it, install it again and restart oxod",
        bookmark->sequence);
  if (g_mkdir_with_parents(thread->folder, 0700) != 0)
    return OXO_THROW(error, STORAGE, "cannot make %s: %s", thread->folder, g_strerror(errno));
  if (thread->store == NULL &&
      (thread->store = oxo_store_open_reader(thread->state, error)) == NULL)
    return false;

  thread->self = &thread->context;
  oxo_bookmark_save(bookmark, true);
  if (thread->loaded || load(thread, error))
    thread->opened = call_open(thread, error);
  oxo_bookmark_save(bookmark, false);
  return thread->opened;
}

static void close_listener(OxoListenerThread *thread)
{
  if (thread->opened && thread->descriptor.listener.close != NULL)
    thread->descriptor.listener.close(thread->self);
  thread->opened = thread->failed = false;
}

static gboolean on_alarm(G_GNUC_UNUSED GSource *source, G_GNUC_UNUSED GSourceFunc callback,
                         void *data)
{
  OxoListenerThread *thread = data;
  OxoCounts head = get_head(thread);
  g_autoptr(GError) error = NULL;

  /* The listener is running this context from inside a callback. settle() will follow that. */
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
  settle(thread, error);
  return G_SOURCE_CONTINUE;
}

static int64_t get_stop_by(OxoListenerThread *thread)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&thread->mutex);

  return thread->stop_by;
}

static void *run(void *data)
{
  OxoListenerThread *thread = data;
  OxoCounts head;

  /* On Linux this is the thread's alone. During a quick match, callers then go before listeners. */
  setpriority(PRIO_PROCESS, (id_t) gettid(), getpriority(PRIO_PROCESS, 0) + NICENESS);
  g_main_context_push_thread_default(thread->main_context);
  oxo_bookmark_guard(&thread->bookmark);
  while (get_stop_by(thread) == 0)
    g_main_context_iteration(thread->main_context, TRUE);

  head = get_head(thread);
  while (thread->opened && !thread->failed && is_behind(thread, &head) &&
         g_get_monotonic_time() < get_stop_by(thread)) {
    g_autoptr(GError) error = NULL;

    thread->failed = !deliver(thread, &head, &error);
  }
  close_listener(thread);
  g_source_destroy(thread->alarm);
  for (int i = 0; i < 100 && g_main_context_iteration(thread->main_context, FALSE); i++)
    ; /* what it gave up is freed from here */
  oxo_bookmark_guard(NULL);
  oxo_bookmark_close(&thread->bookmark);
  g_clear_pointer(&thread->store, oxo_store_close);
  g_main_context_pop_thread_default(thread->main_context);

  g_mutex_lock(&thread->mutex);
  thread->ended = true;
  g_cond_broadcast(&thread->changed);
  g_mutex_unlock(&thread->mutex);
  return NULL;
}

OxoListenerThread *oxo_listener_thread_start(OxoPlugin *plugin, GArray *values, const char *state,
                                             const OxoCounts *origin, const OxoCounts *now)
{
  static GSourceFuncs funcs = {.dispatch = on_alarm};
  OxoListenerThread *thread = g_new0(OxoListenerThread, 1);

  thread->plugin = oxo_plugin_ref(plugin);
  thread->values = values;
  thread->state = g_strdup(state);
  thread->folder = g_build_filename(state, plugin->name, NULL);
  thread->context = (OxoContext){sizeof(OxoContext),
                                 &oxo_services,
                                 (const OxoValue *) (void *) values->data,
                                 thread->folder,
                                 resume_after,
                                 catch_up,
                                 thread};
  thread->origin = *origin;
  thread->head = *now;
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

static bool await(OxoListenerThread *thread, const bool *flag, int64_t deadline)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&thread->mutex);

  while (!*flag && g_cond_wait_until(&thread->changed, &thread->mutex, deadline))
    ;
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
  g_source_unref(thread->alarm);
  g_main_context_unref(thread->main_context);
  g_mutex_clear(&thread->mutex);
  g_cond_clear(&thread->changed);
  oxo_plugin_unref(thread->plugin);
  g_array_unref(thread->values);
  g_free(thread->state);
  g_free(thread->folder);
  g_free(thread->problem);
  g_free(thread);
  return true;
}
