/* Reading from the store. Every test has the same history, in which games at tables and batches of
 * matches' games are mixed, and the order of ending is not that of the ids:
 *
 *   id     sequence  X, O      where              result
 *   1      6         ann, bo   table, tag "club"  X resigned
 *   2      1         bo, cy    table              draw
 *   3, 4   2, 3      ann, dee  match 1, "club"    line, draw
 *   5                cy, ann   table              goes on
 *   6, 7   4, 5      ann, dee  match 1, "club"    crash, line
 *   8, 9   7, 8      bo, cy    match 2            draw, line
 *   10     9         ann, ann  table              line
 *   11     10        cy, bo    table, deleted     line
 *   12, 13 11, 12    ann, cy   match 3, deleted   line, line
 *
 * Match 1 goes on, with a game that has been handed in and waits. Match 3 ended before match 2. */
#include "base/seed.h"
#include "stored.h"

#define WAITING_BYTES "packed"

static void add_finished_game(OxoStore *store, const char *x, const char *o, char letter)
{
  OxoRow game = add_game(store, x, o, "");

  end_game(store, &game, letter);
}

static void hand_in(OxoStore *store, const OxoMatchRow *match)
{
  const OxoBatch batch = {.data = (const uint8_t *) WAITING_BYTES,
                          .size = strlen(WAITING_BYTES),
                          .count = 1,
                          .last_number = match->played + 1};
  g_autoptr(GArray) batches = g_array_new(FALSE, FALSE, sizeof(OxoBatch));

  g_array_append_val(batches, batch);
  g_assert_true(oxo_store_hold_batches(store, match->id, batch.last_number, batches, NULL));
}

static OxoStore *open_history(void)
{
  OxoStore *store = open_store();
  g_autoptr(OxoMatchRow) first = match_of("3x3", "ann dee", "club");
  g_autoptr(OxoMatchRow) second = NULL, third = NULL;
  OxoRow slow = add_game(store, "ann", "bo", "club"), going_on;

  add_finished_game(store, "bo", "cy", 'D');
  g_assert_true(oxo_store_add_match(store, first, "games=8\n", "its files", NULL));
  add_batch(store, first, "XD");
  going_on = add_game(store, "cy", "ann", "");
  going_on.secrets[1] = "ann's secret";
  going_on.active = true;
  g_assert_true(oxo_store_save_game(store, &going_on, NULL));
  add_batch(store, first, "xO");
  hand_in(store, first);
  end_game(store, &slow, 'r');
  second = add_match(store, "bo cy", "");
  add_batch(store, second, "DX");
  add_finished_game(store, "ann", "ann", 'X');
  add_finished_game(store, "cy", "bo", 'X');
  third = add_match(store, "ann cy", "");
  add_batch(store, third, "XX");

  third->state = second->state = OXO_MATCH_FINISHED;
  g_assert_true(oxo_store_save_match(store, third, NULL));
  g_assert_true(oxo_store_save_match(store, second, NULL));
  g_assert_true(oxo_store_delete_game(store, 11, NULL));
  g_assert_true(oxo_store_delete_match(store, third->id, NULL));
  return store;
}

#define WITH_STATUS(name) .has_status = true, .status = OXO_STATUS_##name

static const struct Visit {
  const char *name;
  OxoQuery query;
  const char *ids;
} visits[] = {
    {"table-games-by-default", {0}, "1 2 5 10"},
    {"all-games-by-id", {.any = true}, "1 2 3 4 5 6 7 8 9 10"},
    {"finished-games-by-sequence", {.by_sequence = true}, "2 3 4 6 7 1 8 9 10"},
    {"one-match", {.match = 1}, "3 4 6 7"},
    {"one-match-by-sequence", {.match = 2, .by_sequence = true}, "8 9"},
    {"ids-from-within-one-batch-to-within-another",
     {.any = true, .after = 3, .before = 9},
     "4 5 6 7 8"},
    {"a-single-table-game", {.any = true, .after = 4, .before = 6}, "5"},
    {"a-single-game-of-a-batch", {.any = true, .after = 5, .before = 7}, "6"},
    {"nothing-past-the-last-id", {.any = true, .after = 13}, ""},
    {"sequences-from-within-one-batch-to-within-another",
     {.by_sequence = true, .after_sequence = 2, .last_sequence = 7},
     "4 6 7 1 8"},
    {"ids-in-the-order-of-sequence", {.by_sequence = true, .before = 4}, "2 3 1"},
    {"a-player-s-table-games-once-each", {.player = "ann"}, "1 5 10"},
    {"a-player-s-games-in-matches-too", {.any = true, .player = "ann"}, "1 3 4 5 6 7 10"},
    {"a-player-s-games-by-sequence", {.by_sequence = true, .player = "ann"}, "3 4 6 7 1 10"},
    {"nothing-for-part-of-a-name", {.any = true, .player = "an"}, ""},
    {"a-tag", {.any = true, .tag = "club"}, "1 3 4 6 7"},
    {"the-empty-tag", {.any = true, .tag = ""}, "2 5 8 9 10"},
    {"wins", {.any = true, WITH_STATUS(WON)}, "1 3 6 7 9 10"},
    {"draws", {.any = true, WITH_STATUS(DRAW)}, "2 4 8"},
    {"games-that-go-on", {.any = true, WITH_STATUS(IN_PROGRESS)}, "5"},
    {"nothing-for-the-status-that-is-zero", {.any = true, WITH_STATUS(WAITING)}, ""},
    {"a-common-reason", {.any = true, .reason = OXO_REASON_LINE}, "3 7 9 10"},
    {"a-reason-that-one-batch-has", {.any = true, .reason = OXO_REASON_CRASH}, "6"},
    {"what-meets-two-conditions", {.any = true, .player = "bo", WITH_STATUS(DRAW)}, "2 8"},
    {"nothing-of-a-deleted-match", {.match = 3}, ""},
    {"deleted-games-if-asked", {.any = true, .after = 9, .deleted_too = true}, "10 11 12 13"},
};

