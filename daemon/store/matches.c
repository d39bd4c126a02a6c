#include "store/matches.h"

#include "base/error.h"
#include "store/cursor.h"

const char *const oxo_match_states[] = {"starting",  "running", "paused", "finished",
                                        "cancelled", "failed",  NULL};

const char *oxo_match_state_phrase(OxoMatchState state)
{
  static const char *const phrases[] = {"is starting",  "is running",   "is paused",
                                        "has finished", "is cancelled", "has failed"};

  return phrases[state];
}

void oxo_match_row_free(OxoMatchRow *match)
{
  for (unsigned i = 0; i < match->n_players; i++) {
    g_free(match->players[i].name);
    g_free(match->players[i].spec);
    g_free(match->players[i].hash);
    g_free(match->players[i].excluded);
  }
  g_free(match->players);
  g_free(match->tag);
  g_free(match->error);
  g_free(match->warnings);
  g_free(match);
}

static bool save_players(OxoStore *store, const OxoMatchRow *match, GError **error)
{
  for (unsigned i = 0; i < match->n_players; i++) {
    const OxoPlayerRow *e = &match->players[i];

    if (!oxo_sql_run(store,
                     oxo_sql(store, "INSERT OR REPLACE INTO entrants VALUES (?, ?, ?, ?, ?, ?, ?)",
                             "tisssis", match->id, i, e->name, e->spec, e->hash, e->bundled,
                             e->excluded),
                     error))
      return false;
  }
  return true;
}

static bool insert_match(OxoStore *store, const OxoMatchRow *match, const char *options,
                         const char *files, GError **error)
{
  if (!oxo_sql_run(
          store,
          oxo_sql(
              store,
              "INSERT INTO matches (id, rules, seed, rated, tag, state, error, total, played,"
              " started, ended, atomic, by_name) VALUES (?, ?, ?, ?, ?, ?, '', ?, 0, ?, 0, ?, ?)",
              "tstisstxii", match->id, match->rules_name, match->seed, match->rated, match->tag,
              oxo_match_states[match->state], match->total, match->started, match->atomic,
              match->by_name),
          error))
    return false;
  if (!oxo_sql_run(
          store,
          oxo_sql(store, "INSERT INTO match_options VALUES (?, ?)", "ts", match->id, options),
          error))
    return false;
  if (*files != '\0' &&
      !oxo_sql_run(store,
                   oxo_sql(store, "INSERT INTO match_files VALUES (?, ?)", "ts", match->id, files),
                   error))
    return false;
  return save_players(store, match, error);
}

bool oxo_store_add_match(OxoStore *store, OxoMatchRow *match, const char *options,
                         const char *files, GError **error)
{
  if (!oxo_sql_begin(store, error))
    return false;
  match->id = ++store->pending.matches;
  return oxo_sql_end(store, insert_match(store, match, options, files, error), error);
}

static bool write_match(OxoStore *store, void *data, GError **error)
{
  OxoMatchRow *match = data;
  uint64_t ending = match->ending;

  if (!oxo_sql_begin(store, error))
    return false;
  if (ending == 0 && oxo_match_state_is_final(match->state))
    ending = ++store->pending.endings;
  if (!oxo_sql_end(
          store,
          oxo_sql_run(store,
                      oxo_sql(store,
                              "UPDATE matches SET ending = nullif(?, 0), state = ?, error = ?,"
                              " total = ?, ended = ? WHERE id = ?",
                              "tsstxt", ending, oxo_match_states[match->state], match->error,
                              match->total, match->ended, match->id),
                      error) &&
              (match->played > 0 || save_players(store, match, error)),
          error))
    return false;
  match->ending = ending;
  return true;
}

bool oxo_store_save_match(OxoStore *store, OxoMatchRow *match, GError **error)
{
  if (match->state == OXO_MATCH_CANCELLED) /* which must come before it can be deleted */
    return oxo_sql_write_with_reserve(store, write_match, match, error);
  return write_match(store, match, error);
}

bool oxo_store_save_warnings(OxoStore *store, const OxoMatchRow *match, GError **error)
{
  return oxo_sql_run(store,
                     oxo_sql(store, "UPDATE matches SET warnings = ? WHERE id = ?", "st",
                             match->warnings, match->id),
                     error);
}

static bool hide_match(OxoStore *store, void *id, GError **error)
{
  return oxo_sql_run(
      store, oxo_sql(store, "UPDATE matches SET deleted = 1 WHERE id = ?", "t", *(uint64_t *) id),
      error);
}

bool oxo_store_delete_match(OxoStore *store, uint64_t id, GError **error)
{
  return oxo_sql_write_with_reserve(store, hide_match, &id, error);
}

bool oxo_store_pause_matches(OxoStore *store, const char *cause, GError **error)
{
  return oxo_sql_run(store,
                     oxo_sql(store,
                             "UPDATE matches SET state = 'paused', error = ?"
                             " WHERE ending IS NULL AND state != 'paused'",
                             "s", cause),
                     error);
}

