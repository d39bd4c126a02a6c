#include "store/cursor.h"

#include "base/seed.h"
#include "records/packed.h"
#include "rules/notation.h"
#include "store/matches.h"

typedef struct {
  OxoCursor cursor;
  OxoStore *store;
  const OxoQuery *query;
  OxoRange range; /* of batches' last keys */
  GHashTable *matches;

  /* The batch in hand. */
  const OxoMatchRow *match;
  GByteArray *games;
  uint64_t sequence, id, number; /* of its first game */
  int64_t count, wanted, unpacked;
  OxoUnpacker unpacker;
} BatchCursor;

static uint32_t wanted_reasons(const OxoQuery *query)
{
  const uint32_t draws = 1u << OXO_REASON_BOARD_FULL | 1u << OXO_REASON_NO_MOVES;
  uint32_t reasons = query->reason != OXO_REASON_NONE ? 1u << query->reason : G_MAXINT32;

  if (!query->has_status)
    return reasons;
  return reasons & (query->status == OXO_STATUS_DRAW  ? draws
                    : query->status == OXO_STATUS_WON ? ~draws
                                                      : 0);
}

static const char *make_text(const OxoQuery *query)
{
  const char *key = query->by_sequence ? "sequence" : "id";
  g_autofree char *text = g_strdup_printf(
      "SELECT sequence, batches.id, match, number, count, games FROM batches"
      " CROSS JOIN matches ON matches.id = match WHERE batches.%s > ?1 AND batches.%s <= ?2"
      " AND +batches.id > ?7 AND batches.id - count < ?8 AND reasons & ?3%s%s AND (?5 IS NULL OR "
      "tag = ?5) AND (?6 IS NULL OR EXISTS"
      " (SELECT 1 FROM entrants WHERE entrants.match = batches.match AND name = ?6 AND excluded = "
      "''))"
      " ORDER BY batches.%s %s LIMIT 1",
      key, key,
      query->match == 0    ? ""
      : query->by_sequence ? " AND +match = ?4"
                           : " AND match = ?4",
      query->deleted_too ? "" : " AND NOT deleted", key, query->newest_first ? "DESC" : "ASC");

  return g_intern_string(text);
}

static bool find_match(BatchCursor *self, uint64_t id, GError **error)
{
  OxoMatchRow *match = g_hash_table_lookup(self->matches, &id);

  if (match == NULL) {
    if ((match = oxo_store_load_match(self->store, id, true, error)) == NULL)
      return false;
    if (g_hash_table_size(self->matches) == 16)
      g_hash_table_remove_all(self->matches);
    g_hash_table_insert(self->matches, &match->id, match);
  }
  self->match = match;
  return true;
}

static bool next_batch(BatchCursor *self, GError **error)
{
  const OxoQuery *query = self->query;
  OxoRange keys = oxo_query_range(query);
  g_autoptr(OxoSql) sql =
      oxo_sql(self->store, make_text(query), "xxitssxx", self->range.low, self->range.high,
              wanted_reasons(query), query->match, query->tag, query->player,
              oxo_bound(query->after, 0), oxo_bound(query->before, G_MAXINT64));
  int64_t first;

  if (!oxo_sql_row(self->store, sql, error) || !find_match(self, oxo_sql_count(sql, 2), error))
    return false;
  self->count = CLAMP(sqlite3_column_int64(sql, 4), 1, OXO_BATCH_GAMES);
  self->sequence = oxo_sql_count(sql, 0) - (uint64_t) self->count + 1;
  self->id = oxo_sql_count(sql, 1) - (uint64_t) self->count + 1;
  self->number = oxo_sql_count(sql, 3) - (uint64_t) self->count + 1;
  g_byte_array_set_size(self->games, 0);
  g_byte_array_append(self->games, sqlite3_column_blob(sql, 5),
                      (unsigned) sqlite3_column_bytes(sql, 5));
  self->unpacked = G_MAXINT64;

  first = (int64_t) (query->by_sequence ? self->sequence : self->id);
  if (query->newest_first) {
    self->range.high = first - 1;
    self->wanted = MIN(self->count, keys.high - first) - 1;
  } else {
    self->range.low = first + self->count - 1;
    self->wanted = MAX(0, keys.low + 1 - first);
  }
  return true;
}

