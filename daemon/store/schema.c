/* The tables. A released version is never edited: a change is one more step in `migrations`.
 * Statuses, marks and reasons are the numbers of <oxo/game.h>. A seed is stored as its 64 bits. */
#include "store/schema.h"

#include "base/error.h"
#include "store/sql.h"

#define APPLICATION_ID 0x6f786f64 /* "oxod" */

static const char *const migrations[] = {
    /* Version 1. `counts` has one row, which is an OxoCounts. */
    "CREATE TABLE counts (games INTEGER NOT NULL, results INTEGER NOT NULL,"
    "  matches INTEGER NOT NULL, endings INTEGER NOT NULL);"
    "INSERT INTO counts VALUES (0, 0, 0, 0);"

    /* Games outside matches. `moves` and `times` are little-endian, of 16 and 32 bits; `options`
     * is lines of key=value; an `active` game goes on by itself, and is woken at start-up. */
    "CREATE TABLE games (id INTEGER PRIMARY KEY, sequence INTEGER,"
    "  x TEXT NOT NULL, o TEXT NOT NULL, x_spec TEXT NOT NULL, o_spec TEXT NOT NULL,"
    "  x_secret TEXT, o_secret TEXT, rules TEXT NOT NULL, options TEXT NOT NULL,"
    "  seed INTEGER NOT NULL, rated INTEGER NOT NULL, tag TEXT NOT NULL,"
    "  status INTEGER NOT NULL, winner INTEGER NOT NULL, reason INTEGER NOT NULL,"
    "  detail TEXT NOT NULL, started INTEGER NOT NULL, ended INTEGER NOT NULL,"
    "  opening INTEGER NOT NULL, undos INTEGER NOT NULL, hints INTEGER NOT NULL,"
    "  x_left INTEGER NOT NULL, o_left INTEGER NOT NULL, moves BLOB NOT NULL, times BLOB NOT NULL,"
    "  active INTEGER NOT NULL, deleted INTEGER NOT NULL DEFAULT 0);"
    "CREATE UNIQUE INDEX games_by_sequence ON games (sequence) WHERE sequence IS NOT NULL;"
    "CREATE INDEX games_by_x ON games (x);"
    "CREATE INDEX games_by_o ON games (o);"
    "CREATE INDEX games_by_status ON games (status);"
    "CREATE INDEX games_by_reason ON games (reason) WHERE reason > 0;"
    "CREATE INDEX games_by_tag ON games (tag) WHERE tag > '';"
    "CREATE UNIQUE INDEX games_by_x_secret ON games (x_secret) WHERE x_secret IS NOT NULL;"
    "CREATE UNIQUE INDEX games_by_o_secret ON games (o_secret) WHERE o_secret IS NOT NULL;"
    "CREATE INDEX games_active ON games (id) WHERE active;"
    "CREATE INDEX games_deleted ON games (id) WHERE deleted;"

    /* `sketch` holds the smallest hashes of its games, little-endian, from which the number of
     * distinct games is estimated. `entrants` are its players, by their places from 0. */
    "CREATE TABLE matches (id INTEGER PRIMARY KEY, ending INTEGER UNIQUE, rules TEXT NOT NULL,"
    "  seed INTEGER NOT NULL, rated INTEGER NOT NULL, tag TEXT NOT NULL, state TEXT NOT NULL,"
    "  error TEXT NOT NULL, total INTEGER NOT NULL, played INTEGER NOT NULL,"
    "  started INTEGER NOT NULL, ended INTEGER NOT NULL, sketch BLOB NOT NULL DEFAULT x'',"
    "  deleted INTEGER NOT NULL DEFAULT 0);"
    "CREATE INDEX matches_deleted ON matches (id) WHERE deleted;"
    "CREATE TABLE match_options (match INTEGER PRIMARY KEY REFERENCES matches ON DELETE CASCADE,"
    "  options TEXT NOT NULL);"
    "CREATE TABLE entrants (match INTEGER REFERENCES matches ON DELETE CASCADE, place INTEGER,"
    "  name TEXT NOT NULL, spec TEXT NOT NULL, hash TEXT NOT NULL, bundled INTEGER NOT NULL,"
    "  excluded TEXT NOT NULL, PRIMARY KEY (match, place)) WITHOUT ROWID;"
    "CREATE TABLE pairings (match INTEGER REFERENCES matches ON DELETE CASCADE,"
    "  first INTEGER, second INTEGER, wins, losses, draws, first_forfeits, second_forfeits,"
    "  pairs0, pairs1, pairs2, pairs3, pairs4, PRIMARY KEY (match, first, second)) WITHOUT ROWID;"
    "CREATE TABLE match_reasons (match INTEGER REFERENCES matches ON DELETE CASCADE,"
    "  reason INTEGER, games INTEGER NOT NULL, PRIMARY KEY (match, reason)) WITHOUT ROWID;"
    "CREATE TABLE llr_path (match INTEGER REFERENCES matches ON DELETE CASCADE,"
    "  played INTEGER, llr REAL NOT NULL, PRIMARY KEY (match, played)) WITHOUT ROWID;"

    /* A run of a match's games, as in records/packed.h, with the sequence, id and number of the
     * last, and a bit for each reason among them. */
    "CREATE TABLE batches (sequence INTEGER PRIMARY KEY, id INTEGER NOT NULL,"
    "  match INTEGER NOT NULL, number INTEGER NOT NULL, count INTEGER NOT NULL,"
    "  reasons INTEGER NOT NULL, games BLOB NOT NULL);"
    "CREATE UNIQUE INDEX batches_by_id ON batches (id, match, count, reasons);"
    "CREATE UNIQUE INDEX batches_by_match ON batches (match, id, count, reasons);",

    /* Version 2. */

    /* The games whose ids are in one of these ranges are hidden: their import is not whole. */
    "CREATE TABLE unfinished_imports (first INTEGER PRIMARY KEY, last INTEGER NOT NULL);"

    /* `handed_in` counts the games that AddGames has taken; those past `played` are waiting. An
     * `atomic` match counts none until it has them all. One made `by_name` was given no path.
     * `warnings` is lines of text, and `files` is as in catalogue/data-files.h. */
    "ALTER TABLE matches ADD COLUMN handed_in INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE matches ADD COLUMN atomic INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE matches ADD COLUMN by_name INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE matches ADD COLUMN warnings TEXT NOT NULL DEFAULT '';"
    "CREATE TABLE match_files (match INTEGER PRIMARY KEY REFERENCES matches ON DELETE CASCADE,"
    "  files TEXT NOT NULL);"

    /* Packed games that are handed in and not yet counted, with the number of the last. */
    "CREATE TABLE waiting_batches (match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,"
    "  number INTEGER NOT NULL, games BLOB NOT NULL, UNIQUE (match, number));"

    /* The game plugins that games and matches were played with, by the SHA-256 of their files, and
     * what rules/edition.h needs to know of each rule string. A line game's `build` is empty. */
    "CREATE TABLE builds (build TEXT PRIMARY KEY, code BLOB NOT NULL);"
    "CREATE TABLE editions (build TEXT REFERENCES builds ON DELETE CASCADE, rules TEXT,"
    "  width INTEGER NOT NULL, height INTEGER NOT NULL, k INTEGER NOT NULL,"
    "  block_width INTEGER NOT NULL, block_height INTEGER NOT NULL, max_moves INTEGER NOT NULL,"
    "  PRIMARY KEY (build, rules)) WITHOUT ROWID;"
    "ALTER TABLE matches ADD COLUMN build TEXT NOT NULL DEFAULT '';"
    "ALTER TABLE games ADD COLUMN build TEXT NOT NULL DEFAULT '';"
    "CREATE INDEX games_by_rules ON games (rules);"
    "CREATE INDEX games_by_build ON games (build) WHERE build > '';"

    /* `marks` has a byte for each move, or is empty where the sides simply alternated. `turn` is
     * the side to move in a game that is not over. */
    "ALTER TABLE games ADD COLUMN marks BLOB NOT NULL DEFAULT x'';"
    "ALTER TABLE games ADD COLUMN turn INTEGER NOT NULL DEFAULT 0;"
    "UPDATE games SET turn = 1 + length(moves) / 2 % 2 WHERE status <= 1;"

    /* As in records/evaluations.h. */
    "ALTER TABLE games ADD COLUMN evaluations BLOB NOT NULL DEFAULT x'';"

    /* An OxoCourse of records/swap.h, for a game that was imported with one. */
    "ALTER TABLE games ADD COLUMN course INTEGER NOT NULL DEFAULT 0;"

    /* Sums over a match's games, as in store/matches.h. They lack the games of version 1. */
    "CREATE TABLE efforts (match INTEGER REFERENCES matches ON DELETE CASCADE, place INTEGER,"
    "  moves, time, searches, depth, PRIMARY KEY (match, place)) WITHOUT ROWID;"
    "CREATE TABLE opening_scores (match INTEGER REFERENCES matches ON DELETE CASCADE,"
    "  number INTEGER, moves TEXT NOT NULL, x_wins, o_wins, draws,"
    "  PRIMARY KEY (match, number)) WITHOUT ROWID;"
    "ALTER TABLE pairings ADD COLUMN wins_tilt INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE pairings ADD COLUMN losses_tilt INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE pairings ADD COLUMN draws_tilt INTEGER NOT NULL DEFAULT 0;"

    /* As in store/encounters.h. Some formats keep only those that they planned last. */
    "CREATE TABLE encounters (match INTEGER REFERENCES matches ON DELETE CASCADE, number INTEGER,"
    "  round, first, second, after, games, start, wins, losses, draws,"
    "  PRIMARY KEY (match, number)) WITHOUT ROWID;"

    /* A match is `amended` once a player has entered late or retired. A `league` keeps its plugins
     * when it has finished, and `copy` is as in catalogue/entrant-copies.h. */
    "ALTER TABLE matches ADD COLUMN amended INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE matches ADD COLUMN league INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE entrants ADD COLUMN retired INTEGER NOT NULL DEFAULT 0;"
    "ALTER TABLE entrants ADD COLUMN copy TEXT NOT NULL DEFAULT '';",
};

