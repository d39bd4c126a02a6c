/* All play all. */
#include "matches/schedules/catch-up.h"

static bool meet(G_GNUC_UNUSED unsigned first, G_GNUC_UNUSED unsigned second)
{
  return true;
}

const OxoFormatClass oxo_round_robin = {
    .noun = "A round robin",
    .takes_newcomers = true,
    .meet = meet,
    .plan = oxo_catch_up_plan,
    .count_games = oxo_catch_up_count_games,
};
