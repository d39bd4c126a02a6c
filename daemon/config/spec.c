#include "config/spec.h"

#include "base/error.h"
#include "base/text.h"

#define MAX_SPEC 8192

static const char *const prefixes[] = {[OXO_PLAYER_BOT] = "bot:", [OXO_PLAYER_ENGINE] = "engine:"};

static const struct {
  const char *key;
  uint64_t min, max;
  const char *unit;
} limits[OXO_N_LIMITS] = {
    {"@move-time", 0, OXO_MAX_TIME, "ms"},
    {"@game-time", 0, OXO_MAX_TIME, "ms"},
    {"@increment", 0, OXO_MAX_TIME, "ms"},
    {"@memory", 0, OXO_MAX_MEMORY, "MiB"},
    {"@nodes", 0, G_MAXINT64},
    {"@threads", 1, 256},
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
  *path = value;
  return g_path_is_absolute(value) ||
         OXO_THROW(error, INVALID_ARGS, "%s must be an absolute path, not '%s'", key, value);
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

  if (g_str_equal(key, "@name")) {
    spec->alias = value;
    return *value != '\0' ? oxo_text_check_name(key, value, error)
                          : OXO_THROW(error, INVALID_ARGS, "@name may not be empty");
  }
  if (engine && g_str_equal(key, "@arg")) {
    g_ptr_array_add(spec->args, (char *) value);
    return true;
  }
  if (g_str_equal(key, "@env"))
    return add_variable(spec, value, error);
  if (g_str_equal(key, "@dir"))
    return set_path(key, value, &spec->dir, error);
  if (engine && g_str_equal(key, "@transcript"))
    return set_path(key, value, &spec->transcript, error);
  if (engine && g_str_equal(key, "@oxo"))
    return oxo_text_parse_boolean(value, &spec->oxo) ||
           OXO_THROW(error, INVALID_ARGS, "@oxo must be 1 or 0, not '%s'", OXO_EXCERPT(value));

  return OXO_THROW(
      error, INVALID_ARGS,
      "Unknown key '%s': the host's keys are @name, @move-time, @game-time, @increment, "
      "@memory, @nodes, @threads, @dir and @env, and for an engine @arg, @oxo and @transcript",
      OXO_EXCERPT(key));
}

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

  return list == spec->options || set_host_key(spec, key, part + length + 1, error);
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
  while (cursor != NULL)
    if (!add_option(spec, g_strchug(next_part(&cursor)), error))
      return false;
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

  spec->options = g_ptr_array_new_with_free_func(g_free);
  spec->keys = g_ptr_array_new_with_free_func(g_free);
  spec->args = g_ptr_array_new();
  spec->variables = g_ptr_array_new();
  for (int i = 0; i < OXO_N_LIMITS; i++)
    spec->limits[i] = OXO_UNSET;

  spec->kind = oxo_spec_kind(text);
  if (oxo_spec_is_bot(spec))
    return parse_bot(spec, text, error) ? g_steal_pointer(&spec) : NULL;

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

void oxo_spec_append_part(GString *text, const char *part)
{
  for (const char *p = part; *p != '\0'; p++)
    g_string_append_len(text, *p == ',' ? ",," : p, *p == ',' ? 2 : 1);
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

char *oxo_spec_name(const OxoSpec *spec, const char *stem, const GPtrArray *options)
{
  if (spec->alias != NULL)
    return g_strconcat(prefixes[spec->kind], spec->alias, NULL);
  return g_string_free(format(spec, stem, options, NULL), FALSE);
}

void oxo_names_number(char **names, size_t n_names)
{
  g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);

  for (size_t i = 0; i < n_names; i++) {
    g_autofree char *plain = g_strdup(names[i]);

    for (unsigned n = 2; *plain != '\0' && g_hash_table_contains(taken, names[i]); n++) {
      g_free(names[i]);
      names[i] = g_strdup_printf("%s#%u", plain, n);
    }
    g_hash_table_add(taken, names[i]);
  }
}

bool oxo_spec_needs_trust(const OxoSpec *spec)
{
  /* An engine writes where INFO folder tells it to. */
  for (unsigned i = 0; spec->kind == OXO_PLAYER_ENGINE && i < spec->options->len; i++)
    if (g_ascii_strncasecmp(spec->options->pdata[i], "folder=", strlen("folder=")) == 0)
      return true;
  return oxo_spec_has_path(spec) || spec->dir != NULL || spec->transcript != NULL ||
         spec->args->len > 0 || spec->variables->len > 0;
}
