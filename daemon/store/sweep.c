/* A sweep is many short passes, each of them one transaction. A pass removes a little of the first
 * kind of hidden thing that there is. When none is left, passes give up the database's free pages
 * instead, and at last the files are cut to size. */
#include "store/sweep.h"

#include "store/sql.h"

/* The most that one pass removes. */
#define SOME_BATCHES 32
#define SOME_GAMES 256
#define SOME_PAIRINGS 2000
#define SOME_PAGES 256

/* The file is cut whenever this much is to go, since that takes about a millisecond a MiB. */
#define MAX_UNCUT_PAGES 2000

/* Each of these removes some of one kind of thing, if there is any. */
typedef bool (*Remover)(OxoStore *store, const OxoCounts *passed, GError **error);

static bool remove_games(OxoStore *store, const OxoCounts *passed, GError **error)
{
  return oxo_sql_run(store, error,
                     "DELETE FROM games WHERE id IN (SELECT id FROM games WHERE deleted AND"
                     " ifnull(sequence, 0) <= ? LIMIT ?)",
                     "ti", passed->results, SOME_GAMES);
}

static bool is_being_written(const OxoStore *store, uint64_t first)
{
  for (unsigned i = 0; i < store->importing->len; i++)
    if (g_array_index(store->importing, uint64_t, i) == first)
      return true;
  return false;
}

/* The range that hides its games goes last, once none of them is left. */
static bool remove_import(OxoStore *store, uint64_t first, GError **error)
{
  if (!oxo_sql_run(store, error,
                   "DELETE FROM games WHERE id IN (SELECT id FROM games WHERE id BETWEEN ?1"
                   " AND (SELECT last FROM unfinished_imports WHERE first = ?1) LIMIT ?2)",
                   "ti", first, SOME_GAMES))
    return false;
  if (sqlite3_changes(store->db) > 0)
    return true;
  return oxo_sql_run(store, error, "DELETE FROM unfinished_imports WHERE first = ?", "t", first);
}

static bool remove_abandoned_imports(OxoStore *store, G_GNUC_UNUSED const OxoCounts *passed,
                                     GError **error)
{
  g_autoptr(GArray) firsts = oxo_sql_ids(store, error, "SELECT first FROM unfinished_imports", "");

  if (firsts == NULL)
    return false;
  for (unsigned i = 0; i < firsts->len; i++) {
    uint64_t first = g_array_index(firsts, uint64_t, i);

    if (!is_being_written(store, first))
      return remove_import(store, first, error);
  }
  return true;
}

/* CROSS JOIN and the plus sign make SQLite start from the few matches that are deleted. */
static bool remove_batches(OxoStore *store, const OxoCounts *passed, GError **error)
{
  return oxo_sql_run(store, error,
                     "DELETE FROM batches WHERE sequence IN (SELECT sequence FROM matches"
                     " CROSS JOIN batches ON match = matches.id"
                     " WHERE deleted AND +sequence <= ? LIMIT ?)",
                     "ti", passed->results, SOME_BATCHES);
}

static bool remove_waiting_batches(OxoStore *store, G_GNUC_UNUSED const OxoCounts *passed,
                                   GError **error)
{
  return oxo_sql_run(store, error,
                     "DELETE FROM waiting_batches WHERE rowid IN (SELECT waiting.rowid FROM"
                     " matches CROSS JOIN waiting_batches AS waiting ON match = id"
                     " WHERE deleted LIMIT ?)",
                     "i", SOME_BATCHES);
}

/* A match goes once its games have, and the listeners have heard of its end if it had one. Its
 * pairings can be many, so they go first, some at a time. Its other rows go with it, by cascade. */
