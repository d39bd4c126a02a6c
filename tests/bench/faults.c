/* How promptly the daemon deals with plugins that misbehave. The tests say only that it does. */
#include "bench.h"

#define THINKING "'move-time': <60000>"

static void show_time(const char *name, const char *aim, int64_t start)
{
  figure(name, aim, "%.0f ms", 1e3 * seconds_since(start));
}

/* Returns the time at which some bot is known to be running. */
static int64_t await_bot(void)
{
  UNTIL(count_processes() >= 2);
  return g_get_monotonic_time();
}

static void measure_stops(void)
{
  const char *game = new_game(rogue("do=loop"), "a", "", THINKING), *match;
  int64_t start = await_bot();

  call(game, "Game.Abort", "");
  UNTIL(count_processes() == 0);
  show_time("Abort in mid-think, until no bot is left", "1000", start);

  match = new_match(text("%s | bot:random", rogue("do=loop")), "", THINKING);
  UNTIL(g_str_equal(property(match, "State"), "running"));
  start = await_bot();
  call(match, "Match.Cancel", "");
  UNTIL(count_processes() == 0);
  show_time("Cancel, likewise", "1000", start);

  new_game(rogue("do=loop"), "a", "", THINKING);
  start = await_bot();
  rig_stop(SIGTERM);
  show_time("SIGTERM, likewise", "1000", start);

  rig_start();
  start = await_bot();
  rig_stop(SIGKILL);
  show_time("SIGKILL, likewise", "2000", start);
}

void bench_faults(G_GNUC_UNUSED const Peers *peers)
{
  int64_t start;

  rig_start();
  start = g_get_monotonic_time();
  finish_game(new_game(rogue("do=die-later"), "a", "", "'move-time': <0>"));
  show_time("a whole game whose bot dies 50 ms after its move", "", start);

  finish_game(new_game(rogue("do=flood"), "bot:random", "gomoku", "'move-time': <0>"));
  figure("the daemon and runners after 20 MB a move", "", "%s MiB",
         shell(0, text("cd /proc; for p in %d $(cat %d/task/*/children); do cat $p/status; done | "
                       "awk '/^VmHWM/ { n += $2 } END { printf \"%%.0f\", n / 1024 }'",
                       rig_pid(), rig_pid())));
  UNTIL(count_processes() == 0);
  measure_stops();

  install_plugin("stuck", "stuck");
  start = g_get_monotonic_time();
  rig_start();
  call(ROOT, "Manager.ListPlugins", "");
  show_time("start to first reply, with a plugin that blocks", "1000", start);
}
