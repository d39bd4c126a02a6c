/* The cursor on the table `games`, where each game outside a match is one row.
 *
 * Each step asks for the first row in the range of keys that is left, copies it, and moves one end
 * of the range up to its key. The statement's text is made to fit the query, with only the
 * conditions that it has, so that SQLite can use the index for one of them. */
#include "store/cursor.h"

#include "records/swap.h"
#include "rules/notation.h"
#include "store/builds.h"

#define STRINGS_CHUNK 512 /* bytes: enough for most rows */

#define SELECT_GAMES                                                                               \
  "SELECT id, sequence, x, o, x_spec, o_spec, x_secret, o_secret, rules, options, seed, rated,"    \
  " tag, status, winner, reason, detail, started, ended, opening, undos, hints, x_left, o_left,"   \
  " moves, times, active, build, marks, turn, evaluations, course FROM games"

/* Its columns. */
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
  BUILD,
  MARKS,
  TURN,
  EVALUATIONS,
  COURSE,
};

typedef struct {
  OxoCursor cursor;
  OxoStore *store;
  const OxoQuery *query;
  const char *text; /* of its statement */
  OxoRange range;   /* still to be read */

  /* What `cursor.row` points to. */
  GStringChunk *strings;
  OxoRules rules;
  OxoMove *moves;
  uint32_t *times;
  uint8_t *marks, *evaluations;
} TableCursor;

static const char *keep(TableCursor *self, OxoSql *sql, int column)
{
  return g_string_chunk_insert(self->strings, oxo_sql_text(sql, column));
}

static const char *keep_unless_null(TableCursor *self, OxoSql *sql, int column)
{
  if (sqlite3_column_type(sql, column) == SQLITE_NULL)
    return NULL;
  return keep(self, sql, column);
}

/* False if the moves do not fit the board. Times are left out unless there is one for each move. */
static bool read_moves(TableCursor *self, OxoSql *sql, OxoRecord *record)
{
  unsigned cells = oxo_rules_cells(&self->rules);
  size_t n = (size_t) sqlite3_column_bytes(sql, MOVES) / sizeof(OxoMove);
  bool timed = n > 0 && (size_t) sqlite3_column_bytes(sql, TIMES) == n * sizeof(uint32_t);

  g_clear_pointer(&self->moves, g_free);
  g_clear_pointer(&self->times, g_free);
  self->moves = g_memdup2(sqlite3_column_blob(sql, MOVES), n * sizeof(OxoMove));
  if (timed)
    self->times = g_memdup2(sqlite3_column_blob(sql, TIMES), n * sizeof(uint32_t));
  record->moves = self->moves;
  record->times = self->times;
  record->n_moves = (uint32_t) n;

  for (size_t i = 0; i < n; i++) {
    self->moves[i] = GUINT16_FROM_LE(self->moves[i]);
    if (timed)
      self->times[i] = GUINT32_FROM_LE(self->times[i]);
    if (self->moves[i] >= cells)
      return false;
  }
  return n <= oxo_rules_max_moves(&self->rules);
}

/* False unless there is a mark for each move, or none. */
static bool read_marks(TableCursor *self, OxoSql *sql, OxoRecord *record)
{
  size_t n = (size_t) sqlite3_column_bytes(sql, MARKS);

  g_free(self->marks);
  self->marks = g_memdup2(sqlite3_column_blob(sql, MARKS), n);
  record->marks = self->marks;
  for (size_t i = 0; i < n; i++)
    if (self->marks[i] != OXO_MARK_X && self->marks[i] != OXO_MARK_O)
      return false;
  return n == 0 || n == record->n_moves;
}

static void read_evaluations(TableCursor *self, OxoSql *sql, OxoRecord *record)
{
  const void *bytes = sqlite3_column_blob(sql, EVALUATIONS);

  record->evaluations_size = (uint32_t) sqlite3_column_bytes(sql, EVALUATIONS);
  g_free(self->evaluations);
  self->evaluations = g_memdup2(bytes, record->evaluations_size);
  record->evaluations = self->evaluations;
}

