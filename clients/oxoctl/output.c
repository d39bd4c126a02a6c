#include "oxoctl/output.h"

#include "oxoctl/fail.h"
#include "oxoctl/flags.h"
#include "oxoctl/ui/print.h"

#include <fcntl.h>
#include <glib/gstdio.h>

bool output_open(Output *output, const char *path, GError **error)
{
  if (path == NULL || g_str_equal(path, "-")) {
    *output = (Output){.file = stdout};
    return true;
  }

  *output = (Output){.path = g_strdup(path)};
  if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
    output->file = fopen(path, "we");
  } else {
    int fd;

    output->temporary = g_strconcat(path, ".XXXXXX", NULL);
    fd = g_mkstemp_full(output->temporary, O_WRONLY | O_CLOEXEC, 0666);
    if (fd >= 0)
      output->file = fdopen(fd, "w");
  }
  if (output->file == NULL)
    return FAIL(error, REFUSED, "Cannot write %s: check its folder", path);
  return true;
}

bool output_close(Output *output, GError **error)
{
  g_assert(output->file != NULL);
  if (!print_flush(output->file, error))
    return false;
  if (output->temporary == NULL)
    return true;
  if (g_rename(output->temporary, output->path) != 0)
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

bool output_names_folder(const char *path)
{
  return path != NULL && (g_str_has_suffix(path, "/") || g_file_test(path, G_FILE_TEST_IS_DIR));
}

const char *output_format_named_by(const char *path)
{
  static const struct {
    const char *extension, *format;
  } aliases[] = {
      {.extension = "jsonl", .format = "json"},
      {.extension = "txt", .format = "text"},
      {.extension = "htm", .format = "html"},
      {.extension = "ini", .format = "setup"},
  };
  const char *dot = path != NULL ? strrchr(path, '.') : NULL;
  g_autofree char *extension = NULL;

  if (dot == NULL || strchr(dot, '/') != NULL || output_names_folder(path))
    return "";
  extension = g_ascii_strdown(dot + 1, -1);
  for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++)
    if (g_str_equal(extension, aliases[i].extension))
      return aliases[i].format;
  return g_intern_string(extension);
}

/* A file that ends in .csv is for "samples-csv", where that is known and "csv" is not. */
static const char *format_ending_in(const char *const *formats, const char *extension)
{
  for (size_t i = 0; formats[i] != NULL && !g_strv_contains(formats, extension); i++) {
    const char *dash = strrchr(formats[i], '-');

    if (dash != NULL && g_str_equal(dash + 1, extension))
      return formats[i];
  }
  return extension;
}

const char *output_choose_format(const Ctl *ctl, const char *const *formats, GError **error)
{
  const char *implied = ctl->json ? "json" : output_format_named_by(flags_get(ctl, "output"));
  const char *format = flags_get_or(ctl, "format", format_ending_in(formats, implied));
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
