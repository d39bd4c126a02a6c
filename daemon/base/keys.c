#include "base/keys.h"

#include "base/error.h"
#include "base/text.h"

#define MEMBER(Type, base, key) G_STRUCT_MEMBER(Type, base, (key)->offset)

static uint64_t bit_of(const OxoKey *keys, const OxoKey *key)
{
  g_assert(key - keys < 64);
  return UINT64_C(1) << (key - keys);
}

static const OxoKey *find(const OxoKey *keys, unsigned scope, const char *name, GError **error)
{
  g_autoptr(GString) known = NULL;

  for (const OxoKey *key = keys; key->name != NULL; key++)
    if ((key->scope == 0 || (key->scope & scope) != 0) && g_str_equal(key->name, name))
      return key;

  known = g_string_new(NULL);
  for (const OxoKey *key = keys; key->name != NULL; key++)
    if (key->scope == 0 || (key->scope & scope) != 0)
      g_string_append_printf(known, "%s%s", known->len > 0 ? ", " : "", key->name);
  return OXO_THROW_NULL(error, INVALID_ARGS, "Unknown option '%s': the options here are %s",
                        OXO_EXCERPT(name), known->str);
}

static bool set_choice(const OxoKey *key, const char *text, void *into, GError **error)
{
  g_autofree char *known = NULL;

  for (int i = 0; key->choices[i] != NULL; i++) {
    if (g_ascii_strcasecmp(text, key->choices[i]) == 0) {
      MEMBER(int, into, key) = i;
      return true;
    }
  }
  known = g_strjoinv(", ", (char **) key->choices);
  return OXO_THROW(error, INVALID_ARGS, "%s must be one of %s, not '%s'", key->name, known,
                   OXO_EXCERPT(text));
}

static bool too_long(const OxoKey *key, GError **error)
{
  return OXO_THROW(error, LIMIT_EXCEEDED, "%s may be at most %" G_GUINT64_FORMAT " bytes",
                   key->name, key->max);
}

/* Tabs part the items of a list. */
static bool set_from_text(const OxoKey *key, const char *text, void *into, GError **error)
{
  double figure;

  switch (key->type) {
  case OXO_KEY_COUNT:
    return oxo_text_parse_count(key->name, key->unit, text, (uint64_t) key->min, key->max,
                                &MEMBER(uint64_t, into, key), error);
  case OXO_KEY_FIGURE:
    if (!oxo_text_parse_number(text, &figure) || figure < (double) key->min ||
        figure > (double) key->max)
      return OXO_THROW(error, INVALID_ARGS,
                       "%s must be a number from %" G_GINT64_FORMAT " to %" G_GUINT64_FORMAT
                       ", not '%s'",
                       key->name, key->min, key->max, OXO_EXCERPT(text));
    MEMBER(double, into, key) = figure;
    return true;
  case OXO_KEY_FLAG:
    if (!oxo_text_parse_boolean(text, &MEMBER(bool, into, key)))
      return OXO_THROW(error, INVALID_ARGS, "%s must be true or false, not '%s'", key->name,
                       OXO_EXCERPT(text));
    return true;
  case OXO_KEY_CHOICE:
    return set_choice(key, text, into, error);
  case OXO_KEY_IDS:
    g_assert_not_reached();
  case OXO_KEY_TEXT:
  case OXO_KEY_LIST:
    break;
  }
  if (strnlen(text, key->max + 1) > key->max)
    return too_long(key, error);
  if (key->type == OXO_KEY_TEXT)
    MEMBER(char *, into, key) = g_strdup(text);
  else
    MEMBER(char **, into, key) = g_strsplit(text, "\t", -1);
  return true;
}

