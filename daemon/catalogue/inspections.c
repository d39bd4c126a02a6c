#include "catalogue/inspections.h"

#include "base/error.h"
#include "base/file.h"
#include "base/paths.h"

#define PATIENCE_US (400 * G_TIME_SPAN_MILLISECOND)
#define N_INSPECTORS 16
#define MAX_REMEMBERED 4096

/* A file, while it is inspected and afterwards. It counts its references. */
typedef struct {
  OxoBot *how;       /* with the file's stamp */
  int64_t since;     /* when the inspection began */
  OxoPlugin *plugin; /* NULL until it is over */
  bool logged;       /* its failure is in the log */
} Entry;

struct OxoInspections {
  const char *copies;
  GCancellable *stopping;
  GThreadPool *inspectors;

  GMutex mutex;
  GCond inspected;
  GHashTable *entries; /* by entry_key() */
};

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

static void entry_clear(void *data)
{
  Entry *entry = data;

  oxo_bot_unref(entry->how);
  g_clear_pointer(&entry->plugin, oxo_plugin_unref);
}

static void entry_unref(void *entry)
{
  g_atomic_rc_box_release_full(entry, entry_clear);
}

static void add_to_checksum(GChecksum *sum, const char *const *list)
{
  for (; list != NULL && *list != NULL; list++)
    g_checksum_update(sum, (const uint8_t *) *list, (gssize) strlen(*list) + 1);
}

/* All that can decide whether a file loads. */
static char *entry_key(const OxoBot *how)
{
  g_autoptr(GChecksum) variables = g_checksum_new(G_CHECKSUM_SHA256);

  add_to_checksum(variables, how->environment);
  add_to_checksum(variables, how->variables);
  return g_strdup_printf("%u %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %s %s", how->isolation,
                         how->start_time, how->memory, g_checksum_get_string(variables), how->path);
}

/* A failure that was the machine's does not hold, and nor does a copy that has been deleted. */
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
static Entry *recall(OxoInspections *self, const OxoBot *how)
{
  g_autofree char *stamp = oxo_file_stamp(how->path);
  g_autofree char *key = entry_key(how);
  Entry *entry = g_hash_table_lookup(self->entries, key);

  if (entry == NULL || !still_holds(entry, stamp))
    return NULL;
  return g_atomic_rc_box_acquire(entry);
}

/* Hold the mutex. */
static void remember(OxoInspections *self, Entry *entry)
{
  if (g_hash_table_size(self->entries) == MAX_REMEMBERED)
    g_hash_table_remove_all(self->entries);
  g_hash_table_replace(self->entries, entry_key(entry->how), g_atomic_rc_box_acquire(entry));
}

/* Takes a GPtrArray of entries: one alone, or bundled ones. Those share a runner, since two
 * processes for each would be most of the work of the daemon's start. */
static void inspect_on_thread(void *data, void *user_data)
{
  OxoInspections *self = user_data;
  g_autoptr(GPtrArray) batch = data;
  int runner = batch->len > 1 ? oxo_probe_start_runner(NULL) : -1;

  for (unsigned i = 0; i < batch->len; i++) {
    Entry *entry = batch->pdata[i];
    OxoPlugin *plugin = oxo_plugin_inspect(entry->how, self->copies, runner,
                                           (OxoWanted){.stopping = self->stopping});

    g_mutex_lock(&self->mutex);
    entry->plugin = plugin;
    g_cond_broadcast(&self->inspected);
    g_mutex_unlock(&self->mutex);
  }
  if (runner >= 0)
    close(runner);
}

/* An installed file's entry. If the file is new or has changed, the entry is added to `unread` too.
 * Hold the mutex. */
static Entry *look_up(OxoInspections *self, const char *path, GPtrArray *unread)
{
  const OxoBot how = {.kind = OXO_PLAYER_BOT,
                      .isolation = OXO_ISOLATION_PROCESS,
                      .path = path,
                      .start_time = OXO_DEFAULT_START_TIME,
                      .memory = OXO_DEFAULT_MEMORY};
  Entry *entry = recall(self, &how);

  if (entry == NULL) {
    entry = entry_new(&how);
    remember(self, entry);
    g_ptr_array_add(unread, g_atomic_rc_box_acquire(entry));
  }
  return entry;
}

static void begin_batch(OxoInspections *self, GPtrArray *batch)
{
  if (batch->len > 0)
    g_thread_pool_push(self->inspectors, g_ptr_array_ref(batch), NULL);
}

