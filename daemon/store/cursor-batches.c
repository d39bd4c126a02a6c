/* The cursor on the table `batches`, which holds the games of matches.
 *
 * A batch is one row with up to OXO_BATCH_GAMES games of one match, packed one after another (see
 * records/packed.h). Its games have consecutive ids, sequences and numbers, so the row keeps only
 * those of its last game, and a count. What all the games share, such as the rules and the players'
 * names, comes from the match.
 *
 * SQL can only choose whole batches: by their match, and by a mask with a bit for each reason that
 * ended a game in them. The cursor copies one batch, gives its games from the first whose key is in
 * range, and then asks for the next. It leaves to visit.c the games that are not wanted. */
#include "store/cursor.h"

#include "base/seed.h"
#include "records/packed.h"
#include "rules/notation.h"
#include "store/matches.h"

#define MAX_CACHED_MATCHES 16
#define ALL_REASONS ((uint32_t) G_MAXINT32)
#define DRAW_REASONS (1u << OXO_REASON_BOARD_FULL | 1u << OXO_REASON_MOVE_LIMIT)
#define WIN_OR_DRAW_REASONS                                                                        \
  (1u << OXO_REASON_NO_MOVES | 1u << OXO_REASON_COUNT | 1u << OXO_REASON_ADJUDICATED)
#define MUST_RESTART G_MAXINT64

#define SELECT_BATCHES "SELECT sequence, batches.id, match, number, count, games FROM batches"

/* Its columns. */
enum {
  LAST_SEQUENCE,
  LAST_ID,
  MATCH,
  LAST_NUMBER,
  COUNT,
  GAMES,
};

typedef struct {
  OxoCursor cursor;
  OxoStore *store;
  const OxoQuery *query;
  int64_t above, up_to; /* the batches still to be read have their last keys between these */
  GHashTable *matches;  /* OxoMatchRow, by id */

  /* The batch in hand. */
  const OxoMatchRow *match;
  GByteArray *games;
  uint64_t sequence, id, number; /* of its first game */
  int64_t count;
  int64_t wanted;       /* the index of the game to give next; outside the batch if none is left */
  int64_t unpacked;     /* how many games the unpacker has passed, or MUST_RESTART */
  OxoUnpacker unpacker; /* last, since it is large and is not zeroed */
} BatchCursor;

/* A bit for each reason that a game may have ended for, if the query is to want it. */
static uint32_t wanted_reasons(const OxoQuery *query)
{
  uint32_t reasons = query->reason != OXO_REASON_NONE ? 1u << query->reason : ALL_REASONS;

  if (!query->has_status)
    return reasons;
  if (query->status == OXO_STATUS_DRAW)
    return reasons & (DRAW_REASONS | WIN_OR_DRAW_REASONS);
  if (query->status == OXO_STATUS_WON)
    return reasons & ~DRAW_REASONS;
  return 0; /* a match's game has no other status */
}

/* A plus sign keeps SQLite from an index that is not in the order of the key. */
static const char *match_condition(const OxoQuery *query)
{
  if (query->match == 0)
    return "";
  return query->by_sequence ? " AND +match = ?4" : " AND match = ?4";
}

/* The parameters:
 *
 *   ?1, ?2  the bounds of the last key     ?5      the tag, or NULL
 *   ?3      the reasons                    ?6      the player, or NULL
 *   ?4      the match                      ?7, ?8  the query's bounds on ids, whatever its key
 *                                          ?9      the rules, or NULL
 *
 * CROSS JOIN makes SQLite go through `batches` first. */
