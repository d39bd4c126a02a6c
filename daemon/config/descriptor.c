#include "config/descriptor.h"

#include "base/error.h"
#include "base/text.h"

#define MAX_OPTIONS 256
#define MAX_HELP 400

/* The union lets `strategy` name these members for both kinds. */
G_STATIC_ASSERT(offsetof(OxoStrategy, options) == offsetof(OxoListener, options));

/* False after the last. */
static bool get_option(const OxoDescriptor *descriptor, size_t index, OxoOption *option)
{
  const char *list = (const char *) descriptor->strategy.options;
  size_t size = descriptor->header.option_size;

  *option = (OxoOption){0};
  if (list != NULL)
    memcpy(option, list + index * size, MIN(size, sizeof *option));
  return option->name != NULL;
}

static bool check_options(const OxoDescriptor *descriptor, GError **error)
{
  g_autoptr(GVariant) declared = NULL;
  g_autoptr(GArray) defaults = NULL;
  g_autoptr(GError) cause = NULL;
  OxoOption option;

  for (size_t i = 0; get_option(descriptor, i, &option); i++)
    if (i == MAX_OPTIONS || !oxo_text_is_word(option.name) || option.type > OXO_OPTION_TEXT)
      return OXO_THROW(error, BAD_BOT,
                       "its option %zu is not valid: give it a type and a name of letters, digits, "
                       "'-' and '_', and end the list, of at most %d, with {0}",
                       i + 1, MAX_OPTIONS);

  declared = g_variant_ref_sink(oxo_descriptor_options(descriptor));
  defaults = oxo_values_parse(declared, NULL, NULL, &cause);
  return defaults != NULL || OXO_THROW(error, BAD_BOT, "it has a bad default: %s", cause->message);
}

bool oxo_descriptor_read(OxoDescriptor *descriptor, const void *symbol, GError **error)
{
  const OxoHeader *header = symbol;

  if (header == NULL)
    return OXO_THROW(error, BAD_BOT,
                     "it exports no '" OXO_DESCRIPTOR_SYMBOL
                     "': add OXO_STRATEGY() or OXO_LISTENER()");
  if (header->abi_version != OXO_ABI_VERSION)
    return OXO_THROW(error, BAD_BOT,
                     "it was built for plugin ABI %u, and this is ABI %u: rebuild it with this "
                     "oxod's headers",
                     header->abi_version, OXO_ABI_VERSION);
  if (header->size < sizeof *header || header->option_size < offsetof(OxoOption, help) ||
      (header->kind != OXO_KIND_STRATEGY && header->kind != OXO_KIND_LISTENER))
    return OXO_THROW(
        error, BAD_BOT,
        "its descriptor is malformed: declare it with OXO_STRATEGY() or OXO_LISTENER()");

  memset(descriptor, 0, sizeof *descriptor);
  memcpy(descriptor, header, MIN(header->size, sizeof *descriptor));

  if (descriptor->strategy.name == NULL || !oxo_text_is_word(descriptor->strategy.name))
    return OXO_THROW(error, BAD_BOT, "it needs a .name of 1 to 64 letters, digits, '-' and '_'");
  if (header->kind == OXO_KIND_STRATEGY && descriptor->strategy.choose == NULL)
    return OXO_THROW(error, BAD_BOT, "it needs a .choose callback");
  if (header->kind == OXO_KIND_LISTENER && descriptor->listener.game_over == NULL &&
      descriptor->listener.match_over == NULL)
    return OXO_THROW(error, BAD_BOT, "it needs a .game_over or a .match_over callback");
  return check_options(descriptor, error);
}

GVariant *oxo_descriptor_options(const OxoDescriptor *descriptor)
{
  static const char *const zeros[] = {"0", "0", "false", ""};
  g_auto(GVariantBuilder) builder = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(OXO_OPTIONS_TYPE));
  OxoOption option;

  for (size_t i = 0; get_option(descriptor, i, &option); i++) {
    g_autofree char *help =
        oxo_text_printable(option.help != NULL ? option.help : "", -1, MAX_HELP);
    g_autofree char *fallback = oxo_text_printable(
        option.fallback != NULL ? option.fallback : zeros[option.type], -1, MAX_HELP);

    g_variant_builder_add(&builder, "(susdds)", option.name, option.type, fallback, option.min,
                          option.max, help);
  }
  return g_variant_builder_end(&builder);
}

const char *oxo_option_type_name(OxoOptionType type)
{
  static const char *const names[] = {"integer", "number", "boolean", "text"};

  return names[MIN(type, OXO_OPTION_TEXT)];
}

