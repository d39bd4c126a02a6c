#include "listeners/listener-registry.h"

#include "base/spare-fds.h"
#include "base/workers.h"
#include "config/settings.h"
#include "listeners/folder-watch.h"
#include "listeners/listener-thread.h"

#include <oxo/listener.h>

#define CATCH_UP_US (400 * G_TIME_SPAN_MILLISECOND)
#define MAX_BUILDS 4096 /* that have been replaced, and are still mapped */
#define STOP_US (750 * G_TIME_SPAN_MILLISECOND)

typedef struct {
  OxoPlugin *plugin;
  OxoListenerThread *thread;  /* or NULL */
  OxoListenerThread *stopped; /* the last, if none has taken its place; or NULL */
  char *problem;              /* why it does not run as it is installed and set, if it should */
} Slot;

struct OxoListenerRegistry {
  OxoStore *store;
  OxoCatalogue *catalogue;
  char *state;
  bool bundled_only;
  GHashTable *slots;     /* by name */
  OxoWorkers *waiters;   /* on which a refresh waits for listeners to open */
  OxoFolderWatch *watch; /* on the folders of those that did not come with oxod; or NULL */
  unsigned n_refreshing, n_replaced;
};

/* A refresh lists the plugins, stops the listeners that have gone, starts those that are new or
 * have changed, and waits for those to open. */
typedef struct {
  OxoListenerRegistry *listeners;
  OxoCounts origin; /* where a listener that has no bookmark starts */
  OxoRefreshedFunc done;
  void *data;

  bool is_second_round; /* `done` has been called, and this round waits for slow plugins */
  bool complete;        /* no plugin was still loading */
  GPtrArray *started;   /* OxoListenerThread */
} Refresh;

static void slot_free(void *data)
{
  Slot *slot = data;

  oxo_plugin_unref(slot->plugin);
  g_free(slot->problem);
  g_free(slot);
}

static GPtrArray *running(OxoListenerRegistry *self)
{
  GPtrArray *threads = g_ptr_array_new();
  GHashTableIter iter;
  void *slot;

  g_hash_table_iter_init(&iter, self->slots);
  while (g_hash_table_iter_next(&iter, NULL, &slot))
    if (((Slot *) slot)->thread != NULL)
      g_ptr_array_add(threads, ((Slot *) slot)->thread);
  return threads;
}

static void on_commit(void *data)
{
  OxoListenerRegistry *self = data;
  g_autoptr(GPtrArray) threads = running(self);
  OxoCounts counts = oxo_store_counts(self->store);

  for (unsigned i = 0; i < threads->len; i++)
    oxo_listener_thread_tell(threads->pdata[i], &counts);
}

static void do_nothing(G_GNUC_UNUSED void *data)
{
}

static void on_folder_changed(void *self)
{
  oxo_listener_registry_refresh(self, do_nothing, NULL);
}

OxoListenerRegistry *oxo_listener_registry_new(OxoStore *store, OxoCatalogue *catalogue,
                                               const char *state, bool bundled_only)
{
  OxoListenerRegistry *self = g_new0(OxoListenerRegistry, 1);

  self->store = store;
  self->catalogue = catalogue;
  self->state = g_strdup(state);
  self->bundled_only = bundled_only;
  self->slots = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, slot_free);
  self->waiters = oxo_workers_new();
  self->watch = oxo_folder_watch_new(on_folder_changed, self);
  oxo_store_on_commit(store, on_commit, self);
  return self;
}

void oxo_listener_registry_stop_watching(OxoListenerRegistry *listeners)
{
  g_clear_pointer(&listeners->watch, oxo_folder_watch_free);
}

bool oxo_listener_registry_free(OxoListenerRegistry *listeners)
{
  g_autoptr(GPtrArray) threads = running(listeners);
  int64_t now = g_get_monotonic_time();
  g_autoptr(GList) slots = g_hash_table_get_values(listeners->slots);
  bool all_ended = true;

  oxo_listener_registry_stop_watching(listeners);
  for (unsigned i = 0; i < threads->len; i++)
    oxo_listener_thread_stop(threads->pdata[i], now + CATCH_UP_US);
  for (const GList *link = slots; link != NULL; link = link->next)
    if (((Slot *) link->data)->stopped != NULL)
      g_ptr_array_add(threads, ((Slot *) link->data)->stopped);
  for (unsigned i = 0; i < threads->len; i++)
    if (!oxo_listener_thread_join(threads->pdata[i], now + STOP_US))
      all_ended = false;
  oxo_store_on_commit(listeners->store, NULL, NULL);
  oxo_workers_free(listeners->waiters);
  g_hash_table_unref(listeners->slots);
  g_free(listeners->state);
  g_free(listeners);
  return all_ended;
}

