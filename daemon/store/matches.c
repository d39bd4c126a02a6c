#include "store/matches.h"

#include "base/error.h"
#include "store/bounds.h"
#include "store/builds.h"
#include "store/encounters.h"
#include "store/sql.h"

const char *const oxo_match_states[] = {
    [OXO_MATCH_STARTING] = "starting",
    [OXO_MATCH_RUNNING] = "running",
    [OXO_MATCH_PAUSED] = "paused",
    [OXO_MATCH_FINISHED] = "finished",
    [OXO_MATCH_CANCELLED] = "cancelled",
    [OXO_MATCH_FAILED] = "failed",
    NULL,
};

const char *oxo_match_state_phrase(OxoMatchState state)
{
  static const char *const phrases[] = {
      [OXO_MATCH_STARTING] = "is starting",   [OXO_MATCH_RUNNING] = "is running",
      [OXO_MATCH_PAUSED] = "is paused",       [OXO_MATCH_FINISHED] = "has finished",
      [OXO_MATCH_CANCELLED] = "is cancelled", [OXO_MATCH_FAILED] = "has failed",
  };

  return phrases[state];
}

/* A name that is not known counts as failed. */
static OxoMatchState state_named(const char *name)
{
  for (OxoMatchState state = 0; state < OXO_MATCH_FAILED; state++)
    if (g_str_equal(name, oxo_match_states[state]))
      return state;
  return OXO_MATCH_FAILED;
}

OxoPlayerRow oxo_player_row_copy(const OxoPlayerRow *player)
{
  OxoPlayerRow copy = *player;

  copy.name = g_strdup(player->name);
  copy.spec = g_strdup(player->spec);
  copy.hash = g_strdup(player->hash);
  copy.excluded = g_strdup(player->excluded);
  copy.copy = g_strdup(player->copy);
  return copy;
}

void oxo_player_row_clear(OxoPlayerRow *player)
{
  g_free(player->name);
  g_free(player->spec);
  g_free(player->hash);
  g_free(player->excluded);
  g_free(player->copy);
}

void oxo_match_row_free(OxoMatchRow *match)
{
  for (unsigned i = 0; i < match->n_players; i++)
    oxo_player_row_clear(&match->players[i]);
  g_free(match->players);
  g_free(match->tag);
  g_free(match->error);
  g_free(match->warnings);
  g_free(match);
}

static bool save_player(OxoStore *store, const OxoMatchRow *match, unsigned place, GError **error)
{
  const OxoPlayerRow *player = &match->players[place];

  return oxo_sql_run(
      store, error,
      "INSERT OR REPLACE INTO entrants VALUES (?, ?, ?, ?, ?, ?, ?, ?, ifnull(?, ''))", "tisssisis",
      match->id, place, player->name, player->spec, player->hash, player->bundled, player->excluded,
      player->retired, player->copy);
}

static bool save_players(OxoStore *store, const OxoMatchRow *match, GError **error)
{
  for (unsigned place = 0; place < match->n_players; place++)
    if (!save_player(store, match, place, error))
      return false;
  return true;
}

static bool add_files(OxoStore *store, uint64_t id, const char *files, GError **error)
{
  if (*files == '\0')
    return true;
  return oxo_sql_run(
      store, error,
      "INSERT INTO match_files VALUES (?1, ?2) ON CONFLICT DO UPDATE SET files = files || ?2", "ts",
      id, files);
}

static bool insert_match(OxoStore *store, const OxoMatchRow *match, const char *options,
                         const char *files, GError **error)
{
  const char *build = oxo_store_keep_rules(store, &match->rules, error);

  if (build == NULL)
    return false;
  if (!oxo_sql_run(store, error,
                   "INSERT INTO matches (id, rules, seed, rated, tag, state, error, total, played,"
                   " started, ended, atomic, by_name, build, league)"
                   " VALUES (?, ?, ?, ?, ?, ?, '', ?, 0, ?, 0, ?, ?, ?, ?)",
                   "tstisstxiisi", match->id, match->rules_name, match->seed, match->rated,
                   match->tag, oxo_match_states[match->state], match->total, match->started,
                   match->atomic, match->by_name, build, match->is_league))
    return false;
  if (!oxo_sql_run(store, error, "INSERT INTO match_options VALUES (?, ?)", "ts", match->id,
                   options))
    return false;
  if (!add_files(store, match->id, files, error))
    return false;
  return save_players(store, match, error);
}

