#include "runner/process/confine.h"

#include "base/error.h"

#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#define MAX_DESCRIPTORS 4096
#define SOCKET_TYPE_MASK 0xf /* the rest is flags */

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
  const struct rlimit tasks = {.rlim_cur = max_tasks, .rlim_max = max_tasks}, none = {0};
  struct rlimit descriptors;

  if (getrlimit(RLIMIT_NOFILE, &descriptors) != 0)
    return false;
  descriptors.rlim_max = MIN(descriptors.rlim_max, MAX_DESCRIPTORS);
  descriptors.rlim_cur = MIN(descriptors.rlim_cur, MAX_DESCRIPTORS);
  if (setrlimit(RLIMIT_NPROC, &tasks) != 0)
    return false;
  if (setrlimit(RLIMIT_CORE, &none) != 0)
    return false;
  return setrlimit(RLIMIT_NOFILE, &descriptors) == 0;
}

bool oxo_confine(unsigned max_tasks, bool may_fork, GError **error)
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
  if (result != 0)
    return OXO_THROW(error, FAILED, "Cannot filter system calls: %s", g_strerror(-result));
  return true;
}
