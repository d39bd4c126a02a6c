#include "matches/statistics/statistics.h"

#include <math.h>

#define MAX_OUTCOMES 5
#define Z95 1.959964
#define NORMALIZED_SCALE (800 / G_LN10)
#define ZERO_COUNT 0.001
#define MAX_REFITS 10
#define SKETCH_SIZE 256 /* within about 6%; stored sketches rely on it */

typedef struct {
  unsigned n;
  double p[MAX_OUTCOMES];
} Distribution;

static double outcome(const Distribution *d, unsigned i)
{
  return (double) i / (d->n - 1);
}

static double mean(const Distribution *d)
{
  double sum = 0;

  for (unsigned i = 0; i < d->n; i++)
    sum += d->p[i] * outcome(d, i);
  return sum;
}

static double deviation(const Distribution *d)
{
  double m = mean(d), sum = 0;

  for (unsigned i = 0; i < d->n; i++)
    sum += d->p[i] * (outcome(d, i) - m) * (outcome(d, i) - m);
  return sqrt(sum);
}

/* Returns the total. */
static double observe(Distribution *d, const uint64_t *counts, unsigned n, double zero)
{
  double total = 0;

  *d = (Distribution){.n = n};
  for (unsigned i = 0; i < n; i++)
    total += d->p[i] = counts[i] != 0 ? (double) counts[i] : zero;
  for (unsigned i = 0; i < n && total > 0; i++)
    d->p[i] /= total;
  return total;
}

static double elo_of(double score)
{
  return score > 0 && score < 1 ? 400 * log10(score / (1 - score)) : NAN;
}

OxoElo oxo_elo(const uint64_t *counts, unsigned n_outcomes)
{
  Distribution seen;
  double total = observe(&seen, counts, n_outcomes, 0), m = mean(&seen), se;

  if (total == 0)
    return (OxoElo){NAN, NAN, NAN};
  /* Outcomes that are all alike say nothing of how they vary. */
  se = deviation(&seen) > 0 ? deviation(&seen) / sqrt(total) : NAN;
  return (OxoElo){elo_of(m), (elo_of(m + Z95 * se) - elo_of(m - Z95 * se)) / 2,
                  erfc((0.5 - m) / se / G_SQRT2) / 2};
}

/* The distribution nearest to `seen` under which `g` has a mean of 0: p = f / (1 + x g).
 * The mean falls as x rises between two poles, so Newton's method is kept within a bracket. */
static void constrain(const Distribution *seen, const double *g, Distribution *fitted)
{
  double low = -INFINITY, high = INFINITY, x = 0;

  for (unsigned i = 0; i < seen->n; i++) {
    if (g[i] > 0)
      low = MAX(low, -1 / g[i]);
    else if (g[i] < 0)
      high = MIN(high, -1 / g[i]);
  }
  if (isinf(low) || isinf(high))
    return;

  for (int step = 0; step < 200; step++) {
    double sum = 0, slope = 0, next;

    for (unsigned i = 0; i < seen->n; i++) {
      double share = g[i] / (1 + x * g[i]);

      fitted->p[i] = seen->p[i] / (1 + x * g[i]);
      sum += seen->p[i] * share;
      slope += seen->p[i] * share * share;
    }
    *(sum > 0 ? &low : &high) = x;
    next = x + sum / slope;
    if (!(next > low && next < high))
      next = (low + high) / 2;
    if (fabs(sum) < 1e-14 || next <= low || next >= high)
      break;
    x = next;
  }
}

static Distribution likeliest(const Distribution *seen, OxoSprtModel model, double elo)
{
  double t = elo / NORMALIZED_SCALE * (seen->n == MAX_OUTCOMES ? G_SQRT2 : 1);
  Distribution fitted = {.n = seen->n};
  double g[MAX_OUTCOMES];

  for (unsigned i = 0; i < seen->n; i++) {
    fitted.p[i] = 1.0 / seen->n;
    g[i] = outcome(seen, i) - 1 / (1 + pow(10, -elo / 400));
  }
  if (model == OXO_SPRT_LOGISTIC)
    constrain(seen, g, &fitted);

  for (int round = 0; model == OXO_SPRT_NORMALIZED && round < MAX_REFITS; round++) {
    double u = mean(&fitted), d = deviation(&fitted), change = 0;
    Distribution before = fitted;

    for (unsigned i = 0; i < seen->n; i++) {
      double z = (outcome(seen, i) - u) / d;

      g[i] = outcome(seen, i) - 0.5 - t * d / 2 * (1 + z * z);
    }
    constrain(seen, g, &fitted);
    for (unsigned i = 0; i < seen->n; i++)
      change = MAX(change, fabs(fitted.p[i] - before.p[i]));
    if (change < 1e-9)
      break;
  }
  return fitted;
}

double oxo_sprt_llr(const OxoSprt *sprt, const uint64_t *counts, unsigned n_outcomes)
{
  Distribution seen, h0, h1;
  double total = observe(&seen, counts, n_outcomes, ZERO_COUNT), llr = 0;

  if (total < 1)
    return 0;
  h0 = likeliest(&seen, sprt->model, sprt->elo0);
  h1 = likeliest(&seen, sprt->model, sprt->elo1);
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

void oxo_sketch_add(GArray *sketch, uint64_t hash)
{
  unsigned at = sketch->len;

  while (at > 0 && g_array_index(sketch, uint64_t, at - 1) > hash)
    at--;
  if (at >= SKETCH_SIZE || (at > 0 && g_array_index(sketch, uint64_t, at - 1) == hash))
    return;
  g_array_insert_val(sketch, at, hash);
  g_array_set_size(sketch, MIN(sketch->len, SKETCH_SIZE));
}

uint64_t oxo_sketch_count(const GArray *sketch)
{
  if (sketch->len < SKETCH_SIZE)
    return sketch->len;
  return (uint64_t) MIN((SKETCH_SIZE - 1) * 0x1p64 /
                            ((double) g_array_index(sketch, uint64_t, SKETCH_SIZE - 1) + 1),
                        0x1p63);
}
