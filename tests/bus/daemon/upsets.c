/* Matches, a game and merges go on while their processes are suspended and killed at random.
 * Nothing may be lost, counted twice, or blamed on a bot. With `-m thorough` there are 1,000
 * faults, and less time for a move. */
#include "rig.h"

#include <oxo/game.h>

#define MERGED_GAMES 4000

typedef struct {
  OxoRandom dice;
  unsigned move_time, merge_time; /* milliseconds */
  char *game, *matches[3];
  unsigned moves;               /* that the daemon has acknowledged */
  uint64_t played[3];           /* as last seen */
  unsigned merges, sure_merges; /* that were begun; that oxoctl said were done */
  unsigned suspensions, kills;
} Trial;

static unsigned roll(Trial *trial, unsigned sides)
{
  return oxo_random_below(&trial->dice, sides);
}

static uint64_t played(const char *match)
{
  return g_ascii_strtoull(property(match, "Played"), NULL, 10);
}

static bool is_paused(const char *match)
{
  return g_str_equal(property(match, "State"), "paused");
}

/* Bots are never suspended without their runner, since nobody could tell that from a slow bot. */
static void suspend(Trial *trial)
{
  static const struct {
    int first, last;
  } spans[] = {{DAEMON, DAEMON}, {RUNNERS, RUNNERS}, {RUNNERS, BOTS}, {DAEMON, BOTS}};
  unsigned span = roll(trial, G_N_ELEMENTS(spans));

  for (int generation = spans[span].first; generation <= spans[span].last; generation++)
    signal_generation(generation, SIGSTOP);
  g_usleep((trial->move_time / 2 + roll(trial, trial->move_time)) * G_TIME_SPAN_MILLISECOND);
  for (int generation = spans[span].first; generation <= spans[span].last; generation++)
    signal_generation(generation, SIGCONT);
  trial->suspensions++;
}

static void kill_something(Trial *trial)
{
  switch (roll(trial, 3)) {
  case 0:
    signal_generation(RUNNERS, SIGKILL);
    break;
  case 1:
    rig_stop(SIGKILL);
    rig_start();
    break;
  default: /* as when a job is ended */
    signal_generation(BOTS, SIGTERM);
    signal_generation(RUNNERS, SIGTERM);
    rig_stop(SIGTERM);
    rig_start();
  }
  trial->kills++;
}

static const char *newest_match(void)
{
  return field(item(call(ROOT, "Manager.ListMatches", "{'newest-first': <true>, 'limit': <1>}"), 0),
               "id");
}

/* The kill comes at some moment after the merge has made its match. */
static void kill_a_merge(Trial *trial)
{
  const char *before = newest_match();
  g_autoptr(GSubprocess) merge = spawn_shell("exec oxoctl merge 1.shard 2.shard &> merge.log");
  bool kill_daemon = roll(trial, 2) == 0;

  UNTIL(!g_str_equal(newest_match(), before));
  g_usleep(roll(trial, trial->merge_time) * G_TIME_SPAN_MILLISECOND);
  if (kill_daemon)
    rig_kill(SIGKILL);
  else
    g_subprocess_force_exit(merge);
  /* The span follows the machine's speed, so that kills fall in every part of a merge. */
  if (g_subprocess_wait_check(merge, NULL, NULL)) {
    trial->sure_merges++;
    trial->merge_time -= trial->merge_time / 3;
  } else {
    trial->merge_time += trial->merge_time / 20 + 1;
  }
  trial->merges++;
  if (kill_daemon)
    rig_start();
}

/* Checks that all that was acknowledged is still there, and waits until every match plays again. */
static void go_on(Trial *trial)
{
  assert_like(property(trial->game, "MoveCount"), text("%u", trial->moves));
  call(trial->game, "Game.PlayAt",
       text("%u, %u, %u", trial->moves + 1, trial->moves / 99, trial->moves % 99));
  trial->moves++;

  for (size_t i = 0; i < G_N_ELEMENTS(trial->matches); i++) {
    const char *match = trial->matches[i];

    g_assert_cmpuint(played(match), >=, trial->played[i]);
    trial->played[i] = played(match);
    if (is_paused(match))
      call(match, "Match.Resume", "");
  }
  for (size_t i = 0; i < G_N_ELEMENTS(trial->matches); i++)
    UNTIL(played(trial->matches[i]) > trial->played[i] || is_paused(trial->matches[i]));
  UNTIL(g_str_equal(show(call(ROOT, "Manager.ListMatches", "{'after': <3>, 'state': <'paused'>}")),
                    "[]"));
}

