#include "config/option-files.h"

#include "base/error.h"
#include "base/file.h"
#include "config/plugin-options.h"

#include <unistd.h>

void oxo_option_files_clear(OxoOptionFiles *found)
{
  g_clear_pointer(&found->options, g_ptr_array_unref);
  g_clear_pointer(&found->paths, g_ptr_array_unref);
}

static char *look_in(const char *folder, const char *name)
{
  g_autofree char *path = g_canonicalize_filename(name, folder);
  bool is_usable = g_file_test(path, G_FILE_TEST_IS_REGULAR) && access(path, R_OK) == 0 &&
                   g_utf8_validate(path, -1, NULL);

  return is_usable ? g_steal_pointer(&path) : NULL;
}

static bool is_folder_in(const char *dir, const char *name)
{
  g_autofree char *path = dir != NULL ? g_canonicalize_filename(name, dir) : NULL;

  return path != NULL && g_file_test(path, G_FILE_TEST_IS_DIR);
}

static char *find_file(const OxoOption *option, const char *name, const char *plugin,
                       const char *dir, GError **error)
{
  g_autofree char *folder = g_path_get_dirname(plugin), *stem = oxo_file_stem(plugin);
  g_autofree char *own_folder = g_build_filename(folder, stem, NULL);
  const char *places[] = {dir, own_folder, folder};

  if (g_str_has_prefix(name, "~/")) {
    g_autofree char *whole = g_build_filename(g_get_home_dir(), name + 1, NULL);

    return find_file(option, whole, plugin, dir, error);
  }
  for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
    char *path = places[i] != NULL ? look_in(places[i], name) : NULL;

    if (path != NULL)
      return path;
  }
  if (g_path_is_absolute(name) || is_folder_in(dir, name))
    return OXO_THROW_NULL(error, BAD_BOT, "%s: %s is no file that can be read", option->name, name);
  return OXO_THROW_NULL(error, BAD_BOT,
                        "%s: there is no file %s in %s: put it there, or give %s=./FILE",
                        option->name, name, dir != NULL ? dir : folder, option->name);
}

static void set_option(GPtrArray *options, const char *key, const char *value)
{
  g_autofree char *start = g_strconcat(key, "=", NULL);

  for (unsigned i = options->len; i > 0; i--)
    if (g_str_has_prefix(options->pdata[i - 1], start))
      g_ptr_array_remove_index(options, i - 1);
  g_ptr_array_add(options, g_strconcat(start, value, NULL));
}

bool oxo_option_files_find(OxoOptionFiles *found, GVariant *declared, const GPtrArray *given,
                           const char *plugin, const char *dir, GError **error)
{
  found->options = g_ptr_array_new_null_terminated(0, g_free, TRUE);
  found->paths = g_ptr_array_new_null_terminated(0, g_free, TRUE);
  for (unsigned i = 0; given != NULL && i < given->len; i++)
    g_ptr_array_add(found->options, g_strdup(given->pdata[i]));

  for (size_t i = 0; i < g_variant_n_children(declared); i++) {
    OxoOption option = oxo_plugin_options_get(declared, i);
    const char *text = oxo_plugin_options_given(given, option.name);
    const char *name = text != NULL ? text : option.fallback;
    char *path;

    if (option.type != OXO_OPTION_PATH || *name == '\0')
      continue;
    path = find_file(&option, name, plugin, text != NULL ? dir : NULL, error);
    if (path == NULL)
      return false;
    found->has_used_dir = found->has_used_dir || (text != NULL && text[0] != '/' && text[0] != '~');
    g_ptr_array_add(found->paths, path);
    set_option(found->options, option.name, path);
  }
  return true;
}

bool oxo_option_files_reach_out(GVariant *declared, const GPtrArray *given)
{
  for (size_t i = 0; i < g_variant_n_children(declared); i++) {
    OxoOption option = oxo_plugin_options_get(declared, i);
    const char *text = oxo_plugin_options_given(given, option.name);

    if (option.type == OXO_OPTION_PATH && text != NULL && strchr(text, '/') != NULL)
      return true;
  }
  return false;
}