static bool run_script(OxoStore *store, const char *script, GError **error)
{
  if (sqlite3_exec(store->db, script, NULL, NULL, NULL) != SQLITE_OK)
    return oxo_sql_fail(store, error);
  return true;
}

static bool run_migrations(OxoStore *store, uint64_t from, GError **error)
{
  g_autofree char *stamp = g_strdup_printf("PRAGMA application_id = %d; PRAGMA user_version = %zu",
                                           APPLICATION_ID, G_N_ELEMENTS(migrations));

  for (uint64_t step = from; step < G_N_ELEMENTS(migrations); step++)
    if (!run_script(store, migrations[step], error))
      return false;
  return run_script(store, stamp, error);
}

static bool migrate(OxoStore *store, uint64_t from, GError **error)
{
  bool written;

  if (!oxo_sql_begin(store, error))
    return false;
  written = run_migrations(store, from, error);
  return oxo_sql_end(store, written, error);
}

bool oxo_schema_prepare(OxoStore *store, GError **error)
{
  uint64_t version, owner, tables;

  if (!oxo_sql_value(store, &version, error, "PRAGMA user_version", ""))
    return false;
  if (!oxo_sql_value(store, &owner, error, "PRAGMA application_id", ""))
    return false;
  if (!oxo_sql_value(store, &tables, error, "SELECT count(*) FROM sqlite_schema", ""))
    return false;
  if (tables > 0 && owner != APPLICATION_ID)
    return OXO_THROW(error, STORAGE, "%s is another program's database: move it aside",
                     store->path);
  if (version > G_N_ELEMENTS(migrations))
    return OXO_THROW(error, STORAGE,
                     "%s was written by a newer oxod (schema %" G_GUINT64_FORMAT
                     ", and this one reads up to %zu): upgrade oxod",
                     store->path, version, G_N_ELEMENTS(migrations));

  /* This lets a sweep give space back. It can only be chosen while the database is empty. */
  if (tables == 0) {
    if (!run_script(store, "PRAGMA auto_vacuum = INCREMENTAL", error))
      return false;
  }
  if (!run_script(store,
                  "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                  "PRAGMA journal_size_limit = 8388608; PRAGMA foreign_keys = ON;"
                  "PRAGMA secure_delete = FAST; PRAGMA temp_store = MEMORY",
                  error))
    return false;
  if (version == G_N_ELEMENTS(migrations))
    return true;
  return migrate(store, version, error);
}
