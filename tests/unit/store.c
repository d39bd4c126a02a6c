/* Writing to the store: the numbers that it gives out, what it keeps, and what it removes. */
#include "store/sweep.h"
#include "stored.h"

#define SWEEP_PATIENCE (60 * G_USEC_PER_SEC)

static const OxoCounts all_passed = {.results = G_MAXINT64, .endings = G_MAXINT64};
static const OxoQuery visible = {.any = true}, kept = {.any = true, .deleted_too = true};

/* Sweeps until there is no more to do. Between steps it waits for the thread of checkpoints. */
static OxoSweepResult sweep(OxoStore *store, const OxoCounts *passed)
{
  int64_t deadline = g_get_monotonic_time() + SWEEP_PATIENCE;
  g_autoptr(GError) error = NULL;
  OxoSweepResult result = oxo_store_sweep(store, passed, &error);

  while (result == OXO_SWEEP_MORE && g_get_monotonic_time() < deadline) {
    g_usleep(G_TIME_SPAN_MILLISECOND);
    result = oxo_store_sweep(store, passed, &error);
  }
  g_assert_no_error(error);
  return result;
}

static void end_match(OxoStore *store, OxoMatchRow *match)
{
  match->state = OXO_MATCH_FINISHED;
  g_assert_true(oxo_store_save_match(store, match, NULL));
}

static bool has_match(OxoStore *store, uint64_t id, bool deleted_too)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(OxoMatchRow) match = oxo_store_load_match(store, id, deleted_too, &error);

  if (match == NULL)
    g_assert_error(error, OXO_ERROR, OXO_ERROR_UNKNOWN_OBJECT);
  return match != NULL;
}

static void test_a_game_gets_its_sequence_once_when_it_ends(void)
{
  g_autoptr(OxoStore) store = open_store();
  OxoRow first = add_game(store, "a", "b", ""), second = add_game(store, "a", "b", "");

  g_assert_true(oxo_store_save_game(store, &first, NULL));
  g_assert_cmpuint(first.record.sequence, ==, 0);
  end_game(store, &second, 'X');
  end_game(store, &first, 'X');
  g_assert_true(oxo_store_save_game(store, &second, NULL));
  g_assert_cmpuint(second.record.sequence, ==, 1);
  g_assert_cmpuint(first.record.sequence, ==, 2);
  g_assert_cmpuint(oxo_store_counts(store).results, ==, 2);
}

/* Fills an empty store with ids 1 to 3, sequences 1 to 3, match 1 and ending 1, and empties it. */
static void use_first_numbers(void)
{
  g_autoptr(OxoStore) store = open_store();
  g_autoptr(OxoMatchRow) match = add_match(store, "a b", "");
  OxoRow game = add_game(store, "a", "b", "");

  end_game(store, &game, 'X');
  add_batch(store, match, "XO");
  end_match(store, match);
  g_assert_true(oxo_store_delete_game(store, game.record.id, NULL));
  g_assert_true(oxo_store_delete_match(store, match->id, NULL));
  g_assert_cmpint(sweep(store, &all_passed), ==, OXO_SWEEP_DONE);
}

static void test_no_number_is_given_again_after_a_sweep_and_a_restart(void)
{
  g_autoptr(OxoStore) store = NULL;
  g_autoptr(OxoMatchRow) match = NULL;
  OxoRow game;

  use_first_numbers();
  store = open_store();
  game = add_game(store, "a", "b", "");
  end_game(store, &game, 'X');
  match = add_match(store, "a b", "");
  end_match(store, match);
  g_assert_cmpuint(game.record.id, ==, 4);
  g_assert_cmpuint(game.record.sequence, ==, 4);
  g_assert_cmpuint(match->id, ==, 2);
  g_assert_cmpuint(match->ending, ==, 2);
}

