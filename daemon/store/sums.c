#include "store/sums.h"

#include "store/sql.h"

static bool add_effort(OxoStore *store, uint64_t match, unsigned place, const OxoEffort *effort,
                       GError **error)
{
  return oxo_sql_run(store, error,
                     "INSERT INTO efforts VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE SET"
                     " moves = moves + ?3, time = time + ?4, searches = searches + ?5,"
                     " depth = depth + ?6",
                     "titttt", match, place, effort->moves, effort->time, effort->searches,
                     effort->depth);
}

static bool add_opening(OxoStore *store, uint64_t match, const OxoOpeningScore *opening,
                        GError **error)
{
  return oxo_sql_run(store, error,
                     "INSERT INTO opening_scores VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO"
                     " UPDATE SET x_wins = x_wins + ?4, o_wins = o_wins + ?5, draws = draws + ?6",
                     "tisttt", match, opening->number, opening->moves, opening->x_wins,
                     opening->o_wins, opening->draws);
}

bool oxo_store_add_sums(OxoStore *store, uint64_t match, const OxoTally *gain, GError **error)
{
  for (unsigned place = 0; place < gain->efforts->len; place++) {
    const OxoEffort *effort = &g_array_index(gain->efforts, OxoEffort, place);

    if (effort->moves > 0 && !add_effort(store, match, place, effort, error))
      return false;
  }
  for (unsigned i = 0; i < gain->openings->len; i++)
    if (!add_opening(store, match, &g_array_index(gain->openings, OxoOpeningScore, i), error))
      return false;
  return true;
}

static bool load_efforts(OxoStore *store, uint64_t id, GArray *efforts, GError **error)
{
  enum {
    PLACE,
    MOVES,
    TIME,
    SEARCHES,
    DEPTH
  };
  g_autoptr(OxoSql) sql = oxo_sql(store,
                                  "SELECT place, moves, time, searches, depth FROM efforts"
                                  " WHERE match = ? AND place BETWEEN 0 AND ? ORDER BY place",
                                  "ti", id, G_MAXUINT8);

  for (;;) {
    OxoStep step = oxo_sql_step(store, sql, error);

    if (step != OXO_STEP_ROW)
      return step == OXO_STEP_DONE;
    g_array_set_size(efforts, (unsigned) oxo_sql_count(sql, PLACE) + 1);
    g_array_index(efforts, OxoEffort, efforts->len - 1) = (OxoEffort){
        .moves = oxo_sql_count(sql, MOVES),
        .time = oxo_sql_count(sql, TIME),
        .searches = oxo_sql_count(sql, SEARCHES),
        .depth = oxo_sql_count(sql, DEPTH),
    };
  }
}

/* An opening is one-sided if a side has three quarters of the points, from two games at least. */
static bool load_openings(OxoStore *store, uint64_t id, unsigned most, GArray *openings,
                          GError **error)
{
  enum {
    NUMBER,
    MOVES,
    X_WINS,
    O_WINS,
    DRAWS
  };
  g_autoptr(OxoSql) sql =
      oxo_sql(store,
              "SELECT number, moves, x_wins, o_wins, draws, abs(x_wins - o_wins) AS lead,"
              " x_wins + o_wins + draws AS games FROM opening_scores"
              " WHERE match = ? AND (number = 0 OR (games >= 2 AND 2 * lead >= games))"
              " ORDER BY number > 0, 1.0 * lead / games DESC, games DESC, number LIMIT ?",
              "ti", id, most + 1);

  for (;;) {
    OxoStep step = oxo_sql_step(store, sql, error);
    OxoOpeningScore opening;

    if (step != OXO_STEP_ROW)
      return step == OXO_STEP_DONE;
    opening = (OxoOpeningScore){.number = (unsigned) oxo_sql_count(sql, NUMBER),
                                .moves = g_strdup(oxo_sql_text(sql, MOVES)),
                                .x_wins = oxo_sql_count(sql, X_WINS),
                                .o_wins = oxo_sql_count(sql, O_WINS),
                                .draws = oxo_sql_count(sql, DRAWS)};
    g_array_append_val(openings, opening);
  }
}

bool oxo_store_load_sums(OxoStore *store, uint64_t id, unsigned most, OxoTally *tally,
                         GError **error)
{
  if (!load_efforts(store, id, tally->efforts, error))
    return false;
  return load_openings(store, id, most, tally->openings, error);
}
