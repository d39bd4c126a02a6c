#include "store/encounters.h"

#include "store/sql.h"

bool oxo_store_drop_encounters(OxoStore *store, uint64_t match, unsigned kept, GError **error)
{
  return oxo_sql_run(store, error, "DELETE FROM encounters WHERE match = ? AND number >= ?", "ti",
                     match, kept);
}

static bool write_plan(OxoStore *store, const OxoMatchRow *match, const GArray *encounters,
                       GError **error)
{
  unsigned kept = g_array_index(encounters, OxoEncounter, 0).number;

  if (!oxo_store_drop_encounters(store, match->id, kept, error))
    return false;
  for (unsigned i = 0; i < encounters->len; i++) {
    const OxoEncounter *e = &g_array_index(encounters, OxoEncounter, i);

    if (!oxo_sql_run(store, error,
                     "INSERT INTO encounters VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0, 0, 0)", "tiiiittt",
                     match->id, e->number, e->round, e->first, e->second, e->after, e->games,
                     e->start))
      return false;
  }
  return oxo_sql_run(store, error, "UPDATE matches SET total = ? WHERE id = ?", "tt", match->total,
                     match->id);
}

bool oxo_store_plan_encounters(OxoStore *store, const OxoMatchRow *match, const GArray *encounters,
                               GError **error)
{
  bool written;

  if (!oxo_sql_begin(store, error))
    return false;
  written = write_plan(store, match, encounters, error);
  return oxo_sql_end(store, written, error);
}

bool oxo_store_score_encounters(OxoStore *store, uint64_t match, const GArray *gains,
                                GError **error)
{
  for (unsigned i = 0; i < gains->len; i++) {
    const OxoEncounter *gain = &g_array_index(gains, OxoEncounter, i);

    if (!oxo_sql_run(store, error,
                     "UPDATE encounters SET wins = wins + ?, losses = losses + ?,"
                     " draws = draws + ? WHERE match = ? AND number = ?",
                     "tttti", gain->wins, gain->losses, gain->draws, match, gain->number))
      return false;
  }
  return true;
}

#define SELECT_ENCOUNTERS                                                                          \
  "SELECT number, round, first, second, after, games, start, wins, losses, draws FROM encounters"

/* Its columns. */
enum {
  NUMBER,
  ROUND,
  FIRST,
  SECOND,
  AFTER,
  GAMES,
  START,
  WINS,
  LOSSES,
  DRAWS,
};

static OxoEncounter encounter_from_row(OxoSql *sql)
{
  return (OxoEncounter){.number = (unsigned) oxo_sql_count(sql, NUMBER),
                        .round = (unsigned) oxo_sql_count(sql, ROUND),
                        .first = (unsigned) oxo_sql_count(sql, FIRST),
                        .second = (unsigned) oxo_sql_count(sql, SECOND),
                        .after = oxo_sql_count(sql, AFTER),
                        .games = oxo_sql_count(sql, GAMES),
                        .start = oxo_sql_count(sql, START),
                        .wins = oxo_sql_count(sql, WINS),
                        .losses = oxo_sql_count(sql, LOSSES),
                        .draws = oxo_sql_count(sql, DRAWS)};
}

/* Callers use its places as indexes, and look for games in a range that has no gaps. */
static bool may_follow(const OxoEncounter *encounter, const GArray *earlier,
                       const OxoMatchRow *match)
{
  const OxoEncounter *last;

  if (MAX(encounter->first, encounter->second) >= match->n_players ||
      encounter->number != earlier->len)
    return false;
  if (earlier->len == 0)
    return encounter->after <= match->played;
  last = &g_array_index(earlier, OxoEncounter, earlier->len - 1);
  return encounter->after == last->after + last->games;
}

GArray *oxo_store_load_encounters(OxoStore *store, const OxoMatchRow *match, GError **error)
{
  g_autoptr(GArray) encounters = g_array_new(FALSE, FALSE, sizeof(OxoEncounter));
  g_autoptr(OxoSql) sql =
      oxo_sql(store, SELECT_ENCOUNTERS " WHERE match = ? ORDER BY number", "t", match->id);

  for (;;) {
    OxoStep step = oxo_sql_step(store, sql, error);
    OxoEncounter encounter;

    if (step != OXO_STEP_ROW)
      return step == OXO_STEP_DONE ? g_steal_pointer(&encounters) : NULL;
    encounter = encounter_from_row(sql);
    if (!may_follow(&encounter, encounters, match)) {
      oxo_sql_damaged(store, "match", match->id, error);
      return NULL;
    }
    g_array_append_val(encounters, encounter);
  }
}