/* The entries of installed files, with the inspections that they need begun. Hold the mutex. */
static GPtrArray *look_up_all(OxoInspections *self, const GPtrArray *paths)
{
  GPtrArray *entries = g_ptr_array_new_with_free_func(entry_unref);
  g_autoptr(GPtrArray) bundled = g_ptr_array_new_with_free_func(entry_unref);
  g_autoptr(GPtrArray) others = g_ptr_array_new();

  for (unsigned i = 0; i < paths->len; i++) {
    const char *path = paths->pdata[i];

    g_ptr_array_add(entries,
                    look_up(self, path, oxo_plugin_path_is_bundled(path) ? bundled : others));
  }
  /* These go first, so that they never queue behind others that hang. */
  begin_batch(self, bundled);
  for (unsigned i = 0; i < others->len; i++) {
    g_autoptr(GPtrArray) alone = g_ptr_array_new_with_free_func(entry_unref);

    g_ptr_array_add(alone, others->pdata[i]);
    begin_batch(self, alone);
  }
  return entries;
}

/* Waits for the end of an inspection; unless `patient`, only briefly. Hold the mutex. */
static void await(OxoInspections *self, const Entry *entry, bool patient)
{
  while (entry->plugin == NULL) {
    if (patient)
      g_cond_wait(&self->inspected, &self->mutex);
    else if (!g_cond_wait_until(&self->inspected, &self->mutex, entry->since + PATIENCE_US))
      return;
  }
}

/* Games have names of their own, so a bot may be named after the game that it plays. A file that
 * could not be read may be of either sort. */
static bool is_called(const OxoPlugin *plugin, const char *name, bool as_game)
{
  if (plugin->kind != 0 && (plugin->kind == OXO_KIND_GAME) != as_game)
    return false;
  return as_game ? g_ascii_strcasecmp(plugin->name, name) == 0 : g_str_equal(plugin->name, name);
}

/* The first of this name that can be used; or else the first of this name; or NULL. */
static OxoPlugin *find_by_name(const GPtrArray *plugins, const char *name, bool as_game)
{
  OxoPlugin *failed = NULL;

  for (unsigned i = 0; i < plugins->len; i++) {
    OxoPlugin *plugin = plugins->pdata[i];

    if (!is_called(plugin, name, as_game))
      continue;
    if (plugin->error == NULL)
      return plugin;
    if (failed == NULL)
      failed = plugin;
  }
  return failed;
}

/* A finished entry as it is listed: as failed, if an earlier plugin has taken its name. */
static OxoPlugin *make_listing(Entry *entry, const GPtrArray *earlier)
{
  const OxoPlugin *namesake =
      find_by_name(earlier, entry->plugin->name, entry->plugin->kind == OXO_KIND_GAME);
  OxoPlugin *plugin;

  if (namesake != NULL && namesake->error == NULL && entry->plugin->error == NULL) {
    g_autofree char *cause = g_strdup_printf(
        "it is not used, since %s is also called '%s' and comes first: remove or rename one",
        namesake->path, namesake->name);

    plugin = oxo_plugin_new_failed(entry->how->path, entry->plugin, cause);
  } else {
    plugin = oxo_plugin_ref(entry->plugin);
  }
  if (g_error_matches(plugin->error, OXO_ERROR, OXO_ERROR_BAD_BOT) && !entry->logged) {
    g_message("%s", plugin->error->message);
    entry->logged = true;
  }
  return plugin;
}

static bool is_worth_waiting_for(const char *path, const char *wanted)
{
  g_autofree char *stem = oxo_file_stem(path);

  return g_strcmp0(stem, wanted) == 0 || oxo_plugin_path_is_bundled(path);
}

/* However impatient, it waits for the bundled plugins, and for files that are called `wanted`. */
static GPtrArray *list(OxoInspections *self, bool patient, const char *wanted, bool *complete)
{
  g_autoptr(GPtrArray) paths = oxo_path_plugin_files();
  GPtrArray *plugins = g_ptr_array_new_with_free_func((GDestroyNotify) oxo_plugin_unref);
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->mutex);
  g_autoptr(GPtrArray) entries = look_up_all(self, paths);

  *complete = true;
  for (unsigned i = 0; i < paths->len; i++) {
    const char *path = paths->pdata[i];
    Entry *entry = entries->pdata[i];
    OxoPlugin *plugin;

    if (entry->plugin == NULL)
      await(self, entry, patient || is_worth_waiting_for(path, wanted));
    if (entry->plugin != NULL) {
      plugin = make_listing(entry, plugins);
    } else {
      plugin = oxo_plugin_new_failed(path, NULL, "it is still loading: move slow work into open()");
      *complete = false;
    }
    g_ptr_array_add(plugins, plugin);
  }
  return plugins;
}

