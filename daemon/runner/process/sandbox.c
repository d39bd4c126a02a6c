#include "runner/process/sandbox.h"

#include "base/error.h"
#include "config.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define SCRATCH_BYTES "67108864"

#define ADD(command, ...) g_strv_builder_add_many(command, __VA_ARGS__, NULL)

/* The second is where semaphores live, as for Python's multiprocessing. */
static const char *const writable_folders[] = {OXO_SANDBOX_SCRATCH, "/dev/shm"};

bool oxo_sandbox_runner_is_gone(void)
{
  struct stat info;

  return stat("/proc/self/exe", &info) == 0 && info.st_nlink == 0;
}

int oxo_sandbox_open_runner(void)
{
  if (!oxo_sandbox_runner_is_gone())
    return -1;
  return open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
}

/* Debian keeps Java's own settings there, and without them it has no random numbers. */
static void add_java_settings(GStrvBuilder *command)
{
  g_autoptr(GDir) etc = g_dir_open("/etc", 0, NULL);
  const char *name;

  while (etc != NULL && (name = g_dir_read_name(etc)) != NULL) {
    if (g_str_equal(name, "java") || g_str_has_prefix(name, "java-")) {
      g_autofree char *path = g_build_filename("/etc", name, NULL);

      ADD(command, "--ro-bind-try", path, path);
    }
  }
}

static void add_system(GStrvBuilder *command, bool copy_runner)
{
  static const char *const folders[] = {
      "/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc/ld.so.cache", "/etc/alternatives"};
  g_autofree char *runner = g_file_read_link("/proc/self/exe", NULL);

  ADD(command, "bwrap", "--unshare-all", "--die-with-parent", "--cap-drop", "ALL", "--clearenv");
  ADD(command, "--setenv", "PATH", "/usr/local/bin:/usr/bin:/bin", "--setenv", "LANG", "C.UTF-8");
  ADD(command, "--setenv", "HOME", OXO_SANDBOX_SCRATCH, "--hostname", "sandbox");
  for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
    ADD(command, "--ro-bind-try", folders[i], folders[i]);
  add_java_settings(command);
  if (g_str_has_prefix(OXO_PLUGIN_DIR, "/usr/") && g_file_test(OXO_PLUGIN_DIR, G_FILE_TEST_IS_DIR))
    ADD(command, "--tmpfs", OXO_PLUGIN_DIR, "--remount-ro", OXO_PLUGIN_DIR);
  ADD(command, "--proc", "/proc", "--remount-ro", "/proc", "--dev", "/dev");
  for (size_t i = 0; i < G_N_ELEMENTS(writable_folders); i++)
    ADD(command, "--size", SCRATCH_BYTES, "--tmpfs", writable_folders[i]);
  ADD(command, "--remount-ro", "/dev");
  if (copy_runner)
    ADD(command, "--perms", "0555", "--file", G_STRINGIFY(OXO_SANDBOX_RUNNER_FD),
        OXO_SANDBOX_RUNNER);
  else
    ADD(command, "--ro-bind", runner, OXO_SANDBOX_RUNNER);
}

bool oxo_sandbox_is_common_ground(const char *folder)
{
  g_autofree char *real = realpath(folder, NULL);
  g_autofree char *home = realpath(g_get_home_dir(), NULL);

  return real == NULL || strrchr(real, '/') == real ||
         (home != NULL && g_str_has_prefix(home, real) && strchr("/", home[strlen(real)]) != NULL);
}

static void add_engine(GStrvBuilder *command, const OxoBot *bot)
{
  g_autofree char *folder = g_path_get_dirname(bot->path);
  g_autofree char *real = realpath(bot->path, NULL);
  const char *dir = bot->dir[0] != '\0' ? bot->dir : folder;
  bool own_folder = !oxo_sandbox_is_common_ground(folder);

  if (own_folder)
    ADD(command, "--ro-bind", folder, folder);
  if (dir != folder && !oxo_sandbox_is_common_ground(dir))
    ADD(command, "--ro-bind", dir, dir);
  /* A link in its folder may lead out of it. */
  if (real != NULL && !g_str_has_prefix(real, "/usr/") && own_folder)
    ADD(command, "--ro-bind", real, real);
  else if (!own_folder && !g_str_has_prefix(bot->path, "/bin/"))
    ADD(command, "--ro-bind", bot->path, bot->path);
  ADD(command, "--chdir", oxo_sandbox_is_common_ground(dir) ? OXO_SANDBOX_SCRATCH : dir);
}

