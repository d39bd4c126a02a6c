/* The position from which each round of a match starts: one of its given openings, if it has any,
 * perhaps mirrored or turned, and then its random plies. That depends only on the options, the
 * match's seed and the round. Stored matches rely on it, so it may never change. */
#pragma once

#include "config/options.h"
#include "rules/game.h"

typedef struct OxoOpenings OxoOpenings;

/* Plays every given opening, and fails at the first that cannot be played. */
bool oxo_openings_check(const OxoRules *rules, const OxoOptions *options, GError **error);

/* It borrows the options. */
OxoOpenings *oxo_openings_new(const OxoRules *rules, const OxoOptions *options,
                              uint64_t match_seed);
void oxo_openings_free(OxoOpenings *openings);

/* The position holds until the next call. Asking for the same round again costs nothing. */
const OxoGame *oxo_openings_get(OxoOpenings *openings, uint64_t round);

/* Which opening a round has, from 1: its place among those that were given, or with random plies
 * alone the round's own. It is 0 for the empty board. */
uint64_t oxo_openings_number(const OxoOpenings *openings, uint64_t round);

/* That opening as it was given, or else its cells; cut short if it is very long. */
char *oxo_openings_text(OxoOpenings *openings, uint64_t round);
