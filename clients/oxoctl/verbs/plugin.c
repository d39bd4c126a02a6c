/* The plugin kit. A stranger's code never runs in oxoctl: oxod-runner loads it. */
#include "oxoctl/verbs/verbs.h"

#include "common/bot.h"
#include "common/dict.h"
#include "common/object-path.h"
#include "config.h"
#include "oxoctl/bus.h"
#include "oxoctl/fail.h"
#include "oxoctl/flags.h"
#include "oxoctl/manager.h"
#include "oxoctl/players.h"
#include "oxoctl/plugin-check.h"
#include "oxoctl/program.h"
#include "oxoctl/resource.h"
#include "oxoctl/ui/print.h"

#include <glib/gstdio.h>

#define MAX_NAME 64

static bool check_name(const char *name, GError **error)
{
  size_t length = strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_");
  bool is_word = length > 0 && length <= MAX_NAME && name[length] == '\0' && name[0] != '-';

  if (!is_word || g_str_equal(name, "best"))
    return FAIL(error, USAGE,
                "A plugin's name is 1 to %d letters, digits, '-' and '_', and not 'best'; not '%s'",
                MAX_NAME, name);
  return true;
}

static bool write_template(const char *template, const char *name, const char *file, GError **error)
{
  g_autofree char *path = g_build_filename(name, file, NULL);
  g_autoptr(GString) text = resource_read(template);

  g_string_replace(text, "@NAME@", name, 0);
  return g_file_set_contents(path, text->str, -1, error);
}

/* pkg-config does not look under ~/.local unless told to, and its answer would split at a space. */
static char *include_flags(void)
{
  g_autofree char *quoted = g_shell_quote(OXO_INCLUDE_DIR);
  int status = -1;

  if (strchr(OXO_INCLUDE_DIR, ' ') == NULL)
    g_spawn_command_line_sync("pkg-config --exists oxo-plugin", NULL, NULL, &status, NULL);
  return status == 0 ? g_strdup("$(pkg-config --cflags oxo-plugin)")
                     : g_strconcat("-I", quoted, NULL);
}

static void tell_as_json(const char *name, const char *path)
{
  g_autofree char *absolute = g_canonicalize_filename(path, NULL);
  g_autofree char *shown = g_filename_display_name(absolute);

  print_json(stdout, g_variant_new_parsed("{'name': <%s>, 'path': <%s>}", name, shown));
}

static bool make_new(Ctl *ctl, const char *name, GError **error)
{
  bool listener = flags_has(ctl, "listener"), game = flags_has(ctl, "game");
  const char *template = game ? "templates/game.c" : "templates/bot.c";
  g_autofree char *source = g_strconcat(name, ".c", NULL);
  g_autofree char *include = include_flags();

  if (!check_name(name, error))
    return false;
  if (listener && game)
    return FAIL(error, USAGE, "Give --listener or --game, not both");
  if (game && !g_ascii_isalpha(name[0]))
    return FAIL(error, USAGE,
                "A game's name starts with a letter, since a number is a board's size");
  if (g_mkdir(name, 0777) != 0)
    return FAIL(error, REFUSED, "Cannot make the folder %s: %s", name, g_strerror(errno));
  if (!write_template(listener ? "templates/listener.c" : template, name, source, error))
    return false;
  if (!write_template("templates/meson.build.in", name, "meson.build", error))
    return false;

  if (ctl->json) {
    tell_as_json(name, name);
    return true;
  }
  print_to(stdout, "Wrote %s/%s and %s/meson.build. Next:\n\n  cd %s\n", name, source, name, name);
  print_to(stdout, "  cc -O2 -shared -fPIC %s %s -o %s.so\n", include, source, name);
  print_to(stdout, "  oxoctl plugin check ./%s.so\n", name);
  print_to(stdout,
           listener || game ? "  oxoctl plugin install ./%s.so\n"
                            : "  oxoctl match ./%s.so random\n",
           name);
  if (game)
    print_to(stdout, "  oxoctl play --rules %s\n", name);
  return true;
}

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

