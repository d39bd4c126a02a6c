#include "oxoctl/plugin-install.h"

#include "common/bot.h"
#include "common/dict.h"
#include "common/object-path.h"
#include "oxoctl/bus.h"
#include "oxoctl/fail.h"
#include "oxoctl/manager.h"
#include "oxoctl/players.h"
#include "oxoctl/plugin-new.h"
#include "oxoctl/program.h"
#include "oxoctl/ui/print.h"

#include <glib/gstdio.h>

static char *installed_path(const char *name)
{
  return g_strconcat(g_get_user_data_dir(), "/oxod/plugins/", name, ".so", NULL);
}

/* An analysis that names no bot is done by bot:best, and says which bot that was. */
static bool is_best_at(Ctl *ctl, const char *name, const char *rules)
{
  g_autofree char *bot = g_strconcat("bot:", name, NULL);
  g_autoptr(GVariant) analysis = bus_call_one(
      ctl, OBJECT_PATH_ROOT, "Manager.Analyze",
      g_variant_new_parsed("(%s, '', '', {'move-time': <20>, 'margin': <2000>})", rules), NULL);

  return analysis != NULL && g_str_equal(dict_text(analysis, "bot"), bot);
}

static void tell_of_takeover(Ctl *ctl, const char *name)
{
  static const char *const usual_rules[] = {"tictactoe", "connect4", "gomoku",
                                            "standard",  "renju",    "caro"};
  g_autoptr(GString) taken = g_string_new(NULL);

  for (size_t i = 0; i < G_N_ELEMENTS(usual_rules); i++)
    if (is_best_at(ctl, name, usual_rules[i]))
      g_string_append_printf(taken, "%s%s", taken->len > 0 ? ", " : "", usual_rules[i]);
  if (taken->len > 0)
    print_to(ctl->json ? stderr : stdout,
             "Note: by its suits(), it now plays and gives hints as bot:best at %s\n", taken->str);
}

/* Games have names of their own, apart from those of bots and listeners. */
static GVariant *find_first_of_its_sort(GVariant *plugins, const char *name, bool is_game)
{
  if (!is_game)
    return manager_find_plugin(plugins, name);
  EACH (plugin, plugins)
    if (g_str_equal(dict_text(plugin, "name"), name) &&
        g_str_equal(dict_text(plugin, "kind"), "game"))
      return g_variant_ref(plugin);
  return NULL;
}

/* With no daemon to tell, the next one will find it. */
static bool tell_daemon(Ctl *ctl, const char *name, bool is_game, const char *path, GError **error)
{
  g_autoptr(GVariant) plugins = NULL;
  g_autoptr(GVariant) plugin = NULL;
  g_autofree char *real = realpath(path, NULL);

  if (!bus_call_void(ctl, OBJECT_PATH_ROOT, "Manager.ReloadPlugins", NULL, NULL))
    return true;
  plugins = manager_list_plugins(ctl, NULL);
  if (plugins == NULL)
    return true;
  plugin = find_first_of_its_sort(plugins, name, is_game);
  if (plugin == NULL || g_strcmp0(dict_text(plugin, "path"), real) != 0)
    return FAIL(error, REFUSED,
                "The daemon does not use it: it has other folders, or another '%s' comes first",
                name);
  if (dict_has(plugin, "error"))
    print_to(ctl->json ? stderr : stdout, "Note: %s\n", dict_text(plugin, "error"));
  else if (g_str_equal(dict_text(plugin, "kind"), "strategy"))
    tell_of_takeover(ctl, name);
  return true;
}

/* Has oxod-runner load the file. Returns the plugin's kind, a space and its name; and then a line
 * for each of its data files, with a tab between the file's name and its path. */
static char *identify(Ctl *ctl, const char *file, GError **error)
{
  g_autofree char *absolute = g_canonicalize_filename(file, NULL);
  g_autofree char *prefixed = g_strconcat(BOT_PLUGIN_PREFIX, absolute, NULL);
  g_autofree char *spec = players_spec(ctl, prefixed, true);
  g_autofree char *runner = program_path("oxod-runner");
  g_autofree char *answer = NULL;
  const char *colon;
  int status;

  if (!program_run((const char *[]){runner, "name", spec, NULL}, &answer, &status, error))
    return NULL;
  g_strstrip(answer);
  if (status == 0 && answer[strcspn(answer, " \n")] == ' ')
    return g_steal_pointer(&answer);
  colon = strstr(answer, ": ");
  return FAIL_NULL(error, REFUSED, "%s",
                   colon != NULL ? colon + strlen(": ") : "It cannot be loaded");
}

static bool names_a_game(const char *kind_and_name)
{
  return g_str_has_prefix(kind_and_name, "game ");
}

