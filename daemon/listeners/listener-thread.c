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

struct OxoReader {
  OxoContext context;
  OxoPlugin *plugin;
  GArray *values;
  char *state, *folder;
  OxoCounts origin;
  GThread *thread;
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

static OxoCounts get_head(OxoReader *reader)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&reader->mutex);

  return reader->head;
}

static bool is_behind(const OxoReader *reader, const OxoCounts *head)
{
  return reader->bookmark.sequence < head->results || reader->bookmark.ending < head->endings;
}

static bool complain(OxoReader *reader, const char *callback, GError **error)
{
  g_autofree char *complaint = oxo_plugin_complaint(&reader->complaint, callback);

  reader->complaint.message[0] = '\0';
  return OXO_THROW(error, FAILED, "%s", complaint);
}

static bool deliver_game(const OxoRow *row, void *data)
{
  OxoReader *reader = data;

  if (!reader->descriptor.listener.game_over(reader->self, &row->record, &reader->complaint))
    return complain(reader, "game_over", &reader->failure);
  reader->delivered = row->record.sequence;
  /* After the first few the clock is read rarely, so that it costs a quick listener nothing. */
  reader->n_delivered++;
  reader->cut_short = (reader->n_delivered < 64 || reader->n_delivered % 64 == 0) &&
                      g_get_monotonic_time() > reader->batch_ends;
  return !reader->cut_short;
}

static bool deliver_match(OxoReader *reader, uint64_t id, uint64_t *ending, GError **error)
{
  g_autoptr(OxoMatchRow) match = oxo_store_load_match(reader->store, id, true, error);
  g_autofree const OxoStanding **pointers = NULL;
  g_autofree OxoStanding *standings = NULL;
  g_auto(OxoTally) tally;

  oxo_tally_init(&tally);
  if (match == NULL || !oxo_store_load_tally(reader->store, id, &tally, error))
    return false;
  standings = g_new(OxoStanding, match->n_entrants);
  pointers = g_new(const OxoStanding *, match->n_entrants);
  for (unsigned i = 0; i < match->n_entrants; i++) {
    OxoPairing total = oxo_tally_total(&tally, i);

    standings[i] = (OxoStanding){sizeof *standings, match->entrants[i].name, total.wins,
                                 total.losses, total.draws};
    pointers[i] = &standings[i];
  }
  *ending = match->ending;
  return reader->descriptor.listener.match_over(
             reader->self,
             &(OxoMatchRecord){sizeof(OxoMatchRecord), match->n_entrants, id, pointers,
                               oxo_match_states[match->state], match->rules_name, match->tag,
                               match->played},
             &reader->complaint) ||
         complain(reader, "match_over", error);
}

static bool deliver_matches(OxoReader *reader, uint64_t last, uint64_t *ending, GError **error)
{
  uint64_t id;

  while (reader->descriptor.listener.match_over != NULL && *ending < last) {
    if (!oxo_store_next_ending(reader->store, *ending, last, &id, error))
      return false;
    if (id == 0)
      break;
    if (!deliver_match(reader, id, ending, error))
      return false;
  }
  *ending = last;
  return true;
}

static bool deliver_games(OxoReader *reader, uint64_t last, GError **error)
{
  const OxoQuery query = {.by_sequence = true,
                          .after_sequence = reader->bookmark.sequence,
                          .last_sequence = last,
                          .deleted_too = true};

  reader->n_delivered = 0;
  reader->cut_short = false;
  reader->batch_ends = g_get_monotonic_time() + BATCH_US;
  if (reader->descriptor.listener.game_over != NULL && query.after_sequence < last &&
      !oxo_store_visit(reader->store, &query, deliver_game, reader, error))
    return false;
  if (reader->failure != NULL) {
    g_propagate_error(error, g_steal_pointer(&reader->failure));
    return false;
  }
  if (!reader->cut_short)
    reader->delivered = last;
  return true;
}

/* One batch on the way to `head`, and its flush. */
static bool deliver(OxoReader *reader, const OxoCounts *head, GError **error)
{
  const OxoListener *listener = &reader->descriptor.listener;
  OxoBookmark *bookmark = &reader->bookmark;
  uint64_t ending = bookmark->ending;
  bool good;

  if (!oxo_store_sync(reader->store, error))
    return false;
  oxo_bookmark_save(bookmark, reader->calling = true);
  good = deliver_games(reader, head->results, error) &&
         (reader->delivered < head->results ||
          deliver_matches(reader, head->endings, &ending, error)) &&
         (listener->flush == NULL || listener->flush(reader->self, &reader->complaint) ||
          complain(reader, "flush", error));
  if (good) {
    bookmark->sequence = reader->delivered;
    bookmark->ending = ending;
    bookmark->strikes = 0;
    reader->retry = 0;
  }
  oxo_bookmark_save(bookmark, reader->calling = false);
  return good;
}

