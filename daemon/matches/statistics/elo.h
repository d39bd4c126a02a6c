/* The difference in strength that some results show, and how sure it is. */
#pragma once

#include <stdint.h>

/* 95% of a normal distribution is within so many deviations of its mean. */
#define OXO_Z95 1.959964

/* What is undefined is NaN. */
typedef struct {
  double elo;
  double error; /* half of the 95% interval */
  double los;   /* the likelihood of superiority: that the true difference is above 0 */
} OxoElo;

/* `counts` says how often each outcome came, from the worst: three for games, or five for pairs. */
OxoElo oxo_elo(const uint64_t *counts, unsigned n_outcomes);
