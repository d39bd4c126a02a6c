/* oxoctl's verbs that stay to follow games and matches, and what Ctrl-C does to them. */
#include "rig.h"

#define MATCH ROOT "/matches/1"

/* Its output goes through a pipe, where it would be held back unless it were flushed. */
static GSubprocess *start_watching(void)
{
  GSubprocess *watch = spawn_shell("exec oxoctl watch > >(exec cat > lines) 2>ready");

  UNTIL(*slurp("ready") != '\0');
  return watch;
}

/* Returns its exit status. */
static int interrupt(GSubprocess *process, int signal)
{
  g_subprocess_send_signal(process, signal);
  g_subprocess_wait(process, NULL, NULL);
  g_assert_true(g_subprocess_get_if_exited(process));
  return g_subprocess_get_exit_status(process);
}

static void test_watch_flushes_each_line(void)
{
  g_autoptr(GSubprocess) watch = start_watching();

  play(new_game("a", "b", "2", ""), "a1");
  UNTIL(g_str_equal(slurp("lines"), "game 1: new\ngame 1: 1. X a1\n"));
  g_assert_cmpint(interrupt(watch, SIGINT), ==, 0);
}

/* Game 1 ends on another bus, while the rig's daemon is down. */
static void test_watch_gives_a_result_that_it_missed_once(void)
{
  g_autoptr(GSubprocess) watch = start_watching();

  play(new_game("a", "b", "2", ""), "a1");
  UNTIL(strstr(slurp("lines"), "game 1: 1. X a1\n") != NULL);
  rig_kill(SIGTERM);
  shell(0, "oxoctl --private=state/oxod resign 1 O");
  rig_start();

  play(new_game("a", "b", "1", ""), "a1");
  UNTIL(strstr(slurp("lines"), "game 2: a against b: a won") != NULL);
  assert_text(shell(0, "grep -c 'game 1: a against b: a won as X (resigned)' lines"), "1\n");
  g_assert_cmpint(interrupt(watch, SIGINT), ==, 0);
}

static void test_watch_ends_at_once_on_a_finished_game(void)
{
  play(new_game("a", "b", "1", ""), "a1");
  assert_like(shell(0, "oxoctl watch 1 --json"), "*\"event\":\"GameOver\"*");
}

/* timeout(1) passes a signal on twice: to its command, and then to its group. */
static void test_ctrl_c_pauses_a_match_and_says_how_to_go_on(void)
{
  g_autoptr(GSubprocess) match =
      spawn_shell("exec timeout 600 oxoctl match random greedy -n 0 -o all >out 2>&1");

  UNTIL(count_signals(MATCH " PropertiesChanged *Played*") > 0);
  g_assert_cmpint(interrupt(match, SIGINT), ==, 1);
  assert_like(slurp("out"), "*Match 1 is paused.\nTo go on: oxoctl resume 1 --output 'all'\n");
  assert_property(MATCH, "State", "paused");
}

static void start_endless_match(void)
{
  new_match("bot:random | bot:greedy", "", "'games': <0>");
  UNTIL(!g_str_equal(property(MATCH, "Played"), "0"));
}

/* oxoctl writes to all.XXXXXX, and renames that at the end. */
static const char *output_files(void)
{
  return shell(0, "find . -maxdepth 1 -name 'all*'");
}

static void test_an_interrupted_follower_leaves_the_match_running_and_no_file(void)
{
  g_autoptr(GSubprocess) follower = NULL;

  start_endless_match();
  follower = spawn_shell("exec oxoctl follow 1 -o all >out 2>&1");
  UNTIL(*output_files() != '\0');
  g_assert_cmpint(interrupt(follower, SIGTERM), ==, 1);
  assert_like(slurp("out"), "*Interrupted, so all is not written*");
  assert_text(output_files(), "");
  assert_property(MATCH, "State", "running");
}

static void test_pause_resume_cancel_and_delete_reach_the_match(void)
{
  start_endless_match();
  shell(0, "oxoctl pause 1");
  assert_property(MATCH, "State", "paused");
  shell(0, "oxoctl resume 1 -d");
  UNTIL(g_str_equal(property(MATCH, "State"), "running"));
  shell(0, "oxoctl pause 1");
  shell(0, "oxoctl cancel 1");
  assert_property(MATCH, "State", "cancelled");
  shell(0, "oxoctl delete 1");
  assert_reply(ROOT, "Manager.ListMatches", "{}", "[]");
}

static void test_following_a_cancelled_match_exits_1(void)
{
  start_endless_match();
  call(MATCH, "Match.Cancel", "");
  assert_like(shell(1, "oxoctl follow 1"), "*oxoctl: Match 1 is cancelled\n");
}

static void test_detach_prints_the_id_to_follow(void)
{
  assert_text(shell(0, "oxoctl match random greedy --detach"), "1\n");
  assert_like(shell(0, "oxoctl follow 1"), "Match 1: finished after 100 games *");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/oxoctl/watch-flushes-each-line", test_watch_flushes_each_line);
  add_test("/oxoctl/watch-gives-a-result-that-it-missed-once",
           test_watch_gives_a_result_that_it_missed_once);
  add_test("/oxoctl/watch-ends-at-once-on-a-finished-game",
           test_watch_ends_at_once_on_a_finished_game);
  add_test("/oxoctl/ctrl-c-pauses-a-match-and-says-how-to-go-on",
           test_ctrl_c_pauses_a_match_and_says_how_to_go_on);
  add_test("/oxoctl/an-interrupted-follower-leaves-the-match-running-and-no-file",
           test_an_interrupted_follower_leaves_the_match_running_and_no_file);
  add_test("/oxoctl/pause-resume-cancel-and-delete-reach-the-match",
           test_pause_resume_cancel_and_delete_reach_the_match);
  add_test("/oxoctl/following-a-cancelled-match-exits-1", test_following_a_cancelled_match_exits_1);
  add_test("/oxoctl/detach-prints-the-id-to-follow", test_detach_prints_the_id_to_follow);
  return g_test_run();
}
