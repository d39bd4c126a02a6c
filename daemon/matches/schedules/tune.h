/* A tune is a match between two copies of one bot, in steps. Each step is an encounter, for which
 * the copies get other values of the parameters (statistics/spsa.h). Those values are not stored:
 * they follow from the seed and from the results of the steps before. */
#pragma once

#include "config/tuning.h"
#include "matches/schedules/format.h"

/* Fails if an option does not go with a tune. */
bool oxo_tune_check_options(const OxoOptions *options, GError **error);

/* A walk through the steps that are over. */
typedef struct {
  const OxoHistory *history;
  GArray *parameters; /* OxoParameter */
  unsigned n_steps;   /* that have been taken */
  uint64_t played;    /* in those */
  double values[OXO_MAX_PARAMETERS];
} OxoTuneWalk;

/* At the start. It borrows the history. Clear it whatever the result. */
bool oxo_tune_walk_init(OxoTuneWalk *walk, const OxoHistory *history, GError **error);
void oxo_tune_walk_clear(OxoTuneWalk *walk);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OxoTuneWalk, oxo_tune_walk_clear)

/* False if the next step is not over. */
bool oxo_tune_walk_on(OxoTuneWalk *walk);

/* The values with which the copy in place 0 or 1 plays the next step. */
void oxo_tune_walk_nudge(const OxoTuneWalk *walk, unsigned place, double *values);