/* It ends after the batch in hand. Its bookmark stays, for whichever build comes next. */
static void stop(Slot *slot)
{
  if (slot->thread == NULL)
    return;
  oxo_listener_thread_stop(slot->thread, g_get_monotonic_time());
  slot->stopped = g_steal_pointer(&slot->thread);
}

static Slot *renew_slot(OxoListenerRegistry *self, OxoPlugin *plugin)
{
  Slot *slot = g_hash_table_lookup(self->slots, plugin->name);

  if (slot == NULL) {
    slot = g_new0(Slot, 1);
    g_hash_table_insert(self->slots, g_strdup(plugin->name), slot);
  }
  g_clear_pointer(&slot->plugin, oxo_plugin_unref);
  g_clear_pointer(&slot->problem, g_free);
  slot->plugin = oxo_plugin_ref(plugin);
  if (!plugin->bundled && self->watch != NULL)
    oxo_folder_watch_add(self->watch, plugin->path);
  return slot;
}

/* Returns the new thread; or NULL if it runs as it should, is turned off, or has bad settings. */
static OxoListenerThread *start(OxoListenerRegistry *self, OxoPlugin *plugin,
                                const OxoSettings *settings, const OxoCounts *origin)
{
  bool enabled = (plugin->flags & OXO_LISTENER_OFF_BY_DEFAULT) == 0;
  Slot *slot = renew_slot(self, plugin);
  g_autoptr(GError) error = NULL;
  g_autoptr(GArray) values = oxo_settings_listener(settings, plugin->name, plugin->path,
                                                   plugin->options, &enabled, &error);

  if (values == NULL) {
    slot->problem = g_strdup(error->message);
    g_message("The listener %s %s: %s", plugin->name,
              slot->thread != NULL ? "runs on as it was" : "is not started", error->message);
    return NULL;
  }
  if (enabled && slot->thread != NULL && oxo_listener_thread_runs(slot->thread, plugin, values))
    return NULL;
  if (enabled && self->n_replaced == MAX_BUILDS) {
    slot->problem = g_strdup("too many listeners have been replaced: run `oxoctl restart`");
    return NULL;
  }

  stop(slot);
  if (!enabled)
    return NULL;
  self->n_replaced += slot->stopped != NULL;
  slot->thread = oxo_listener_thread_start(&(OxoListenerStart){
      .plugin = plugin,
      .values = values,
      .state = self->state,
      .origin = *origin,
      .now = oxo_store_counts(self->store),
      .predecessor = g_steal_pointer(&slot->stopped),
  });
  return slot->thread;
}

static void on_listed(const GPtrArray *plugins, bool complete, void *data);

static void await_openings(void *data)
{
  int64_t since = g_get_monotonic_time();
  const Refresh *refresh = data;

  for (unsigned i = 0; i < refresh->started->len; i++)
    oxo_listener_thread_await_open(refresh->started->pdata[i], since);
}

static void on_opened(void *data)
{
  Refresh *refresh = data;
  OxoListenerRegistry *self = refresh->listeners;

  if (!refresh->is_second_round)
    refresh->done(refresh->data);
  g_ptr_array_unref(refresh->started);
  if (refresh->complete) {
    self->n_refreshing--;
    g_free(refresh);
    return;
  }

  /* Some plugin is slow to load, and may yet turn out to be a listener. */
  refresh->is_second_round = true;
  oxo_catalogue_list(self->catalogue, true, on_listed, refresh);
}

static bool is_wanted(const OxoListenerRegistry *self, const OxoPlugin *plugin)
{
  return plugin->error == NULL && plugin->kind == OXO_KIND_LISTENER &&
         (plugin->bundled || !self->bundled_only);
}

/* One whose file cannot be loaded now, as in the middle of a build, runs on as it was. */
static bool is_still_there(const OxoListenerRegistry *self, const OxoPlugin *old,
                           const GPtrArray *plugins)
{
  for (unsigned i = 0; i < plugins->len; i++) {
    const OxoPlugin *plugin = plugins->pdata[i];

    if (plugin->error != NULL ? g_str_equal(plugin->path, old->path)
                              : is_wanted(self, plugin) && g_str_equal(plugin->name, old->name))
      return true;
  }
  return false;
}

