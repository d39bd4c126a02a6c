#include "oxoctl/files.h"

#include "oxoctl/ui/print.h"

#include <fcntl.h>
#include <glib/gstdio.h>

#define MAX_FILE (32 << 20)
#define MAX_OPENINGS (8 << 20) /* the daemon's limit */
#define OPENING_OVERHEAD 5     /* bytes that each counts for, besides its text */

/* By its byte-order mark, or by where the zeros are in its first character. */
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

/* Bytes that are valid UTF-8 are that, whatever the file claims. Else SGF's CA is worth a try. */
static char *decode(const char *data, size_t size)
{
  const char *wide = wide_encoding(data, size), *claim = strstr(data, "CA[");
  g_autofree char *claimed =
      claim != NULL ? g_strndup(claim + 3, MIN(strcspn(claim + 3, "]"), 32)) : NULL;
  const char *guesses[] = {claimed != NULL && g_ascii_strcasecmp(claimed, "gb2312") == 0 ? "GB18030"
                                                                                         : claimed,
                           "WINDOWS-1252", "ISO-8859-1"};
  char *text = NULL;

  if (wide != NULL)
    return g_convert(data, (gssize) size, "UTF-8", wide, NULL, NULL, NULL);
  while (size > 0 && data[size - 1] == '\0')
    size--;
  if (memchr(data, '\0', size) != NULL)
    return NULL;
  if (g_utf8_validate_len(data, size, NULL))
    return g_strndup(data, size);
  for (size_t i = 0; i < G_N_ELEMENTS(guesses) && text == NULL; i++)
    if (guesses[i] != NULL && *guesses[i] != '\0' && g_ascii_strncasecmp(guesses[i], "UTF", 3) != 0)
      text = g_convert(data, (gssize) size, "UTF-8", guesses[i], NULL, NULL, NULL);
  return text;
}

char *text_file_read(const char *path, GError **error)
{
  FILE *file = g_str_equal(path, "-") ? stdin : fopen(path, "rbe");
  g_autoptr(GString) data = g_string_new(NULL);
  int number = errno;
  char block[1 << 16];
  bool good = file != NULL;
  char *text;

  for (size_t got;
       good && data->len <= MAX_FILE && (got = fread(block, 1, sizeof block, file)) > 0;)
    g_string_append_len(data, block, (gssize) got);
  if (good && ferror(file)) {
    good = false;
    number = errno;
  }
  if (file != NULL && file != stdin)
    (void) fclose(file);
  if (!good)
    return FAIL_NULL(error, REFUSED, "%s: %s", path, g_strerror(number));
  if (data->len > MAX_FILE)
    return FAIL_NULL(error, REFUSED, "%s: A file may be at most %d MiB: split it", path,
                     MAX_FILE >> 20);
  if ((text = decode(data->str, data->len)) == NULL)
    return FAIL_NULL(error, REFUSED, "%s:1: This is not text", path);
  return g_str_has_prefix(text, "\xef\xbb\xbf") ? memmove(text, text + 3, strlen(text) - 2) : text;
}

/* No cell has three letters in a row, and hardly a title lacks them. */
static bool is_title(const char *line)
{
  unsigned letters = 0;

  for (; *line != '\0' && letters < 3; line++)
    letters = g_ascii_isalpha(*line) || (*line & 0x80) != 0 ? letters + 1 : 0;
  return letters == 3;
}

bool openings_read(Openings *openings, const char *path, GError **error)
{
  g_autofree char *text = text_file_read(path, error);
  const char *newline = text != NULL && strchr(text, '\n') == NULL ? "\r" : "\n";
  char *rest = text, *line;
  size_t size = 0;

  *openings = (Openings){g_ptr_array_new_with_free_func(g_free),
                         g_array_new(FALSE, FALSE, sizeof(uint64_t))};
  for (uint64_t number = 1; (line = strsep(&rest, newline)) != NULL; number++) {
    g_autoptr(GString) clean = g_string_new_len(line, (gssize) strcspn(line, "#"));

    g_string_replace(clean, "\xc2\xa0", " ", 0);
    g_string_replace(clean, "\xef\xbb\xbf", "", 0);
    line = g_strstrip(g_strdelimit(clean->str, "\"\x1a", ' '));
    if (line[strspn(line, ",; ")] == '\0' || *line == ';' || g_str_has_prefix(line, "//") ||
        (openings->lines->len == 0 && is_title(line)))
      continue;
    size += strlen(line) + OPENING_OVERHEAD;
    if (size > MAX_OPENINGS)
      return FAIL(error, REFUSED,
                  "%s:" U64
                  ": A match's openings may be at most %d MiB, and these go on: use fewer",
                  path, number, MAX_OPENINGS >> 20);
    g_ptr_array_add(openings->openings, g_strdup(line));
    g_array_append_val(openings->lines, number);
  }
  return text != NULL &&
         (openings->lines->len > 0 || FAIL(error, REFUSED, "%s:1: There is no opening here", path));
}

