#include "base/spare-fds.h"

#include "base/error.h"

#include <fcntl.h>
#include <unistd.h>

#define WANTED 8 /* enough to start a runner, or a listener */

bool oxo_spare_fds_check(GError **error)
{
  int fds[WANTED], n_open = 0, cause = 0;

  while (n_open < WANTED && cause == 0) {
    fds[n_open] = open("/", O_PATH | O_CLOEXEC);
    if (fds[n_open] >= 0)
      n_open++;
    else
      cause = errno;
  }
  while (n_open > 0)
    close(fds[--n_open]);
  if (cause == EMFILE || cause == ENFILE)
    return OXO_THROW(error, FAILED,
                     "oxod has no file descriptor to spare (%s): pause a match, or raise ulimit -n",
                     g_strerror(cause));
  return true;
}
