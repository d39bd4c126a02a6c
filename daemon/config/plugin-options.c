#include "config/plugin-options.h"

#include "base/error.h"
#include "base/text.h"

#define OPTION_FORMAT "(&su&sdd&s)"

GVariant *oxo_plugin_options_pack(const OxoOption *options, size_t n_options)
{
  g_auto(GVariantBuilder) builder = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(OXO_OPTIONS_TYPE));

  for (size_t i = 0; i < n_options; i++)
    g_variant_builder_add(&builder, OPTION_FORMAT, options[i].name, options[i].type,
                          options[i].fallback, options[i].min, options[i].max, options[i].help);
  return g_variant_ref_sink(g_variant_builder_end(&builder));
}

OxoOption oxo_plugin_options_get(GVariant *declared, size_t index)
{
  OxoOption option = {0};

  g_variant_get_child(declared, index, OPTION_FORMAT, &option.name, &option.type, &option.fallback,
                      &option.min, &option.max, &option.help);
  return option;
}

const char *oxo_option_type_name(OxoOptionType type)
{
  static const char *const names[] = {"integer", "number", "boolean", "text", "path"};

  return names[MIN(type, OXO_OPTION_PATH)];
}

const char *oxo_plugin_options_spell_key(GVariant *declared, const char *key)
{
  const char *spelt = key;

  for (size_t i = 0; i < g_variant_n_children(declared); i++) {
    const char *name = oxo_plugin_options_get(declared, i).name;

    if (g_str_equal(name, key))
      return name;
    if (g_ascii_strcasecmp(name, key) == 0)
      spelt = name;
  }
  return spelt;
}

static bool parse_boolean(const OxoOption *option, OxoValue *value, GError **error)
{
  bool flag;

  if (!oxo_text_parse_boolean(value->text, &flag))
    return OXO_THROW(error, INVALID_ARGS, "%s must be true or false, not '%s'", option->name,
                     OXO_EXCERPT(value->text));
  value->integer = flag;
  return true;
}

static bool parse_numeric(const OxoOption *option, OxoValue *value, GError **error)
{
  bool has_range = option->min != 0 || option->max != 0;
  const char *noun = option->type == OXO_OPTION_INTEGER ? "a whole number" : "a number";
  bool parsed;

  if (option->type == OXO_OPTION_INTEGER) {
    parsed =
        g_ascii_string_to_signed(value->text, 10, G_MININT64, G_MAXINT64, &value->integer, NULL);
    value->number = (double) value->integer;
  } else {
    parsed = oxo_text_parse_number(value->text, &value->number);
  }

  if (has_range && (!parsed || value->number < option->min || value->number > option->max))
    return OXO_THROW(error, INVALID_ARGS, "%s must be %s from %.15g to %.15g, not '%s'",
                     option->name, noun, option->min, option->max, OXO_EXCERPT(value->text));
  if (!parsed)
    return OXO_THROW(error, INVALID_ARGS, "%s must be %s, not '%s'", option->name, noun,
                     OXO_EXCERPT(value->text));
  return true;
}

/* `value->text` is borrowed. */
static bool parse_value(const OxoOption *option, const char *text, OxoValue *value, GError **error)
{
  *value = (OxoValue){.text = text};
  if (option->type == OXO_OPTION_BOOLEAN)
    return parse_boolean(option, value, error);
  if (option->type == OXO_OPTION_INTEGER || option->type == OXO_OPTION_NUMBER)
    return parse_numeric(option, value, error);
  return true;
}

/* The value in "key=value", if it has this key. */
static const char *value_for(const char *pair, const char *key)
{
  size_t length = strlen(key);

  return strncmp(pair, key, length) == 0 && pair[length] == '=' ? pair + length + 1 : NULL;
}

const char *oxo_plugin_options_given(const GPtrArray *given, const char *key)
{
  for (unsigned i = 0; given != NULL && i < given->len; i++) {
    const char *text = value_for(given->pdata[i], key);

    if (text != NULL)
      return text;
  }
  return NULL;
}

