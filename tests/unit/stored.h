/* Matches and games on 3x3, for the tests of the store and of what writes to it. */
#pragma once

#include "records/packed.h"
#include "store/games.h"
#include "store/matches.h"
#include "unit.h"

#include <glib/gstdio.h>

#define MATCH_SEED 7

static inline void remove_folder(void *data)
{
  char **folder = data;
  g_autoptr(GDir) dir = g_dir_open(*folder, 0, NULL);
  const char *name;

  while ((name = g_dir_read_name(dir)) != NULL) {
    g_autofree char *path = g_build_filename(*folder, name, NULL);

    g_unlink(path);
  }
  g_rmdir(*folder);
  g_clear_pointer(folder, g_free);
}

/* The running test's own, which goes when the test ends. G_TEST_OPTION_ISOLATE_DIRS would do, but
 * in GLib 2.74 it leaks for each test after the first, which fails a build with a sanitizer. */
static inline const char *store_folder(void)
{
  static char *folder;
  g_autoptr(GError) error = NULL;

  if (folder != NULL)
    return folder;
  folder = g_dir_make_tmp("oxod-test-XXXXXX", &error);
  if (folder == NULL)
    g_error("%s", error->message);
  g_test_queue_destroy(remove_folder, &folder);
  return folder;
}

/* If there is no store to be had, no other test of the program could run either. */
static inline OxoStore *open_store(void)
{
  g_autoptr(GError) error = NULL;
  OxoStore *store = oxo_store_open(store_folder(), &error);

  if (store == NULL)
    g_error("%s", error->message);
  return store;
}

/* `names` has a word for each player. */
static inline OxoMatchRow *match_of(const char *rules, const char *names, const char *tag)
{
  g_auto(GStrv) words = g_strsplit(names, " ", -1);
  OxoMatchRow *match = g_new(OxoMatchRow, 1);

  *match = (OxoMatchRow){
      .seed = MATCH_SEED,
      .rules = rules_of(rules),
      .rated = true,
      .tag = g_strdup(tag),
      .error = g_strdup(""),
      .warnings = g_strdup(""),
      .state = OXO_MATCH_RUNNING,
      .n_players = g_strv_length(words),
  };
  oxo_rules_name(&match->rules, match->rules_name);
  match->players = g_new(OxoPlayerRow, match->n_players);
  for (unsigned i = 0; i < match->n_players; i++)
    match->players[i] = (OxoPlayerRow){.name = g_strdup(words[i]),
                                       .spec = g_strconcat("bot:", words[i], NULL),
                                       .hash = g_strconcat("hash-of-", words[i], NULL),
                                       .excluded = g_strdup("")};
  return match;
}

static inline OxoMatchRow *add_match(OxoStore *store, const char *names, const char *tag)
{
  OxoMatchRow *match = match_of("3x3", names, tag);
  g_autoptr(GError) error = NULL;

  oxo_store_add_match(store, match, "", "", &error);
  g_assert_no_error(error);
  return match;
}

/* A script has a letter for each game. All these games start with b2. */
static const struct {
  char letter;
  OxoOutcome outcome;
  unsigned n_moves;
  OxoMove moves[9];
} sample_games[] = {
    {'X', {OXO_STATUS_WON, OXO_MARK_X, OXO_REASON_LINE}, 5, {4, 1, 0, 2, 8}},
    {'O', {OXO_STATUS_WON, OXO_MARK_O, OXO_REASON_LINE}, 6, {4, 0, 8, 1, 6, 2}},
    {'D', {OXO_STATUS_DRAW, OXO_MARK_NONE, OXO_REASON_BOARD_FULL}, 9, {4, 0, 2, 6, 3, 5, 1, 7, 8}},
    {'x', {OXO_STATUS_WON, OXO_MARK_X, OXO_REASON_CRASH}, 1, {4}},            /* O forfeits */
    {'o', {OXO_STATUS_WON, OXO_MARK_O, OXO_REASON_TIME}, 2, {4, 0}},          /* X forfeits */
    {'r', {OXO_STATUS_WON, OXO_MARK_O, OXO_REASON_RESIGNED}, 2, {4, 0}},      /* X resigns */
    {'!', {OXO_STATUS_WON, OXO_MARK_O, OXO_REASON_LINE}, 5, {4, 1, 0, 2, 8}}, /* a lie: X has won */
};

static inline OxoPacked sample_game(char letter, unsigned x, unsigned o)
{
  for (size_t i = 0; i < G_N_ELEMENTS(sample_games); i++)
    if (sample_games[i].letter == letter)
      return (OxoPacked){.x = (uint8_t) x,
                         .o = (uint8_t) o,
                         .outcome = sample_games[i].outcome,
                         .moves = sample_games[i].moves,
                         .n_moves = sample_games[i].n_moves};
  g_assert_not_reached();
}

