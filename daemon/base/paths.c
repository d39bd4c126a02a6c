#include "base/paths.h"

#include "base/text.h"
#include "config.h"

static char *built_or_installed(const char *built, const char *installed)
{
  g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname(program != NULL ? program : "/");
  g_autofree char *sign = g_build_filename(folder, "meson-info", NULL);

  return g_file_test(sign, G_FILE_TEST_IS_DIR) ? g_build_filename(folder, built, NULL)
                                               : g_strdup(installed);
}

char *oxo_path_runner(void)
{
  return built_or_installed("oxod-runner", OXO_LIBEXEC_DIR "/oxod-runner");
}

char *oxo_path_bundled_plugins(void)
{
  return built_or_installed("plugins", OXO_PLUGIN_DIR);
}

char *oxo_path_settings(void)
{
  return g_build_filename(g_get_user_config_dir(), "oxod", "oxod.conf", NULL);
}

char *oxo_path_state(void)
{
  return g_build_filename(g_get_user_state_dir(), "oxod", NULL);
}

char **oxo_path_plugin_folders(void)
{
  const char *variable = g_getenv("OXOD_PLUGIN_PATH");
  g_auto(GStrv) listed = g_strsplit(variable != NULL ? variable : "", G_SEARCHPATH_SEPARATOR_S, -1);
  g_autofree char *own = g_build_filename(g_get_user_data_dir(), "oxod", "plugins", NULL);
  g_autofree char *bundled = oxo_path_bundled_plugins();
  g_autoptr(GStrvBuilder) folders = g_strv_builder_new();

  for (char **folder = listed; *folder != NULL; folder++)
    if (**folder != '\0')
      g_strv_builder_add(folders, *folder);
  g_strv_builder_add_many(folders, own, bundled, NULL);
  return g_strv_builder_end(folders);
}

static void scan_folder(const char *folder, GPtrArray *paths)
{
  g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
  unsigned first = paths->len;
  const char *name;

  if (dir == NULL)
    return;
  while ((name = g_dir_read_name(dir)) != NULL) {
    g_autofree char *path = g_build_filename(folder, name, NULL);

    if (g_str_has_suffix(name, ".so") && name[0] != '.' && g_utf8_validate(path, -1, NULL))
      g_ptr_array_add(paths, g_steal_pointer(&path));
  }
  if (paths->len > first)
    qsort(paths->pdata + first, paths->len - first, sizeof(char *), oxo_text_compare);
}

GPtrArray *oxo_path_plugin_files(void)
{
  g_auto(GStrv) folders = oxo_path_plugin_folders();
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
  GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);

  for (char **folder = folders; *folder != NULL; folder++) {
    char *real = realpath(*folder, NULL);
    bool is_new;

    if (real == NULL)
      continue;
    is_new = g_hash_table_add(seen, real);
    if (is_new)
      scan_folder(real, paths);
  }
  return paths;
}