static const char *find_text(const OxoOption *option, const GPtrArray *given)
{
  const char *text = oxo_plugin_options_given(given, option->name);

  return text != NULL ? text : option->fallback;
}

static bool is_declared(GVariant *declared, const char *pair)
{
  for (size_t i = 0; i < g_variant_n_children(declared); i++)
    if (value_for(pair, oxo_plugin_options_get(declared, i).name) != NULL)
      return true;
  return false;
}

/* The first "key=value" whose key is not declared; or NULL. */
static const char *find_unknown(GVariant *declared, const GPtrArray *given)
{
  for (unsigned i = 0; given != NULL && i < given->len; i++)
    if (!is_declared(declared, given->pdata[i]))
      return given->pdata[i];
  return NULL;
}

bool oxo_plugin_options_cover(GVariant *declared, const GPtrArray *given)
{
  return find_unknown(declared, given) == NULL;
}

static bool check_known(GVariant *declared, const GPtrArray *given, GError **error)
{
  const char *unknown = find_unknown(declared, given);
  g_autoptr(GString) known = NULL;

  if (unknown == NULL)
    return true;
  known = g_string_new(NULL);
  for (size_t i = 0; i < g_variant_n_children(declared); i++)
    g_string_append_printf(known, "%s%s", i > 0 ? ", " : "",
                           oxo_plugin_options_get(declared, i).name);
  return OXO_THROW(error, INVALID_ARGS, "unknown option '%.*s': it takes %s",
                   (int) strcspn(unknown, "="), unknown, known->len > 0 ? known->str : "none");
}

/* "key=value", in one spelling, so that one bot has one name. */
static char *spell(const OxoOption *option, const OxoValue *value)
{
  char number[G_ASCII_DTOSTR_BUF_SIZE];
  const char *text = value->text;

  if (option->type == OXO_OPTION_INTEGER)
    return g_strdup_printf("%s=%" G_GINT64_FORMAT, option->name, value->integer);
  if (option->type == OXO_OPTION_BOOLEAN) {
    text = value->integer != 0 ? "true" : "false";
  } else if (option->type == OXO_OPTION_NUMBER) {
    text = g_ascii_formatd(number, sizeof number, "%.15g", value->number);
    if (g_ascii_strtod(text, NULL) != value->number)
      g_ascii_dtostr(number, sizeof number, value->number);
  }
  return g_strconcat(option->name, "=", text, NULL);
}

static bool values_differ(const OxoOption *option, const OxoValue *a, const OxoValue *b)
{
  if (option->type == OXO_OPTION_TEXT)
    return !g_str_equal(a->text, b->text);
  return a->integer != b->integer || a->number != b->number;
}

static void clear_value(void *value)
{
  g_free((char *) ((OxoValue *) value)->text);
}

GArray *oxo_plugin_options_parse(GVariant *declared, const GPtrArray *given, GPtrArray *changed,
                                 GError **error)
{
  g_autoptr(GArray) values = g_array_new(TRUE, TRUE, sizeof(OxoValue));

  g_array_set_clear_func(values, clear_value);
  if (!check_known(declared, given, error))
    return NULL;

  for (size_t i = 0; i < g_variant_n_children(declared); i++) {
    OxoOption option = oxo_plugin_options_get(declared, i);
    OxoValue value, fallback;

    if (!parse_value(&option, option.fallback, &fallback, error))
      return NULL;
    if (!parse_value(&option, find_text(&option, given), &value, error))
      return NULL;
    if (changed != NULL && option.type != OXO_OPTION_PATH &&
        values_differ(&option, &value, &fallback))
      g_ptr_array_add(changed, spell(&option, &value));
    value.text = g_strdup(value.text);
    g_array_append_val(values, value);
  }
  return g_steal_pointer(&values);
}
