#include "oxoctl/game-files.h"

#include "common/dict.h"
#include "common/object-path.h"
#include "oxoctl/bus.h"
#include "oxoctl/fail.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <gio/gunixoutputstream.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define GZIP_MAGIC "\x1f\x8b"
#define MAX_COPY_GIB 4 /* these two are the daemon's limits */
#define MAX_MESSAGE_MIB 32
#define BLOCK_SIZE (64 << 10)

/* Not .txt or .pgn, which in an archive are mostly tables of results. */
static bool is_game_file(const char *name)
{
  static const char *const endings[] = {".sgf", ".psq", ".rif", ".jsonl", ".json"};
  g_autofree char *lower = g_ascii_strdown(name, -1);

  for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
    if (g_str_has_suffix(lower, endings[i]))
      return true;
  return false;
}

static int compare_names(const void *a, const void *b)
{
  return strverscmp(*(char *const *) a, *(char *const *) b);
}

/* A link to a folder is not followed, since it could lead in a circle. */
static bool add_folder(GPtrArray *files, const char *folder, GError **error)
{
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GDir) dir = g_dir_open(folder, 0, error);

  if (dir == NULL)
    return false;
  for (const char *name; (name = g_dir_read_name(dir)) != NULL;)
    if (*name != '.')
      g_ptr_array_add(names, g_strdup(name));
  g_ptr_array_sort(names, compare_names);

  for (unsigned i = 0; i < names->len; i++) {
    g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);

    if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
      if (is_game_file(path))
        g_ptr_array_add(files, g_steal_pointer(&path));
    } else if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK)) {
      if (!add_folder(files, path, error))
        return false;
    }
  }
  return true;
}

GPtrArray *game_files_list(const Ctl *ctl, GError **error)
{
  g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);

  for (unsigned i = 0; i < ctl->n_args; i++) {
    const char *path = ctl->args[i];
    unsigned before = files->len;

    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
      g_ptr_array_add(files, g_strdup(path));
    else if (!add_folder(files, path, error))
      return NULL;
    if (files->len == before)
      return FAIL_NULL(error, REFUSED, "%s: There is no .sgf, .psq, .rif or .json file in it",
                       path);
  }
  return g_steal_pointer(&files);
}

uint64_t game_files_size(const char *path)
{
  struct stat info;

  return stat(path, &info) == 0 && S_ISREG(info.st_mode) ? (uint64_t) info.st_size : 0;
}

static bool append(int out, const char *bytes, size_t size, GError **error)
{
  g_autoptr(GOutputStream) stream = g_unix_output_stream_new(out, FALSE);

  if (lseek(out, 0, SEEK_CUR) > (off_t) MAX_COPY_GIB << 30)
    return FAIL(error, REFUSED, "A file may be at most %d GiB: split it", MAX_COPY_GIB);
  return g_output_stream_write_all(stream, bytes, size, NULL, NULL, error);
}

static bool copy(int in, int out, GError **error)
{
  g_autoptr(GInputStream) stream = g_unix_input_stream_new(in, FALSE);
  char block[BLOCK_SIZE];

  for (;;) {
    gssize got = g_input_stream_read(stream, block, sizeof block, NULL, error);

    if (got <= 0)
      return got == 0;
    if (!append(out, block, (size_t) got, error))
      return false;
  }
}

static bool is_gzip(const char *start, size_t size)
{
  return size >= strlen(GZIP_MAGIC) && memcmp(start, GZIP_MAGIC, strlen(GZIP_MAGIC)) == 0;
}

/* Files of gzip may be joined, and GConverterInputStream would stop after the first. */
static bool unpack(int in, int out, GError **error)
{
  g_autoptr(GZlibDecompressor) gzip = g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP);
  g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(in, FALSE, error);
  const char *next = file != NULL ? g_mapped_file_get_contents(file) : NULL;
  size_t left = file != NULL ? g_mapped_file_get_length(file) : 0;
  char block[BLOCK_SIZE];

  while (file != NULL) {
    size_t n_read, n_written;
    GConverterResult result =
        g_converter_convert(G_CONVERTER(gzip), next, MIN(left, BLOCK_SIZE), block, sizeof block,
                            G_CONVERTER_NO_FLAGS, &n_read, &n_written, error);

    if (result == G_CONVERTER_ERROR || !append(out, block, n_written, error))
      return false;
    next += n_read;
    left -= n_read;
    if (result == G_CONVERTER_FINISHED && !is_gzip(next, left))
      return true;
    if (result == G_CONVERTER_FINISHED)
      g_converter_reset(G_CONVERTER(gzip));
  }
  return false;
}

