/* The drop solver's table: bounds on the scores of positions.
 *
 * A key is the whole position, so there are no false hits; and it is never 0, so a zeroed entry
 * matches nothing. A key may be in any entry of its bucket, which is one cache line. When the
 * bucket is full, the entry that saves the least work makes way. */
#pragma once

#include "solver.h"

#include <assert.h>

#define BUCKET_SIZE_BITS 6
#define BUCKET_ENTRIES 5
#define NO_BOUND 100 /* beyond any score */

typedef struct {
  uint64_t key;
  int8_t lower, upper; /* the score is between them, or on either */
  uint8_t work;        /* the logarithm of the nodes that it saves */
} __attribute__((packed, aligned(4))) Entry;

typedef struct {
  Entry entries[BUCKET_ENTRIES];
} __attribute__((aligned(1 << BUCKET_SIZE_BITS))) Bucket;

static_assert(sizeof(Bucket) == 1 << BUCKET_SIZE_BITS, "the table's size counts on this");

typedef struct {
  Bucket *buckets;
  unsigned index_bits; /* there are 2^this buckets */
} DropTable;

static inline size_t drop_table_size(const DropTable *table)
{
  return sizeof(Bucket) << table->index_bits;
}

ALWAYS_INLINE Bucket *drop_table_bucket(const DropTable *table, uint64_t key)
{
  return &table->buckets[(key * HASH_MULTIPLIER) >> (64 - table->index_bits)];
}

/* The key's entry; else the one that is least worth keeping, which has another key. */
ALWAYS_INLINE Entry *drop_table_entry(const DropTable *table, uint64_t key)
{
  Entry *entries = drop_table_bucket(table, key)->entries;
  Entry *least = entries;

  for (Entry *entry = entries; entry < entries + BUCKET_ENTRIES; entry++) {
    if (entry->key == key)
      return entry;
    least = entry->work < least->work ? entry : least;
  }
  return least;
}

/* Notes that a search of so many `nodes` found that the position reaches `score`, or does not. */
static inline void drop_table_store(DropTable *table, uint64_t key, int score, bool reached,
                                    uint64_t nodes)
{
  Entry *entry = drop_table_entry(table, key);
  uint8_t work = (uint8_t) (64 - __builtin_clzll(nodes + 1));

  if (entry->key != key)
    *entry = (Entry){.key = key, .lower = -NO_BOUND, .upper = NO_BOUND};
  entry->work = entry->work > work ? entry->work : work;
  if (reached)
    entry->lower = (int8_t) score;
  else
    entry->upper = (int8_t) (score - 1);
}
