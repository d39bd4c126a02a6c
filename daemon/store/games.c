#include "store/games.h"

#include "store/sql.h"

/* A record's moves and times, as they are stored. */
typedef struct {
  uint16_t *moves;
  uint32_t *times;
  size_t moves_size, times_size;
} Blobs;

static void blobs_clear(Blobs *blobs)
{
  g_free(blobs->moves);
  g_free(blobs->times);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Blobs, blobs_clear)

static Blobs blobs_of(const OxoRecord *record)
{
  size_t n_times = record->times != NULL ? record->n_moves : 0;
  Blobs blobs = {g_new(uint16_t, record->n_moves), g_new(uint32_t, n_times),
                 record->n_moves * sizeof(uint16_t), n_times * sizeof(uint32_t)};

  for (size_t i = 0; i < record->n_moves; i++)
    blobs.moves[i] = GUINT16_TO_LE(record->moves[i]);
  for (size_t i = 0; i < n_times; i++)
    blobs.times[i] = GUINT32_TO_LE(record->times[i]);
  return blobs;
}

static bool insert(OxoStore *store, const OxoRow *row, GError **error)
{
  const OxoRecord *r = &row->record;
  g_auto(Blobs) blobs = blobs_of(r);

  return oxo_sql_run(
      store,
      oxo_sql(
          store,
          "INSERT INTO games (id, x, o, x_spec, o_spec, rules, options, seed, rated, tag, status,"
          " winner, reason, detail, started, ended, opening, undos, hints, x_left, o_left, moves,"
          " times, active) VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)",
          "tsssssstisiiisxxiiixxbbi", r->id, r->x, r->o, r->x_spec, r->o_spec, r->rules_name,
          row->options, r->seed, r->rated, r->tag, r->status, r->winner, r->reason, r->detail,
          r->started, r->ended, r->opening, r->undos, r->hints, row->left[0], row->left[1],
          blobs.moves, blobs.moves_size, blobs.times, blobs.times_size, row->active),
      error);
}

bool oxo_store_add_game(OxoStore *store, OxoRow *row, GError **error)
{
  if (!oxo_sql_begin(store, error))
    return false;
  row->record.id = ++store->pending.games;
  return oxo_sql_end(store, insert(store, row, error), error);
}

bool oxo_store_begin_import(OxoStore *store, uint64_t count, uint64_t *first, GError **error)
{
  bool noted;

  if (!oxo_sql_begin(store, error))
    return false;
  *first = store->pending.games + 1;
  store->pending.games += count;
  noted = oxo_sql_run(store,
                      oxo_sql(store, "INSERT INTO unfinished_imports VALUES (?, ?)", "tt", *first,
                              store->pending.games),
                      error);
  if (!oxo_sql_end(store, noted, error))
    return false;
  g_array_append_val(store->importing, *first);
  return true;
}

bool oxo_store_add_imported(OxoStore *store, const OxoRecord *records, size_t count, GError **error)
{
  bool good = oxo_sql_begin(store, error);

  for (size_t i = 0; good && i < count; i++)
    good = insert(store, &(OxoRow){.record = records[i], .options = ""}, error);
  return oxo_sql_end(store, good, error);
}

void oxo_store_abandon_import(OxoStore *store, uint64_t first)
{
  for (unsigned i = store->importing->len; i-- > 0;)
    if (g_array_index(store->importing, uint64_t, i) == first)
      g_array_remove_index_fast(store->importing, i);
}

bool oxo_store_finish_import(OxoStore *store, uint64_t first, GError **error)
{
  oxo_store_abandon_import(store, first);
  return oxo_sql_run(
      store, oxo_sql(store, "DELETE FROM unfinished_imports WHERE first = ?", "t", first), error);
}

bool oxo_store_stop_before_imports(OxoStore *store, OxoQuery *query, GError **error)
{
  uint64_t first;

  if (!oxo_sql_value(store,
                     oxo_sql(store, "SELECT min(first) FROM unfinished_imports WHERE first > ?",
                             "t", MIN(query->after, (uint64_t) G_MAXINT64)),
                     &first, error))
    return false;
  if (first != 0 && (query->before == 0 || first < query->before))
    query->before = first;
  return true;
}

static bool update_moves(OxoStore *store, const OxoRow *row, GError **error)
{
  const OxoRecord *r = &row->record;
  g_auto(Blobs) blobs = blobs_of(r);

  return oxo_sql_run(
      store,
      oxo_sql(store,
              "UPDATE games SET moves = ?, times = ?, opening = ?, undos = ?, hints = ?,"
              " x_left = ?, o_left = ?, active = ? WHERE id = ?",
              "bbiiixxit", blobs.moves, blobs.moves_size, blobs.times, blobs.times_size, r->opening,
              r->undos, r->hints, row->left[0], row->left[1], row->active, r->id),
      error);
}

bool oxo_store_save_moves(OxoStore *store, const OxoRow *row, GError **error)
{
  store->pending = store->counts;
  return update_moves(store, row, error) || oxo_sql_end(store, false, NULL);
}

bool oxo_store_save_game(OxoStore *store, OxoRow *row, GError **error)
{
  OxoRecord *r = &row->record;

  if (!oxo_sql_begin(store, error))
    return false;
  if (r->status > OXO_STATUS_IN_PROGRESS && r->sequence == 0)
    r->sequence = ++store->pending.results;
  return oxo_sql_end(
      store,
      update_moves(store, row, error) &&
          oxo_sql_run(
              store,
              oxo_sql(store,
                      "UPDATE games SET sequence = nullif(?, 0), x = ?, o = ?, x_secret = ?,"
                      " o_secret = ?, status = ?, winner = ?, reason = ?, detail = ?, ended = ?"
                      " WHERE id = ?",
                      "tssssiiisxt", r->sequence, r->x, r->o, row->secrets[0], row->secrets[1],
                      r->status, r->winner, r->reason, r->detail, r->ended, r->id),
              error),
      error);
}

static bool hide_game(OxoStore *store, void *id, GError **error)
{
  return oxo_sql_run(
      store, oxo_sql(store, "UPDATE games SET deleted = 1 WHERE id = ?", "t", *(uint64_t *) id),
      error);
}

bool oxo_store_delete_game(OxoStore *store, uint64_t id, GError **error)
{
  return oxo_sql_write_with_reserve(store, hide_game, &id, error);
}

bool oxo_store_find_seat(OxoStore *store, const char *secret, uint64_t *id, GError **error)
{
  return oxo_sql_value(
      store,
      oxo_sql(store, "SELECT id FROM games WHERE (x_secret = ?1 OR o_secret = ?1) AND NOT deleted",
              "s", secret),
      id, error);
}

GArray *oxo_store_active_games(OxoStore *store, GError **error)
{
  g_autoptr(OxoSql) sql = oxo_sql(store, "SELECT id FROM games WHERE active", "");

  return oxo_sql_ids(store, sql, error);
}
