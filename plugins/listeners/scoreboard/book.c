/* The book keeps totals, not games. The table `scores` has a row for each X, O and set of rules,
 * with X's wins, losses and draws, so it grows with the pairs that have met. A player's score is
 * the sum of its rows as X and, with wins and losses swapped, as O. The sides are kept apart
 * because the ratings allow for the worth of the first move.
 *
 * The table `progress` has one row: the sequence of the last result that was seen, counted or not.
 * Results gather in memory, and one transaction adds them to `scores` and moves `progress` on. So
 * the two always agree, and the listener, which resumes after that sequence, counts each game
 * exactly once. That is so after a power cut too: it may take the last transactions, but whole, and
 * their games are then given again. */
#include "book.h"

#include "database.h"

/* A match's games alternate between two entries, so only the last few are worth a look. A miss
 * only makes a second entry for the same row. */
#define RECENT_ENTRIES 4

/* What is to be added to a row. */
typedef struct {
  char *rules, *x, *o;
  Score score;
} Entry;

struct Book {
  Database db;
  uint64_t sequence;         /* of the last result that was committed */
  uint64_t pending_sequence; /* of the last that was added */
  GArray *pending;           /* Entry */
};

static void clear_entry(void *data)
{
  Entry *entry = data;

  g_free(entry->rules);
  g_free(entry->x);
  g_free(entry->o);
}

static Book *book_new(void)
{
  Book *book = g_new0(Book, 1);

  book->pending = g_array_new(FALSE, FALSE, sizeof(Entry));
  g_array_set_clear_func(book->pending, clear_entry);
  return book;
}

Book *book_open(const char *folder, OxoError *error)
{
  g_autoptr(Book) book = book_new();

  if (!database_open(&book->db, folder, &book->sequence, error))
    return NULL;
  book->pending_sequence = book->sequence;
  return g_steal_pointer(&book);
}

Book *book_open_reader(const char *folder, OxoError *error)
{
  g_autoptr(Book) book = book_new();

  if (!database_open_reader(&book->db, folder, error))
    return NULL;
  return g_steal_pointer(&book);
}

void book_close(Book *book)
{
  database_close(&book->db);
  g_array_unref(book->pending);
  g_free(book);
}

uint64_t book_sequence(const Book *book)
{
  return book->sequence;
}

/* A pending entry for the record's row, which is made if need be. */
static Entry *entry_for(Book *book, const OxoRecord *record)
{
  GArray *pending = book->pending;
  Entry fresh;

  for (unsigned back = 1; back <= MIN(pending->len, RECENT_ENTRIES); back++) {
    Entry *entry = &g_array_index(pending, Entry, pending->len - back);

    if (g_str_equal(entry->x, record->x) && g_str_equal(entry->o, record->o) &&
        g_str_equal(entry->rules, record->rules_name))
      return entry;
  }
  fresh = (Entry){
      .rules = g_strdup(record->rules_name), .x = g_strdup(record->x), .o = g_strdup(record->o)};
  g_array_append_val(pending, fresh);
  return &g_array_index(pending, Entry, pending->len - 1);
}

void book_add(Book *book, const OxoRecord *record)
{
  Entry *entry;

  book->pending_sequence = record->sequence;
  if (!record->rated || record->status == OXO_STATUS_ABORTED)
    return;
  entry = entry_for(book, record);
  entry->score.wins += record->winner == OXO_MARK_X;
  entry->score.losses += record->winner == OXO_MARK_O;
  entry->score.draws += record->winner == OXO_MARK_NONE;
}

static bool write_pending(Book *book, OxoError *error)
{
  enum {
    PARAM_RULES = 1,
    PARAM_X,
    PARAM_O,
    PARAM_WINS,
    PARAM_LOSSES,
    PARAM_DRAWS
  };
  g_autoptr(sqlite3_stmt) sql = database_prepare(
      &book->db, "INSERT INTO scores VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE"
                 " SET wins = wins + ?4, losses = losses + ?5, draws = draws + ?6");

  if (sql == NULL)
    return database_fail(&book->db, error);
  for (unsigned i = 0; i < book->pending->len; i++) {
    const Entry *entry = &g_array_index(book->pending, Entry, i);

    sqlite3_bind_text(sql, PARAM_RULES, entry->rules, -1, SQLITE_STATIC);
    sqlite3_bind_text(sql, PARAM_X, entry->x, -1, SQLITE_STATIC);
    sqlite3_bind_text(sql, PARAM_O, entry->o, -1, SQLITE_STATIC);
    sqlite3_bind_int64(sql, PARAM_WINS, (int64_t) entry->score.wins);
    sqlite3_bind_int64(sql, PARAM_LOSSES, (int64_t) entry->score.losses);
    sqlite3_bind_int64(sql, PARAM_DRAWS, (int64_t) entry->score.draws);
    if (sqlite3_step(sql) != SQLITE_DONE)
      return database_fail(&book->db, error);
    sqlite3_reset(sql);
  }
  return true;
}

