/* The fit, and the list that is made from it. */
#include "matches/statistics/ratings.h"
#include "../simulation.h"
#include "unit.h"

#define MAX_FIELD 20
#define N_BARS 12000          /* that are checked in each kind of tournament */
#define PAIRS_FOR_TRUTH 20000 /* in each pairing */

static OxoRatings *rate_pairings(const OxoPairing *list, unsigned n_pairings, unsigned n_players,
                                 const bool *retired)
{
  g_autoptr(GArray) pairings = g_array_new(FALSE, FALSE, sizeof(OxoPairing));

  g_array_append_vals(pairings, list, n_pairings);
  return oxo_ratings_new(pairings, n_players, retired);
}

#define RATE(list, n_players) rate_pairings(list, G_N_ELEMENTS(list), n_players, NULL)

static OxoRatings *rate_simulation(const Simulation *simulation)
{
  g_autoptr(GArray) pairings = simulated_pairings(simulation);

  return oxo_ratings_new(pairings, simulation->n_players, NULL);
}

typedef struct {
  const char *name;
  unsigned n_players, n_pairs;
  double spread, first_move, opening_bias, draws;
  bool anchored;
} Tournament;

static const Tournament tournaments[] = {
    {"a-close-field", 6, 20, .spread = 200},
    {"two-players", 2, 50, .spread = 100},
    {"many-draws", 6, 20, .spread = 200, .draws = 0.7},
    {"a-wide-field", 10, 20, .spread = 1500, .draws = 0.1},
    {"many-players-and-one-pair-each", 20, 1, .spread = 400, .draws = 0.1},
    {"a-strong-first-move", 6, 20, .spread = 400, .first_move = 250},
    {"one-sided-openings", 6, 30, .spread = 300, .opening_bias = 400},
    {"one-sided-openings-and-draws", 6, 30, .spread = 300, .first_move = 100, .opening_bias = 300,
     .draws = 0.4},
    {"from-an-anchor", 6, 20, .spread = 600, .first_move = 60, .anchored = true},
};

static Simulation simulation_of(const Tournament *row, double *strengths)
{
  spread_strengths(strengths, row->n_players, row->spread);
  return (Simulation){.n_players = row->n_players,
                      .strengths = strengths,
                      .first_move = row->first_move,
                      .opening_bias = row->opening_bias,
                      .draws = row->draws};
}

/* One-sided openings bring scores nearer to a half, and Elo is a measure of scores. So with those
 * the truth is what a tournament without end would find. */
static void find_truth(const Tournament *row, double *truth)
{
  double strengths[MAX_FIELD];
  g_auto(Simulation) simulation = simulation_of(row, strengths);
  g_autoptr(OxoRatings) ratings = NULL;

  for (unsigned i = 0; i < row->n_players; i++)
    truth[i] = strengths[i] - (row->anchored ? strengths[0] : 0);
  if (row->opening_bias == 0)
    return;
  simulation_start(&simulation, 0);
  simulate_round_robin(&simulation, PAIRS_FOR_TRUTH);
  ratings = rate_simulation(&simulation);
  for (unsigned i = 0; i < row->n_players; i++)
    truth[i] = ratings->players[i].rating;
}

static void test_the_bars_hold_the_truth(const void *data)
{
  const Tournament *row = data;
  double truth[MAX_FIELD], strengths[MAX_FIELD], share;
  unsigned n_bars = 0, n_held = 0;

  find_truth(row, truth);
  for (guint32 seed = 1; n_bars < N_BARS; seed++) {
    g_auto(Simulation) simulation = simulation_of(row, strengths);
    g_autoptr(OxoRatings) ratings = NULL;

    simulation_start(&simulation, seed);
    simulate_round_robin(&simulation, row->n_pairs);
    ratings = rate_simulation(&simulation);
    if (row->anchored)
      oxo_ratings_anchor(ratings, 0, 0);
    for (unsigned i = row->anchored ? 1 : 0; i < row->n_players; i++) {
      n_bars++;
      n_held += fabs(ratings->players[i].rating - truth[i]) <= ratings->players[i].error;
    }
  }
  share = (double) n_held / n_bars;
  g_test_message("%.1f%% of the bars hold the truth", 100 * share);
  g_assert_cmpfloat(share, >=, 0.93);
  g_assert_cmpfloat(share, <=, 0.97);
}

static void test_the_first_move_is_fitted(void)
{
  static const double strengths[] = {-200, 0, 200};
  g_auto(Simulation) simulation = {.n_players = 3, .strengths = strengths, .first_move = 150};
  g_autoptr(OxoRatings) ratings = NULL;

  simulation_start(&simulation, 1);
  simulate_round_robin(&simulation, 20000);
  ratings = rate_simulation(&simulation);
  assert_near(oxo_fit_first_move(ratings->fit), 150, 5);
  assert_near(ratings->players[2].rating, 200, 5);
}

/* The same counts give Elo 55.58 ± 27.65 in fastchess. */
static void test_two_players_get_the_elo_of_their_pairs(void)
{
  static const OxoPairing pairings[] = {
      {.second = 1, .wins = 274, .losses = 182, .draws = 124, .penta = {34, 54, 63, 64, 75}}};
  g_autoptr(OxoRatings) ratings = RATE(pairings, 2);

  oxo_ratings_anchor(ratings, 1, 0);
  assert_near(ratings->players[0].rating, 55.58, 0.2);
  assert_near(ratings->players[0].error, 27.65, 0.2);
}

