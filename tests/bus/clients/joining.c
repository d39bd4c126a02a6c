/* Several commands with one --private=DIR. None of these starts the rig's own daemon. */
#include "clients.h"

#define OXOCTL "oxoctl --private=kept "
#define ENDLESS "match " ROGUE("do=sleep,ms=5") " random --games 0 -t 0"

/* Whichever command comes first is the host, so no other may come until it is there. */
static GSubprocess *start_host(void)
{
  GSubprocess *host = spawn_shell("exec " OXOCTL ENDLESS " 2> host.txt");

  UNTIL(*slurp("kept/private.bus") != '\0');
  UNTIL(strstr(shell(0, OXOCTL "matches"), "running") != NULL);
  return host;
}

static int status_of_ended(GSubprocess *process)
{
  g_subprocess_wait(process, NULL, NULL);
  g_assert_true(g_subprocess_get_if_exited(process));
  return g_subprocess_get_exit_status(process);
}

static void test_a_guest_reports_on_the_match_and_pauses_it(void)
{
  g_autoptr(GSubprocess) host = start_host();

  assert_like(shell(0, OXOCTL "report 1"), "Match 1: running *");
  shell(0, OXOCTL "pause 1");
  g_assert_cmpint(status_of_ended(host), ==, 1);
  assert_like(slurp("host.txt"), "*--private='kept' resume 1*");
}

static void test_the_host_stays_for_its_guests(void)
{
  g_autoptr(GSubprocess) host = start_host();
  g_autoptr(GSubprocess) guest = spawn_shell("exec " OXOCTL "watch > lines 2> ready");

  UNTIL(*slurp("ready") != '\0');
  shell(0, OXOCTL "pause 1; " OXOCTL "new ann bo");
  UNTIL(strstr(slurp("lines"), ": new\n") != NULL);
  g_subprocess_send_signal(guest, SIGINT);
  g_assert_cmpint(status_of_ended(guest), ==, 0);
  g_assert_cmpint(status_of_ended(host), ==, 1);
}

static void test_a_killed_host_s_address_is_not_used(void)
{
  g_autoptr(GSubprocess) host = start_host();

  g_subprocess_force_exit(host);
  g_subprocess_wait(host, NULL, NULL);
  assert_like(shell(0, OXOCTL "matches"), "* paused *");
}

static void test_commands_that_come_at_once_all_succeed(void)
{
  shell(0, "seq 6 | xargs -P 6 -I {} " OXOCTL "new ann player{}");
  assert_text(shell(0, OXOCTL "games | grep -c ann"), "6\n");
}

static bool has_ended_its_output(GSubprocess *process)
{
  GInputStream *output = g_subprocess_get_stdout_pipe(process);
  char buffer[4096];

  return g_pollable_input_stream_read_nonblocking(G_POLLABLE_INPUT_STREAM(output), buffer,
                                                  sizeof buffer, NULL, NULL) == 0;
}

/* In `export | import`, the guest stays until the host's output ends. */
static void test_the_host_ends_its_output_before_it_waits(void)
{
  g_autoptr(GSubprocess) host = start_host();
  g_autoptr(GSubprocess) guest = spawn_shell("exec " OXOCTL "watch > lines 2> ready");

  UNTIL(*slurp("ready") != '\0');
  shell(0, OXOCTL "pause 1");
  UNTIL(has_ended_its_output(host));
  g_subprocess_send_signal(guest, SIGINT);
  g_assert_cmpint(status_of_ended(guest), ==, 0);
  g_assert_cmpint(status_of_ended(host), ==, 1);
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_bare_test("/private/a-guest-reports-on-the-match-and-pauses-it",
                test_a_guest_reports_on_the_match_and_pauses_it);
  add_bare_test("/private/the-host-stays-for-its-guests", test_the_host_stays_for_its_guests);
  add_bare_test("/private/a-killed-host-s-address-is-not-used",
                test_a_killed_host_s_address_is_not_used);
  add_bare_test("/private/commands-that-come-at-once-all-succeed",
                test_commands_that_come_at_once_all_succeed);
  add_bare_test("/private/the-host-ends-its-output-before-it-waits",
                test_the_host_ends_its_output_before_it_waits);
  return g_test_run();
}
