#include "host/settings.h"

#include "host/paths.h"
#include "rules/descriptor.h"
#include "rules/error.h"
#include "rules/text.h"

#include <sys/stat.h>

#define MAX_SIZE (1 << 20)
#define MAX_ITEMS 1000 /* groups, keys in a group, and problems */

static void clear_setting(void *data)
{
  OxoSetting *setting = data;

  g_free(setting->key);
  g_free(setting->value);
}

static void free_group(void *data)
{
  OxoGroup *group = data;

  g_free(group->name);
  g_array_unref(group->settings);
  g_free(group);
}

static void complain(OxoSettings *settings, unsigned line, const char *text, const char *cause)
{
  g_autofree char *shown = oxo_text_printable(text, -1, 60);

  if (settings->problems->len < MAX_ITEMS)
    g_ptr_array_add(settings->problems,
                    g_strdup_printf("%s:%u: '%s' %s", settings->path, line, shown, cause));
}

const OxoGroup *oxo_settings_find(const OxoSettings *settings, bool engine, const char *name)
{
  for (unsigned i = 0; i < settings->groups->len; i++) {
    const OxoGroup *group = settings->groups->pdata[i];

    if (group->engine == engine && g_ascii_strcasecmp(group->name, name) == 0)
      return group;
  }
  return NULL;
}

/* Like g_strstrip(), and for the no-break spaces too that come with text from a web page. */
static char *trim(char *text)
{
  char *end = text + strlen(text);

  while (g_unichar_isspace(g_utf8_get_char(text)))
    text = g_utf8_next_char(text);
  while (end > text && g_unichar_isspace(g_utf8_get_char(g_utf8_prev_char(end))))
    end = g_utf8_prev_char(end);
  *end = '\0';
  return text;
}

/* A comment after other text has a blank on each side of its mark, and is outside quotes. */
static char *drop_comment(char *line)
{
  for (char *p = line; *p != '\0'; p++) {
    char *closing = *p == '"' || *p == '\'' ? strchr(p + 1, *p) : NULL;

    if (p == line || g_ascii_isalnum(p[-1]))
      continue;
    if (closing != NULL) {
      p = closing;
    } else if (strchr("#;", *p) != NULL && g_ascii_isspace(p[-1]) && strchr(" \t", p[1]) != NULL) {
      *p = '\0';
      break;
    }
  }
  return trim(line);
}

static char *unquote(char *value)
{
  char *closing = *value == '"' || *value == '\'' ? strchr(value + 1, *value) : NULL;

  if (closing == NULL || closing[1] != '\0')
    return value;
  *closing = '\0';
  return value + 1;
}

static OxoGroup *parse_heading(OxoSettings *settings, unsigned number, const char *line)
{
  g_autofree char *kind = g_strstrip(g_strndup(line + 1, strcspn(line + 1, "]")));
  char *name = kind + strcspn(kind, " \t");
  OxoGroup *group;
  bool engine;

  if (*name != '\0')
    *name++ = '\0';
  engine = g_ascii_strcasecmp(kind, "engine") == 0;
  if (!g_str_has_suffix(line, "]") || (!engine && g_ascii_strcasecmp(kind, "listener") != 0)) {
    complain(settings, number, line, "is neither [listener NAME] nor [engine NAME]");
    return NULL;
  }
  if (!oxo_text_is_word(g_strchug(name))) {
    complain(settings, number, line, "needs a name of 1 to 64 ASCII letters, digits, '-' and '_'");
    return NULL;
  }
  if (oxo_settings_find(settings, engine, name) != NULL || settings->groups->len == MAX_ITEMS) {
    complain(settings, number, line, "is there twice, or is the 1001st group");
    return NULL;
  }

  group = g_new(OxoGroup, 1);
  *group =
      (OxoGroup){engine, g_strdup(name), number, g_array_new(FALSE, FALSE, sizeof(OxoSetting))};
  g_array_set_clear_func(group->settings, clear_setting);
  g_ptr_array_add(settings->groups, group);
  return group;
}

