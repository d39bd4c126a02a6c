#include "runner/process/sandbox.h"

#include "base/error.h"
#include "config.h"

#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define SCRATCH_BYTES "67108864"
#define MAX_DESCRIPTORS 4096
#define SOCKET_TYPE_MASK 0xf /* the rest is flags */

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
  return oxo_sandbox_runner_is_gone() ? open("/proc/self/exe", O_RDONLY | O_CLOEXEC) : -1;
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

void oxo_sandbox_wrap(GStrvBuilder *command, const OxoBot *bot, const char *preload,
                      bool copy_runner)
{
  g_autofree char *tasks = g_strdup_printf("%u", OXO_SANDBOX_MAX_TASKS + bot->threads);

  add_system(command, copy_runner);
  if (bot->kind == OXO_PLAYER_ENGINE)
    add_engine(command, bot);
  else
    ADD(command, "--ro-bind", bot->path, OXO_SANDBOX_PLUGIN, "--chdir", OXO_SANDBOX_SCRATCH);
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

static int add_rules(scmp_filter_ctx filter, bool may_fork)
{
  /* Ways to reach others, to flee the process group, or to hold memory that is not resident. */
  static const char *const refused[] = {
      "socket",
      "setsid",
      "setpgid",
      "sched_setaffinity",
      "ptrace",
      "unshare",
      "setns",
      "mount",
      "umount2",
      "pivot_root",
      "chroot",
      "fsopen",
      "open_tree",
      "move_mount",
      "bpf",
      "keyctl",
      "add_key",
      "request_key",
      "perf_event_open",
      "userfaultfd",
      "syslog",
      "io_uring_setup",
      "memfd_create",
      "memfd_secret",
      "shmget",
      "msgget",
      "semget",
      "mq_open",
      "process_vm_writev",
      "process_vm_readv",
      "socketcall",
      "ipc", /* a 32-bit program's other ways to the same, whose arguments are hidden */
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
  /* One of a pair of datagram sockets can still send to any that it finds in a folder. */
  result |= seccomp_rule_add(filter, refuse, SCMP_SYS(socketpair), 1,
                             SCMP_A1(SCMP_CMP_MASKED_EQ, SOCKET_TYPE_MASK, SOCK_DGRAM));
  result |= seccomp_rule_add(filter, refuse, SCMP_SYS(socketpair), 1,
                             SCMP_A1(SCMP_CMP_MASKED_EQ, SOCKET_TYPE_MASK, SOCK_RAW));
  if (may_fork)
    return result;
  result |= seccomp_rule_add(filter, refuse, SCMP_SYS(fork), 0);
  result |= seccomp_rule_add(filter, refuse, SCMP_SYS(vfork), 0);
  return result | seccomp_rule_add(filter, refuse, SCMP_SYS(clone), 1,
                                   SCMP_A0(SCMP_CMP_MASKED_EQ, CLONE_THREAD, 0));
}

/* A program for a processor that the filter does not know is killed at its first system call. */
static int add_32_bit_twin(scmp_filter_ctx filter)
{
  if (seccomp_arch_native() == SCMP_ARCH_X86_64)
    return seccomp_arch_add(filter, SCMP_ARCH_X86);
  if (seccomp_arch_native() == SCMP_ARCH_AARCH64)
    return seccomp_arch_add(filter, SCMP_ARCH_ARM);
  return 0;
}

/* Under `oxoctl debug` and `plugin check`, /dev/tty would be the user's own terminal. */
static void leave_terminal(void)
{
  int terminal = open("/dev/tty", O_RDONLY | O_CLOEXEC);

  if (terminal >= 0) {
    ioctl(terminal, TIOCNOTTY);
    close(terminal);
  }
}

static bool set_limits(unsigned max_tasks)
{
  const struct rlimit tasks = {max_tasks, max_tasks}, none = {0, 0};
  struct rlimit descriptors;

  if (getrlimit(RLIMIT_NOFILE, &descriptors) != 0)
    return false;
  descriptors.rlim_max = MIN(descriptors.rlim_max, MAX_DESCRIPTORS);
  descriptors.rlim_cur = MIN(descriptors.rlim_cur, MAX_DESCRIPTORS);
  return setrlimit(RLIMIT_NPROC, &tasks) == 0 && setrlimit(RLIMIT_CORE, &none) == 0 &&
         setrlimit(RLIMIT_NOFILE, &descriptors) == 0;
}

bool oxo_sandbox_confine(unsigned max_tasks, bool may_fork, GError **error)
{
  scmp_filter_ctx filter;
  int result;

  leave_terminal();
  if (!set_limits(max_tasks))
    return OXO_THROW(error, FAILED, "Cannot set limits: %s", g_strerror(errno));

  filter = seccomp_init(SCMP_ACT_ALLOW);
  result = filter != NULL ? add_32_bit_twin(filter) : -ENOMEM;
  if (result == 0)
    result = add_rules(filter, may_fork);
  if (result == 0)
    result = seccomp_load(filter);
  seccomp_release(filter);
  return result == 0 ||
         OXO_THROW(error, FAILED, "Cannot filter system calls: %s", g_strerror(-result));
}
