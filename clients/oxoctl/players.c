#include "print.h"

GVariant *list_plugins(Ctl *ctl, GError **error)
{
  return call_one(ctl, ROOT, "Manager.ListPlugins", NULL, error);
}

GVariant *find_named(GVariant *plugins, const char *name)
{
  for (size_t i = 0; plugins != NULL && i < g_variant_n_children(plugins); i++) {
    g_autoptr(GVariant) plugin = g_variant_get_child_value(plugins, i);

    if (g_str_equal(text_of(plugin, "name"), name))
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
  g_autofree char *expanded = expand_home(path);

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
             parse_time(key, value, &time, NULL)) {
    converted = g_strdup_printf("%s=" U64, key, time);
  }
  g_string_append_c(spec, ',');
  append_escaped(spec, converted != NULL ? converted : option);
}

/* A bare word is an installed bot, else an engine from the settings, else a file here. */
static const char *guess_prefix(Ctl *ctl, const char *target, bool *is_path)
{
  g_autoptr(GVariant) plugins = *is_path ? NULL : list_plugins(ctl, NULL);
  g_autoptr(GVariant) plugin = find_named(plugins, target);

  *is_path |=
      plugin == NULL && !g_str_equal(target, "best") && g_file_test(target, G_FILE_TEST_IS_REGULAR);
  if (*is_path)
    return g_str_has_suffix(target, ".so") ? "bot:" : "engine:";
  return plugin != NULL && g_str_equal(text_of(plugin, "kind"), "engine") ? "engine:" : "bot:";
}

const char *bot_prefix(const char *text)
{
  if (g_str_has_prefix(text, "bot:"))
    return "bot:";
  return g_str_has_prefix(text, "engine:") ? "engine:" : NULL;
}

char *player_spec(Ctl *ctl, const char *text, bool must_be_bot)
{
  const char *prefix = bot_prefix(text);
  const char *rest = text + (prefix != NULL ? strlen(prefix) : 0);
  g_autofree char *target = NULL;
  g_autofree char *absolute = NULL;
  bool is_path;
  GString *spec;

  if (prefix == NULL && !must_be_bot)
    return g_strdup(text);
  target = take_target(&rest);
  is_path = strpbrk(target, "/.") != NULL;
  spec = g_string_new(prefix != NULL ? prefix : guess_prefix(ctl, target, &is_path));
  append_escaped(spec, is_path ? absolute = absolute_path(target) : target);
  while (*rest++ == ',') {
    g_autofree char *option = take_part(&rest);

    append_option(spec, option);
  }
  return g_string_free(spec, FALSE);
}

char *trial_spec(Ctl *ctl, const char *text, GError **error)
{
  g_autofree char *spec = player_spec(ctl, text, true);
  const char *target = strchr(spec, ':') + 1, *rest = target;
  g_autofree char *name = take_part(&rest);
  g_autoptr(GVariant) plugins = NULL;
  g_autoptr(GVariant) plugin = NULL;
  GString *whole;

  if (*name == '/')
    return g_file_test(name, G_FILE_TEST_EXISTS)
               ? g_steal_pointer(&spec)
               : FAIL_NULL(error, REFUSED, "There is no file %s", name);
  if ((plugins = list_plugins(ctl, error)) == NULL)
    return NULL;
  if ((plugin = find_named(plugins, name)) == NULL)
    return FAIL_NULL(error, REFUSED, "'%s' is neither a file nor in `oxoctl plugins`", name);
  if (holds(plugin, "error") && *text_of(plugin, "path") == '\0')
    return FAIL_NULL(error, REFUSED, "%s", text_of(plugin, "error"));
  whole = g_string_new_len(spec, target - spec);
  append_escaped(whole, text_of(plugin, "path"));
  return g_string_free(g_string_append(whole, rest), FALSE);
}