/* No two members are alike, so that none can be read from another's column. */
static const OxoRow full_row = {
    .record = {.status = OXO_STATUS_WON,
               .winner = OXO_MARK_X,
               .reason = OXO_REASON_CRASH,
               .x = "ann",
               .o = "bot:b\303\251",
               .x_spec = "x's spec",
               .o_spec = "o's spec",
               .rules_name = "20x19,k=5",
               .moves = (const OxoMove[]){379, 0, 256},
               .times = (const uint32_t[]){0, 70000, G_MAXUINT32},
               .n_moves = 3,
               .opening = 2,
               .undos = 5,
               .hints = 6,
               .started = INT64_C(1700000000000000),
               .ended = INT64_C(1700000000000007),
               .seed = G_MAXUINT64 - 8,
               .tag = "club",
               .detail = "it\nfell",
               .rated = true},
    .options = "margin=3\n",
    .secrets = {"x's secret", NULL},
    .left = {10, 11},
    .active = true,
};

static bool check_full_row(const OxoRow *row, void *n_found)
{
  const OxoRecord *found = &row->record, *wanted = &full_row.record;

  ++*(unsigned *) n_found;
  g_assert_cmpint(found->status, ==, wanted->status);
  g_assert_cmpint(found->winner, ==, wanted->winner);
  g_assert_cmpint(found->reason, ==, wanted->reason);
  g_assert_cmpstr(found->x, ==, wanted->x);
  g_assert_cmpstr(found->o, ==, wanted->o);
  g_assert_cmpstr(found->x_spec, ==, wanted->x_spec);
  g_assert_cmpstr(found->o_spec, ==, wanted->o_spec);
  g_assert_cmpstr(found->rules_name, ==, wanted->rules_name);
  g_assert_cmpuint(found->rules->columns, ==, 20);
  g_assert_cmpmem(found->moves, found->n_moves * sizeof(OxoMove), wanted->moves,
                  wanted->n_moves * sizeof(OxoMove));
  g_assert_cmpmem(found->times, found->n_moves * sizeof(uint32_t), wanted->times,
                  wanted->n_moves * sizeof(uint32_t));
  g_assert_cmpuint(found->opening, ==, wanted->opening);
  g_assert_cmpuint(found->undos, ==, wanted->undos);
  g_assert_cmpuint(found->hints, ==, wanted->hints);
  g_assert_cmpint(found->started, ==, wanted->started);
  g_assert_cmpint(found->ended, ==, wanted->ended);
  g_assert_cmpuint(found->seed, ==, wanted->seed);
  g_assert_cmpstr(found->tag, ==, wanted->tag);
  g_assert_cmpstr(found->detail, ==, wanted->detail);
  g_assert_true(found->rated);
  g_assert_cmpstr(row->options, ==, full_row.options);
  g_assert_cmpstr(row->secrets[0], ==, full_row.secrets[0]);
  g_assert_cmpstr(row->secrets[1], ==, NULL);
  g_assert_cmpint(row->left[0], ==, full_row.left[0]);
  g_assert_cmpint(row->left[1], ==, full_row.left[1]);
  g_assert_true(row->active);
  return true;
}

/* It is added as an empty game with what never changes, and gains the rest by being saved. */
static void test_a_game_comes_back_with_every_member(void)
{
  g_autoptr(OxoStore) store = open_store();
  OxoRow start = row_of("", "", full_row.record.tag), end = full_row;
  unsigned n_found = 0;

  start.record.x_spec = end.record.x_spec;
  start.record.o_spec = end.record.o_spec;
  start.record.rules_name = end.record.rules_name;
  start.record.started = end.record.started;
  start.record.seed = end.record.seed;
  start.record.rated = end.record.rated;
  start.options = end.options;
  g_assert_true(oxo_store_add_game(store, &start, NULL));
  end.record.id = start.record.id;
  g_assert_true(oxo_store_save_game(store, &end, NULL));
  g_assert_true(oxo_store_visit(store, &visible, check_full_row, &n_found, NULL));
  g_assert_cmpuint(n_found, ==, 1);
}

