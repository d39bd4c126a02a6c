#include "oxoctl/text-file.h"

#include "common/text.h"
#include "oxoctl/fail.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>

#define MAX_FILE (32 << 20)
#define BLOCK_SIZE (64 << 10)

/* UTF-16 or UTF-32, by the byte-order mark or by where the zeros are in the first character; or
 * NULL. */
static const char *wide_encoding(const char *data, size_t size)
{
  if (size >= 4 && memcmp(data, "\xff\xfe\0\0", 4) == 0)
    return "UTF-32";
  if (size >= 2 && (memcmp(data, "\xff\xfe", 2) == 0 || memcmp(data, "\xfe\xff", 2) == 0))
    return "UTF-16";
  if (size >= 2 && (data[0] == '\0') != (data[1] == '\0'))
    return data[0] == '\0' ? "UTF-16BE" : "UTF-16LE";
  return NULL;
}

static char *convert(const char *data, size_t size, const char *encoding)
{
  return g_convert(data, (gssize) size, "UTF-8", encoding, NULL, NULL, NULL);
}

/* NULL if it is not text. */
static char *decode(const char *data, size_t size)
{
  const char *wide = wide_encoding(data, size);
  char *text;

  if (wide != NULL)
    return convert(data, size, wide);
  while (size > 0 && data[size - 1] == '\0')
    size--;
  if (memchr(data, '\0', size) != NULL)
    return NULL;
  if (g_utf8_validate_len(data, size, NULL))
    return g_strndup(data, size);

  text = convert(data, size, "WINDOWS-1252");
  if (text == NULL)
    text = convert(data, size, "ISO-8859-1");
  return text;
}

static bool read_stream(FILE *file, const char *path, GString *data, GError **error)
{
  char block[BLOCK_SIZE];

  while (data->len <= MAX_FILE) {
    size_t got = fread(block, 1, sizeof block, file);

    if (got == 0)
      break;
    g_string_append_len(data, block, (gssize) got);
  }
  if (ferror(file))
    return FAIL(error, REFUSED, "%s: %s", path, g_strerror(errno));
  if (data->len > MAX_FILE)
    return FAIL(error, REFUSED, "%s: A file may be at most %d MiB: split it", path, MAX_FILE >> 20);
  return true;
}

static bool read_bytes(const char *path, GString *data, GError **error)
{
  FILE *file;
  bool was_read;

  if (g_str_equal(path, "-"))
    return read_stream(stdin, path, data, error);
  file = fopen(path, "rbe");
  if (file == NULL)
    return FAIL(error, REFUSED, "%s: %s", path, g_strerror(errno));
  was_read = read_stream(file, path, data, error);
  (void) fclose(file);
  return was_read;
}

char *text_file_read(const char *path, GError **error)
{
  g_autoptr(GString) data = g_string_new(NULL);
  char *text;

  if (!read_bytes(path, data, error))
    return NULL;
  text = decode(data->str, data->len);
  if (text == NULL)
    return FAIL_NULL(error, REFUSED, "%s:1: This is not text", path);
  if (g_str_has_prefix(text, TEXT_FILE_BYTE_ORDER_MARK)) {
    const char *rest = text + strlen(TEXT_FILE_BYTE_ORDER_MARK);

    memmove(text, rest, strlen(rest) + 1);
  }
  return text;
}

void text_file_locate_error(GError *error, const char *path, const char *word, const GArray *lines)
{
  g_autofree char *message = error->message;
  uint64_t number = 0;
  char *rest = NULL;

  if (g_str_has_prefix(message, word))
    number = g_ascii_strtoull(message + strlen(word), &rest, 10);
  if (number == 0 || (lines != NULL && number > lines->len)) {
    error->message = g_strdup_printf("%s: %s", path, message);
    return;
  }
  if (lines != NULL)
    number = g_array_index(lines, uint64_t, number - 1);
  error->message = g_strdup_printf("%s:" U64 "%s", path, number, rest);
}
