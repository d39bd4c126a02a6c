/* A match's results. Its games and the sums over them are written in one transaction, so the two
 * always agree, and a report needs to read no game. */
#include "store/matches.h"

#include "store/encounters.h"
#include "store/sql.h"
#include "store/sums.h"

static void clear_opening(void *opening)
{
  g_free(((OxoOpeningScore *) opening)->moves);
}

void oxo_tally_init(OxoTally *tally)
{
  *tally = (OxoTally){.pairings = g_array_new(FALSE, TRUE, sizeof(OxoPairing)),
                      .path = g_array_new(FALSE, FALSE, sizeof(OxoLlrPoint)),
                      .sketch = g_array_new(FALSE, FALSE, sizeof(uint64_t)),
                      .efforts = g_array_new(FALSE, TRUE, sizeof(OxoEffort)),
                      .openings = g_array_new(FALSE, TRUE, sizeof(OxoOpeningScore)),
                      .encounters = g_array_new(FALSE, TRUE, sizeof(OxoEncounter))};
  g_array_set_clear_func(tally->openings, clear_opening);
}

void oxo_tally_clear(OxoTally *tally)
{
  g_clear_pointer(&tally->pairings, g_array_unref);
  g_clear_pointer(&tally->path, g_array_unref);
  g_clear_pointer(&tally->sketch, g_array_unref);
  g_clear_pointer(&tally->efforts, g_array_unref);
  g_clear_pointer(&tally->openings, g_array_unref);
  g_clear_pointer(&tally->encounters, g_array_unref);
}

OxoPairing oxo_pairing_reverse(const OxoPairing *pairing)
{
  OxoPairing reverse = {.first = pairing->second,
                        .second = pairing->first,
                        .wins = pairing->losses,
                        .losses = pairing->wins,
                        .draws = pairing->draws,
                        .forfeits = {pairing->forfeits[1], pairing->forfeits[0]},
                        .tilt = {.wins = -pairing->tilt.losses,
                                 .losses = -pairing->tilt.wins,
                                 .draws = -pairing->tilt.draws}};

  for (int score = 0; score < OXO_N_PENTA; score++)
    reverse.penta[score] = pairing->penta[OXO_N_PENTA - 1 - score];
  return reverse;
}

void oxo_pairing_add(OxoPairing *sum, const OxoPairing *more)
{
  sum->wins += more->wins;
  sum->losses += more->losses;
  sum->draws += more->draws;
  sum->forfeits[0] += more->forfeits[0];
  sum->forfeits[1] += more->forfeits[1];
  sum->tilt.wins += more->tilt.wins;
  sum->tilt.losses += more->tilt.losses;
  sum->tilt.draws += more->tilt.draws;
  for (int score = 0; score < OXO_N_PENTA; score++)
    sum->penta[score] += more->penta[score];
}

OxoPairing oxo_tally_total(const OxoTally *tally, unsigned place)
{
  OxoPairing total = {.first = place};

  for (unsigned i = 0; i < tally->pairings->len; i++) {
    const OxoPairing *pairing = &g_array_index(tally->pairings, OxoPairing, i);

    if (pairing->first == place) {
      oxo_pairing_add(&total, pairing);
    } else if (pairing->second == place) {
      OxoPairing reverse = oxo_pairing_reverse(pairing);

      oxo_pairing_add(&total, &reverse);
    }
  }
  return total;
}

/* Gives the games their ids and sequences. If they were handed in, they stop waiting. */
static bool add_batch(OxoStore *store, uint64_t match, const OxoBatch *batch, GError **error)
{
  store->pending.results += batch->count;
  store->pending.games += batch->count;
  if (!oxo_sql_run(store, error, "DELETE FROM waiting_batches WHERE match = ? AND number <= ?",
                   "tt", match, batch->last_number))
    return false;
  return oxo_sql_run(store, error, "INSERT INTO batches VALUES (?, ?, ?, ?, ?, ?, ?)", "ttttiib",
                     store->pending.results, store->pending.games, match, batch->last_number,
                     batch->count, batch->reasons, batch->data, batch->size);
}

