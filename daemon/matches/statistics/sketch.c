/* This is the "k minimum values" sketch: it keeps the k smallest hashes, in rising order. The more
 * distinct hashes there are, the closer the smallest lie to 0. If the k-th is the fraction u of the
 * way through all possible hashes, then (k - 1) / u is an unbiased estimate of their number, with a
 * relative error of about 1/√k. */
#include "matches/statistics/sketch.h"

#define SKETCH_SIZE 256 /* k; stored sketches rely on it */
#define N_POSSIBLE_HASHES 0x1p64
#define MAX_ESTIMATE 0x1p63 /* so that it fits the result's type */

static uint64_t hash_at(const GArray *sketch, unsigned index)
{
  return g_array_index(sketch, uint64_t, index);
}

void oxo_sketch_add(GArray *sketch, uint64_t hash)
{
  unsigned at = sketch->len;

  /* From the top, since in a long match nearly every hash is too large to be kept. */
  while (at > 0 && hash_at(sketch, at - 1) > hash)
    at--;
  if (at >= SKETCH_SIZE)
    return;
  if (at > 0 && hash_at(sketch, at - 1) == hash)
    return;
  g_array_insert_val(sketch, at, hash);
  g_array_set_size(sketch, MIN(sketch->len, SKETCH_SIZE));
}

uint64_t oxo_sketch_count(const GArray *sketch)
{
  double estimate;

  if (sketch->len < SKETCH_SIZE)
    return sketch->len;
  estimate =
      (SKETCH_SIZE - 1) * N_POSSIBLE_HASHES / ((double) hash_at(sketch, SKETCH_SIZE - 1) + 1);
  return (uint64_t) MIN(estimate, MAX_ESTIMATE);
}
