/* A real engine against itself in small searches, of which tuning and sampling are made. Each time
 * is that of the whole command, from the engines' start to their end. */
#include "bench.h"

#define GAMES 2000
#define NODES 1000
#define SMALL_TABLE (32 << 20)

typedef struct {
  const char *name, *aim;
  unsigned table; /* bytes; 0 for each program's default */
  unsigned games_on_a_core;
} Way;

static double time_command(const char *command)
{
  int64_t start = g_get_monotonic_time();

  shell(0, command);
  return seconds_since(start);
}

static double time_peer(const Peers *peers, const Way *way)
{
  return time_command(text(
      "'%s' -each cmd='%s' tc=0/10 nodes=%d %s -engine name=a -engine name=b -boardsize 15 -rule 0 "
      "-openings file=openings type=pos -repeat -games %d -concurrency %u >/dev/null",
      peers->c_gomoku_cli, peers->engine, NODES,
      way->table != 0 ? text("maxmemory=%u", way->table) : "", GAMES,
      way->games_on_a_core * g_get_num_processors()));
}

static double time_oxod(const Peers *peers, const Way *way)
{
  const char *engine = text("'%s',@nodes=%d%s", peers->engine, NODES,
                            way->table != 0 ? text(",max_memory=%u", way->table) : "");

  return time_command(text("oxoctl match %s %s --rules gomoku --move-time 10s --openings openings "
                           "--games %d --concurrency %u --fail-on forfeit >/dev/null 2>&1",
                           engine, engine, GAMES, way->games_on_a_core * g_get_num_processors()));
}

void bench_engine(const Peers *peers)
{
  static const Way ways[] = {
      {"tables of 32 MiB", "1.1 at least", SMALL_TABLE, 1},
      {"each at its defaults", "1.1 at least", 0, 1},
      {"tables of 32 MiB, two games to a core", "", SMALL_TABLE, 2},
  };

  if (peers->c_gomoku_cli == NULL || peers->engine == NULL) {
    figure("not measured", "", "give --c-gomoku-cli and --engine");
    return;
  }
  rig_start();
  shell(0, "grep -v '^#' \"$SOURCE/data/books/gomoku.txt\" | tr -d ' ' > openings");
  for (const Way *way = ways; way < ways + G_N_ELEMENTS(ways); way++) {
    double theirs = time_peer(peers, way), ours = time_oxod(peers, way);

    figure(way->name, way->aim, "%.2f times (%.0f and %.0f games/s), no forfeit", theirs / ours,
           GAMES / ours, GAMES / theirs);
  }
}
