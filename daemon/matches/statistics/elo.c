/* In the logistic model, a player who is d Elo ahead expects the score 1 / (1 + 10^(-d/400)). The
 * estimate is the d that gives the mean score that was seen.
 *
 * That mean is taken to be normally distributed, with the standard error σ/√N. The 95% interval is
 * worked out as scores, and its two ends are then turned into Elo. */
#include "matches/statistics/elo.h"

#include "matches/statistics/distribution.h"

#include <glib.h>
#include <math.h>

static double elo_of(double score)
{
  return score > 0 && score < 1 ? 400 * log10(score / (1 - score)) : NAN;
}

/* The chance that a standard normal variable is above `z`. */
static double normal_tail(double z)
{
  return erfc(z / G_SQRT2) / 2;
}

OxoElo oxo_elo(const uint64_t *counts, unsigned n_outcomes)
{
  OxoDistribution seen;
  double total = oxo_distribution_observe(&seen, counts, n_outcomes, 0);
  double mean = oxo_distribution_mean(&seen);
  double deviation = oxo_distribution_deviation(&seen);
  double standard_error;

  if (total == 0)
    return (OxoElo){.elo = NAN, .error = NAN, .los = NAN};
  /* Outcomes that are all alike say nothing of how they vary. */
  standard_error = deviation > 0 ? deviation / sqrt(total) : NAN;
  return (OxoElo){
      .elo = elo_of(mean),
      .error =
          (elo_of(mean + OXO_Z95 * standard_error) - elo_of(mean - OXO_Z95 * standard_error)) / 2,
      .los = normal_tail((0.5 - mean) / standard_error),
  };
}
