#include "config/spec.h"

#include "base/error.h"
#include "base/text.h"
#include "config/option-files.h"

#define MAX_SPEC 8192

const char *const oxo_isolations[] = {"shared", "process", "sandbox", NULL};

static const char *const prefixes[] = {[OXO_PLAYER_BOT] = "bot:", [OXO_PLAYER_ENGINE] = "engine:"};

static const struct {
  const char *key;
  uint64_t min, max;
  const char *unit;
} limits[OXO_N_LIMITS] = {
    [OXO_LIMIT_MOVE_TIME] = {.key = "@move-time", .max = OXO_MAX_TIME, .unit = "ms"},
    [OXO_LIMIT_GAME_TIME] = {.key = "@game-time", .max = OXO_MAX_TIME, .unit = "ms"},
    [OXO_LIMIT_INCREMENT] = {.key = "@increment", .max = OXO_MAX_TIME, .unit = "ms"},
    [OXO_LIMIT_MEMORY] = {.key = "@memory", .max = OXO_MAX_MEMORY, .unit = "MiB"},
    [OXO_LIMIT_NODES] = {.key = "@nodes", .max = G_MAXINT64},
    [OXO_LIMIT_THREADS] = {.key = "@threads", .min = 1, .max = 256},
};

/* The text up to the next single comma, where two stand for one. `*cursor` is NULL at the end. */
static char *next_part(const char **cursor)
{
  GString *part = g_string_new(NULL);
  const char *p = *cursor;

  for (; *p != '\0' && (*p != ',' || p[1] == ','); p += *p == ',' ? 2 : 1)
    g_string_append_c(part, *p);
  *cursor = *p == ',' ? p + 1 : NULL;
  return g_string_free(part, FALSE);
}

static bool set_path(const char *key, const char *value, const char **path, GError **error)
{
  if (!g_path_is_absolute(value))
    return OXO_THROW(error, INVALID_ARGS, "%s must be an absolute path, not '%s'", key, value);
  *path = value;
  return true;
}

static bool set_alias(OxoSpec *spec, const char *value, GError **error)
{
  if (*value == '\0')
    return OXO_THROW(error, INVALID_ARGS, "@name may not be empty");
  spec->alias = value;
  return oxo_text_check_name("@name", value, error);
}

static bool set_oxo(OxoSpec *spec, const char *value, GError **error)
{
  if (!oxo_text_parse_boolean(value, &spec->oxo))
    return OXO_THROW(error, INVALID_ARGS, "@oxo must be 1 or 0, not '%s'", OXO_EXCERPT(value));
  return true;
}

static bool set_protocol(OxoSpec *spec, const char *value, GError **error)
{
  if (g_ascii_strcasecmp(value, "codingame") == 0)
    spec->protocol = OXO_PROTOCOL_CODINGAME;
  else if (g_ascii_strcasecmp(value, "gomocup") != 0)
    return OXO_THROW(error, INVALID_ARGS, "@protocol must be gomocup or codingame, not '%s'",
                     OXO_EXCERPT(value));
  return true;
}

static bool set_isolation(OxoSpec *spec, const char *value, GError **error)
{
  spec->has_isolation = true;
  for (spec->isolation = 0; oxo_isolations[spec->isolation] != NULL; spec->isolation++)
    if (g_ascii_strcasecmp(value, oxo_isolations[spec->isolation]) == 0)
      return true;
  return OXO_THROW(error, INVALID_ARGS, "@isolation must be shared, process or sandbox, not '%s'",
                   OXO_EXCERPT(value));
}

