#include "store/files.h"

#include "base/error.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/statvfs.h>

#define RESERVE_STEP (512 << 10)  /* the reserve grows by whole steps */
#define MAX_RESERVE (12 << 20)    /* more than the 8 MiB that the log keeps for reuse */
#define ROOM_FOR_INDEX (64 << 10) /* the log's index grows with it, in a file of its own */
#define LITTLE_ROOM (1 << 20)

typedef struct {
  char *path;
  dev_t device;
  ino_t inode; /* 0 if there was no such file */
} File;

struct OxoFiles {
  File database, log;
  char *folder, *reserve;
  uint64_t reserved; /* bytes */
  bool spent;        /* the reserve has been needed, and there has been no room for a new one */
};

/* Takes `path`. */
static File file_new(char *path)
{
  struct stat info = {0};

  stat(path, &info);
  return (File){.path = path, .device = info.st_dev, .inode = info.st_ino};
}

static uint64_t size_of(const char *path)
{
  struct stat info;

  return stat(path, &info) == 0 ? (uint64_t) info.st_size : 0;
}

OxoFiles *oxo_files_new(const char *database)
{
  OxoFiles *files = g_new0(OxoFiles, 1);

  files->database = file_new(g_strdup(database));
  files->log = file_new(g_strconcat(database, "-wal", NULL));
  files->folder = g_path_get_dirname(database);
  files->reserve = g_build_filename(files->folder, "oxod.reserve", NULL);
  files->reserved = size_of(files->reserve);
  return files;
}

void oxo_files_free(OxoFiles *files)
{
  g_free(files->database.path);
  g_free(files->log.path);
  g_free(files->folder);
  g_free(files->reserve);
  g_free(files);
}

static bool is_in_place(const File *file)
{
  struct stat info;

  if (file->inode == 0) /* SQLite keeps the log elsewhere, as when the database is a link */
    return true;
  if (stat(file->path, &info) != 0)
    return errno != ENOENT && errno != ENOTDIR;
  return info.st_dev == file->device && info.st_ino == file->inode;
}

static bool are_in_place(const OxoFiles *files)
{
  return is_in_place(&files->database) && is_in_place(&files->log);
}

bool oxo_files_check_in_place(const OxoFiles *files, GError **error)
{
  if (!are_in_place(files))
    return OXO_THROW(error, STORAGE,
                     "The store %s was deleted or replaced while oxod was running: put it back, or "
                     "restart oxod to start anew (see man oxod)",
                     files->database.path);
  return true;
}

/* G_MAXUINT64 if the file system does not say. */
static uint64_t free_bytes(const OxoFiles *files)
{
  struct statvfs info;

  if (statvfs(files->folder, &info) != 0 || info.f_blocks == 0)
    return G_MAXUINT64;
  return (uint64_t) (geteuid() == 0 ? info.f_bfree : info.f_bavail) * info.f_frsize;
}

/* Never use this on the database: closing a file drops SQLite's locks on it. The log has none.
 * A failure leaves its cause in errno. */
static bool allocate(const char *path, int mode, uint64_t offset, uint64_t size)
{
  int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  int result;

  if (fd < 0)
    return false;
  result = fallocate(fd, mode, (off_t) offset, (off_t) size);
  close(fd);
  return result == 0;
}

void oxo_files_keep_reserve(OxoFiles *files, uint64_t log_bytes)
{
  uint64_t wanted = (log_bytes / RESERVE_STEP + 1) * RESERVE_STEP;

  if (files->reserved >= MIN(wanted, MAX_RESERVE))
    return;

  /* Freeing a page can mean moving another, so the log may have to hold the whole database too. */
  wanted = MIN(wanted + size_of(files->database.path), MAX_RESERVE);
  if (files->spent && free_bytes(files) < wanted + LITTLE_ROOM)
    return;
  if (allocate(files->reserve, 0, 0, wanted)) {
    files->reserved = wanted;
    files->spent = false;
  } else if (errno == EOPNOTSUPP) {
    files->reserved = MAX_RESERVE; /* this file system cannot keep one: do not try again */
  }
}

bool oxo_files_spend_reserve(OxoFiles *files)
{
  if (!are_in_place(files))
    return false;
  if (g_unlink(files->reserve) != 0)
    return false;
  files->reserved = 0;
  files->spent = true;
  return true;
}

void oxo_files_give_room_to_log(OxoFiles *files)
{
  uint64_t room = MIN(free_bytes(files), MAX_RESERVE);

  if (files->log.inode != 0 && room > ROOM_FOR_INDEX)
    allocate(files->log.path, FALLOC_FL_KEEP_SIZE, size_of(files->log.path), room - ROOM_FOR_INDEX);
}

bool oxo_files_are_short_of_room(const OxoFiles *files)
{
  return files->spent || free_bytes(files) < LITTLE_ROOM;
}
