/* Finds what a planned match is to play next, on another thread (schedules/format.h). */
#pragma once

#include "config/tuning.h"
#include "work/work.h"

typedef struct OxoPlanning OxoPlanning;

typedef struct {
  GArray *encounters; /* OxoEncounter; none if the match is over */
  bool is_stored;     /* they were planned before the match was last paused, and are under way */
  GArray *parameters; /* OxoParameter, in a tune; else NULL */
  double values[2][OXO_MAX_PARAMETERS]; /* of those, by place */
  uint64_t total;                       /* as now foreseen */
} OxoPlan;

/* It gets a plan or an error, and borrows it. The planning is then gone. */
typedef void (*OxoPlannedFunc)(const OxoPlan *plan, const GError *error, void *data);

/* It goes by the match as it is stored. */
OxoPlanning *oxo_planning_start(OxoWork *work, uint64_t match, OxoPlannedFunc done, void *data);

/* After this, `done` is not called. */
void oxo_planning_abandon(OxoPlanning *planning);
