#include "runner/drivers/engine-file.h"

#include "base/error.h"
#include "base/file.h"
#include "protocol/fault.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

/* The kernel refuses a lease on such a file. So does a network file system on any file that its
 * server has not handed over, and there it says nothing. */
static bool is_open_for_writing(int fd)
{
  static const unsigned long remote[] = {NFS_SUPER_MAGIC, CIFS_SUPER_MAGIC, SMB2_SUPER_MAGIC};
  struct statfs system;

  if (fstatfs(fd, &system) != 0)
    return false;
  for (size_t i = 0; i < G_N_ELEMENTS(remote); i++)
    if ((unsigned long) system.f_type == remote[i])
      return false;
  return fcntl(fd, F_SETLEASE, F_RDLCK) != 0 && errno == EAGAIN;
}

/* Whether it is empty, is open for writing, or no longer has this stamp. */
static bool is_in_flux(const char *path, const char *stamp)
{
  g_autofree char *now = oxo_file_stamp(path);
  struct stat info;
  bool in_flux;
  int fd;

  if (g_strcmp0(now, stamp) != 0)
    return true;
  fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (fd < 0)
    return false;
  in_flux = (fstat(fd, &info) == 0 && info.st_size == 0) || is_open_for_writing(fd);
  close(fd);
  return in_flux;
}

OxoChild *oxo_engine_file_spawn(OxoBot *bot, char **stamp, GError **error)
{
  g_free(*stamp);
  *stamp = oxo_file_stamp(bot->path);
  if (bot->stamp[0] != '\0' && g_strcmp0(*stamp, bot->stamp) != 0)
    return OXO_THROW_NULL(error, WRONG_STATE, "%s has changed since the match began", bot->path);
  return oxo_child_spawn(bot, error);
}

void oxo_engine_file_pass_on(const OxoBot *bot, const char *stamp, GError *cause, GError **error)
{
  if (cause->domain != OXO_FAULT || !is_in_flux(bot->path, stamp)) {
    g_propagate_error(error, cause);
    return;
  }
  g_error_free(cause);
  oxo_error_set(error, OXO_ERROR_FAILED, "%s is empty, or was being written while it started",
                bot->path);
}

/* The folder that a link leads to, if the engine was run in the link's own; or NULL. */
static char *find_linked_folder(const OxoBot *bot)
{
  g_autofree char *folder = g_path_get_dirname(bot->path);
  g_autofree char *ran_in = realpath(folder, NULL);
  g_autofree char *file = realpath(bot->path, NULL);
  g_autofree char *linked = file != NULL ? g_path_get_dirname(file) : NULL;

  if (bot->dir[0] != '\0' || g_strcmp0(linked, ran_in) == 0)
    return NULL;
  return g_steal_pointer(&linked);
}

char *oxo_engine_file_advice(const OxoBot *bot, bool mute)
{
  g_autofree char *linked = find_linked_folder(bot);

  if (mute)
    return g_strdup("It wrote nothing: an engine must flush its output after each line, which in "
                    "Python takes print(..., flush=True), or @env=PYTHONUNBUFFERED=1");
  if (linked != NULL)
    return g_strdup_printf(
        "It is a link, and ran in the link's folder: if it needs the files beside "
        "the real program, give it @dir=%s",
        linked);
  return NULL;
}