/* Writes two more games. */
static GArray *grow_import(OxoStore *store, GArray *ranges)
{
  OxoRecord records[] = {row_of("a", "b", "").record, row_of("a", "b", "").record};
  uint64_t first = 0;

  g_assert_true(oxo_store_grow_import(store, ranges, 2, &first, NULL));
  records[0].id = first;
  records[1].id = first + 1;
  g_assert_true(oxo_store_add_imported(store, records, 2, NULL));
  return ranges;
}

static GArray *start_import(OxoStore *store)
{
  return grow_import(store, g_array_new(FALSE, FALSE, sizeof(OxoIdRange)));
}

static void test_an_import_is_hidden_until_it_is_finished(void)
{
  g_autoptr(OxoStore) store = open_store();
  g_autoptr(GArray) ranges = start_import(store);

  grow_import(store, ranges);
  add_game(store, "a", "b", "");
  grow_import(store, ranges);
  g_assert_cmpuint(ranges->len, ==, 2);
  assert_found(store, &kept, "5");
  g_assert_true(oxo_store_finish_import(store, ranges, NULL));
  assert_found(store, &visible, "1 2 3 4 5 6 7");
}

static void test_a_query_can_stop_before_an_unfinished_import(void)
{
  g_autoptr(OxoStore) store = open_store();
  OxoQuery from_the_start = {0}, past_it = {.after = 3};

  add_game(store, "a", "b", "");
  g_array_unref(start_import(store));
  add_game(store, "a", "b", "");
  g_assert_true(oxo_store_stop_before_imports(store, &from_the_start, NULL));
  assert_found(store, &from_the_start, "1");
  g_assert_true(oxo_store_stop_before_imports(store, &past_it, NULL));
  assert_found(store, &past_it, "4");
}

/* Finishing both afterwards shows which games are still there. */
static void test_a_sweep_removes_only_the_import_that_was_abandoned(void)
{
  g_autoptr(OxoStore) store = open_store();
  g_autoptr(GArray) going_on = start_import(store), abandoned = start_import(store);

  oxo_store_abandon_import(store, abandoned);
  g_assert_cmpint(sweep(store, &all_passed), ==, OXO_SWEEP_DONE);
  g_assert_true(oxo_store_finish_import(store, going_on, NULL));
  g_assert_true(oxo_store_finish_import(store, abandoned, NULL));
  assert_found(store, &kept, "1 2");
}

static void test_a_deleted_game_is_swept_only_once_listeners_have_passed_it(void)
{
  g_autoptr(OxoStore) store = open_store();

  for (uint64_t id = 1; id <= 3; id++) {
    OxoRow game = add_game(store, "a", "b", "");

    end_game(store, &game, 'X');
  }
  g_assert_true(oxo_store_delete_game(store, 2, NULL));
  g_assert_true(oxo_store_delete_game(store, 3, NULL));
  assert_found(store, &visible, "1");
  g_assert_cmpint(sweep(store, &(OxoCounts){.results = 2}), ==, OXO_SWEEP_HELD);
  assert_found(store, &kept, "1 3");
  g_assert_cmpint(sweep(store, &(OxoCounts){.results = 3}), ==, OXO_SWEEP_DONE);
  assert_found(store, &kept, "1");
}

static void test_a_deleted_game_with_no_result_waits_for_no_listener(void)
{
  g_autoptr(OxoStore) store = open_store();

  add_game(store, "a", "b", "");
  g_assert_true(oxo_store_delete_game(store, 1, NULL));
  g_assert_cmpint(sweep(store, &(OxoCounts){0}), ==, OXO_SWEEP_DONE);
  assert_found(store, &kept, "");
}

static void test_a_deleted_batch_is_swept_only_once_listeners_have_passed_all_of_it(void)
{
  g_autoptr(OxoStore) store = open_store();
  g_autoptr(OxoMatchRow) match = add_match(store, "a b", "");

  add_batch(store, match, "XO");
  add_batch(store, match, "XO");
  g_assert_true(oxo_store_delete_match(store, match->id, NULL));
  assert_found(store, &visible, "");
  g_assert_cmpint(sweep(store, &(OxoCounts){.results = 3}), ==, OXO_SWEEP_HELD);
  assert_found(store, &kept, "3 4");
}