static char *reverse_words(const char *text)
{
  g_auto(GStrv) words = g_strsplit(text, " ", -1);
  GString *reversed = g_string_new(NULL);

  for (unsigned i = g_strv_length(words); i > 0; i--)
    g_string_append_printf(reversed, "%s%s", words[i - 1], i > 1 ? " " : "");
  return g_string_free(reversed, FALSE);
}

static void test_a_visit_in_either_direction_finds(const void *data)
{
  const struct Visit *row = data;
  g_autoptr(OxoStore) store = open_history();
  g_autofree char *reversed = reverse_words(row->ids);
  OxoQuery backwards = row->query;

  backwards.newest_first = true;
  assert_found(store, &row->query, row->ids);
  assert_found(store, &backwards, reversed);
}

static bool note_ids_up_to_3(const OxoRow *row, void *ids)
{
  note_id(row, ids);
  return row->record.id != 3;
}

static void test_a_visit_stops_when_it_is_told_to(void)
{
  g_autoptr(OxoStore) store = open_history();
  g_autoptr(GString) ids = g_string_new(NULL);

  g_assert_true(oxo_store_visit(store, &(OxoQuery){.any = true}, note_ids_up_to_3, ids, NULL));
  g_assert_cmpstr(ids->str, ==, "1 2 3");
}

static bool check_game_7(const OxoRow *row, void *ids)
{
  const OxoRecord *record = &row->record;
  g_autofree char *moves = oxo_moves_format(record->rules, record->moves, record->n_moves);

  g_assert_cmpuint(record->sequence, ==, 5);
  g_assert_cmpuint(record->match, ==, 1);
  g_assert_cmpuint(record->number, ==, 4);
  g_assert_cmpuint(record->seed, ==, oxo_seed_derive(MATCH_SEED, 4));
  g_assert_cmpstr(record->x, ==, "dee");
  g_assert_cmpstr(record->o, ==, "ann");
  g_assert_cmpstr(record->x_spec, ==, "bot:dee");
  g_assert_cmpstr(record->o_spec, ==, "bot:ann");
  g_assert_cmpstr(record->rules_name, ==, "3x3,k=3");
  g_assert_cmpstr(record->tag, ==, "club");
  g_assert_cmpstr(record->detail, ==, "");
  g_assert_cmpstr(moves, ==, "b2 a1 c3 b1 a3 c1");
  g_assert_cmpint(record->winner, ==, OXO_MARK_O);
  g_assert_true(record->rated);
  return note_id(row, ids);
}

static void test_a_game_of_a_batch_takes_the_rest_from_its_match(void)
{
  const OxoQuery query = {.any = true, .after = 6, .before = 8};
  g_autoptr(OxoStore) store = open_history();
  g_autoptr(GString) ids = g_string_new(NULL);

  g_assert_true(oxo_store_visit(store, &query, check_game_7, ids, NULL));
  g_assert_cmpstr(ids->str, ==, "7");
}

static void test_a_snapshot_does_not_see_later_writes(void)
{
  const OxoQuery query = {.after = 9};
  g_autoptr(OxoStore) store = open_history();
  g_autoptr(OxoStore) reader = oxo_store_open_reader(store_folder(), NULL);

  g_assert_nonnull(reader);
  if (reader == NULL)
    return;
  g_assert_true(oxo_store_begin_snapshot(reader, NULL));
  assert_found(reader, &query, "10");
  add_game(store, "ann", "bo", "");
  assert_found(reader, &query, "10");
  oxo_store_end_snapshot(reader);
  assert_found(reader, &query, "10 14");
}

