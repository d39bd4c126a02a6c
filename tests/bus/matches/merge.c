/* A merge counts whole, or not at all. */
#include "rig.h"

#define QUERY "sqlite3 -readonly state/oxod/oxod.db "
#define MATCH ROOT "/matches/1"
/* A sed command that makes a record's second move illegal. */
#define SPOIL_MOVES "s/\"moves\":\"/&a1 a1 /"

/* Writes 1.shard or 2.shard, which is played away from the rig's daemon. */
static void make_shard(unsigned n_games, int half)
{
  shell(0, text("oxoctl --private match random greedy -n %u --seed 1 --shard %d/2 -o %d.shard",
                n_games, half, half));
}

static void make_shards(unsigned n_games)
{
  make_shard(n_games, 1);
  make_shard(n_games, 2);
}

/* Plays a shard, and returns it as the arguments of AddGames: all of it but its heading. */
static GVariant *play_half(unsigned n_games, int half)
{
  make_shard(n_games, half);
  return g_variant_new("(s)", shell(0, text("tail -n +2 %d.shard", half)));
}

/* As oxoctl does it, but from the rig's connection: the match, and then its first shard. */
static void hand_in_half(unsigned n_games, const char *options)
{
  GVariant *games = play_half(n_games, 1);

  call(ROOT, "Manager.ImportMatch",
       text("[{'name': <'bot:random'>, 'spec': <'bot:random'>, 'hash': <'%064d'>},"
            " {'name': <'bot:greedy'>, 'spec': <'bot:greedy'>, 'hash': <'%064d'>}],"
            " '', {'seed': <1>, 'games': <%u>%s}",
            0, 0, n_games, options));
  end_call(begin_call_with(MATCH, "Match.AddGames", games));
}

static void hand_in_half_atomically(unsigned n_games)
{
  hand_in_half(n_games, ", 'atomic': <true>");
}

static uint64_t count_scored(void)
{
  guint64 wins, losses, draws;

  g_variant_get(call(SCORES, "Scoreboard.GetScore", "'bot:random', ''"), "(ttt)", &wins, &losses,
                &draws);
  return wins + losses + draws;
}

static void assert_nothing_is_left(void)
{
  UNTIL(g_str_equal(show(call(ROOT, "Manager.ListMatches", "{}")), "[]"));
  g_assert_cmpuint(count_scored(), ==, 0);
  assert_signals("* MatchOver *", 0);
  UNTIL(g_str_equal(shell(0, QUERY "'select count(*) from matches'"), "0\n"));
}

static void test_a_refused_one_counts_nothing_and_can_be_tried_again(void)
{
  make_shards(100);
  shell(0, "sed '31" SPOIL_MOVES "' 2.shard > bad");
  assert_like(shell(1, "oxoctl merge 1.shard bad"), "oxoctl: bad:31: Move 2: a1 * is taken*");
  assert_nothing_is_left();

  shell(0, "oxoctl merge 1.shard 2.shard");
  g_assert_cmpuint(count_scored(), ==, 100);
  assert_signals("* MatchOver *", 1);
}

/* The bad game is past the first megabyte that oxoctl sends, and after a blank line. */
static void test_an_error_gives_the_file_s_own_line(void)
{
  make_shards(16000);
  shell(0, "sed '5G; 7000" SPOIL_MOVES "' 2.shard > bad");
  assert_like(shell(1, "oxoctl merge 1.shard bad"), "oxoctl: bad:7001: Move 2: a1 * is taken*");
}

/* The query fails if it finds the database busy, and is then asked again. */
static bool has_games_handed_in(void)
{
  return g_str_equal(shell(0, QUERY "'select count(*) > 0 from matches where handed_in' || true"),
                     "1\n");
}

/* The shards are large so that the kill comes between their first games and their last. */
static void test_one_whose_caller_is_killed_counts_nothing(void)
{
  g_autoptr(GSubprocess) merge = NULL;

  make_shards(SLOW_SIZE(200000));
  merge = spawn_shell("exec oxoctl merge 1.shard 2.shard");
  UNTIL(has_games_handed_in() || count_scored() > 0);
  g_subprocess_force_exit(merge);
  g_subprocess_wait(merge, NULL, NULL);
  g_assert_cmpuint(count_scored(), ==, 0);
  assert_nothing_is_left();
}

static void test_one_whose_daemon_is_killed_counts_nothing(void)
{
  hand_in_half_atomically(100);
  rig_stop(SIGKILL);
  rig_start();
  assert_nothing_is_left();
}

static void test_an_unfinished_one_cannot_be_resumed(void)
{
  hand_in_half_atomically(100);
  assert_text(error_of(MATCH, "Match.Resume", ""),
              "WrongState: Match 1 is being handed in, and plays no games here");
}

