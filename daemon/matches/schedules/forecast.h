/* What more games would do for the error bars of some ratings, before they are played. */
#pragma once

#include "matches/statistics/ratings.h"

typedef struct OxoForecast OxoForecast;

/* It borrows the ratings. It is about the error of each active player within its tier, and aims to
 * bring that down to `precision`. */
OxoForecast *oxo_forecast_new(const OxoRatings *ratings, double precision);
void oxo_forecast_free(OxoForecast *forecast);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoForecast, oxo_forecast_free)

/* For two players of one tier. The first is how much each of so many games would take from the
 * variances that are still too large; 0 if none is. The second counts the games as played. */
double oxo_forecast_gain(const OxoForecast *forecast, unsigned one, unsigned other, uint64_t games);
void oxo_forecast_add(OxoForecast *forecast, unsigned one, unsigned other, uint64_t games);
