/* oxod-runner: every process in which a bot may run. Its first argument is its role:
 *
 *   (none)              a runner, which the daemon starts and sends frames to
 *   plugin              a plugin's own process, which a runner starts
 *   confine             the first program in a sandbox
 *   check, name, debug  a tool, which oxoctl starts with no daemon about
 */
#include "runner/drivers/plugin-process.h"
#include "runner/process/confine.h"
#include "runner/process/sandbox.h"
#include "runner/serve.h"
#include "runner/tools/tools.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
/* The leak check stops the process to look at it, and hangs if the daemon's SIGCONT comes then. */
#include <sanitizer/asan_interface.h>
const char *__asan_default_options(void)
{
  return "detect_leaks=0";
}
#endif

static void tell_runner(uint8_t status)
{
  if (write(OXO_SANDBOX_STATUS_FD, &status, 1) != 1)
    return; /* only an empty sandbox is being tried, and nobody listens */
}

/* confine MAX_TASKS [NAME=VALUE…] -- [PROGRAM ARG…]: the first program in a sandbox.
 * With no program, it becomes a plugin's process. */
static int confine(char **words)
{
  unsigned max_tasks = (unsigned) g_ascii_strtoull(*words++, NULL, 10);
  g_autoptr(GError) error = NULL;
  char **command;

  for (; *words != NULL && !g_str_equal(*words, "--"); words++)
    putenv(*words);
  command = *words != NULL ? words + 1 : words;
  if (!oxo_confine(max_tasks, *command != NULL, &error)) {
    g_printerr("%s\n", error->message);
    return EXIT_FAILURE;
  }

  tell_runner(0);
  if (*command == NULL) {
    close(OXO_SANDBOX_STATUS_FD);
    return oxo_plugin_process_main(OXO_SANDBOX_PLUGIN);
  }
  fcntl(OXO_SANDBOX_STATUS_FD, F_SETFD, FD_CLOEXEC);
  execvp(command[0], command);
  tell_runner((uint8_t) errno);
  return EXIT_FAILURE;
}

int main(int argc, char **argv)
{
  const char *role = argc > 1 ? argv[1] : "";

  prctl(PR_SET_NAME, "oxod-runner");
  if (g_str_equal(role, "plugin"))
    return oxo_plugin_process_main(NULL);
  if (g_str_equal(role, "confine") && argc > 2)
    return confine(argv + 2);

  (void) signal(SIGPIPE, SIG_IGN);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  if (argc > 1)
    return oxo_tools_main(argc - 1, argv + 1);
  return oxo_serve();
}
