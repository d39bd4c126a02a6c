/* Elo, the sequential test, and the count of distinct games. */
#include "matches/statistics/elo.h"
#include "matches/statistics/sketch.h"
#include "matches/statistics/sprt.h"
#include "unit.h"

#include <math.h>

#define N_PENTA 5

/* The values are those that fastchess and fishtest give. */
typedef struct {
  const char *name;
  unsigned n_outcomes;
  uint64_t counts[N_PENTA];
  double elo0, elo1;
  double elo, error, los_percent;
  double normalized_llr, logistic_llr;
} Reference;

static const Reference references[] = {
    {"games-ahead", 3, {96, 111, 136}, 0, 10, 40.7025, 30.4272, 99.60, 1.2580, 1.4937},
    {"games-behind", 3, {89, 123, 76}, 0, 5, -15.6935, 30.4580, 15.53, -0.2770, -0.3784},
    {"games-with-no-draw", 3, {356, 0, 34}, 0, 10, -407.9884, 63.1645, 0.00, -9.4281, -9.4294},
    {"many-games", 3, {21184, 40708, 21404}, 0.5, 2.5, 0.9176, 1.6871, 85.68, -0.2990, -1.5719},
    {"games-all-won", 3, {0, 0, 4250}, 0, 10, NAN, NAN, NAN, 120.5483, 120.5647},
    {"pairs-ahead", 5, {34, 54, 63, 64, 75}, 0, 5, 55.5798, 27.6534, 100.00, 1.3014, 1.3374},
    {"pairs-behind", 5, {332, 433, 498, 333, 334}, 0, 5, -8.6427, 10.3342, 5.05, -1.8638, -1.9987},
    {"many-pairs",
     5,
     {127, 4883, 10712, 5150, 104},
     -1.75,
     0.25,
     1.8303,
     1.6990,
     98.26,
     3.0102,
     6.8620},
};

static OxoSprt sprt_of(OxoSprtModel model, double elo0, double elo1)
{
  return (OxoSprt){.elo0 = elo0, .elo1 = elo1, .alpha = 0.05, .beta = 0.05, .model = model};
}

static void test_elo_agrees_with_the_reference(const void *data)
{
  const Reference *row = data;
  OxoElo elo = oxo_elo(row->counts, row->n_outcomes);

  if (isnan(row->elo)) {
    g_assert_true(isnan(elo.elo));
    g_assert_true(isnan(elo.error));
    return;
  }
  assert_near(elo.elo, row->elo, 1e-3);
  assert_near(elo.error, row->error, 1e-3);
  assert_near(100 * elo.los, row->los_percent, 6e-3);
}

static void test_llr_agrees_with_the_reference(const void *data)
{
  const Reference *row = data;
  const OxoSprt normalized = sprt_of(OXO_SPRT_NORMALIZED, row->elo0, row->elo1);
  const OxoSprt logistic = sprt_of(OXO_SPRT_LOGISTIC, row->elo0, row->elo1);

  assert_near(oxo_sprt_llr(&normalized, row->counts, row->n_outcomes), row->normalized_llr, 1e-3);
  assert_near(oxo_sprt_llr(&logistic, row->counts, row->n_outcomes), row->logistic_llr, 1e-3);
}

static void test_no_games_give_no_elo(void)
{
  static const uint64_t penta[N_PENTA] = {0};

  g_assert_true(isnan(oxo_elo(penta, N_PENTA).elo));
}

/* They are ln(beta / (1 - alpha)) and ln((1 - beta) / alpha). */
static const struct Bounds {
  const char *name;
  double alpha, beta, lower, upper;
} bounds[] = {
    {"when-equal", 0.05, 0.05, -2.9444, 2.9444},        /* ln(1/19), ln 19 */
    {"when-alpha-is-less", 0.01, 0.2, -1.5994, 4.3820}, /* ln(20/99), ln 80 */
    {"when-beta-is-less", 0.2, 0.01, -4.3820, 1.5994},  /* ln(1/80), ln(99/20) */
};

static void test_bounds_follow_alpha_and_beta(const void *data)
{
  const struct Bounds *row = data;
  const OxoSprt sprt = {.elo1 = 5, .alpha = row->alpha, .beta = row->beta};

  assert_near(oxo_sprt_lower(&sprt), row->lower, 1e-4);
  assert_near(oxo_sprt_upper(&sprt), row->upper, 1e-4);
  g_assert_cmpint(oxo_sprt_verdict(&sprt, row->lower - 0.001), ==, OXO_VERDICT_H0);
  g_assert_cmpint(oxo_sprt_verdict(&sprt, row->lower + 0.001), ==, OXO_VERDICT_NONE);
  g_assert_cmpint(oxo_sprt_verdict(&sprt, row->upper - 0.001), ==, OXO_VERDICT_NONE);
  g_assert_cmpint(oxo_sprt_verdict(&sprt, row->upper + 0.001), ==, OXO_VERDICT_H1);
}

#define MAX_PAIRS 20000
#define H1_PERCENT 56

/* Plays pairs with no draws, in which the first player wins each game with this chance. */
static OxoVerdict simulate(const OxoSprt *sprt, uint32_t percent, OxoRandom *random)
{
  OxoVerdict verdict = OXO_VERDICT_NONE;
  uint64_t penta[N_PENTA] = {0};

  for (int pair = 0; pair < MAX_PAIRS && verdict == OXO_VERDICT_NONE; pair++) {
    size_t wins = 0;

    for (int game = 0; game < 2; game++)
      wins += oxo_random_below(random, 100) < percent;
    penta[2 * wins]++;
    verdict = oxo_sprt_verdict(sprt, oxo_sprt_llr(sprt, penta, N_PENTA));
  }
  return verdict;
}

