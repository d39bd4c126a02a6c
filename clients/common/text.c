#include "common/text.h"

#include <stdbool.h>

#define LINE_SEPARATOR 0x2028
#define PARAGRAPH_SEPARATOR 0x2029

/* Unicode's embeddings and overrides, and its isolates. */
static bool is_direction_mark(gunichar c)
{
  return (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

static bool is_unprintable(gunichar c)
{
  bool forbidden_in_xml = c == 0xfffe || c == 0xffff;

  if (c < LINE_SEPARATOR)
    return g_unichar_iscntrl(c) && c != '\n' && c != '\t';
  return c <= PARAGRAPH_SEPARATOR || is_direction_mark(c) || forbidden_in_xml;
}

/* No character is shorter than '?', so the copy is rewritten in place. */
static char *filter(const char *text, bool (*is_stopped)(gunichar c))
{
  char *valid = g_utf8_make_valid(text, -1);
  const char *in = valid;
  char *out = valid;

  while (*in != '\0') {
    size_t size = (size_t) (g_utf8_next_char(in) - in);

    if (is_stopped(g_utf8_get_char(in))) {
      *out++ = '?';
    } else {
      memmove(out, in, size);
      out += size;
    }
    in += size;
  }
  *out = '\0';
  return valid;
}

char *text_without_direction_marks(const char *text)
{
  return filter(text, is_direction_mark);
}

char *text_printable(const char *text)
{
  return filter(text, is_unprintable);
}
