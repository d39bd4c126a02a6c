/* What the searches of one player share: a table of results, and the signal to stop.
 *
 * An entry is one word, read and written whole, so threads need no lock. The high bits of a
 * position's key choose the entry, and its low bits are kept there as a check. A later result
 * always takes the place of an earlier one. Now and then two positions pass the same check, so a
 * recalled spot must be tested before it is played. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#define WIN 30000         /* the score of a win, less the plies to it from the root */
#define SURE (WIN - 1000) /* a score beyond this is a win, and one below its negative a loss */

/* An entry's fields, from its lowest bit up. */
enum {
  BOUND_BITS = 2,
  DEPTH_BITS = 8,
  SCORE_BITS = 16,
  SPOT_BITS = 14,
  CHECK_BITS = 24,

  BOUND_SHIFT = 0,
  DEPTH_SHIFT = BOUND_SHIFT + BOUND_BITS,
  SCORE_SHIFT = DEPTH_SHIFT + DEPTH_BITS,
  SPOT_SHIFT = SCORE_SHIFT + SCORE_BITS,
  CHECK_SHIFT = SPOT_SHIFT + SPOT_BITS,
};

#define MAX_STORED_DEPTH ((1 << DEPTH_BITS) - 1)

/* What a remembered score is, of the true one. */
typedef enum {
  BOUND_NONE = 0,
  BOUND_UPPER = 1 << 0,
  BOUND_LOWER = 1 << 1,
  BOUND_EXACT = BOUND_UPPER | BOUND_LOWER
} Bound;

/* An entry, unpacked. All zeros means that nothing is known. */
typedef struct {
  int spot; /* the best move; or NO_SPOT */
  int score;
  int depth; /* not negative */
  Bound bound;
} Memory;

typedef struct {
  _Atomic uint64_t *entries;
  unsigned index_bits; /* there are 2^this entries */
  atomic_bool stop;
} Shared;

static inline _Atomic uint64_t *shared_entry(const Shared *shared, uint64_t key)
{
  return &shared->entries[key >> (64 - shared->index_bits)];
}

static inline int field_of(uint64_t word, int shift, int bits)
{
  return (int) ((word >> shift) & ((UINT64_C(1) << bits) - 1));
}

/* The same position may come up at another ply, so the table counts the plies to a win or a loss
 * from the position itself. This is what to add to a score on its way in. */
static inline int distance_from_root(int score, int ply)
{
  if (score > SURE)
    return ply;
  return score < -SURE ? -ply : 0;
}

static inline Memory shared_recall(const Shared *shared, uint64_t key, int ply)
{
  uint64_t word = atomic_load_explicit(shared_entry(shared, key), memory_order_relaxed);
  int score = (int16_t) field_of(word, SCORE_SHIFT, SCORE_BITS);

  if (field_of(word, CHECK_SHIFT, CHECK_BITS) != field_of(key, 0, CHECK_BITS))
    return (Memory){0};
  return (Memory){.spot = field_of(word, SPOT_SHIFT, SPOT_BITS),
                  .score = score - distance_from_root(score, ply),
                  .depth = field_of(word, DEPTH_SHIFT, DEPTH_BITS),
                  .bound = (Bound) field_of(word, BOUND_SHIFT, BOUND_BITS)};
}

static inline void shared_remember(Shared *shared, uint64_t key, int ply, Memory memory)
{
  uint16_t score = (uint16_t) (memory.score + distance_from_root(memory.score, ply));
  int depth = memory.depth < MAX_STORED_DEPTH ? memory.depth : MAX_STORED_DEPTH;
  uint64_t word = key << CHECK_SHIFT | (uint64_t) memory.spot << SPOT_SHIFT |
                  (uint64_t) score << SCORE_SHIFT | (uint64_t) depth << DEPTH_SHIFT |
                  (uint64_t) memory.bound << BOUND_SHIFT;

  atomic_store_explicit(shared_entry(shared, key), word, memory_order_relaxed);
}
