#include "base/text.h"

#include "base/error.h"

#include <math.h>

char *oxo_text_printable(const char *text, gssize length, size_t limit)
{
  size_t size = length < 0 ? strnlen(text, limit + 1) : (size_t) length;
  g_autofree char *valid = g_utf8_make_valid(text, (gssize) MIN(size, limit));
  GString *clean = g_string_new(NULL);

  for (const char *p = valid; *p != '\0'; p = g_utf8_next_char(p)) {
    gunichar c = g_utf8_get_char(p);

    if (c != '\r')
      g_string_append_unichar(clean, g_unichar_iscntrl(c) && c != '\n' && c != '\t' ? 0xfffd : c);
  }
  if (size > limit)
    g_string_append(clean, "…");
  return g_string_free(clean, FALSE);
}

char *oxo_text_one_line(const char *text, size_t limit)
{
  return g_strdelimit(oxo_text_printable(text, -1, limit), "\n\t", ' ');
}

const char *oxo_text_excerpt(const char *text, char buffer[OXO_EXCERPT_SIZE])
{
  size_t length = 0;

  while (length < OXO_EXCERPT_SIZE - sizeof "…" && strchr("\r\n", text[length]) == NULL)
    length++;
  if (text[length] == '\0')
    return text;
  while (length > 0 && (text[length] & 0xc0) == 0x80) /* in the middle of a character */
    length--;
  memcpy(buffer, text, length);
  memcpy(buffer + length, "…", sizeof "…");
  return buffer;
}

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

bool oxo_text_is_word(const char *text)
{
  size_t length = strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_");

  return length > 0 && length <= 64 && text[length] == '\0';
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

void oxo_text_append_count(GString *out, uint64_t count)
{
  char digits[sizeof "18446744073709551615"], *end = digits + sizeof digits, *first = end;

  do {
    *--first = (char) ('0' + count % 10);
    count /= 10;
  } while (count > 0);
  g_string_append_len(out, first, end - first);
}
