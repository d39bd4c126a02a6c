#include "catalogue/game-files.h"

#include "base/call-guard.h"
#include "base/error.h"
#include "base/file.h"
#include "catalogue/private.h"
#include "host/rules-lookup.h"

#include <fcntl.h>
#include <glib/gstdio.h>

#define BARS_FOLDER                                                                                \
  "barred.d"             /* in the state folder; it has an empty file for each barred build        \
                          */
#define MAX_BUILD_MIB 16 /* the main thread writes it to the store */

/* There is one daemon to a process, and a signal handler can be given nothing. */
static struct {
  char bars[PATH_MAX];
  OxoKeptBuildFunc read_kept;
} served;

/* An OxoBlameFunc. */
static void bar_build(const OxoSuspect *suspect, const char *charge)
{
  int folder;

  oxo_call_guard_complain(suspect, charge);
  mkdir(served.bars, 0700);
  folder = open(served.bars, O_PATH | O_CLOEXEC);
  if (folder < 0)
    return;
  mknodat(folder, suspect->id, S_IFREG | 0600, 0);
  close(folder);
}

bool oxo_game_files_check(const OxoCatalogue *catalogue, const char *build, GError **error)
{
  g_autofree char *bar = g_build_filename(catalogue->state, BARS_FOLDER, build, NULL);

  if (g_file_test(bar, G_FILE_TEST_EXISTS))
    return OXO_THROW(error, BAD_GAME,
                     "this build of it crashed or hung inside oxod, and is not loaded again: mend "
                     "it, or give it another try with ReloadPlugins (`oxoctl plugins --reload`)");
  return true;
}

void oxo_game_files_pardon(const OxoCatalogue *catalogue)
{
  g_autofree char *folder = g_build_filename(catalogue->state, BARS_FOLDER, NULL);
  g_autoptr(GDir) bars = g_dir_open(folder, 0, NULL);
  const char *name;

  while (bars != NULL && (name = g_dir_read_name(bars)) != NULL) {
    g_autofree char *bar = g_build_filename(folder, name, NULL);

    g_unlink(bar);
  }
}

static bool check_usable(const OxoCatalogue *catalogue, const OxoPlugin *plugin, GError **error)
{
  GStatBuf info;

  if (g_str_equal(plugin->copy, plugin->path))
    return OXO_THROW(error, STORAGE, "no copy of it can be written in %s", catalogue->copies);
  if (g_stat(plugin->copy, &info) == 0 && info.st_size > MAX_BUILD_MIB << 20)
    return OXO_THROW(error, LIMIT_EXCEEDED, "its file may be at most %d MiB: strip it",
                     MAX_BUILD_MIB);
  return oxo_game_files_check(catalogue, plugin->hash, error);
}

static char *find(const char *name, GPtrArray *known, void *data, GError **error)
{
  const OxoCatalogue *catalogue = data;
  g_autoptr(OxoPlugin) plugin =
      oxo_inspections_find_game(catalogue->inspections, name, known, error);

  if (plugin == NULL)
    return NULL;
  if (!check_usable(catalogue, plugin, error)) {
    g_prefix_error(error, "The game '%s': ", plugin->name);
    return NULL;
  }
  return g_strdup(plugin->copy);
}

static char *restore(const char *build, void *data, GError **error)
{
  const OxoCatalogue *catalogue = data;
  g_autofree char *copy = oxo_plugin_copy_path(catalogue->copies, build);
  g_autofree char *found = oxo_file_hash(copy, NULL);
  g_autoptr(GBytes) code = NULL;

  if (!oxo_game_files_check(catalogue, build, error))
    return NULL;
  if (g_strcmp0(found, build) == 0)
    return g_steal_pointer(&copy);

  code = served.read_kept(catalogue->state, build, error);
  if (code == NULL)
    return NULL;
  if (!oxo_plugin_write_copy(copy, g_bytes_get_data(code, NULL), g_bytes_get_size(code)))
    return OXO_THROW_NULL(error, STORAGE, "no copy of it can be written in %s", catalogue->copies);
  return g_steal_pointer(&copy);
}

void oxo_game_files_serve(OxoCatalogue *catalogue, OxoKeptBuildFunc read_kept)
{
  const OxoGameSource source = {.find = find, .restore = restore, .data = catalogue};

  g_snprintf(served.bars, sizeof served.bars, "%s/" BARS_FOLDER, catalogue->state);
  served.read_kept = read_kept;
  oxo_call_guard_set_up(bar_build, true);
  oxo_rules_set_source(&source);
}
