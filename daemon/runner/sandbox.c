#include "runner/sandbox.h"

#include "config.h"
#include "rules/error.h"

#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/resource.h>

#define SCRATCH_BYTES "67108864"

#define ADD(command, ...) g_strv_builder_add_many(command, __VA_ARGS__, NULL)

static void add_system(GStrvBuilder *command)
{
  static const char *const folders[] = {
      "/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc/ld.so.cache", "/etc/alternatives"};
  g_autofree char *runner = g_file_read_link("/proc/self/exe", NULL);

  ADD(command, "bwrap", "--unshare-all", "--die-with-parent", "--cap-drop", "ALL", "--clearenv");
  ADD(command, "--setenv", "PATH", "/usr/local/bin:/usr/bin:/bin", "--setenv", "LANG", "C.UTF-8");
  ADD(command, "--setenv", "HOME", OXO_SANDBOX_SCRATCH, "--hostname", "sandbox");
  for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
    ADD(command, "--ro-bind-try", folders[i], folders[i]);
  if (g_str_has_prefix(OXO_PLUGIN_DIR, "/usr/") && g_file_test(OXO_PLUGIN_DIR, G_FILE_TEST_IS_DIR))
    ADD(command, "--tmpfs", OXO_PLUGIN_DIR, "--remount-ro", OXO_PLUGIN_DIR);
  ADD(command, "--proc", "/proc", "--remount-ro", "/proc", "--dev", "/dev", "--remount-ro", "/dev");
  ADD(command, "--size", SCRATCH_BYTES, "--tmpfs", OXO_SANDBOX_SCRATCH);
  ADD(command, "--ro-bind", runner, OXO_SANDBOX_RUNNER);
}

/* A folder that holds far more than one engine is not that engine's own. */
static bool is_common_ground(const char *folder)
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
  bool own_folder = !is_common_ground(folder);

  if (own_folder)
    ADD(command, "--ro-bind", folder, folder);
  if (dir != folder && !is_common_ground(dir))
    ADD(command, "--ro-bind", dir, dir);
  /* A link in its folder may lead out of it. */
  if (real != NULL && !g_str_has_prefix(real, "/usr/") && own_folder)
    ADD(command, "--ro-bind", real, real);
  else if (!own_folder && !g_str_has_prefix(bot->path, "/bin/"))
    ADD(command, "--ro-bind", bot->path, bot->path);
  ADD(command, "--chdir", is_common_ground(dir) ? OXO_SANDBOX_SCRATCH : dir);
}

void oxo_sandbox_wrap(GStrvBuilder *command, const OxoBot *bot, const char *preload)
{
  g_autofree char *tasks = g_strdup_printf("%u", OXO_SANDBOX_MAX_TASKS + bot->threads);

  add_system(command);
  if (bot->kind == OXO_PLAYER_ENGINE)
    add_engine(command, bot);
  else
    ADD(command, "--ro-bind", bot->path, OXO_SANDBOX_PLUGIN, "--chdir", OXO_SANDBOX_SCRATCH);
  if (preload != NULL)
    ADD(command, "--setenv", "LD_PRELOAD", preload, "--setenv", "ASAN_OPTIONS",
        "detect_leaks=0:print_legend=0");
  ADD(command, "--remount-ro", "/", "--", OXO_SANDBOX_RUNNER, "confine", tasks);
}

bool oxo_sandbox_check(GError **error)
{
  g_autoptr(GStrvBuilder) command = g_strv_builder_new();
  g_autoptr(GError) cause = NULL;
  g_autofree char *said = NULL;
  g_auto(GStrv) argv = NULL;
  int status;

  add_system(command);
  ADD(command, "--", OXO_SANDBOX_RUNNER, "confine", "8", "true");
  argv = g_strv_builder_end(command);
  if (!g_spawn_sync(NULL, argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL,
                    NULL, &said, &status, &cause))
    return OXO_THROW(error, UNSUPPORTED, "the sandbox cannot be set up (%s): install bubblewrap",
                     cause->message);
  return status == 0 ||
         OXO_THROW(error, UNSUPPORTED,
                   "the sandbox cannot be set up (%s): it needs bubblewrap 0.8 and user namespaces",
                   g_strstrip(said));
}

static int add_rules(scmp_filter_ctx filter, bool may_fork)
{
  /* Ways to reach others, to flee the process group, or to hold memory that is not resident. */
  static const char *const refused[] = {
      "socket",  "setsid",         "setpgid",      "sched_setaffinity", "ptrace",
      "unshare", "setns",          "mount",        "umount2",           "pivot_root",
      "chroot",  "fsopen",         "open_tree",    "move_mount",        "bpf",
      "keyctl",  "add_key",        "request_key",  "perf_event_open",   "userfaultfd",
      "syslog",  "io_uring_setup", "memfd_create", "memfd_secret",      "shmget",
      "msgget",  "semget",         "mq_open",      "process_vm_writev", "process_vm_readv",
  };
  const uint32_t refuse = SCMP_ACT_ERRNO(EPERM);
  int result = 0;

  for (size_t i = 0; i < G_N_ELEMENTS(refused) && result == 0; i++) {
    int number = seccomp_syscall_resolve_name(refused[i]);

    if (number != __NR_SCMP_ERROR)
      result = seccomp_rule_add(filter, refuse, number, 0);
  }
  /* A filter cannot read clone3()'s flags; told that it is missing, the C library uses clone(). */
  result |= seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(clone3), 0);
  result |= seccomp_rule_add(filter, refuse, SCMP_SYS(clone), 1,
                             SCMP_A0(SCMP_CMP_MASKED_EQ, CLONE_NEWUSER, CLONE_NEWUSER));
  result |= seccomp_rule_add(filter, refuse, SCMP_SYS(ioctl), 1,
                             SCMP_A1(SCMP_CMP_MASKED_EQ, G_MAXUINT32, TIOCSTI));
  if (may_fork)
    return result;
  result |= seccomp_rule_add(filter, refuse, SCMP_SYS(fork), 0);
  result |= seccomp_rule_add(filter, refuse, SCMP_SYS(vfork), 0);
  return result | seccomp_rule_add(filter, refuse, SCMP_SYS(clone), 1,
                                   SCMP_A0(SCMP_CMP_MASKED_EQ, CLONE_THREAD, 0));
}

bool oxo_sandbox_confine(unsigned max_tasks, bool may_fork, GError **error)
{
  const struct rlimit tasks = {max_tasks, max_tasks}, none = {0, 0};
  scmp_filter_ctx filter;
  int result;

  if (setrlimit(RLIMIT_NPROC, &tasks) != 0 || setrlimit(RLIMIT_CORE, &none) != 0)
    return OXO_THROW(error, FAILED, "Cannot set limits: %s", g_strerror(errno));

  filter = seccomp_init(SCMP_ACT_ALLOW);
  result = filter != NULL ? add_rules(filter, may_fork) : -ENOMEM;
  if (result == 0)
    result = seccomp_load(filter);
  seccomp_release(filter);
  return result == 0 ||
         OXO_THROW(error, FAILED, "Cannot filter system calls: %s", g_strerror(-result));
}