bool oxo_store_add_match(OxoStore *store, OxoMatchRow *match, const char *options,
                         const char *files, GError **error)
{
  bool written;

  if (!oxo_sql_begin(store, error))
    return false;
  store->pending.matches++;
  match->id = store->pending.matches;
  written = insert_match(store, match, options, files, error);
  return oxo_sql_end(store, written, error);
}

static bool update_match(OxoStore *store, const OxoMatchRow *match, uint64_t ending, GError **error)
{
  if (!oxo_sql_run(store, error,
                   "UPDATE matches SET ending = nullif(?, 0), state = ?, error = ?,"
                   " total = ?, ended = ? WHERE id = ?",
                   "tsstxt", ending, oxo_match_states[match->state], match->error, match->total,
                   match->ended, match->id))
    return false;

  /* Players are excluded only before the first game. */
  if (match->played > 0)
    return true;
  return save_players(store, match, error);
}

/* The match gets its ending only once that is committed, since this may be tried twice. */
static bool write_match(OxoStore *store, void *data, GError **error)
{
  OxoMatchRow *match = data;
  uint64_t ending = match->ending;
  bool written;

  if (!oxo_sql_begin(store, error))
    return false;
  if (ending == 0 && oxo_match_state_is_final(match->state)) {
    store->pending.endings++;
    ending = store->pending.endings;
  }
  written = update_match(store, match, ending, error);
  if (!oxo_sql_end(store, written, error))
    return false;
  match->ending = ending;
  return true;
}

bool oxo_store_save_match(OxoStore *store, OxoMatchRow *match, GError **error)
{
  /* A match must be cancelled before it can be deleted, so that too must work on a full disk. */
  if (match->state == OXO_MATCH_CANCELLED)
    return oxo_sql_write_with_reserve(store, write_match, match, error);
  return write_match(store, match, error);
}

/* Its ending is not given again: listeners that have not had it hear of the next alone. */
static bool reopen_match(OxoStore *store, const OxoMatchRow *match, const char *options,
                         GError **error)
{
  if (!oxo_sql_run(store, error,
                   "UPDATE matches SET ending = NULL, ended = 0, atomic = 0, state = ?, total = ?"
                   " WHERE id = ?",
                   "stt", oxo_match_states[match->state], match->total, match->id))
    return false;
  return oxo_sql_run(store, error, "UPDATE match_options SET options = ? WHERE match = ?", "st",
                     options, match->id);
}

bool oxo_store_extend_match(OxoStore *store, const OxoMatchRow *match, const char *options,
                            GError **error)
{
  bool written;

  if (!oxo_sql_begin(store, error))
    return false;
  written = reopen_match(store, match, options, error);
  return oxo_sql_end(store, written, error);
}

static bool write_amendment(OxoStore *store, const OxoMatchRow *match, unsigned place,
                            const char *files, GError **error)
{
  if (!oxo_sql_run(store, error,
                   "UPDATE matches SET amended = 1, atomic = 0, ending = nullif(?, 0), ended = ?,"
                   " state = ?, total = ?, by_name = ? WHERE id = ?",
                   "txstit", match->ending, match->ended, oxo_match_states[match->state],
                   match->total, match->by_name, match->id))
    return false;
  if (!oxo_store_drop_encounters(store, match->id, 0, error))
    return false;
  if (!add_files(store, match->id, files, error))
    return false;
  return save_player(store, match, place, error);
}

bool oxo_store_amend_match(OxoStore *store, const OxoMatchRow *match, unsigned place,
                           const char *files, GError **error)
{
  bool written;

  if (!oxo_sql_begin(store, error))
    return false;
  written = write_amendment(store, match, place, files, error);
  return oxo_sql_end(store, written, error);
}

bool oxo_store_save_warnings(OxoStore *store, const OxoMatchRow *match, GError **error)
{
  return oxo_sql_run(store, error, "UPDATE matches SET warnings = ? WHERE id = ?", "st",
                     match->warnings, match->id);
}