static bool load_players(OxoStore *store, OxoMatchRow *match, GError **error)
{
  g_autoptr(OxoSql) sql = oxo_sql(
      store,
      "SELECT name, spec, hash, excluded, bundled FROM entrants WHERE match = ? ORDER BY place",
      "t", match->id);

  while (oxo_sql_row(store, sql, error)) {
    match->players = g_renew(OxoPlayerRow, match->players, match->n_players + 1);
    match->players[match->n_players++] =
        (OxoPlayerRow){g_strdup(oxo_sql_text(sql, 0)), g_strdup(oxo_sql_text(sql, 1)),
                       g_strdup(oxo_sql_text(sql, 2)), g_strdup(oxo_sql_text(sql, 3)),
                       sqlite3_column_int(sql, 4) != 0};
  }
  return *error == NULL;
}

OxoMatchRow *oxo_store_load_match(OxoStore *store, uint64_t id, bool deleted_too, GError **error)
{
  g_autoptr(OxoSql) sql =
      oxo_sql(store,
              "SELECT ending, seed, rules, rated, tag, error, state, total, played,"
              " started, ended, handed_in, atomic, by_name, warnings FROM matches WHERE id = ? AND "
              "deleted <= ?",
              "ti", id, deleted_too);
  g_autoptr(OxoMatchRow) match = g_new0(OxoMatchRow, 1);

  if (!oxo_sql_row(store, sql, error))
    return *error != NULL ? NULL
                          : OXO_THROW_NULL(error, UNKNOWN_OBJECT,
                                           "There is no match %" G_GUINT64_FORMAT
                                           ": ListMatches or `oxoctl matches` lists them",
                                           id);
  *match = (OxoMatchRow){
      .id = id,
      .ending = oxo_sql_count(sql, 0),
      .seed = oxo_sql_count(sql, 1),
      .rated = sqlite3_column_int(sql, 3) != 0,
      .tag = g_strdup(oxo_sql_text(sql, 4)),
      .error = g_strdup(oxo_sql_text(sql, 5)),
      .total = oxo_sql_count(sql, 7),
      .played = oxo_sql_count(sql, 8),
      .started = sqlite3_column_int64(sql, 9),
      .ended = sqlite3_column_int64(sql, 10),
      .handed_in = oxo_sql_count(sql, 11),
      .atomic = sqlite3_column_int(sql, 12) != 0,
      .by_name = sqlite3_column_int(sql, 13) != 0,
      .warnings = g_strdup(oxo_sql_text(sql, 14)),
  };
  while (match->state < OXO_MATCH_FAILED &&
         !g_str_equal(oxo_match_states[match->state], oxo_sql_text(sql, 6)))
    match->state++;
  if (!load_players(store, match, error))
    return NULL;
  if (!oxo_rules_parse(oxo_sql_text(sql, 2), &match->rules, NULL) || match->n_players < 2) {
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

  if (oxo_sql_row(store, sql, error))
    return g_strdup(oxo_sql_text(sql, 0));
  if (*error == NULL)
    oxo_sql_damaged(store, "match", id, error);
  return NULL;
}

char *oxo_store_match_files(OxoStore *store, uint64_t id, GError **error)
{
  g_autoptr(OxoSql) sql = oxo_sql(store, "SELECT files FROM match_files WHERE match = ?", "t", id);

  if (oxo_sql_row(store, sql, error))
    return g_strdup(oxo_sql_text(sql, 0));
  return *error == NULL ? g_strdup("") : NULL;
}

#define LIST_MATCHES                                                                               \
  "SELECT id FROM matches WHERE id > ?1 AND id < ?2 AND NOT deleted AND (?3 IS NULL OR tag = ?3)"  \
  " AND (?4 IS NULL OR state = ?4) AND (?5 IS NULL OR EXISTS"                                      \
  " (SELECT 1 FROM entrants WHERE match = id AND name = ?5)) ORDER BY id "

GArray *oxo_store_list_matches(OxoStore *store, const OxoMatchQuery *query, GError **error)
{
  g_autoptr(OxoSql) sql =
      oxo_sql(store, query->newest_first ? LIST_MATCHES "DESC LIMIT ?6" : LIST_MATCHES "LIMIT ?6",
              "xxssst", oxo_bound(query->after, 0), oxo_bound(query->before, G_MAXINT64),
              query->tag, query->state, query->player, query->limit);

  return oxo_sql_ids(store, sql, error);
}

bool oxo_store_next_ending(OxoStore *store, uint64_t ending, uint64_t last, uint64_t *id,
                           GError **error)
{
  return oxo_sql_value(
      store,
      oxo_sql(store,
              "SELECT id FROM matches WHERE ending > ? AND ending <= ? ORDER BY ending LIMIT 1",
              "tt", ending, last),
      id, error);
}

GHashTable *oxo_store_needed_hashes(OxoStore *store, GError **error)
{
  g_autoptr(OxoSql) sql = oxo_sql(
      store, "SELECT hash FROM matches CROSS JOIN entrants ON match = id WHERE ending IS NULL", "");
  g_autoptr(GHashTable) hashes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

  while (oxo_sql_row(store, sql, error))
    g_hash_table_add(hashes, g_strdup(oxo_sql_text(sql, 0)));
  return *error == NULL ? g_steal_pointer(&hashes) : NULL;
}
