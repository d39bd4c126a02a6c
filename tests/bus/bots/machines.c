/* Other people's machines, as far as namespaces and a compiler can stand in for them. */
#include "outcomes.h"

/* Only a trusted caller may start this, since it gives a path. */
#define PATH_MATCH "oxoctl --private match \"$BUILD/tests/engine\" random -r gomoku -n 2 -t 0"
/* What /proc says of this shell's cgroup is then what it says in a snap. */
#define AS_SNAP                                                                                    \
  "echo 0::/user.slice/snap.code.code-1.scope > group\n"                                           \
  "mount --bind group /proc/$$/cgroup\n"

/* Runs commands, which hold no single quote, where they may mount. */
#define shell_in_namespace(status, commands) shell(status, IN_NAMESPACE "'" commands "'")

static void test_a_classic_snap_is_trusted(void)
{
  assert_like(shell_in_namespace(0, AS_SNAP "exec " PATH_MATCH), NO_FORFEIT);
}

/* The daemon is outside the caller's own mounts, and sees the caller's cgroup as a snap's. */
static void test_a_strict_snap_is_not_trusted_and_doctor_says_so(void)
{
  spit("oxoctl-in-snap", AS_SNAP "exec unshare -m oxoctl \"$@\"");
  spit("session", "oxod 2>/dev/null &\n"
                  "trap 'kill $!; wait' EXIT\n"
                  "gdbus wait -e org.oxod.Oxo1\n"
                  "bash -e oxoctl-in-snap match \"$BUILD/tests/engine\" random -r gomoku ||\n"
                  "  echo \"match gave $?\"\n"
                  "bash -e oxoctl-in-snap doctor");
  assert_like(shell_in_namespace(1, "dbus-run-session -- bash -e session"),
              "*Only a trusted caller*match gave 1\n*PROBLEM trust: *strict snap*");
}

static void test_a_caller_confined_with_its_daemon_is_trusted(void)
{
  assert_like(shell(0, IN_FLATPAK PATH_MATCH), NO_FORFEIT);
}

/* The quota is a core and a half, in both versions of cgroups. With two games at once, the bot's
 * games would overlap. */
static void test_a_cpu_quota_sets_the_concurrency(void)
{
  GVariant *games;

  shell_in_namespace(0, "mount -t tmpfs none /sys/fs/cgroup\n"
                        "cd /sys/fs/cgroup\n"
                        "echo 150000 100000 > cpu.max\n"
                        "mkdir cpu\n"
                        "echo 150000 > cpu/cpu.cfs_quota_us\n"
                        "echo 100000 > cpu/cpu.cfs_period_us\n"
                        "cd ~\n"
                        "bot=$BUILD/tests/rogue.so,do=sleep,ms=60\n"
                        "oxoctl --private=state/oxod match \"$bot\" random -n 2 -t 0");
  rig_start();
  games = call(ROOT, "Manager.ListGames", "{'match': <1>}");
  g_assert_cmpuint(number(item(games, 1), "started"), >=, number(item(games, 0), "ended"));
}

static void test_private_needs_no_passwd_entry(void)
{
  assert_like(shell(0, "unshare --map-user=54321 --map-group=54321 " PATH_MATCH),
              "Match 1: finished after 2 games*Endings: line 2\n*");
}

/* Each max_memory that is sent to an engine which may have 4 GiB. */
static const char *memory_told(const char *options)
{
  const char *spec = text("%s,@transcript=%s/transcript%s", engine("cr"), rig.folder, options);

  play_as_x(spec, "5", "'memory': <4096>");
  return shell(0, "grep -o 'max_memory.*' transcript");
}

static void test_max_memory_fits_32_bits(void)
{
  assert_text(memory_told(""), "max_memory 2147483647\n");
}

static void test_the_user_s_max_memory_is_the_only_one_sent(void)
{
  assert_text(memory_told(",max_memory=3000000000"), "max_memory 3000000000\n");
}

/* The record of a game whose engine plays only if `command` succeeds in the sandbox. */
static GVariant *play_in_sandbox_after(const char *command)
{
  const char *spec = script_engine("box", text("%s || exit 9", command));

  return finish_game(
      new_game(spec, "bot:greedy", "gomoku", SANDBOX ", " NO_TIME_LIMIT ", 'start-time': <0>"));
}

static void test_the_sandbox_runs_python_s_multiprocessing(void)
{
  assert_played_out(play_in_sandbox_after(
      "python3 -c 'import multiprocessing as m; m.get_context(\"fork\").Pool(2).map(abs, [1])'"));
}

