/* A rating list: a fit's strengths, each measured from a stated zero, and with an error bar.
 *
 * The zero of a group is the mean of its active players. But a group can have a rift: a step from
 * one of them to the next that is so long that games across it tell next to nothing. Nobody knows
 * how wide a rift is, and that doubt would get into the mean and so into every bar. So rifts cut a
 * group into tiers, and if one tier has most of the active players, the zero is the mean of that.
 */
#pragma once

#include "matches/statistics/fit.h"

/* A player with no games is in group 0, and its figures are NaN. */
typedef struct {
  double rating, error; /* the error is half of the 95% interval */
  uint64_t games;
  unsigned group; /* from 1, the largest first */
  unsigned tier;  /* from 1, and no two groups have the same; 0 unless it is active */
} OxoRating;

typedef struct {
  OxoFit *fit;
  OxoRating *players;
  unsigned *order; /* the players' numbers: by group, the best first; then those with no games */
  unsigned n_players, n_groups;
} OxoRatings;

/* As oxo_fit_new(). `retired` has a flag for each player, or is NULL if all are active. */
OxoRatings *oxo_ratings_new(const GArray *pairings, unsigned n_players, const bool *retired);
void oxo_ratings_free(OxoRatings *ratings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoRatings, oxo_ratings_free)

/* Gives a player this rating, with no error, and measures the rest of its group from it. */
void oxo_ratings_anchor(OxoRatings *ratings, unsigned anchor, double rating);

/* Each player's error as measured from the mean of its tier, or 0 if it has none; to be freed. */
double *oxo_ratings_tier_errors(const OxoRatings *ratings);
