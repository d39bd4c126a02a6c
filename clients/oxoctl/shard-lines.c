#include "oxoctl/shard-lines.h"

#include "common/text.h"
#include "oxoctl/fail.h"

#define MAX_LINE (16 << 20)
#define READ_SIZE (64 << 10)

bool shard_lines_open(ShardLines *lines, const char *path, GError **error)
{
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autoptr(GFileInputStream) bytes = NULL;

  if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
    return FAIL(error, REFUSED, "%s: A shard must be an ordinary file, since it is read twice",
                path);
  bytes = g_file_read(file, NULL, error);
  if (bytes == NULL)
    return false;
  *lines = (ShardLines){.path = path,
                        .input = G_BUFFERED_INPUT_STREAM(
                            g_buffered_input_stream_new_sized(G_INPUT_STREAM(bytes), READ_SIZE)),
                        .line = g_string_new(NULL)};
  return true;
}

void shard_lines_clear(ShardLines *lines)
{
  g_clear_object(&lines->input);
  if (lines->line != NULL)
    g_string_free(g_steal_pointer(&lines->line), TRUE);
}

/* With its newline, so it is empty only at the end of the file. GDataInputStream would take a line
 * of any length into memory. */
static bool read_line(ShardLines *lines, GError **error)
{
  const char *newline = NULL;

  g_string_truncate(lines->line, 0);
  lines->number++;
  while (newline == NULL) {
    const char *data;
    size_t size;

    if (g_buffered_input_stream_get_available(lines->input) == 0) {
      gssize got = g_buffered_input_stream_fill(lines->input, -1, NULL, error);

      if (got < 0)
        return false;
      if (got == 0)
        return true;
    }
    data = g_buffered_input_stream_peek_buffer(lines->input, &size);
    newline = memchr(data, '\n', size);
    if (newline != NULL)
      size = (size_t) (newline - data) + 1;
    g_string_append_len(lines->line, data, (gssize) size);
    g_input_stream_skip(G_INPUT_STREAM(lines->input), size, NULL, NULL);
    if (lines->line->len > MAX_LINE)
      return FAIL(error, REFUSED, "%s:" U64 ": No line of a shard is over %d MiB", lines->path,
                  lines->number, MAX_LINE >> 20);
  }
  return true;
}

bool shard_lines_next(ShardLines *lines, GError **error)
{
  GString *line = lines->line;

  do {
    if (!read_line(lines, error))
      return false;
    lines->ended = line->len == 0;
    if (!g_utf8_validate_len(line->str, line->len, NULL))
      return FAIL(error, REFUSED, "%s:" U64 ": This is not text in UTF-8", lines->path,
                  lines->number);
    g_strstrip(line->str);
    g_string_truncate(line, strlen(line->str));
  } while (line->len == 0 && !lines->ended);
  return true;
}
