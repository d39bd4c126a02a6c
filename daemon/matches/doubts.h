/* The reasons to doubt a report's figures. */
#pragma once

#include "config/options.h"
#include "store/matches.h"

/* A floating array of sentences. `distinct` is how many of its games differ. */
GVariant *oxo_match_doubts(const OxoMatchRow *row, const OxoOptions *options, const OxoTally *tally,
                           uint64_t distinct);