static void test_a_deleted_match_is_swept_only_once_listeners_have_passed_its_ending(void)
{
  g_autoptr(OxoStore) store = open_store();
  g_autoptr(OxoMatchRow) match = add_match(store, "a b", "");

  end_match(store, match);
  g_assert_true(oxo_store_delete_match(store, match->id, NULL));
  g_assert_false(has_match(store, match->id, false));
  g_assert_cmpint(sweep(store, &(OxoCounts){0}), ==, OXO_SWEEP_HELD);
  g_assert_true(has_match(store, match->id, true));
  g_assert_cmpint(sweep(store, &(OxoCounts){.endings = 1}), ==, OXO_SWEEP_DONE);
  g_assert_false(has_match(store, match->id, true));
}

/* Of three players, the middle one is the second of one pairing and the first of another. */
static const OxoPairing pairings[] = {
    {0, 1, .wins = 1, .losses = 2, .draws = 3, .forfeits = {4, 5}, .penta = {1, 2, 3, 4, 5}},
    {1, 2, .wins = 60, .losses = 70, .draws = 80, .forfeits = {10, 20}, .penta = {10, 0, 0, 30, 0}},
};

static void init_gain(OxoTally *gain)
{
  oxo_tally_init(gain);
  g_array_append_vals(gain->pairings, pairings, G_N_ELEMENTS(pairings));
  gain->reasons[OXO_REASON_LINE] = 2;
}

static const struct Total {
  const char *name;
  unsigned place;
  OxoPairing wanted;
} totals[] = {
    {"as-the-first-of-a-pairing",
     0,
     {.wins = 1, .losses = 2, .draws = 3, .forfeits = {4, 5}, .penta = {1, 2, 3, 4, 5}}},
    {"mirrored-as-the-second",
     2,
     {.wins = 70, .losses = 60, .draws = 80, .forfeits = {20, 10}, .penta = {0, 30, 0, 0, 10}}},
    {"from-both-sides",
     1,
     {.wins = 62, .losses = 71, .draws = 83, .forfeits = {15, 24}, .penta = {15, 4, 3, 32, 1}}},
    {"as-nothing-with-no-games", 3, {0}},
};

static void test_a_total_is_counted(const void *data)
{
  const struct Total *row = data;
  g_auto(OxoTally) tally = {0};

  init_gain(&tally);
  assert_results(oxo_tally_total(&tally, row->place), row->wanted);
}

static void test_each_batch_adds_its_gain_to_the_tallies(void)
{
  static const OxoPairing twice = {
      .wins = 2, .losses = 4, .draws = 6, .forfeits = {8, 10}, .penta = {2, 4, 6, 8, 10}};
  g_autoptr(OxoStore) store = open_store();
  g_autoptr(OxoMatchRow) match = add_match(store, "a b c", "");
  g_auto(OxoTally) gain = {0}, tally = {0};

  init_gain(&gain);
  g_assert_true(try_batch(store, match, "XO", &gain, NULL));
  g_assert_true(try_batch(store, match, "XO", &gain, NULL));
  load_tally(store, match->id, &tally);
  g_assert_cmpuint(tally.pairings->len, ==, 2);
  assert_results(oxo_tally_total(&tally, 0), twice);
  g_assert_cmpuint(tally.reasons[OXO_REASON_LINE], ==, 4);
}

static void count_commit(void *n_commits)
{
  ++*(unsigned *) n_commits;
}