/* Publishes how things stand, and sets the alarm if there is more to do. */
static void settle(OxoReader *reader, const GError *error)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&reader->mutex);
  bool behind = is_behind(reader, &reader->head);

  if (error != NULL && g_strcmp0(error->message, reader->problem) != 0)
    g_message("The listener %s: %s", reader->plugin->name, error->message);
  if (error != NULL || reader->retry == 0 || !behind) {
    g_free(reader->problem);
    reader->problem = error != NULL ? g_strdup(error->message) : NULL;
  }
  if (error != NULL) {
    reader->failed = true;
    reader->retry = CLAMP(2 * reader->retry, FIRST_RETRY_US, LAST_RETRY_US);
  }

  reader->kept =
      (OxoCounts){.results = reader->bookmark.sequence, .endings = reader->bookmark.ending};
  reader->tried = reader->entered = true;
  reader->barred = oxo_bookmark_is_barred(&reader->bookmark);
  reader->due = !reader->barred && (behind || reader->failed);
  reader->not_before = g_get_monotonic_time() + (reader->failed      ? reader->retry
                                                 : reader->cut_short ? 0
                                                                     : PAUSE_US);
  g_source_set_ready_time(reader->alarm, reader->due ? reader->not_before : -1);
  g_cond_broadcast(&reader->changed);
}

static void resume_after(const OxoContext *context, uint64_t sequence)
{
  OxoReader *reader = context->host_data;

  if (reader->opened)
    return;
  if (sequence == 0)
    reader->bookmark.ending = 0;
  if (sequence <= get_head(reader).results)
    reader->bookmark.sequence = sequence;
  else
    g_message("The listener %s has results from another store, and goes on from this one's",
              reader->plugin->name);
}

static bool catch_up(const OxoContext *context)
{
  OxoReader *reader = context->host_data;
  OxoCounts head = get_head(reader);
  g_autoptr(GError) error = NULL;

  if (!reader->opened || reader->calling || reader->failed)
    return false;
  while (is_behind(reader, &head) && deliver(reader, &head, &error))
    ;
  settle(reader, error);
  return error == NULL;
}

static bool load(OxoReader *reader, GError **error)
{
  void *library = dlopen(reader->plugin->copy, RTLD_NOW | RTLD_LOCAL);

  if (library == NULL)
    return OXO_THROW(error, FAILED, "it cannot be loaded: %s", dlerror());
  reader->loaded =
      oxo_descriptor_read(&reader->descriptor, dlsym(library, OXO_DESCRIPTOR_SYMBOL), error);
  return reader->loaded;
}

static bool call_open(OxoReader *reader, GError **error)
{
  const OxoListener *listener = &reader->descriptor.listener;

  g_mutex_lock(&reader->mutex);
  reader->entered = true;
  reader->entered_at = g_get_monotonic_time();
  g_cond_broadcast(&reader->changed);
  g_mutex_unlock(&reader->mutex);

  if (listener->open == NULL || listener->open(&reader->context, &reader->self, &reader->complaint))
    return true;
  return complain(reader, "open", error);
}

static bool open_listener(OxoReader *reader, GError **error)
{
  OxoBookmark *bookmark = &reader->bookmark;
  OxoCounts head = get_head(reader);

  if (bookmark->fd < 0 && !oxo_bookmark_open(bookmark, reader->state, reader->plugin->name,
                                             reader->plugin->hash, &reader->origin, &head, error))
    return false;
  if (oxo_bookmark_is_barred(bookmark))
    return OXO_THROW(
        error, FAILED,
        "it is disabled, since it kept crashing the daemon after result %" G_GUINT64_FORMAT
        ": mend it, install it again and restart oxod",
        bookmark->sequence);
  if (g_mkdir_with_parents(reader->folder, 0700) != 0)
    return OXO_THROW(error, STORAGE, "cannot make %s: %s", reader->folder, g_strerror(errno));
  if (reader->store == NULL &&
      (reader->store = oxo_store_open_reader(reader->state, error)) == NULL)
    return false;

  reader->self = &reader->context;
  oxo_bookmark_save(bookmark, true);
  if (reader->loaded || load(reader, error))
    reader->opened = call_open(reader, error);
  oxo_bookmark_save(bookmark, false);
  return reader->opened;
}

static void close_listener(OxoReader *reader)
{
  if (reader->opened && reader->descriptor.listener.close != NULL)
    reader->descriptor.listener.close(reader->self);
  reader->opened = reader->failed = false;
}

static gboolean on_alarm(G_GNUC_UNUSED GSource *source, G_GNUC_UNUSED GSourceFunc callback,
                         void *data)
{
  OxoReader *reader = data;
  OxoCounts head = get_head(reader);
  g_autoptr(GError) error = NULL;

  /* The listener is running this context from inside a callback. settle() will follow that. */
  if (reader->calling) {
    g_source_set_ready_time(reader->alarm, -1);
    return G_SOURCE_CONTINUE;
  }
  if (reader->failed)
    close_listener(reader);
  if (!reader->opened)
    open_listener(reader, &error);
  else if (is_behind(reader, &head))
    deliver(reader, &head, &error);
  settle(reader, error);
  return G_SOURCE_CONTINUE;
}

