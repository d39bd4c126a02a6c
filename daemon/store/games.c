#include "store/games.h"

#include "records/swap.h"
#include "store/builds.h"
#include "store/sql.h"

/* A record's moves and times, as they are stored. */
typedef struct {
  uint16_t *moves;
  uint32_t *times;
  size_t moves_size, times_size;
  size_t marks_size; /* they are stored as they are */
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
  Blobs blobs = {
      .moves = g_new(uint16_t, record->n_moves),
      .times = g_new(uint32_t, n_times),
      .moves_size = record->n_moves * sizeof(uint16_t),
      .times_size = n_times * sizeof(uint32_t),
      .marks_size = record->marks != NULL ? record->n_moves : 0,
  };

  for (size_t i = 0; i < record->n_moves; i++)
    blobs.moves[i] = GUINT16_TO_LE(record->moves[i]);
  for (size_t i = 0; i < n_times; i++)
    blobs.times[i] = GUINT32_TO_LE(record->times[i]);
  return blobs;
}

static bool insert(OxoStore *store, const OxoRow *row, GError **error)
{
  const OxoRecord *r = &row->record;
  const char *build = oxo_store_keep_rules(store, r->rules, error);
  g_auto(Blobs) blobs = blobs_of(r);

  if (build == NULL)
    return false;
  return oxo_sql_run(
      store, error,
      "INSERT INTO games (id, x, o, x_spec, o_spec, rules, options, seed, rated, tag, status,"
      " winner, reason, detail, started, ended, opening, undos, hints, x_left, o_left, moves,"
      " times, active, build, marks, turn, evaluations, course)"
      " VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)",
      "tsssssstisiiisxxiiixxbbisbibi", r->id, r->x, r->o, r->x_spec, r->o_spec, r->rules_name,
      row->options, r->seed, r->rated, r->tag, r->status, r->winner, r->reason, r->detail,
      r->started, r->ended, r->opening, r->undos, r->hints, row->left[0], row->left[1], blobs.moves,
      blobs.moves_size, blobs.times, blobs.times_size, row->active, build, r->marks,
      blobs.marks_size, row->turn, r->evaluations, (size_t) r->evaluations_size,
      oxo_record_course(r));
}

bool oxo_store_add_game(OxoStore *store, OxoRow *row, GError **error)
{
  bool written;

  if (!oxo_sql_begin(store, error))
    return false;
  store->pending.games++;
  row->record.id = store->pending.games;
  written = insert(store, row, error);
  return oxo_sql_end(store, written, error);
}

/* An import's ranges of ids are in `unfinished_imports` until it is finished, and that hides its
 * games. While it is being written they are in `store->importing` too. One that is in the table
 * alone was abandoned, or cut short by the daemon's end, and a sweep removes it. */
bool oxo_store_grow_import(OxoStore *store, GArray *ranges, uint64_t count, uint64_t *first,
                           GError **error)
{
  OxoIdRange *last = ranges->len > 0 ? &g_array_index(ranges, OxoIdRange, ranges->len - 1) : NULL;
  bool follows_on, written;

  if (!oxo_sql_begin(store, error))
    return false;
  *first = store->pending.games + 1;
  store->pending.games += count;
  follows_on = last != NULL && last->first + last->count == *first;
  written = oxo_sql_run(store, error, "REPLACE INTO unfinished_imports VALUES (?, ?)", "tt",
                        follows_on ? last->first : *first, store->pending.games);
  if (!oxo_sql_end(store, written, error))
    return false;

  if (follows_on) {
    last->count += count;
  } else {
    g_array_append_vals(ranges, &(OxoIdRange){.first = *first, .count = count}, 1);
    g_array_append_val(store->importing, *first);
  }
  return true;
}

static bool insert_records(OxoStore *store, const OxoRecord *records, size_t count, GError **error)
{
  for (size_t i = 0; i < count; i++) {
    const OxoRow row = {.record = records[i], .options = ""};

    if (!insert(store, &row, error))
      return false;
  }
  return true;
}

bool oxo_store_add_imported(OxoStore *store, const OxoRecord *records, size_t count, GError **error)
{
  bool written;

  if (!oxo_sql_begin(store, error))
    return false;
  written = insert_records(store, records, count, error);
  return oxo_sql_end(store, written, error);
}

static void stop_importing(OxoStore *store, uint64_t first)
{
  for (unsigned i = store->importing->len; i > 0; i--) {
    if (g_array_index(store->importing, uint64_t, i - 1) == first) {
      g_array_remove_index_fast(store->importing, i - 1);
      return;
    }
  }
}

