/* The ledger: which records it believes, when it commits them, and what it tallies. Games are given
 * as the scripts of stored.h, so in "XO" the first player wins with each colour. */
#include "matches/ledger.h"
#include "matches/statistics/sketch.h"
#include "stored.h"

/* A ledger, and what it borrows. */
typedef struct {
  OxoStore *store;
  OxoMatchRow *match;
  OxoOptions *options;
  OxoSchedule *schedule;
  OxoLedger *ledger;
} Books;

static void books_clear(Books *books)
{
  oxo_ledger_free(books->ledger);
  oxo_schedule_free(books->schedule);
  oxo_options_unref(books->options);
  oxo_match_row_free(books->match);
  oxo_store_close(books->store);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Books, books_clear)

/* As with the store, there is nothing to test without one. */
static void open_ledger(Books *books)
{
  g_autoptr(GError) error = NULL;

  books->ledger =
      oxo_ledger_new(books->store, books->match, books->options, books->schedule, &error);
  if (books->ledger == NULL)
    g_error("%s", error->message);
}

static Books books_of(const char *players, const char *options)
{
  Books books = {.store = open_store(), .options = options_of(options)};
  g_autoptr(GError) error = NULL;

  books.match = add_match(books.store, players, "");
  books.schedule = oxo_schedule_new(books.match, books.options, &error);
  if (books.schedule == NULL)
    g_error("%s", error->message);
  open_ledger(&books);
  return books;
}

/* Starts again from only what the store has. */
static void resume(Books *books)
{
  g_autoptr(GError) error = NULL;
  OxoMatchRow *stored = oxo_store_load_match(books->store, books->match->id, false, &error);

  g_assert_no_error(error);
  if (stored == NULL)
    return;
  oxo_ledger_free(books->ledger);
  oxo_match_row_free(books->match);
  books->match = stored;
  open_ledger(books);
}

/* Offers a script's games, numbered from `first`, each between the players that are due. */
static unsigned offer_at_most(Books *books, uint64_t first, const char *script, uint64_t most)
{
  g_autoptr(GByteArray) bytes = g_byte_array_new();

  for (unsigned i = 0; script[i] != '\0'; i++) {
    OxoSlot slot = oxo_schedule_slot(books->schedule, first + i);
    const OxoPacked game = sample_game(script[i], slot.x, slot.o);

    oxo_packed_append(bytes, &books->match->rules, &game);
  }
  return oxo_ledger_take(books->ledger, first, bytes->data, bytes->len, most);
}

static unsigned offer(Books *books, uint64_t first, const char *script)
{
  return offer_at_most(books, first, script, strlen(script));
}

static void commit(Books *books)
{
  g_autoptr(GError) error = NULL;

  oxo_ledger_commit(books->ledger, &error);
  g_assert_no_error(error);
}

/* Offers games that must be taken, and commits. */
static void play(Books *books, uint64_t first, const char *script)
{
  if (offer(books, first, script) != strlen(script))
    g_test_fail_printf("%s is refused from game %" G_GUINT64_FORMAT, script, first);
  commit(books);
}

static bool note_letter(const OxoRow *row, void *script)
{
  for (size_t i = 0; i < G_N_ELEMENTS(sample_games); i++) {
    const OxoOutcome *outcome = &sample_games[i].outcome;

    if (outcome->winner == row->record.winner && outcome->reason == row->record.reason) {
      g_string_append_c(script, sample_games[i].letter);
      break;
    }
  }
  return true;
}

/* The match's games in the store, as a script; and that it counts as many. */
#define assert_stored(books, wanted)                                                               \
  G_STMT_START                                                                                     \
  {                                                                                                \
    const OxoQuery query = {.match = (books).match->id};                                           \
    g_autoptr(GString) stored = g_string_new(NULL);                                                \
    g_autoptr(GError) failure = NULL;                                                              \
                                                                                                   \
    oxo_store_visit((books).store, &query, note_letter, stored, &failure);                         \
    g_assert_no_error(failure);                                                                    \
    g_assert_cmpstr(stored->str, ==, wanted);                                                      \
    g_assert_cmpuint((books).match->played, ==, strlen(wanted));                                   \
  }                                                                                                \
  G_STMT_END

