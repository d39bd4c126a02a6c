/* Other people's machines, as far as namespaces and a compiler can stand in for them. */
#include "rig.h"

#define PATH_MATCH "oxoctl --private match \"$BUILD/tests/engine\" random -r gomoku -n 2"
#define FINISHED "*finished after 2 games*"
/* What /proc says of this shell's cgroup is then what it says in a snap. */
#define AS_SNAP                                                                                    \
  "echo 0::/user.slice/snap.code.code-1.scope > group; mount --bind group /proc/$$/cgroup; "

static void test_classic_snap(void)
{
  assert_like(shell(0, IN_NAMESPACE "'" AS_SNAP "exec " PATH_MATCH "'"), FINISHED);
}

/* The daemon is outside the caller's own mounts, and sees the caller's cgroup as a snap's. */
static void test_strict_snap(void)
{
  spit("inner", AS_SNAP "exec unshare -m oxoctl \"$@\"");
  spit("session",
       "oxod 2>/dev/null & gdbus wait -e org.oxod.Oxo1; trap 'kill $!; wait' EXIT\n"
       "bash -e inner match \"$BUILD/tests/engine\" random -r gomoku || bash -e inner doctor");
  assert_like(shell(1, IN_NAMESPACE "'dbus-run-session -- bash -e session'"),
              "*Only a trusted caller*PROBLEM trust: *strict snap*");
}

static void test_same_flatpak(void)
{
  assert_like(shell(0, IN_FLATPAK PATH_MATCH), FINISHED);
}

/* With two at once, the bot's two games would overlap. */
static void test_cpu_quota(void)
{
  GVariant *games;

  shell(0, IN_NAMESPACE
        "'mount -t tmpfs none /sys/fs/cgroup; mkdir /sys/fs/cgroup/cpu\n"
        "cd /sys/fs/cgroup; echo 150000 100000 > cpu.max\n"
        "echo 150000 > cpu/cpu.cfs_quota_us; echo 100000 > cpu/cpu.cfs_period_us; cd ~\n"
        "oxoctl --private=state/oxod match \"$BUILD/tests/rogue.so,do=sleep,ms=60\" random -n 2 -t "
        "0'");
  rig_start();
  games = call(ROOT, "Manager.ListGames", "{'match': <1>}");
  g_assert_cmpuint(number(item(games, 1), "started"), >=, number(item(games, 0), "ended"));
}

static void test_no_passwd_entry(void)
{
  assert_like(shell(0, "unshare --map-user=54321 --map-group=54321 " PATH_MATCH),
              "Match 1: finished after 2 games*");
}

static const char *memory_told(const char *options)
{
  finish_game(new_game(text("%s,@transcript=%s/said%s", engine("cr"), rig.folder, options),
                       "bot:random", "5", "'memory': <4096>"));
  return shell(0, "grep -o 'max_memory.*' said");
}

static void test_memory_cap(void)
{
  g_assert_cmpstr(memory_told(""), ==, "max_memory 2147483647\n");
}

static void test_own_memory(void)
{
  g_assert_cmpstr(memory_told(",max_memory=3000000000"), ==, "max_memory 3000000000\n");
}

/* The engine plays only if its commands succeed in the sandbox. */
static void assert_runs_in_sandbox(const char *commands)
{
  GVariant *record = finish_game(
      new_game(script_engine("box", text("%s || exit 9", commands)), "bot:greedy", "gomoku",
               "'isolation': <'sandbox'>, 'move-time': <0>, 'start-time': <0>"));

  g_assert_cmpstr(field(record, "detail"), ==, "");
}

static void test_multiprocessing(void)
{
  assert_runs_in_sandbox(
      "python3 -c 'import multiprocessing as m; m.get_context(\"fork\").Pool(2).map(abs, [1])'");
}

static void test_java_settings(void)
{
  spit("settings/java-99-openjdk/security/java.security", "securerandom.source=file:/dev/random");
  script_engine("box", "grep -q random /etc/java-99-openjdk/security/java.security || exit 9");
  assert_like(shell(0, IN_NAMESPACE
                    "'cp -RP /etc/passwd /etc/ld.so.cache /etc/alternatives settings; mount --bind "
                    "settings /etc\n"
                    "oxoctl --private match box/run random -r gomoku -n 2 --isolation sandbox'"),
              FINISHED);
}

#ifdef __x86_64__
/* It exits with 0 if socket() is refused, as it must be for a program of either width. */
static void test_32_bits(void)
{
  spit("box/old.s",
       ".globl _start\n_start: mov $359, %eax; mov $1, %ebx; mov $1, %ecx; xor %edx, %edx\n"
       "int $0x80; lea 1(%eax), %ebx; mov $1, %eax; int $0x80\n");
  shell(0, "cd box; as --32 old.s -o old.o; ld -m elf_i386 old.o -o old");
  if (g_str_equal(shell(0, "box/old 2>/dev/null || echo $?"), "126\n"))
    rig_skip("This kernel runs no 32-bit program");
  assert_runs_in_sandbox("./old");
}
#endif

static void test_apparmor(void)
{
  spit("bin/bwrap", "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1\n");
  assert_like(
      shell(1, IN_NAMESPACE
            "'mount -t tmpfs none /proc/sys/kernel\n"
            "echo 1 > /proc/sys/kernel/apparmor_restrict_unprivileged_userns\n"
            "PATH=$PWD/bin:$PATH oxoctl --private match random greedy --isolation sandbox'"),
      "*Permission denied): AppArmor forbids user namespaces*sysctl*");
}

static void test_narrow_processor(void)
{
  assert_like(shell(1, "CC='cc -U__SIZEOF_INT128__' meson setup narrow \"$SOURCE\""),
              "*needs a 64-bit processor*");
}

static void test_other_c_library(void)
{
  spit("include/string.h", "#define sigabbrev_np sigabbrev_absent\n#include_next <string.h>\n");
  assert_like(shell(1, "CC=\"cc -I$PWD/include\" meson setup other \"$SOURCE\""),
              "*needs the GNU C library*");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_bare_test("/machine/a-classic-snap-is-trusted", test_classic_snap);
  add_bare_test("/machine/a-strict-snap-is-not-and-doctor-says-so", test_strict_snap);
  add_bare_test("/machine/a-caller-confined-with-its-daemon-is-trusted", test_same_flatpak);
  add_bare_test("/machine/a-cpu-quota-sets-the-concurrency", test_cpu_quota);
  add_bare_test("/machine/private-needs-no-passwd-entry", test_no_passwd_entry);
  add_test("/machine/max-memory-fits-32-bits", test_memory_cap);
  add_test("/machine/the-user-s-max-memory-is-the-only-one-sent", test_own_memory);
  add_test("/machine/the-sandbox-runs-python-s-multiprocessing", test_multiprocessing);
  add_bare_test("/machine/the-sandbox-has-java-s-settings", test_java_settings);
#ifdef __x86_64__
  add_test("/machine/the-sandbox-runs-and-filters-32-bit-programs", test_32_bits);
#endif
  add_bare_test("/machine/an-apparmor-ban-is-named-with-its-remedy", test_apparmor);
  add_bare_test("/machine/the-build-asks-for-64-bits", test_narrow_processor);
  add_bare_test("/machine/the-build-asks-for-glibc", test_other_c_library);
  return g_test_run();
}