void openings_clear(Openings *openings)
{
  g_clear_pointer(&openings->openings, g_ptr_array_unref);
  g_clear_pointer(&openings->lines, g_array_unref);
}

void text_file_locate_error(GError *error, const char *path, const char *word, const GArray *lines)
{
  g_autofree char *message = error->message;
  char *rest = NULL;
  uint64_t number =
      g_str_has_prefix(message, word) ? g_ascii_strtoull(message + strlen(word), &rest, 10) : 0;

  if (number > 0 && (lines == NULL || number <= lines->len))
    error->message =
        g_strdup_printf("%s:" U64 "%s", path,
                        lines != NULL ? g_array_index(lines, uint64_t, number - 1) : number, rest);
  else
    error->message = g_strdup_printf("%s: %s", path, message);
}

const char *output_format_named_by(const char *path)
{
  static const char *const aliases[][2] = {{"jsonl", "json"}, {"txt", "text"}, {"htm", "html"}};
  const char *dot = path != NULL ? strrchr(path, '.') : NULL;
  g_autofree char *extension =
      g_ascii_strdown(dot != NULL && strchr(dot, '/') == NULL ? dot + 1 : "", -1);

  for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++)
    if (g_str_equal(extension, aliases[i][0]))
      return aliases[i][1];
  return g_intern_string(extension);
}

const char *output_choose_format(const Ctl *ctl, const char *const *formats, GError **error)
{
  const char *format = flags_get_or(
      ctl, "format", ctl->json ? "json" : output_format_named_by(flags_get(ctl, "output")));
  g_autofree char *known = g_strjoinv(", ", (char **) formats);

  if (*format == '\0')
    return formats[0];
  if (ctl->json && !g_str_equal(format, "json"))
    return FAIL_NULL(error, USAGE, "Give either --json or --format %s", format);
  if (!g_strv_contains(formats, format))
    return FAIL_NULL(error, USAGE, "'%s' is no format here: give --format, with one of %s", format,
                     known);
  return format;
}

bool output_open(Output *output, const char *path, GError **error)
{
  *output = (Output){stdout, NULL, NULL};
  if (path == NULL || g_str_equal(path, "-"))
    return true;
  output->path = g_strdup(path);
  if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
    output->file = fopen(path, "we");
  } else {
    output->temporary = g_strconcat(path, ".XXXXXX", NULL);
    output->file = fdopen(g_mkstemp_full(output->temporary, O_WRONLY | O_CLOEXEC, 0666), "w");
  }
  return output->file != NULL || FAIL(error, REFUSED, "Cannot write %s: check its folder", path);
}

bool output_close(Output *output, GError **error)
{
  if (!print_flush(output->file, error))
    return false;
  if (output->temporary != NULL && g_rename(output->temporary, output->path) != 0)
    return FAIL(error, REFUSED, "Cannot write %s: %s", output->path, g_strerror(errno));
  g_clear_pointer(&output->temporary, g_free);
  return true;
}

void output_clear(Output *output)
{
  if (output->file != NULL && output->file != stdout)
    (void) fclose(output->file);
  if (output->temporary != NULL)
    g_unlink(output->temporary);
  g_free(output->temporary);
  g_free(output->path);
}

GString *resource_read(const char *name)
{
  g_autofree char *path = g_strconcat("/org/oxod/oxoctl/", name, NULL);
  g_autoptr(GBytes) bytes = g_resources_lookup_data(path, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);

  return g_string_new(g_bytes_get_data(bytes, NULL));
}