/* A path cannot have two points at one game, and those are written after the games and tallies. */
static void test_a_failed_batch_changes_nothing(void)
{
  static const OxoLlrPoint path[] = {{.played = 2}, {.played = 2}};
  g_autoptr(OxoStore) store = open_store();
  g_autoptr(OxoMatchRow) match = add_match(store, "a b c", "");
  g_auto(OxoTally) gain = {0}, tally = {0};
  g_autoptr(GError) error = NULL;
  unsigned n_commits = 0;

  init_gain(&gain);
  g_array_append_vals(gain.path, path, G_N_ELEMENTS(path));
  oxo_store_on_commit(store, count_commit, &n_commits);
  g_assert_false(try_batch(store, match, "XO", &gain, &error));
  g_assert_error(error, OXO_ERROR, OXO_ERROR_STORAGE);
  g_assert_cmpuint(n_commits, ==, 0);
  g_assert_cmpuint(oxo_store_counts(store).results, ==, 0);
  load_tally(store, match->id, &tally);
  g_assert_cmpuint(tally.pairings->len, ==, 0);
  g_assert_cmpuint(tally.reasons[OXO_REASON_LINE], ==, 0);

  add_game(store, "a", "b", "");
  assert_found(store, &kept, "1");
  g_assert_cmpuint(n_commits, ==, 1);
}

/* Two seats cannot have one secret, and that is written after the rest. */
static void test_a_failed_save_changes_nothing(void)
{
  g_autoptr(OxoStore) store = open_store();
  OxoRow first = add_game(store, "a", "b", ""), second = add_game(store, "a", "b", "");
  g_autoptr(GError) error = NULL;
  g_autoptr(GArray) active = NULL;

  first.secrets[0] = second.secrets[0] = "secret";
  g_assert_true(oxo_store_save_game(store, &first, NULL));
  second.active = true;
  second.record.status = OXO_STATUS_ABORTED;
  g_assert_false(oxo_store_save_game(store, &second, &error));
  g_assert_error(error, OXO_ERROR, OXO_ERROR_STORAGE);
  g_assert_cmpuint(oxo_store_counts(store).results, ==, 0);
  assert_found(store, &(OxoQuery){.by_sequence = true}, "");
  active = oxo_store_active_games(store, NULL);
  g_assert_nonnull(active);
  if (active != NULL)
    g_assert_cmpuint(active->len, ==, 0);
}

int main(int argc, char **argv)
{
  unit_init(&argc, &argv);
  g_test_add_func("/store/a-game-gets-its-sequence-once-when-it-ends",
                  test_a_game_gets_its_sequence_once_when_it_ends);
  g_test_add_func("/store/no-number-is-given-again-after-a-sweep-and-a-restart",
                  test_no_number_is_given_again_after_a_sweep_and_a_restart);
  g_test_add_func("/store/a-game-comes-back-with-every-member",
                  test_a_game_comes_back_with_every_member);
  g_test_add_func("/store/an-import-is-hidden-until-it-is-finished",
                  test_an_import_is_hidden_until_it_is_finished);
  g_test_add_func("/store/a-query-can-stop-before-an-unfinished-import",
                  test_a_query_can_stop_before_an_unfinished_import);
  g_test_add_func("/store/a-sweep-removes-only-the-import-that-was-abandoned",
                  test_a_sweep_removes_only_the_import_that_was_abandoned);
  g_test_add_func("/store/a-deleted-game-is-swept-only-once-listeners-have-passed-it",
                  test_a_deleted_game_is_swept_only_once_listeners_have_passed_it);
  g_test_add_func("/store/a-deleted-game-with-no-result-waits-for-no-listener",
                  test_a_deleted_game_with_no_result_waits_for_no_listener);
  g_test_add_func("/store/a-deleted-batch-is-swept-only-once-listeners-have-passed-all-of-it",
                  test_a_deleted_batch_is_swept_only_once_listeners_have_passed_all_of_it);
  g_test_add_func("/store/a-deleted-match-is-swept-only-once-listeners-have-passed-its-ending",
                  test_a_deleted_match_is_swept_only_once_listeners_have_passed_its_ending);
  g_test_add_func("/store/each-batch-adds-its-gain-to-the-tallies",
                  test_each_batch_adds_its_gain_to_the_tallies);
  g_test_add_func("/store/a-failed-batch-changes-nothing", test_a_failed_batch_changes_nothing);
  g_test_add_func("/store/a-failed-save-changes-nothing", test_a_failed_save_changes_nothing);
  ADD_ROWS("/store/a-total-is-counted", totals, test_a_total_is_counted);
  return g_test_run();
}
