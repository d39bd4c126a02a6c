/* How likely each score is, for a game or for a pair of games.
 *
 * A game has three outcomes (lost, drawn, won), and a pair has five (0, ½ … 2 points). Either way
 * they are scored evenly from 0 to 1. The two games of a pair share an opening, so they are not
 * independent, and it is pairs that give honest error bars. */
#pragma once

#include <stdint.h>

#define OXO_PAIR_OUTCOMES 5

typedef struct {
  unsigned n;                  /* outcomes */
  double p[OXO_PAIR_OUTCOMES]; /* the probability of each, from the worst */
} OxoDistribution;

static inline double oxo_distribution_score(const OxoDistribution *distribution, unsigned outcome)
{
  return (double) outcome / (distribution->n - 1);
}

/* Sets it to the frequencies in `counts`, and returns their total. An outcome that was never seen
 * counts as `unseen`. If the total is 0, so is every probability. */
double oxo_distribution_observe(OxoDistribution *distribution, const uint64_t *counts,
                                unsigned n_outcomes, double unseen);

/* The mean and the standard deviation of the score. */
double oxo_distribution_mean(const OxoDistribution *distribution);
double oxo_distribution_deviation(const OxoDistribution *distribution);
