#include "book.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <sqlite3.h>

#define VERSION 1
#define BUSY_MS 2000

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

typedef struct {
  char *rules, *x, *o;
  Score score;
} Entry;

struct Book {
  sqlite3 *db;
  char *path;
  uint64_t sequence, pending_sequence;
  GArray *pending; /* Entry */
};

static const char schema[] = "BEGIN;"
                             "CREATE TABLE scores (rules TEXT, x TEXT, o TEXT, wins INTEGER NOT "
                             "NULL, losses INTEGER NOT NULL,"
                             "  draws INTEGER NOT NULL, PRIMARY KEY (x, o, rules)) WITHOUT ROWID;"
                             "CREATE INDEX scores_by_o ON scores (o);"
                             "CREATE TABLE progress (sequence INTEGER NOT NULL);"
                             "INSERT INTO progress VALUES (0);"
                             "PRAGMA user_version = " G_STRINGIFY(VERSION) "; COMMIT";

static bool fail(const Book *book, OxoError *error)
{
  return oxo_fail(error, "%s: %s", book->path, sqlite3_errmsg(book->db));
}

static bool run(Book *book, const char *script, OxoError *error)
{
  return sqlite3_exec(book->db, script, NULL, NULL, NULL) == SQLITE_OK || fail(book, error);
}

/* NULL on failure, for which sqlite3_step() returns an error. */
static sqlite3_stmt *prepare(Book *book, const char *text)
{
  sqlite3_stmt *sql = NULL;

  sqlite3_prepare_v2(book->db, text, -1, &sql, NULL);
  return sql;
}

static bool get_number(Book *book, const char *text, uint64_t *number, OxoError *error)
{
  g_autoptr(sqlite3_stmt) sql = prepare(book, text);

  if (sql == NULL || sqlite3_step(sql) != SQLITE_ROW)
    return fail(book, error);
  *number = (uint64_t) sqlite3_column_int64(sql, 0);
  return true;
}

typedef enum {
  BOOK_READY,
  BOOK_FAILED,  /* the file may be sound, and must be left as it is */
  BOOK_DAMAGED, /* SQLite itself finds it broken, or its own tables are gone */
} Opening;

static Opening classify_failure(const Book *book)
{
  int code = sqlite3_errcode(book->db);

  return code == SQLITE_CORRUPT || code == SQLITE_NOTADB ? BOOK_DAMAGED : BOOK_FAILED;
}

/* A plain PRAGMA, since SQLite 3.46 and later read the argument of pragma_quick_check(1) as the
 * name of a table. */
static Opening check_pages(Book *book, OxoError *error)
{
  g_autoptr(sqlite3_stmt) sql = prepare(book, "PRAGMA quick_check(1)");

  if (sql == NULL || sqlite3_step(sql) != SQLITE_ROW) {
    fail(book, error);
    return classify_failure(book);
  }
  if (g_strcmp0((const char *) sqlite3_column_text(sql, 0), "ok") != 0)
    return BOOK_DAMAGED;
  return BOOK_READY;
}

static Opening read_progress(Book *book, OxoError *error)
{
  uint64_t tables, rows;

  if (!get_number(book, "SELECT count(*) FROM sqlite_schema WHERE name IN ('scores', 'progress')",
                  &tables, error))
    return classify_failure(book);
  if (tables != 2)
    return BOOK_DAMAGED;
  if (!get_number(book, "SELECT count(*) FROM progress", &rows, error))
    return classify_failure(book);
  if (rows == 0)
    return BOOK_DAMAGED;
  if (!get_number(book, "SELECT sequence FROM progress", &book->sequence, error))
    return classify_failure(book);
  return BOOK_READY;
}

static Opening connect_db(Book *book, OxoError *error)
{
  uint64_t version;
  Opening opening;

  if (sqlite3_open(book->path, &book->db) != SQLITE_OK) {
    fail(book, error);
    return BOOK_FAILED;
  }
  sqlite3_busy_timeout(book->db, BUSY_MS);
  if (!get_number(book, "PRAGMA user_version", &version, error))
    return classify_failure(book);
  if (version > VERSION) {
    oxo_fail(error, "%s was written by a newer oxod: upgrade oxod", book->path);
    return BOOK_FAILED;
  }

  opening = check_pages(book, error);
  if (opening != BOOK_READY)
    return opening;
  if (!run(book, "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -512",
           error))
    return classify_failure(book);
  if (version < VERSION && !run(book, schema, error))
    return classify_failure(book);
  return read_progress(book, error);
}

