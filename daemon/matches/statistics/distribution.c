#include "matches/statistics/distribution.h"

#include <glib.h>
#include <math.h>

double oxo_distribution_observe(OxoDistribution *distribution, const uint64_t *counts,
                                unsigned n_outcomes, double unseen)
{
  double total = 0;

  g_assert(n_outcomes >= 2 && n_outcomes <= OXO_PAIR_OUTCOMES);
  *distribution = (OxoDistribution){.n = n_outcomes};
  for (unsigned i = 0; i < n_outcomes; i++) {
    distribution->p[i] = counts[i] != 0 ? (double) counts[i] : unseen;
    total += distribution->p[i];
  }
  if (total > 0)
    for (unsigned i = 0; i < n_outcomes; i++)
      distribution->p[i] /= total;
  return total;
}

double oxo_distribution_mean(const OxoDistribution *distribution)
{
  double sum = 0;

  for (unsigned i = 0; i < distribution->n; i++)
    sum += distribution->p[i] * oxo_distribution_score(distribution, i);
  return sum;
}

double oxo_distribution_deviation(const OxoDistribution *distribution)
{
  double mean = oxo_distribution_mean(distribution);
  double variance = 0;

  for (unsigned i = 0; i < distribution->n; i++) {
    double distance = oxo_distribution_score(distribution, i) - mean;

    variance += distribution->p[i] * distance * distance;
  }
  return sqrt(variance);
}