static bool add_pairings(OxoStore *store, uint64_t match, const OxoTally *gain, GError **error)
{
  for (unsigned i = 0; i < gain->pairings->len; i++) {
    const OxoPairing *p = &g_array_index(gain->pairings, OxoPairing, i);

    if (!oxo_sql_run(
            store, error,
            "INSERT INTO pairings VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13,"
            " ?14, ?15, ?16)"
            " ON CONFLICT DO UPDATE SET wins = wins + ?4, losses = losses + ?5, draws = draws + ?6,"
            " first_forfeits = first_forfeits + ?7, second_forfeits = second_forfeits + ?8,"
            " pairs0 = pairs0 + ?9, pairs1 = pairs1 + ?10, pairs2 = pairs2 + ?11,"
            " pairs3 = pairs3 + ?12, pairs4 = pairs4 + ?13, wins_tilt = wins_tilt + ?14,"
            " losses_tilt = losses_tilt + ?15, draws_tilt = draws_tilt + ?16",
            "tiittttttttttxxx", match, p->first, p->second, p->wins, p->losses, p->draws,
            p->forfeits[0], p->forfeits[1], p->penta[0], p->penta[1], p->penta[2], p->penta[3],
            p->penta[4], p->tilt.wins, p->tilt.losses, p->tilt.draws))
      return false;
  }
  return true;
}

static bool add_reasons(OxoStore *store, uint64_t match, const OxoTally *gain, GError **error)
{
  for (int reason = 0; reason < OXO_N_REASONS; reason++) {
    if (gain->reasons[reason] == 0)
      continue;
    if (!oxo_sql_run(store, error,
                     "INSERT INTO match_reasons VALUES (?1, ?2, ?3)"
                     " ON CONFLICT DO UPDATE SET games = games + ?3",
                     "tit", match, reason, gain->reasons[reason]))
      return false;
  }
  return true;
}

static bool add_path(OxoStore *store, uint64_t match, const OxoTally *gain, GError **error)
{
  for (unsigned i = 0; i < gain->path->len; i++) {
    const OxoLlrPoint *point = &g_array_index(gain->path, OxoLlrPoint, i);

    if (!oxo_sql_run(store, error, "INSERT INTO llr_path VALUES (?, ?, ?)", "ttd", match,
                     point->played, point->llr))
      return false;
  }
  return true;
}

static bool save_progress(OxoStore *store, uint64_t match, uint64_t played, const GArray *sketch,
                          GError **error)
{
  g_autofree uint64_t *hashes = g_new(uint64_t, sketch->len);

  for (unsigned i = 0; i < sketch->len; i++)
    hashes[i] = GUINT64_TO_LE(g_array_index(sketch, uint64_t, i));
  return oxo_sql_run(store, error, "UPDATE matches SET played = ?, sketch = ? WHERE id = ?", "tbt",
                     played, hashes, sketch->len * sizeof *hashes, match);
}

static bool add_results(OxoStore *store, uint64_t match, uint64_t played, const GArray *batches,
                        const OxoTally *gain, GError **error)
{
  for (unsigned i = 0; i < batches->len; i++)
    if (!add_batch(store, match, &g_array_index(batches, OxoBatch, i), error))
      return false;
  if (!add_pairings(store, match, gain, error))
    return false;
  if (!add_reasons(store, match, gain, error))
    return false;
  if (!add_path(store, match, gain, error))
    return false;
  if (!oxo_store_add_sums(store, match, gain, error))
    return false;
  if (!oxo_store_score_encounters(store, match, gain->encounters, error))
    return false;
  return save_progress(store, match, played, gain->sketch, error);
}

bool oxo_store_add_batches(OxoStore *store, uint64_t match, uint64_t played, const GArray *batches,
                           const OxoTally *gain, GError **error)
{
  bool written;

  if (!oxo_sql_begin(store, error))
    return false;
  written = add_results(store, match, played, batches, gain, error);
  return oxo_sql_end(store, written, error);
}

#define SELECT_PAIRINGS                                                                            \
  "SELECT first, second, wins, losses, draws, first_forfeits, second_forfeits, wins_tilt,"         \
  " losses_tilt, draws_tilt, pairs0, pairs1, pairs2, pairs3, pairs4 FROM pairings"

/* Its columns. */
enum {
  FIRST,
  SECOND,
  WINS,
  LOSSES,
  DRAWS,
  FIRST_FORFEITS,
  SECOND_FORFEITS,
  WINS_TILT,
  LOSSES_TILT,
  DRAWS_TILT,
  PAIRS, /* the first of OXO_N_PENTA */
};

