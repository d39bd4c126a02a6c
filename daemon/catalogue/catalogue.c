#include "catalogue/catalogue.h"

#include "base/error.h"
#include "base/paths.h"
#include "base/spare-fds.h"

#include <glib/gstdio.h>

#define PATIENCE_US (400 * G_TIME_SPAN_MILLISECOND)
#define USUAL_THREADS 16
#define MAX_THREADS 256
#define STALL_CHECK_MS 500
#define MAX_WAITING 20000
#define MAX_REMEMBERED 4096

/* A file, while it is inspected and afterwards. */
typedef struct {
  OxoBot *how;
  int64_t since;
  OxoPlugin *plugin; /* NULL until the inspection is over */
  bool reported;
} Entry;

typedef struct {
  int suits;
  GError *error;
} Rating;

struct OxoCatalogue {
  char *copies;
  GCancellable *stopping;
  GThreadPool *inspectors, *workers;

  /* The main thread's own. */
  unsigned n_jobs;
  guint stall_check;
  bool progressed; /* a job has finished since the last check */

  GMutex mutex;
  GCond inspected;
  GHashTable *entries; /* by entry_key() */
  GHashTable *ratings; /* by a checksum of the bot, the rules and the depth */
};

typedef struct {
  OxoCatalogue *catalogue;
  OxoCatalogueFunc work, done;
  void *data;
} Job;

static void clear_entry(void *data)
{
  Entry *entry = data;

  oxo_bot_unref(entry->how);
  g_clear_pointer(&entry->plugin, oxo_plugin_unref);
}

static void entry_unref(void *entry)
{
  g_atomic_rc_box_release_full(entry, clear_entry);
}

static void rating_free(void *data)
{
  g_clear_error(&((Rating *) data)->error);
  g_free(data);
}

static void inspect(void *data, void *user_data)
{
  OxoCatalogue *self = user_data;
  Entry *entry = data;
  OxoPlugin *plugin =
      oxo_plugin_inspect(entry->how, self->copies, (OxoWanted){.stopping = self->stopping});

  g_mutex_lock(&self->mutex);
  entry->plugin = plugin;
  g_cond_broadcast(&self->inspected);
  g_mutex_unlock(&self->mutex);
  entry_unref(entry);
}

static gboolean finish_job(void *data)
{
  g_autofree Job *job = data;

  job->done(job->catalogue, job->data);
  job->catalogue->n_jobs--;
  job->catalogue->progressed = true;
  return G_SOURCE_REMOVE;
}

static void do_job(void *data, void *catalogue)
{
  Job *job = data;

  job->work(catalogue, job->data);
  g_idle_add_full(G_PRIORITY_DEFAULT, finish_job, job, NULL);
}

/* Bots that hang while they start can hold every thread. Then more are added, for a while. */
static gboolean check_for_stall(void *data)
{
  OxoCatalogue *self = data;
  int threads = g_thread_pool_get_max_threads(self->workers);

  if (self->n_jobs == 0) {
    g_thread_pool_set_max_threads(self->workers, USUAL_THREADS, NULL);
    self->stall_check = 0;
    return G_SOURCE_REMOVE;
  }
  if (!self->progressed && g_thread_pool_unprocessed(self->workers) > 0)
    g_thread_pool_set_max_threads(self->workers, MIN(2 * threads, MAX_THREADS), NULL);
  self->progressed = false;
  return G_SOURCE_CONTINUE;
}

void oxo_catalogue_run(OxoCatalogue *catalogue, OxoCatalogueFunc work, OxoCatalogueFunc done,
                       void *data)
{
  catalogue->n_jobs++;
  if (catalogue->n_jobs > USUAL_THREADS && catalogue->stall_check == 0)
    catalogue->stall_check = g_timeout_add(STALL_CHECK_MS, check_for_stall, catalogue);
  g_thread_pool_push(catalogue->workers,
                     g_memdup2(&(Job){catalogue, work, done, data}, sizeof(Job)), NULL);
}

bool oxo_catalogue_has_room(OxoCatalogue *catalogue, GError **error)
{
  if (catalogue->n_jobs >= MAX_WAITING)
    return OXO_THROW(error, LIMIT_EXCEEDED,
                     "%d calls are waiting for bots to load: try again later", MAX_WAITING);
  return oxo_spare_fds_check(error);
}

OxoCatalogue *oxo_catalogue_new(const char *state)
{
  OxoCatalogue *self = g_new0(OxoCatalogue, 1);

  self->copies = g_build_filename(state, "plugins.d", NULL);
  self->stopping = g_cancellable_new();
  self->inspectors = g_thread_pool_new(inspect, self, USUAL_THREADS, FALSE, NULL);
  self->workers = g_thread_pool_new(do_job, self, USUAL_THREADS, FALSE, NULL);
  self->entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, entry_unref);
  self->ratings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, rating_free);
  return self;
}