static int64_t get_stop_by(OxoReader *reader)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&reader->mutex);

  return reader->stop_by;
}

static void *run(void *data)
{
  OxoReader *reader = data;
  OxoCounts head;

  /* On Linux this is the thread's alone. During a quick match, callers then go before listeners. */
  setpriority(PRIO_PROCESS, (id_t) gettid(), getpriority(PRIO_PROCESS, 0) + NICENESS);
  g_main_context_push_thread_default(reader->main_context);
  oxo_bookmark_guard(&reader->bookmark);
  while (get_stop_by(reader) == 0)
    g_main_context_iteration(reader->main_context, TRUE);

  head = get_head(reader);
  while (reader->opened && !reader->failed && is_behind(reader, &head) &&
         g_get_monotonic_time() < get_stop_by(reader)) {
    g_autoptr(GError) error = NULL;

    reader->failed = !deliver(reader, &head, &error);
  }
  close_listener(reader);
  g_source_destroy(reader->alarm);
  for (int i = 0; i < 100 && g_main_context_iteration(reader->main_context, FALSE); i++)
    ; /* what it gave up is freed from here */
  oxo_bookmark_guard(NULL);
  oxo_bookmark_close(&reader->bookmark);
  g_clear_pointer(&reader->store, oxo_store_close);
  g_main_context_pop_thread_default(reader->main_context);

  g_mutex_lock(&reader->mutex);
  reader->ended = true;
  g_cond_broadcast(&reader->changed);
  g_mutex_unlock(&reader->mutex);
  return NULL;
}

OxoReader *oxo_reader_start(OxoPlugin *plugin, GArray *values, const char *state,
                            const OxoCounts *origin, const OxoCounts *now)
{
  static GSourceFuncs funcs = {.dispatch = on_alarm};
  OxoReader *reader = g_new0(OxoReader, 1);

  reader->plugin = oxo_plugin_ref(plugin);
  reader->values = values;
  reader->state = g_strdup(state);
  reader->folder = g_build_filename(state, plugin->name, NULL);
  reader->context = (OxoContext){sizeof(OxoContext),
                                 &oxo_services,
                                 (const OxoValue *) (void *) values->data,
                                 reader->folder,
                                 resume_after,
                                 catch_up,
                                 reader};
  reader->origin = *origin;
  reader->head = *now;
  reader->bookmark.fd = -1;
  reader->due = true;

  reader->main_context = g_main_context_new();
  reader->alarm = g_source_new(&funcs, sizeof(GSource));
  g_source_set_callback(reader->alarm, NULL, reader, NULL);
  g_source_set_ready_time(reader->alarm, 0);
  g_source_attach(reader->alarm, reader->main_context);
  reader->thread = g_thread_new(plugin->name, run, reader);
  return reader;
}

void oxo_reader_tell(OxoReader *reader, const OxoCounts *counts)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&reader->mutex);
  bool news = counts->results != reader->head.results || counts->endings != reader->head.endings;

  reader->head = *counts;
  if (news && !reader->due && !reader->barred && reader->stop_by == 0) {
    reader->due = true;
    g_source_set_ready_time(reader->alarm, reader->not_before);
  }
}

static bool await(OxoReader *reader, const bool *flag, int64_t deadline)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&reader->mutex);

  while (!*flag && g_cond_wait_until(&reader->changed, &reader->mutex, deadline))
    ;
  return *flag;
}

void oxo_reader_await_open(OxoReader *reader, int64_t since)
{
  /* A bundled listener is sure to load, however slow the disk, and exports its objects at once. */
  if (reader->plugin->bundled && await(reader, &reader->entered, since + BUNDLED_LOAD_US)) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&reader->mutex);

    since = MAX(since, reader->entered_at);
  }
  await(reader, &reader->tried, since + OPEN_US);
}

bool oxo_reader_progress(OxoReader *reader, OxoCounts *counts)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&reader->mutex);

  *counts = reader->kept;
  return !reader->barred;
}

char *oxo_reader_problem(OxoReader *reader)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&reader->mutex);

  return g_strdup(reader->tried ? reader->problem : "its open() has not returned yet");
}

void oxo_reader_stop(OxoReader *reader, int64_t deadline)
{
  g_mutex_lock(&reader->mutex);
  reader->stop_by = deadline;
  g_mutex_unlock(&reader->mutex);
  g_main_context_wakeup(reader->main_context);
}

bool oxo_reader_join(OxoReader *reader, int64_t deadline)
{
  if (!await(reader, &reader->ended, deadline)) {
    oxo_bookmark_pardon(reader->state, reader->plugin->name);
    return false;
  }
  g_thread_join(reader->thread);
  g_source_unref(reader->alarm);
  g_main_context_unref(reader->main_context);
  g_mutex_clear(&reader->mutex);
  g_cond_clear(&reader->changed);
  oxo_plugin_unref(reader->plugin);
  g_array_unref(reader->values);
  g_free(reader->state);
  g_free(reader->folder);
  g_free(reader->problem);
  g_free(reader);
  return true;
}