static const char *make_text(const OxoQuery *query)
{
  const char *key = query->by_sequence ? "sequence" : "id";
  g_autofree char *text = g_strdup_printf(
      SELECT_BATCHES " CROSS JOIN matches ON matches.id = match"
                     " WHERE batches.%s > ?1 AND batches.%s <= ?2"
                     " AND +batches.id > ?7 AND batches.id - count < ?8"
                     " AND reasons & ?3%s%s"
                     " AND (?5 IS NULL OR tag = ?5) AND (?9 IS NULL OR rules = ?9)"
                     " AND (?6 IS NULL OR EXISTS (SELECT 1 FROM entrants"
                     " WHERE entrants.match = batches.match AND name = ?6 AND excluded = ''))"
                     " ORDER BY batches.%s %s LIMIT 1",
      key, key, match_condition(query), query->deleted_too ? "" : " AND NOT deleted", key,
      query->newest_first ? "DESC" : "ASC");

  return g_intern_string(text);
}

/* The result lasts until the next call. */
static const OxoMatchRow *find_match(BatchCursor *self, uint64_t id, GError **error)
{
  OxoMatchRow *match = g_hash_table_lookup(self->matches, &id);

  if (match != NULL)
    return match;
  match = oxo_store_load_match(self->store, id, true, error);
  if (match == NULL)
    return NULL;
  if (g_hash_table_size(self->matches) == MAX_CACHED_MATCHES)
    g_hash_table_remove_all(self->matches);
  g_hash_table_insert(self->matches, &match->id, match);
  return match;
}

/* For when a player has entered the match in hand since it was read. */
static bool read_match_again(BatchCursor *self, GError **error)
{
  uint64_t id = self->match->id;

  g_hash_table_remove(self->matches, &id);
  self->match = find_match(self, id, error);
  return self->match != NULL;
}

static void copy_batch(BatchCursor *self, OxoSql *sql)
{
  const void *games = sqlite3_column_blob(sql, GAMES);
  uint64_t others;

  self->count = CLAMP(sqlite3_column_int64(sql, COUNT), 1, OXO_BATCH_GAMES);
  others = (uint64_t) self->count - 1;
  self->sequence = oxo_sql_count(sql, LAST_SEQUENCE) - others;
  self->id = oxo_sql_count(sql, LAST_ID) - others;
  self->number = oxo_sql_count(sql, LAST_NUMBER) - others;
  g_byte_array_set_size(self->games, 0);
  g_byte_array_append(self->games, games, (unsigned) sqlite3_column_bytes(sql, GAMES));
  self->unpacked = MUST_RESTART;
}

/* Chooses the game to start at, and leaves the batch out of those that are still to be read. */
static void enter_batch(BatchCursor *self)
{
  OxoRange keys = oxo_query_range(self->query);
  int64_t first_key = (int64_t) (self->query->by_sequence ? self->sequence : self->id);

  if (self->query->newest_first) {
    self->up_to = first_key - 1;
    self->wanted = MIN(self->count, keys.high - first_key) - 1;
  } else {
    self->above = first_key + self->count - 1;
    self->wanted = MAX(0, keys.low + 1 - first_key);
  }
}

static OxoStep next_batch(BatchCursor *self, GError **error)
{
  const OxoQuery *query = self->query;
  const char *text = make_text(query);
  g_autoptr(OxoSql) sql =
      oxo_sql(self->store, text, "xxitssxxs", self->above, self->up_to, wanted_reasons(query),
              query->match, query->tag, query->player, oxo_bound(query->after, 0),
              oxo_bound(query->before, G_MAXINT64), query->rules);
  OxoStep step = oxo_sql_step(self->store, sql, error);

  if (step != OXO_STEP_ROW)
    return step;

  /* This is in the same transaction as the batch, so the match cannot have been swept since. */
  self->match = find_match(self, oxo_sql_count(sql, MATCH), error);
  if (self->match == NULL)
    return OXO_STEP_FAILED;
  copy_batch(self, sql);
  enter_batch(self);
  return OXO_STEP_ROW;
}