static OxoPairing pairing_from_row(OxoSql *sql)
{
  OxoPairing pairing = {
      .first = (unsigned) oxo_sql_count(sql, FIRST),
      .second = (unsigned) oxo_sql_count(sql, SECOND),
      .wins = oxo_sql_count(sql, WINS),
      .losses = oxo_sql_count(sql, LOSSES),
      .draws = oxo_sql_count(sql, DRAWS),
      .forfeits = {oxo_sql_count(sql, FIRST_FORFEITS), oxo_sql_count(sql, SECOND_FORFEITS)},
      .tilt = {.wins = sqlite3_column_int64(sql, WINS_TILT),
               .losses = sqlite3_column_int64(sql, LOSSES_TILT),
               .draws = sqlite3_column_int64(sql, DRAWS_TILT)},
  };

  for (int score = 0; score < OXO_N_PENTA; score++)
    pairing.penta[score] = oxo_sql_count(sql, PAIRS + score);
  return pairing;
}

bool oxo_store_load_pairings(OxoStore *store, uint64_t id, unsigned lowest, unsigned highest,
                             OxoTally *tally, GError **error)
{
  /* Callers use the places as indexes, so a damaged row that names no player is left out, as is
   * one with no games. */
  g_autoptr(OxoSql) sql =
      oxo_sql(store,
              SELECT_PAIRINGS " WHERE match = ?1 AND first BETWEEN ?2 AND ?3 AND first < second"
                              " AND second < (SELECT count(*) FROM entrants WHERE match = ?1)"
                              " AND wins + losses + draws > 0 ORDER BY first, second",
              "tii", id, lowest, highest);

  for (;;) {
    OxoStep step = oxo_sql_step(store, sql, error);
    OxoPairing pairing;

    if (step != OXO_STEP_ROW)
      return step == OXO_STEP_DONE;
    pairing = pairing_from_row(sql);
    g_array_append_val(tally->pairings, pairing);
  }
}

bool oxo_store_load_sketch(OxoStore *store, uint64_t id, OxoTally *tally, GError **error)
{
  g_autoptr(OxoSql) sql = oxo_sql(store, "SELECT sketch FROM matches WHERE id = ?", "t", id);
  OxoStep step = oxo_sql_step(store, sql, error);
  const void *hashes;

  if (step != OXO_STEP_ROW)
    return step == OXO_STEP_DONE;
  hashes = sqlite3_column_blob(sql, 0);
  g_array_append_vals(tally->sketch, hashes,
                      (unsigned) sqlite3_column_bytes(sql, 0) / sizeof(uint64_t));
  for (unsigned i = 0; i < tally->sketch->len; i++) {
    uint64_t *hash = &g_array_index(tally->sketch, uint64_t, i);

    *hash = GUINT64_FROM_LE(*hash);
  }
  return true;
}

static bool load_reasons(OxoStore *store, uint64_t id, OxoTally *tally, GError **error)
{
  enum {
    REASON,
    GAMES
  };
  g_autoptr(OxoSql) sql =
      oxo_sql(store, "SELECT reason, games FROM match_reasons WHERE match = ?", "t", id);

  for (;;) {
    OxoStep step = oxo_sql_step(store, sql, error);

    if (step != OXO_STEP_ROW)
      return step == OXO_STEP_DONE;
    /* The remainder keeps a damaged row inside the array. */
    tally->reasons[oxo_sql_count(sql, REASON) % OXO_N_REASONS] = oxo_sql_count(sql, GAMES);
  }
}

static bool load_path(OxoStore *store, uint64_t id, OxoTally *tally, GError **error)
{
  enum {
    PLAYED,
    LLR
  };
  g_autoptr(OxoSql) sql =
      oxo_sql(store, "SELECT played, llr FROM llr_path WHERE match = ? ORDER BY played", "t", id);

  for (;;) {
    OxoStep step = oxo_sql_step(store, sql, error);
    OxoLlrPoint point;

    if (step != OXO_STEP_ROW)
      return step == OXO_STEP_DONE;
    point.played = oxo_sql_count(sql, PLAYED);
    point.llr = sqlite3_column_double(sql, LLR);
    g_array_append_val(tally->path, point);
  }
}

bool oxo_store_load_tally(OxoStore *store, uint64_t id, OxoTally *tally, GError **error)
{
  if (!load_reasons(store, id, tally, error))
    return false;
  if (!load_path(store, id, tally, error))
    return false;
  if (!oxo_store_load_sketch(store, id, tally, error))
    return false;
  return oxo_store_load_pairings(store, id, 0, G_MAXINT, tally, error);
}
