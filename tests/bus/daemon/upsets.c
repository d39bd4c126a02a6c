/* Matches, a game and merges go on while their processes are suspended and killed at random.
 * Nothing may be lost, counted twice, or blamed on a bot. With `-m thorough` there are 1,000
 * faults, and less time for a move. */
#include "inspect.h"

#include <oxo/game.h>

#define MERGED_GAMES 4000
#define N_MATCHES 3 /* that play; those with higher ids are merges */

typedef struct {
  OxoRandom dice;
  unsigned move_time;  /* milliseconds */
  unsigned merge_time; /* milliseconds within which a merge is killed */
  char *game;
  char *matches[N_MATCHES];
  unsigned moves;             /* that the daemon has acknowledged */
  uint64_t played[N_MATCHES]; /* as last seen */
  unsigned merges;            /* that a kill was aimed at */
  unsigned sure_merges;       /* that oxoctl said were done */
  unsigned suspensions, kills;
} Trial;

static unsigned roll(Trial *trial, unsigned sides)
{
  return oxo_random_below(&trial->dice, sides);
}

/* Bots are never suspended without their runner, since nobody could tell that from a slow bot. */
static void suspend(Trial *trial)
{
  static const struct {
    int first, last;
  } spans[] = {{DAEMON, DAEMON}, {RUNNERS, RUNNERS}, {RUNNERS, BOTS}, {DAEMON, BOTS}};
  unsigned span = roll(trial, G_N_ELEMENTS(spans));
  /* As often as not, longer than a move may take. */
  unsigned milliseconds = trial->move_time / 2 + roll(trial, trial->move_time);

  for (int generation = spans[span].first; generation <= spans[span].last; generation++)
    signal_generation(generation, SIGSTOP);
  g_usleep(milliseconds * G_TIME_SPAN_MILLISECOND);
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

static uint64_t newest_match(void)
{
  GVariant *page = call(ROOT, "Manager.ListMatches", "{'newest-first': <true>, 'limit': <1>}");

  return number(item(page, 0), "id");
}

/* `filter` holds more entries for the filter of ListMatches. */
static GVariant *list_merges(const char *filter)
{
  return call(ROOT, "Manager.ListMatches", text("{'after': <%d>, %s}", N_MATCHES, filter));
}

/* The kill comes at some moment after the merge has made its match. */
static void kill_a_merge(Trial *trial)
{
  uint64_t before = newest_match();
  g_autoptr(GSubprocess) merge = spawn_shell("exec oxoctl merge 1.shard 2.shard &> merge.log");
  bool kill_daemon = roll(trial, 2) == 0;

  UNTIL(newest_match() != before);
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
  assert_property(trial->game, "MoveCount", text("%u", trial->moves));
  /* The last column is left out, so that no line of 100 is ever made. */
  call(trial->game, "Game.PlayAt",
       text("%u, %u, %u", trial->moves + 1, trial->moves / 99, trial->moves % 99));
  trial->moves++;

  for (size_t i = 0; i < G_N_ELEMENTS(trial->matches); i++) {
    const char *match = trial->matches[i];

    g_assert_cmpuint(count_played(match), >=, trial->played[i]);
    trial->played[i] = count_played(match);
    if (is_in_state(match, "paused"))
      call(match, "Match.Resume", "");
  }
  for (size_t i = 0; i < G_N_ELEMENTS(trial->matches); i++)
    UNTIL(count_played(trial->matches[i]) > trial->played[i] ||
          is_in_state(trial->matches[i], "paused"));
  /* A merge that was cut short is either completed or deleted. */
  UNTIL(g_variant_n_children(list_merges("'state': <'paused'>")) == 0);
}

static void start_match(Trial *trial, size_t index, const char *players, const char *isolation)
{
  const char *options = text("'games': <0>, 'concurrency': <1>, 'isolation': <'%s'>, "
                             "'move-time': <%u>, 'margin': <0>",
                             isolation, trial->move_time);
  const char *match = new_match(players, "gomoku", options);

  trial->matches[index] = g_strdup(match);
}

static void start(Trial *trial)
{
  int64_t began;

  for (int shard = 1; shard <= 2; shard++)
    shell(0, text("oxoctl --private match random,@name=merged greedy --seed 1 -n %d "
                  "--shard %d/2 -o %d.shard",
                  MERGED_GAMES, shard, shard));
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
  assert_no_forfeits(report);
  /* No game has ended in any other way. */
  g_assert_cmpuint(count_ended_by(report, "line") + count_ended_by(report, "board-full"), ==,
                   number(report, "played"));
  g_assert_cmpuint(count_scored(player), ==, number(report, "played"));
  return number(report, "played");
}

/* Returns how many were counted. */
static uint64_t check_merges(const Trial *trial)
{
  GVariant *merges = list_merges("'limit': <1000>");
  uint64_t whole = g_variant_n_children(merges);

  for (size_t i = 0; i < whole; i++)
    g_assert_cmpuint(number(item(merges, i), "played"), ==, MERGED_GAMES);
  g_assert_cmpuint(whole, >=, trial->sure_merges);
  g_assert_cmpuint(count_scored("merged"), ==, whole * MERGED_GAMES);
  return whole;
}

static void test_nothing_is_lost_doubled_or_blamed(void)
{
  static void (*const faults[])(Trial *) = {suspend, kill_something, kill_a_merge};
  Trial trial = {.dice = {11}, .move_time = g_test_thorough() ? 400 : 1500};
  unsigned n_faults = g_test_thorough() ? 1000 : 12;
  uint64_t games = 0, whole;

  start(&trial);
  for (unsigned i = 0; i < n_faults; i++) {
    unsigned fault = roll(&trial, G_N_ELEMENTS(faults));

    go_on(&trial);
    faults[fault](&trial);
    rig_forget();
  }
  go_on(&trial);
  g_assert_cmpuint(trial.suspensions, >, 0);
  g_assert_cmpuint(trial.kills, >, 0);
  g_assert_cmpuint(trial.merges, >, 0);

  for (size_t i = 0; i < G_N_ELEMENTS(trial.matches); i++) {
    games += check_match(trial.matches[i], text("p%zu", i));
    g_free(trial.matches[i]);
  }
  whole = check_merges(&trial);
  games += whole * MERGED_GAMES;
  assert_logged(games);
  assert_text(ask_store("pragma integrity_check"), "ok\n");
  g_test_message("%u suspensions, %u kills and %u killed merges, of which " U64 " were whole; " U64
                 " games",
                 trial.suspensions, trial.kills, trial.merges, whole - 1, games);
  g_free(trial.game);
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/upsets/nothing-is-lost-doubled-or-blamed", test_nothing_is_lost_doubled_or_blamed);
  return g_test_run();
}