/* Whether its moves are on the match's board, and its players among the match's. */
static bool is_sound(const OxoPacked *game, const OxoMatchRow *match)
{
  OxoMove highest = 0;

  for (unsigned i = 0; i < game->n_moves; i++)
    highest = MAX(highest, game->moves[i]);
  return highest < oxo_rules_cells(&match->rules) && MAX(game->x, game->o) < match->n_players;
}

/* A record has a spec only where the name does not say it. */
static const char *spec_of(const OxoPlayerRow *player)
{
  return g_str_equal(player->spec, player->name) ? "" : player->spec;
}

/* False if the batch is damaged. Packed games can only be read forwards, so going backwards starts
 * again each time. */
static bool unpack_wanted(BatchCursor *self, OxoPacked *game)
{
  if (self->unpacked > self->wanted) {
    oxo_unpacker_init(&self->unpacker, self->games->data, self->games->len);
    self->unpacked = 0;
  }
  for (; self->unpacked <= self->wanted; self->unpacked++)
    if (!oxo_unpacker_next(&self->unpacker, game))
      return false;
  return true;
}

static void fill_row(BatchCursor *self, const OxoPacked *game)
{
  const OxoMatchRow *match = self->match;
  uint64_t index = (uint64_t) self->wanted;

  self->cursor.row.record = (OxoRecord){
      .size = sizeof(OxoRecord),
      .status = game->outcome.status,
      .winner = game->outcome.winner,
      .reason = game->outcome.reason,
      .id = self->id + index,
      .sequence = self->sequence + index,
      .x = match->players[game->x].name,
      .o = match->players[game->o].name,
      .x_spec = spec_of(&match->players[game->x]),
      .o_spec = spec_of(&match->players[game->o]),
      .rules = &match->rules,
      .rules_name = match->rules_name,
      .moves = game->moves,
      .times = game->times,
      .marks = game->marks,
      .evaluations = game->evaluations,
      .evaluations_size = game->evaluations_size,
      .n_moves = game->n_moves,
      .opening = game->opening,
      .started = game->started,
      .ended = game->ended,
      .match = match->id,
      .number = self->number + index,
      .seed = oxo_seed_derive(match->seed, self->number + index),
      .tag = match->tag,
      .detail = game->detail != NULL ? game->detail : "",
      .rated = match->rated,
  };
  oxo_record_set_course(&self->cursor.row.record, game->course);
}

static OxoStep next(OxoCursor *cursor, GError **error)
{
  BatchCursor *self = (BatchCursor *) cursor;
  OxoPacked game = {0};
  bool is_read;

  while (self->wanted < 0 || self->wanted >= self->count) {
    OxoStep step = next_batch(self, error);

    if (step != OXO_STEP_ROW)
      return step;
  }
  is_read = unpack_wanted(self, &game);
  if (is_read && MAX(game.x, game.o) >= self->match->n_players && !read_match_again(self, error))
    return OXO_STEP_FAILED;
  if (!is_read || !is_sound(&game, self->match)) {
    oxo_sql_damaged(self->store, "game", self->id + (uint64_t) self->wanted, error);
    return OXO_STEP_FAILED;
  }
  fill_row(self, &game);
  self->wanted += self->query->newest_first ? -1 : 1;
  return OXO_STEP_ROW;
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
  OxoRange keys = oxo_query_range(query);

  memset(self, 0, offsetof(BatchCursor, unpacker));
  self->cursor = (OxoCursor){.next = next, .free = cursor_free, .row.options = ""};
  self->store = store;
  self->query = query;

  /* A batch that starts inside the query's range may end up to a batch's length past it. */
  self->above = keys.low;
  self->up_to = MIN(keys.high, G_MAXINT64 - OXO_BATCH_GAMES) + OXO_BATCH_GAMES;
  if (wanted_reasons(query) == 0)
    self->up_to = 0; /* none can be wanted, so spare SQLite the search */

  self->matches =
      g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, (GDestroyNotify) oxo_match_row_free);
  self->games = g_byte_array_new();
  return &self->cursor;
}