/* One game that X wins, offered as the first of a match whose opening is b2. */
static const struct Offer {
  const char *name;
  uint8_t x, o;
  OxoMove moves[5];
  uint32_t opening;
  unsigned taken;
} offers[] = {
    {"takes-the-scheduled-game", 0, 1, {4, 1, 0, 2, 8}, 1, 1},
    {"refuses-a-game-from-another-opening", 0, 1, {0, 1, 4, 2, 8}, 1, 0},
    {"refuses-too-many-opening-plies", 0, 1, {4, 1, 0, 2, 8}, 2, 0},
    {"refuses-too-few-opening-plies", 0, 1, {4, 1, 0, 2, 8}, 0, 0},
    {"refuses-the-colours-the-wrong-way-round", 1, 0, {4, 1, 0, 2, 8}, 1, 0},
    {"refuses-another-player-as-x", 2, 1, {4, 1, 0, 2, 8}, 1, 0},
    {"refuses-another-player-as-o", 0, 2, {4, 1, 0, 2, 8}, 1, 0},
    {"refuses-an-illegal-move", 0, 1, {4, 1, 0, 1, 8}, 1, 0},
};

static void test_offer(const void *data)
{
  const struct Offer *row = data;
  g_auto(Books) books = books_of("a b c", "{'openings': <['b2']>}");
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  OxoPacked game = sample_game('X', row->x, row->o);

  game.moves = row->moves;
  game.opening = row->opening;
  oxo_packed_append(bytes, &books.match->rules, &game);
  g_assert_cmpuint(oxo_ledger_take(books.ledger, 1, bytes->data, bytes->len, 1), ==, row->taken);
  g_assert_cmpint(oxo_ledger_backlog(books.ledger) > 0, ==, row->taken > 0);
}

static void test_a_false_record_keeps_none_of_its_run(void)
{
  g_auto(Books) books = books_of("a b", "{}");

  g_assert_cmpuint(offer(&books, 1, "XO!D"), ==, 0);
  g_assert_cmpuint(oxo_ledger_backlog(books.ledger), ==, 0);
  play(&books, 1, "DD");
  assert_stored(books, "DD");
}

static void test_a_record_that_is_cut_short_keeps_none_of_its_run(void)
{
  g_auto(Books) books = books_of("a b", "{}");
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  const OxoPacked first = sample_game('X', 0, 1), second = sample_game('X', 1, 0);

  oxo_packed_append(bytes, &books.match->rules, &first);
  oxo_packed_append(bytes, &books.match->rules, &second);
  g_assert_cmpuint(oxo_ledger_take(books.ledger, 1, bytes->data, bytes->len - 1, 2), ==, 0);
  g_assert_cmpuint(oxo_ledger_backlog(books.ledger), ==, 0);
}

static void test_more_games_than_were_asked_for_keep_none(void)
{
  g_auto(Books) books = books_of("a b", "{}");

  g_assert_cmpuint(offer_at_most(&books, 1, "XOD", 2), ==, 0);
  commit(&books);
  assert_stored(books, "");
}

static void test_fewer_games_than_were_asked_for_are_taken(void)
{
  g_auto(Books) books = books_of("a b", "{}");

  g_assert_cmpuint(offer_at_most(&books, 1, "XO", 4), ==, 2);
}

static void test_records_wait_for_those_before_them(void)
{
  g_auto(Books) books = books_of("a b", "{}");

  play(&books, 7, "rX");
  play(&books, 3, "Dx");
  assert_stored(books, "");
  play(&books, 1, "XO");
  assert_stored(books, "XODx");
  play(&books, 5, "oD");
  assert_stored(books, "XODxoDrX");
}

static void test_only_whole_pairs_are_committed(void)
{
  g_auto(Books) books = books_of("a b", "{}");

  play(&books, 1, "X");
  assert_stored(books, "");
  play(&books, 2, "OD");
  assert_stored(books, "XO");
  play(&books, 4, "x");
  assert_stored(books, "XODx");
}

