#include "matches/statistics/elo.h"
#include "matches/statistics/sketch.h"
#include "matches/statistics/sprt.h"

#include <math.h>

/* The values are those that fastchess and fishtest give. */
static void test_reference(void)
{
  static const struct {
    unsigned n;
    uint64_t counts[5];
    double elo0, elo1, elo, error, los, normalized, logistic;
  } rows[] = {
      {3, {96, 111, 136}, 0, 10, 40.7025, 30.4272, 99.60, 1.2580, 1.4937},
      {3, {89, 123, 76}, 0, 5, -15.6935, 30.4580, 15.53, -0.2770, -0.3784},
      {3, {356, 0, 34}, 0, 10, -407.9884, 63.1645, 0.00, -9.4281, -9.4294},
      {3, {21184, 40708, 21404}, 0.5, 2.5, 0.9176, 1.6871, 85.68, -0.2990, -1.5719},
      {3, {0, 0, 4250}, 0, 10, NAN, NAN, NAN, 120.5483, 120.5647},
      {5, {34, 54, 63, 64, 75}, 0, 5, 55.5798, 27.6534, 100.00, 1.3014, 1.3374},
      {5, {332, 433, 498, 333, 334}, 0, 5, -8.6427, 10.3342, 5.05, -1.8638, -1.9987},
      {5, {127, 4883, 10712, 5150, 104}, -1.75, 0.25, 1.8303, 1.6990, 98.26, 3.0102, 6.8620},
  };

  for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
    OxoElo elo = oxo_elo(rows[i].counts, rows[i].n);
    OxoSprt sprt = {rows[i].elo0, rows[i].elo1, 0.05, 0.05, OXO_SPRT_NORMALIZED};

    if (isnan(rows[i].elo)) {
      g_assert_true(isnan(elo.elo) && isnan(elo.error));
    } else {
      g_assert_cmpfloat_with_epsilon(elo.elo, rows[i].elo, 1e-3);
      g_assert_cmpfloat_with_epsilon(elo.error, rows[i].error, 1e-3);
      g_assert_cmpfloat_with_epsilon(100 * elo.los, rows[i].los, 6e-3);
    }
    g_assert_cmpfloat_with_epsilon(oxo_sprt_llr(&sprt, rows[i].counts, rows[i].n),
                                   rows[i].normalized, 1e-3);
    sprt.model = OXO_SPRT_LOGISTIC;
    g_assert_cmpfloat_with_epsilon(oxo_sprt_llr(&sprt, rows[i].counts, rows[i].n), rows[i].logistic,
                                   1e-3);
    g_assert_cmpfloat_with_epsilon(oxo_sprt_upper(&sprt), 2.9444, 1e-4);
    g_assert_cmpfloat_with_epsilon(oxo_sprt_lower(&sprt), -2.9444, 1e-4);
  }
}

/* With no draws, a score of 1/2 + s is s / sqrt(1/4 - s^2) * 800 / ln 10 normalized Elo. */
static double error_rate(OxoSprtModel model, bool h1_is_true, OxoRandom *random)
{
  const double score = 0.56, lead = score - 0.5;
  double elo1 = model == OXO_SPRT_LOGISTIC ? 400 * log10(score / (1 - score))
                                           : lead / sqrt(0.25 - lead * lead) * 800 / G_LN10;
  const OxoSprt sprt = {0, elo1, 0.05, 0.05, model};
  const int runs = 600;
  int wrong = 0;

  for (int run = 0; run < runs; run++) {
    OxoVerdict verdict = OXO_VERDICT_NONE;
    uint64_t penta[5] = {0};

    while (verdict == OXO_VERDICT_NONE) {
      uint32_t chance = h1_is_true ? 56 : 50;
      size_t wins = (size_t) (oxo_random_below(random, 100) < chance) +
                    (oxo_random_below(random, 100) < chance);

      penta[2 * wins]++;
      verdict = oxo_sprt_verdict(&sprt, oxo_sprt_llr(&sprt, penta, 5));
    }
    wrong += (verdict == OXO_VERDICT_H1) != h1_is_true;
  }
  return (double) wrong / runs;
}

static void test_error_rates(void)
{
  OxoRandom random = {2};

  for (int i = 0; i < 4; i++) {
    double rate = error_rate(i / 2, i % 2, &random);

    g_test_message("%s, H%d true: %.3f", oxo_sprt_models[i / 2], i % 2, rate);
    g_assert_cmpfloat_with_epsilon(rate, 0.05, 0.027); /* three standard errors */
  }
}

static void test_extremes_end(void)
{
  for (int i = 0; i < 10; i++) {
    const OxoSprt sprt = {0, 10, 0.05, 0.05, i % 2};
    uint64_t penta[5] = {0};
    double llr = 0;

    g_assert_true(isnan(oxo_elo(penta, 5).elo));
    for (; oxo_sprt_verdict(&sprt, llr) == OXO_VERDICT_NONE; penta[i / 2]++) {
      g_assert_true(isfinite(llr = oxo_sprt_llr(&sprt, penta, 5)));
      g_assert_cmpuint(penta[i / 2], <, 20000);
    }
    g_assert_cmpint(llr > 0, ==, i / 2 > 2);
  }
}

static void test_sketch(void)
{
  g_autoptr(GArray) sketch = g_array_new(FALSE, FALSE, sizeof(uint64_t));

  for (uint64_t i = 0; i < 200000; i++) {
    oxo_sketch_add(sketch, oxo_random_next(&(OxoRandom){i < 1000 ? i % 100 : i % 50000}));
    if (i == 999)
      g_assert_cmpuint(oxo_sketch_count(sketch), ==, 100);
  }
  g_assert_cmpfloat_with_epsilon((double) oxo_sketch_count(sketch), 50000, 9000);
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/statistics/agree-with-the-reference-values", test_reference);
  g_test_add_func("/statistics/sprt-errs-as-often-as-alpha-and-beta", test_error_rates);
  g_test_add_func("/statistics/one-sided-scores-end-with-no-nan", test_extremes_end);
  g_test_add_func("/statistics/distinct-games-are-estimated", test_sketch);
  return g_test_run();
}
