/* The sequential probability ratio test, which ends a match of two once its result is clear. */
#pragma once

#include "config/options.h"

typedef enum {
  OXO_VERDICT_NONE, /* more games are needed */
  OXO_VERDICT_H0,
  OXO_VERDICT_H1,
} OxoVerdict;

/* The log-likelihood ratio of H1 to H0, which is always finite. `counts` says how often each
 * outcome came, from the worst: three for games, or five for pairs. */
double oxo_sprt_llr(const OxoSprt *sprt, const uint64_t *counts, unsigned n_outcomes);

/* H0 is accepted below the first, and H1 above the second. */
double oxo_sprt_lower(const OxoSprt *sprt);
double oxo_sprt_upper(const OxoSprt *sprt);
OxoVerdict oxo_sprt_verdict(const OxoSprt *sprt, double llr);
