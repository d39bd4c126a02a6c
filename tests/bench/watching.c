/* What it costs to keep bots' thoughts, to watch a match, and to publish one. */
#include "bench.h"

#define RANDOMS "bot:random | bot:random"
#define ROUNDS 25
#define STORED_GAMES 20000

typedef struct {
  const char *name, *rules;
  unsigned games;
} Load;

typedef enum {
  EARLIER,
  UNWATCHED,
  WATCHED,
  N_WAYS
} Way;

static void start_afresh(const char *prefix)
{
  shell(0, "rm -rf state");
  rig_start_under(prefix);
}

/* Stops the daemon, which folds the store's log in, and returns the store's size. Each of its
 * tables takes a page even when it is empty, and those are left out. */
static double stop_and_weigh(void)
{
  const char *query =
      "SELECT (page_count - (SELECT count(*) FROM sqlite_schema WHERE rootpage > 0))"
      " * page_size FROM pragma_page_count, pragma_page_size";

  rig_stop(SIGTERM);
  return g_ascii_strtod(shell(0, text("sqlite3 state/oxod/oxod.db '%s'", query)), NULL);
}

static double time_match(const Peers *peers, const Load *load, Way way, double *bytes)
{
  const char *match;
  int64_t start;
  double seconds;

  start_afresh(way == EARLIER ? text("PATH='%s':$PATH exec", peers->earlier) : "exec");
  finish_match(new_match(RANDOMS, load->rules, "'games': <2>")); /* loads the plugins */
  start = g_get_monotonic_time();
  match = new_match(RANDOMS, load->rules,
                    text("'games': <%u>, 'seed': <1>, 'margin': <9000>", load->games));
  if (way == WATCHED)
    call(match, "Match.Watch", "");
  g_assert_cmpuint(number(finish_match(match), "played"), ==, load->games);
  await_listeners();
  seconds = seconds_since(start);

  *bytes = stop_and_weigh();
  return seconds;
}

static double median_ratio(double seconds[ROUNDS][N_WAYS], Way way, Way base)
{
  g_autoptr(GArray) ratios = g_array_new(FALSE, FALSE, sizeof(double));

  for (int round = 0; round < ROUNDS; round++) {
    double ratio = seconds[round][way] / seconds[round][base];

    g_array_append_val(ratios, ratio);
  }
  return percentile(ratios, 0.5);
}

/* The ways take turns, in an order that changes, so that the machine's drift favours none. */
static void compare_ways(const Peers *peers, const Load *load)
{
  Way base = peers->earlier != NULL ? EARLIER : UNWATCHED;
  double seconds[ROUNDS][N_WAYS], bytes[N_WAYS];

  for (int round = 0; round < ROUNDS; round++) {
    for (int i = 0; i < N_WAYS; i++) {
      Way way = (Way) ((round + i) % N_WAYS);

      if (way >= base)
        seconds[round][way] = time_match(peers, load, way, &bytes[way]);
    }
  }

  if (base == EARLIER) {
    figure(text("%s, time over the earlier build's", load->name), "1.05", "%.3f",
           median_ratio(seconds, UNWATCHED, EARLIER));
    figure(text("%s, store over the earlier build's", load->name), "1", "%.4f",
           bytes[UNWATCHED] / bytes[EARLIER]);
  }
  figure(text("%s, time watched over %s", load->name,
              base == EARLIER ? "the earlier build's" : "unwatched"),
         "1.2", "%.3f", median_ratio(seconds, WATCHED, base));
}

/* Every game has 40 moves. */
static double weigh_games(const char *scores)
{
  const char *options = text("scores=%s,line=false", scores);

  start_afresh("exec");
  finish_match(
      new_match(text("%s | %s", thinker("a", options), thinker("b", options)), "15,k=15",
                text("'games': <%d>, 'max-moves': <40>, 'isolation': <'shared'>, 'seed': <1>",
                     STORED_GAMES)));
  return stop_and_weigh();
}

static void weigh_page(const char *name, const char *players, const char *rules, unsigned games)
{
  int64_t start;

  start_afresh("exec");
  finish_match(new_match(players, rules,
                         text("'games': <%u>, 'isolation': <'shared'>, 'margin': <9000>", games)));
  await_listeners();
  start = g_get_monotonic_time();
  shell(0, "oxoctl report 1 -o page.html");
  figure(name, "5 MB", "%.2f MB, in %.1f s", (double) strlen(slurp("page.html")) / 1e6,
         seconds_since(start));
  rig_stop(SIGTERM);
}

void bench_watch(const Peers *peers)
{
  static const Load loads[] = {{"3x3", "3x3", 500000}, {"gomoku", "gomoku", 100000}};

  for (size_t i = 0; i < G_N_ELEMENTS(loads); i++)
    compare_ways(peers, &loads[i]);
  figure("a score, depth and nodes in the store", "12", "%.1f bytes a move",
         (weigh_games("-1234") - weigh_games("none")) / (40 * STORED_GAMES));
  rig_start();
}

void bench_page(G_GNUC_UNUSED const Peers *peers)
{
  const char *talkers = text("%s | %s", thinker("a", "comment=a few words on this move"),
                             thinker("b", "scores=-1234"));

  weigh_page("the page of a million gomoku games", RANDOMS, "gomoku", 1000000);
  weigh_page("the same, with evaluations", talkers, "gomoku", 1000000);
  weigh_page("of a million 3x3 games among 256 bots", many_bots(256), "3x3", 32);
  rig_start();
}