/* `value->text` is borrowed. */
static bool parse_value(const OxoOption *option, const char *text, OxoValue *value, GError **error)
{
  bool ranged = option->min != 0 || option->max != 0;
  const char *noun = option->type == OXO_OPTION_INTEGER ? "a whole number" : "a number";
  bool good = true, flag = false;

  *value = (OxoValue){.text = text};
  if (option->type == OXO_OPTION_BOOLEAN) {
    if (!oxo_text_parse_boolean(text, &flag))
      return OXO_THROW(error, INVALID_ARGS, "%s must be true or false, not '%s'", option->name,
                       OXO_EXCERPT(text));
    value->integer = flag;
    return true;
  }

  if (option->type == OXO_OPTION_INTEGER) {
    good = g_ascii_string_to_signed(text, 10, G_MININT64, G_MAXINT64, &value->integer, NULL);
    value->number = (double) value->integer;
  } else if (option->type == OXO_OPTION_NUMBER) {
    good = oxo_text_parse_number(text, &value->number);
  } else {
    return true;
  }

  if (ranged && (!good || value->number < option->min || value->number > option->max))
    return OXO_THROW(error, INVALID_ARGS, "%s must be %s from %.15g to %.15g, not '%s'",
                     option->name, noun, option->min, option->max, OXO_EXCERPT(text));
  return good || OXO_THROW(error, INVALID_ARGS, "%s must be %s, not '%s'", option->name, noun,
                           OXO_EXCERPT(text));
}

/* The value in "key=value", if it has this key. */
static const char *value_for(const char *pair, const char *key)
{
  size_t length = strlen(key);

  return strncmp(pair, key, length) == 0 && pair[length] == '=' ? pair + length + 1 : NULL;
}

static bool check_known(GVariant *declared, const char *pair, GError **error)
{
  g_autoptr(GString) known = g_string_new(NULL);

  for (size_t i = 0; i < g_variant_n_children(declared); i++) {
    const char *name;

    g_variant_get_child(declared, i, "(&su&sdd&s)", &name, NULL, NULL, NULL, NULL, NULL);
    if (value_for(pair, name) != NULL)
      return true;
    g_string_append_printf(known, "%s%s", i > 0 ? ", " : "", name);
  }
  return OXO_THROW(error, INVALID_ARGS, "unknown option '%.*s': it takes %s",
                   (int) strcspn(pair, "="), pair, known->len > 0 ? known->str : "none");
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

static void clear_value(void *value)
{
  g_free((char *) ((OxoValue *) value)->text);
}

GArray *oxo_values_parse(GVariant *declared, const GPtrArray *given, GPtrArray *changed,
                         GError **error)
{
  g_autoptr(GArray) values = g_array_new(TRUE, TRUE, sizeof(OxoValue));
  unsigned n_given = given != NULL ? given->len : 0;

  g_array_set_clear_func(values, clear_value);
  for (unsigned g = 0; g < n_given; g++)
    if (!check_known(declared, given->pdata[g], error))
      return NULL;

  for (size_t i = 0; i < g_variant_n_children(declared); i++) {
    const char *text = NULL;
    OxoValue value, fallback;
    OxoOption option;

    g_variant_get_child(declared, i, "(&su&sdd&s)", &option.name, &option.type, &option.fallback,
                        &option.min, &option.max, &option.help);
    for (unsigned g = 0; g < n_given && text == NULL; g++)
      text = value_for(given->pdata[g], option.name);
    if (!parse_value(&option, option.fallback, &fallback, error) ||
        !parse_value(&option, text != NULL ? text : option.fallback, &value, error))
      return NULL;

    if (changed != NULL &&
        (value.integer != fallback.integer || value.number != fallback.number ||
         (option.type == OXO_OPTION_TEXT && !g_str_equal(value.text, fallback.text))))
      g_ptr_array_add(changed, spell(&option, &value));
    value.text = g_strdup(value.text);
    g_array_append_val(values, value);
  }
  return g_steal_pointer(&values);
}

char *oxo_plugin_complaint(OxoError *error, const char *callback)
{
  g_autofree char *message = NULL;

  error->message[sizeof error->message - 1] = '\0';
  if (error->message[0] == '\0')
    return g_strdup_printf("%s() failed, and did not say why", callback);
  message = oxo_text_printable(error->message, -1, sizeof error->message);
  return g_strdup_printf("%s() failed: %s", callback, message);
}
