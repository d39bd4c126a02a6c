#include "catalogue/self-check.h"

#include "base/paths.h"
#include "catalogue/catalogue.h"
#include "config/settings.h"
#include "pool/link.h"

#include <unistd.h>

static bool tell(const char *subject, const char *problem, const char *fine)
{
  g_autofree char *line = g_strdelimit(g_strdup(problem != NULL ? problem : fine), "\n", ' ');

  g_print("%s: %s: %s\n", problem != NULL ? "problem" : "ok", subject, line);
  return problem == NULL;
}

static bool check_state(const char *state)
{
  bool writable = g_mkdir_with_parents(state, 0700) == 0 && access(state, W_OK) == 0;
  g_autofree char *problem = writable ? NULL : g_strdup_printf("%s: %s", state, g_strerror(errno));

  return tell("state folder", problem, state);
}

static bool check_group(const OxoSettings *settings, const OxoGroup *group,
                        const GPtrArray *plugins)
{
  g_autofree char *subject =
      g_strdup_printf("[%s %s]", group->engine ? "engine" : "listener", group->name);
  g_autofree char *problem = NULL;
  g_autoptr(GError) error = NULL;

  if (group->engine) {
    g_autoptr(OxoSpec) engine = oxo_settings_engine_named(settings, group->name, &error);

    if (engine != NULL && access(engine->target, X_OK) != 0)
      problem = g_strdup_printf("%s cannot be run: %s", engine->target, g_strerror(errno));
    return tell(subject, engine != NULL ? problem : error->message, "its settings are good");
  }
  for (unsigned i = 0; i < plugins->len; i++) {
    const OxoPlugin *plugin = plugins->pdata[i];

    if (plugin->error == NULL && plugin->kind == OXO_KIND_LISTENER &&
        g_ascii_strcasecmp(plugin->name, group->name) == 0) {
      g_autoptr(GArray) values =
          oxo_settings_listener(settings, plugin->name, plugin->options, &(bool){true}, &error);

      return tell(subject, values != NULL ? NULL : error->message, "its settings are good");
    }
  }
  problem =
      g_strdup_printf("%s:%u: no listener of that name is installed", settings->path, group->line);
  return tell(subject, problem, NULL);
}

static bool check_settings(const GPtrArray *plugins)
{
  g_autoptr(OxoSettings) settings = oxo_settings_load();
  g_autofree char *fine =
      g_strconcat(settings->path, access(settings->path, F_OK) == 0 ? "" : " (none yet)", NULL);
  bool good = settings->problems->len == 0 && tell("settings", NULL, fine);

  for (unsigned i = 0; i < settings->problems->len; i++)
    tell("settings", settings->problems->pdata[i], NULL);
  for (unsigned i = 0; i < settings->groups->len; i++)
    good &= check_group(settings, settings->groups->pdata[i], plugins);
  return good;
}

static bool check_plugins(const GPtrArray *plugins)
{
  bool good = plugins->len > 0 || tell("plugins", "none is installed: reinstall oxod", NULL);

  for (unsigned i = 0; i < plugins->len; i++) {
    const OxoPlugin *plugin = plugins->pdata[i];
    g_autofree char *subject = g_strconcat("plugin ", plugin->name, NULL);

    good &= tell(subject, plugin->error != NULL ? plugin->error->message : NULL, plugin->path);
  }
  return good;
}

/* Rating an engine for gomoku starts nothing but an empty sandbox. */
static bool check_sandbox(void)
{
  g_autoptr(OxoBot) bot =
      oxo_bot_new(&(OxoBot){OXO_PLAYER_ENGINE, OXO_ISOLATION_SANDBOX, .path = ""}, NULL);
  g_autoptr(GError) error = NULL;
  g_autoptr(GVariant) profile =
      oxo_link_probe(bot, "gomoku", OXO_DEPTH_RATE, (OxoWanted){0}, &error);

  return tell("sandbox", profile != NULL ? NULL : error->message, "bubblewrap and seccomp work");
}

bool oxo_self_check(const char *state)
{
  g_autoptr(OxoCatalogue) catalogue = oxo_catalogue_new(state);
  g_autoptr(GPtrArray) plugins = oxo_catalogue_list(catalogue, true, NULL);
  bool good = check_state(state);

  good &= check_settings(plugins);
  good &= check_plugins(plugins);
  return check_sandbox() && good;
}