GPtrArray *oxo_inspections_list(OxoInspections *inspections, bool patient, bool *complete)
{
  bool ignored;

  return list(inspections, patient, NULL, complete != NULL ? complete : &ignored);
}

static OxoPlugin *ref_if_usable(OxoPlugin *plugin, GError **error)
{
  if (plugin->error != NULL) {
    g_propagate_error(error, g_error_copy(plugin->error));
    return NULL;
  }
  return oxo_plugin_ref(plugin);
}

/* A list that has the plugin of this name, if there is one. */
static GPtrArray *list_for(OxoInspections *self, const char *name, bool as_game)
{
  bool complete;
  g_autoptr(GPtrArray) plugins = list(self, false, name, &complete);

  /* A file that is still loading may turn out to have that name. */
  if (!complete && find_by_name(plugins, name, as_game) == NULL)
    return list(self, true, name, &complete);
  return g_steal_pointer(&plugins);
}

OxoPlugin *oxo_inspections_find_game(OxoInspections *inspections, const char *name,
                                     GPtrArray *known, GError **error)
{
  g_autoptr(GPtrArray) plugins = list_for(inspections, name, true);
  OxoPlugin *found = find_by_name(plugins, name, true);

  if (found != NULL)
    return ref_if_usable(found, error);
  for (unsigned i = 0; i < plugins->len; i++) {
    const OxoPlugin *plugin = plugins->pdata[i];

    if (plugin->kind == OXO_KIND_GAME && plugin->error == NULL)
      g_ptr_array_add(known, g_strdup(plugin->name));
  }
  return NULL;
}

OxoPlugin *oxo_inspections_find(OxoInspections *inspections, const char *name, GError **error)
{
  g_autoptr(GPtrArray) plugins = list_for(inspections, name, false);
  OxoPlugin *found = find_by_name(plugins, name, false);
  g_autoptr(GString) known = NULL;

  if (found != NULL)
    return ref_if_usable(found, error);

  known = g_string_new("best");
  for (unsigned i = 0; i < plugins->len; i++) {
    const OxoPlugin *plugin = plugins->pdata[i];

    if (plugin->kind == OXO_KIND_STRATEGY && plugin->error == NULL)
      g_string_append_printf(known, ", %s", plugin->name);
  }
  return OXO_THROW_NULL(error, BAD_BOT, "There is no bot '%s': the bots are %s", name, known->str);
}

/* It inspects on the caller's own thread, so that the inspection can end when that caller leaves.
 */
OxoPlugin *oxo_inspections_get(OxoInspections *inspections, const OxoBot *how,
                               GCancellable *abandoned, GError **error)
{
  const OxoWanted wanted = {.stopping = inspections->stopping, .abandoned = abandoned};
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&inspections->mutex);
  Entry *entry = recall(inspections, how);
  OxoPlugin *plugin;

  if (entry == NULL) {
    entry = entry_new(how);
    g_mutex_unlock(&inspections->mutex);
    entry->plugin = oxo_plugin_inspect(entry->how, inspections->copies, -1, wanted);
    g_mutex_lock(&inspections->mutex);
    remember(inspections, entry);
  }
  await(inspections, entry, true);
  plugin = ref_if_usable(entry->plugin, error);
  entry_unref(entry);
  return plugin;
}

static gboolean has_failed(G_GNUC_UNUSED void *key, void *value, G_GNUC_UNUSED void *data)
{
  const Entry *entry = value;

  return entry->plugin != NULL && entry->plugin->error != NULL;
}

void oxo_inspections_forget_failures(OxoInspections *inspections)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&inspections->mutex);

  g_hash_table_foreach_remove(inspections->entries, has_failed, NULL);
}

OxoInspections *oxo_inspections_new(const char *copies, GCancellable *stopping)
{
  OxoInspections *self = g_new0(OxoInspections, 1);

  self->copies = copies;
  self->stopping = stopping;
  self->inspectors = g_thread_pool_new(inspect_on_thread, self, N_INSPECTORS, FALSE, NULL);
  self->entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, entry_unref);
  return self;
}

void oxo_inspections_free(OxoInspections *inspections)
{
  g_thread_pool_free(inspections->inspectors, FALSE, TRUE);
  g_hash_table_unref(inspections->entries);
  g_mutex_clear(&inspections->mutex);
  g_cond_clear(&inspections->inspected);
  g_free(inspections);
}
