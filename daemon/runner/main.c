/* oxod-runner: every process in which a bot may run. The daemon and oxoctl start it. */
#include "runner/sandbox.h"
#include "runner/seat.h"
#include "runner/serve.h"
#include "runner/trial.h"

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

/* confine MAX_TASKS [PROGRAM ARG…]: the first program in a sandbox. With none, it is a seat. */
static int confine(int argc, char **argv)
{
  g_autoptr(GError) error = NULL;

  if (!oxo_sandbox_confine((unsigned) g_ascii_strtoull(argv[0], NULL, 10), argc > 1, &error)) {
    g_printerr("%s\n", error->message);
    return EXIT_FAILURE;
  }
  if (argc == 1)
    return oxo_seat_serve(OXO_SANDBOX_PLUGIN);
  execvp(argv[1], argv + 1);
  g_printerr("Cannot run %s: %s\n", argv[1], g_strerror(errno));
  return EXIT_FAILURE;
}

int main(int argc, char **argv)
{
  const char *role = argc > 1 ? argv[1] : "";

  prctl(PR_SET_NAME, "oxod-runner");
  if (g_str_equal(role, "seat"))
    return oxo_seat_serve(NULL);
  if (g_str_equal(role, "confine") && argc > 2)
    return confine(argc - 2, argv + 2);

  (void) signal(SIGPIPE, SIG_IGN);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  return argc > 1 ? oxo_trial_main(argc - 1, argv + 1) : oxo_serve();
}
