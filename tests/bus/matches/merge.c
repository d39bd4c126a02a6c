/* A merge counts whole, or not at all. */
#include "rig.h"

#define DB "state/oxod/oxod.db"
#define MATCH ROOT "/matches/1"

static void make_shards(unsigned games)
{
  shell(0, text("for i in 1 2; do oxoctl --private match random greedy -n %u --seed 1 --shard $i/2 "
                "-o $i.shard; done",
                games));
}

static uint64_t count_scored(void)
{
  GVariant *score = call(SCORES, "Scoreboard.GetScore", "'bot:random', ''");

  return g_variant_get_uint64(item(score, 0)) + g_variant_get_uint64(item(score, 1)) +
         g_variant_get_uint64(item(score, 2));
}

static void assert_nothing_is_left(void)
{
  UNTIL(g_str_equal(show(call(ROOT, "Manager.ListMatches", "{}")), "[]"));
  g_assert_cmpuint(count_scored(), ==, 0);
  g_assert_cmpuint(count_signals("* MatchOver *"), ==, 0);
  UNTIL(g_str_equal(shell(0, "sqlite3 -readonly " DB " 'select count(*) from matches'"), "0\n"));
}

/* As oxoctl does it, from the rig's connection: the match, and its first shard. */
static void hand_in_half(const char *options)
{
  call(ROOT, "Manager.ImportMatch",
       text("[{'name': <'bot:random'>, 'spec': <'bot:random'>, 'hash': <'%064d'>},"
            " {'name': <'bot:greedy'>, 'spec': <'bot:greedy'>, 'hash': <'%064d'>}], '', {'seed': "
            "<1>, %s}",
            0, 0, options));
  end_call(begin_call_with(MATCH, "Match.AddGames",
                           g_variant_new("(s)", shell(0, "tail -n +2 1.shard"))));
}

static Pending *begin_second_half(void)
{
  return begin_call_with(MATCH, "Match.AddGames",
                         g_variant_new("(s)", shell(0, "tail -n +2 2.shard")));
}

static void test_refused(void)
{
  make_shards(100);
  shell(1, "sed '31s/\"moves\":\"/&a1 a1 /' 2.shard > bad; oxoctl merge 1.shard bad");
  assert_nothing_is_left();
  shell(0, "oxoctl merge 1.shard 2.shard");
  g_assert_cmpuint(count_scored(), ==, 100);
}

static void test_line_number(void)
{
  make_shards(16000);
  assert_like(
      shell(1, "sed '5G; 7000s/\"moves\":\"/&a1 a1 /' 2.shard > bad; oxoctl merge 1.shard bad"),
      "oxoctl: bad:7001: Move 2*");
}

static void test_caller_killed(void)
{
  g_autoptr(GSubprocess) merge = NULL;

  make_shards(SLOW_SIZE(200000));
  merge = spawn_shell("exec oxoctl merge 1.shard 2.shard");
  UNTIL(g_str_equal(shell(0, "sqlite3 -readonly " DB
                             " 'select count(*) > 0 from matches where handed_in' || true"),
                    "1\n") ||
        count_scored() > 0);
  g_subprocess_force_exit(merge);
  g_subprocess_wait(merge, NULL, NULL);
  g_assert_cmpuint(count_scored(), ==, 0);
  assert_nothing_is_left();
}

static void test_daemon_killed(void)
{
  make_shards(100);
  hand_in_half("'games': <100>, 'atomic': <true>");
  rig_stop(SIGKILL);
  rig_start();
  assert_nothing_is_left();
}

static void test_cancelled(void)
{
  Pending *waiting;

  make_shards(100);
  hand_in_half("'games': <100>, 'atomic': <true>");
  waiting = begin_call(MATCH, "Match.Wait", "");
  assert_refused(MATCH, "Match.Resume", "", "WrongState: *being handed in*");
  call(MATCH, "Match.Cancel", "");
  assert_like(show(end_call(waiting)), "cancelled");
  assert_nothing_is_left();
}

static void test_killed_while_counting(void)
{
  unsigned games = SLOW_SIZE(60000);

  make_shards(games);
  hand_in_half(text("'games': <%u>, 'atomic': <true>", games));
  send_call_with(MATCH, "Match.AddGames", g_variant_new("(s)", shell(0, "tail -n +2 2.shard")));
  UNTIL(!g_str_equal(property(MATCH, "Played"), "0"));
  rig_stop(SIGKILL);
  rig_start();
  assert_reply(MATCH, "Match.Wait", "", "finished");
  g_assert_cmpuint(count_scored(), ==, games);
}

static void test_not_atomic(void)
{
  make_shards(100);
  hand_in_half("'games': <100>");
  assert_like(property(MATCH, "Played"), "50");
  g_assert_cmpuint(count_scored(), ==, 50);
  end_call(begin_second_half());
  assert_like(property(MATCH, "State"), "finished");
}

static void test_many_openings(void)
{
  shell(0, text("yes 'a1 b2' | head -n %d > book || true; oxoctl --private match random greedy "
                "--openings book -o all",
                SLOW_SIZE(400000)));
  assert_like(shell(0, "ulimit -t 60; oxoctl merge all"), "*finished after 100 games*");
}

static void test_endless_input(void)
{
  assert_like(shell(1, CAP_MEMORY "oxoctl merge /dev/zero"), "oxoctl: /dev/zero: *ordinary file*");
  assert_like(shell(1, "truncate -s 1G zeros; " CAP_MEMORY "oxoctl merge zeros"),
              "oxoctl: zeros:1: *over 16 MiB\n");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/merge/a-refused-one-counts-nothing-and-can-be-tried-again", test_refused);
  add_test("/merge/an-error-gives-the-file-s-own-line", test_line_number);
  add_test("/merge/one-whose-caller-is-killed-counts-nothing", test_caller_killed);
  add_test("/merge/one-whose-daemon-is-killed-counts-nothing", test_daemon_killed);
  add_test("/merge/a-cancelled-one-counts-nothing", test_cancelled);
  add_test("/merge/once-whole-it-is-counted-through-a-kill", test_killed_while_counting);
  add_test("/merge/without-atomic-games-count-as-they-come", test_not_atomic);
  add_test("/merge/takes-400000-openings", test_many_openings);
  add_test("/merge/an-endless-file-is-refused-in-bounded-memory", test_endless_input);
  return g_test_run();
}