/* From here on each function is given no `error`, which it must do without. */

/* Takes `ids`. */
static char *join_ids(GArray *ids)
{
  GString *text;

  if (ids == NULL)
    return NULL;
  text = g_string_new(NULL);
  for (unsigned i = 0; i < ids->len; i++)
    g_string_append_printf(text, "%s%" G_GUINT64_FORMAT, i > 0 ? " " : "",
                           g_array_index(ids, uint64_t, i));
  g_array_unref(ids);
  return g_string_free(text, FALSE);
}

static const struct List {
  const char *name;
  OxoMatchQuery query;
  const char *ids;
} lists[] = {
    {"all-but-the-deleted", {.limit = 9}, "1 2"},
    {"the-newest", {.limit = 1, .newest_first = true}, "2"},
    {"those-after-an-id", {.limit = 9, .after = 1}, "2"},
    {"those-before-an-id", {.limit = 9, .before = 2}, "1"},
    {"a-player-s", {.limit = 9, .player = "cy"}, "2"},
    {"a-tag-s", {.limit = 9, .tag = "club"}, "1"},
    {"those-in-a-state", {.limit = 9, .state = "finished"}, "2"},
};

static void test_a_list_of_matches_has(const void *data)
{
  const struct List *row = data;
  g_autoptr(OxoStore) store = open_history();
  g_autofree char *ids = join_ids(oxo_store_list_matches(store, &row->query, NULL));

  g_assert_cmpstr(ids, ==, row->ids);
}

static void test_a_match_is_loaded(void)
{
  g_autoptr(OxoStore) store = open_history();
  g_autoptr(OxoMatchRow) match = oxo_store_load_match(store, 1, false, NULL);

  g_assert_nonnull(match);
  if (match == NULL)
    return;
  g_assert_cmpint(match->state, ==, OXO_MATCH_RUNNING);
  g_assert_cmpuint(match->seed, ==, MATCH_SEED);
  g_assert_cmpuint(match->played, ==, 4);
  g_assert_cmpuint(match->handed_in, ==, 5);
  g_assert_cmpuint(match->n_players, ==, 2);
  g_assert_cmpstr(match->players[1].name, ==, "dee");
  g_assert_cmpstr(match->players[1].spec, ==, "bot:dee");
  g_assert_cmpstr(match->players[1].hash, ==, "hash-of-dee");
}

static void test_what_is_not_there_is_null(void)
{
  g_autoptr(OxoStore) store = open_history();

  g_assert_null(oxo_store_load_match(store, 4, true, NULL));
  g_assert_null(oxo_store_match_options(store, 4, NULL));
  g_assert_null(oxo_store_first_waiting(store, 2, NULL));
}

static void test_a_match_keeps_its_options_and_files(void)
{
  g_autoptr(OxoStore) store = open_history();
  g_autofree char *options = oxo_store_match_options(store, 1, NULL);
  g_autofree char *files = oxo_store_match_files(store, 1, NULL);
  g_autofree char *no_files = oxo_store_match_files(store, 2, NULL);

  g_assert_cmpstr(options, ==, "games=8\n");
  g_assert_cmpstr(files, ==, "its files");
  g_assert_cmpstr(no_files, ==, "");
}

static void test_a_tally_is_loaded_whole_or_in_parts(void)
{
  static const OxoPairing pairing = {.first = 0, .second = 1, .wins = 2};
  static const uint64_t hash = UINT64_C(0x0102030405060708);
  g_autoptr(OxoStore) store = open_store();
  g_autoptr(OxoMatchRow) match = add_match(store, "ann bo cy", "");
  g_auto(OxoTally) gain = {0}, whole = {0}, parts = {0};

  oxo_tally_init(&gain);
  oxo_tally_init(&whole);
  oxo_tally_init(&parts);
  g_array_append_val(gain.pairings, pairing);
  g_array_append_val(gain.sketch, hash);
  g_assert_true(try_batch(store, match, "XO", &gain, NULL));

  g_assert_true(oxo_store_load_tally(store, match->id, &whole, NULL));
  assert_results(oxo_tally_total(&whole, 0), pairing);
  g_assert_cmpmem(whole.sketch->data, whole.sketch->len * sizeof hash, &hash, sizeof hash);
  g_assert_true(oxo_store_load_sketch(store, match->id, &parts, NULL));
  g_assert_cmpmem(parts.sketch->data, parts.sketch->len * sizeof hash, &hash, sizeof hash);
  g_assert_true(oxo_store_load_pairings(store, match->id, 1, 2, &parts, NULL));
  g_assert_cmpuint(parts.pairings->len, ==, 0);
  g_assert_true(oxo_store_load_pairings(store, match->id, 0, 0, &parts, NULL));
  assert_results(oxo_tally_total(&parts, 0), pairing);
}