/* A database is these three files, which belong together. The main one is moved last. */
static const char *const suffixes[] = {"-wal", "-shm", ""};

static bool is_taken(const char *path)
{
  for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
    g_autofree char *file = g_strconcat(path, suffixes[i], NULL);

    if (g_file_test(file, G_FILE_TEST_EXISTS))
      return true;
  }
  return false;
}

/* To scores.db.damaged, or if that is taken to scores.db.damaged.2, and so on. */
static bool set_aside(Book *book, OxoError *error)
{
  g_autofree char *aside = g_strconcat(book->path, ".damaged", NULL);

  sqlite3_close(g_steal_pointer(&book->db));
  for (unsigned n = 2; is_taken(aside); n++) {
    g_free(aside);
    aside = g_strdup_printf("%s.damaged.%u", book->path, n);
  }
  for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
    g_autofree char *from = g_strconcat(book->path, suffixes[i], NULL);
    g_autofree char *to = g_strconcat(aside, suffixes[i], NULL);

    if (g_rename(from, to) != 0 && errno != ENOENT)
      return oxo_fail(error, "%s is damaged, and cannot be moved aside: %s", from,
                      g_strerror(errno));
  }
  g_message("%s was damaged: it is kept as %s, and is being rebuilt from the stored games",
            book->path, aside);
  return true;
}

static void clear_entry(void *data)
{
  Entry *entry = data;

  g_free(entry->rules);
  g_free(entry->x);
  g_free(entry->o);
}

static Book *book_new(const char *folder)
{
  Book *book = g_new0(Book, 1);

  book->path = g_build_filename(folder, "scores.db", NULL);
  book->pending = g_array_new(FALSE, FALSE, sizeof(Entry));
  g_array_set_clear_func(book->pending, clear_entry);
  return book;
}

Book *book_open(const char *folder, OxoError *error)
{
  g_autoptr(Book) book = book_new(folder);
  Opening opening = connect_db(book, error);

  if (opening == BOOK_DAMAGED && set_aside(book, error))
    opening = connect_db(book, error);
  if (opening != BOOK_READY)
    return NULL;
  book->pending_sequence = book->sequence;
  return g_steal_pointer(&book);
}

Book *book_open_reader(const char *folder, OxoError *error)
{
  g_autoptr(Book) book = book_new(folder);

  if (sqlite3_open_v2(book->path, &book->db, SQLITE_OPEN_READONLY, NULL) != SQLITE_OK) {
    fail(book, error);
    return NULL;
  }
  sqlite3_busy_timeout(book->db, BUSY_MS);
  return g_steal_pointer(&book);
}

void book_close(Book *book)
{
  sqlite3_close(book->db);
  g_array_unref(book->pending);
  g_free(book->path);
  g_free(book);
}

uint64_t book_sequence(const Book *book)
{
  return book->sequence;
}

/* A match's games alternate between two entries, so only the last few are worth a look. */
static Score *find_pending(Book *book, const OxoRecord *record)
{
  GArray *pending = book->pending;

  for (unsigned back = 1; back <= MIN(pending->len, 4); back++) {
    Entry *entry = &g_array_index(pending, Entry, pending->len - back);

    if (g_str_equal(entry->x, record->x) && g_str_equal(entry->o, record->o) &&
        g_str_equal(entry->rules, record->rules_name))
      return &entry->score;
  }
  g_array_append_vals(
      pending,
      &(Entry){g_strdup(record->rules_name), g_strdup(record->x), g_strdup(record->o), {0}}, 1);
  return &g_array_index(pending, Entry, pending->len - 1).score;
}

void book_add(Book *book, const OxoRecord *record)
{
  Score *score;

  book->pending_sequence = record->sequence;
  if (!record->rated || record->status == OXO_STATUS_ABORTED)
    return;
  score = find_pending(book, record);
  score->wins += record->winner == OXO_MARK_X;
  score->losses += record->winner == OXO_MARK_O;
  score->draws += record->winner == OXO_MARK_NONE;
}