/* A bot is easily given the name of the game that it plays, and the two would share a file. */
static bool check_replaceable(Ctl *ctl, const char *path, const char *kind_and_name, GError **error)
{
  g_autofree char *there = NULL;

  if (g_file_test(path, G_FILE_TEST_EXISTS))
    there = identify(ctl, path, NULL);
  if (there != NULL && names_a_game(there) != names_a_game(kind_and_name))
    return FAIL(error, REFUSED, "%s is the %.*s: remove that, or give this one another .name", path,
                (int) strcspn(there, "\n"), there);
  return true;
}

static bool copy_file(const char *from, const char *to, int mode, GError **error)
{
  g_autoptr(GMappedFile) data = g_mapped_file_new(from, FALSE, error);
  g_autofree char *folder = g_path_get_dirname(to);

  if (data == NULL)
    return false;
  g_mkdir_with_parents(folder, 0700);
  return g_file_set_contents_full(to, g_mapped_file_get_contents(data),
                                  (gssize) g_mapped_file_get_length(data),
                                  G_FILE_SET_CONTENTS_CONSISTENT, mode, error);
}

static char *data_folder_of(const char *plugin)
{
  return g_strndup(plugin, strlen(plugin) - strlen(".so"));
}

/* `lines` are as from identify(). */
static bool install_data(const Ctl *ctl, char **lines, const char *plugin, GError **error)
{
  g_autofree char *folder = data_folder_of(plugin), *inside = g_strconcat(folder, "/", NULL);

  for (; *lines != NULL; lines++) {
    g_auto(GStrv) parts = g_strsplit(*lines, "\t", 2);
    g_autofree char *path = NULL;

    if (g_strv_length(parts) != 2)
      continue;
    path = g_canonicalize_filename(parts[0], folder);
    if (!g_str_has_prefix(path, inside))
      return FAIL(error, REFUSED, "Its file %s is outside its folder, and cannot be installed",
                  parts[0]);
    if (!copy_file(parts[1], path, 0644, error))
      return false;
    if (!ctl->json)
      print_to(stdout, "Installed its file %s\n", path);
  }
  return true;
}

/* The loader would call a script a library that is badly built. */
static bool check_file(const char *file, GError **error)
{
  g_autoptr(GMappedFile) data = g_mapped_file_new(file, FALSE, error);

  if (data == NULL)
    return false;
  if (g_mapped_file_get_length(data) >= 2 && memcmp(g_mapped_file_get_contents(data), "#!", 2) == 0)
    return FAIL(error, REFUSED,
                "%s is a script, which plays as an engine and needs no installing. To give it a "
                "name, add an [engine NAME] group to oxod.conf: see `man oxod.conf`",
                file);
  return true;
}

bool plugin_install(Ctl *ctl, const char *file, GError **error)
{
  g_autofree char *answer = check_file(file, error) ? identify(ctl, file, error) : NULL;
  g_autofree char *path = NULL;
  g_auto(GStrv) lines = NULL;
  const char *kind_and_name, *name;

  if (answer == NULL)
    return false;
  lines = g_strsplit(answer, "\n", -1);
  kind_and_name = lines[0];
  name = strchr(kind_and_name, ' ') + 1;
  if (!plugin_new_check_name(name, error))
    return false;

  path = installed_path(name);
  if (!check_replaceable(ctl, path, kind_and_name, error))
    return false;
  if (!install_data(ctl, lines + 1, path, error) || !copy_file(file, path, 0755, error))
    return false;
  if (ctl->json)
    plugin_new_print_json(name, path);
  else
    print_to(stdout, "Installed the %s as %s\n", kind_and_name, path);
  return tell_daemon(ctl, name, names_a_game(kind_and_name), path, error);
}

bool plugin_remove(Ctl *ctl, const char *given, GError **error)
{
  g_autofree char *name = g_path_get_basename(given);
  g_autoptr(GVariant) plugins = NULL, game = NULL;
  g_autofree char *folder = NULL;
  g_autofree char *path = NULL;

  if (g_str_has_suffix(name, ".so"))
    *strrchr(name, '.') = '\0';
  if (!plugin_new_check_name(name, error))
    return false;
  path = installed_path(name);
  plugins = manager_list_plugins(ctl, NULL);
  game = plugins != NULL ? find_first_of_its_sort(plugins, name, true) : NULL;
  if (g_unlink(path) != 0)
    return FAIL(error, REFUSED, "Cannot remove %s: %s. Only what you have installed can be removed",
                path, g_strerror(errno));
  /* With no daemon to tell, no listener runs. */
  bus_call_void(ctl, OBJECT_PATH_ROOT, "Manager.ReloadPlugins", NULL, NULL);
  if (ctl->json) {
    plugin_new_print_json(name, path);
    return true;
  }
  print_to(stdout, "Removed %s\n", path);
  if (game != NULL)
    print_to(stdout, "The stored games of %s still open\n", name);
  folder = data_folder_of(path);
  if (g_file_test(folder, G_FILE_TEST_IS_DIR))
    print_to(stdout, "Its files are left in %s, since a paused match may need them\n", folder);
  return true;
}