static bool hide_match(OxoStore *store, void *data, GError **error)
{
  const uint64_t *id = data;

  return oxo_sql_run(store, error, "UPDATE matches SET deleted = 1 WHERE id = ?", "t", *id);
}

bool oxo_store_delete_match(OxoStore *store, uint64_t id, GError **error)
{
  return oxo_sql_write_with_reserve(store, hide_match, &id, error);
}

bool oxo_store_pause_matches(OxoStore *store, const char *cause, GError **error)
{
  return oxo_sql_run(store, error,
                     "UPDATE matches SET state = 'paused', error = ?"
                     " WHERE ending IS NULL AND state != 'paused'",
                     "s", cause);
}

static bool load_players(OxoStore *store, OxoMatchRow *match, GError **error)
{
  enum {
    NAME,
    SPEC,
    HASH,
    EXCLUDED,
    BUNDLED,
    RETIRED,
    COPY
  };
  g_autoptr(OxoSql) sql =
      oxo_sql(store,
              "SELECT name, spec, hash, excluded, bundled, retired, copy FROM entrants"
              " WHERE match = ? ORDER BY place",
              "t", match->id);

  for (;;) {
    OxoStep step = oxo_sql_step(store, sql, error);

    if (step != OXO_STEP_ROW)
      return step == OXO_STEP_DONE;
    match->players = g_renew(OxoPlayerRow, match->players, match->n_players + 1);
    match->players[match->n_players++] = (OxoPlayerRow){
        .name = g_strdup(oxo_sql_text(sql, NAME)),
        .spec = g_strdup(oxo_sql_text(sql, SPEC)),
        .hash = g_strdup(oxo_sql_text(sql, HASH)),
        .excluded = g_strdup(oxo_sql_text(sql, EXCLUDED)),
        .copy = *oxo_sql_text(sql, COPY) != '\0' ? g_strdup(oxo_sql_text(sql, COPY)) : NULL,
        .bundled = oxo_sql_flag(sql, BUNDLED),
        .retired = oxo_sql_flag(sql, RETIRED),
    };
  }
}

#define SELECT_MATCH                                                                               \
  "SELECT ending, seed, rules, rated, tag, error, state, total, played, started, ended,"           \
  " handed_in, atomic, by_name, warnings, build, amended, league FROM matches"

/* Its columns. */
enum {
  ENDING,
  SEED,
  RULES,
  RATED,
  TAG,
  ERROR,
  STATE,
  TOTAL,
  PLAYED,
  STARTED,
  ENDED,
  HANDED_IN,
  ATOMIC,
  BY_NAME,
  WARNINGS,
  BUILD,
  AMENDED,
  LEAGUE,
};

/* All but its rules and its players. */
static OxoMatchRow *match_from_row(OxoSql *sql, uint64_t id)
{
  OxoMatchRow *match = g_new(OxoMatchRow, 1);

  *match = (OxoMatchRow){
      .id = id,
      .ending = oxo_sql_count(sql, ENDING),
      .seed = oxo_sql_count(sql, SEED),
      .rated = oxo_sql_flag(sql, RATED),
      .tag = g_strdup(oxo_sql_text(sql, TAG)),
      .error = g_strdup(oxo_sql_text(sql, ERROR)),
      .state = state_named(oxo_sql_text(sql, STATE)),
      .total = oxo_sql_count(sql, TOTAL),
      .played = oxo_sql_count(sql, PLAYED),
      .started = sqlite3_column_int64(sql, STARTED),
      .ended = sqlite3_column_int64(sql, ENDED),
      .handed_in = oxo_sql_count(sql, HANDED_IN),
      .atomic = oxo_sql_flag(sql, ATOMIC),
      .by_name = oxo_sql_flag(sql, BY_NAME),
      .warnings = g_strdup(oxo_sql_text(sql, WARNINGS)),
      .amended = oxo_sql_flag(sql, AMENDED),
      .is_league = oxo_sql_flag(sql, LEAGUE),
  };
  return match;
}