static void test_an_odd_last_game_is_committed_alone(void)
{
  g_auto(Books) books = books_of("a b", "{'games': <3>}");

  play(&books, 1, "XOD");
  assert_stored(books, "XOD");
}

static void test_a_run_longer_than_a_batch_is_stored_in_order(void)
{
  g_auto(Books) books = books_of("a b", "{'games': <0>}");
  char script[2 * OXO_BATCH_GAMES + 2 + 1] = "";

  for (size_t i = 0; i < sizeof script - 1; i++)
    script[i] = "XODxo"[i % 5];
  play(&books, 1, script);
  assert_stored(books, script);
}

static void test_a_shard_starts_after_the_games_that_it_skips(void)
{
  g_auto(Books) books = books_of("a b", "{'games': <8>, 'shard': <'2/2'>}");

  play(&books, 5, "XODx");
  assert_stored(books, "XODx");
  g_assert_true(oxo_ledger_is_closed(books.ledger));
}

static void test_the_backlog_is_what_is_not_committed(void)
{
  g_auto(Books) books = books_of("a b", "{}");
  size_t one_pair;

  play(&books, 5, "XX");
  one_pair = oxo_ledger_backlog(books.ledger);
  g_assert_cmpuint(one_pair, >=, 2 * (4 + 4 + 5)); /* the heads, the varints and the moves */
  offer(&books, 1, "XX");
  g_assert_cmpuint(oxo_ledger_backlog(books.ledger), ==, 2 * one_pair);
  commit(&books);
  g_assert_cmpuint(oxo_ledger_backlog(books.ledger), ==, one_pair);
  play(&books, 3, "DD");
  g_assert_cmpuint(oxo_ledger_backlog(books.ledger), ==, 0);
}

static void test_is_full_when_all_is_taken_and_closed_when_all_is_committed(void)
{
  g_auto(Books) books = books_of("a b", "{'games': <4>}");

  offer(&books, 2, "XOD");
  g_assert_false(oxo_ledger_is_full(books.ledger));
  offer(&books, 1, "X");
  g_assert_true(oxo_ledger_is_full(books.ledger));
  g_assert_false(oxo_ledger_is_closed(books.ledger));
  commit(&books);
  g_assert_true(oxo_ledger_is_closed(books.ledger));
}

static void test_an_endless_match_is_never_full_or_closed(void)
{
  g_auto(Books) books = books_of("a b", "{'games': <0>}");

  g_assert_false(oxo_ledger_is_full(books.ledger));
  g_assert_false(oxo_ledger_is_closed(books.ledger));
}

/* The first player is X in the first game of a pair, and O in the second. */
static const struct Count {
  const char *name, *script;
  OxoPairing wanted;
} counts[] = {
    {"a-win-as-x", "XD", {.wins = 1, .draws = 1, .penta[3] = 1}},
    {"a-win-as-o", "DO", {.wins = 1, .draws = 1, .penta[3] = 1}},
    {"a-loss-as-x", "OD", {.losses = 1, .draws = 1, .penta[1] = 1}},
    {"a-loss-as-o", "DX", {.losses = 1, .draws = 1, .penta[1] = 1}},
    {"a-pair-won", "XO", {.wins = 2, .penta[4] = 1}},
    {"a-pair-lost", "OX", {.losses = 2, .penta[0] = 1}},
    {"a-pair-split", "XX", {.wins = 1, .losses = 1, .penta[2] = 1}},
    {"a-pair-drawn", "DD", {.draws = 2, .penta[2] = 1}},
    {"its-own-forfeit-as-x", "oX", {.losses = 2, .forfeits = {1, 0}, .penta[0] = 1}},
    {"its-own-forfeit-as-o", "Ox", {.losses = 2, .forfeits = {1, 0}, .penta[0] = 1}},
    {"the-other-s-forfeit-as-o", "xO", {.wins = 2, .forfeits = {0, 1}, .penta[4] = 1}},
    {"the-other-s-forfeit-as-x", "Xo", {.wins = 2, .forfeits = {0, 1}, .penta[4] = 1}},
    {"a-resignation-as-no-forfeit", "rr", {.wins = 1, .losses = 1, .penta[2] = 1}},
    {"an-odd-last-game-as-no-pair", "DDX", {.wins = 1, .draws = 2, .penta[2] = 1}},
};

