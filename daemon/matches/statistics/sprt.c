/* The test weighs H0, that the first player is elo0 ahead, against H1, that it is elo1 ahead. A
 * difference in Elo does not say how often games are drawn, so each hypothesis allows many
 * distributions of outcomes. This is the generalised SPRT: each is represented by the one that
 * makes the results likeliest. With those as p0 and p1, and N results with the frequencies f,
 *
 *     LLR = N Σ f[i] ln(p1[i] / p0[i])
 *
 * The test ends when that passes one of Wald's bounds, which follow from the error rates α and β.
 *
 * A hypothesis is written as a constraint: some function g of the outcome has a mean of 0. By
 * Lagrange's method, the likeliest distribution that obeys it is p[i] = f[i] / (1 + λ g[i]), for
 * the one multiplier λ at which Σ p[i] g[i] = 0. The two models of Elo differ only in g.
 *
 * Where a match stops depends on these figures, and their path is stored. So take care to keep the
 * order of the floating-point operations. */
#include "matches/statistics/sprt.h"

#include "matches/statistics/distribution.h"

#include <math.h>

#define NORMALIZED_SCALE (800 / G_LN10) /* normalized Elo for each deviation of a game's score */
#define UNSEEN_COUNT 0.001              /* keeps every probability above 0 */
#define MAX_NEWTON_STEPS 200
#define NEWTON_TOLERANCE 1e-14
#define MAX_REFITS 10
#define REFIT_TOLERANCE 1e-9

/* Sets `fitted` to the likeliest distribution under which `g` has a mean of 0. If `g` never changes
 * sign there is none, and `fitted` is left as it is.
 *
 * Every 1 + λ g[i] must be positive, which puts λ between two poles. There the mean of g falls as
 * λ rises, so Newton's method is kept within a bracket, and bisects if a step would leave it. */
static void constrain(const OxoDistribution *seen, const double *g, OxoDistribution *fitted)
{
  double low = -INFINITY, high = INFINITY, lambda = 0;

  for (unsigned i = 0; i < seen->n; i++) {
    if (g[i] > 0)
      low = MAX(low, -1 / g[i]);
    else if (g[i] < 0)
      high = MIN(high, -1 / g[i]);
  }
  if (isinf(low) || isinf(high))
    return;

  for (int step = 0; step < MAX_NEWTON_STEPS; step++) {
    double mean = 0, fall = 0, next; /* `fall` is minus the derivative of `mean` */

    for (unsigned i = 0; i < seen->n; i++) {
      double term = g[i] / (1 + lambda * g[i]);

      fitted->p[i] = seen->p[i] / (1 + lambda * g[i]);
      mean += seen->p[i] * term;
      fall += seen->p[i] * term * term;
    }
    if (mean > 0)
      low = lambda;
    else
      high = lambda;
    next = lambda + mean / fall;
    if (!(next > low && next < high)) /* or it is NaN */
      next = (low + high) / 2;
    if (fabs(mean) < NEWTON_TOLERANCE || next <= low || next >= high)
      break;
    lambda = next;
  }
}

static OxoDistribution uniform(unsigned n_outcomes)
{
  OxoDistribution distribution = {.n = n_outcomes};

  for (unsigned i = 0; i < n_outcomes; i++)
    distribution.p[i] = 1.0 / n_outcomes;
  return distribution;
}

/* Logistic Elo fixes the mean score, so g is an outcome's distance from that. */
static OxoDistribution fit_logistic(const OxoDistribution *seen, double elo)
{
  double expected = 1 / (1 + pow(10, -elo / 400));
  OxoDistribution fitted = uniform(seen->n);
  double g[OXO_PAIR_OUTCOMES];

  for (unsigned i = 0; i < seen->n; i++)
    g[i] = oxo_distribution_score(seen, i) - expected;
  constrain(seen, g, &fitted);
  return fitted;
}

static double largest_change(const OxoDistribution *before, const OxoDistribution *after)
{
  double change = 0;

  for (unsigned i = 0; i < before->n; i++)
    change = MAX(change, fabs(after->p[i] - before->p[i]));
  return change;
}

/* Normalized Elo fixes t = (μ - ½) / σ, which for a pair is √2 times that for a game. With z as an
 * outcome's standard score, g = score - ½ - t σ (1 + z²) / 2 has the mean μ - ½ - t σ. But μ and σ
 * are those of the distribution that is sought, so it is fitted again until it settles. */
static OxoDistribution fit_normalized(const OxoDistribution *seen, double elo)
{
  double t = elo / NORMALIZED_SCALE * (seen->n == OXO_PAIR_OUTCOMES ? G_SQRT2 : 1);
  OxoDistribution fitted = uniform(seen->n);

  for (int refit = 0; refit < MAX_REFITS; refit++) {
    const OxoDistribution before = fitted;
    double mean = oxo_distribution_mean(&before);
    double deviation = oxo_distribution_deviation(&before);
    double g[OXO_PAIR_OUTCOMES];

    for (unsigned i = 0; i < seen->n; i++) {
      double score = oxo_distribution_score(seen, i);
      double z = (score - mean) / deviation;

      g[i] = score - 0.5 - t * deviation / 2 * (1 + z * z);
    }
    constrain(seen, g, &fitted);
    if (largest_change(&before, &fitted) < REFIT_TOLERANCE)
      break;
  }
  return fitted;
}

static OxoDistribution fit(const OxoDistribution *seen, OxoSprtModel model, double elo)
{
  return model == OXO_SPRT_LOGISTIC ? fit_logistic(seen, elo) : fit_normalized(seen, elo);
}

double oxo_sprt_llr(const OxoSprt *sprt, const uint64_t *counts, unsigned n_outcomes)
{
  OxoDistribution seen, h0, h1;
  double total = oxo_distribution_observe(&seen, counts, n_outcomes, UNSEEN_COUNT);
  double llr = 0;

  if (total < 1) /* nothing has been played */
    return 0;
  h0 = fit(&seen, sprt->model, sprt->elo0);
  h1 = fit(&seen, sprt->model, sprt->elo1);
  for (unsigned i = 0; i < n_outcomes; i++)
    llr += total * seen.p[i] * log(h1.p[i] / h0.p[i]);
  return isfinite(llr) ? llr : 0;
}

double oxo_sprt_lower(const OxoSprt *sprt)
{
  return log(sprt->beta / (1 - sprt->alpha));
}

double oxo_sprt_upper(const OxoSprt *sprt)
{
  return log((1 - sprt->beta) / sprt->alpha);
}

OxoVerdict oxo_sprt_verdict(const OxoSprt *sprt, double llr)
{
  if (llr < oxo_sprt_lower(sprt))
    return OXO_VERDICT_H0;
  return llr > oxo_sprt_upper(sprt) ? OXO_VERDICT_H1 : OXO_VERDICT_NONE;
}
