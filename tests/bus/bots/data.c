/* One player's own @isolation, and its @data folder. */
#include "outcomes.h"

#define GOT_NOTHING "bot:rogue: choose() failed: got 0"
#define GOT_IT "bot:rogue: choose() failed: got 1"
#define COUNT_STARTS "echo start >> \"$OXO_DATA/starts\""

static const char *writer(const char *file, const char *keys)
{
  return rogue(text("do=write,target=%s/%s,%s", rig.folder, file, keys));
}

static void play_two_games(const char *player, const char *options)
{
  finish_match(
      new_match(text("%s | bot:random", player), "gomoku", text("'games': <2>, %s", options)));
}

static void test_one_player_is_put_in_the_sandbox(void)
{
  assert_forfeit(play_as_x(writer("planted", "@isolation=sandbox"), "", ""), "crash", GOT_NOTHING);
}

static void test_one_player_is_let_out_of_the_sandbox(void)
{
  assert_forfeit(play_as_x(writer("planted", "@isolation=process"), "", SANDBOX), "crash", GOT_IT);
}

static void test_a_sandboxed_player_stays_there_to_be_debugged(void)
{
  play_as_x(writer("planted", "@isolation=sandbox"), "", "");
  assert_like(shell(1, "oxoctl debug last"), "*got 0*");
}

static void test_an_unknown_isolation_is_refused(void)
{
  assert_refused(ROOT, "Manager.NewGame", "'bot:random,@isolation=jail', '', '', {}",
                 "InvalidArgs: @isolation must be shared, process or sandbox, not 'jail'");
}

static void test_a_sandboxed_plugin_may_write_in_its_folder_alone(void)
{
  const char *keys = text("@data=%s/own/data", rig.folder);

  assert_forfeit(play_as_x(writer("own/data/kept", keys), "", SANDBOX), "crash", GOT_IT);
  play_as_x(writer("own/planted", keys), "", SANDBOX);
  assert_text(shell(0, "find own -type f"), "own/data/kept\n");
}

static void test_what_an_engine_writes_there_outlasts_its_matches(void)
{
  const char *player = text("%s,@data=%s/e/learnt", script_engine("e", COUNT_STARTS), rig.folder);

  play_two_games(player, SANDBOX ", 'concurrency': <1>");
  play_two_games(player, "'concurrency': <1>");
  assert_text(shell(0, "wc -l < e/learnt/starts"), "4\n"); /* a preflight and the games, twice */
}

static void test_an_engine_is_told_of_its_folder(void)
{
  shell(0,
        "oxoctl match \"$BUILD/tests/engine,@data=learnt,@transcript=log\" random -r gomoku -n 2");
  assert_like(slurp("log"), text("*< INFO folder %s/learnt*", rig.folder));
}

static void test_the_sandbox_does_not_open_a_home(void)
{
  shell(0, "mkdir home; cp \"$BUILD/tests/swapper.so\" .");
  assert_like(shell(1, "HOME=$PWD/home oxoctl plugin check ./swapper.so,@data=home --sandbox"),
              "*its @data, *, holds far more than one bot's files*");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/data/one-player-is-put-in-the-sandbox", test_one_player_is_put_in_the_sandbox);
  add_test("/data/one-player-is-let-out-of-the-sandbox", test_one_player_is_let_out_of_the_sandbox);
  add_test("/data/a-sandboxed-player-stays-there-to-be-debugged",
           test_a_sandboxed_player_stays_there_to_be_debugged);
  add_test("/data/an-unknown-isolation-is-refused", test_an_unknown_isolation_is_refused);
  add_test("/data/a-sandboxed-plugin-may-write-in-its-folder-alone",
           test_a_sandboxed_plugin_may_write_in_its_folder_alone);
  add_test("/data/what-an-engine-writes-there-outlasts-its-matches",
           test_what_an_engine_writes_there_outlasts_its_matches);
  add_test("/data/an-engine-is-told-of-its-folder", test_an_engine_is_told_of_its_folder);
  add_test("/data/the-sandbox-does-not-open-a-home", test_the_sandbox_does_not_open_a_home);
  return g_test_run();
}
