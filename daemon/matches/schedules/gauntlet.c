/* The first player meets each of the rest. */
#include "matches/schedules/catch-up.h"

static bool meet(unsigned first, G_GNUC_UNUSED unsigned second)
{
  return first == 0;
}

const OxoFormatClass oxo_gauntlet = {
    .noun = "A gauntlet",
    .takes_newcomers = true,
    .meet = meet,
    .plan = oxo_catch_up_plan,
    .count_games = oxo_catch_up_count_games,
};