void oxo_catalogue_stop(OxoCatalogue *catalogue)
{
  g_cancellable_cancel(catalogue->stopping);
  while (catalogue->n_jobs > 0)
    g_main_context_iteration(NULL, TRUE);
}

void oxo_catalogue_free(OxoCatalogue *catalogue)
{
  oxo_catalogue_stop(catalogue);
  g_clear_handle_id(&catalogue->stall_check, g_source_remove);
  g_thread_pool_free(catalogue->workers, FALSE, TRUE);
  g_thread_pool_free(catalogue->inspectors, FALSE, TRUE);
  g_hash_table_unref(catalogue->entries);
  g_hash_table_unref(catalogue->ratings);
  g_object_unref(catalogue->stopping);
  g_mutex_clear(&catalogue->mutex);
  g_cond_clear(&catalogue->inspected);
  g_free(catalogue->copies);
  g_free(catalogue);
}

static void add_list(GChecksum *sum, const char *const *list)
{
  for (; list != NULL && *list != NULL; list++)
    g_checksum_update(sum, (const uint8_t *) *list, (gssize) strlen(*list) + 1);
}

/* All that can decide whether a file loads. */
static char *entry_key(const OxoBot *how)
{
  g_autoptr(GChecksum) variables = g_checksum_new(G_CHECKSUM_SHA256);

  add_list(variables, how->environment);
  add_list(variables, how->variables);
  return g_strdup_printf("%u %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %s %s", how->isolation,
                         how->start_time, how->memory, g_checksum_get_string(variables), how->path);
}

static bool still_holds(const Entry *entry, const char *stamp)
{
  const OxoPlugin *plugin = entry->plugin;

  if (g_strcmp0(stamp, entry->how->stamp) != 0)
    return false;
  if (plugin == NULL)
    return true;
  if (plugin->error != NULL)
    return plugin->error->code == OXO_ERROR_BAD_BOT;
  return g_file_test(plugin->copy, G_FILE_TEST_EXISTS);
}

/* What is known of a file as it is now; or NULL. Hold the mutex. */
static Entry *recall(OxoCatalogue *self, const OxoBot *how)
{
  g_autofree char *stamp = oxo_file_stamp(how->path);
  g_autofree char *key = entry_key(how);
  Entry *entry = g_hash_table_lookup(self->entries, key);

  return entry != NULL && still_holds(entry, stamp) ? g_atomic_rc_box_acquire(entry) : NULL;
}

static Entry *entry_new(const OxoBot *how)
{
  g_autofree char *stamp = oxo_file_stamp(how->path);
  Entry *entry = g_atomic_rc_box_new0(Entry);
  OxoBot model = *how;

  model.stamp = stamp;
  entry->how = oxo_bot_new(&model, NULL);
  entry->since = g_get_monotonic_time();
  return entry;
}

/* Hold the mutex. */
static void remember(OxoCatalogue *self, Entry *entry)
{
  if (g_hash_table_size(self->entries) == MAX_REMEMBERED)
    g_hash_table_remove_all(self->entries);
  g_hash_table_replace(self->entries, entry_key(entry->how), g_atomic_rc_box_acquire(entry));
}

/* A file's entry, with its inspection begun if it is new or has changed. Hold the mutex. */
static Entry *look_up(OxoCatalogue *self, const OxoBot *how)
{
  Entry *entry = recall(self, how);

  if (entry == NULL) {
    entry = entry_new(how);
    remember(self, entry);
    g_thread_pool_push(self->inspectors, g_atomic_rc_box_acquire(entry), NULL);
  }
  return entry;
}

static int compare_paths(const void *a, const void *b)
{
  return strcmp(*(char *const *) a, *(char *const *) b);
}

/* The installed files, in order of precedence. */
static GPtrArray *scan(void)
{
  g_auto(GStrv) folders = oxo_path_plugin_folders();
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
  GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);

  for (char **folder = folders; *folder != NULL; folder++) {
    char *real = realpath(*folder, NULL);
    g_autoptr(GDir) dir =
        real != NULL && g_hash_table_add(seen, real) ? g_dir_open(real, 0, NULL) : NULL;
    unsigned first = paths->len;
    const char *name;

    while (dir != NULL && (name = g_dir_read_name(dir)) != NULL) {
      g_autofree char *path = g_build_filename(real, name, NULL);

      if (g_str_has_suffix(name, ".so") && name[0] != '.' && g_utf8_validate(path, -1, NULL))
        g_ptr_array_add(paths, g_steal_pointer(&path));
    }
    if (paths->len > first)
      qsort(paths->pdata + first, paths->len - first, sizeof(char *), compare_paths);
  }
  return paths;
}

