/* `oxoctl debug` gives a stranger's bot no more freedom than it had in its game. */
#include "outcomes.h"

#define assert_nothing_is_planted() g_assert_false(g_file_test("planted", G_FILE_TEST_EXISTS))

/* Tries to make the file `planted`, and fails with "got 1" if it could or "got 0" if not. */
static const char *burglar(void)
{
  return rogue(text("do=write,target=%s/planted", rig.folder));
}

static void test_a_sandboxed_game_s_bot_stays_sandboxed(void)
{
  finish_game(new_game(burglar(), "ann", "", SANDBOX));
  assert_like(shell(1, "oxoctl debug 1"), "*, in the sandbox,*It fails: choose() failed: got 0\n");
  assert_nothing_is_planted();
}

static void test_a_sandboxed_match_s_engine_stays_sandboxed(void)
{
  const char *spec = script_engine("box", text("read about\n"
                                               "read start\n"
                                               "echo OK\n"
                                               "touch %s/planted\n"
                                               "while read command; do\n"
                                               "  case $command in BEGIN*) exit;; esac\n"
                                               "done",
                                               rig.folder));

  finish_match(new_match(text("%s | bot:random", spec), "gomoku", SANDBOX ", 'games': <1>"));
  assert_like(shell(1, "oxoctl debug 1"), "*, in the sandbox,*It fails: it exited with status 0*");
  assert_nothing_is_planted();
}

static void test_a_merged_match_s_bot_is_sandboxed(void)
{
  shell(0, text("oxoctl --private match '%s' random -n 2 -o shard\n"
                "rm planted\n"
                "oxoctl merge shard",
                burglar()));
  assert_like(shell(1, "oxoctl debug 1"), "*, in the sandbox,*It fails: choose() failed: got 0\n");
  assert_nothing_is_planted();
}

static void test_leaves_the_sandbox_only_when_told_to(void)
{
  finish_game(new_game(burglar(), "ann", "", SANDBOX));
  assert_like(shell(2, "oxoctl debug 1 --wrapper env"),
              "*A wrapper cannot run in the sandbox*add --isolation process\n*");
  assert_nothing_is_planted();
  assert_like(shell(1, "oxoctl debug 1 --isolation process"),
              "*It fails: choose() failed: got 1\n*");
}

static void test_runs_no_command_from_an_imported_file(void)
{
  spit("game", text("{\"rules\":\"gomoku\",\"moves\":\"\","
                    "\"status\":\"won\",\"winner\":\"O\",\"reason\":\"crash\","
                    "\"x\":\"engine:/usr/bin/touch,@arg=%s/planted\"}",
                    rig.folder));
  shell(0, "oxoctl import game");
  assert_like(shell(1, "oxoctl debug 1"),
              "*Game 1 was imported, and not played here: say whom to ask with --bot\n");
  assert_nothing_is_planted();
}

static void test_is_advised_with_the_sandbox_by_a_sandboxed_check(void)
{
  assert_like(shell(1, "oxoctl plugin check --sandbox -r 3 \"$BUILD/tests/rogue.so,do=fail\""),
              "*repeat: oxoctl debug * --isolation sandbox\n*");
}

/* `script` gives the command a terminal, and prints all that reaches it. */
static void test_a_sandboxed_bot_cannot_drive_the_terminal(void)
{
  const char *output;

  script_engine("box", "printf '\\033]0;mine\\007' >/dev/tty\n"
                       "printf '\\033[2J' >&2");
  output = shell(0, "script -qec 'oxoctl debug --bot box/run -r gomoku --isolation sandbox' "
                    "/dev/null </dev/null");
  assert_like(output, "*[2J*It plays *");
  if (strchr(output, '\033') != NULL)
    FAIL("wanted no escape character in %s", g_strescape(output, NULL));
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/debug/a-sandboxed-game-s-bot-stays-sandboxed",
           test_a_sandboxed_game_s_bot_stays_sandboxed);
  add_test("/debug/a-sandboxed-match-s-engine-stays-sandboxed",
           test_a_sandboxed_match_s_engine_stays_sandboxed);
  add_test("/debug/a-merged-match-s-bot-is-sandboxed", test_a_merged_match_s_bot_is_sandboxed);
  add_test("/debug/leaves-the-sandbox-only-when-told-to",
           test_leaves_the_sandbox_only_when_told_to);
  add_test("/debug/runs-no-command-from-an-imported-file",
           test_runs_no_command_from_an_imported_file);
  add_bare_test("/debug/is-advised-with-the-sandbox-by-a-sandboxed-check",
                test_is_advised_with_the_sandbox_by_a_sandboxed_check);
  add_bare_test("/debug/a-sandboxed-bot-cannot-drive-the-terminal",
                test_a_sandboxed_bot_cannot_drive_the_terminal);
  return g_test_run();
}
