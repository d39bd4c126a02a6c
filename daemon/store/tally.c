#include "store/matches.h"

#include "store/sql.h"

void oxo_tally_init(OxoTally *tally)
{
  *tally = (OxoTally){.pairings = g_array_new(FALSE, TRUE, sizeof(OxoPairing)),
                      .path = g_array_new(FALSE, FALSE, sizeof(OxoLlrPoint)),
                      .sketch = g_array_new(FALSE, FALSE, sizeof(uint64_t))};
}

void oxo_tally_clear(OxoTally *tally)
{
  g_clear_pointer(&tally->pairings, g_array_unref);
  g_clear_pointer(&tally->path, g_array_unref);
  g_clear_pointer(&tally->sketch, g_array_unref);
}

OxoPairing oxo_tally_total(const OxoTally *tally, unsigned place)
{
  OxoPairing total = {.first = place};

  for (unsigned i = 0; i < tally->pairings->len; i++) {
    const OxoPairing *pairing = &g_array_index(tally->pairings, OxoPairing, i);
    bool second = pairing->second == place;

    if (!second && pairing->first != place)
      continue;
    total.wins += second ? pairing->losses : pairing->wins;
    total.losses += second ? pairing->wins : pairing->losses;
    total.draws += pairing->draws;
    total.forfeits[0] += pairing->forfeits[second];
    total.forfeits[1] += pairing->forfeits[!second];
    for (int score = 0; score < OXO_N_PENTA; score++)
      total.penta[score] += pairing->penta[second ? OXO_N_PENTA - 1 - score : score];
  }
  return total;
}

static bool add_batch(OxoStore *store, uint64_t match, const OxoBatch *batch, GError **error)
{
  store->pending.results += batch->count;
  store->pending.games += batch->count;
  if (!oxo_sql_run(store,
                   oxo_sql(store, "DELETE FROM waiting_batches WHERE match = ? AND number <= ?",
                           "tt", match, batch->last_number),
                   error))
    return false;
  return oxo_sql_run(store,
                     oxo_sql(store, "INSERT INTO batches VALUES (?, ?, ?, ?, ?, ?, ?)", "ttttiib",
                             store->pending.results, store->pending.games, match,
                             batch->last_number, batch->count, batch->reasons, batch->data,
                             batch->size),
                     error);
}

static bool add_pairing(OxoStore *store, uint64_t match, const OxoPairing *p, GError **error)
{
  return oxo_sql_run(
      store,
      oxo_sql(
          store,
          "INSERT INTO pairings VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13)"
          " ON CONFLICT DO UPDATE SET wins = wins + ?4, losses = losses + ?5, draws = draws + ?6,"
          " first_forfeits = first_forfeits + ?7, second_forfeits = second_forfeits + ?8,"
          " pairs0 = pairs0 + ?9, pairs1 = pairs1 + ?10, pairs2 = pairs2 + ?11,"
          " pairs3 = pairs3 + ?12, pairs4 = pairs4 + ?13",
          "tiitttttttttt", match, p->first, p->second, p->wins, p->losses, p->draws, p->forfeits[0],
          p->forfeits[1], p->penta[0], p->penta[1], p->penta[2], p->penta[3], p->penta[4]),
      error);
}

static bool add_gain(OxoStore *store, uint64_t match, const OxoTally *gain, GError **error)
{
  bool good = true;

  for (unsigned i = 0; good && i < gain->pairings->len; i++)
    good = add_pairing(store, match, &g_array_index(gain->pairings, OxoPairing, i), error);
  for (int reason = 0; good && reason < OXO_N_REASONS; reason++)
    good = gain->reasons[reason] == 0 ||
           oxo_sql_run(store,
                       oxo_sql(store,
                               "INSERT INTO match_reasons VALUES (?1, ?2, ?3)"
                               " ON CONFLICT DO UPDATE SET games = games + ?3",
                               "tit", match, reason, gain->reasons[reason]),
                       error);
  for (unsigned i = 0; good && i < gain->path->len; i++) {
    const OxoLlrPoint *point = &g_array_index(gain->path, OxoLlrPoint, i);

    good = oxo_sql_run(store,
                       oxo_sql(store, "INSERT INTO llr_path VALUES (?, ?, ?)", "ttd", match,
                               point->played, point->llr),
                       error);
  }
  return good;
}