static void test_counts(const void *data)
{
  const struct Count *row = data;
  g_auto(Books) books = books_of("a b", "{'games': <3>}");
  g_auto(OxoTally) tally = {0};

  play(&books, 1, row->script);
  load_tally(books.store, books.match->id, &tally);
  g_assert_cmpuint(tally.pairings->len, ==, 1);
  if (tally.pairings->len == 1)
    assert_results(g_array_index(tally.pairings, OxoPairing, 0), row->wanted);
}

/* a beats b twice and loses twice to c, and b and c draw. */
static void test_each_pairing_has_its_own_results(void)
{
  static const OxoPairing wanted[] = {
      {.wins = 2, .losses = 2, .penta = {1, 0, 0, 0, 1}},
      {.losses = 2, .draws = 2, .penta = {1, 0, 1, 0, 0}},
      {.wins = 2, .draws = 2, .penta = {0, 0, 1, 0, 1}},
  };
  g_auto(Books) books = books_of("a b c", "{'games': <2>}");
  g_auto(OxoTally) tally = {0};

  play(&books, 1, "XOOXDD");
  load_tally(books.store, books.match->id, &tally);
  assert_results(oxo_tally_total(&tally, 0), wanted[0]);
  assert_results(oxo_tally_total(&tally, 1), wanted[1]);
  assert_results(oxo_tally_total(&tally, 2), wanted[2]);
}

static void test_a_resumed_match_goes_on_after_its_last_whole_pair(void)
{
  g_auto(Books) books = books_of("a b", "{'games': <4>}");

  play(&books, 1, "XOD");
  resume(&books);
  play(&books, 3, "xo");
  assert_stored(books, "XOxo");
  g_assert_true(oxo_ledger_is_closed(books.ledger));
}

/* The same moves with the colours changed are another game, so four of these six are distinct. */
static void test_tallies_count_each_game_once_across_commits_and_a_resume(void)
{
  static const OxoPairing wanted = {.wins = 2, .losses = 2, .draws = 2, .penta[2] = 3};
  g_auto(Books) books = books_of("a b", "{}");
  g_auto(OxoTally) tally = {0};

  play(&books, 1, "DD");
  play(&books, 3, "XX");
  resume(&books);
  play(&books, 5, "XX");
  load_tally(books.store, books.match->id, &tally);
  assert_results(oxo_tally_total(&tally, 0), wanted);
  g_assert_cmpuint(tally.reasons[OXO_REASON_LINE], ==, 4);
  g_assert_cmpuint(tally.reasons[OXO_REASON_BOARD_FULL], ==, 2);
  g_assert_cmpuint(oxo_sketch_count(tally.sketch), ==, 4);
}

/* H0 is a score of 1/2 and H1 of 10/11, and the bounds are ±ln 19 = ±2.94. While every pair is won,
 * each adds ln(20/11) = 0.60, so the fifth decides. While every pair is lost, each adds ln(2/11) =
 * -1.70, so the second does. */
#define SPRT "{'sprt-elo1': <400.0>, 'sprt-model': <'logistic'>}"
#define FIVE_PAIRS_WON "XOXOXOXOXO"

static const struct Arrival {
  const char *name;
  unsigned run; /* games that come together */
  bool backwards;
} arrivals[] = {
    {"all-at-once", 18, false},
    {"one-by-one", 1, false},
    {"in-threes", 3, false},
    {"backwards", 2, true},
};

static void test_an_sprt_stops_at_the_same_game(const void *data)
{
  static const char script[] = FIVE_PAIRS_WON "OXOXOXOX";
  const struct Arrival *row = data;
  g_auto(Books) books = books_of("a b", SPRT);

  for (size_t sent = 0; sent < strlen(script); sent += row->run) {
    size_t at = row->backwards ? strlen(script) - sent - row->run : sent;
    g_autofree char *run = g_strndup(script + at, row->run);

    play(&books, at + 1, run);
  }
  assert_stored(books, FIVE_PAIRS_WON);
  g_assert_true(oxo_ledger_is_closed(books.ledger));
}

