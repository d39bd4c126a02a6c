/* They meet at one file, which holds the bus's address. Three of its bytes serve as locks, which
 * the kernel drops however a process ends. So a dead host's address is never used. */
#include "oxoctl/private-folder.h"

#include "oxoctl/fail.h"

#include <fcntl.h>
#include <unistd.h>

#define FILE_NAME "private.bus"
#define MAX_ADDRESS 4096

typedef enum {
  LOCK_PRESENCE, /* shared by all who are there; the host's alone once it is stopping */
  LOCK_DOOR,     /* held while one finds out who the host is, or becomes it */
  LOCK_HOST,
} Lock;

struct PrivateFolder {
  int fd;
  char *file;
};

static bool set_lock(const PrivateFolder *folder, int command, Lock lock, short type)
{
  struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = lock, .l_len = 1};

  return TEMP_FAILURE_RETRY(fcntl(folder->fd, command, &range)) == 0;
}

static bool read_address(const PrivateFolder *folder, char **address)
{
  char text[MAX_ADDRESS];
  gssize length = pread(folder->fd, text, sizeof text, 0);

  if (length < 0)
    return false;
  *address = g_strndup(text, (size_t) length);
  return true;
}

/* A failure leaves its cause in errno. */
static bool go_in(PrivateFolder *folder, const char *path, char **address)
{
  if (g_mkdir_with_parents(path, 0700) != 0)
    return false;
  folder->fd = open(folder->file, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (folder->fd < 0)
    return false;
  if (!set_lock(folder, F_OFD_SETLKW, LOCK_PRESENCE, F_RDLCK) ||
      !set_lock(folder, F_OFD_SETLKW, LOCK_DOOR, F_WRLCK))
    return false;

  if (set_lock(folder, F_OFD_SETLK, LOCK_HOST, F_WRLCK))
    return true;
  return read_address(folder, address) && set_lock(folder, F_OFD_SETLK, LOCK_DOOR, F_UNLCK);
}

PrivateFolder *private_folder_enter(const char *path, char **address, GError **error)
{
  PrivateFolder *folder = g_new(PrivateFolder, 1);

  *folder = (PrivateFolder){.fd = -1, .file = g_build_filename(path, FILE_NAME, NULL)};
  *address = NULL;
  if (go_in(folder, path, address))
    return folder;

  g_set_error(error, FAIL_ERROR, EXIT_NO_DAEMON, "Cannot use the folder %s: %s", path,
              g_strerror(errno));
  private_folder_leave(folder);
  return NULL;
}

bool private_folder_publish(PrivateFolder *folder, const char *address, GError **error)
{
  /* On a full disk the host goes on without guests, since it may have come to make room. */
  if (pwrite(folder->fd, address, strlen(address) + 1, 0) < 0 && errno != ENOSPC && errno != EDQUOT)
    return FAIL(error, NO_DAEMON, "Cannot write %s: %s", folder->file, g_strerror(errno));
  set_lock(folder, F_OFD_SETLK, LOCK_DOOR, F_UNLCK);
  return true;
}

bool private_folder_try_closing(PrivateFolder *folder)
{
  return set_lock(folder, F_OFD_SETLK, LOCK_PRESENCE, F_WRLCK);
}

void private_folder_leave(PrivateFolder *folder)
{
  if (folder->fd >= 0)
    close(folder->fd);
  g_free(folder->file);
  g_free(folder);
}
