/* oxoctl restart, and what outlives one. */
#include "rig.h"

#define ENDLESS "'games': <1000000>, 'margin': <9000>, 'concurrency': <1>"

static const char *start_slow_match(void)
{
  const char *match = new_match(text("%s | bot:random", rogue("do=sleep,ms=20")), "", ENDLESS);

  UNTIL(g_str_equal(property(match, "State"), "running"));
  return match;
}

static const char *owner(void)
{
  return shell(0, "busctl --user call org.freedesktop.DBus / org.freedesktop.DBus GetNameOwner s "
                  "org.oxod.Oxo1 2>/dev/null || true");
}

static void start_by_the_bus(void)
{
  spit("services/org.oxod.Oxo1.service",
       text("[D-BUS Service]\nName=org.oxod.Oxo1\nExec=\"%s\"\n", built("oxod")));
  shell(0, "busctl --user call org.freedesktop.DBus / org.freedesktop.DBus ReloadConfig");
  assert_like(shell(0, "oxoctl restart"), "Started oxod *");
}

/* It is no child of the test, so it is stopped by the id that the bus gives. */
static void stop_by_the_bus(void)
{
  const char *before = owner();

  shell(0, "pid=$(busctl --user call org.freedesktop.DBus / org.freedesktop.DBus \\\n"
           "  GetConnectionUnixProcessID s org.oxod.Oxo1 | cut -c3-)\n"
           "kill $pid");
  UNTIL(!g_str_equal(owner(), before));
}

static void test_a_running_match_goes_on_under_a_new_daemon(void)
{
  const char *match, *before;

  start_by_the_bus();
  match = start_slow_match();
  before = owner();

  assert_like(shell(0, "oxoctl restart"), "Restarted oxod *\nMatch 1 goes on\n");
  g_assert_cmpstr(owner(), !=, before);
  UNTIL(g_str_equal(property(match, "State"), "running"));
  stop_by_the_bus();
}

/* A live view is the first sign that the command has seen the match under way. It is the command
 * that has the next daemon started, so it sees the match paused too. */
static void test_a_command_that_follows_the_match_goes_on_too(void)
{
  g_autoptr(GSubprocess) follower = NULL;
  const char *match;

  start_by_the_bus();
  match = start_slow_match();
  follower = spawn_shell("exec oxoctl follow 1 --live >followed 2>&1");
  UNTIL(*slurp("followed") != '\0');
  stop_by_the_bus();
  UNTIL(*owner() != '\0');
  call(match, "Match.Resume", "");
  call(match, "Match.Cancel", "");

  g_subprocess_wait(follower, NULL, NULL);
  assert_like(slurp("followed"), "*oxoctl: Match 1 is cancelled\n");
  stop_by_the_bus();
}

static void test_a_daemon_that_could_not_be_started_again_is_left_alone(void)
{
  const char *before = owner();

  assert_like(shell(1, "oxoctl restart"), "oxoctl: The bus could not start oxod again, *");
  assert_text(owner(), before);
}

static void test_the_panel_shows_running_matches_across_a_restart(void)
{
  g_autoptr(GSubprocess) panel =
      spawn_shell(text("exec setsid '%s' > panel", source("clients/examples/panel.sh")));
  const char *match;

  UNTIL(g_str_equal(slurp("panel"), "\n"));
  match = start_slow_match();
  UNTIL(g_pattern_match_simple("*bot:rogue* v bot:random */1000000\n", slurp("panel")));
  rig_kill(SIGKILL);
  UNTIL(g_str_has_suffix(slurp("panel"), "000\n\n"));
  rig_start();
  call(match, "Match.Resume", "");
  UNTIL(g_str_has_suffix(slurp("panel"), "/1000000\n"));

  shell(0, text("kill -- -%s", g_subprocess_get_identifier(panel)));
  g_subprocess_wait(panel, NULL, NULL);
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_bare_test("/restart/a-running-match-goes-on-under-a-new-daemon",
                test_a_running_match_goes_on_under_a_new_daemon);
  add_bare_test("/restart/a-command-that-follows-the-match-goes-on-too",
                test_a_command_that_follows_the_match_goes_on_too);
  add_test("/restart/a-daemon-that-could-not-be-started-again-is-left-alone",
           test_a_daemon_that_could_not_be_started_again_is_left_alone);
  add_test("/restart/the-panel-shows-running-matches-across-a-restart",
           test_the_panel_shows_running_matches_across_a_restart);
  return g_test_run();
}
