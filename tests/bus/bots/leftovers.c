/* A bot that will not stop is ended with its game, its match or its daemon. */
#include "rig.h"

#define LONG_CLOCK "'move-time': <600000>"
#define RUNNER_AND_BOT 2
#define SPARE_DESCRIPTORS 2

/* Counts them once the daemon has opened all that it keeps open after a game. */
static unsigned count_idle_descriptors(void)
{
  call(new_game("a", "b", "", ""), "Game.Abort", "");
  UNTIL(count_processes() == 0 && number(plugin_named("logger"), "sequence") == 1);
  return count_descriptors();
}

/* Most of the games are aborted while their bot is still starting, and some once it runs. */
static void test_aborted_games_leave_no_process_descriptor_or_score(void)
{
  unsigned descriptors = count_idle_descriptors();

  for (int i = 0; i < 200; i++) {
    const char *game = new_game(rogue("do=loop"), "a", "", LONG_CLOCK);

    if (i % 20 == 0) {
      UNTIL(count_processes() >= RUNNER_AND_BOT);
    }
    call(game, "Game.Abort", "");
  }
  UNTIL(count_processes() == 0 && count_descriptors() <= descriptors + SPARE_DESCRIPTORS);
  assert_reply(SCORES, "Scoreboard.List", "'', {}", "[]");
}

static void test_a_cancelled_match_leaves_no_process_descriptor_or_score(void)
{
  unsigned descriptors = count_idle_descriptors();
  const char *match = new_match(text("%s | bot:random", rogue("do=loop")), "", LONG_CLOCK);

  UNTIL(g_str_equal(property(match, "State"), "running") && count_processes() >= RUNNER_AND_BOT);
  call(match, "Match.Cancel", "");
  UNTIL(count_processes() == 0 && count_descriptors() <= descriptors + SPARE_DESCRIPTORS);
  assert_reply(SCORES, "Scoreboard.List", "'', {}", "[]");
}

static void test_a_killed_daemon_leaves_no_process_and_the_next_starts_its_bots(void)
{
  new_game(rogue("do=loop"), "a", "", LONG_CLOCK);
  new_game(engine("fork"), "a", "gomoku", LONG_CLOCK);
  UNTIL(count_processes() > 200);
  rig_stop(SIGKILL); /* fails if any descendant is left */
  rig_start();
  UNTIL(count_processes() >= RUNNER_AND_BOT);
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/leftovers/aborted-games-leave-no-process-descriptor-or-score",
           test_aborted_games_leave_no_process_descriptor_or_score);
  add_test("/leftovers/a-cancelled-match-leaves-no-process-descriptor-or-score",
           test_a_cancelled_match_leaves_no_process_descriptor_or_score);
  add_test("/leftovers/a-killed-daemon-leaves-no-process-and-the-next-starts-its-bots",
           test_a_killed_daemon_leaves_no_process_and_the_next_starts_its_bots);
  return g_test_run();
}