static void parse_setting(OxoSettings *settings, OxoGroup *group, unsigned number, char *line)
{
  char *value = strchr(line, '=');
  bool repeated;

  if (value == NULL || group == NULL) {
    complain(settings, number, line, value == NULL ? "is not key=value" : "is in no group");
    return;
  }
  *value++ = '\0';
  line = trim(line);
  value = trim(value);
  if (g_ascii_strcasecmp(line, "args") != 0) /* there, quotes are the shell's */
    value = unquote(value);
  repeated = group->settings->len == MAX_ITEMS;
  for (unsigned i = 0; i < group->settings->len; i++)
    repeated |= g_ascii_strcasecmp(g_array_index(group->settings, OxoSetting, i).key, line) == 0;
  if (repeated)
    complain(settings, number, line, "is set twice, or is its group's 1001st key");
  else
    g_array_append_vals(group->settings, &(OxoSetting){g_strdup(line), g_strdup(value), number}, 1);
}

/* UTF-8, from that, UTF-16 with its mark, or else Latin-1. */
static char *decode(const char *data, size_t size)
{
  bool wide = size >= 2 && (memcmp(data, "\xff\xfe", 2) == 0 || memcmp(data, "\xfe\xff", 2) == 0);
  char *text = NULL;

  if (!g_utf8_validate_len(data, size, NULL))
    text =
        g_convert(data, (gssize) size, "UTF-8", wide ? "UTF-16" : "ISO-8859-1", NULL, NULL, NULL);
  return text != NULL ? text : g_utf8_make_valid(data, (gssize) size);
}

OxoSettings *oxo_settings_parse(const char *path, const char *data, size_t size)
{
  OxoSettings *settings = g_new(OxoSettings, 1);
  g_autofree char *text = decode(data, size);
  g_auto(GStrv) lines = g_strsplit(text + (g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0),
                                   strchr(text, '\n') != NULL ? "\n" : "\r", -1);
  OxoGroup *group = NULL;
  bool refused = false; /* the last heading was, so its keys need no complaints of their own */

  *settings = (OxoSettings){g_strdup(path), g_ptr_array_new_with_free_func(free_group),
                            g_ptr_array_new_with_free_func(g_free)};
  for (unsigned i = 0; lines[i] != NULL; i++) {
    char *line = drop_comment(trim(lines[i]));

    if (*line == '[')
      refused = (group = parse_heading(settings, i + 1, line)) == NULL;
    else if (strchr("#;", *line) == NULL && !refused)
      parse_setting(settings, group, i + 1, line);
  }
  return settings;
}

OxoSettings *oxo_settings_load(void)
{
  g_autofree char *path = oxo_path_settings();
  g_autoptr(GError) error = NULL;
  g_autofree char *data = NULL;
  OxoSettings *settings;
  struct stat info;
  size_t size = 0;

  if (stat(path, &info) == 0 && (S_ISFIFO(info.st_mode) || info.st_size > MAX_SIZE))
    oxo_error_set(&error, OXO_ERROR_LIMIT_EXCEEDED, "%s must be a file of at most 1 MiB", path);
  else if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
    g_file_get_contents(path, &data, &size, &error);
  settings = oxo_settings_parse(path, data != NULL ? data : "", size);
  if (error != NULL)
    g_ptr_array_add(settings->problems, g_strdup(error->message));
  return settings;
}

void oxo_settings_free(OxoSettings *settings)
{
  g_free(settings->path);
  g_ptr_array_unref(settings->groups);
  g_ptr_array_unref(settings->problems);
  g_free(settings);
}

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

static bool apply(OxoPlayer *draft, const OxoPlayer *player, const OxoSetting *setting,
                  GError **error)
{
  static const char *const host_keys[] = {"dir",       "name",       "oxo",       "nodes",
                                          "threads",   "memory",     "move-time", "game-time",
                                          "increment", "transcript", NULL};
  g_autofree char *key = g_ascii_strdown(setting->key, -1);
  g_autofree char *host_key = g_strconcat("@", key, NULL);
  g_autofree char *value = expand_home(setting->value);
  g_autofree char *text = NULL;
  g_autoptr(OxoPlayer) trial = NULL;
  g_auto(GStrv) args = NULL;

  if (g_str_equal(key, "path")) {
    g_free(draft->target);
    draft->target = g_steal_pointer(&value);
    if (!oxo_player_has_path(draft))
      return OXO_THROW(error, BAD_BOT, "it must start with / or ~/");
  } else if (g_str_equal(key, "args")) {
    if (*value != '\0' && !g_shell_parse_argv(setting->value, NULL, &args, error))
      return false;
    for (char **arg = args; arg != NULL && *arg != NULL; arg++)
      add_default(draft->keys, player->keys->len, "@arg", *arg);
  } else if (g_str_has_prefix(key, "info.")) {
    add_default(draft->options, player->options->len, setting->key + strlen("info."),
                setting->value);
  } else if (g_strv_contains(host_keys, key)) {
    add_default(draft->keys, player->keys->len, host_key, value);
  } else {
    g_autofree char *known = g_strjoinv(", ", (char **) host_keys);

    return OXO_THROW(error, BAD_BOT, "an engine's keys are path, args, info.KEY, %s", known);
  }
  text = oxo_player_format(draft, draft->target);
  return (trial = oxo_player_parse(text, error)) != NULL;
}