static bool set_ids(const OxoKey *key, GVariant *value, void *into, GError **error)
{
  const char *type = g_variant_get_type_string(value);
  GArray *ids;

  if (type[0] != 'a' || strchr("nqiuxt", type[1]) == NULL)
    return OXO_THROW(error, INVALID_ARGS, "%s must be an array of ids, not of type '%s'", key->name,
                     OXO_EXCERPT(type));
  if (g_variant_n_children(value) > key->max)
    return OXO_THROW(error, LIMIT_EXCEEDED, "%s may have at most %" G_GUINT64_FORMAT " ids",
                     key->name, key->max);

  ids = g_array_new(FALSE, FALSE, sizeof(uint64_t));
  MEMBER(GArray *, into, key) = ids;
  for (size_t i = 0; i < g_variant_n_children(value); i++) {
    g_autoptr(GVariant) item = g_variant_get_child_value(value, i);
    g_autofree char *text = g_variant_print(item, FALSE);
    uint64_t id;

    if (!oxo_text_parse_count("An id", NULL, text, 0, G_MAXINT64, &id, error))
      return false;
    g_array_append_val(ids, id);
  }
  return true;
}

/* Callers send numbers in whatever type their tool makes, so each is checked as text. */
static bool set_from_variant(const OxoKey *key, GVariant *value, void *into, GError **error)
{
  static const char *const nouns[] = {
      [OXO_KEY_COUNT] = "a whole number", [OXO_KEY_FIGURE] = "a number",
      [OXO_KEY_FLAG] = "a boolean",       [OXO_KEY_TEXT] = "a string",
      [OXO_KEY_CHOICE] = "a string",      [OXO_KEY_LIST] = "an array of strings",
  };
  const char *type = g_variant_get_type_string(value);
  bool numeric = key->type == OXO_KEY_COUNT || key->type == OXO_KEY_FIGURE;
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  g_autofree char *text = NULL;

  if (key->type == OXO_KEY_IDS)
    return set_ids(key, value, into, error);
  if (key->type == OXO_KEY_LIST && g_str_equal(type, "as")) {
    if (g_variant_get_size(value) > key->max)
      return too_long(key, error);
    MEMBER(char **, into, key) = g_variant_dup_strv(value, NULL);
    return true;
  }
  if (key->type != OXO_KEY_LIST && *type == 's')
    return set_from_text(key, g_variant_get_string(value, NULL), into, error);

  if (numeric && *type == 'd')
    text = g_strdup(g_ascii_dtostr(digits, sizeof digits, g_variant_get_double(value)));
  else if (numeric && *type == 'y')
    text = g_strdup_printf("%u", g_variant_get_byte(value));
  else if ((numeric && strchr("nqiuxt", *type) != NULL) ||
           (key->type == OXO_KEY_FLAG && *type == 'b'))
    text = g_variant_print(value, FALSE);
  else
    return OXO_THROW(error, INVALID_ARGS, "%s must be %s, not of type '%s'", key->name,
                     nouns[key->type], OXO_EXCERPT(type));
  return set_from_text(key, text, into, error);
}

static bool mark_given(const OxoKey *keys, const OxoKey *key, uint64_t *given, GError **error)
{
  uint64_t bit = bit_of(keys, key);

  if ((*given & bit) != 0)
    return OXO_THROW(error, INVALID_ARGS, "The option '%s' is given twice", key->name);
  *given |= bit;
  return true;
}

bool oxo_keys_parse(const OxoKey *keys, unsigned scope, GVariant *dictionary, void *into,
                    uint64_t *given, GError **error)
{
  uint64_t seen = 0;

  for (size_t i = 0; i < g_variant_n_children(dictionary); i++) {
    g_autoptr(GVariant) value = NULL;
    const OxoKey *key;
    const char *name;

    g_variant_get_child(dictionary, i, "{&sv}", &name, &value);
    key = find(keys, scope, name, error);
    if (key == NULL)
      return false;
    if (!mark_given(keys, key, &seen, error))
      return false;
    if (!set_from_variant(key, value, into, error))
      return false;
  }
  if (given != NULL)
    *given |= seen;
  return true;
}

