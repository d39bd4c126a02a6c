#include "catalogue/plugin.h"

#include "base/error.h"
#include "base/file.h"
#include "base/paths.h"
#include "base/text.h"
#include "config.h"
#include "protocol/fault.h"

#include <sys/stat.h>

char *oxo_plugin_copy_path(const char *copies, const char *hash)
{
  return g_strconcat(copies, "/", hash, ".so", NULL);
}

bool oxo_plugin_path_is_bundled(const char *path)
{
  static const char *const names[] = {OXO_BUNDLED_PLUGINS, NULL};
  g_autofree char *bundled = oxo_path_bundled_plugins();
  g_autofree char *real = realpath(bundled, NULL);
  g_autofree char *folder = g_path_get_dirname(path);
  g_autofree char *name = g_path_get_basename(path);

  return g_strcmp0(real, folder) == 0 && g_strv_contains(names, name);
}

bool oxo_plugin_write_copy(const char *path, const char *data, size_t size)
{
  g_autofree char *folder = g_path_get_dirname(path);

  mkdir(folder, 0700);
  return g_file_set_contents_full(
      path, data, (gssize) size, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
      0500, NULL);
}

/* If no copy can be written, as on a full disk, the file itself is used. */
static bool make_copy(OxoPlugin *plugin, const char *copies, GError **error)
{
  g_autoptr(GError) cause = NULL;
  g_autofree char *data = NULL;
  g_autofree char *copied = NULL;
  size_t size;

  if (!oxo_file_check(plugin->path, error))
    return false;
  if (!g_file_get_contents(plugin->path, &data, &size, &cause)) {
    bool machine_is_short = cause->code == G_FILE_ERROR_MFILE ||
                            cause->code == G_FILE_ERROR_NFILE || cause->code == G_FILE_ERROR_NOMEM;

    oxo_error_set(error, machine_is_short ? OXO_ERROR_FAILED : OXO_ERROR_BAD_BOT,
                  "it cannot be read (%s)", cause->message);
    return false;
  }
  plugin->hash = g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const uint8_t *) data, size);
  plugin->copy = oxo_plugin_copy_path(copies, plugin->hash);

  copied = oxo_file_hash(plugin->copy, NULL);
  if (g_strcmp0(copied, plugin->hash) == 0)
    return true;
  if (!oxo_plugin_write_copy(plugin->copy, data, size)) {
    g_free(plugin->copy);
    plugin->copy = g_strdup(plugin->path);
  }
  return true;
}

/* No game is at stake here, so a plugin's fault only makes it a bad one. */
static void propagate_as_bad_bot(GError **error, const GError *cause)
{
  if (cause->domain == OXO_FAULT)
    g_set_error(error, OXO_ERROR, OXO_ERROR_BAD_BOT, "while loading, %s", cause->message);
  else
    g_propagate_error(error, g_error_copy(cause));
}

static bool describe(OxoPlugin *plugin, const OxoBot *how, int runner, OxoWanted wanted,
                     GError **error)
{
  g_autoptr(OxoProfile) profile = NULL;
  g_autoptr(GError) cause = NULL;
  g_autoptr(OxoBot) bot = NULL;
  OxoBot model = *how;

  model.path = plugin->copy;
  bot = oxo_bot_new(&model, NULL);
  if (runner >= 0)
    profile = oxo_probe_ask(runner, bot, "", OXO_DEPTH_DESCRIBE_BUNDLED, wanted, NULL);
  /* If that failed, a damaged file may have ended the runner. Only a try alone tells which. */
  if (profile == NULL)
    profile = oxo_probe_run(bot, "", OXO_DEPTH_DESCRIBE, wanted, &cause);
  if (profile == NULL) {
    propagate_as_bad_bot(error, cause);
    return false;
  }
  if (!oxo_text_is_word(profile->name))
    return OXO_THROW(error, BAD_BOT, "it wrote nonsense to its channel");

  plugin->kind = profile->kind;
  plugin->name = g_strdup(profile->name);
  plugin->summary = g_strdup(profile->summary);
  plugin->flags = profile->flags;
  plugin->options = g_variant_ref(profile->options);
  g_variant_get_data(plugin->options); /* serialised, so that strings can be borrowed from it */
  return true;
}

OxoPlugin *oxo_plugin_inspect(const OxoBot *how, const char *copies, int runner, OxoWanted wanted)
{
  OxoPlugin *plugin = g_atomic_rc_box_new0(OxoPlugin);
  g_autofree char *shown = oxo_text_printable(how->path, -1, PATH_MAX);

  plugin->path = g_strdup(how->path);
  plugin->bundled = oxo_plugin_path_is_bundled(how->path);
  if (!make_copy(plugin, copies, &plugin->error) ||
      !describe(plugin, how, runner, wanted, &plugin->error)) {
    g_prefix_error(&plugin->error, "%s: ", shown);
    plugin->name = oxo_file_stem(how->path);
  }
  return plugin;
}

OxoPlugin *oxo_plugin_new_failed(const char *path, const OxoPlugin *model, const char *cause)
{
  OxoPlugin *plugin = g_atomic_rc_box_new0(OxoPlugin);

  plugin->path = g_strdup(path);
  plugin->name = model != NULL ? g_strdup(model->name) : oxo_file_stem(path);
  plugin->kind = model != NULL ? model->kind : 0;
  oxo_error_set(&plugin->error, OXO_ERROR_BAD_BOT, "%s: %s", path, cause);
  return plugin;
}

OxoPlugin *oxo_plugin_ref(OxoPlugin *plugin)
{
  return g_atomic_rc_box_acquire(plugin);
}

static void clear_plugin(void *data)
{
  OxoPlugin *plugin = data;

  g_free(plugin->path);
  g_free(plugin->name);
  g_clear_error(&plugin->error);
  g_free(plugin->summary);
  g_clear_pointer(&plugin->options, g_variant_unref);
  g_free(plugin->hash);
  g_free(plugin->copy);
}

void oxo_plugin_unref(OxoPlugin *plugin)
{
  g_atomic_rc_box_release_full(plugin, clear_plugin);
}
