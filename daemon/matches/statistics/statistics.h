/* Elo, its error, and the sequential test, from counts of outcomes. There are three outcomes for
 * games (lost, drawn, won) and five for pairs of games. docs/matches.md has the formulas. */
#pragma once

#include "config/options.h"

/* What is undefined is NaN. */
typedef struct {
  double elo;
  double error; /* half of the 95% interval */
  double los;   /* the likelihood of superiority */
} OxoElo;

OxoElo oxo_elo(const uint64_t *counts, unsigned n_outcomes);

typedef enum {
  OXO_VERDICT_NONE,
  OXO_VERDICT_H0,
  OXO_VERDICT_H1,
} OxoVerdict;

double oxo_sprt_llr(const OxoSprt *sprt, const uint64_t *counts, unsigned n_outcomes);
double oxo_sprt_lower(const OxoSprt *sprt);
double oxo_sprt_upper(const OxoSprt *sprt);
OxoVerdict oxo_sprt_verdict(const OxoSprt *sprt, double llr);

/* Counts distinct things in fixed space, by keeping the smallest of their hashes in an array. */
void oxo_sketch_add(GArray *sketch, uint64_t hash);
uint64_t oxo_sketch_count(const GArray *sketch);