/* Has oxod-runner load the file. Returns the plugin's kind, a space and its name. */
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
  if (status == 0 && strchr(answer, ' ') != NULL)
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
    return FAIL(error, REFUSED, "%s is the %s: remove that, or give this one another .name", path,
                there);
  return true;
}

static bool install(Ctl *ctl, const char *file, GError **error)
{
  g_autofree char *data = NULL;
  g_autofree char *kind_and_name = NULL;
  g_autofree char *path = NULL;
  g_autofree char *folder = NULL;
  const char *name;
  size_t size;

  if (!g_file_get_contents(file, &data, &size, error))
    return false;
  kind_and_name = identify(ctl, file, error);
  if (kind_and_name == NULL)
    return false;
  name = strchr(kind_and_name, ' ') + 1;
  if (!check_name(name, error))
    return false;

  path = installed_path(name);
  if (!check_replaceable(ctl, path, kind_and_name, error))
    return false;
  folder = g_path_get_dirname(path);
  g_mkdir_with_parents(folder, 0700);
  if (!g_file_set_contents_full(path, data, (gssize) size, G_FILE_SET_CONTENTS_CONSISTENT, 0755,
                                error))
    return false;
  if (ctl->json)
    tell_as_json(name, path);
  else
    print_to(stdout, "Installed the %s as %s\n", kind_and_name, path);
  return tell_daemon(ctl, name, names_a_game(kind_and_name), path, error);
}

static bool remove_plugin(Ctl *ctl, const char *given, GError **error)
{
  g_autofree char *name = g_path_get_basename(given);
  g_autofree char *path = NULL;

  if (g_str_has_suffix(name, ".so"))
    *strrchr(name, '.') = '\0';
  if (!check_name(name, error))
    return false;
  path = installed_path(name);
  if (g_unlink(path) != 0)
    return FAIL(error, REFUSED, "Cannot remove %s: %s. Only what you have installed can be removed",
                path, g_strerror(errno));
  if (ctl->json)
    tell_as_json(name, path);
  else
    print_to(stdout,
             "Removed %s\nIf it is a listener, it runs on until oxod is restarted: see man oxod\n"
             "If it is a game, those that are stored still open\n",
             path);
  return true;
}

static bool run(Ctl *ctl, GError **error)
{
  static const struct {
    const char *name;
    bool (*run)(Ctl *ctl, const char *argument, GError **error);
  } actions[] = {
      {.name = "new", .run = make_new},
      {.name = "install", .run = install},
      {.name = "remove", .run = remove_plugin},
  };

  if (g_str_equal(ctl->args[0], "check"))
    return plugin_check(ctl, ctl->args + 1, error);
  for (size_t i = 0; i < G_N_ELEMENTS(actions); i++)
    if (g_str_equal(ctl->args[0], actions[i].name) && ctl->n_args == 2)
      return actions[i].run(ctl, ctl->args[1], error);
  return FAIL(error, USAGE, "Usage: oxoctl plugin %s", ctl->verb->usage);
}

static const Flag flags[] = {
    {.name = "listener", .help = "new: write a listener, not a bot"},
    {.name = "game", .help = "new: write a game, not a bot"},
    {.name = "seed", .value = "N", .help = "check: try other positions"},
    {.name = "sandbox", .help = "check: run the bot in the sandbox"},
    {0},
};

const Verb plugin_verb = {
    .name = "plugin",
    .usage = "new NAME | check FILE... | install FILE | remove NAME",
    .summary = "Write, check, install or remove a plugin",
    .run = run,
    .min_args = 2,
    .max_args = VERB_ANY_NUMBER,
    .args = ARG_FILE,
    .takes = TAKES_JSON | TAKES_RULES,
    .flags = flags,
};
