/* Starts each bot of a match once, before any game, so that one that cannot start costs none. */
#pragma once

#include "catalogue/lineup.h"

typedef struct OxoTrials OxoTrials;

/* By then each member whose bot did not start has an error: a BAD_BOT if that is its own fault.
 * It comes from the main loop, and may free the trials. */
typedef void (*OxoTrialsFunc)(void *data);

OxoTrials *oxo_trials_new(OxoLineup *lineup, OxoTrialsFunc done, void *data);
void oxo_trials_free(OxoTrials *trials);
