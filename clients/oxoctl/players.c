#include "oxoctl/typed-bot.h"
#include "oxoctl/ui/print.h"

GVariant *manager_list_plugins(Ctl *ctl, GError **error)
{
  return bus_call_one(ctl, OBJECT_PATH_ROOT, "Manager.ListPlugins", NULL, error);
}

GVariant *dict_find_named(GVariant *plugins, const char *name)
{
  for (size_t i = 0; plugins != NULL && i < g_variant_n_children(plugins); i++) {
    g_autoptr(GVariant) plugin = g_variant_get_child_value(plugins, i);

    if (g_str_equal(dict_text(plugin, "name"), name))
      return g_steal_pointer(&plugin);
  }
  return NULL;
}

static void append_escaped(GString *spec, const char *text)
{
  for (; *text != '\0'; text++)
    g_string_append_len(spec, *text == ',' ? ",," : text, *text == ',' ? 2 : 1);
}

/* The text up to the next single comma, where two stand for one. */
static char *take_part(const char **rest)
{
  GString *part = g_string_new(NULL);
  const char *p = *rest;

  for (; *p != '\0' && (*p != ',' || p[1] == ','); p += *p == ',' ? 2 : 1)
    g_string_append_c(part, *p);
  *rest = p;
  return g_string_free(part, FALSE);
}

/* A file that is there may be named as the shell completes it, with its commas single. */
static char *take_target(const char **rest)
{
  for (const char *end = *rest + strlen(*rest); end > *rest; end--) {
    g_autofree char *path =
        *end == '\0' || *end == ',' ? g_strndup(*rest, (gsize) (end - *rest)) : NULL;

    if (path != NULL && strchr(path, ',') != NULL && g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
      *rest = end;
      return g_steal_pointer(&path);
    }
  }
  return take_part(rest);
}

static char *absolute_path(const char *path)
{
  g_autofree char *expanded = path_expand_home(path);

  return g_canonicalize_filename(expanded, NULL);
}

/* The daemon has no units, and another working folder. */
static void append_option(GString *spec, const char *option)
{
  const char *value = strchrnul(option, '=');
  g_autofree char *key = g_strndup(option, (gsize) (value - option));
  g_autofree char *converted = NULL;
  uint64_t time;

  if (*value++ != '\0' && g_strv_contains((const char *[]){"@dir", "@transcript", NULL}, key)) {
    g_autofree char *path = absolute_path(value);

    converted = g_strconcat(key, "=", path, NULL);
  } else if (value[-1] != '\0' &&
             g_strv_contains((const char *[]){"@move-time", "@game-time", "@increment", NULL},
                             key) &&
             duration_parse(key, value, &time, NULL)) {
    duration_warn_if_tiny(key, value);
    converted = g_strdup_printf("%s=" U64, key, time);
  }
  g_string_append_c(spec, ',');
  append_escaped(spec, converted != NULL ? converted : option);
}

/* What the daemon knows by this name: "bot:" or "engine:"; or NULL. With no daemon to ask, a bare
 * word is taken to be a bot's. */
static const char *installed_prefix(Ctl *ctl, const TypedBot *bot)
{
  g_autoptr(GVariant) plugins = manager_list_plugins(ctl, NULL);
  g_autoptr(GVariant) plugin = dict_find_named(plugins, bot->target);

  if (plugin != NULL)
    return g_str_equal(dict_text(plugin, "kind"), "engine") ? "engine:" : "bot:";
  if (g_str_equal(bot->target, "best"))
    return "bot:";
  if (plugins == NULL && bot->options->len == 0 &&
      !g_file_test(bot->target, G_FILE_TEST_IS_REGULAR))
    return "bot:";
  return NULL;
}

/* A bare word is an installed bot or a named engine; else a file here; else a program on PATH.
 * Returns the prefix, which is `given` if that is not NULL. */
static const char *find_target(Ctl *ctl, TypedBot *bot, const char *given)
{
  bool is_word = strpbrk(bot->target, "/. ") == NULL;
  bool may_be_engine = g_strcmp0(given, "bot:") != 0;
  const char *installed = is_word && may_be_engine ? installed_prefix(ctl, bot) : NULL;
  const char *prefix = g_str_has_suffix(bot->target, ".so") ? "bot:" : "engine:";
  g_autofree char *typed = NULL;

  if (installed != NULL)
    return given != NULL ? given : installed;
  if (may_be_engine && typed_bot_take_as_command(bot))
    return "engine:";
  if (is_word && (given != NULL || !g_file_test(bot->target, G_FILE_TEST_IS_REGULAR)))
    return given != NULL ? given : "bot:"; /* the daemon says which there are */

  typed = bot->target;
  bot->target = absolute_path(typed);
  prefix = given != NULL ? given : prefix;
  if (g_str_equal(prefix, "engine:"))
    typed_bot_settle_script(bot);
  return prefix;
}

const char *bot_prefix(const char *text)
{
  if (g_str_has_prefix(text, "bot:"))
    return "bot:";
  return g_str_has_prefix(text, "engine:") ? "engine:" : NULL;
}

char *players_spec(Ctl *ctl, const char *text, bool must_be_bot)
{
  g_autoptr(GPtrArray) options = g_ptr_array_new_with_free_func(g_free);
  const char *prefix = bot_prefix(text);
  const char *rest = text + (prefix != NULL ? strlen(prefix) : 0);
  TypedBot bot = {.options = options};
  GString *spec;

  if (prefix == NULL && !must_be_bot)
    return g_strdup(text);
  bot.target = take_target(&rest);
  while (*rest++ == ',')
    g_ptr_array_add(options, take_part(&rest));
  prefix = find_target(ctl, &bot, prefix);
  if (g_str_equal(prefix, "bot:"))
    typed_bot_settle_plugin_files(&bot);

  spec = g_string_new(prefix);
  append_escaped(spec, bot.target);
  for (unsigned i = 0; i < options->len; i++)
    append_option(spec, options->pdata[i]);
  g_free(bot.target);
  return g_string_free(spec, FALSE);
}

char *players_trial_spec(Ctl *ctl, const char *text, GError **error)
{
  g_autofree char *spec = players_spec(ctl, text, true);
  const char *target = strchr(spec, ':') + 1, *rest = target;
  g_autofree char *name = take_part(&rest);
  g_autoptr(GVariant) plugins = NULL;
  g_autoptr(GVariant) plugin = NULL;
  GString *whole;

  if (*name == '/')
    return g_file_test(name, G_FILE_TEST_EXISTS)
               ? g_steal_pointer(&spec)
               : FAIL_NULL(error, REFUSED, "There is no file %s", name);
  if ((plugins = manager_list_plugins(ctl, error)) == NULL)
    return NULL;
  if ((plugin = dict_find_named(plugins, name)) == NULL)
    return FAIL_NULL(error, REFUSED, "'%s' is neither a file nor in `oxoctl plugins`", name);
  if (dict_has(plugin, "error") && *dict_text(plugin, "path") == '\0')
    return FAIL_NULL(error, REFUSED, "%s", dict_text(plugin, "error"));
  whole = g_string_new_len(spec, target - spec);
  append_escaped(whole, dict_text(plugin, "path"));
  return g_string_free(g_string_append(whole, rest), FALSE);
}
