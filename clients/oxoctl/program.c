#include "oxoctl/program.h"

#include "config.h"

#include <stdio.h>
#include <sys/wait.h>

char *program_path(const char *name)
{
  g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
  g_autofree char *here = g_path_get_dirname(self != NULL ? self : "/");
  g_autofree char *build_marker = g_build_filename(here, "meson-info", NULL);

  if (g_file_test(build_marker, G_FILE_TEST_IS_DIR))
    return g_build_filename(here, name, NULL);
  return g_build_filename(g_str_equal(name, "oxod") ? OXO_BIN_DIR : OXO_LIBEXEC_DIR, name, NULL);
}

bool program_run(const char *const *argv, char **output, int *status, GError **error)
{
  int ending;

  (void) fflush(stdout);
  if (!g_spawn_sync(NULL, (char **) argv, NULL, G_SPAWN_CHILD_INHERITS_STDIN, NULL, NULL, output,
                    NULL, &ending, error))
    return false;
  *status = WIFEXITED(ending) ? WEXITSTATUS(ending) : -WTERMSIG(ending);
  return true;
}
