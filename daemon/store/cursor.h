/* One source of games in a query's order. oxo_store_visit() merges two or three of them.
 * A cursor copies what it reads, so that it never holds a transaction open. */
#pragma once

#include "store/games.h"
#include "store/sql.h"

typedef struct OxoCursor OxoCursor;
struct OxoCursor {
  /* Moves to the next game that the query may want. False after the last, or with `error`. */
  bool (*next)(OxoCursor *cursor, GError **error);
  void (*free)(OxoCursor *cursor);
  OxoRow row;
};

/* Games outside matches; if the query names a player, those where it plays `mark`. */
OxoCursor *oxo_table_cursor_new(OxoStore *store, const OxoQuery *query, OxoMark mark);
OxoCursor *oxo_batch_cursor_new(OxoStore *store, const OxoQuery *query);

/* The open range of keys, sequences or ids, that is still to be read. */
typedef struct {
  int64_t low, high;
} OxoRange;

static inline int64_t oxo_bound(uint64_t value, int64_t unset)
{
  return value == 0 ? unset : (int64_t) MIN(value, G_MAXINT64 - 1);
}

static inline OxoRange oxo_query_range(const OxoQuery *query)
{
  if (query->by_sequence)
    return (OxoRange){oxo_bound(query->after_sequence, 0),
                      oxo_bound(query->last_sequence, G_MAXINT64 - 1) + 1};
  return (OxoRange){oxo_bound(query->after, 0), oxo_bound(query->before, G_MAXINT64)};
}

static inline int64_t oxo_query_key(const OxoQuery *query, const OxoRecord *record)
{
  return (int64_t) (query->by_sequence ? record->sequence : record->id);
}