OxoPlayer *oxo_settings_engine(const OxoSettings *settings, const OxoPlayer *player, GError **error)
{
  const OxoGroup *group = oxo_settings_find(settings, true, player->target);
  g_autofree char *given = oxo_player_format(player, player->target);
  g_autoptr(OxoPlayer) draft = oxo_player_parse(given, error);
  g_autofree char *whole = NULL;

  if (draft == NULL)
    return NULL;
  if (group == NULL)
    return OXO_THROW_NULL(
        error, BAD_BOT, "There is no engine '%s': give its absolute path, or add [engine %s] to %s",
        player->target, player->target, settings->path);
  for (unsigned i = 0; i < group->settings->len; i++) {
    const OxoSetting *setting = &g_array_index(group->settings, OxoSetting, i);
    g_autoptr(GError) cause = NULL;

    if (!apply(draft, player, setting, &cause))
      return OXO_THROW_NULL(error, BAD_BOT, "%s:%u: %s: %s", settings->path, setting->line,
                            setting->key, cause->message);
  }
  if (!oxo_player_has_path(draft))
    return OXO_THROW_NULL(error, BAD_BOT, "%s:%u: [engine %s] needs a path", settings->path,
                          group->line, group->name);
  whole = oxo_player_format(draft, draft->target);
  return oxo_player_parse(whole, error);
}

OxoPlayer *oxo_settings_engine_named(const OxoSettings *settings, const char *name, GError **error)
{
  g_autofree char *spec = g_strconcat("engine:", name, NULL);
  g_autoptr(OxoPlayer) player = oxo_player_parse(spec, error);

  return player != NULL ? oxo_settings_engine(settings, player, error) : NULL;
}

/* "key=value", with the key spelt as the plugin declares it. */
static char *spell(const OxoSetting *setting, GVariant *declared)
{
  const char *key = setting->key, *name;

  for (size_t i = 0; i < g_variant_n_children(declared); i++) {
    g_variant_get_child(declared, i, "(&su&sdd&s)", &name, NULL, NULL, NULL, NULL, NULL);
    if (g_ascii_strcasecmp(name, key) == 0)
      key = name;
  }
  return g_strconcat(key, "=", setting->value, NULL);
}

GArray *oxo_settings_listener(const OxoSettings *settings, const char *name, GVariant *declared,
                              bool *enabled, GError **error)
{
  const OxoGroup *group = oxo_settings_find(settings, false, name);
  g_autoptr(GPtrArray) given = g_ptr_array_new_with_free_func(g_free);

  for (unsigned i = 0; group != NULL && i < group->settings->len; i++) {
    const OxoSetting *setting = &g_array_index(group->settings, OxoSetting, i);
    g_autoptr(GArray) so_far = NULL;
    g_autoptr(GError) cause = NULL;

    if (g_ascii_strcasecmp(setting->key, "enabled") != 0) {
      g_ptr_array_add(given, spell(setting, declared));
      so_far = oxo_values_parse(declared, given, NULL, &cause);
    } else if (!oxo_text_parse_boolean(setting->value, enabled)) {
      oxo_error_set(&cause, OXO_ERROR_INVALID_ARGS, "enabled must be true or false, not '%s'",
                    OXO_EXCERPT(setting->value));
    }
    if (cause != NULL)
      return OXO_THROW_NULL(error, INVALID_ARGS, "%s:%u: [listener %s]: %s", settings->path,
                            setting->line, name, cause->message);
  }
  return oxo_values_parse(declared, given, NULL, error);
}