/* False if the row is damaged. Its id is set even then. */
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
      .rated = oxo_sql_flag(sql, RATED),
  };
  row->options = keep(self, sql, OPTIONS);
  row->active = oxo_sql_flag(sql, ACTIVE);
  row->turn = sqlite3_column_int(sql, TURN);
  row->left[0] = sqlite3_column_int64(sql, X_LEFT);
  row->left[1] = sqlite3_column_int64(sql, O_LEFT);
  row->secrets[0] = keep_unless_null(self, sql, X_SECRET);
  row->secrets[1] = keep_unless_null(self, sql, O_SECRET);

  read_evaluations(self, sql, &row->record);
  oxo_record_set_course(&row->record, oxo_sql_count(sql, COURSE) % OXO_N_COURSES);

  if (!oxo_store_read_rules(row->record.rules_name, oxo_sql_text(sql, BUILD), &self->rules))
    return false;
  if (!read_moves(self, sql, &row->record))
    return false;
  return read_marks(self, sql, &row->record);
}

static OxoStep next(OxoCursor *cursor, GError **error)
{
  TableCursor *self = (TableCursor *) cursor;
  const OxoQuery *query = self->query;
  g_autoptr(OxoSql) sql = NULL;
  OxoStep step;

  if (oxo_range_size(self->range) == 0)
    return OXO_STEP_DONE;
  sql = oxo_sql(self->store, self->text, "xxssiis", self->range.low, self->range.high,
                query->player, query->tag, query->status, query->reason, query->rules);
  step = oxo_sql_step(self->store, sql, error);
  if (step != OXO_STEP_ROW)
    return step;
  if (!read_row(self, sql)) {
    oxo_sql_damaged(self->store, "game", cursor->row.record.id, error);
    return OXO_STEP_FAILED;
  }

  if (query->newest_first)
    self->range.high = oxo_query_key(query, &cursor->row.record);
  else
    self->range.low = oxo_query_key(query, &cursor->row.record);
  return OXO_STEP_ROW;
}

static void cursor_free(OxoCursor *cursor)
{
  TableCursor *self = (TableCursor *) cursor;

  g_string_chunk_free(self->strings);
  g_free(self->moves);
  g_free(self->times);
  g_free(self->marks);
  g_free(self->evaluations);
  g_free(self);
}

/* Its parameters are those that next() binds. There are few such texts, so each is interned, and
 * prepared once. The conditions `tag > ''` and `reason > 0` change no result: they tell SQLite that
 * it may use a partial index. */
static const char *make_text(const OxoQuery *query, OxoMark mark)
{
  const char *key = query->by_sequence ? "sequence" : "id";
  /* A plus sign keeps SQLite from an index that is not in the order of the key. */
  const char *and = query->by_sequence ? " AND +" : " AND ";
  g_autoptr(GString) text = g_string_new(SELECT_GAMES " WHERE ");

  g_string_append_printf(text, "%s > ?1 AND %s < ?2", key, key);
  if (query->player != NULL)
    g_string_append_printf(text, "%s%s = ?3", and, mark == OXO_MARK_X ? "x" : "o");
  if (query->tag != NULL)
    g_string_append_printf(text, "%stag = ?4%s", and, *query->tag != '\0' ? " AND tag > ''" : "");
  if (query->has_status)
    g_string_append_printf(text, "%sstatus = ?5", and);
  if (query->reason != OXO_REASON_NONE)
    g_string_append_printf(text, "%sreason = ?6 AND reason > 0", and);
  if (query->rules != NULL)
    g_string_append_printf(text, "%srules = ?7", and);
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
  self->strings = g_string_chunk_new(STRINGS_CHUNK);
  return &self->cursor;
}