/* With no draws, a score of 1/2 + s is s / sqrt(1/4 - s^2) * 800 / ln 10 normalized Elo. */
static double elo_of(OxoSprtModel model, double score)
{
  double lead = score - 0.5;

  if (model == OXO_SPRT_LOGISTIC)
    return 400 * log10(score / (1 - score));
  return lead / sqrt(0.25 - lead * lead) * 800 / G_LN10;
}

static const struct Truth {
  const char *name;
  OxoSprtModel model;
  OxoVerdict truth;
} truths[] = {
    {"normalized-under-h0", OXO_SPRT_NORMALIZED, OXO_VERDICT_H0},
    {"normalized-under-h1", OXO_SPRT_NORMALIZED, OXO_VERDICT_H1},
    {"logistic-under-h0", OXO_SPRT_LOGISTIC, OXO_VERDICT_H0},
    {"logistic-under-h1", OXO_SPRT_LOGISTIC, OXO_VERDICT_H1},
};

static void test_sprt_errs_as_often_as_alpha_and_beta(const void *data)
{
  const struct Truth *row = data;
  const OxoSprt sprt = sprt_of(row->model, 0, elo_of(row->model, H1_PERCENT / 100.0));
  uint32_t percent = row->truth == OXO_VERDICT_H1 ? H1_PERCENT : 50;
  const int runs = 600;
  OxoRandom random = {2};
  int wrong = 0;

  for (int run = 0; run < runs; run++) {
    OxoVerdict verdict = simulate(&sprt, percent, &random);

    g_assert_cmpint(verdict, !=, OXO_VERDICT_NONE);
    if (g_test_failed())
      return;
    wrong += verdict != row->truth;
  }
  assert_near((double) wrong / runs, 0.05, 0.027); /* three standard errors */
}

static const struct Streak {
  const char *name;
  unsigned half_points; /* of every pair */
  OxoVerdict verdict;
} streaks[] = {
    {"all-lost", 0, OXO_VERDICT_H0}, {"all-a-loss-and-a-draw", 1, OXO_VERDICT_H0},
    {"all-even", 2, OXO_VERDICT_H0}, {"all-a-win-and-a-draw", 3, OXO_VERDICT_H1},
    {"all-won", 4, OXO_VERDICT_H1},
};

static OxoVerdict play_streak(OxoSprtModel model, unsigned half_points)
{
  const OxoSprt sprt = sprt_of(model, 0, 10);
  OxoVerdict verdict = OXO_VERDICT_NONE;
  uint64_t penta[N_PENTA] = {0};

  for (; penta[half_points] < MAX_PAIRS && verdict == OXO_VERDICT_NONE; penta[half_points]++) {
    double llr = oxo_sprt_llr(&sprt, penta, N_PENTA);

    if (!isfinite(llr)) {
      g_test_fail_printf("the LLR is %f after %" G_GUINT64_FORMAT " pairs", llr,
                         penta[half_points]);
      break;
    }
    verdict = oxo_sprt_verdict(&sprt, llr);
  }
  return verdict;
}

static void test_sprt_ends_when_pairs_are(const void *data)
{
  const struct Streak *row = data;

  g_assert_cmpint(play_streak(OXO_SPRT_NORMALIZED, row->half_points), ==, row->verdict);
  g_assert_cmpint(play_streak(OXO_SPRT_LOGISTIC, row->half_points), ==, row->verdict);
}

/* The estimate, once each of so many things has been seen several times. */
static uint64_t count_distinct(uint64_t n_things, uint64_t n_sightings)
{
  g_autoptr(GArray) sketch = g_array_new(FALSE, FALSE, sizeof(uint64_t));

  for (uint64_t i = 0; i < n_sightings; i++) {
    uint64_t hash = oxo_random_next(&(OxoRandom){i % n_things});

    oxo_sketch_add(sketch, hash);
  }
  return oxo_sketch_count(sketch);
}

static void test_few_distinct_games_are_counted_exactly(void)
{
  g_assert_cmpuint(count_distinct(100, 1000), ==, 100);
}

static void test_many_distinct_games_are_estimated(void)
{
  assert_near((double) count_distinct(50000, 200000), 50000, 9000);
}

int main(int argc, char **argv)
{
  unit_init(&argc, &argv);
  ADD_ROWS("/statistics/elo-agrees-with-the-reference", references,
           test_elo_agrees_with_the_reference);
  ADD_ROWS("/statistics/llr-agrees-with-the-reference", references,
           test_llr_agrees_with_the_reference);
  ADD_ROWS("/statistics/bounds-follow-alpha-and-beta", bounds, test_bounds_follow_alpha_and_beta);
  ADD_ROWS("/statistics/sprt-errs-as-often-as-alpha-and-beta", truths,
           test_sprt_errs_as_often_as_alpha_and_beta);
  ADD_ROWS("/statistics/sprt-ends-when-pairs-are", streaks, test_sprt_ends_when_pairs_are);
  g_test_add_func("/statistics/no-games-give-no-elo", test_no_games_give_no_elo);
  g_test_add_func("/statistics/few-distinct-games-are-counted-exactly",
                  test_few_distinct_games_are_counted_exactly);
  g_test_add_func("/statistics/many-distinct-games-are-estimated",
                  test_many_distinct_games_are_estimated);
  return g_test_run();
}
