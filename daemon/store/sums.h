/* The part of a match's tally that says how its games went, and not who won: efforts and openings.
 */
#pragma once

#include "store/matches.h"

/* Within the transaction that adds the games. */
bool oxo_store_add_sums(OxoStore *store, uint64_t match, const OxoTally *gain, GError **error);