static void test_an_sprt_stops_at_its_lower_bound(void)
{
  g_auto(Books) books = books_of("a b", SPRT);

  play(&books, 1, "OXOXOXOX");
  assert_stored(books, "OXOX");
}

static void test_a_resumed_sprt_remembers_its_pairs(void)
{
  g_auto(Books) books = books_of("a b", SPRT);

  play(&books, 1, "XOXOXOXO");
  resume(&books);
  g_assert_false(oxo_ledger_is_closed(books.ledger));
  play(&books, 9, "XOXO");
  assert_stored(books, FIVE_PAIRS_WON);
}

static void test_a_decided_sprt_is_closed_when_resumed(void)
{
  g_auto(Books) books = books_of("a b", SPRT);

  play(&books, 1, FIVE_PAIRS_WON);
  resume(&books);
  g_assert_true(oxo_ledger_is_closed(books.ledger));
}

int main(int argc, char **argv)
{
  unit_init(&argc, &argv);
  ADD_ROWS("/ledger", offers, test_offer);
  g_test_add_func("/ledger/a-false-record-keeps-none-of-its-run",
                  test_a_false_record_keeps_none_of_its_run);
  g_test_add_func("/ledger/a-record-that-is-cut-short-keeps-none-of-its-run",
                  test_a_record_that_is_cut_short_keeps_none_of_its_run);
  g_test_add_func("/ledger/more-games-than-were-asked-for-keep-none",
                  test_more_games_than_were_asked_for_keep_none);
  g_test_add_func("/ledger/fewer-games-than-were-asked-for-are-taken",
                  test_fewer_games_than_were_asked_for_are_taken);
  g_test_add_func("/ledger/records-wait-for-those-before-them",
                  test_records_wait_for_those_before_them);
  g_test_add_func("/ledger/only-whole-pairs-are-committed", test_only_whole_pairs_are_committed);
  g_test_add_func("/ledger/an-odd-last-game-is-committed-alone",
                  test_an_odd_last_game_is_committed_alone);
  g_test_add_func("/ledger/a-run-longer-than-a-batch-is-stored-in-order",
                  test_a_run_longer_than_a_batch_is_stored_in_order);
  g_test_add_func("/ledger/a-shard-starts-after-the-games-that-it-skips",
                  test_a_shard_starts_after_the_games_that_it_skips);
  g_test_add_func("/ledger/the-backlog-is-what-is-not-committed",
                  test_the_backlog_is_what_is_not_committed);
  g_test_add_func("/ledger/is-full-when-all-is-taken-and-closed-when-all-is-committed",
                  test_is_full_when_all_is_taken_and_closed_when_all_is_committed);
  g_test_add_func("/ledger/an-endless-match-is-never-full-or-closed",
                  test_an_endless_match_is_never_full_or_closed);
  g_test_add_func("/ledger/each-pairing-has-its-own-results",
                  test_each_pairing_has_its_own_results);
  g_test_add_func("/ledger/a-resumed-match-goes-on-after-its-last-whole-pair",
                  test_a_resumed_match_goes_on_after_its_last_whole_pair);
  g_test_add_func("/ledger/tallies-count-each-game-once-across-commits-and-a-resume",
                  test_tallies_count_each_game_once_across_commits_and_a_resume);
  g_test_add_func("/ledger/an-sprt-stops-at-its-lower-bound",
                  test_an_sprt_stops_at_its_lower_bound);
  g_test_add_func("/ledger/a-resumed-sprt-remembers-its-pairs",
                  test_a_resumed_sprt_remembers_its_pairs);
  g_test_add_func("/ledger/a-decided-sprt-is-closed-when-resumed",
                  test_a_decided_sprt_is_closed_when_resumed);
  ADD_ROWS("/ledger/counts", counts, test_counts);
  ADD_ROWS("/ledger/an-sprt-stops-at-the-same-game", arrivals, test_an_sprt_stops_at_the_same_game);
  return g_test_run();
}
