#include "oxoctl/players.h"

#include "common/bot.h"
#include "common/dict.h"
#include "common/text.h"
#include "oxoctl/duration.h"
#include "oxoctl/fail.h"
#include "oxoctl/manager.h"
#include "oxoctl/path.h"
#include "oxoctl/typed-bot.h"

static const char *const path_options[] = {"@dir", "@data", "@transcript", NULL};
static const char *const time_options[] = {"@move-time", "@game-time", "@increment", NULL};

static bool is_file(const char *path)
{
  return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

static void append_escaped(GString *spec, const char *text)
{
  for (; *text != '\0'; text++) {
    if (*text == ',')
      g_string_append_c(spec, ',');
    g_string_append_c(spec, *text);
  }
}

/* Returns one part, unescaped, and moves `rest` to the comma or the end that follows it. */
static char *take_part(const char **rest)
{
  GString *part = g_string_new(NULL);
  const char *p = *rest;

  for (; *p != '\0'; p++) {
    if (p[0] == ',' && p[1] != ',')
      break;
    if (p[0] == ',')
      p++;
    g_string_append_c(part, *p);
  }
  *rest = p;
  return g_string_free(part, FALSE);
}

/* As take_part(). But a file may be named as the shell completes it, with its commas single, so the
 * longest run of parts that names a file comes first. */
static char *take_target(const char **rest)
{
  for (const char *end = *rest + strlen(*rest); end > *rest; end--) {
    g_autofree char *path = NULL;

    if (*end != '\0' && *end != ',')
      continue;
    path = g_strndup(*rest, (gsize) (end - *rest));
    if (strchr(path, ',') != NULL && is_file(path)) {
      *rest = end;
      return g_steal_pointer(&path);
    }
  }
  return take_part(rest);
}

/* Makes a path absolute, and a time milliseconds. A bad time is left for the daemon to refuse. */
static char *convert_option(const char *option)
{
  const char *equals = strchr(option, '=');
  g_autofree char *key = NULL;
  uint64_t milliseconds;

  if (equals == NULL)
    return g_strdup(option);
  key = g_strndup(option, (gsize) (equals - option));
  if (g_strv_contains(path_options, key)) {
    g_autofree char *path = path_make_absolute(equals + 1);

    return g_strconcat(key, "=", path, NULL);
  }
  if (!g_strv_contains(time_options, key))
    return g_strdup(option);
  if (!duration_parse(key, equals + 1, &milliseconds, NULL))
    return g_strdup(option);
  duration_warn_if_tiny(key, equals + 1);
  return g_strdup_printf("%s=" U64, key, milliseconds);
}

/* The prefix of what the daemon knows by this name; or NULL. With no daemon to ask, a bare
 * word is taken to be a bot's. */
static const char *installed_prefix(Ctl *ctl, const TypedBot *bot)
{
  g_autoptr(GVariant) plugins = manager_list_plugins(ctl, NULL);
  g_autoptr(GVariant) plugin = manager_find_plugin(plugins, bot->target);

  /* A program here may well be called after the game that it plays. */
  if (plugin != NULL && (!g_str_equal(dict_text(plugin, "kind"), "game") || !is_file(bot->target)))
    return g_str_equal(dict_text(plugin, "kind"), "engine") ? BOT_ENGINE_PREFIX : BOT_PLUGIN_PREFIX;
  if (g_str_equal(bot->target, "best"))
    return BOT_PLUGIN_PREFIX;
  if (plugins == NULL && bot->options->len == 0 && !is_file(bot->target))
    return BOT_PLUGIN_PREFIX;
  return NULL;
}

/* Decides what the target is, and rewrites it to suit. A bare word is an installed bot or a named
 * engine; else a file here; else a program on PATH. Returns the prefix, which is `given` if that is
 * not NULL. */
static const char *settle_target(Ctl *ctl, TypedBot *bot, const char *given)
{
  bool is_word = strpbrk(bot->target, "/. ") == NULL;
  bool may_be_engine = g_strcmp0(given, BOT_PLUGIN_PREFIX) != 0;
  const char *prefix = given;
  g_autofree char *typed = NULL;

  if (is_word && may_be_engine) {
    const char *installed = installed_prefix(ctl, bot);

    if (installed != NULL)
      return given != NULL ? given : installed;
  }
  if (may_be_engine) {
    if (typed_bot_take_as_command(bot))
      return BOT_ENGINE_PREFIX;
  }
  /* An unknown name goes to the daemon, whose refusal says which there are. */
  if (is_word && given != NULL)
    return given;
  if (is_word && !is_file(bot->target))
    return BOT_PLUGIN_PREFIX;

  if (prefix == NULL)
    prefix = g_str_has_suffix(bot->target, ".so") ? BOT_PLUGIN_PREFIX : BOT_ENGINE_PREFIX;
  typed = bot->target;
  bot->target = path_make_absolute(typed);
  if (g_str_equal(prefix, BOT_ENGINE_PREFIX))
    typed_bot_settle_script(bot);
  return prefix;
}

static char *write_spec(const char *prefix, const TypedBot *bot)
{
  GString *spec = g_string_new(prefix);

  append_escaped(spec, bot->target);
  for (unsigned i = 0; i < bot->options->len; i++) {
    g_autofree char *option = convert_option(bot->options->pdata[i]);

    g_string_append_c(spec, ',');
    append_escaped(spec, option);
  }
  return g_string_free(spec, FALSE);
}

char *players_spec(Ctl *ctl, const char *text, bool must_be_bot)
{
  const char *prefix = bot_prefix(text);
  const char *rest = text + (prefix != NULL ? strlen(prefix) : 0);
  g_auto(TypedBot) bot = {0};

  if (prefix == NULL && !must_be_bot)
    return g_strdup(text);
  bot.target = take_target(&rest);
  bot.options = g_ptr_array_new_with_free_func(g_free);
  while (*rest == ',') {
    char *option;

    rest++;
    option = take_part(&rest);
    g_ptr_array_add(bot.options, option);
  }

  prefix = settle_target(ctl, &bot, prefix);
  if (g_str_equal(prefix, BOT_PLUGIN_PREFIX))
    typed_bot_settle_plugin_files(&bot);
  return write_spec(prefix, &bot);
}

char **players_bot_specs(Ctl *ctl, char **texts)
{
  char **specs = g_new0(char *, g_strv_length(texts) + 1);

  for (unsigned i = 0; texts[i] != NULL; i++)
    specs[i] = players_spec(ctl, texts[i], true);
  return specs;
}

static char *installed_path(Ctl *ctl, const char *name, GError **error)
{
  g_autoptr(GVariant) plugins = manager_list_plugins(ctl, error);
  g_autoptr(GVariant) plugin = manager_find_plugin(plugins, name);

  if (plugins == NULL)
    return NULL;
  if (plugin == NULL)
    return FAIL_NULL(error, REFUSED, "'%s' is neither a file nor in `oxoctl plugins`", name);
  if (dict_has(plugin, "error") && *dict_text(plugin, "path") == '\0')
    return FAIL_NULL(error, REFUSED, "%s", dict_text(plugin, "error"));
  return g_strdup(dict_text(plugin, "path"));
}

char *players_trial_spec(Ctl *ctl, const char *text, GError **error)
{
  g_autofree char *spec = players_spec(ctl, text, true);
  const char *prefix = bot_prefix(spec);
  g_autofree char *target = NULL;
  g_autofree char *path = NULL;
  const char *rest;
  GString *with_path;

  g_assert(prefix != NULL);
  rest = spec + strlen(prefix);
  target = take_part(&rest);
  if (g_path_is_absolute(target)) {
    if (!g_file_test(target, G_FILE_TEST_EXISTS))
      return FAIL_NULL(error, REFUSED, "There is no file %s", target);
    return g_steal_pointer(&spec);
  }

  path = installed_path(ctl, target, error);
  if (path == NULL)
    return NULL;
  with_path = g_string_new(prefix);
  append_escaped(with_path, path);
  g_string_append(with_path, rest);
  return g_string_free(with_path, FALSE);
}
