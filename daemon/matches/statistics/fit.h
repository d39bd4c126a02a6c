/* Strengths that are fitted to all of some games at once. Only their differences mean anything, and
 * only within a group. ratings.h makes a list of them. Everything here is in Elo. */
#pragma once

#include "store/matches.h"

#define OXO_MAX_RATED 2000 /* players; the time goes with the cube of their number */

typedef struct OxoFit OxoFit;

/* `pairings` is of OxoPairing, whose players are numbered below `n_players`. */
OxoFit *oxo_fit_new(const GArray *pairings, unsigned n_players);
void oxo_fit_free(OxoFit *fit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoFit, oxo_fit_free)

/* A group is the players that a chain of games joins. This is the lowest number among them. */
unsigned oxo_fit_group(const OxoFit *fit, unsigned player);

double oxo_fit_strength(const OxoFit *fit, unsigned player);

/* What it is worth to begin a game. */
double oxo_fit_first_move(const OxoFit *fit);

/* For each of `players`, half of the 95% interval of its lead over the mean of those in `zero`.
 * Both are arrays of unsigned, and all are of one group. The result is to be freed. */
double *oxo_fit_errors(const OxoFit *fit, const GArray *players, const GArray *zero);

/* For looking ahead, these two take each game to be decisive and independent of all others. */

/* How the errors of two strengths go together. */
double oxo_fit_covariance(const OxoFit *fit, unsigned one, unsigned other);

/* What one game between them would add to the inverse of the variance of their difference. */
double oxo_fit_information(const OxoFit *fit, unsigned one, unsigned other);

/* The most that this can be: for equals, where the first move is worth nothing. */
#define OXO_FIT_MOST_INFORMATION (0.25 * (G_LN10 / 400) * (G_LN10 / 400))
