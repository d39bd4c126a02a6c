/* How a fixed format goes on once a player has entered or retired. Each pairing gets the games that
 * it lacks, from the openings that the rota would have given it, and those that lack most go first.
 */
#pragma once

#include "matches/schedules/format.h"

/* As in OxoFormatClass. */
void oxo_catch_up_plan(const OxoHistory *history, GArray *plan);
uint64_t oxo_catch_up_count_games(const OxoHistory *history);