static bool await(OxoCatalogue *self, Entry *entry, bool patient)
{
  while (entry->plugin == NULL)
    if (patient)
      g_cond_wait(&self->inspected, &self->mutex);
    else if (!g_cond_wait_until(&self->inspected, &self->mutex, entry->since + PATIENCE_US))
      break;
  return entry->plugin != NULL;
}

static OxoPlugin *by_name(const GPtrArray *plugins, const char *name, bool usable)
{
  for (unsigned i = 0; i < plugins->len; i++) {
    OxoPlugin *plugin = plugins->pdata[i];

    if (g_str_equal(plugin->name, name) && (plugin->error == NULL || !usable))
      return plugin;
  }
  return NULL;
}

static OxoPlugin *listing(Entry *entry, const GPtrArray *earlier)
{
  const OxoPlugin *winner = by_name(earlier, entry->plugin->name, true);
  OxoPlugin *plugin;

  if (winner != NULL && entry->plugin->error == NULL) {
    g_autofree char *cause = g_strdup_printf(
        "it is not used, since %s is also called '%s' and comes first: remove or rename one",
        winner->path, winner->name);

    plugin = oxo_plugin_new_failed(entry->how->path, entry->plugin, cause);
  } else {
    plugin = oxo_plugin_ref(entry->plugin);
  }
  if (plugin->error != NULL && plugin->error->code == OXO_ERROR_BAD_BOT && !entry->reported) {
    g_message("%s", plugin->error->message);
    entry->reported = true;
  }
  return plugin;
}

static GPtrArray *list(OxoCatalogue *self, bool patient, const char *wanted, bool *complete)
{
  g_autoptr(GPtrArray) paths = scan();
  g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(entry_unref);
  GPtrArray *plugins = g_ptr_array_new_with_free_func((GDestroyNotify) oxo_plugin_unref);
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);

  /* From the end, so that the bundled plugins never queue behind others that hang. */
  g_ptr_array_set_size(entries, (int) paths->len);
  for (unsigned i = paths->len; i-- > 0;)
    entries->pdata[i] = look_up(self, &(OxoBot){.kind = OXO_PLAYER_BOT,
                                                .isolation = OXO_ISOLATION_PROCESS,
                                                .path = paths->pdata[i],
                                                .start_time = OXO_DEFAULT_START_TIME,
                                                .memory = OXO_DEFAULT_MEMORY});
  *complete = true;
  for (unsigned i = 0; i < paths->len; i++) {
    Entry *entry = entries->pdata[i];
    g_autofree char *stem = entry->plugin == NULL ? oxo_file_stem(paths->pdata[i]) : NULL;

    if (stem == NULL || await(self, entry,
                              patient || g_strcmp0(stem, wanted) == 0 ||
                                  oxo_plugin_path_is_bundled(paths->pdata[i]))) {
      g_ptr_array_add(plugins, listing(entry, plugins));
    } else {
      g_ptr_array_add(plugins,
                      oxo_plugin_new_failed(paths->pdata[i], NULL,
                                            "it is still loading: move slow work into open()"));
      *complete = false;
    }
  }
  return plugins;
}

GPtrArray *oxo_catalogue_list(OxoCatalogue *catalogue, bool patient, bool *complete)
{
  return list(catalogue, patient, NULL, complete != NULL ? complete : &(bool){false});
}

static OxoPlugin *usable(OxoPlugin *plugin, GError **error)
{
  if (plugin->error == NULL)
    return oxo_plugin_ref(plugin);
  g_propagate_error(error, g_error_copy(plugin->error));
  return NULL;
}

OxoPlugin *oxo_catalogue_find(OxoCatalogue *catalogue, const char *name, GError **error)
{
  g_autoptr(GString) known = NULL;
  bool complete;
  g_autoptr(GPtrArray) plugins = list(catalogue, false, name, &complete);
  OxoPlugin *plugin;

  if (by_name(plugins, name, false) == NULL && !complete) {
    g_ptr_array_unref(plugins);
    plugins = list(catalogue, true, name, &complete);
  }
  if ((plugin = by_name(plugins, name, true)) != NULL ||
      (plugin = by_name(plugins, name, false)) != NULL)
    return usable(plugin, error);

  known = g_string_new("best");
  for (unsigned i = 0; i < plugins->len; i++) {
    plugin = plugins->pdata[i];
    if (plugin->kind == OXO_KIND_STRATEGY && plugin->error == NULL)
      g_string_append_printf(known, ", %s", plugin->name);
  }
  return OXO_THROW_NULL(error, BAD_BOT, "There is no bot '%s': the bots are %s", name, known->str);
}