static void test_a_cancelled_one_counts_nothing(void)
{
  Pending *waiting;

  hand_in_half_atomically(100);
  waiting = begin_call(MATCH, "Match.Wait", "");
  call(MATCH, "Match.Cancel", "");
  assert_text(show(end_call(waiting)), "cancelled");
  assert_nothing_is_left();
}

/* The shards are large so that the kill comes while their games are being counted. */
static void test_once_whole_it_is_counted_through_a_kill(void)
{
  unsigned n_games = SLOW_SIZE(60000);
  GVariant *rest = play_half(n_games, 2);

  hand_in_half_atomically(n_games);
  send_call_with(MATCH, "Match.AddGames", rest);
  UNTIL(!g_str_equal(property(MATCH, "Played"), "0"));
  rig_stop(SIGKILL);
  rig_start();
  assert_text(show(call(MATCH, "Match.Wait", "")), "finished");
  g_assert_cmpuint(count_scored(), ==, n_games);
}

static void test_without_atomic_games_count_as_they_come(void)
{
  GVariant *rest = play_half(100, 2);

  hand_in_half(100, "");
  assert_property(MATCH, "Played", "50");
  g_assert_cmpuint(count_scored(), ==, 50);

  end_call(begin_call_with(MATCH, "Match.AddGames", rest));
  assert_property(MATCH, "State", "finished");
  g_assert_cmpuint(count_scored(), ==, 100);
}

/* The store is changed to what a preflight leaves if it excludes a bot, and is then paused. */
static void test_takes_no_games_for_an_excluded_bot(void)
{
  const char *player = text("'spec': <'bot:random'>, 'hash': <'%064d'>", 0);

  call(ROOT, "Manager.ImportMatch",
       text("[{'name': <'bot:a'>, %s}, {'name': <'bot:b'>, %s}, {'name': <'bot:c'>, %s}],"
            " '', {'seed': <1>, 'games': <2>}",
            player, player, player));
  rig_stop(SIGTERM);
  shell(0, "sqlite3 state/oxod/oxod.db \"update entrants set excluded = 'no' where place = 2\"");
  rig_start();
  assert_refused(MATCH, "Match.AddGames", text("'%s'", json_games(4)),
                 "InvalidArgs: Games come in whole pairs, and 2 are still wanted");
}

/* The limit on CPU time ends a merge whose work grows with the square of their number. */
static void test_takes_400000_openings(void)
{
  shell(0, text("seq %d | sed 's/.*/a1 b2/' > book", SLOW_SIZE(400000)));
  shell(0, "oxoctl --private match random greedy --openings book -o all");
  assert_like(shell(0, "ulimit -t 60; oxoctl merge all"), "Match 1: finished after 100 games *");
}

static void test_an_endless_device_is_refused(void)
{
  assert_text(shell(1, CAP_MEMORY "oxoctl merge /dev/zero"),
              "oxoctl: /dev/zero: A shard must be an ordinary file, since it is read twice\n");
}

static void test_a_huge_line_is_refused_in_bounded_memory(void)
{
  shell(0, "truncate -s 1G zeros");
  assert_text(shell(1, CAP_MEMORY "oxoctl merge zeros"),
              "oxoctl: zeros:1: No line of a shard is over 16 MiB\n");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/merge/a-refused-one-counts-nothing-and-can-be-tried-again",
           test_a_refused_one_counts_nothing_and_can_be_tried_again);
  add_test("/merge/an-error-gives-the-file-s-own-line", test_an_error_gives_the_file_s_own_line);
  add_test("/merge/one-whose-caller-is-killed-counts-nothing",
           test_one_whose_caller_is_killed_counts_nothing);
  add_test("/merge/one-whose-daemon-is-killed-counts-nothing",
           test_one_whose_daemon_is_killed_counts_nothing);
  add_test("/merge/an-unfinished-one-cannot-be-resumed", test_an_unfinished_one_cannot_be_resumed);
  add_test("/merge/a-cancelled-one-counts-nothing", test_a_cancelled_one_counts_nothing);
  add_test("/merge/once-whole-it-is-counted-through-a-kill",
           test_once_whole_it_is_counted_through_a_kill);
  add_test("/merge/without-atomic-games-count-as-they-come",
           test_without_atomic_games_count_as_they_come);
  add_test("/merge/takes-400000-openings", test_takes_400000_openings);
  add_test("/merge/an-endless-device-is-refused", test_an_endless_device_is_refused);
  add_test("/merge/a-huge-line-is-refused-in-bounded-memory",
           test_a_huge_line_is_refused_in_bounded_memory);
  add_test("/merge/takes-no-games-for-an-excluded-bot", test_takes_no_games_for_an_excluded_bot);
  return g_test_run();
}
