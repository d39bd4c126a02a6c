/* How long `oxoctl import` takes, in each format and at two sizes. */
#include "bench.h"

#define GAMES 20000
#define TIMES_AS_MANY 10
#define ROUNDS 3

/* Each writes the games of match 1. Those that oxod does not export are made from its JSON. */
#define EACH_GAME(line) "oxoctl export --match 1 | sed -E 's|.*\"moves\":\"([^\"]*)\".*|" line "|'"
static const struct {
  const char *name, *command;
  bool is_in_release;
} formats[] = {
    {"sgf", "oxoctl export --match 1 -f sgf", true},
    {"psq", "oxoctl export --match 1 -f psq", true},
    {"json", "oxoctl export --match 1", true},
    {"moves", EACH_GAME("\\1"), false},
    {"playok", EACH_GAME("[Black \"a\"]\\n[White \"b\"]\\n\\n1. \\1"), false},
    {"rif", EACH_GAME("<game black=\"1\" white=\"2\"><move>\\1</move></game>"), false},
};

/* On a private daemon with an empty store, whose start counts too. */
static double time_import(const char *oxoctl, const char *file)
{
  int64_t start = g_get_monotonic_time();

  shell(0, text("'%s' --private import --rules gomoku %s > /dev/null", oxoctl, file));
  return seconds_since(start);
}

static double median(GArray *seconds)
{
  return percentile(seconds, 0.5);
}

static void measure_format(const char *name, const char *earlier)
{
  g_autoptr(GArray) few = g_array_new(FALSE, FALSE, sizeof(double));
  g_autoptr(GArray) many = g_array_copy(few), before = g_array_copy(few);

  for (unsigned round = 0; round < ROUNDS; round++) {
    g_array_append_vals(few, &(double){time_import("oxoctl", "few")}, 1);
    g_array_append_vals(many, &(double){time_import("oxoctl", "many")}, 1);
    if (earlier != NULL)
      g_array_append_vals(before, &(double){time_import(text("%s/oxoctl", earlier), "few")}, 1);
  }
  figure(text("import of 20,000 games as %s", name), "", "%.2f s", median(few));
  figure("  ten times as many, over those", "10", "%.1f", median(many) / median(few));
  if (earlier != NULL)
    figure("  the earlier build's time, over ours", "5", "%.1f", median(before) / median(few));
}

void bench_import(const Peers *peers)
{
  settings("[listener logger]\nenabled = false\n");
  rig_start();
  finish_match(new_match("bot:greedy | bot:greedy", "gomoku",
                         text("'games': <%u>, 'random-plies': <4>, 'seed': <1>", GAMES)));
  for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
    shell(0, text("%s > few; for i in $(seq %d); do cat few; done > many", formats[i].command,
                  TIMES_AS_MANY));
    measure_format(formats[i].name, formats[i].is_in_release ? peers->earlier : NULL);
  }
}