static bool write_progress(Book *book, OxoError *error)
{
  g_autofree char *update =
      g_strdup_printf("UPDATE progress SET sequence = %" G_GUINT64_FORMAT, book->pending_sequence);

  return database_run(&book->db, update, error);
}

bool book_commit(Book *book, bool *changed, OxoError *error)
{
  *changed = book->pending->len > 0;
  if (!database_run(&book->db, "BEGIN", error))
    return false;
  if (!write_pending(book, error))
    return false;
  if (!write_progress(book, error))
    return false;
  if (!database_run(&book->db, "COMMIT", error))
    return false;
  book->sequence = book->pending_sequence;
  g_array_set_size(book->pending, 0);
  return true;
}

bool book_reset(Book *book, OxoError *error)
{
  return database_run(&book->db, "DELETE FROM scores", error);
}

/* From three columns in a row. */
static Score read_score(sqlite3_stmt *sql, int first_column)
{
  return (Score){.wins = (uint64_t) sqlite3_column_int64(sql, first_column),
                 .losses = (uint64_t) sqlite3_column_int64(sql, first_column + 1),
                 .draws = (uint64_t) sqlite3_column_int64(sql, first_column + 2)};
}

/* Names go out on the bus, which takes only UTF-8, whatever has been done to the file. */
static char *read_name(sqlite3_stmt *sql, int column)
{
  return g_utf8_make_valid((const char *) sqlite3_column_text(sql, column), -1);
}

bool book_has_player(Book *book, const char *player)
{
  g_autoptr(sqlite3_stmt) sql =
      database_prepare(&book->db, "SELECT 1 FROM scores WHERE x = ?1 OR o = ?1");

  if (sql == NULL)
    return false;
  sqlite3_bind_text(sql, 1, player, -1, SQLITE_STATIC);
  return sqlite3_step(sql) == SQLITE_ROW;
}

bool book_score(Book *book, const char *player, const char *opponent, const char *rules,
                Score *score, OxoError *error)
{
  enum {
    PARAM_PLAYER = 1,
    PARAM_OPPONENT,
    PARAM_RULES
  };
  g_autoptr(sqlite3_stmt) sql = database_prepare(
      &book->db, "SELECT sum(iif(x = ?1, wins, losses)), sum(iif(x = ?1, losses, wins)), sum(draws)"
                 " FROM scores"
                 " WHERE ((x = ?1 AND o = ifnull(?2, o)) OR (o = ?1 AND x = ifnull(?2, x)))"
                 " AND ?3 IN ('', rules)");

  if (sql == NULL)
    return database_fail(&book->db, error);
  sqlite3_bind_text(sql, PARAM_PLAYER, player, -1, SQLITE_STATIC);
  sqlite3_bind_text(sql, PARAM_OPPONENT, opponent, -1, SQLITE_STATIC);
  sqlite3_bind_text(sql, PARAM_RULES, rules, -1, SQLITE_STATIC);
  if (sqlite3_step(sql) != SQLITE_ROW)
    return database_fail(&book->db, error);
  *score = read_score(sql, 0);
  return true;
}

bool book_visit(Book *book, const char *rules, BookFunc func, void *data, OxoError *error)
{
  enum {
    COLUMN_X,
    COLUMN_O,
    COLUMN_SCORE
  };
  g_autoptr(sqlite3_stmt) sql =
      database_prepare(&book->db, "SELECT x, o, sum(wins), sum(losses), sum(draws) FROM scores"
                                  " WHERE ? IN ('', rules) GROUP BY x, o ORDER BY x, o");
  int result;

  if (sql == NULL)
    return database_fail(&book->db, error);
  sqlite3_bind_text(sql, 1, rules, -1, SQLITE_STATIC);
  for (result = sqlite3_step(sql); result == SQLITE_ROW; result = sqlite3_step(sql)) {
    g_autofree char *x = read_name(sql, COLUMN_X);
    g_autofree char *o = read_name(sql, COLUMN_O);
    Score score = read_score(sql, COLUMN_SCORE);

    func(x, o, &score, data);
  }
  if (result != SQLITE_DONE)
    return database_fail(&book->db, error);
  return true;
}
