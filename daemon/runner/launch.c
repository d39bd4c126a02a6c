#include "runner/launch.h"

#include "runner/sandbox.h"
#include "runner/wire.h"

#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

char *oxo_launch_preload(G_GNUC_UNUSED const char *path)
{
#ifndef __SANITIZE_ADDRESS__
  g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
  const char *data = file != NULL ? g_mapped_file_get_contents(file) : NULL;
  size_t size = data != NULL ? g_mapped_file_get_length(file) : 0;

  if (size > 0 && memmem(data, size, "__asan_init", sizeof "__asan_init") != NULL) {
    const char *name = memmem(data, size, "libasan.so.", strlen("libasan.so."));

    /* Clang names no library, and GCC's has the same interface. */
    return name != NULL ? g_strndup(name, MIN(16, size - (size_t) (name - data)))
                        : g_strdup("libasan.so.8");
  }
#endif
  return NULL;
}

static char **make_command(const OxoBot *bot, const char *preload)
{
  g_autoptr(GStrvBuilder) command = g_strv_builder_new();

  if (bot->isolation == OXO_ISOLATION_SANDBOX)
    oxo_sandbox_wrap(command, bot, preload);
  if (bot->kind == OXO_PLAYER_ENGINE) {
    g_strv_builder_add(command, bot->path);
    g_strv_builder_addv(command, bot->args);
  } else if (bot->isolation != OXO_ISOLATION_SANDBOX) {
    g_strv_builder_add_many(command, "/proc/self/exe", "seat", NULL);
  }
  return g_strv_builder_end(command);
}

static void set_up_child(void *parent)
{
  setpgid(0, 0);
  prctl(PR_SET_CHILD_SUBREAPER, 1); /* so that its helpers stay its own while it lives */
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != GPOINTER_TO_INT(parent))
    _exit(EXIT_FAILURE);
}

/* An engine talks on stdin and stdout. A plugin has a channel apart, so that it may print. */
bool oxo_launch(const OxoBot *bot, const int ends[2], pid_t *pid, int *errors, GError **error)
{
  bool engine = bot->kind == OXO_PLAYER_ENGINE, boxed = bot->isolation == OXO_ISOLATION_SANDBOX;
  g_autofree char *preload = engine ? NULL : oxo_launch_preload(bot->path);
  g_autofree char *folder =
      bot->dir[0] != '\0' ? g_strdup(bot->dir) : g_path_get_dirname(bot->path);
  g_auto(GStrv) argv = make_command(bot, preload);
  g_auto(GStrv) environment = g_get_environ();
  const int channel[] = {OXO_WIRE_FD, OXO_WIRE_FD + 1};

  if (preload != NULL && !boxed) {
    environment = g_environ_setenv(environment, "LD_PRELOAD", preload, TRUE);
    environment =
        g_environ_setenv(environment, "ASAN_OPTIONS", "detect_leaks=0:print_legend=0", FALSE);
  }
  return g_spawn_async_with_pipes_and_fds(
      engine && !boxed ? folder : NULL, (const char *const *) argv,
      (const char *const *) environment,
      G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES | (boxed ? G_SPAWN_SEARCH_PATH : 0) |
          (engine ? 0 : G_SPAWN_STDOUT_TO_DEV_NULL),
      set_up_child, GINT_TO_POINTER(getpid()), engine ? ends[0] : -1, engine ? ends[1] : -1, -1,
      ends, channel, engine ? 0 : 2, pid, NULL, NULL, errors, error);
}
