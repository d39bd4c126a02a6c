/* Seeds from seeds: a match's gives each game's, and a game's gives each move's.
 * Stored matches keep only their own seed, so this function can never change. */
#pragma once

#include <stdint.h>

static inline uint64_t oxo_seed_derive(uint64_t seed, uint64_t index)
{
  /* One step of SplitMix64, from a state that the index has stirred. */
  uint64_t bits = (seed ^ (index * UINT64_C(0xd1342543de82ef95))) + UINT64_C(0x9e3779b97f4a7c15);

  bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
  bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
  return bits ^ (bits >> 31);
}
