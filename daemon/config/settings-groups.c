/* What a group of the settings means: an engine as a player, or a listener's options. */
#include "config/settings.h"

#include "base/error.h"
#include "base/text.h"
#include "config/option-files.h"
#include "config/plugin-options.h"

/* Adds key=value to a player's list, unless that key is among its first `own` entries. */
static void add_default(GPtrArray *list, unsigned own, const char *key, const char *value)
{
  g_autofree char *prefix = g_strconcat(key, "=", NULL);

  for (unsigned i = 0; i < own; i++)
    if (g_str_has_prefix(list->pdata[i], prefix))
      return;
  g_ptr_array_add(list, g_strconcat(prefix, value, NULL));
}

static char *expand_home(const char *path)
{
  return g_str_has_prefix(path, "~/") ? g_build_filename(g_get_home_dir(), path + 2, NULL)
                                      : g_strdup(path);
}

/* Adds one setting to `draft`, unless `spec` has that key itself. The draft is then parsed again,
 * so that an error is known to belong to this line of the file. */
static bool apply(OxoSpec *draft, const OxoSpec *spec, const OxoSetting *setting, GError **error)
{
  static const char *const host_keys[] = {"dir",       "name",       "oxo",       "nodes",
                                          "threads",   "memory",     "move-time", "game-time",
                                          "increment", "transcript", "protocol",  NULL};
  g_autofree char *key = g_ascii_strdown(setting->key, -1);
  g_autofree char *host_key = g_strconcat("@", key, NULL);
  g_autofree char *value = expand_home(setting->value);
  g_autofree char *text = NULL;
  g_autoptr(OxoSpec) checked = NULL;
  g_auto(GStrv) args = NULL;

  if (g_str_equal(key, "path")) {
    g_free(draft->target);
    draft->target = g_steal_pointer(&value);
    if (!oxo_spec_has_path(draft))
      return OXO_THROW(error, BAD_BOT, "it must start with / or ~/");
  } else if (g_str_equal(key, "args")) {
    if (*value != '\0' && !g_shell_parse_argv(setting->value, NULL, &args, error))
      return false;
    for (char **arg = args; arg != NULL && *arg != NULL; arg++)
      add_default(draft->keys, spec->keys->len, "@arg", *arg);
  } else if (g_str_has_prefix(key, "env.")) {
    g_autofree char *variable = g_strconcat("@env=", setting->key + strlen("env."), NULL);

    add_default(draft->keys, spec->keys->len, variable, value);
  } else if (g_str_has_prefix(key, "info.")) {
    add_default(draft->options, spec->options->len, setting->key + strlen("info."), setting->value);
  } else if (g_strv_contains(host_keys, key)) {
    add_default(draft->keys, spec->keys->len, host_key, value);
  } else {
    g_autofree char *known = g_strjoinv(", ", (char **) host_keys);

    return OXO_THROW(error, BAD_BOT, "an engine's keys are path, args, info.KEY, env.NAME, %s",
                     known);
  }
  text = oxo_spec_format(draft, draft->target);
  checked = oxo_spec_parse(text, error);
  return checked != NULL;
}

OxoSpec *oxo_settings_engine(const OxoSettings *settings, const OxoSpec *spec, GError **error)
{
  const OxoGroup *group = oxo_settings_find(settings, true, spec->target);
  g_autofree char *given = oxo_spec_format(spec, spec->target);
  g_autoptr(OxoSpec) draft = oxo_spec_parse(given, error);
  g_autofree char *whole = NULL;

  if (draft == NULL)
    return NULL;
  if (group == NULL)
    return OXO_THROW_NULL(
        error, BAD_BOT, "There is no engine '%s': give its absolute path, or add [engine %s] to %s",
        spec->target, spec->target, settings->path);
  for (unsigned i = 0; i < group->settings->len; i++) {
    const OxoSetting *setting = &g_array_index(group->settings, OxoSetting, i);
    g_autoptr(GError) cause = NULL;

    if (!apply(draft, spec, setting, &cause))
      return OXO_THROW_NULL(error, BAD_BOT, "%s:%u: %s: %s", settings->path, setting->line,
                            setting->key, cause->message);
  }
  if (!oxo_spec_has_path(draft))
    return OXO_THROW_NULL(error, BAD_BOT, "%s:%u: [engine %s] needs a path", settings->path,
                          group->line, group->name);
  whole = oxo_spec_format(draft, draft->target);
  return oxo_spec_parse(whole, error);
}

OxoSpec *oxo_settings_engine_named(const OxoSettings *settings, const char *name, GError **error)
{
  g_autofree char *text = g_strconcat("engine:", name, NULL);
  g_autoptr(OxoSpec) spec = oxo_spec_parse(text, error);

  if (spec == NULL)
    return NULL;
  return oxo_settings_engine(settings, spec, error);
}

/* "key=value", with the key spelt as the plugin declares it. */
static char *spell(const OxoSetting *setting, GVariant *declared)
{
  const char *key = oxo_plugin_options_spell_key(declared, setting->key);

  return g_strconcat(key, "=", setting->value, NULL);
}

GArray *oxo_settings_listener(const OxoSettings *settings, const char *name, const char *plugin,
                              GVariant *declared, bool *enabled, GError **error)
{
  const OxoGroup *group = oxo_settings_find(settings, false, name);
  g_autoptr(GPtrArray) given = g_ptr_array_new_with_free_func(g_free);
  g_auto(OxoOptionFiles) files = {0};

  for (unsigned i = 0; group != NULL && i < group->settings->len; i++) {
    const OxoSetting *setting = &g_array_index(group->settings, OxoSetting, i);
    g_autoptr(GArray) so_far = NULL;
    g_autoptr(GError) cause = NULL;

    if (g_ascii_strcasecmp(setting->key, "enabled") != 0) {
      g_ptr_array_add(given, spell(setting, declared));
      so_far = oxo_plugin_options_parse(declared, given, NULL, &cause);
    } else if (!oxo_text_parse_boolean(setting->value, enabled)) {
      oxo_error_set(&cause, OXO_ERROR_INVALID_ARGS, "enabled must be true or false, not '%s'",
                    OXO_EXCERPT(setting->value));
    }
    if (cause != NULL)
      return OXO_THROW_NULL(error, INVALID_ARGS, "%s:%u: [listener %s]: %s", settings->path,
                            setting->line, name, cause->message);
  }
  if (*enabled && !oxo_option_files_find(&files, declared, given, plugin, NULL, error))
    return NULL;
  return oxo_plugin_options_parse(declared, *enabled ? files.options : given, NULL, error);
}
