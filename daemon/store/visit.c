#include "store/cursor.h"

#define MAX_CURSORS 3

static bool is_wanted(const OxoQuery *query, const OxoRecord *record)
{
  return record->id > query->after && (query->before == 0 || record->id < query->before) &&
         (!query->has_status || record->status == query->status) &&
         (query->reason == OXO_REASON_NONE || record->reason == query->reason) &&
         (query->player == NULL || g_str_equal(record->x, query->player) ||
          g_str_equal(record->o, query->player));
}

/* Moves one cursor on, and drops it at its end. */
static void advance(OxoCursor **cursor, GError **error)
{
  if (*error != NULL || !(*cursor)->next(*cursor, error)) {
    (*cursor)->free(*cursor);
    *cursor = NULL;
  }
}

static OxoCursor **earliest(OxoCursor **cursors, const OxoQuery *query)
{
  OxoCursor **best = NULL;

  for (OxoCursor **cursor = cursors; cursor < cursors + MAX_CURSORS; cursor++)
    if (*cursor != NULL &&
        (best == NULL || (oxo_query_key(query, &(*cursor)->row.record) <
                          oxo_query_key(query, &(*best)->row.record)) != query->newest_first))
      best = cursor;
  return best;
}

bool oxo_store_visit(OxoStore *store, const OxoQuery *query, OxoRowFunc func, void *data,
                     GError **error)
{
  OxoRange range = oxo_query_range(query);
  OxoCursor *cursors[MAX_CURSORS] = {0}, **cursor;
  GError *failure = NULL;
  int64_t last = 0;

  /* One index for each side is quicker than any way of asking SQLite for both in order. */
  if (query->match == 0)
    cursors[0] = oxo_table_cursor_new(store, query, OXO_MARK_X);
  if (query->match == 0 && query->player != NULL)
    cursors[1] = oxo_table_cursor_new(store, query, OXO_MARK_O);
  if (cursors[0] != NULL)
    advance(&cursors[0], &failure);
  if (cursors[1] != NULL)
    advance(&cursors[1], &failure);
  if ((query->match != 0 || query->by_sequence || query->any) &&
      (cursors[0] == NULL || range.high - range.low > 2)) {
    cursors[2] = oxo_batch_cursor_new(store, query);
    advance(&cursors[2], &failure);
  }

  while (failure == NULL && (cursor = earliest(cursors, query)) != NULL) {
    const OxoRow *row = &(*cursor)->row;
    int64_t key = oxo_query_key(query, &row->record);

    if (key <= range.low || key >= range.high ||
        (key != last && is_wanted(query, &row->record) && !func(row, data)))
      break;
    last = key;
    advance(cursor, &failure);
  }

  for (cursor = cursors; cursor < cursors + MAX_CURSORS; cursor++)
    if (*cursor != NULL)
      (*cursor)->free(*cursor);
  if (failure != NULL)
    g_propagate_error(error, failure);
  return failure == NULL;
}
