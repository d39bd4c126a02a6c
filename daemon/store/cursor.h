/* A cursor is one source of games, in the order that a query asks for.
 *
 * A game has two numbers. Its id is given when it is first stored, and is its name on the bus. Its
 * sequence is given when it ends, so sequences are the order of results, which is the order that
 * listeners read in. A game that is still going on has no sequence, and nor has an imported one. A
 * query goes by one of the two, which is called its key here.
 *
 * Games are kept in two places. One that was played at a table, or imported, is a row of `games`
 * (cursor-tables.c). A match's games are packed, many to a row, in `batches` (cursor-batches.c).
 * Both take their numbers from the same counts, so their keys interleave, and visit.c merges the
 * cursors into one order.
 *
 * No cursor holds a transaction open. The visitor may be a listener, which can take any time over a
 * game, and while a reader has a transaction open the log cannot start again, and grows. So a
 * cursor asks for one row, copies it, and releases the statement. It remembers only the range of
 * keys that is left, and asks afresh for the first row in that. A caller that needs all its games
 * to be of one moment opens a snapshot (store.h). */
#pragma once

#include "store/bounds.h"
#include "store/games.h"
#include "store/sql.h"

typedef struct OxoCursor OxoCursor;
struct OxoCursor {
  /* Moves `row` on to the next game. It skips none that the query wants, but may give others too,
   * even past the end of the query's range. Once it has given no row, it must not be called. */
  OxoStep (*next)(OxoCursor *cursor, GError **error);
  void (*free)(OxoCursor *cursor);
  OxoRow row; /* valid until the next call */
};

/* Both borrow the store and the query. */

/* Games outside matches; if the query names a player, those where it plays `mark`. */
OxoCursor *oxo_table_cursor_new(OxoStore *store, const OxoQuery *query, OxoMark mark);

/* Games in matches. */
OxoCursor *oxo_batch_cursor_new(OxoStore *store, const OxoQuery *query);

/* The keys above `low` and below `high`. */
typedef struct {
  int64_t low, high;
} OxoRange;

static inline int64_t oxo_range_size(OxoRange range)
{
  return MAX(range.high - range.low - 1, 0);
}

static inline bool oxo_range_holds(OxoRange range, int64_t key)
{
  return key > range.low && key < range.high;
}

static inline OxoRange oxo_query_range(const OxoQuery *query)
{
  if (query->by_sequence)
    return (OxoRange){.low = oxo_bound(query->after_sequence, 0),
                      .high = oxo_bound(query->last_sequence, G_MAXINT64 - 1) + 1};
  return (OxoRange){.low = oxo_bound(query->after, 0),
                    .high = oxo_bound(query->before, G_MAXINT64)};
}

static inline int64_t oxo_query_key(const OxoQuery *query, const OxoRecord *record)
{
  return (int64_t) (query->by_sequence ? record->sequence : record->id);
}
