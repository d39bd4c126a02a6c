/* Starts each bot of a match once, before any game, so that one that cannot start costs none. */
#pragma once

#include "catalogue/lineup.h"

typedef struct OxoPreflight OxoPreflight;

/* By then each player whose bot did not start has an error: a BAD_BOT if that is its own fault.
 * It comes from the main loop, and may free the preflight. */
typedef void (*OxoPreflightFunc)(void *data);

/* It borrows the lineup, and tries its players from the place `first` on. */
OxoPreflight *oxo_preflight_new(OxoLineup *lineup, unsigned first, OxoPreflightFunc done,
                                void *data);
void oxo_preflight_free(OxoPreflight *preflight);
