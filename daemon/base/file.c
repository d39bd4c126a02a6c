#include "base/file.h"

#include "base/error.h"
#include "base/text.h"

#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>

#define MAX_SIZE (512 << 20)
#define MAX_OPEN_FOLDERS 16

char *oxo_file_stamp(const char *path)
{
  struct stat info;

  if (stat(path, &info) != 0)
    return NULL;
  return g_strdup_printf("%ju:%jd:%jd.%09ld:%o", (uintmax_t) info.st_ino, (intmax_t) info.st_size,
                         (intmax_t) info.st_mtim.tv_sec, info.st_mtim.tv_nsec, info.st_mode);
}

char *oxo_file_stem(const char *path)
{
  g_autofree char *name = g_path_get_basename(path);
  char *dot = strrchr(name, '.');

  /* The end of "engine-1.2" is no extension. */
  if (dot != NULL && dot != name && g_ascii_isalpha(dot[1]))
    *dot = '\0';
  return oxo_text_one_line(name, OXO_MAX_NAME);
}

bool oxo_file_check(const char *path, GError **error)
{
  struct stat info;

  if (stat(path, &info) != 0)
    return OXO_THROW(error, BAD_BOT, "it cannot be read (%s): check the path", g_strerror(errno));
  if (!S_ISREG(info.st_mode) || info.st_size > MAX_SIZE)
    return OXO_THROW(error, BAD_BOT, "it must be an ordinary file, of at most %d MiB",
                     MAX_SIZE >> 20);
  return true;
}

char *oxo_file_hash(const char *path, GError **error)
{
  g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
  uint8_t block[16 << 10];
  size_t got;
  FILE *file;

  if (!oxo_file_check(path, error))
    return NULL;
  file = fopen(path, "rbe");
  if (file == NULL)
    return OXO_THROW_NULL(error, BAD_BOT, "it cannot be read (%s)", g_strerror(errno));
  do {
    got = fread(block, 1, sizeof block, file);
    g_checksum_update(sum, block, (gssize) got);
  } while (got == sizeof block);
  (void) fclose(file);
  return g_strdup(g_checksum_get_string(sum));
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *info,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *where)
{
  (void) remove(path);
  return 0;
}

void oxo_file_remove_tree(const char *path)
{
  (void) nftw(path, remove_entry, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}