static void stop_missing(OxoListenerRegistry *self, const GPtrArray *plugins)
{
  g_autoptr(GList) slots = g_hash_table_get_values(self->slots);

  if (!oxo_spare_fds_check(NULL)) /* with no descriptor to read it, a folder looks empty */
    return;
  for (const GList *link = slots; link != NULL; link = link->next)
    if (!is_still_there(self, ((Slot *) link->data)->plugin, plugins))
      stop(link->data);
}

static void on_listed(const GPtrArray *plugins, bool complete, void *data)
{
  g_autoptr(OxoSettings) settings = oxo_settings_load();
  Refresh *refresh = data;
  OxoListenerRegistry *self = refresh->listeners;

  if (!refresh->is_second_round)
    for (unsigned i = 0; i < settings->problems->len; i++)
      g_message("%s", (const char *) settings->problems->pdata[i]);

  refresh->complete = complete;
  refresh->started = g_ptr_array_new_with_free_func((GDestroyNotify) oxo_listener_thread_unref);
  stop_missing(self, plugins);
  for (unsigned i = 0; i < plugins->len; i++) {
    OxoListenerThread *thread;

    if (!is_wanted(self, plugins->pdata[i]))
      continue;
    thread = start(self, plugins->pdata[i], settings, &refresh->origin);
    if (thread != NULL)
      g_ptr_array_add(refresh->started, oxo_listener_thread_ref(thread));
  }
  oxo_workers_run(self->waiters, await_openings, on_opened, refresh);
}

void oxo_listener_registry_refresh(OxoListenerRegistry *listeners, OxoRefreshedFunc done,
                                   void *data)
{
  Refresh *refresh = g_new(Refresh, 1);

  *refresh = (Refresh){.listeners = listeners,
                       .origin = oxo_store_counts(listeners->store),
                       .done = done,
                       .data = data};
  listeners->n_refreshing++;
  oxo_catalogue_list(listeners->catalogue, false, on_listed, refresh);
}

bool oxo_listener_registry_is_refreshing(const OxoListenerRegistry *listeners)
{
  return listeners->n_refreshing > 0;
}

OxoListenerState oxo_listener_registry_state(OxoListenerRegistry *listeners,
                                             const OxoPlugin *plugin)
{
  const Slot *slot = g_hash_table_lookup(listeners->slots, plugin->name);
  OxoListenerState state = {0};
  OxoCounts kept;

  if (slot == NULL || slot->thread == NULL)
    return (OxoListenerState){.problem = slot != NULL ? g_strdup(slot->problem) : NULL};
  state.running = oxo_listener_thread_progress(slot->thread, &kept);
  state.sequence = kept.results;
  state.problem =
      slot->problem != NULL ? g_strdup(slot->problem) : oxo_listener_thread_problem(slot->thread);
  return state;
}

static bool is_failing(OxoListenerThread *thread)
{
  g_autofree char *problem = oxo_listener_thread_problem(thread);

  return problem != NULL;
}

/* The failing listener that is furthest behind; or NULL. */
static OxoListenerThread *find_straggler(const GPtrArray *threads)
{
  OxoListenerThread *straggler = NULL;
  uint64_t least = G_MAXUINT64;

  for (unsigned i = 0; i < threads->len; i++) {
    OxoCounts kept;

    if (oxo_listener_thread_progress(threads->pdata[i], &kept) && is_failing(threads->pdata[i]) &&
        kept.results < least) {
      straggler = threads->pdata[i];
      least = kept.results;
    }
  }
  return straggler;
}

OxoCounts oxo_listener_registry_passed(OxoListenerRegistry *listeners, OxoPatience patience)
{
  g_autoptr(GPtrArray) threads = running(listeners);
  const OxoListenerThread *straggler = find_straggler(threads);
  OxoCounts passed = oxo_store_counts(listeners->store), kept;

  if (listeners->n_refreshing > 0) /* one may be about to start, and who knows where */
    return (OxoCounts){0};
  for (unsigned i = 0; i < threads->len; i++) {
    OxoListenerThread *thread = threads->pdata[i];
    bool left_out = (patience == OXO_WAIT_NOT_FOR_STRAGGLER && thread == straggler) ||
                    (patience == OXO_WAIT_NOT_FOR_FAILING && is_failing(thread));

    if (!left_out && oxo_listener_thread_progress(thread, &kept)) {
      passed.results = MIN(passed.results, kept.results);
      passed.endings = MIN(passed.endings, kept.endings);
    }
  }
  return passed;
}