static bool remove_match(OxoStore *store, const OxoCounts *passed, GError **error)
{
  uint64_t match; /* 0 if none is ready, and then nothing is deleted */

  if (!oxo_sql_value(store, &match, error,
                     "SELECT id FROM matches WHERE deleted AND ifnull(ending, 0) <= ? AND"
                     " NOT EXISTS (SELECT 1 FROM batches WHERE match = matches.id) LIMIT 1",
                     "t", passed->endings))
    return false;
  if (!oxo_sql_run(store, error,
                   "DELETE FROM pairings WHERE match = ?1 AND (first, second) IN"
                   " (SELECT first, second FROM pairings WHERE match = ?1 LIMIT ?2)",
                   "ti", match, SOME_PAIRINGS))
    return false;
  if (sqlite3_changes(store->db) == SOME_PAIRINGS)
    return true;
  return oxo_sql_run(store, error, "DELETE FROM matches WHERE id = ?", "t", match);
}

typedef struct {
  const OxoCounts *passed;
  bool progressed; /* it found something to do */
} Pass;

static bool give_up_free_pages(OxoStore *store, Pass *pass, GError **error)
{
  uint64_t free_pages;

  if (!oxo_sql_value(store, &free_pages, error, "PRAGMA freelist_count", ""))
    return false;
  pass->progressed = free_pages > 0;
  store->uncut_pages += MIN(free_pages, SOME_PAGES);
  return oxo_sql_run(store, error, "PRAGMA incremental_vacuum(" G_STRINGIFY(SOME_PAGES) ")", "");
}

/* Free pages are given up only when nothing is left to remove, so that no page is moved that is
 * about to go. That needs the least room on a full disk. */
static bool remove_some(OxoStore *store, Pass *pass, GError **error)
{
  static const Remover removers[] = {remove_games, remove_abandoned_imports, remove_batches,
                                     remove_waiting_batches, remove_match};
  int before = sqlite3_total_changes(store->db);

  for (size_t i = 0; i < G_N_ELEMENTS(removers); i++) {
    if (!removers[i](store, pass->passed, error))
      return false;
    pass->progressed = sqlite3_total_changes(store->db) != before;
    if (pass->progressed)
      return true;
  }
  return give_up_free_pages(store, pass, error);
}

static bool write_pass(OxoStore *store, void *pass, GError **error)
{
  bool written;

  if (!oxo_sql_begin(store, error))
    return false;
  written = remove_some(store, pass, error);
  return oxo_sql_end(store, written, error);
}

/* Cuts the files to size, and makes the reserve again. False if it must be called again. */
static bool settle_files(OxoStore *store)
{
  if (store->swept) {
    if (!oxo_checkpoints_shrink(store->checkpoints, true))
      return false;
  }
  oxo_files_keep_reserve(store->files, 0);
  if (store->swept && oxo_files_are_short_of_room(store->files))
    oxo_files_give_room_to_log(store->files); /* or the next sweep might find none */
  store->swept = false;
  store->uncut_pages = 0;
  return true;
}

OxoSweepResult oxo_store_sweep(OxoStore *store, const OxoCounts *passed, GError **error)
{
  Pass pass = {.passed = passed};
  uint64_t held;

  if (oxo_store_must_wait(store))
    return OXO_SWEEP_MORE;
  if (store->uncut_pages >= MAX_UNCUT_PAGES) {
    if (oxo_checkpoints_shrink(store->checkpoints, false))
      store->uncut_pages = 0;
    return OXO_SWEEP_MORE;
  }

  if (!oxo_sql_write_with_reserve(store, write_pass, &pass, error))
    return OXO_SWEEP_FAILED;
  if (pass.progressed) {
    store->swept = true;
    return OXO_SWEEP_MORE;
  }
  if (!settle_files(store))
    return OXO_SWEEP_MORE;

  if (!oxo_sql_value(store, &held, error,
                     "SELECT EXISTS (SELECT 1 FROM games WHERE deleted) OR "
                     "EXISTS (SELECT 1 FROM matches WHERE deleted)",
                     ""))
    return OXO_SWEEP_FAILED;
  return held != 0 ? OXO_SWEEP_HELD : OXO_SWEEP_DONE;
}

bool oxo_store_is_short_of_room(const OxoStore *store)
{
  return oxo_files_are_short_of_room(store->files);
}