void oxo_keys_clear(const OxoKey *keys, void *from)
{
  for (const OxoKey *key = keys; key->name != NULL; key++) {
    if (key->type == OXO_KEY_TEXT)
      g_clear_pointer(&MEMBER(char *, from, key), g_free);
    else if (key->type == OXO_KEY_LIST)
      g_clear_pointer(&MEMBER(char **, from, key), g_strfreev);
    else if (key->type == OXO_KEY_IDS)
      g_clear_pointer(&MEMBER(GArray *, from, key), g_array_unref);
  }
}

static void write_text(GString *out, const char *text)
{
  size_t start = out->len;

  g_string_append(out, text);
  g_strdelimit(out->str + start, "\t\r\n", ' ');
}

static void write_value(GString *out, const OxoKey *key, const void *from)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  switch (key->type) {
  case OXO_KEY_COUNT:
    g_string_append_printf(out, "%" G_GUINT64_FORMAT, MEMBER(uint64_t, from, key));
    break;
  case OXO_KEY_FIGURE:
    g_string_append(out, g_ascii_dtostr(digits, sizeof digits, MEMBER(double, from, key)));
    break;
  case OXO_KEY_FLAG:
    g_string_append(out, MEMBER(bool, from, key) ? "true" : "false");
    break;
  case OXO_KEY_CHOICE:
    g_string_append(out, key->choices[MEMBER(int, from, key)]);
    break;
  case OXO_KEY_TEXT:
    write_text(out, MEMBER(char *, from, key));
    break;
  case OXO_KEY_LIST:
    for (char **item = MEMBER(char **, from, key); *item != NULL; item++) {
      write_text(out, **item != '\0' ? *item : " ");
      g_string_append(out, item[1] != NULL ? "\t" : "");
    }
    break;
  case OXO_KEY_IDS:
    g_assert_not_reached();
  }
}

static GVariant *describe_value(const OxoKey *key, const void *from)
{
  switch (key->type) {
  case OXO_KEY_COUNT:
    return g_variant_new_uint64(MEMBER(const uint64_t, from, key));
  case OXO_KEY_FIGURE:
    return g_variant_new_double(MEMBER(const double, from, key));
  case OXO_KEY_FLAG:
    return g_variant_new_boolean(MEMBER(const bool, from, key));
  case OXO_KEY_CHOICE:
    return g_variant_new_string(key->choices[MEMBER(const unsigned, from, key)]);
  case OXO_KEY_TEXT:
    return g_variant_new_string(MEMBER(const char *const, from, key));
  case OXO_KEY_IDS:
    g_assert_not_reached();
  case OXO_KEY_LIST:
    break;
  }
  return g_variant_new_strv(MEMBER(const char *const *const, from, key), -1);
}

void oxo_keys_describe(const OxoKey *keys, const void *from, uint64_t given, GVariantDict *out)
{
  for (const OxoKey *key = keys; key->name != NULL; key++)
    if ((given & bit_of(keys, key)) != 0)
      g_variant_dict_insert_value(out, key->name, describe_value(key, from));
}

char *oxo_keys_write(const OxoKey *keys, const void *from, uint64_t given)
{
  GString *out = g_string_new(NULL);

  for (const OxoKey *key = keys; key->name != NULL; key++) {
    if ((given & bit_of(keys, key)) == 0)
      continue;
    g_string_append_printf(out, "%s=", key->name);
    write_value(out, key, from);
    g_string_append_c(out, '\n');
  }
  return g_string_free(out, FALSE);
}

bool oxo_keys_read(const OxoKey *keys, const char *text, void *into, uint64_t *given,
                   GError **error)
{
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

  for (char **line = lines; *line != NULL; line++) {
    char *value = strchr(*line, '=');
    const OxoKey *key;

    if (value == NULL)
      continue;
    *value++ = '\0';
    key = find(keys, G_MAXUINT, *line, error);
    if (key == NULL)
      return false;
    if (!mark_given(keys, key, given, error))
      return false;
    if (!set_from_text(key, value, into, error))
      return false;
  }
  return true;
}

uint64_t oxo_keys_bit(const OxoKey *keys, const char *name)
{
  const OxoKey *key = find(keys, G_MAXUINT, name, NULL);

  g_assert(key != NULL);
  return bit_of(keys, key);
}
