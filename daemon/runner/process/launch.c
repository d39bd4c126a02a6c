#include "runner/process/launch.h"

#include "base/error.h"
#include "base/process-tree.h"
#include "protocol/frame.h"
#include "runner/now.h"
#include "runner/process/sandbox.h"

#include <fcntl.h>
#include <glib-unix.h>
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

/* GObject's types are named once for the whole process, so a second build of a plugin that has one
 * would hang on registering it. */
bool oxo_launch_may_share(const char *path)
{
  static const char symbol[] = "g_type_register_static";
  g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
  const char *data = file != NULL ? g_mapped_file_get_contents(file) : NULL;
  g_autofree char *preload = oxo_launch_preload(path);

  return preload == NULL && (data == NULL || memmem(data, g_mapped_file_get_length(file), symbol,
                                                    strlen(symbol)) == NULL);
}

bool oxo_launch_make_data_folder(const OxoBot *bot, GError **error)
{
  if (bot->data[0] == '\0')
    return true;
  if (g_mkdir_with_parents(bot->data, 0700) != 0 || access(bot->data, W_OK) != 0)
    return OXO_THROW(error, FAILED, "its @data, %s, cannot be written: %s", bot->data,
                     g_strerror(errno));
  if (bot->isolation == OXO_ISOLATION_SANDBOX && oxo_sandbox_is_common_ground(bot->data))
    return OXO_THROW(error, INVALID_ARGS,
                     "its @data, %s, holds far more than one bot's files, and the sandbox would "
                     "let it write there: give it a folder of its own",
                     bot->data);
  return true;
}

static char **add_variables(char **environment, const char *const *variables)
{
  for (; *variables != NULL; variables++) {
    g_autofree char *name = g_strndup(*variables, strcspn(*variables, "="));

    environment = g_environ_setenv(environment, name, *variables + strlen(name) + 1, TRUE);
  }
  return environment;
}

/* A sandbox is emptied of all this, and is given its variables in its command. */
static char **make_environment(const OxoBot *bot, const char *preload)
{
  g_autofree char *mark = oxo_process_tree_mark(getpid());
  char **environment;

  if (bot->isolation == OXO_ISOLATION_SANDBOX)
    return g_get_environ();
  environment =
      bot->environment[0] != NULL ? g_strdupv((char **) bot->environment) : g_get_environ();
  if (bot->data[0] != '\0')
    environment = g_environ_setenv(environment, OXO_DATA_VARIABLE, bot->data, TRUE);
  environment = add_variables(environment, bot->variables);
  environment = add_variables(environment, (const char *[]){mark, NULL});
  if (preload == NULL)
    return environment;
  environment = g_environ_setenv(environment, "LD_PRELOAD", preload, TRUE);
  return g_environ_setenv(environment, "ASAN_OPTIONS", "detect_leaks=0:print_legend=0", FALSE);
}

/* NULL to stay where the runner is. A sandbox has its own. */
static char *choose_folder(const OxoBot *bot)
{
  if (bot->isolation == OXO_ISOLATION_SANDBOX)
    return NULL;
  if (bot->dir[0] != '\0')
    return g_strdup(bot->dir);
  return bot->kind == OXO_PLAYER_ENGINE ? g_path_get_dirname(bot->path) : NULL;
}

static char **make_command(const OxoBot *bot, const char *preload, bool copy_runner)
{
  g_autoptr(GStrvBuilder) command = g_strv_builder_new();

  if (bot->isolation == OXO_ISOLATION_SANDBOX)
    oxo_sandbox_wrap(command, bot, preload, copy_runner);
  if (bot->kind == OXO_PLAYER_ENGINE) {
    g_strv_builder_add(command, bot->path);
    g_strv_builder_addv(command, bot->args);
  } else if (bot->isolation != OXO_ISOLATION_SANDBOX) {
    g_strv_builder_add_many(command, "/proc/self/exe", "plugin", NULL);
  }
  return g_strv_builder_end(command);
}

static void set_up_child(void *parent)
{
  oxo_now_forget();
  setpgid(0, 0);
  prctl(PR_SET_CHILD_SUBREAPER, 1); /* so that its helpers stay its own while it lives */
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != GPOINTER_TO_INT(parent))
    _exit(EXIT_FAILURE);
}

