#include "catalogue/plugin.h"

#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"
#include "config.h"

#include <sys/stat.h>

#define MAX_SIZE (512 << 20)

char *oxo_file_stem(const char *path)
{
  g_autofree char *name = g_path_get_basename(path);
  char *dot = strrchr(name, '.');

  if (dot != NULL && dot != name && g_ascii_isalpha(dot[1]))
    *dot = '\0';
  return oxo_text_one_line(name, OXO_MAX_NAME);
}

static bool check_file(const char *path, GError **error)
{
  struct stat info;

  if (stat(path, &info) != 0)
    return OXO_THROW(error, BAD_BOT, "it cannot be read (%s): check the path", g_strerror(errno));
  return (S_ISREG(info.st_mode) && info.st_size <= MAX_SIZE) ||
         OXO_THROW(error, BAD_BOT, "it must be an ordinary file, of at most %d MiB",
                   MAX_SIZE >> 20);
}

char *oxo_file_hash(const char *path, GError **error)
{
  g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
  uint8_t block[16 << 10];
  size_t got;
  FILE *file;

  if (!check_file(path, error))
    return NULL;
  if ((file = fopen(path, "rbe")) == NULL)
    return OXO_THROW_NULL(error, BAD_BOT, "it cannot be read (%s)", g_strerror(errno));
  while ((got = fread(block, 1, sizeof block, file)) > 0)
    g_checksum_update(sum, block, (gssize) got);
  (void) fclose(file);
  return g_strdup(g_checksum_get_string(sum));
}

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

/* With no room for a copy, the file itself has to do. So it has if the state folder has gone. */
static bool make_copy(OxoPlugin *plugin, const char *copies, GError **error)
{
  g_autoptr(GError) cause = NULL;
  g_autofree char *data = NULL;
  g_autofree char *copied = NULL;
  size_t size;

  if (!check_file(plugin->path, error))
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
  mkdir(copies, 0700);
  if (!g_file_set_contents_full(plugin->copy, data, (gssize) size,
                                G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
                                0500, NULL)) {
    g_free(plugin->copy);
    plugin->copy = g_strdup(plugin->path);
  }
  return true;
}

static bool describe(OxoPlugin *plugin, const OxoBot *how, OxoWanted wanted, GError **error)
{
  g_autoptr(GVariant) profile = NULL;
  g_autoptr(OxoBot) bot = NULL;
  OxoBot model = *how;
  const char *name;

  model.path = plugin->copy;
  bot = oxo_bot_new(&model, NULL);
  if ((profile = oxo_link_probe(bot, "", OXO_DEPTH_DESCRIBE, wanted, error)) == NULL) {
    if ((*error)->domain == OXO_FAULT) {
      g_prefix_error(error, "while loading, ");
      (*error)->domain = OXO_ERROR;
      (*error)->code = OXO_ERROR_BAD_BOT;
    }
    return false;
  }

  g_variant_get(profile, "(u&sst@" OXO_OPTIONS_TYPE "i)", &plugin->kind, &name, &plugin->summary,
                &plugin->flags, &plugin->options, NULL);
  g_variant_get_data(plugin->options);
  if (!oxo_text_is_word(name))
    return OXO_THROW(error, BAD_BOT, "it wrote nonsense to its channel");
  plugin->name = g_strdup(name);
  return true;
}

OxoPlugin *oxo_plugin_inspect(const OxoBot *how, const char *copies, OxoWanted wanted)
{
  OxoPlugin *plugin = g_atomic_rc_box_new0(OxoPlugin);
  g_autofree char *shown = oxo_text_printable(how->path, -1, PATH_MAX);

  plugin->path = g_strdup(how->path);
  plugin->bundled = oxo_plugin_path_is_bundled(how->path);
  if (!make_copy(plugin, copies, &plugin->error) ||
      !describe(plugin, how, wanted, &plugin->error)) {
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