/* Takes `fd`, and returns that of a file with no name, which `fill` has filled from it. */
static int replace_by_temporary(int fd, bool (*fill)(int in, int out, GError **error),
                                GError **error)
{
  g_autofree char *name = NULL;
  int temporary = g_file_open_tmp("oxoctl-import-XXXXXX", &name, error);

  if (temporary >= 0) {
    g_unlink(name);
    if (!fill(fd, temporary, error)) {
      close(temporary);
      temporary = -1;
    }
  }
  close(fd);
  return temporary;
}

/* The daemon reads a file from its start, and stdin may be past that. */
static bool is_fit_to_send(int fd)
{
  struct stat info;

  return fstat(fd, &info) == 0 && S_ISREG(info.st_mode) && lseek(fd, 0, SEEK_CUR) == 0;
}

static int open_file(const char *path, GError **error)
{
  int fd = g_str_equal(path, "-") ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                  : open(path, O_RDONLY | O_CLOEXEC);
  char start[sizeof GZIP_MAGIC] = "";

  if (fd < 0) {
    g_set_error_literal(error, FAIL_ERROR, EXIT_REFUSED, g_strerror(errno));
    return -1;
  }
  if (!is_fit_to_send(fd))
    fd = replace_by_temporary(fd, copy, error);
  if (fd >= 0 && pread(fd, start, sizeof start, 0) > 0 && is_gzip(start, sizeof start))
    fd = replace_by_temporary(fd, unpack, error);
  return fd;
}

/* With an encoding, Import takes a character for each byte. */
static char *read_for_message(int fd, bool has_encoding, GError **error)
{
  g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(fd, FALSE, error);
  size_t size = file != NULL ? g_mapped_file_get_length(file) : 0;
  const char *bytes = size > 0 ? g_mapped_file_get_contents(file) : "";

  if (file == NULL)
    return NULL;
  if (size > MAX_MESSAGE_MIB << 20)
    return FAIL_NULL(error, REFUSED, "On this bus a file may be at most %d MiB: split it",
                     MAX_MESSAGE_MIB);
  if (has_encoding && memchr(bytes, '\0', size) == NULL)
    return g_convert(bytes, (gssize) size, "UTF-8", "ISO-8859-1", NULL, NULL, error);
  if (!g_utf8_validate_len(bytes, size, NULL))
    return FAIL_NULL(error, REFUSED, "On this bus a file that is not in UTF-8 needs --encoding");
  return g_strndup(bytes, size);
}

/* For a bus that passes no descriptors, such as one over TCP. The summary has only the games. */
static GVariant *send_in_message(Ctl *ctl, int fd, GVariant *options, GError **error)
{
  g_autofree char *text = read_for_message(fd, dict_has(options, "encoding"), error);
  g_auto(GVariantBuilder) ids = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(tt)"));
  g_autoptr(GVariant) games = NULL;

  if (text == NULL)
    return NULL;
  games = bus_call_one(ctl, OBJECT_PATH_ROOT, "Manager.Import",
                       g_variant_new("(s@a{sv})", text, options), error);
  if (games == NULL)
    return NULL;
  EACH (game, games)
    g_variant_builder_add(&ids, "(tt)", object_path_id(g_variant_get_string(game, NULL)),
                          (uint64_t) 1);
  return g_variant_ref_sink(g_variant_new_parsed("{'games': <%t>, 'ids': %v}",
                                                 (uint64_t) g_variant_n_children(games),
                                                 g_variant_builder_end(&ids)));
}

static GVariant *send_descriptor(Ctl *ctl, int fd, GVariant *options, GError **error)
{
  g_autoptr(GVariant) reply = bus_call_with_fd(ctl, OBJECT_PATH_ROOT, "Manager.ImportFile",
                                               g_variant_new("(h@a{sv})", 0, options), fd, error);

  return reply != NULL ? g_variant_get_child_value(reply, 0) : NULL;
}

GVariant *game_files_send(Ctl *ctl, const char *path, GVariant *options, GError **error)
{
  g_autoptr(GVariant) owned = g_variant_ref_sink(options);
  int fd = open_file(path, error);
  GVariant *summary;

  if (fd < 0)
    return NULL;
  if ((g_dbus_connection_get_capabilities(ctl->bus) & G_DBUS_CAPABILITY_FLAGS_UNIX_FD_PASSING) != 0)
    summary = send_descriptor(ctl, fd, owned, error);
  else
    summary = send_in_message(ctl, fd, owned, error);
  close(fd);
  return summary;
}