/* Descriptors for the new process, and the numbers that they have there. */
typedef struct {
  int ours[4], theirs[4];
  size_t count;
} Passed;

static void pass(Passed *passed, int ours, int theirs)
{
  if (ours < 0)
    return;
  g_assert(passed->count < G_N_ELEMENTS(passed->ours));
  passed->ours[passed->count] = ours;
  passed->theirs[passed->count++] = theirs;
}

enum {
  READ_END,
  WRITE_END
};

/* An end that is not open is -1. */
typedef struct {
  int input[2], output[2], status[2];
} Pipes;

static bool pipes_open(Pipes *pipes, bool with_status, GError **error)
{
  if (!g_unix_open_pipe(pipes->input, FD_CLOEXEC, error))
    return false;
  if (!g_unix_open_pipe(pipes->output, FD_CLOEXEC, error))
    return false;
  if (with_status)
    return g_unix_open_pipe(pipes->status, FD_CLOEXEC, error);
  return true;
}

static void close_pipe(const int ends[2])
{
  for (int end = READ_END; end <= WRITE_END; end++)
    if (ends[end] >= 0)
      close(ends[end]);
}

static void pipes_close(Pipes *pipes)
{
  close_pipe(pipes->input);
  close_pipe(pipes->output);
  close_pipe(pipes->status);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pipes, pipes_close)

static int take_nonblocking(int *end)
{
  if (*end >= 0)
    g_unix_set_fd_nonblocking(*end, TRUE, NULL);
  return g_steal_fd(end);
}

/* An engine talks on stdin and stdout. A plugin has a channel apart, so that it may print. */
static bool spawn(const OxoBot *bot, const Pipes *pipes, pid_t *pid, int *errors, GError **error)
{
  bool engine = bot->kind == OXO_PLAYER_ENGINE, boxed = bot->isolation == OXO_ISOLATION_SANDBOX;
  int runner = boxed ? oxo_sandbox_open_runner() : -1;
  g_autofree char *preload = engine ? NULL : oxo_launch_preload(bot->path);
  g_autofree char *folder = choose_folder(bot);
  g_auto(GStrv) argv = make_command(bot, preload, runner >= 0);
  g_auto(GStrv) environment = make_environment(bot, preload);
  GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES;
  int standard_input = -1, standard_output = -1;
  Passed passed = {0};
  bool started;

  if (engine) {
    standard_input = pipes->input[READ_END];
    standard_output = pipes->output[WRITE_END];
  } else {
    flags |= G_SPAWN_STDOUT_TO_DEV_NULL;
    pass(&passed, pipes->input[READ_END], OXO_PLUGIN_INPUT_FD);
    pass(&passed, pipes->output[WRITE_END], OXO_PLUGIN_OUTPUT_FD);
  }
  if (boxed)
    flags |= G_SPAWN_SEARCH_PATH;
  pass(&passed, pipes->status[WRITE_END], OXO_SANDBOX_STATUS_FD);
  pass(&passed, runner, OXO_SANDBOX_RUNNER_FD);

  started = g_spawn_async_with_pipes_and_fds(
      folder, (const char *const *) argv, (const char *const *) environment, flags, set_up_child,
      GINT_TO_POINTER(getpid()), standard_input, standard_output, -1, passed.ours, passed.theirs,
      passed.count, pid, NULL, NULL, errors, error);
  if (runner >= 0)
    close(runner);
  return started;
}

bool oxo_launch(const OxoBot *bot, OxoLaunched *launched, GError **error)
{
  g_auto(Pipes) pipes = {.input = {-1, -1}, .output = {-1, -1}, .status = {-1, -1}};
  int errors;

  if (!pipes_open(&pipes, bot->isolation == OXO_ISOLATION_SANDBOX, error))
    return false;
  if (!spawn(bot, &pipes, &launched->pid, &errors, error))
    return false;
  launched->input = take_nonblocking(&pipes.input[WRITE_END]);
  launched->output = take_nonblocking(&pipes.output[READ_END]);
  launched->sandbox_status = take_nonblocking(&pipes.status[READ_END]);
  launched->errors = take_nonblocking(&errors);
  return true;
}
