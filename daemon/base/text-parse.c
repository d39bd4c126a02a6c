/* Reading names and values, and saying what is wrong with them. */
#include "base/text.h"

#include "base/error.h"

#include <math.h>

bool oxo_text_check_name(const char *what, const char *name, GError **error)
{
  size_t length = 0;

  if (!g_utf8_validate(name, -1, NULL))
    return OXO_THROW(error, INVALID_ARGS, "%s must be UTF-8", what);

  for (const char *p = name; *p != '\0'; p = g_utf8_next_char(p)) {
    if (++length > OXO_MAX_NAME)
      return OXO_THROW(error, LIMIT_EXCEEDED, "%s may have at most %d characters", what,
                       OXO_MAX_NAME);
    if (g_unichar_iscntrl(g_utf8_get_char(p)))
      return OXO_THROW(error, INVALID_ARGS, "%s may not hold control characters", what);
  }
  return true;
}

bool oxo_text_parse_count(const char *what, const char *unit, const char *text, uint64_t min,
                          uint64_t max, uint64_t *count, GError **error)
{
  const char *point = text + strcspn(text, ".");
  bool whole = g_str_equal(point, ".0"); /* but 1.000 may mean a thousand */
  g_autofree char *digits = whole ? g_strndup(text, (size_t) (point - text)) : NULL;
  guint64 value;

  if (!g_ascii_string_to_unsigned(whole ? digits : text, 10, min, max, &value, NULL))
    return OXO_THROW(error, INVALID_ARGS,
                     "%s must be a whole number%s%s from %" G_GUINT64_FORMAT
                     " to %" G_GUINT64_FORMAT ", not '%s'",
                     what, unit != NULL ? " of " : "", unit != NULL ? unit : "", min, max,
                     OXO_EXCERPT(text));
  *count = value;
  return true;
}

bool oxo_text_parse_number(const char *text, double *number)
{
  char *end;

  *number = g_ascii_strtod(text, &end);
  return end != text && *end == '\0' && isfinite(*number);
}

bool oxo_text_parse_boolean(const char *text, bool *value)
{
  static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};

  for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
    if (g_ascii_strcasecmp(text, words[i]) == 0) {
      *value = i % 2 == 1;
      return true;
    }
  }
  return false;
}
