#include "store/cursor.h"

#include "rules/notation.h"

enum {
  ID,
  SEQUENCE,
  X,
  O,
  X_SPEC,
  O_SPEC,
  X_SECRET,
  O_SECRET,
  RULES,
  OPTIONS,
  SEED,
  RATED,
  TAG,
  STATUS,
  WINNER,
  REASON,
  DETAIL,
  STARTED,
  ENDED,
  OPENING,
  UNDOS,
  HINTS,
  X_LEFT,
  O_LEFT,
  MOVES,
  TIMES,
  ACTIVE,
};

typedef struct {
  OxoCursor cursor;
  OxoStore *store;
  const OxoQuery *query;
  const char *text;
  OxoRange range;
  GStringChunk *strings;
  OxoRules rules;
  OxoMove *moves;
  uint32_t *times;
} TableCursor;

static const char *keep(TableCursor *self, OxoSql *sql, int column)
{
  return g_string_chunk_insert(self->strings, oxo_sql_text(sql, column));
}

static bool read_moves(TableCursor *self, OxoSql *sql, OxoRecord *record)
{
  size_t n = (size_t) sqlite3_column_bytes(sql, MOVES) / sizeof(OxoMove);
  bool timed = n > 0 && (size_t) sqlite3_column_bytes(sql, TIMES) == n * sizeof(uint32_t);

  g_free(self->moves);
  g_free(self->times);
  record->moves = self->moves = g_memdup2(sqlite3_column_blob(sql, MOVES), n * sizeof(OxoMove));
  record->times = self->times =
      timed ? g_memdup2(sqlite3_column_blob(sql, TIMES), n * sizeof(uint32_t)) : NULL;
  record->n_moves = (uint32_t) n;
  for (size_t i = 0; i < n; i++) {
    self->moves[i] = GUINT16_FROM_LE(self->moves[i]);
    if (timed)
      self->times[i] = GUINT32_FROM_LE(self->times[i]);
    if (self->moves[i] >= oxo_rules_cells(&self->rules))
      return false;
  }
  return n <= oxo_rules_cells(&self->rules);
}

static bool read_row(TableCursor *self, OxoSql *sql)
{
  OxoRow *row = &self->cursor.row;

  g_string_chunk_clear(self->strings);
  row->record = (OxoRecord){
      .size = sizeof(OxoRecord),
      .status = sqlite3_column_int(sql, STATUS),
      .winner = sqlite3_column_int(sql, WINNER),
      .reason = sqlite3_column_int(sql, REASON),
      .id = oxo_sql_count(sql, ID),
      .sequence = oxo_sql_count(sql, SEQUENCE),
      .x = keep(self, sql, X),
      .o = keep(self, sql, O),
      .x_spec = keep(self, sql, X_SPEC),
      .o_spec = keep(self, sql, O_SPEC),
      .rules = &self->rules,
      .rules_name = keep(self, sql, RULES),
      .opening = (uint32_t) oxo_sql_count(sql, OPENING),
      .undos = (uint32_t) oxo_sql_count(sql, UNDOS),
      .hints = (uint32_t) oxo_sql_count(sql, HINTS),
      .started = sqlite3_column_int64(sql, STARTED),
      .ended = sqlite3_column_int64(sql, ENDED),
      .seed = oxo_sql_count(sql, SEED),
      .tag = keep(self, sql, TAG),
      .detail = keep(self, sql, DETAIL),
      .rated = sqlite3_column_int(sql, RATED) != 0,
  };
  row->options = keep(self, sql, OPTIONS);
  row->active = sqlite3_column_int(sql, ACTIVE) != 0;
  for (int side = 0; side < 2; side++) {
    row->left[side] = sqlite3_column_int64(sql, X_LEFT + side);
    row->secrets[side] = sqlite3_column_type(sql, X_SECRET + side) != SQLITE_NULL
                             ? keep(self, sql, X_SECRET + side)
                             : NULL;
  }
  return oxo_rules_parse(row->record.rules_name, &self->rules, NULL) &&
         read_moves(self, sql, &row->record);
}

static bool next(OxoCursor *cursor, GError **error)
{
  TableCursor *self = (TableCursor *) cursor;
  const OxoQuery *query = self->query;
  g_autoptr(OxoSql) sql = NULL;

  if (self->range.high - self->range.low <= 1)
    return false;
  sql = oxo_sql(self->store, self->text, "xxssii", self->range.low, self->range.high, query->player,
                query->tag, query->status, query->reason);
  if (!oxo_sql_row(self->store, sql, error))
    return false;
  if (!read_row(self, sql))
    return oxo_sql_damaged(self->store, "game", cursor->row.record.id, error);
  *(query->newest_first ? &self->range.high : &self->range.low) =
      oxo_query_key(query, &cursor->row.record);
  return true;
}

static void cursor_free(OxoCursor *cursor)
{
  TableCursor *self = (TableCursor *) cursor;

  g_string_chunk_free(self->strings);
  g_free(self->moves);
  g_free(self->times);
  g_free(self);
}

/* There are few such texts, so each is prepared once. */
static const char *make_text(const OxoQuery *query, OxoMark mark)
{
  const char *key = query->by_sequence ? "sequence" : "id";
  /* A plus sign keeps SQLite from an index that is not in the order of the key. */
  const char *and = query->by_sequence ? " AND +" : " AND ";
  g_autoptr(GString) text = g_string_new(
      "SELECT id, sequence, x, o, x_spec, o_spec, x_secret, o_secret, rules, options, seed, rated,"
      " tag, status, winner, reason, detail, started, ended, opening, undos, hints, x_left, o_left,"
      " moves, times, active FROM games WHERE ");

  g_string_append_printf(text, "%s > ?1 AND %s < ?2", key, key);
  if (query->player != NULL)
    g_string_append_printf(text, "%s%s = ?3", and, mark == OXO_MARK_X ? "x" : "o");
  if (query->tag != NULL)
    g_string_append_printf(text, "%stag = ?4%s", and, *query->tag != '\0' ? " AND tag > ''" : "");
  if (query->has_status)
    g_string_append_printf(text, "%sstatus = ?5", and);
  if (query->reason != OXO_REASON_NONE)
    g_string_append_printf(text, "%sreason = ?6 AND reason > 0", and);
  if (!query->by_sequence) /* an imported game has no sequence */
    g_string_append(text, " AND NOT EXISTS (SELECT 1 FROM unfinished_imports"
                          " WHERE games.id BETWEEN first AND last)");
  g_string_append_printf(text, "%s ORDER BY %s %s LIMIT 1",
                         query->deleted_too ? "" : " AND NOT deleted", key,
                         query->newest_first ? "DESC" : "ASC");
  return g_intern_string(text->str);
}

OxoCursor *oxo_table_cursor_new(OxoStore *store, const OxoQuery *query, OxoMark mark)
{
  TableCursor *self = g_new0(TableCursor, 1);

  self->cursor = (OxoCursor){.next = next, .free = cursor_free};
  self->store = store;
  self->query = query;
  self->text = make_text(query, mark);
  self->range = oxo_query_range(query);
  self->strings = g_string_chunk_new(512);
  return &self->cursor;
}
