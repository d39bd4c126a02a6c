#include "pool/spawn.h"

#include "base/error.h"
#include "base/file.h"
#include "base/paths.h"
#include "protocol/frame.h"
#include "protocol/window.h"

#include <fcntl.h>
#include <sys/socket.h>

/* The runner as it was when the daemon started, held open. */
static struct {
  int fd;
  char *stamp;
} kept_runner = {.fd = -1};

void oxo_spawn_keep_runner(void)
{
  g_autofree char *path = oxo_path_runner();

  kept_runner.stamp = oxo_file_stamp(path);
  kept_runner.fd = open(path, O_PATH | O_CLOEXEC);
}

static char *find_runner(void)
{
  g_autofree char *path = oxo_path_runner();
  g_autofree char *stamp = oxo_file_stamp(path);

  if (kept_runner.fd < 0 || g_strcmp0(stamp, kept_runner.stamp) == 0)
    return g_steal_pointer(&path);
  return g_strdup_printf("/proc/%d/fd/%d", getpid(), kept_runner.fd);
}

GSubprocess *oxo_spawn_runner(int window, int *fd, GError **error)
{
  g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_NONE);
  g_autofree char *runner = find_runner();
  g_autoptr(GError) cause = NULL;
  GSubprocess *process;
  int ends[2];

  if (window >= 0)
    g_subprocess_launcher_take_fd(launcher, window, OXO_WINDOW_FD);
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return OXO_THROW_NULL(error, FAILED, "Cannot start a runner: %s", g_strerror(errno));
  g_subprocess_launcher_take_fd(launcher, ends[1], OXO_RUNNER_FD);
  process = g_subprocess_launcher_spawn(launcher, &cause, runner, NULL);
  *fd = ends[0];
  if (process != NULL)
    return process;
  close(ends[0]);
  return OXO_THROW_NULL(error, FAILED, "Cannot start a runner: %s", cause->message);
}
