/* Visiting games: a merge of up to three cursors (see cursor.h).
 *
 * Each cursor stands on its next game. The merge takes the one whose key comes first, offers that
 * game to the visitor, and moves that cursor on. A cursor that runs out is dropped. Since cursors
 * may give more than the query wants, the last word on each game is here.
 *
 * A query for a player has two cursors on `games`, one for each side: one index for each is quicker
 * than any way of asking SQLite for both in order. A game with that name on both sides then comes
 * twice in a row, and the second is skipped. */
#include "store/cursor.h"

enum {
  TABLES,      /* if the query names a player, only where it is X */
  TABLES_AS_O, /* only if the query names a player */
  BATCHES,
  N_CURSORS,
  NO_CURSOR = -1,
};

typedef struct {
  const OxoQuery *query;
  OxoCursor *cursors[N_CURSORS]; /* NULL for one that is not needed, or has run out */
} Merge;

static void drop(Merge *merge, int which)
{
  OxoCursor *cursor = g_steal_pointer(&merge->cursors[which]);

  if (cursor != NULL)
    cursor->free(cursor);
}

static void merge_clear(Merge *merge)
{
  for (int which = 0; which < N_CURSORS; which++)
    drop(merge, which);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Merge, merge_clear)

static bool advance(Merge *merge, int which, GError **error)
{
  OxoCursor *cursor = merge->cursors[which];
  OxoStep step = cursor->next(cursor, error);

  if (step != OXO_STEP_ROW)
    drop(merge, which);
  return step != OXO_STEP_FAILED;
}

static bool needs_batches(const Merge *merge)
{
  const OxoQuery *query = merge->query;

  if (query->match == 0 && !query->by_sequence && !query->any)
    return false;

  /* Looking up one game is common, and it is in no batch if it has been found outside them. */
  return merge->cursors[TABLES] == NULL || oxo_range_size(oxo_query_range(query)) > 1;
}

/* Opens the cursors that the query needs, and puts each on its first game. */
static bool start(Merge *merge, OxoStore *store, GError **error)
{
  const OxoQuery *query = merge->query;

  if (query->match == 0) {
    merge->cursors[TABLES] = oxo_table_cursor_new(store, query, OXO_MARK_X);
    if (!advance(merge, TABLES, error))
      return false;
  }
  if (query->match == 0 && query->player != NULL) {
    merge->cursors[TABLES_AS_O] = oxo_table_cursor_new(store, query, OXO_MARK_O);
    if (!advance(merge, TABLES_AS_O, error))
      return false;
  }
  if (!needs_batches(merge))
    return true;
  merge->cursors[BATCHES] = oxo_batch_cursor_new(store, query);
  return advance(merge, BATCHES, error);
}

static int64_t key_of(const Merge *merge, int which)
{
  return oxo_query_key(merge->query, &merge->cursors[which]->row.record);
}

static bool comes_before(const Merge *merge, int one, int other)
{
  bool lower = key_of(merge, one) < key_of(merge, other);

  return merge->query->newest_first ? !lower : lower;
}

/* The cursor whose game comes next, or NO_CURSOR. */
static int find_next(const Merge *merge)
{
  int best = NO_CURSOR;

  for (int which = 0; which < N_CURSORS; which++)
    if (merge->cursors[which] != NULL && (best == NO_CURSOR || comes_before(merge, which, best)))
      best = which;
  return best;
}

/* The conditions that a cursor may have left unchecked. */
static bool is_wanted(const OxoQuery *query, const OxoRecord *record)
{
  if (record->id <= query->after || (query->before != 0 && record->id >= query->before))
    return false;
  if (query->has_status && record->status != query->status)
    return false;
  if (query->reason != OXO_REASON_NONE && record->reason != query->reason)
    return false;
  return query->player == NULL || g_str_equal(record->x, query->player) ||
         g_str_equal(record->o, query->player);
}

bool oxo_store_visit(OxoStore *store, const OxoQuery *query, OxoRowFunc func, void *data,
                     GError **error)
{
  g_auto(Merge) merge = {.query = query};
  OxoRange range = oxo_query_range(query);
  int64_t last_key = 0;

  if (!start(&merge, store, error))
    return false;

  for (int which = find_next(&merge); which != NO_CURSOR; which = find_next(&merge)) {
    const OxoRow *row = &merge.cursors[which]->row;
    int64_t key = key_of(&merge, which);

    if (!oxo_range_holds(range, key))
      break;
    if (key != last_key && is_wanted(query, &row->record)) {
      if (!func(row, data))
        break;
    }
    last_key = key;
    if (!advance(&merge, which, error))
      return false;
  }
  return true;
}