void oxo_store_abandon_import(OxoStore *store, const GArray *ranges)
{
  for (unsigned i = ranges->len; i > 0; i--)
    stop_importing(store, g_array_index(ranges, OxoIdRange, i - 1).first);
}

/* If the write fails, the import is left as an abandoned one. */
bool oxo_store_finish_import(OxoStore *store, const GArray *ranges, GError **error)
{
  bool written = true;

  oxo_store_abandon_import(store, ranges);
  if (!oxo_sql_begin(store, error))
    return false;
  for (unsigned i = 0; written && i < ranges->len; i++)
    written = oxo_sql_run(store, error, "DELETE FROM unfinished_imports WHERE first = ?", "t",
                          g_array_index(ranges, OxoIdRange, i).first);
  return oxo_sql_end(store, written, error);
}

bool oxo_store_stop_before_imports(OxoStore *store, OxoQuery *query, GError **error)
{
  uint64_t first;

  if (!oxo_sql_value(store, &first, error,
                     "SELECT min(first) FROM unfinished_imports WHERE first > ?", "t",
                     MIN(query->after, (uint64_t) G_MAXINT64)))
    return false;
  if (first != 0 && (query->before == 0 || first < query->before))
    query->before = first;
  return true;
}

static bool update_moves(OxoStore *store, const OxoRow *row, GError **error)
{
  const OxoRecord *r = &row->record;
  g_auto(Blobs) blobs = blobs_of(r);

  return oxo_sql_run(store, error,
                     "UPDATE games SET moves = ?, times = ?, opening = ?, undos = ?, hints = ?,"
                     " x_left = ?, o_left = ?, active = ?, marks = ?, turn = ?, evaluations = ?"
                     " WHERE id = ?",
                     "bbiiixxibibt", blobs.moves, blobs.moves_size, blobs.times, blobs.times_size,
                     r->opening, r->undos, r->hints, row->left[0], row->left[1], row->active,
                     r->marks, blobs.marks_size, row->turn, r->evaluations,
                     (size_t) r->evaluations_size, r->id);
}

/* One statement that gives out no number, so a move needs no BEGIN and COMMIT. */
bool oxo_store_save_moves(OxoStore *store, const OxoRow *row, GError **error)
{
  if (!update_moves(store, row, error)) {
    oxo_sql_abandon(store);
    return false;
  }
  return true;
}

static bool update_game(OxoStore *store, const OxoRow *row, GError **error)
{
  const OxoRecord *r = &row->record;

  if (!update_moves(store, row, error))
    return false;
  return oxo_sql_run(store, error,
                     "UPDATE games SET sequence = nullif(?, 0), x = ?, o = ?, x_secret = ?,"
                     " o_secret = ?, status = ?, winner = ?, reason = ?, detail = ?, ended = ?"
                     " WHERE id = ?",
                     "tssssiiisxt", r->sequence, r->x, r->o, row->secrets[0], row->secrets[1],
                     r->status, r->winner, r->reason, r->detail, r->ended, r->id);
}

bool oxo_store_save_game(OxoStore *store, OxoRow *row, GError **error)
{
  OxoRecord *record = &row->record;
  bool written;

  if (!oxo_sql_begin(store, error))
    return false;
  if (record->status > OXO_STATUS_IN_PROGRESS && record->sequence == 0) {
    store->pending.results++;
    record->sequence = store->pending.results;
  }
  written = update_game(store, row, error);
  return oxo_sql_end(store, written, error);
}

static bool hide_game(OxoStore *store, void *data, GError **error)
{
  const uint64_t *id = data;

  return oxo_sql_run(store, error, "UPDATE games SET deleted = 1 WHERE id = ?", "t", *id);
}

bool oxo_store_delete_game(OxoStore *store, uint64_t id, GError **error)
{
  return oxo_sql_write_with_reserve(store, hide_game, &id, error);
}

bool oxo_store_find_seat(OxoStore *store, const char *secret, uint64_t *id, GError **error)
{
  return oxo_sql_value(
      store, id, error,
      "SELECT id FROM games WHERE (x_secret = ?1 OR o_secret = ?1) AND NOT deleted", "s", secret);
}

GArray *oxo_store_active_games(OxoStore *store, GError **error)
{
  return oxo_sql_ids(store, error, "SELECT id FROM games WHERE active", "");
}
