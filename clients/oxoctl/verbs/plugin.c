/* The plugin kit. A stranger's code never runs in oxoctl: oxod-runner loads it. */
#include "config.h"
#include "oxoctl/files.h"
#include "oxoctl/ui/print.h"

#include <glib/gstdio.h>

static bool check_name(const char *name, GError **error)
{
  size_t length = strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_");

  return (length > 0 && length <= 64 && name[length] == '\0' && name[0] != '-' &&
          !g_str_equal(name, "best")) ||
         FAIL(error, USAGE,
              "A plugin's name is 1 to 64 letters, digits, '-' and '_', and not 'best'; not '%s'",
              name);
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

static bool tell_as_json(const char *name, const char *path)
{
  g_autofree char *absolute = g_canonicalize_filename(path, NULL);
  g_autofree char *shown = g_filename_display_name(absolute);

  print_json(stdout, g_variant_new_parsed("{'name': <%s>, 'path': <%s>}", name, shown));
  return true;
}

static bool make_new(Ctl *ctl, const char *name, GError **error)
{
  bool listener = flags_get(ctl, "listener") != NULL;
  g_autofree char *source = g_strconcat(name, ".c", NULL);
  g_autofree char *include = include_flags();

  if (!check_name(name, error))
    return false;
  if (g_mkdir(name, 0777) != 0)
    return FAIL(error, REFUSED, "Cannot make the folder %s: %s", name, g_strerror(errno));
  if (!write_template(listener ? "templates/listener.c" : "templates/bot.c", name, source, error) ||
      !write_template("templates/meson.build.in", name, "meson.build", error))
    return false;

  if (ctl->json)
    return tell_as_json(name, name);
  print_to(stdout, "Wrote %s/%s and %s/meson.build. Next:\n\n  cd %s\n", name, source, name, name);
  print_to(stdout, "  cc -shared -fPIC %s %s -o %s.so\n", include, source, name);
  print_to(stdout, "  oxoctl plugin check ./%s.so\n", name);
  print_to(stdout,
           listener ? "  oxoctl plugin install ./%s.so\n" : "  oxoctl match ./%s.so random\n",
           name);
  return true;
}

/* Each verdict is a line of "ok", "note" or "FAIL", a name, a colon and text; more is indented. */
static void print_verdicts_as_json(const char *output)
{
  g_auto(GVariantBuilder) all = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aa{sv}"));
  g_autofree char *valid = g_utf8_make_valid(output, -1);
  g_autoptr(GRegex) verdict =
      g_regex_new("^(ok|note|FAIL) +([^:\n]+): (.*(?:\n {6}.*)*)", G_REGEX_MULTILINE, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;

  for (g_regex_match(verdict, valid, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL)) {
    g_auto(GStrv) parts = g_match_info_fetch_all(match);

    g_variant_builder_add_parsed(&all, "{'check': <%s>, 'passed': <%b>, 'text': <%s>}", parts[2],
                                 !g_str_equal(parts[1], "FAIL"), parts[3]);
  }
  print_json(stdout, g_variant_builder_end(&all));
}

static bool check(Ctl *ctl, const char *file, GError **error)
{
  g_autofree char *spec = players_trial_spec(ctl, file, error);
  g_autofree char *runner = program_path("oxod-runner");
  g_autofree char *rules =
      g_strconcat(flags_get(ctl, "rules") != NULL ? "rules=" : "", flags_get(ctl, "rules"), NULL);
  g_autofree char *seed = g_strconcat("seed=", flags_get_or(ctl, "seed", "1"), NULL);
  g_autofree char *output = NULL;
  int status;

  if (spec == NULL ||
      !program_run((const char *[]){runner, "check", spec, rules, seed,
                                    flags_get(ctl, "sandbox") != NULL ? "sandbox" : NULL, NULL},
                   ctl->json ? &output : NULL, &status, error))
    return false;
  if (ctl->json)
    print_verdicts_as_json(output);
  return status == 0 || (status == EXIT_USAGE ? FAIL(error, USAGE, "%s", "")
                                              : FAIL(error, REFUSED, "%s has not passed", file));
}

static char *installed_path(const char *name)
{
  return g_strconcat(g_get_user_data_dir(), "/oxod/plugins/", name, ".so", NULL);
}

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

/* With no daemon to tell, the next one will find it. */
static bool tell_daemon(Ctl *ctl, const char *name, const char *path, GError **error)
{
  g_autoptr(GVariant) plugins = NULL;
  g_autoptr(GVariant) plugin = NULL;
  g_autofree char *real = realpath(path, NULL);

  if (!bus_call_void(ctl, OBJECT_PATH_ROOT, "Manager.ReloadPlugins", NULL, NULL) ||
      (plugins = manager_list_plugins(ctl, NULL)) == NULL)
    return true;
  plugin = dict_find_named(plugins, name);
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

static bool install(Ctl *ctl, const char *file, GError **error)
{
  g_autofree char *absolute = g_canonicalize_filename(file, NULL);
  g_autofree char *prefixed = g_strconcat("bot:", absolute, NULL);
  g_autofree char *spec = players_spec(ctl, prefixed, true);
  g_autofree char *runner = program_path("oxod-runner");
  g_autofree char *answer = NULL, *data = NULL, *path = NULL, *folder = NULL;
  const char *name;
  size_t size;
  int status;

  if (!g_file_get_contents(file, &data, &size, error) ||
      !program_run((const char *[]){runner, "name", spec, NULL}, &answer, &status, error))
    return false;
  name = strchr(g_strstrip(answer), ' ');
  if (status != 0 || name == NULL)
    return FAIL(error, REFUSED, "%s",
                strstr(answer, ": ") != NULL ? strstr(answer, ": ") + 2 : "It cannot be loaded");
  if (!check_name(++name, error))
    return false;

  path = installed_path(name);
  folder = g_path_get_dirname(path);
  g_mkdir_with_parents(folder, 0700);
  if (!g_file_set_contents_full(path, data, (gssize) size, G_FILE_SET_CONTENTS_CONSISTENT, 0755,
                                error))
    return false;
  if (ctl->json)
    tell_as_json(name, path);
  else
    print_to(stdout, "Installed the %s as %s\n", answer, path);
  return tell_daemon(ctl, name, path, error);
}

static bool remove_plugin(Ctl *ctl, const char *given, GError **error)
{
  g_autofree char *name = g_path_get_basename(given);
  g_autofree char *path = NULL;

  if (g_str_has_suffix(name, ".so"))
    *strrchr(name, '.') = '\0';
  if (!check_name(name, error))
    return false;
  if (g_unlink(path = installed_path(name)) != 0)
    return FAIL(error, REFUSED, "Cannot remove %s: %s. Only what you have installed can be removed",
                path, g_strerror(errno));
  if (ctl->json)
    return tell_as_json(name, path);
  print_to(stdout,
           "Removed %s\nIf it is a listener, it runs on until oxod is restarted: see man oxod\n",
           path);
  return true;
}

static bool run(Ctl *ctl, GError **error)
{
  static const struct {
    const char *name;
    bool (*run)(Ctl *ctl, const char *argument, GError **error);
  } actions[] = {
      {"new", make_new}, {"check", check}, {"install", install}, {"remove", remove_plugin}};

  for (size_t i = 0; i < G_N_ELEMENTS(actions); i++)
    if (g_str_equal(ctl->args[0], actions[i].name))
      return actions[i].run(ctl, ctl->args[1], error);
  return FAIL(error, USAGE, "Usage: oxoctl plugin %s", ctl->verb->usage);
}

static const Flag flags[] = {
    {"listener", 0, NULL, "new: write a listener, not a bot"},
    {"seed", 0, "N", "check: try other positions"},
    {"sandbox", 0, NULL, "check: run the bot in the sandbox"},
    {0},
};

const Verb plugin_verb = {"plugin",
                          "new NAME | check FILE | install FILE | remove NAME",
                          "Write, check, install or remove a plugin",
                          run,
                          2,
                          2,
                          ARG_FILE,
                          TAKES_JSON | TAKES_RULES,
                          flags};
