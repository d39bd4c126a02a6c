/* Reasons to doubt a match's figures. */
#pragma once

#include "matches/schedules/format.h"

/* A floating array of strings: those that arose in play, and those that its results suggest.
 * `distinct` is how many of its games differ. */
GVariant *oxo_match_doubts(const OxoHistory *history, const OxoRatings *ratings, uint64_t distinct);
