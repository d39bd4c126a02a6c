/* Games between two players measure the difference of their ratings. That lessens the variance of
 * every rating whose error goes with that difference, by the usual update of a covariance matrix.
 *
 * The matrix is the fit's, which knows nothing of draws and pairs. So each player has a scale,
 * which turns its variance there into the square of the error bar that it really has. */
#include "matches/schedules/forecast.h"

#include "matches/schedules/slot.h"

struct OxoForecast {
  const OxoRatings *ratings;
  size_t n;
  double aim;                     /* for the square of an error bar */
  double *covariance;             /* n by n: of the ratings, each less the mean of its tier */
  double scales[OXO_MAX_PLAYERS]; /* 0 for a player whose bar is short enough */
};

static bool share_a_tier(const OxoRatings *ratings, size_t one, size_t other)
{
  return ratings->players[one].tier != 0 &&
         ratings->players[one].tier == ratings->players[other].tier;
}

/* `values` has one for each player. */
static double mean_over_tier(const OxoRatings *ratings, unsigned player, const double *values)
{
  double sum = 0;
  unsigned count = 0;

  for (unsigned other = 0; other < ratings->n_players; other++) {
    if (share_a_tier(ratings, player, other)) {
      sum += values[other];
      count++;
    }
  }
  return sum / MAX(count, 1);
}

static void fill_covariance(OxoForecast *forecast)
{
  const OxoRatings *ratings = forecast->ratings;
  double with_mean[OXO_MAX_PLAYERS]; /* how each rating goes with the mean of its tier */

  for (unsigned i = 0; i < forecast->n; i++) {
    double *row = forecast->covariance + i * forecast->n;

    for (unsigned j = 0; j < forecast->n; j++)
      row[j] = oxo_fit_covariance(ratings->fit, i, j);
    with_mean[i] = mean_over_tier(ratings, i, row);
  }
  for (unsigned i = 0; i < forecast->n; i++) {
    double *row = forecast->covariance + i * forecast->n;
    double of_mean = mean_over_tier(ratings, i, with_mean);

    for (unsigned j = 0; j < forecast->n; j++)
      row[j] = share_a_tier(ratings, i, j) ? row[j] - with_mean[i] - with_mean[j] + of_mean : 0;
  }
}

static double variance_of(const OxoForecast *forecast, size_t player)
{
  return forecast->covariance[player * forecast->n + player];
}

OxoForecast *oxo_forecast_new(const OxoRatings *ratings, double precision)
{
  g_autofree double *errors = oxo_ratings_tier_errors(ratings);
  OxoForecast *forecast = g_new0(OxoForecast, 1);

  g_assert(ratings->n_players <= OXO_MAX_PLAYERS);
  forecast->ratings = ratings;
  forecast->n = ratings->n_players;
  forecast->aim = precision * precision;
  forecast->covariance = g_new(double, (forecast->n * forecast->n));
  fill_covariance(forecast);
  for (size_t i = 0; i < forecast->n; i++)
    if (errors[i] > precision)
      forecast->scales[i] = errors[i] * errors[i] / variance_of(forecast, i);
  return forecast;
}

void oxo_forecast_free(OxoForecast *forecast)
{
  g_free(forecast->covariance);
  g_free(forecast);
}

/* The factor of the update: each covariance loses this, times how each of its two ratings goes with
 * the difference that is measured. */
static double strength_of_update(const OxoForecast *forecast, unsigned one, unsigned other,
                                 uint64_t games)
{
  double information = (double) games * oxo_fit_information(forecast->ratings->fit, one, other);
  double of_difference = variance_of(forecast, one) + variance_of(forecast, other) -
                         2 * forecast->covariance[one * forecast->n + other];

  return information / (1 + information * of_difference);
}

double oxo_forecast_gain(const OxoForecast *forecast, unsigned one, unsigned other, uint64_t games)
{
  const double *with_one = forecast->covariance + one * forecast->n;
  const double *with_other = forecast->covariance + other * forecast->n;
  double sum = 0;

  for (size_t i = 0; i < forecast->n; i++)
    sum += forecast->scales[i] * (with_one[i] - with_other[i]) * (with_one[i] - with_other[i]);
  return sum * strength_of_update(forecast, one, other, games) / (double) games;
}

void oxo_forecast_add(OxoForecast *forecast, unsigned one, unsigned other, uint64_t games)
{
  double strength = strength_of_update(forecast, one, other, games);
  double with_difference[OXO_MAX_PLAYERS];
  size_t n = forecast->n;

  for (size_t i = 0; i < n; i++)
    with_difference[i] = forecast->covariance[one * n + i] - forecast->covariance[other * n + i];
  for (size_t i = 0; i < n; i++) {
    for (size_t j = 0; j < n; j++)
      forecast->covariance[i * n + j] -= strength * with_difference[i] * with_difference[j];
    if (forecast->scales[i] * variance_of(forecast, i) <= forecast->aim)
      forecast->scales[i] = 0;
  }
}