static void start_match(Trial *trial, size_t index, const char *players, const char *isolation)
{
  trial->matches[index] = g_strdup(new_match(
      players, "gomoku",
      text(
          "'games': <0>, 'concurrency': <1>, 'isolation': <'%s'>, 'move-time': <%u>, 'margin': <0>",
          isolation, trial->move_time)));
}

static void start(Trial *trial)
{
  int64_t began;

  shell(
      0,
      "for i in 1 2; do oxoctl --private match random,@name=merged greedy --seed 1 -n " G_STRINGIFY(
          MERGED_GAMES) " --shard $i/2 -o $i.shard; done");
  rig_go_deaf();
  trial->game = g_strdup(new_game("a", "b", "100", ""));
  start_match(trial, 0, text("bot:random,@name=p0 | %s", rogue("do=sleep,ms=1")), "shared");
  start_match(trial, 1, "bot:random,@name=p1 | bot:random", "process");
  start_match(trial, 2, text("bot:random,@name=p2 | %s", engine("cr")), "sandbox");

  began = g_get_monotonic_time();
  shell(0, "oxoctl merge 1.shard 2.shard");
  trial->merge_time = (unsigned) ((g_get_monotonic_time() - began) / G_TIME_SPAN_MILLISECOND);
  trial->sure_merges++;
}

static uint64_t count_scored(const char *player)
{
  GVariant *score = call(SCORES, "Scoreboard.GetScore", text("'%s', ''", player));

  return g_variant_get_uint64(item(score, 0)) + g_variant_get_uint64(item(score, 1)) +
         g_variant_get_uint64(item(score, 2));
}

/* Returns how many games it has. */
static uint64_t check_match(const char *match, const char *player)
{
  GVariant *report;

  call(match, "Match.Cancel", "");
  report = finish_match(match);
  g_assert_cmpuint(number(value_of(report, "reasons"), "line") +
                       number(value_of(report, "reasons"), "board-full"),
                   ==, number(report, "played"));
  g_assert_cmpuint(count_scored(player), ==, number(report, "played"));
  return number(report, "played");
}

/* Returns how many were counted. */
static uint64_t check_merges(const Trial *trial)
{
  GVariant *merges = call(ROOT, "Manager.ListMatches", "{'after': <3>, 'limit': <1000>}");
  uint64_t whole = g_variant_n_children(merges);

  for (size_t i = 0; i < whole; i++)
    g_assert_cmpuint(number(item(merges, i), "played"), ==, MERGED_GAMES);
  g_assert_cmpuint(whole, >=, trial->sure_merges);
  g_assert_cmpuint(count_scored("merged"), ==, whole * MERGED_GAMES);
  return whole;
}

static void test_upsets(void)
{
  Trial trial = {.dice = {11}, .move_time = g_test_thorough() ? 400 : 1500};
  uint64_t games = 0, whole;

  start(&trial);
  for (unsigned i = 0; i < (g_test_thorough() ? 1000 : 12); i++, rig_forget()) {
    static void (*const faults[])(Trial *) = {suspend, kill_something, kill_a_merge};

    go_on(&trial);
    faults[roll(&trial, G_N_ELEMENTS(faults))](&trial);
  }
  go_on(&trial);

  for (size_t i = 0; i < G_N_ELEMENTS(trial.matches); i++) {
    games += check_match(trial.matches[i], text("p%zu", i));
    g_free(trial.matches[i]);
  }
  whole = check_merges(&trial);
  games += whole * MERGED_GAMES;
  UNTIL(number(plugin_named("logger"), "sequence") == games);
  assert_like(shell(0, "wc -l < state/oxod/logger/games.jsonl"), text(U64 "\n", games));
  shell(0, "sqlite3 -readonly state/oxod/oxod.db 'pragma integrity_check' | grep -x ok");
  g_test_message("%u suspensions, %u kills and %u killed merges, of which " U64 " were whole; " U64
                 " games",
                 trial.suspensions, trial.kills, trial.merges, whole - 1, games);
  g_free(trial.game);
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/upsets/nothing-is-lost-doubled-or-blamed", test_upsets);
  return g_test_run();
}