static bool add_variable(OxoSpec *spec, const char *value, GError **error)
{
  size_t length = strspn(value, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");

  if (length == 0 || value[length] != '=')
    return OXO_THROW(error, INVALID_ARGS, "@env takes NAME=VALUE, as in @env=OMP_NUM_THREADS=1");
  g_ptr_array_add(spec->variables, (char *) value);
  return true;
}

/* `value` lives as long as the player. */
static bool set_host_key(OxoSpec *spec, const char *key, const char *value, GError **error)
{
  bool engine = spec->kind == OXO_PLAYER_ENGINE;

  for (int i = 0; i < OXO_N_LIMITS; i++)
    if (g_str_equal(key, limits[i].key))
      return oxo_text_parse_count(key, limits[i].unit, value, limits[i].min, limits[i].max,
                                  &spec->limits[i], error);

  if (g_str_equal(key, "@name"))
    return set_alias(spec, value, error);
  if (engine && g_str_equal(key, "@arg")) {
    g_ptr_array_add(spec->args, (char *) value);
    return true;
  }
  if (g_str_equal(key, "@env"))
    return add_variable(spec, value, error);
  if (g_str_equal(key, "@dir"))
    return set_path(key, value, &spec->dir, error);
  if (g_str_equal(key, "@data"))
    return set_path(key, value, &spec->data, error);
  if (g_str_equal(key, "@isolation"))
    return set_isolation(spec, value, error);
  if (engine && g_str_equal(key, "@transcript"))
    return set_path(key, value, &spec->transcript, error);
  if (engine && g_str_equal(key, "@oxo"))
    return set_oxo(spec, value, error);
  if (engine && g_str_equal(key, "@protocol"))
    return set_protocol(spec, value, error);
  return OXO_THROW(
      error, INVALID_ARGS,
      "Unknown key '%s': the host's keys are @name, @move-time, @game-time, @increment, "
      "@memory, @nodes, @threads, @isolation, @dir, @data and @env, and for an engine @arg, @oxo, "
      "@protocol and @transcript",
      OXO_EXCERPT(key));
}

/* Takes `part`. */
static bool add_option(OxoSpec *spec, char *part, GError **error)
{
  GPtrArray *list = part[0] == '@' ? spec->keys : spec->options;
  size_t length = strcspn(part, "=");
  g_autofree char *key = g_strndup(part, length);
  bool may_repeat = g_str_equal(key, "@arg") || g_str_equal(key, "@env");

  g_ptr_array_add(list, part);
  if (part[length] == '\0' || !oxo_text_is_word(key + (key[0] == '@')))
    return OXO_THROW(error, INVALID_ARGS,
                     "'%s' is not key=value: a comma starts an option, and ',,' is a comma itself",
                     OXO_EXCERPT(part));
  for (unsigned i = 0; i + 1 < list->len; i++)
    if (strncmp(list->pdata[i], part, length + 1) == 0 && !may_repeat)
      return OXO_THROW(error, INVALID_ARGS, "The option '%s' is given twice", key);

  if (list == spec->keys)
    return set_host_key(spec, key, part + length + 1, error);
  return true;
}

static bool parse_bot(OxoSpec *spec, const char *text, GError **error)
{
  const char *cursor = text + strlen(prefixes[spec->kind]);

  if (strnlen(text, MAX_SPEC + 1) > MAX_SPEC)
    return OXO_THROW(error, LIMIT_EXCEEDED, "A bot and its options may be at most %d bytes",
                     MAX_SPEC);
  if (!g_utf8_validate(text, -1, NULL))
    return OXO_THROW(error, INVALID_ARGS, "A bot's name and options must be UTF-8");
  for (const char *p = text; *p != '\0'; p = g_utf8_next_char(p))
    if (g_unichar_iscntrl(g_utf8_get_char(p)))
      return OXO_THROW(error, INVALID_ARGS,
                       "A bot's name and options may not hold control characters");

  spec->target = next_part(&cursor);
  if (!oxo_spec_has_path(spec) && !oxo_text_is_word(spec->target))
    return OXO_THROW(error, INVALID_ARGS, "'%.200s' is neither a bot's name nor an absolute path",
                     spec->target);
  while (cursor != NULL) {
    char *part = next_part(&cursor);

    if (!add_option(spec, g_strchug(part), error))
      return false;
  }
  return true;
}

OxoPlayerKind oxo_spec_kind(const char *text)
{
  for (OxoPlayerKind kind = OXO_PLAYER_BOT; kind <= OXO_PLAYER_ENGINE; kind++)
    if (g_str_has_prefix(text, prefixes[kind]))
      return kind;
  return *text == '\0' ? OXO_PLAYER_OPEN : OXO_PLAYER_PERSON;
}

OxoSpec *oxo_spec_parse(const char *text, GError **error)
{
  g_autoptr(OxoSpec) spec = g_new0(OxoSpec, 1);

  spec->options = g_ptr_array_new_null_terminated(0, g_free, TRUE);
  spec->keys = g_ptr_array_new_null_terminated(0, g_free, TRUE);
  spec->args = g_ptr_array_new_null_terminated(0, NULL, TRUE);
  spec->variables = g_ptr_array_new_null_terminated(0, NULL, TRUE);
  for (int i = 0; i < OXO_N_LIMITS; i++)
    spec->limits[i] = OXO_UNSET;

  spec->kind = oxo_spec_kind(text);
  if (oxo_spec_is_bot(spec)) {
    if (!parse_bot(spec, text, error))
      return NULL;
    return g_steal_pointer(&spec);
  }

  if (!oxo_text_check_name("A player's name", text, error))
    return NULL;
  spec->target = g_strdup(text);
  return g_steal_pointer(&spec);
}

void oxo_spec_free(OxoSpec *spec)
{
  if (spec == NULL)
    return;
  g_free(spec->target);
  g_ptr_array_unref(spec->options);
  g_ptr_array_unref(spec->keys);
  g_ptr_array_unref(spec->args);
  g_ptr_array_unref(spec->variables);
  g_free(spec);
}

static void drop_dir(OxoSpec *spec)
{
  spec->dir = NULL;
  for (unsigned i = spec->keys->len; i > 0; i--)
    if (g_ascii_strncasecmp(spec->keys->pdata[i - 1], "@dir=", strlen("@dir=")) == 0)
      g_ptr_array_remove_index(spec->keys, i - 1);
}

GPtrArray *oxo_spec_find_files(OxoSpec *spec, GVariant *declared, const char *plugin,
                               GError **error)
{
  g_auto(OxoOptionFiles) found = {0};

  if (!oxo_option_files_find(&found, declared, spec->options, plugin, spec->dir, error))
    return NULL;
  g_ptr_array_unref(spec->options);
  spec->options = g_steal_pointer(&found.options);
  if (found.has_used_dir)
    drop_dir(spec);
  return g_steal_pointer(&found.paths);
}

void oxo_spec_append_part(GString *text, const char *part)
{
  for (const char *p = part; *p != '\0'; p++) {
    if (*p == ',')
      g_string_append_c(text, ',');
    g_string_append_c(text, *p);
  }
}

static GString *format(const OxoSpec *spec, const char *target, const GPtrArray *first,
                       const GPtrArray *second)
{
  const GPtrArray *lists[] = {first, second};
  GString *text = g_string_new(prefixes[spec->kind]);

  oxo_spec_append_part(text, target);
  for (size_t l = 0; l < G_N_ELEMENTS(lists); l++) {
    for (unsigned i = 0; lists[l] != NULL && i < lists[l]->len; i++) {
      g_string_append_c(text, ',');
      oxo_spec_append_part(text, lists[l]->pdata[i]);
    }
  }
  return text;
}

char *oxo_spec_format(const OxoSpec *spec, const char *target)
{
  return g_string_free(format(spec, target, spec->options, spec->keys), FALSE);
}

char *oxo_spec_format_unnamed(const OxoSpec *spec, char **options)
{
  g_autoptr(GPtrArray) parts = g_ptr_array_new();

  for (; *options != NULL; options++)
    g_ptr_array_add(parts, *options);
  for (unsigned i = 0; i < spec->keys->len; i++)
    if (g_ascii_strncasecmp(spec->keys->pdata[i], "@name=", strlen("@name=")) != 0)
      g_ptr_array_add(parts, spec->keys->pdata[i]);
  return g_string_free(format(spec, spec->target, parts, NULL), FALSE);
}

char *oxo_spec_name(const OxoSpec *spec, const char *stem, const GPtrArray *options)
{
  if (spec->alias != NULL)
    return g_strconcat(prefixes[spec->kind], spec->alias, NULL);
  return g_string_free(format(spec, stem, options, NULL), FALSE);
}

OxoTimeControl oxo_spec_control(const OxoSpec *spec, OxoTimeControl control)
{
  control.move_time = oxo_spec_limit(spec, OXO_LIMIT_MOVE_TIME, control.move_time);
  control.game_time = oxo_spec_limit(spec, OXO_LIMIT_GAME_TIME, control.game_time);
  control.increment = oxo_spec_limit(spec, OXO_LIMIT_INCREMENT, control.increment);
  return control;
}

bool oxo_spec_needs_trust(const OxoSpec *spec)
{
  /* An engine writes where INFO folder tells it to. */
  for (unsigned i = 0; spec->kind == OXO_PLAYER_ENGINE && i < spec->options->len; i++)
    if (g_ascii_strncasecmp(spec->options->pdata[i], "folder=", strlen("folder=")) == 0)
      return true;
  return oxo_spec_has_path(spec) || spec->dir != NULL || spec->data != NULL ||
         spec->transcript != NULL || spec->args->len > 0 || spec->variables->len > 0;
}
