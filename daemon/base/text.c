/* Making text fit to show. Errors rely on this, so nothing here can fail. */
#include "base/text.h"

/* Where this is inlined, GCC warns of a limit past the end of an array, though the text ends there.
 */
__attribute__((noinline)) char *oxo_text_printable(const char *text, gssize length, size_t limit)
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

bool oxo_text_is_word(const char *text)
{
  size_t length = strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_");

  return length > 0 && length <= 64 && text[length] == '\0';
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

unsigned oxo_text_count_lines(const char *text, size_t length)
{
  unsigned count = 0;

  for (size_t i = 0; i < length; i++)
    count += text[i] == '\n';
  return count;
}

int oxo_text_compare(const void *a, const void *b)
{
  return strcmp(*(char *const *) a, *(char *const *) b);
}
