/* What a listener is told when it is new, slow, failing or crashing, and what that costs others. */
#include "wins.h"

#define SEEN "state/oxod/witness/seen.txt"
#define TROUBLE "state/oxod/witness/trouble"
#define CRASHES_TO_DISABLE 2

/* See tests/plugins/witness.c for the troubles. */
static void install_witness(const char *trouble)
{
  install_plugin("witness", "witness");
  spit(TROUBLE, trouble);
}

static void end_trouble(void)
{
  shell(0, "rm " TROUBLE);
}

/* Fails as soon as the witness has noted that much, if it has noted something else. */
#define assert_comes_to_see(wanted)                                                                \
  do {                                                                                             \
    UNTIL(strlen(slurp(SEEN)) >= strlen(wanted));                                                  \
    assert_text(slurp(SEEN), wanted);                                                              \
  } while (false)

/* Game 1 is over before the witness is installed. It then hangs on game 2, which is deleted, and so
 * is a match of two games. */
static void leave_a_hung_witness_behind(void)
{
  const char *match;

  win("before", "it");
  install_witness("hang");
  call(ROOT, "Manager.ReloadPlugins", "");
  call(win("a", "b"), "Game.Delete", "");
  match = new_match("bot:random | bot:random", "", "'games': <2>");
  finish_match(match);
  call(match, "Match.Delete", "");
}

static void test_a_new_one_starts_from_now(void)
{
  win("before", "it");
  install_plugin("witness", "witness");
  call(ROOT, "Manager.ReloadPlugins", "");
  win("a", "b");
  assert_comes_to_see("2 ");
}

static void test_one_that_hangs_holds_up_no_other(void)
{
  leave_a_hung_witness_behind();
  assert_reply(SCORES, "Scoreboard.GetScore", "'a', ''", "(1, 0, 0)");
  assert_text(slurp(SEEN), "");

  end_trouble();
  assert_comes_to_see("2 3 4 finished2 ");
}

/* If a stop in mid-hang counted as a crash, these would disable it. */
static void test_one_that_is_stopped_in_mid_hang_and_then_fails_loses_no_result(void)
{
  leave_a_hung_witness_behind();
  for (int stop = 0; stop < 3 * CRASHES_TO_DISABLE; stop++) {
    rig_stop(SIGTERM);
    rig_start();
    assert_reply(SCORES, "Scoreboard.GetScore", "'a', ''", "(1, 0, 0)");
  }
  rig_stop(SIGTERM);

  spit(TROUBLE, "fail");
  rig_start();
  await_plugin_error("witness", "game_over() failed: not today");
  end_trouble();
  assert_comes_to_see("2 3 4 finished2 ");
  UNTIL(value_of(plugin_named("witness"), "error") == NULL);
}

static void test_a_batch_whose_flush_fails_is_given_again(void)
{
  install_witness("lose");
  call(ROOT, "Manager.ReloadPlugins", "");
  win("a", "b");
  await_plugin_error("witness", "flush() failed: all is lost");

  end_trouble();
  win("c", "d");
  UNTIL(g_str_has_suffix(slurp(SEEN), "2 "));
  assert_text(slurp(SEEN), "1 2 ");
}

/* A match mostly ends in the pause after the batch with its games, so its end is still to be told.
 */
static void test_one_that_is_behind_catches_up_when_the_daemon_stops(void)
{
  install_plugin("witness", "witness");
  rig_start();
  call(new_match("bot:random | bot:random", "", "'games': <2>"), "Match.Wait", "");
  rig_stop(SIGTERM);
  assert_text(slurp(SEEN), "1 2 finished2 ");
}

static void test_one_that_blocks_in_open_holds_up_no_other(void)
{
  install_witness("open");
  rig_start();
  win("a", "b");
  assert_reply(SCORES, "Scoreboard.GetScore", "'a', ''", "(1, 0, 0)");
  await_plugin_error("witness", "its open() has not returned yet");

  end_trouble();
  assert_comes_to_see("1 ");
}

static void test_one_that_blocks_in_close_lets_the_daemon_stop(void)
{
  install_witness("shut");
  rig_start();
  win("a", "b");
  assert_comes_to_see("1 ");
  rig_stop(SIGTERM);
  assert_like(slurp("log"), "*A listener would not stop; it will catch up at the next start\n*");
}

static void test_one_that_crashes_twice_is_disabled_until_its_file_changes(void)
{
  install_witness("crash");
  rig_start();
  send_call(rig.connection, new_game("a", "b", "1x1", ""), "Game.Play", "0, 0");
  for (int crash = 0; crash < CRASHES_TO_DISABLE; crash++) {
    UNTIL(g_subprocess_get_identifier(rig.daemon) == NULL);
    rig_stop(SIGKILL);
    rig_start();
  }
  await_plugin_error("witness",
                     "*it is disabled, since it kept crashing the daemon after result 0: mend it*");
  win("a", "b");
  assert_reply(SCORES, "Scoreboard.GetScore", "'a', ''", "(2, 0, 0)");

  rig_stop(SIGTERM);
  end_trouble();
  shell(0, "echo mended >> data/oxod/plugins/witness.so");
  rig_start();
  assert_comes_to_see("1 2 ");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/listener/a-new-one-starts-from-now", test_a_new_one_starts_from_now);
  add_test("/listener/one-that-hangs-holds-up-no-other", test_one_that_hangs_holds_up_no_other);
  add_test("/listener/one-that-is-stopped-in-mid-hang-and-then-fails-loses-no-result",
           test_one_that_is_stopped_in_mid_hang_and_then_fails_loses_no_result);
  add_test("/listener/a-batch-whose-flush-fails-is-given-again",
           test_a_batch_whose_flush_fails_is_given_again);
  add_bare_test("/listener/one-that-is-behind-catches-up-when-the-daemon-stops",
                test_one_that_is_behind_catches_up_when_the_daemon_stops);
  add_bare_test("/listener/one-that-blocks-in-open-holds-up-no-other",
                test_one_that_blocks_in_open_holds_up_no_other);
  add_bare_test("/listener/one-that-blocks-in-close-lets-the-daemon-stop",
                test_one_that_blocks_in_close_lets_the_daemon_stop);
  add_bare_test("/listener/one-that-crashes-twice-is-disabled-until-its-file-changes",
                test_one_that_crashes_twice_is_disabled_until_its_file_changes);
  return g_test_run();
}
