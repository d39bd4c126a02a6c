/* Planning and rating, on simulated games. */
#include "../event.h"
#include "bench.h"

#define N_RATED 20
#define NEWCOMER N_RATED
#define SPREAD 1500
#define PRECISION 25
#define N_TRIALS 200

/* A league of the rated bots that has come to rest, and a newcomer who has just entered it. */
static Event *league_with_newcomer(double *strengths, unsigned trial)
{
  Event *event =
      event_new((Simulation){.n_players = N_RATED + 1, .strengths = strengths},
                "{'format': <'league'>, 'precision': <" G_STRINGIFY(PRECISION) ">}", trial);

  spread_strengths(strengths, N_RATED, SPREAD);
  strengths[NEWCOMER] = SPREAD * ((trial + 0.5) / N_TRIALS - 0.5);
  event->match.n_players = N_RATED;
  event_play_to_end(event, G_MAXINT);
  event->match.n_players = N_RATED + 1;
  event->match.played = 0;
  return event;
}

static double error_of_newcomer(const Event *event)
{
  g_autoptr(OxoRatings) ratings = event_rate(event);

  return ratings->players[NEWCOMER].error;
}

/* It is stopped at the first round after which it is precise enough, as no real gauntlet is. */
static void play_gauntlet(Event *event)
{
  g_autoptr(GArray) round = g_array_new(FALSE, FALSE, sizeof(OxoEncounter));

  for (unsigned i = 0; i < N_RATED; i++)
    oxo_plan_add(round, (OxoEncounter){.first = i, .second = NEWCOMER, .games = 2});
  do
    event_play(event, round);
  while (error_of_newcomer(event) > PRECISION);
}

static void place_newcomers(void)
{
  double in_league = 0, in_gauntlet = 0;

  for (unsigned trial = 0; trial < N_TRIALS; trial++) {
    double strengths[N_RATED + 1];
    g_autoptr(Event) league = league_with_newcomer(strengths, trial);
    g_autoptr(Event) gauntlet = league_with_newcomer(strengths, trial);

    event_play_to_end(league, G_MAXINT);
    play_gauntlet(gauntlet);
    in_league += (double) league->match.played / N_TRIALS;
    in_gauntlet += (double) gauntlet->match.played / N_TRIALS;
  }
  figure("games to place a newcomer, league to gauntlet", "at most 0.60", "%.0f / %.0f = %.2f",
         in_league, in_gauntlet, in_league / in_gauntlet);
}

static void time_plans(const char *name, const char *aim, const char *options)
{
  double strengths[OXO_MAX_PLAYERS], longest = 0;
  g_autoptr(Event) event = event_new(
      (Simulation){.n_players = OXO_MAX_PLAYERS, .strengths = strengths, .draws = 0.2}, options, 1);

  spread_strengths(strengths, OXO_MAX_PLAYERS, SPREAD);
  for (bool is_over = false; !is_over;) {
    int64_t start = g_get_monotonic_time();
    g_autoptr(GArray) plan = event_plan(event);

    longest = MAX(longest, seconds_since(start));
    event_play(event, plan);
    is_over = plan->len == 0;
  }
  figure(name, aim, "%.0f ms", longest * 1000);
}

static void time_largest_fit(void)
{
  g_autofree double *strengths = g_new(double, OXO_MAX_RATED);
  g_auto(Simulation) simulation = {.n_players = OXO_MAX_RATED, .strengths = strengths};
  g_autoptr(GArray) pairings = NULL;
  int64_t start;

  spread_strengths(strengths, OXO_MAX_RATED, SPREAD);
  simulation_start(&simulation, 1);
  for (unsigned i = 0; i < 25 * OXO_MAX_RATED; i++) {
    unsigned step = (unsigned) g_rand_int_range(simulation.dice, 1, OXO_MAX_RATED);

    simulate_pairs(&simulation, i % OXO_MAX_RATED, (i + step) % OXO_MAX_RATED, 1);
  }
  pairings = simulated_pairings(&simulation);
  start = g_get_monotonic_time();
  oxo_ratings_free(oxo_ratings_new(pairings, OXO_MAX_RATED, NULL));
  figure("rating 2,000 players", "", "%.1f s", seconds_since(start));
}

void bench_events(G_GNUC_UNUSED const Peers *peers)
{
  place_newcomers();
  time_plans("slowest of 100 Swiss rounds of 256", "well under a second",
             "{'format': <'swiss'>, 'rounds': <100>, 'games': <2>}");
  time_plans("slowest plan of a league of 256", "", "{'format': <'league'>, 'precision': <50>}");
  time_largest_fit();
}