static void test_an_unbeaten_player_has_a_finite_rating_and_a_wide_bar(void)
{
  static const OxoPairing pairings[] = {{.second = 1, .wins = 100, .penta = {[4] = 50}}};
  g_autoptr(OxoRatings) ratings = RATE(pairings, 2);

  oxo_ratings_anchor(ratings, 1, 0);
  assert_near(ratings->players[0].rating, 400 * log10(100.5 / 0.5), 0.1);
  assert_near(ratings->players[0].error, 480, 10);
}

static void test_games_that_are_all_drawn_leave_some_doubt(void)
{
  static const OxoPairing pairings[] = {{.second = 1, .draws = 100, .penta = {[2] = 50}}};
  g_autoptr(OxoRatings) ratings = RATE(pairings, 2);

  oxo_ratings_anchor(ratings, 1, 0);
  assert_near(ratings->players[0].error, 7, 1);
}

static const OxoPairing two_groups[] = {
    {.first = 0, .second = 5, .wins = 30, .losses = 10},
    {.first = 1, .second = 2, .wins = 20, .losses = 20},
    {.first = 2, .second = 4, .wins = 10, .losses = 30},
};

static void test_players_who_never_met_are_in_groups_of_their_own(void)
{
  static const unsigned groups[] = {2, 1, 1, 0, 1, 2}, order[] = {4, 1, 2, 0, 5, 3};
  g_autoptr(OxoRatings) ratings = RATE(two_groups, 6);

  for (unsigned i = 0; i < 6; i++) {
    g_assert_cmpuint(ratings->players[i].group, ==, groups[i]);
    g_assert_cmpuint(ratings->order[i], ==, order[i]);
  }
  assert_near(ratings->players[0].rating + ratings->players[5].rating, 0, 1e-6);
  g_assert_true(isnan(ratings->players[3].rating));
}

static void test_an_anchor_moves_its_own_group_alone(void)
{
  g_autoptr(OxoRatings) ratings = RATE(two_groups, 6);

  oxo_ratings_anchor(ratings, 2, 1500);
  g_assert_cmpfloat(ratings->players[2].rating, ==, 1500);
  g_assert_cmpfloat(ratings->players[2].error, ==, 0);
  assert_near(ratings->players[1].rating, 1500, 1e-3);
  assert_near(ratings->players[0].rating + ratings->players[5].rating, 0, 1e-6);
}

static void test_a_player_beyond_a_rift_widens_no_other_bar(void)
{
  static const OxoPairing pairings[] = {{.first = 0, .second = 1, .wins = 500, .losses = 500},
                                        {.first = 0, .second = 2, .wins = 1000},
                                        {.first = 1, .second = 2, .wins = 1000}};
  g_autoptr(OxoRatings) ratings = RATE(pairings, 3);

  assert_near(ratings->players[0].rating, 0, 1e-3);
  assert_near(ratings->players[0].error, 11, 1);
  g_assert_cmpfloat(ratings->players[2].error, >, 300);
}

static void test_a_retired_player_is_not_in_the_mean(void)
{
  static const OxoPairing pairings[] = {{.first = 0, .second = 1, .wins = 30, .losses = 10},
                                        {.first = 1, .second = 2, .wins = 30, .losses = 10}};
  g_autoptr(OxoRatings) ratings = rate_pairings(pairings, 2, 3, (const bool[]){false, false, true});

  assert_near(ratings->players[0].rating + ratings->players[1].rating, 0, 1e-6);
}

static void test_a_long_chain_of_whitewashes_keeps_its_order(void)
{
  OxoPairing pairings[99];
  g_autoptr(OxoRatings) ratings = NULL;

  for (unsigned i = 0; i < G_N_ELEMENTS(pairings); i++)
    pairings[i] = (OxoPairing){.first = i, .second = i + 1, .wins = 1000000};
  ratings = RATE(pairings, 100);
  for (unsigned i = 0; i < 100; i++) {
    g_assert_cmpuint(ratings->order[i], ==, i);
    g_assert_true(isfinite(ratings->players[i].error));
  }
}

int main(int argc, char **argv)
{
  unit_init(&argc, &argv);
  ADD_ROWS("/ratings/the-bars-hold-the-truth", tournaments, test_the_bars_hold_the_truth);
  g_test_add_func("/ratings/the-first-move-is-fitted", test_the_first_move_is_fitted);
  g_test_add_func("/ratings/two-players-get-the-elo-of-their-pairs",
                  test_two_players_get_the_elo_of_their_pairs);
  g_test_add_func("/ratings/an-unbeaten-player-has-a-finite-rating-and-a-wide-bar",
                  test_an_unbeaten_player_has_a_finite_rating_and_a_wide_bar);
  g_test_add_func("/ratings/games-that-are-all-drawn-leave-some-doubt",
                  test_games_that_are_all_drawn_leave_some_doubt);
  g_test_add_func("/ratings/players-who-never-met-are-in-groups-of-their-own",
                  test_players_who_never_met_are_in_groups_of_their_own);
  g_test_add_func("/ratings/an-anchor-moves-its-own-group-alone",
                  test_an_anchor_moves_its_own_group_alone);
  g_test_add_func("/ratings/a-player-beyond-a-rift-widens-no-other-bar",
                  test_a_player_beyond_a_rift_widens_no_other_bar);
  g_test_add_func("/ratings/a-retired-player-is-not-in-the-mean",
                  test_a_retired_player_is_not_in_the_mean);
  g_test_add_func("/ratings/a-long-chain-of-whitewashes-keeps-its-order",
                  test_a_long_chain_of_whitewashes_keeps_its_order);
  return g_test_run();
}