static void test_endings_come_in_their_order_deleted_or_not(void)
{
  g_autoptr(OxoStore) store = open_history();
  uint64_t id = G_MAXUINT64;

  g_assert_true(oxo_store_next_ending(store, 0, 2, &id, NULL));
  g_assert_cmpuint(id, ==, 3);
  g_assert_true(oxo_store_next_ending(store, 1, 2, &id, NULL));
  g_assert_cmpuint(id, ==, 2);
  g_assert_true(oxo_store_next_ending(store, 1, 1, &id, NULL));
  g_assert_cmpuint(id, ==, 0);
}

static void test_only_a_match_that_goes_on_needs_its_bots(void)
{
  g_autoptr(OxoStore) store = open_history();
  g_autoptr(GHashTable) hashes = oxo_store_needed_hashes(store, NULL);

  g_assert_nonnull(hashes);
  if (hashes == NULL)
    return;
  g_assert_cmpuint(g_hash_table_size(hashes), ==, 2);
  g_assert_true(g_hash_table_contains(hashes, "hash-of-ann"));
  g_assert_true(g_hash_table_contains(hashes, "hash-of-dee"));
}

static void test_games_that_wait_are_found_with_their_match(void)
{
  g_autoptr(OxoStore) store = open_history();
  g_autofree char *merges = join_ids(oxo_store_unfinished_merges(store, NULL));
  g_autoptr(GBytes) waiting = oxo_store_first_waiting(store, 1, NULL);

  g_assert_cmpstr(merges, ==, "1");
  g_assert_nonnull(waiting);
  if (waiting != NULL)
    g_assert_cmpmem(g_bytes_get_data(waiting, NULL), g_bytes_get_size(waiting), WAITING_BYTES,
                    strlen(WAITING_BYTES));
}

static void test_a_seat_is_found_by_its_secret(void)
{
  g_autoptr(OxoStore) store = open_history();
  uint64_t id = G_MAXUINT64;

  g_assert_true(oxo_store_find_seat(store, "ann's secret", &id, NULL));
  g_assert_cmpuint(id, ==, 5);
  g_assert_true(oxo_store_find_seat(store, "ann's", &id, NULL));
  g_assert_cmpuint(id, ==, 0);
}

static void test_active_games_are_listed(void)
{
  g_autoptr(OxoStore) store = open_history();
  g_autofree char *ids = join_ids(oxo_store_active_games(store, NULL));

  g_assert_cmpstr(ids, ==, "5");
}

int main(int argc, char **argv)
{
  unit_init(&argc, &argv);
  ADD_ROWS("/queries/a-visit-in-either-direction-finds", visits,
           test_a_visit_in_either_direction_finds);
  ADD_ROWS("/queries/a-list-of-matches-has", lists, test_a_list_of_matches_has);
  g_test_add_func("/queries/a-visit-stops-when-it-is-told-to",
                  test_a_visit_stops_when_it_is_told_to);
  g_test_add_func("/queries/a-game-of-a-batch-takes-the-rest-from-its-match",
                  test_a_game_of_a_batch_takes_the_rest_from_its_match);
  g_test_add_func("/queries/a-snapshot-does-not-see-later-writes",
                  test_a_snapshot_does_not_see_later_writes);
  g_test_add_func("/queries/a-match-is-loaded", test_a_match_is_loaded);
  g_test_add_func("/queries/what-is-not-there-is-null", test_what_is_not_there_is_null);
  g_test_add_func("/queries/a-match-keeps-its-options-and-files",
                  test_a_match_keeps_its_options_and_files);
  g_test_add_func("/queries/a-tally-is-loaded-whole-or-in-parts",
                  test_a_tally_is_loaded_whole_or_in_parts);
  g_test_add_func("/queries/endings-come-in-their-order-deleted-or-not",
                  test_endings_come_in_their_order_deleted_or_not);
  g_test_add_func("/queries/only-a-match-that-goes-on-needs-its-bots",
                  test_only_a_match_that_goes_on_needs_its_bots);
  g_test_add_func("/queries/games-that-wait-are-found-with-their-match",
                  test_games_that_wait_are_found_with_their_match);
  g_test_add_func("/queries/a-seat-is-found-by-its-secret", test_a_seat_is_found_by_its_secret);
  g_test_add_func("/queries/active-games-are-listed", test_active_games_are_listed);
  return g_test_run();
}
