/* What a stranger's bot, a stranger's text and a confined caller can reach. */
#include "rig.h"

#include <gio/gunixsocketaddress.h>

#define SANDBOX "'isolation': <'sandbox'>"
#define CONFINED_CALL IN_FLATPAK "gdbus call -e -d org.oxod.Oxo1 -o %s -m org.oxod.Oxo1.%s"
#define DENIED "*AccessDenied*"

static const char *burglar(void)
{
  return rogue(text("do=write,target=%s/planted", rig.folder));
}

static void test_debug_game(void)
{
  finish_game(new_game(burglar(), "ann", "", SANDBOX));
  assert_like(shell(1, "oxoctl debug 1"), "*in the sandbox*It fails: *got 0\n");
  g_assert_false(g_file_test("planted", G_FILE_TEST_EXISTS));
}

static void test_debug_match(void)
{
  finish_match(
      new_match(text("%s | bot:random",
                     script_engine("box", text("read a; read b; echo OK; touch %s/planted; while "
                                               "read c; do case $c in BEGIN*) exit;; esac; done",
                                               rig.folder))),
                "gomoku", SANDBOX ", 'games': <1>"));
  assert_like(shell(1, "oxoctl debug 1"), "*in the sandbox*It fails: it exited*");
  g_assert_false(g_file_test("planted", G_FILE_TEST_EXISTS));
}

static void test_debug_merged(void)
{
  shell(0, text("oxoctl --private match '%s' random -n 2 -o shard; oxoctl "
                "merge shard",
                burglar()));
  assert_like(shell(1, "oxoctl debug 1"), "*got 0\n");
}

static void test_debug_unconfined(void)
{
  finish_game(new_game(burglar(), "ann", "", SANDBOX));
  assert_like(shell(2, "oxoctl debug 1 --wrapper env"), "*add --isolation process\n*");
  assert_like(shell(1, "oxoctl debug 1 --isolation process"), "*got 1*");
}

static void test_debug_imported(void)
{
  spit("game", text("{\"rules\":\"gomoku\",\"moves\":\"\",\"status\":\"won\",\"winner\":\"O\","
                    "\"reason\":\"crash\","
                    "\"x\":\"engine:/usr/bin/touch,@arg=%s/planted\"}",
                    rig.folder));
  assert_like(shell(1, "oxoctl import game; oxoctl debug 1"), "*was imported*--bot\n");
  g_assert_false(g_file_test("planted", G_FILE_TEST_EXISTS));
}

static void test_check_advice(void)
{
  assert_like(shell(1, "oxoctl plugin check --sandbox -r 3 \"$BUILD/tests/rogue.so,do=fail\""),
              "*repeat: oxoctl debug * --isolation sandbox\n*");
}

static void test_terminal(void)
{
  script_engine("box", "printf '\\033]0;mine\\007' >/dev/tty; printf '\\033[2J' >&2");
  g_assert_null(strchr(shell(0, "script -qec 'oxoctl debug --bot box/run -r gomoku --isolation "
                                "sandbox' /dev/null </dev/null"),
                       '\033'));
}

static void test_memory_between_turns(void)
{
  const char *game =
      new_game(rogue("do=allocate-later"), "ann", "", "'memory': <200>, 'move-time': <0>");

  UNTIL(count_signals("* GameOver *") == 1);
  assert_like(property(game, "Reason"), "memory");
  assert_like(property(game, "MoveCount"), "1");
}

static void test_many_files(void)
{
  GVariant *record =
      finish_game(new_game(rogue("do=litter"), "bot:random", "", SANDBOX ", 'move-time': <0>"));

  assert_like(field(record, "reason"), "memory");
  assert_like(field(record, "detail"), "*more than 16384 files*");
}

static void test_datagram(void)
{
  g_autoptr(GSocket) socket = g_socket_new(G_SOCKET_FAMILY_UNIX, G_SOCKET_TYPE_DATAGRAM, 0, NULL);
  g_autoptr(GSocketAddress) address = g_unix_socket_address_new("box/socket");
  const char *sender = script_engine("box", "python3 -c 'from socket import *; socketpair(AF_UNIX, "
                                            "SOCK_DGRAM)[0].sendto(b\"x\", \"socket\")'");

  g_assert_true(g_socket_bind(socket, address, FALSE, NULL));
  finish_game(new_game(sender, "bot:greedy", "gomoku", SANDBOX));
  g_assert_cmpint(g_socket_condition_check(socket, G_IO_IN), ==, 0);
  finish_game(new_game(sender, "bot:greedy", "gomoku", ""));
  g_assert_cmpint(g_socket_condition_check(socket, G_IO_IN), ==, G_IO_IN);
}