static bool is_sound(const OxoPacked *game, const OxoMatchRow *match)
{
  OxoMove highest = 0;

  for (unsigned i = 0; i < game->n_moves; i++)
    highest = MAX(highest, game->moves[i]);
  return highest < oxo_rules_cells(&match->rules) && MAX(game->x, game->o) < match->n_players;
}

static const char *spec_of(const OxoPlayerRow *player)
{
  return g_str_equal(player->spec, player->name) ? "" : player->spec;
}

/* Games can only be read forwards, so going backwards starts again each time. */
static bool unpack(BatchCursor *self, uint64_t index)
{
  const OxoMatchRow *match = self->match;
  OxoPacked game = {0};

  if (self->unpacked > self->wanted) {
    oxo_unpacker_init(&self->unpacker, self->games->data, self->games->len);
    self->unpacked = 0;
  }
  for (; self->unpacked <= self->wanted; self->unpacked++)
    if (!oxo_unpacker_next(&self->unpacker, &game))
      return false;
  if (!is_sound(&game, match))
    return false;

  self->cursor.row.record = (OxoRecord){
      .size = sizeof(OxoRecord),
      .status = game.outcome.status,
      .winner = game.outcome.winner,
      .reason = game.outcome.reason,
      .id = self->id + index,
      .sequence = self->sequence + index,
      .x = match->players[game.x].name,
      .o = match->players[game.o].name,
      .x_spec = spec_of(&match->players[game.x]),
      .o_spec = spec_of(&match->players[game.o]),
      .rules = &match->rules,
      .rules_name = match->rules_name,
      .moves = game.moves,
      .times = game.times,
      .n_moves = game.n_moves,
      .opening = game.opening,
      .started = game.started,
      .ended = game.ended,
      .match = match->id,
      .number = self->number + index,
      .seed = oxo_seed_derive(match->seed, self->number + index),
      .tag = match->tag,
      .detail = game.detail != NULL ? game.detail : "",
      .rated = match->rated,
  };
  return true;
}

static bool next(OxoCursor *cursor, GError **error)
{
  BatchCursor *self = (BatchCursor *) cursor;

  while (self->wanted < 0 || self->wanted >= self->count)
    if (!next_batch(self, error))
      return false;
  if (!unpack(self, (uint64_t) self->wanted))
    return oxo_sql_damaged(self->store, "game", self->id + (uint64_t) self->wanted, error);
  self->wanted += self->query->newest_first ? -1 : 1;
  return true;
}

static void cursor_free(OxoCursor *cursor)
{
  BatchCursor *self = (BatchCursor *) cursor;

  g_hash_table_unref(self->matches);
  g_byte_array_unref(self->games);
  g_free(self);
}

OxoCursor *oxo_batch_cursor_new(OxoStore *store, const OxoQuery *query)
{
  BatchCursor *self = g_malloc(sizeof *self);

  memset(self, 0, offsetof(BatchCursor, unpacker));
  self->cursor = (OxoCursor){.next = next, .free = cursor_free, .row.options = ""};
  self->store = store;
  self->query = query;
  self->range = oxo_query_range(query);
  self->range.high = MIN(self->range.high, G_MAXINT64 - OXO_BATCH_GAMES) + OXO_BATCH_GAMES;
  if (wanted_reasons(query) == 0)
    self->range.high = 0;
  self->matches =
      g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, (GDestroyNotify) oxo_match_row_free);
  self->games = g_byte_array_new();
  return &self->cursor;
}
