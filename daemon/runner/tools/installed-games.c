#include "runner/tools/installed-games.h"

#include "base/error.h"
#include "base/file.h"
#include "base/paths.h"
#include "host/rules-lookup.h"
#include "runner/tools/tool.h"

/* The name of the game in this file; or NULL. It is read in a process of its own. */
static char *read_game_name(const char *path)
{
  const OxoBot model = {.kind = OXO_PLAYER_BOT,
                        .isolation = OXO_ISOLATION_PROCESS,
                        .path = path,
                        .start_time = OXO_DEFAULT_START_TIME};
  g_autoptr(OxoBot) bot = oxo_bot_new(&model, NULL);
  g_autoptr(OxoProfile) profile = oxo_tool_describe(bot, NULL);

  return profile != NULL && profile->kind == OXO_KIND_GAME ? g_strdup(profile->name) : NULL;
}

/* Among the files that are named after it, or among the others. */
static const char *search(const GPtrArray *files, const char *name, bool namesakes,
                          GPtrArray *known)
{
  for (unsigned i = 0; i < files->len; i++) {
    g_autofree char *stem = oxo_file_stem(files->pdata[i]);
    char *found;

    if ((g_ascii_strcasecmp(stem, name) == 0) != namesakes)
      continue;
    found = read_game_name(files->pdata[i]);
    if (found == NULL)
      continue;
    g_ptr_array_add(known, found);
    if (g_ascii_strcasecmp(found, name) == 0)
      return files->pdata[i];
  }
  return NULL;
}

/* `data` has the files that have been found: by their hashes, and by the names that were asked for.
 */
static char *find(const char *name, GPtrArray *known, void *data, GError **error)
{
  g_autoptr(GPtrArray) files = oxo_path_plugin_files();
  const char *file = g_hash_table_lookup(data, name);
  char *hash;

  if (file != NULL)
    return g_strdup(file);
  file = search(files, name, true, known);
  if (file == NULL)
    file = search(files, name, false, known);
  if (file == NULL)
    return NULL;
  hash = oxo_file_hash(file, error);
  if (hash == NULL)
    return NULL;
  g_hash_table_insert(data, hash, g_strdup(file));
  g_hash_table_insert(data, g_strdup(name), g_strdup(file));
  return g_strdup(file);
}

static char *restore(const char *build, void *data, GError **error)
{
  const char *file = g_hash_table_lookup(data, build);

  if (file == NULL)
    return OXO_THROW_NULL(error, FAILED, "its file has changed meanwhile");
  return g_strdup(file);
}

void oxo_installed_games_serve(void)
{
  const OxoGameSource source = {.find = find,
                                .restore = restore,
                                .data =
                                    g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};

  oxo_rules_set_source(&source);
}