static bool write_pending(Book *book, OxoError *error)
{
  g_autoptr(sqlite3_stmt) sql =
      prepare(book, "INSERT INTO scores VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE"
                    " SET wins = wins + ?4, losses = losses + ?5, draws = draws + ?6");
  g_autofree char *progress =
      g_strdup_printf("UPDATE progress SET sequence = %" G_GUINT64_FORMAT, book->pending_sequence);

  for (unsigned i = 0; sql != NULL && i < book->pending->len; i++) {
    const Entry *entry = &g_array_index(book->pending, Entry, i);

    sqlite3_bind_text(sql, 1, entry->rules, -1, SQLITE_STATIC);
    sqlite3_bind_text(sql, 2, entry->x, -1, SQLITE_STATIC);
    sqlite3_bind_text(sql, 3, entry->o, -1, SQLITE_STATIC);
    sqlite3_bind_int64(sql, 4, (int64_t) entry->score.wins);
    sqlite3_bind_int64(sql, 5, (int64_t) entry->score.losses);
    sqlite3_bind_int64(sql, 6, (int64_t) entry->score.draws);
    if (sqlite3_step(sql) != SQLITE_DONE)
      return fail(book, error);
    sqlite3_reset(sql);
  }
  return sql != NULL ? run(book, progress, error) : fail(book, error);
}

/* After a failure the book is closed, which rolls it back. */
bool book_commit(Book *book, bool *changed, OxoError *error)
{
  *changed = book->pending->len > 0;
  if (!run(book, "BEGIN", error) || !write_pending(book, error) || !run(book, "COMMIT", error))
    return false;
  book->sequence = book->pending_sequence;
  g_array_set_size(book->pending, 0);
  return true;
}

bool book_reset(Book *book, OxoError *error)
{
  return run(book, "DELETE FROM scores", error);
}

static Score read_score(sqlite3_stmt *sql, int column)
{
  return (Score){(uint64_t) sqlite3_column_int64(sql, column),
                 (uint64_t) sqlite3_column_int64(sql, column + 1),
                 (uint64_t) sqlite3_column_int64(sql, column + 2)};
}

bool book_has_player(Book *book, const char *player)
{
  g_autoptr(sqlite3_stmt) sql = prepare(book, "SELECT 1 FROM scores WHERE x = ?1 OR o = ?1");

  if (sql == NULL)
    return false;
  sqlite3_bind_text(sql, 1, player, -1, SQLITE_STATIC);
  return sqlite3_step(sql) == SQLITE_ROW;
}

bool book_score(Book *book, const char *player, const char *opponent, const char *rules,
                Score *score, OxoError *error)
{
  g_autoptr(sqlite3_stmt) sql = prepare(book, "SELECT sum(iif(x = ?1, wins, losses)), sum(iif(x = "
                                              "?1, losses, wins)), sum(draws) FROM scores"
                                              " WHERE ((x = ?1 AND o = ifnull(?2, o)) OR (o = ?1 "
                                              "AND x = ifnull(?2, x))) AND ?3 IN ('', rules)");

  if (sql == NULL)
    return fail(book, error);
  sqlite3_bind_text(sql, 1, player, -1, SQLITE_STATIC);
  sqlite3_bind_text(sql, 2, opponent, -1, SQLITE_STATIC);
  sqlite3_bind_text(sql, 3, rules, -1, SQLITE_STATIC);
  if (sqlite3_step(sql) != SQLITE_ROW)
    return fail(book, error);
  *score = read_score(sql, 0);
  return true;
}

bool book_visit(Book *book, const char *rules, BookFunc func, void *data, OxoError *error)
{
  g_autoptr(sqlite3_stmt) sql =
      prepare(book, "SELECT x, o, sum(wins), sum(losses), sum(draws) FROM scores"
                    " WHERE ? IN ('', rules) GROUP BY x, o ORDER BY x, o");
  int result;

  if (sql == NULL)
    return fail(book, error);
  sqlite3_bind_text(sql, 1, rules, -1, SQLITE_STATIC);
  while ((result = sqlite3_step(sql)) == SQLITE_ROW) {
    g_autofree char *x = g_utf8_make_valid((const char *) sqlite3_column_text(sql, 0), -1);
    g_autofree char *o = g_utf8_make_valid((const char *) sqlite3_column_text(sql, 1), -1);
    Score score = read_score(sql, 2);

    func(x, o, &score, data);
  }
  return result == SQLITE_DONE || fail(book, error);
}