OxoMatchRow *oxo_store_load_match(OxoStore *store, uint64_t id, bool deleted_too, GError **error)
{
  g_autoptr(OxoSql) sql =
      oxo_sql(store, SELECT_MATCH " WHERE id = ? AND deleted <= ?", "ti", id, deleted_too);
  OxoStep step = oxo_sql_step(store, sql, error);
  g_autoptr(OxoMatchRow) match = NULL;

  if (step == OXO_STEP_FAILED)
    return NULL;
  if (step == OXO_STEP_DONE)
    return OXO_THROW_NULL(
        error, UNKNOWN_OBJECT,
        "There is no match %" G_GUINT64_FORMAT ": ListMatches or `oxoctl matches` lists them", id);

  match = match_from_row(sql, id);
  if (!load_players(store, match, error))
    return NULL;
  if (!oxo_store_read_rules(oxo_sql_text(sql, RULES), oxo_sql_text(sql, BUILD), &match->rules) ||
      match->n_players < 2 || match->n_players > G_MAXUINT8 + 1) {
    oxo_sql_damaged(store, "match", id, error);
    return NULL;
  }
  oxo_rules_name(&match->rules, match->rules_name);
  return g_steal_pointer(&match);
}

char *oxo_store_match_options(OxoStore *store, uint64_t id, GError **error)
{
  g_autoptr(OxoSql) sql =
      oxo_sql(store, "SELECT options FROM match_options WHERE match = ?", "t", id);
  OxoStep step = oxo_sql_step(store, sql, error);

  if (step == OXO_STEP_ROW)
    return g_strdup(oxo_sql_text(sql, 0));
  if (step == OXO_STEP_DONE)
    oxo_sql_damaged(store, "match", id, error);
  return NULL;
}

char *oxo_store_match_files(OxoStore *store, uint64_t id, GError **error)
{
  g_autoptr(OxoSql) sql = oxo_sql(store, "SELECT files FROM match_files WHERE match = ?", "t", id);
  OxoStep step = oxo_sql_step(store, sql, error);

  if (step == OXO_STEP_FAILED)
    return NULL;
  return g_strdup(step == OXO_STEP_ROW ? oxo_sql_text(sql, 0) : "");
}

#define LIST_MATCHES                                                                               \
  "SELECT id FROM matches WHERE id > ?1 AND id < ?2 AND NOT deleted AND (?3 IS NULL OR tag = ?3)"  \
  " AND (?4 IS NULL OR state = ?4) AND (?5 IS NULL OR EXISTS"                                      \
  " (SELECT 1 FROM entrants WHERE match = id AND name = ?5)) ORDER BY id "

GArray *oxo_store_list_matches(OxoStore *store, const OxoMatchQuery *query, GError **error)
{
  const char *text = query->newest_first ? LIST_MATCHES "DESC LIMIT ?6" : LIST_MATCHES "LIMIT ?6";

  return oxo_sql_ids(store, error, text, "xxssst", oxo_bound(query->after, 0),
                     oxo_bound(query->before, G_MAXINT64), query->tag, query->state, query->player,
                     query->limit);
}

bool oxo_store_next_ending(OxoStore *store, uint64_t ending, uint64_t last, uint64_t *id,
                           GError **error)
{
  return oxo_sql_value(
      store, id, error,
      "SELECT id FROM matches WHERE ending > ? AND ending <= ? ORDER BY ending LIMIT 1", "tt",
      ending, last);
}

GHashTable *oxo_store_needed_hashes(OxoStore *store, GError **error)
{
  g_autoptr(OxoSql) sql = oxo_sql(
      store,
      "WITH needed AS (SELECT hash, copy FROM matches CROSS JOIN entrants ON match = id"
      " WHERE NOT retired AND (ending IS NULL OR (league AND state = 'finished' AND NOT deleted)))"
      " SELECT hash FROM needed UNION SELECT copy FROM needed WHERE copy != ''",
      "");
  g_autoptr(GHashTable) hashes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

  if (!oxo_sql_add_texts(store, sql, hashes, error) || !oxo_store_list_builds(store, hashes, error))
    return NULL;
  return g_steal_pointer(&hashes);
}
