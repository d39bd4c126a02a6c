/* The scoreboard's file, when it is damaged, foreign or slow to open. */
#include "wins.h"

#define FOLDER "state/oxod/scoreboard"
#define BOOK FOLDER "/scores.db"

static void restart_with_damage(const char *contents)
{
  rig_stop(SIGTERM);
  spit(BOOK, contents);
  rig_start();
}

static void test_a_damaged_one_is_rebuilt_from_the_games_that_count(void)
{
  win("ann", "bo");
  win("ann", "cy");
  win("bo", "ann");
  win_with("ann", "bo", "'rated': <false>");
  call(new_game("ann", "bo", "", ""), "Game.Abort", "");
  play(new_game("ann", "bo", "1x2,k=2", ""), "a1 a2");
  restart_with_damage("This is no database, whatever its name says. This is no database.");
  assert_reply(SCORES, "Scoreboard.GetScore", "'ann', ''", "(2, 1, 1)");
}

static void test_a_reset_of_a_rebuilt_one_survives_a_kill(void)
{
  win("ann", "bo");
  restart_with_damage("This is no database.");
  assert_reply(SCORES, "Scoreboard.GetScore", "'ann', ''", "(1, 0, 0)");
  call(SCORES, "Scoreboard.Reset", "");
  rig_stop(SIGKILL);
  rig_start();
  assert_reply(SCORES, "Scoreboard.List", "'', {}", "[]");
}

static void test_nothing_set_aside_is_overwritten(void)
{
  win("ann", "bo");
  restart_with_damage("The first file that is no database.");
  assert_reply(SCORES, "Scoreboard.GetScore", "'ann', ''", "(1, 0, 0)");
  restart_with_damage("The second file that is no database.");
  assert_reply(SCORES, "Scoreboard.GetScore", "'ann', ''", "(1, 0, 0)");
  assert_text(slurp(BOOK ".damaged"), "The first file that is no database.");
  assert_text(slurp(BOOK ".damaged.2"), "The second file that is no database.");
}

/* Making the schema fails here, with the same code as any statement that SQLite does not take. */
static void test_a_sound_one_is_never_set_aside(void)
{
  shell(0, "mkdir -p " FOLDER "\n"
           "sqlite3 " BOOK " 'create table scores (song); insert into scores values (7)'");
  rig_start();
  UNTIL(*slurp(BOOK ".damaged") != '\0' ||
        g_pattern_match_simple("*already exists*", field(plugin_named("scoreboard"), "error")));
  assert_text(shell(0, "find " FOLDER " -name '*damaged*'"), "");
  assert_text(shell(0, "sqlite3 -cmd '.timeout 9000' " BOOK " 'select song from scores'"), "7\n");
}

/* A large file is slow to open. A lock, which lasts until the call has been sent, stands in for
 * that on a machine of any speed. */
static void test_a_call_waits_while_it_opens(void)
{
  g_autoptr(GSubprocess) locker = NULL;
  Pending *score;

  fill_scoreboard(1000);
  spit("lock.sql", "pragma locking_mode = exclusive;\n"
                   "begin exclusive;\n"
                   ".shell touch locked; while test -e locked; do sleep .01; done\n");
  locker = spawn_shell("exec sqlite3 -bail " BOOK " < lock.sql");
  UNTIL(g_file_test("locked", G_FILE_TEST_EXISTS));
  rig_start();
  score = begin_other_call(SCORES, "Scoreboard.HeadToHead", "'p1', 'p2', ''");
  shell(0, "rm locked");
  assert_text(show(end_call(score)), "(2, 1, 0)");
  g_subprocess_wait(locker, NULL, NULL);
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/scoreboard-file/a-damaged-one-is-rebuilt-from-the-games-that-count",
           test_a_damaged_one_is_rebuilt_from_the_games_that_count);
  add_test("/scoreboard-file/a-reset-of-a-rebuilt-one-survives-a-kill",
           test_a_reset_of_a_rebuilt_one_survives_a_kill);
  add_test("/scoreboard-file/nothing-set-aside-is-overwritten",
           test_nothing_set_aside_is_overwritten);
  add_bare_test("/scoreboard-file/a-sound-one-is-never-set-aside",
                test_a_sound_one_is_never_set_aside);
  add_bare_test("/scoreboard-file/a-call-waits-while-it-opens", test_a_call_waits_while_it_opens);
  return g_test_run();
}
