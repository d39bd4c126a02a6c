/* The parts of a report that say who did best: its standings, and its rounds. */
#pragma once

#include "matches/schedules/format.h"

/* These give a floating aa{sv}. `efforts` is the tally's. */
GVariant *oxo_standings_describe(const OxoHistory *history, const OxoRatings *ratings,
                                 const GArray *efforts);

/* The format must have rounds. */
GVariant *oxo_standings_describe_rounds(const OxoHistory *history);
