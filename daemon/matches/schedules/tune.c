/* Stored tunes rely on how the flips and the roundings follow from the seed. */
#include "matches/schedules/tune.h"

#include "base/error.h"
#include "base/seed.h"
#include "matches/statistics/spsa.h"

#include <math.h>

#define USUAL_BATCH 8          /* pairs */
#define USUAL_STEPS 4000       /* at most: a longer tune has larger batches */
#define MAX_STEPS 20000        /* each plan walks through all before it */
#define SEED_INDEX G_MAXUINT64 /* no game has this number */

static uint64_t batch_of(const OxoOptions *options)
{
  if (options->batch != 0)
    return options->batch;
  return MAX((options->games / 2 + USUAL_STEPS - 1) / USUAL_STEPS, USUAL_BATCH);
}

bool oxo_tune_check_options(const OxoOptions *options, GError **error)
{
  uint64_t least_batch = (options->games / 2 + MAX_STEPS - 1) / MAX_STEPS;

  if (options->param == NULL)
    return OXO_THROW(error, INVALID_ARGS,
                     "A tune needs param, for the options to change: see `oxoctl tune`");
  if (options->rated || options->exclude_bad_bots)
    return OXO_THROW(error, INVALID_ARGS, "A tune is never rated, and has no bot to exclude");
  if (oxo_options_has(options, "rate") && options->rate == 0)
    return OXO_THROW(error, INVALID_ARGS, "rate must be above 0");
  if (batch_of(options) < least_batch)
    return OXO_THROW(error, INVALID_ARGS,
                     "batch must be at least %" G_GUINT64_FORMAT
                     ", since a tune has at most %d steps",
                     least_batch, MAX_STEPS);
  return true;
}

bool oxo_tune_walk_init(OxoTuneWalk *walk, const OxoHistory *history, GError **error)
{
  const char *text = history->options->param;

  *walk = (OxoTuneWalk){.history = history,
                        .parameters = oxo_parameters_parse(text != NULL ? text : "", error)};
  if (walk->parameters == NULL)
    return false;
  for (unsigned i = 0; i < walk->parameters->len; i++)
    walk->values[i] = g_array_index(walk->parameters, OxoParameter, i).start;
  return true;
}

void oxo_tune_walk_clear(OxoTuneWalk *walk)
{
  g_clear_pointer(&walk->parameters, g_array_unref);
}

static OxoSpsaGains next_gains(const OxoTuneWalk *walk)
{
  const OxoOptions *options = walk->history->options;
  uint64_t n_pairs = options->games / 2;

  return oxo_spsa_gains(walk->played / 2 + 1, n_pairs,
                        options->rate != 0 ? options->rate : oxo_spsa_usual_rate(n_pairs));
}

/* The lowest is the parameter's flip in the next step, and the highest are for its rounding. */
static uint64_t next_bits(const OxoTuneWalk *walk, unsigned parameter)
{
  uint64_t seed = oxo_seed_derive(walk->history->match->seed, SEED_INDEX);

  return oxo_seed_derive(oxo_seed_derive(seed, walk->n_steps), parameter);
}

static int flip_for(uint64_t bits, unsigned place)
{
  return (bits & 1) == place ? 1 : -1;
}

bool oxo_tune_walk_on(OxoTuneWalk *walk)
{
  const GArray *steps = walk->history->encounters;
  const OxoEncounter *step;
  OxoSpsaGains gains;

  if (walk->n_steps == steps->len)
    return false;
  step = &g_array_index(steps, OxoEncounter, walk->n_steps);
  if (step->wins + step->losses + step->draws < step->games)
    return false;

  gains = next_gains(walk);
  for (unsigned i = 0; i < walk->parameters->len; i++)
    walk->values[i] =
        oxo_spsa_move(&g_array_index(walk->parameters, OxoParameter, i), walk->values[i], gains,
                      flip_for(next_bits(walk, i), 0), (double) step->wins - (double) step->losses);
  walk->n_steps++;
  walk->played += step->games;
  return true;
}

/* A whole number is rounded up or down at random, so that on average it is the value. */
void oxo_tune_walk_nudge(const OxoTuneWalk *walk, unsigned place, double *values)
{
  OxoSpsaGains gains = next_gains(walk);

  for (unsigned i = 0; i < walk->parameters->len; i++) {
    const OxoParameter *parameter = &g_array_index(walk->parameters, OxoParameter, i);
    uint64_t bits = next_bits(walk, i);

    values[i] = oxo_spsa_nudge(parameter, walk->values[i], gains, flip_for(bits, place));
    if (parameter->is_whole)
      values[i] = floor(values[i] + ldexp((double) (bits >> 32), -32));
  }
}

static void plan_next(const OxoHistory *history, GArray *plan)
{
  uint64_t played = history->match->played, left = history->options->games - played;

  if (left == 0)
    return;
  oxo_plan_add(plan, (OxoEncounter){.round = history->encounters->len + 1,
                                    .first = 0,
                                    .second = 1,
                                    .games = MIN(2 * batch_of(history->options), left),
                                    .start = played});
}

static uint64_t count_games(const OxoHistory *history)
{
  return history->options->games;
}

const OxoFormatClass oxo_tune = {
    .noun = "A tune",
    .keeps_encounters = true,
    .plan = plan_next,
    .count_games = count_games,
};
