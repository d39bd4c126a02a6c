/* Seeds from seeds: a match's gives each game's, and a game's gives each move's.
 * Stored matches keep only their own seed, so this function can never change. */
#pragma once

#include <oxo/game.h>

static inline uint64_t oxo_seed_derive(uint64_t seed, uint64_t index)
{
  OxoRandom random = {seed ^ (index * UINT64_C(0xd1342543de82ef95))};

  return oxo_random_next(&random);
}