void oxo_sandbox_wrap(GStrvBuilder *command, const OxoBot *bot, const char *preload,
                      bool copy_runner)
{
  g_autofree char *tasks = g_strdup_printf("%u", OXO_SANDBOX_MAX_TASKS + bot->threads);

  add_system(command, copy_runner);
  if (bot->kind == OXO_PLAYER_ENGINE)
    add_engine(command, bot);
  else
    ADD(command, "--ro-bind", bot->path, OXO_SANDBOX_PLUGIN, "--chdir", OXO_SANDBOX_SCRATCH);
  if (bot->kind != OXO_PLAYER_ENGINE && bot->game[0] != '\0')
    ADD(command, "--ro-bind", bot->game, bot->game);
  for (const char **file = bot->files; *file != NULL; file++)
    ADD(command, "--ro-bind", *file, *file);
  if (bot->data[0] != '\0')
    ADD(command, "--bind", bot->data, bot->data, "--setenv", OXO_DATA_VARIABLE, bot->data);
  if (preload != NULL)
    ADD(command, "--setenv", "LD_PRELOAD", preload, "--setenv", "ASAN_OPTIONS",
        "detect_leaks=0:print_legend=0");
  ADD(command, "--remount-ro", "/", "--", OXO_SANDBOX_RUNNER, "confine", tasks);
  /* These are set only after the filter, since one such as LD_LIBRARY_PATH runs the bot's code. */
  g_strv_builder_addv(command, bot->variables);
  ADD(command, "--");
}

static const char *find_remedy(void)
{
  static const struct {
    const char *setting, *value, *remedy;
  } bans[] = {
      {"kernel/apparmor_restrict_unprivileged_userns", "1",
       "AppArmor forbids user namespaces here; give bwrap a profile that allows them, such as "
       "bwrap-userns-restrict from the package apparmor-profiles, or run "
       "`sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`"},
      {"kernel/unprivileged_userns_clone", "0",
       "user namespaces are turned off; run `sudo sysctl kernel.unprivileged_userns_clone=1`"},
      {"user/max_user_namespaces", "0",
       "user namespaces are turned off; run `sudo sysctl user.max_user_namespaces=10000`"},
  };

  for (size_t i = 0; i < G_N_ELEMENTS(bans); i++) {
    g_autofree char *path = g_build_filename("/proc/sys", bans[i].setting, NULL);
    g_autofree char *value = NULL;

    if (g_file_get_contents(path, &value, NULL, NULL) &&
        g_str_equal(g_strstrip(value), bans[i].value))
      return bans[i].remedy;
  }
  return "it needs bubblewrap 0.8 and user namespaces";
}

static void pass_runner(void *runner)
{
  if (GPOINTER_TO_INT(runner) < 0)
    return;
  dup2(GPOINTER_TO_INT(runner), OXO_SANDBOX_RUNNER_FD);
  fcntl(OXO_SANDBOX_RUNNER_FD, F_SETFD, 0);
}

bool oxo_sandbox_check(GError **error)
{
  g_autoptr(GStrvBuilder) command = g_strv_builder_new();
  int runner = oxo_sandbox_open_runner(), status;
  g_autoptr(GError) cause = NULL;
  g_autofree char *said = NULL;
  g_auto(GStrv) argv = NULL;

  add_system(command, runner >= 0);
  ADD(command, "--", OXO_SANDBOX_RUNNER, "confine", "8", "--", "true");
  argv = g_strv_builder_end(command);
  g_spawn_sync(NULL, argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, pass_runner,
               GINT_TO_POINTER(runner), NULL, &said, &status, &cause);
  if (runner >= 0)
    close(runner);
  if (g_error_matches(cause, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT))
    return OXO_THROW(error, UNSUPPORTED, "the sandbox cannot be set up (%s): install bubblewrap",
                     cause->message);
  if (cause != NULL)
    return OXO_THROW(error, FAILED, "the sandbox cannot be started: %s", cause->message);
  if (status != 0)
    return OXO_THROW(error, UNSUPPORTED, "the sandbox cannot be set up (%s): %s", g_strstrip(said),
                     find_remedy());
  return true;
}

/* bubblewrap can bound a folder's bytes, but not its files, each of which holds kernel memory. */
uint64_t oxo_sandbox_count_files(pid_t inside)
{
  uint64_t count = 0;

  for (size_t i = 0; i < G_N_ELEMENTS(writable_folders); i++) {
    g_autofree char *path = g_strdup_printf("/proc/%d/root%s", inside, writable_folders[i]);
    struct statvfs info;

    if (statvfs(path, &info) == 0)
      count += info.f_files - info.f_ffree;
  }
  return count;
}