static void test_the_sandbox_has_java_s_settings(void)
{
  spit("etc/java-99-openjdk/security/java.security", "securerandom.source=file:/dev/random");
  script_engine("box", "grep -q random /etc/java-99-openjdk/security/java.security || exit 9");
  assert_like(shell_in_namespace(
                  0,
                  "cp -RP /etc/passwd /etc/ld.so.cache /etc/alternatives etc\n"
                  "mount --bind etc /etc\n"
                  "oxoctl --private match box/run random -r gomoku -n 2 -t 0 --isolation sandbox"),
              NO_FORFEIT);
}

#ifdef __x86_64__
/* The program exits with 0 if socket() is refused, as it must be for one of either width. */
static void test_the_sandbox_runs_and_filters_32_bit_programs(void)
{
  spit("box/old.s", ".globl _start\n"
                    "_start:\n"
                    "  mov $359, %eax     # socket(\n"
                    "  mov $1, %ebx       #   AF_UNIX,\n"
                    "  mov $1, %ecx       #   SOCK_STREAM,\n"
                    "  xor %edx, %edx     #   0)\n"
                    "  int $0x80\n"
                    "  lea 1(%eax), %ebx  # the status is 0 for -EPERM\n"
                    "  mov $1, %eax       # exit\n"
                    "  int $0x80\n");
  shell(0, "as --32 box/old.s -o box/old.o\n"
           "ld -m elf_i386 box/old.o -o box/old");
  if (g_str_equal(shell(0, "box/old 2>/dev/null || echo $?"), "126\n"))
    rig_skip("This kernel runs no 32-bit program");
  assert_played_out(play_in_sandbox_after("./old"));
}
#endif

static void test_an_apparmor_ban_is_named_with_its_remedy(void)
{
  spit("bin/bwrap", "#!/bin/sh\n"
                    "echo 'bwrap: setting up uid map: Permission denied' >&2\n"
                    "exit 1\n");
  assert_like(shell_in_namespace(
                  1,
                  "mount -t tmpfs none /proc/sys/kernel\n"
                  "echo 1 > /proc/sys/kernel/apparmor_restrict_unprivileged_userns\n"
                  "PATH=$PWD/bin:$PATH oxoctl --private match random greedy --isolation sandbox"),
              "*Permission denied): AppArmor forbids user namespaces*sysctl*");
}

static void test_the_build_asks_for_64_bits(void)
{
  assert_like(shell(1, "CC='cc -U__SIZEOF_INT128__' meson setup narrow \"$SOURCE\""),
              "*needs a 64-bit processor*");
}

static void test_the_build_asks_for_glibc(void)
{
  spit("include/string.h", "#define sigabbrev_np sigabbrev_absent\n"
                           "#include_next <string.h>\n");
  assert_like(shell(1, "CC=\"cc -I$PWD/include\" meson setup other \"$SOURCE\""),
              "*needs the GNU C library*");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_bare_test("/machine/a-classic-snap-is-trusted", test_a_classic_snap_is_trusted);
  add_bare_test("/machine/a-strict-snap-is-not-trusted-and-doctor-says-so",
                test_a_strict_snap_is_not_trusted_and_doctor_says_so);
  add_bare_test("/machine/a-caller-confined-with-its-daemon-is-trusted",
                test_a_caller_confined_with_its_daemon_is_trusted);
  add_bare_test("/machine/a-cpu-quota-sets-the-concurrency", test_a_cpu_quota_sets_the_concurrency);
  add_bare_test("/machine/private-needs-no-passwd-entry", test_private_needs_no_passwd_entry);
  add_test("/machine/max-memory-fits-32-bits", test_max_memory_fits_32_bits);
  add_test("/machine/the-user-s-max-memory-is-the-only-one-sent",
           test_the_user_s_max_memory_is_the_only_one_sent);
  add_test("/machine/the-sandbox-runs-python-s-multiprocessing",
           test_the_sandbox_runs_python_s_multiprocessing);
  add_bare_test("/machine/the-sandbox-has-java-s-settings", test_the_sandbox_has_java_s_settings);
#ifdef __x86_64__
  add_test("/machine/the-sandbox-runs-and-filters-32-bit-programs",
           test_the_sandbox_runs_and_filters_32_bit_programs);
#endif
  add_bare_test("/machine/an-apparmor-ban-is-named-with-its-remedy",
                test_an_apparmor_ban_is_named_with_its_remedy);
  add_bare_test("/machine/the-build-asks-for-64-bits", test_the_build_asks_for_64_bits);
  add_bare_test("/machine/the-build-asks-for-glibc", test_the_build_asks_for_glibc);
  return g_test_run();
}
