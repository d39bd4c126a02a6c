/* What the sandbox keeps from a bot. Each target is something that the test has made. */
#include "outcomes.h"

#define GOT_NOTHING "bot:rogue: choose() failed: got 0"
#define GOT_IT "bot:rogue: choose() failed: got 1"

/* That it works outside the sandbox shows that the probe itself is sound. */
#define assert_only_the_sandbox_stops(probe)                                                       \
  do {                                                                                             \
    assert_forfeit(play_as_x(rogue(probe), "", SANDBOX), "crash", GOT_NOTHING);                    \
    assert_forfeit(play_as_x(rogue(probe), "", "'isolation': <'process'>"), "crash", GOT_IT);      \
  } while (false)

static void test_a_bot_cannot_read_the_user_s_files(void)
{
  assert_only_the_sandbox_stops(text("do=read,target=%s/bus.conf", rig.folder));
}

static void test_a_bot_cannot_write_in_the_user_s_folders(void)
{
  assert_only_the_sandbox_stops(text("do=write,target=%s/planted", rig.folder));
}

static void test_a_bot_cannot_connect_to_the_bus(void)
{
  assert_only_the_sandbox_stops(text("do=connect,target=%s/bus", rig.folder));
}

static void test_a_bot_cannot_signal_another_process(void)
{
  g_autoptr(GSubprocess) bystander = spawn_shell("exec sleep 600");

  assert_only_the_sandbox_stops(
      text("do=signal,target=%s", g_subprocess_get_identifier(bystander)));
  g_subprocess_force_exit(bystander);
  g_subprocess_wait(bystander, NULL, NULL);
}

static void test_a_bot_may_write_in_its_own_tmp_but_not_without_bound(void)
{
  assert_forfeit(play_as_x(rogue("do=write,target=/tmp/own"), "", SANDBOX), "crash", GOT_IT);
  assert_forfeit(play_as_x(rogue("do=fill"), "", SANDBOX), "crash", GOT_NOTHING);
}

static void test_a_plugin_cannot_start_a_process(void)
{
  assert_forfeit(play_as_x(rogue("do=fork"), "", SANDBOX), "crash", GOT_NOTHING);
}

static void test_a_bot_is_held_to_its_memory(void)
{
  assert_forfeit(play_as_x(rogue("do=allocate"), "", SANDBOX ", 'memory': <200>, " NO_TIME_LIMIT),
                 "memory", "bot:rogue: it held * MiB, and its limit is 200");
}

/* The engine tries to start 200 before its first move, and ann never answers that. The kernel
 * holds it to its 64. It does not bound root's, so there the runner ends the engine instead. */
static void test_an_engine_s_processes_are_bounded(void)
{
  const char *game =
      new_game(engine("fork"), "ann", "gomoku", SANDBOX ", 'memory': <0>, " NO_TIME_LIMIT);
  bool has_been_ended;

  call(game, "Game.Wait", "''");
  UNTIL(count_processes() < 100);
  has_been_ended = count_processes() < 32;
  if (has_been_ended)
    assert_forfeit(finish_game(game), "crash",
                   "engine:quirky: *it ran * processes and threads, and its limit is 65");
}

static void test_one_that_cannot_be_set_up_is_refused(void)
{
  spit("bin/bwrap", "#!/bin/sh\n"
                    "echo no namespaces >&2\n"
                    "exit 1\n");
  rig_start_under("PATH=$PWD/bin:$PATH exec");
  assert_refused(ROOT, "Manager.NewGame", "'a', 'bot:random', '', {" SANDBOX "}",
                 "Unsupported: *the sandbox cannot be set up (no namespaces): *");
  assert_refused(ROOT, "Manager.NewGame", text("'a', '%s', 'gomoku', {" SANDBOX "}", engine("cr")),
                 "Unsupported: *the sandbox cannot be set up (no namespaces): *");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/sandbox/a-bot-cannot-read-the-user-s-files", test_a_bot_cannot_read_the_user_s_files);
  add_test("/sandbox/a-bot-cannot-write-in-the-user-s-folders",
           test_a_bot_cannot_write_in_the_user_s_folders);
  add_test("/sandbox/a-bot-cannot-connect-to-the-bus", test_a_bot_cannot_connect_to_the_bus);
  add_test("/sandbox/a-bot-cannot-signal-another-process",
           test_a_bot_cannot_signal_another_process);
  add_test("/sandbox/a-bot-may-write-in-its-own-tmp-but-not-without-bound",
           test_a_bot_may_write_in_its_own_tmp_but_not_without_bound);
  add_test("/sandbox/a-plugin-cannot-start-a-process", test_a_plugin_cannot_start_a_process);
  add_test("/sandbox/a-bot-is-held-to-its-memory", test_a_bot_is_held_to_its_memory);
  add_test("/sandbox/an-engine-s-processes-are-bounded", test_an_engine_s_processes_are_bounded);
  add_bare_test("/sandbox/one-that-cannot-be-set-up-is-refused",
                test_one_that_cannot_be_set_up_is_refused);
  return g_test_run();
}
