/* A match whose games were played elsewhere, in shards, and are handed in here in order. */
#pragma once

#include "matches/matches.h"

#include <oxo/listener.h>

/* Takes a lineup that is not resolved, with its members' names and hashes set, and stores it as a
 * paused match with no games. */
OxoMatch *oxo_merge_begin(OxoMatches *matches, OxoLineup *lineup, GError **error);

/* Adds the next games, all or none, checked against the schedule. The last one finishes it. */
bool oxo_merge_add(OxoMatch *match, const OxoRecord *records, size_t n_records, GError **error);