/* On the caller's own thread, so that the inspection can end when that caller leaves. */
OxoPlugin *oxo_catalogue_inspect(OxoCatalogue *catalogue, const OxoBot *how,
                                 GCancellable *abandoned, GError **error)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&catalogue->mutex);
  Entry *entry = recall(catalogue, how);
  OxoPlugin *plugin;

  if (entry == NULL) {
    entry = entry_new(how);
    g_mutex_unlock(&catalogue->mutex);
    entry->plugin = oxo_plugin_inspect(entry->how, catalogue->copies,
                                       (OxoWanted){catalogue->stopping, abandoned});
    g_mutex_lock(&catalogue->mutex);
    remember(catalogue, entry);
  }
  await(catalogue, entry, true);
  plugin = usable(entry->plugin, error);
  entry_unref(entry);
  return plugin;
}

static char *rating_key(const OxoBot *bot, const char *rules, OxoDepth depth)
{
  g_autoptr(GVariant) all =
      g_variant_ref_sink(g_variant_new("(@" OXO_BOT_TYPE "su)", bot->packed, rules, depth));

  return g_compute_checksum_for_data(G_CHECKSUM_SHA256, g_variant_get_data(all),
                                     g_variant_get_size(all));
}

/* A sandbox that cannot be set up is "unsupported" too, and may be mended at any time. */
static bool is_lasting(const OxoBot *bot, OxoDepth depth, const GError *failure)
{
  if (failure->domain == OXO_FAULT)
    return depth == OXO_DEPTH_OPEN;
  return bot->isolation != OXO_ISOLATION_SANDBOX && failure->code == OXO_ERROR_UNSUPPORTED;
}

int oxo_catalogue_rate(OxoCatalogue *catalogue, const OxoBot *bot, const char *rules,
                       OxoDepth depth, GCancellable *abandoned, GError **error)
{
  g_autofree char *key = rating_key(bot, rules, depth);
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&catalogue->mutex);
  Rating *rating = g_hash_table_lookup(catalogue->ratings, key);

  if (rating == NULL) {
    g_autoptr(GVariant) profile = NULL;
    GError *failure = NULL;

    g_mutex_unlock(&catalogue->mutex);
    profile =
        oxo_link_probe(bot, rules, depth, (OxoWanted){catalogue->stopping, abandoned}, &failure);
    g_mutex_lock(&catalogue->mutex);
    if (failure != NULL && !is_lasting(bot, depth, failure)) {
      g_propagate_error(error, failure);
      return 0;
    }
    if (failure != NULL && failure->domain == OXO_FAULT)
      g_message("%s cannot start on %s, so it is not bot:best there: %s", bot->name, rules,
                failure->message);

    rating = g_new0(Rating, 1);
    rating->error = failure;
    if (profile != NULL)
      g_variant_get_child(profile, 5, "i", &rating->suits);
    if (g_hash_table_size(catalogue->ratings) == MAX_REMEMBERED)
      g_hash_table_remove_all(catalogue->ratings);
    g_hash_table_replace(catalogue->ratings, g_steal_pointer(&key), rating);
  }
  if (rating->error != NULL)
    g_propagate_error(error, g_error_copy(rating->error));
  return rating->error != NULL ? 0 : CLAMP(rating->suits, OXO_SUITS_LEGAL, OXO_SUITS_PERFECT);
}

static gboolean has_failed(G_GNUC_UNUSED void *key, void *value, G_GNUC_UNUSED void *data)
{
  const Entry *entry = value;

  return entry->plugin != NULL && entry->plugin->error != NULL;
}

void oxo_catalogue_forget(OxoCatalogue *catalogue)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&catalogue->mutex);

  g_hash_table_foreach_remove(catalogue->entries, has_failed, NULL);
  g_hash_table_remove_all(catalogue->ratings);
}

const char *oxo_catalogue_copies(const OxoCatalogue *catalogue)
{
  return catalogue->copies;
}

void oxo_catalogue_tidy(OxoCatalogue *catalogue, GHashTable *needed)
{
  g_autoptr(GDir) dir = g_dir_open(catalogue->copies, 0, NULL);
  const char *name;

  while (dir != NULL && (name = g_dir_read_name(dir)) != NULL) {
    g_autofree char *hash =
        g_str_has_suffix(name, ".so") ? g_strndup(name, strlen(name) - strlen(".so")) : NULL;
    g_autofree char *path = g_build_filename(catalogue->copies, name, NULL);

    if (hash == NULL || !g_hash_table_contains(needed, hash))
      g_unlink(path);
  }
}
