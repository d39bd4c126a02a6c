/* Games that have been handed in. While they wait here they have no id and no sequence, so no
 * listener, list or tally sees them. */
#include "store/matches.h"

#include "store/sql.h"

static bool hold(OxoStore *store, uint64_t match, uint64_t handed_in, const GArray *batches,
                 GError **error)
{
  for (unsigned i = 0; i < batches->len; i++) {
    const OxoBatch *batch = &g_array_index(batches, OxoBatch, i);

    if (!oxo_sql_run(store, error, "INSERT INTO waiting_batches VALUES (?, ?, ?)", "ttb", match,
                     batch->last_number, batch->data, batch->size))
      return false;
  }
  return oxo_sql_run(store, error, "UPDATE matches SET handed_in = ? WHERE id = ?", "tt", handed_in,
                     match);
}

bool oxo_store_hold_batches(OxoStore *store, uint64_t match, uint64_t handed_in,
                            const GArray *batches, GError **error)
{
  bool written;

  if (!oxo_sql_begin(store, error))
    return false;
  written = hold(store, match, handed_in, batches, error);
  return oxo_sql_end(store, written, error);
}

GBytes *oxo_store_first_waiting(OxoStore *store, uint64_t match, GError **error)
{
  g_autoptr(OxoSql) sql =
      oxo_sql(store, "SELECT games FROM waiting_batches WHERE match = ? ORDER BY number LIMIT 1",
              "t", match);
  OxoStep step = oxo_sql_step(store, sql, error);
  const void *games;

  if (step == OXO_STEP_DONE)
    oxo_sql_damaged(store, "match", match, error);
  if (step != OXO_STEP_ROW)
    return NULL;
  games = sqlite3_column_blob(sql, 0);
  return g_bytes_new(games, (size_t) sqlite3_column_bytes(sql, 0));
}

/* A match that has not ended counts if it is atomic, if it has games waiting, or if all its games
 * have been handed in. */
GArray *oxo_store_unfinished_merges(OxoStore *store, GError **error)
{
  return oxo_sql_ids(store, error,
                     "SELECT id FROM matches WHERE ending IS NULL AND NOT deleted AND"
                     " (atomic OR handed_in > played OR handed_in = max(total, 1))",
                     "");
}
