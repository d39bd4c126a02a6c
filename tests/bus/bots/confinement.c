/* A bot's bounds hold against the indirect ways round them: work between turns, empty files,
 * datagrams, and a session of its own. */
#include "outcomes.h"

#include <gio/gunixsocketaddress.h>

static void test_memory_is_bounded_between_turns(void)
{
  const char *game =
      new_game(rogue("do=allocate-later"), "ann", "", "'memory': <200>, " NO_TIME_LIMIT);

  UNTIL(count_signals("* GameOver *") == 1);
  assert_property(game, "Reason", "memory");
  assert_property(game, "MoveCount", "1");
}

static void test_a_sandbox_s_files_are_bounded(void)
{
  assert_forfeit(play_as_x(rogue("do=litter"), "", SANDBOX ", " NO_TIME_LIMIT), "memory",
                 "bot:rogue: it made more than 16384 files in its sandbox");
}

/* The socket is in the engine's own folder, which it sees in the sandbox too. */
static void test_a_datagram_socket_is_out_of_the_sandbox_s_reach(void)
{
  g_autoptr(GSocket) socket = g_socket_new(G_SOCKET_FAMILY_UNIX, G_SOCKET_TYPE_DATAGRAM, 0, NULL);
  g_autoptr(GSocketAddress) address = g_unix_socket_address_new("box/socket");
  g_autoptr(GError) error = NULL;
  const char *sender = script_engine("box", "python3 send.py");

  spit("box/send.py", "from socket import *\n"
                      "socketpair(AF_UNIX, SOCK_DGRAM)[0].sendto(b'x', 'socket')\n");
  g_socket_bind(socket, address, FALSE, &error);
  g_assert_no_error(error);

  assert_played_out(finish_game(new_game(sender, "bot:greedy", "gomoku", SANDBOX)));
  g_assert_cmpint(g_socket_condition_check(socket, G_IO_IN), ==, 0);
  finish_game(new_game(sender, "bot:greedy", "gomoku", ""));
  g_assert_cmpint(g_socket_condition_check(socket, G_IO_IN), ==, G_IO_IN);
}

static bool is_alive(long pid)
{
  const char *status = slurp(text("/proc/%ld/status", pid));

  return *status != '\0' && strstr(status, "\nState:\tZ") == NULL;
}

static void test_a_helper_in_its_own_session_goes_with_its_runner(void)
{
  const char *spec =
      script_engine("box", "setsid sh -c 'echo $$ > helper; exec sleep 90' >&- 2>&- <&- &");
  long helper;

  call(new_game(spec, "ann", "gomoku", ""), "Game.Wait", "''");
  UNTIL(*slurp("box/helper") != '\0');
  helper = strtol(slurp("box/helper"), NULL, 10);
  g_assert_true(is_alive(helper));
  signal_generation(RUNNERS, SIGKILL);
  UNTIL(!is_alive(helper));
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/confinement/memory-is-bounded-between-turns", test_memory_is_bounded_between_turns);
  add_test("/confinement/a-sandbox-s-files-are-bounded", test_a_sandbox_s_files_are_bounded);
  add_test("/confinement/a-datagram-socket-is-out-of-the-sandbox-s-reach",
           test_a_datagram_socket_is_out_of_the_sandbox_s_reach);
  add_test("/confinement/a-helper-in-its-own-session-goes-with-its-runner",
           test_a_helper_in_its_own_session_goes_with_its_runner);
  return g_test_run();
}