bool oxo_store_add_batches(OxoStore *store, uint64_t match, uint64_t played, const GArray *batches,
                           const OxoTally *gain, GError **error)
{
  g_autofree uint64_t *sketch = g_new(uint64_t, gain->sketch->len);
  bool good = oxo_sql_begin(store, error);

  for (unsigned i = 0; i < gain->sketch->len; i++)
    sketch[i] = GUINT64_TO_LE(g_array_index(gain->sketch, uint64_t, i));
  for (unsigned i = 0; good && i < batches->len; i++)
    good = add_batch(store, match, &g_array_index(batches, OxoBatch, i), error);
  return oxo_sql_end(
      store,
      good && add_gain(store, match, gain, error) &&
          oxo_sql_run(store,
                      oxo_sql(store, "UPDATE matches SET played = ?, sketch = ? WHERE id = ?",
                              "tbt", played, sketch, gain->sketch->len * sizeof *sketch, match),
                      error),
      error);
}

bool oxo_store_load_pairings(OxoStore *store, uint64_t id, unsigned lowest, unsigned highest,
                             OxoTally *tally, GError **error)
{
  g_autoptr(OxoSql) sql = oxo_sql(
      store,
      "SELECT first, second, wins, losses, draws, first_forfeits, second_forfeits, pairs0, pairs1,"
      " pairs2, pairs3, pairs4 FROM pairings WHERE match = ?1 AND first BETWEEN ?2 AND ?3"
      " AND first < second AND second < (SELECT count(*) FROM entrants WHERE match = ?1) ORDER BY "
      "first, second",
      "tii", id, lowest, highest);

  while (oxo_sql_row(store, sql, error)) {
    OxoPairing pairing = {.first = (unsigned) oxo_sql_count(sql, 0),
                          .second = (unsigned) oxo_sql_count(sql, 1),
                          .wins = oxo_sql_count(sql, 2),
                          .losses = oxo_sql_count(sql, 3),
                          .draws = oxo_sql_count(sql, 4),
                          .forfeits = {oxo_sql_count(sql, 5), oxo_sql_count(sql, 6)}};

    for (int i = 0; i < OXO_N_PENTA; i++)
      pairing.penta[i] = oxo_sql_count(sql, 7 + i);
    g_array_append_val(tally->pairings, pairing);
  }
  return *error == NULL;
}

bool oxo_store_load_sketch(OxoStore *store, uint64_t id, OxoTally *tally, GError **error)
{
  g_autoptr(OxoSql) sql = oxo_sql(store, "SELECT sketch FROM matches WHERE id = ?", "t", id);

  if (oxo_sql_row(store, sql, error))
    g_array_append_vals(tally->sketch, sqlite3_column_blob(sql, 0),
                        (unsigned) sqlite3_column_bytes(sql, 0) / sizeof(uint64_t));
  for (unsigned i = 0; i < tally->sketch->len; i++)
    g_array_index(tally->sketch, uint64_t, i) =
        GUINT64_FROM_LE(g_array_index(tally->sketch, uint64_t, i));
  return *error == NULL;
}

bool oxo_store_load_tally(OxoStore *store, uint64_t id, OxoTally *tally, GError **error)
{
  g_autoptr(OxoSql) reasons =
      oxo_sql(store, "SELECT reason, games FROM match_reasons WHERE match = ?", "t", id);
  g_autoptr(OxoSql) path =
      oxo_sql(store, "SELECT played, llr FROM llr_path WHERE match = ? ORDER BY played", "t", id);

  while (oxo_sql_row(store, reasons, error))
    tally->reasons[oxo_sql_count(reasons, 0) % OXO_N_REASONS] = oxo_sql_count(reasons, 1);
  while (*error == NULL && oxo_sql_row(store, path, error))
    g_array_append_vals(tally->path,
                        &(OxoLlrPoint){oxo_sql_count(path, 0), sqlite3_column_double(path, 1)}, 1);
  if (*error != NULL || !oxo_store_load_sketch(store, id, tally, error))
    return false;
  return oxo_store_load_pairings(store, id, 0, G_MAXINT, tally, error);
}
