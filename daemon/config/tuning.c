#include "config/tuning.h"

#include "base/error.h"
#include "base/text.h"
#include "config/plugin-options.h"

#include <math.h>

#define STEPS_IN_RANGE 12
#define LEAST_WHOLE_STEP 0.5
#define MAX_MAGNITUDE 1e15
#define STEP_DIGITS 3 /* that a fraction keeps, below the first of its step */

/* The numbers after a name. */
enum {
  START,
  MINIMUM,
  MAXIMUM,
  STEP,
  N_NUMBERS
};

static bool read_numbers(const char *text, OxoParameter *parameter)
{
  g_auto(GStrv) parts = g_strsplit(text, ":", N_NUMBERS + 1);
  unsigned n = g_strv_length(parts);
  double numbers[N_NUMBERS] = {0};

  if (n != STEP && n != N_NUMBERS)
    return false;
  parameter->is_whole = true;
  for (unsigned i = 0; i < n; i++) {
    if (!oxo_text_parse_number(parts[i], &numbers[i]) || fabs(numbers[i]) > MAX_MAGNITUDE)
      return false;
    if (i != STEP && parts[i][strspn(parts[i], "+-" G_CSET_DIGITS)] != '\0')
      parameter->is_whole = false;
  }
  parameter->start = numbers[START];
  parameter->min = numbers[MINIMUM];
  parameter->max = numbers[MAXIMUM];
  parameter->step = n == N_NUMBERS ? numbers[STEP] : NAN;
  return true;
}

/* It sets the name whatever the result. A step that is not given is NaN. */
static bool read_parameter(const char *text, OxoParameter *parameter, GError **error)
{
  const char *equals = strchrnul(text, '=');

  *parameter = (OxoParameter){.name = g_strndup(text, (size_t) (equals - text))};
  if (!oxo_text_is_word(parameter->name) || *equals == '\0' || !read_numbers(equals + 1, parameter))
    return OXO_THROW(error, INVALID_ARGS,
                     "param must be NAME=START:MIN:MAX, perhaps with :STEP, such as "
                     "margin=100:0:400, and not '%s'",
                     OXO_EXCERPT(text));
  if (parameter->min >= parameter->max || parameter->start < parameter->min ||
      parameter->start > parameter->max)
    return OXO_THROW(
        error, INVALID_ARGS,
        "param %s needs its MIN below its MAX, and its START from the one to the other",
        OXO_EXCERPT(text));
  if (parameter->step <= 0 || parameter->step > parameter->max - parameter->min)
    return OXO_THROW(error, INVALID_ARGS, "param %s needs a STEP above 0, and within its range",
                     OXO_EXCERPT(text));
  return true;
}

static void clear_parameter(OxoParameter *parameter)
{
  g_free(parameter->name);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OxoParameter, clear_parameter)

static bool has_name(const GArray *parameters, const char *name, size_t length)
{
  for (unsigned i = 0; i < parameters->len; i++) {
    const char *known = g_array_index(parameters, OxoParameter, i).name;

    if (strlen(known) == length && g_ascii_strncasecmp(known, name, length) == 0)
      return true;
  }
  return false;
}

static GStrv split(const char *text)
{
  return g_strsplit_set(text, " ,\t\n", -1);
}

GArray *oxo_parameters_parse(const char *text, GError **error)
{
  g_autoptr(GArray) parameters = g_array_new(FALSE, FALSE, sizeof(OxoParameter));
  g_auto(GStrv) words = split(text);

  g_array_set_clear_func(parameters, (GDestroyNotify) clear_parameter);
  for (char **word = words; *word != NULL; word++) {
    g_auto(OxoParameter) parameter = {0};

    if (**word == '\0')
      continue;
    if (!read_parameter(*word, &parameter, error))
      return NULL;
    if (has_name(parameters, parameter.name, strlen(parameter.name)))
      return OXO_THROW_NULL(error, INVALID_ARGS, "param %s is given twice", parameter.name);
    if (isnan(parameter.step))
      parameter.step = MAX((parameter.max - parameter.min) / STEPS_IN_RANGE,
                           parameter.is_whole ? LEAST_WHOLE_STEP : 0);
    g_array_append_val(parameters, parameter);
    parameter.name = NULL;
  }
  if (parameters->len == 0 || parameters->len > OXO_MAX_PARAMETERS)
    return OXO_THROW_NULL(error, INVALID_ARGS, "param must name from 1 to %d options",
                          OXO_MAX_PARAMETERS);
  return g_steal_pointer(&parameters);
}

/* So that it is read back as the same number, and as whole or not. */
static void append_number(GString *out, char before, double number, bool is_whole)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  g_ascii_formatd(text, sizeof text, is_whole ? "%.0f" : "%.15g", number);
  g_string_append_printf(out, "%c%s%s", before, text,
                         !is_whole && strpbrk(text, ".e") == NULL ? ".0" : "");
}