static bool is_alive(const char *pid)
{
  const char *status = slurp(text("/proc/%ld/status", strtol(pid, NULL, 10)));

  return *status != '\0' && strstr(status, "\nState:\tZ") == NULL;
}

static void test_helper_in_own_session(void)
{
  const char *game = new_game(
      script_engine("box", "setsid sh -c 'echo $$ > helper; exec sleep 90' >&- 2>&- <&- &"), "ann",
      "gomoku", "");

  call(game, "Game.Wait", "''");
  UNTIL(*slurp("box/helper") != '\0');
  signal_generation(1, SIGKILL);
  UNTIL(!is_alive(slurp("box/helper")));
}

static const char *paused_match(const char *players)
{
  const char *match = new_match(players, "gomoku", "'games': <100000000>");

  call(match, "Match.Pause", "");
  return match;
}

static void test_add_games(void)
{
  assert_like(shell(1, text(CONFINED_CALL " '\"{}\"'", paused_match("bot:random | bot:greedy"),
                            "Match.AddGames")),
              DENIED);
}

static void test_resume_by_path(void)
{
  const char *match = paused_match(text("%s | bot:random", engine("cr")));

  assert_like(shell(1, text(CONFINED_CALL, match, "Match.Resume")), DENIED);
}

static void test_resume_by_name(void)
{
  settings(text("[engine mine]\npath = %s\n", built("tests/engine")));
  assert_like(
      shell(0, text(CONFINED_CALL, paused_match("engine:mine | bot:random"), "Match.Resume")),
      "()\n");
}

static const char *joined_game(void)
{
  const char *game = new_game("", "bo", "", "");

  call(game, "Game.Join", "'ann'");
  return game;
}

static void test_hint(void)
{
  assert_like(shell(1, text(CONFINED_CALL, joined_game(), "Game.Hint")), DENIED);
}

static void test_delete(void)
{
  const char *game = joined_game();

  call(game, "Game.Abort", "");
  assert_like(shell(1, text(CONFINED_CALL, game, "Game.Delete")), DENIED);
  call(game, "Game.Delete", "");
}

static void test_variables(void)
{
  assert_like(shell(1, text(CONFINED_CALL " ann bot:random,@env=LD_PRELOAD=x 3 {}", ROOT,
                            "Manager.NewGame")),
              DENIED);
}

static void test_direction(void)
{
  play(new_game(text("ann%s", RIGHT_TO_LEFT), "bo", "1", ""), "a1");
  assert_like(shell(0, "oxoctl games"), "*  ann?  bo  ann? won as X (line)\n");
  g_assert_null(strstr(shell(0, "oxoctl games; oxoctl scores; oxoctl show 1"), RIGHT_TO_LEFT));
}

static void test_noncharacter(void)
{
  new_game("ann\357\277\277", "bo", "", "");
  shell(0, "oxoctl export 1 -o game.svg; python3 -c 'import xml.dom.minidom as x; "
           "x.parse(\"game.svg\")'");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/debug/a-sandboxed-game-s-bot-stays-sandboxed", test_debug_game);
  add_test("/debug/a-sandboxed-match-s-engine-stays-sandboxed", test_debug_match);
  add_test("/debug/a-merged-match-s-bot-is-sandboxed", test_debug_merged);
  add_test("/debug/leaves-the-sandbox-only-when-told-to", test_debug_unconfined);
  add_test("/debug/runs-no-command-from-an-imported-file", test_debug_imported);
  add_bare_test("/debug/is-advised-with-the-sandbox-by-a-sandboxed-check", test_check_advice);
  add_bare_test("/debug/a-sandboxed-bot-cannot-drive-the-terminal", test_terminal);
  add_test("/confinement/memory-is-bounded-between-turns", test_memory_between_turns);
  add_test("/confinement/a-sandbox-s-files-are-bounded", test_many_files);
  add_test("/confinement/a-datagram-socket-is-out-of-the-sandbox-s-reach", test_datagram);
  add_test("/confinement/a-helper-in-its-own-session-goes-with-its-runner",
           test_helper_in_own_session);
  add_test("/untrusted/may-not-add-games", test_add_games);
  add_test("/untrusted/may-not-resume-bots-given-by-path", test_resume_by_path);
  add_test("/untrusted/may-resume-a-named-engine", test_resume_by_name);
  add_test("/untrusted/gets-no-hint-in-a-joined-game", test_hint);
  add_test("/untrusted/may-not-delete-a-joined-game", test_delete);
  add_test("/untrusted/may-not-set-variables", test_variables);
  add_test("/text/a-name-cannot-turn-a-table-around", test_direction);
  add_test("/text/a-name-cannot-spoil-an-svg", test_noncharacter);
  return g_test_run();
}
