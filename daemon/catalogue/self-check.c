#include "catalogue/self-check.h"

#include "catalogue/game-files.h"
#include "catalogue/private.h"
#include "config/settings.h"

#include <unistd.h>

typedef struct {
  const OxoCatalogue *catalogue;
  const GPtrArray *plugins;
  unsigned n_problems;
} Check;

static void print_line(const char *verdict, const char *subject, const char *text)
{
  g_autofree char *line = g_strdelimit(g_strdup(text), "\n", ' ');

  g_print("%s: %s: %s\n", verdict, subject, line);
}

static void report_ok(const char *subject, const char *text)
{
  print_line("ok", subject, text);
}

static G_GNUC_PRINTF(3, 4) void report_problem(Check *check, const char *subject,
                                               const char *format, ...)
{
  g_autofree char *text = NULL;
  va_list args;

  va_start(args, format);
  text = g_strdup_vprintf(format, args);
  va_end(args);
  print_line("problem", subject, text);
  check->n_problems++;
}

static void check_state(Check *check, const char *state)
{
  if (g_mkdir_with_parents(state, 0700) != 0 || access(state, W_OK) != 0)
    report_problem(check, "state folder", "%s: %s", state, g_strerror(errno));
  else
    report_ok("state folder", state);
}

static void check_engine_group(Check *check, const OxoSettings *settings, const OxoGroup *group)
{
  g_autofree char *subject = g_strdup_printf("[engine %s]", group->name);
  g_autoptr(GError) error = NULL;
  g_autoptr(OxoSpec) engine = oxo_settings_engine_named(settings, group->name, &error);

  if (engine == NULL)
    report_problem(check, subject, "%s", error->message);
  else if (access(engine->target, X_OK) != 0)
    report_problem(check, subject, "%s cannot be run: %s", engine->target, g_strerror(errno));
  else
    report_ok(subject, "its settings are good");
}

static const OxoPlugin *find_listener(const GPtrArray *plugins, const char *name)
{
  for (unsigned i = 0; i < plugins->len; i++) {
    const OxoPlugin *plugin = plugins->pdata[i];

    if (plugin->error == NULL && plugin->kind == OXO_KIND_LISTENER &&
        g_ascii_strcasecmp(plugin->name, name) == 0)
      return plugin;
  }
  return NULL;
}

static void check_listener_group(Check *check, const OxoSettings *settings, const OxoGroup *group)
{
  g_autofree char *subject = g_strdup_printf("[listener %s]", group->name);
  const OxoPlugin *plugin = find_listener(check->plugins, group->name);
  g_autoptr(GArray) values = NULL;
  g_autoptr(GError) error = NULL;
  bool enabled = true;

  if (plugin == NULL) {
    report_problem(check, subject, "%s:%u: no listener of that name is installed", settings->path,
                   group->line);
    return;
  }
  values = oxo_settings_listener(settings, plugin->name, plugin->path, plugin->options, &enabled,
                                 &error);
  if (values == NULL)
    report_problem(check, subject, "%s", error->message);
  else
    report_ok(subject, "its settings are good");
}

static void check_settings(Check *check)
{
  g_autoptr(OxoSettings) settings = oxo_settings_load();
  g_autofree char *where =
      g_strconcat(settings->path, access(settings->path, F_OK) == 0 ? "" : " (none yet)", NULL);

  if (settings->problems->len == 0)
    report_ok("settings", where);
  for (unsigned i = 0; i < settings->problems->len; i++)
    report_problem(check, "settings", "%s", (const char *) settings->problems->pdata[i]);

  for (unsigned i = 0; i < settings->groups->len; i++) {
    const OxoGroup *group = settings->groups->pdata[i];

    if (group->engine)
      check_engine_group(check, settings, group);
    else
      check_listener_group(check, settings, group);
  }
}

static void check_plugins(Check *check)
{
  if (check->plugins->len == 0)
    report_problem(check, "plugins", "none is installed: reinstall oxod");

  for (unsigned i = 0; i < check->plugins->len; i++) {
    const OxoPlugin *plugin = check->plugins->pdata[i];
    g_autofree char *subject = g_strconcat("plugin ", plugin->name, NULL);
    g_autoptr(GError) bar = NULL;

    if (plugin->error != NULL)
      report_problem(check, subject, "%s", plugin->error->message);
    else if (!oxo_game_files_check(check->catalogue, plugin->hash, &bar))
      report_problem(check, subject, "%s: %s", plugin->path, bar->message);
    else
      report_ok(subject, plugin->path);
  }
}

/* Rating an engine for gomoku starts nothing but an empty sandbox. */
static void check_sandbox(Check *check)
{
  const OxoBot model = {.kind = OXO_PLAYER_ENGINE, .isolation = OXO_ISOLATION_SANDBOX};
  g_autoptr(OxoBot) bot = oxo_bot_new(&model, NULL);
  g_autoptr(GError) error = NULL;
  g_autoptr(OxoProfile) profile =
      oxo_probe_run(bot, "gomoku", OXO_DEPTH_RATE, (OxoWanted){0}, &error);

  if (profile == NULL)
    report_problem(check, "sandbox", "%s", error->message);
  else
    report_ok("sandbox", "bubblewrap and seccomp work");
}

bool oxo_self_check(const char *state)
{
  g_autoptr(OxoCatalogue) catalogue = oxo_catalogue_new(state);
  g_autoptr(GPtrArray) plugins = oxo_inspections_list(catalogue->inspections, true, NULL);
  Check check = {.catalogue = catalogue, .plugins = plugins};

  check_state(&check, state);
  check_settings(&check);
  check_plugins(&check);
  check_sandbox(&check);
  return check.n_problems == 0;
}