/* Adds one batch to a match, in which its first two players take turns as X. */
static inline bool try_batch(OxoStore *store, OxoMatchRow *match, const char *script,
                             const OxoTally *gain, GError **error)
{
  g_autoptr(GArray) batches = g_array_new(FALSE, FALSE, sizeof(OxoBatch));
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  OxoBatch batch = {.count = (unsigned) strlen(script)};

  for (unsigned i = 0; i < batch.count; i++) {
    const OxoPacked game = sample_game(script[i], i % 2, 1 - i % 2);

    oxo_packed_append(bytes, &match->rules, &game);
    batch.reasons |= 1u << game.outcome.reason;
  }
  batch.data = bytes->data;
  batch.size = bytes->len;
  batch.last_number = match->played + batch.count;
  g_array_append_val(batches, batch);
  if (!oxo_store_add_batches(store, match->id, batch.last_number, batches, gain, error))
    return false;
  match->played = batch.last_number;
  return true;
}

/* The same, with no tallies. */
static inline void add_batch(OxoStore *store, OxoMatchRow *match, const char *script)
{
  g_autoptr(GError) error = NULL;
  g_auto(OxoTally) gain = {0};

  oxo_tally_init(&gain);
  try_batch(store, match, script, &gain, &error);
  g_assert_no_error(error);
}

/* A table game with no move yet. */
static inline OxoRow row_of(const char *x, const char *o, const char *tag)
{
  static const OxoRules rules = {.size = sizeof rules, .columns = 3, .rows = 3, .k = 3};

  return (OxoRow){.record = {.status = OXO_STATUS_IN_PROGRESS,
                             .x = x,
                             .o = o,
                             .x_spec = "",
                             .o_spec = "",
                             .rules = &rules,
                             .rules_name = "3x3,k=3",
                             .tag = tag,
                             .detail = ""},
                  .options = ""};
}

static inline OxoRow add_game(OxoStore *store, const char *x, const char *o, const char *tag)
{
  g_autoptr(GError) error = NULL;
  OxoRow row = row_of(x, o, tag);

  oxo_store_add_game(store, &row, &error);
  g_assert_no_error(error);
  return row;
}

static inline void end_game(OxoStore *store, OxoRow *row, char letter)
{
  const OxoPacked game = sample_game(letter, 0, 1);
  g_autoptr(GError) error = NULL;

  row->record.status = game.outcome.status;
  row->record.winner = game.outcome.winner;
  row->record.reason = game.outcome.reason;
  row->record.moves = game.moves;
  row->record.n_moves = game.n_moves;
  oxo_store_save_game(store, row, &error);
  g_assert_no_error(error);
}

static inline bool note_id(const OxoRow *row, void *data)
{
  GString *ids = data;

  g_string_append_printf(ids, "%s%" G_GUINT64_FORMAT, ids->len > 0 ? " " : "", row->record.id);
  return true;
}

/* The ids of the games that a visit finds, in its order and with spaces between them. */
#define assert_found(store, query, wanted)                                                         \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autoptr(GString) found = g_string_new(NULL);                                                 \
    g_autoptr(GError) failure = NULL;                                                              \
                                                                                                   \
    oxo_store_visit(store, query, note_id, found, &failure);                                       \
    g_assert_no_error(failure);                                                                    \
    g_assert_cmpstr(found->str, ==, wanted);                                                       \
  }                                                                                                \
  G_STMT_END

/* The results in two OxoPairing, whoever their players are. */
#define assert_results(found, wanted)                                                              \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_assert_cmpuint((found).wins, ==, (wanted).wins);                                             \
    g_assert_cmpuint((found).losses, ==, (wanted).losses);                                         \
    g_assert_cmpuint((found).draws, ==, (wanted).draws);                                           \
    g_assert_cmpuint((found).forfeits[0], ==, (wanted).forfeits[0]);                               \
    g_assert_cmpuint((found).forfeits[1], ==, (wanted).forfeits[1]);                               \
    g_assert_cmpuint((found).penta[0], ==, (wanted).penta[0]);                                     \
    g_assert_cmpuint((found).penta[1], ==, (wanted).penta[1]);                                     \
    g_assert_cmpuint((found).penta[2], ==, (wanted).penta[2]);                                     \
    g_assert_cmpuint((found).penta[3], ==, (wanted).penta[3]);                                     \
    g_assert_cmpuint((found).penta[4], ==, (wanted).penta[4]);                                     \
  }                                                                                                \
  G_STMT_END

/* `tally` must be cleared afterwards. */
static inline void load_tally(OxoStore *store, uint64_t match, OxoTally *tally)
{
  g_autoptr(GError) error = NULL;

  oxo_tally_init(tally);
  oxo_store_load_tally(store, match, tally, &error);
  g_assert_no_error(error);
}