/* The place among the plugin's options of one that is a number. */
static bool find_option(GVariant *declared, const char *name, size_t *index, GError **error)
{
  const char *spelt = oxo_plugin_options_spell_key(declared, name);
  g_autoptr(GString) known = g_string_new(NULL);

  for (*index = 0; *index < g_variant_n_children(declared); ++*index) {
    OxoOption option = oxo_plugin_options_get(declared, *index);

    if (option.type != OXO_OPTION_INTEGER && option.type != OXO_OPTION_NUMBER)
      continue;
    if (g_str_equal(option.name, spelt))
      return true;
    g_string_append_printf(known, "%s%s", known->len > 0 ? ", " : "", option.name);
  }
  return OXO_THROW(error, INVALID_ARGS, "param '%s' is no option that is a number: the bot has %s",
                   OXO_EXCERPT(name), known->len > 0 ? known->str : "none");
}

static bool has_range(const OxoOption *option)
{
  return option->min != 0 || option->max != 0;
}

static bool check_fits(const OxoParameter *parameter, const OxoOption *option, GError **error)
{
  if (option->type == OXO_OPTION_INTEGER && !parameter->is_whole)
    return OXO_THROW(error, INVALID_ARGS, "param %s needs whole numbers", option->name);
  if (has_range(option) && (parameter->min < option->min || parameter->max > option->max))
    return OXO_THROW(error, INVALID_ARGS, "param %s must stay from %.15g to %.15g", option->name,
                     option->min, option->max);
  return true;
}

static bool complete_one(GString *out, const char *word, GVariant *declared, const GArray *values,
                         GError **error)
{
  g_autofree char *name = g_strndup(word, strcspn(word, "="));
  g_auto(OxoParameter) parameter = {0};
  OxoOption option;
  size_t index;

  if (!find_option(declared, name, &index, error))
    return false;
  option = oxo_plugin_options_get(declared, index);
  if (strchr(word, '=') != NULL) {
    if (!read_parameter(word, &parameter, error) || !check_fits(&parameter, &option, error))
      return false;
  } else if (has_range(&option)) {
    parameter = (OxoParameter){.start = g_array_index(values, OxoValue, index).number,
                               .min = option.min,
                               .max = option.max,
                               .step = NAN};
  } else {
    return OXO_THROW(error, INVALID_ARGS, "param %s has no range: give %s=START:MIN:MAX", name,
                     name);
  }

  g_string_append_printf(out, "%s%s", out->len > 0 ? " " : "", option.name);
  append_number(out, '=', parameter.start, option.type == OXO_OPTION_INTEGER);
  append_number(out, ':', parameter.min, option.type == OXO_OPTION_INTEGER);
  append_number(out, ':', parameter.max, option.type == OXO_OPTION_INTEGER);
  if (!isnan(parameter.step))
    append_number(out, ':', parameter.step, parameter.step == floor(parameter.step));
  return true;
}

static char *complete_for_plugin(const char *text, GVariant *declared, const GPtrArray *given,
                                 GError **error)
{
  g_autoptr(GArray) values = oxo_plugin_options_parse(declared, given, NULL, error);
  g_autoptr(GString) out = g_string_new(NULL);
  g_auto(GStrv) words = split(text);

  if (values == NULL)
    return NULL;
  for (char **word = words; *word != NULL; word++)
    if (**word != '\0' && !complete_one(out, *word, declared, values, error))
      return NULL;
  return g_string_free(g_steal_pointer(&out), FALSE);
}

char *oxo_parameters_complete(const char *text, GVariant *declared, const GPtrArray *given,
                              GError **error)
{
  g_autofree char *whole =
      declared != NULL ? complete_for_plugin(text, declared, given, error) : g_strdup(text);
  g_autoptr(GArray) parameters = NULL;

  if (whole == NULL)
    return NULL;
  if (strlen(whole) > OXO_MAX_PARAMETER_TEXT)
    return OXO_THROW_NULL(error, LIMIT_EXCEEDED, "param may be at most %d bytes, with its numbers",
                          OXO_MAX_PARAMETER_TEXT);
  parameters = oxo_parameters_parse(whole, error);
  return parameters != NULL ? g_steal_pointer(&whole) : NULL;
}

double oxo_parameter_round(const OxoParameter *parameter, double value)
{
  double scale = parameter->is_whole ? 1 : pow(10, STEP_DIGITS - floor(log10(parameter->step)));
  double rounded = round(value * scale) / scale + 0.0; /* and never -0 */

  if (value == parameter->start || !isfinite(rounded))
    return value + 0.0;
  return CLAMP(rounded, parameter->min, parameter->max);
}

char **oxo_parameters_lay_over(const GArray *parameters, const double *values,
                               const char *const *options)
{
  g_autoptr(GStrvBuilder) all = g_strv_builder_new();

  for (; options != NULL && *options != NULL; options++)
    if (!has_name(parameters, *options, strcspn(*options, "=")))
      g_strv_builder_add(all, *options);
  for (unsigned i = 0; i < parameters->len; i++) {
    const OxoParameter *parameter = &g_array_index(parameters, OxoParameter, i);
    g_autoptr(GString) option = g_string_new(parameter->name);

    append_number(option, '=', oxo_parameter_round(parameter, values[i]), parameter->is_whole);
    g_strv_builder_add(all, option->str);
  }
  return g_strv_builder_end(all);
}
