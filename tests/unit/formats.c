/* Games as JSON, SGF and PSQ. */
#include "records/formats.h"
#include "unit.h"

#include <json-glib/json-glib.h>

#define GOMOKU "15x15,k=5"
#define NO_RESULT "The game stops with no result."
#define UNFINISHED "", "aborted", NO_RESULT
#define UNNAMED "Black", "White"
#define FOUL ";B[hh];W[aa];B[ih];W[ca];B[ji];W[ea];B[jj];W[ga];B[jh]"

typedef struct {
  const char *rules, *x, *o, *moves, *winner, *reason, *detail;
} Game;

static const struct Reading {
  const char *name, *text;
  const char *rules; /* that the caller gives, or NULL */
  Game games[2];
} readings[] = {
    {"sgf-with-names-and-a-result",
     "(;SZ[15]PB[a]PW[b]RE[W+R];B[hh];W[ig])",
     NULL,
     {{GOMOKU, "a", "b", "h8 i7", "O", "resigned", ""}}},
    {"sgf-with-a-preamble-and-loose-spelling",
     "\xef\xbb\xbfMy games (old)\r\n\r\n( ;gm[1] sz[ 9 ]\r\n;b[HH] ;w[IG] )",
     NULL,
     {{"9x9,k=5", UNNAMED, "h8 i7", UNFINISHED}}},
    {"the-main-line-of-each-sgf-tree",
     "(;B[aa](;W[bb](;B[cc])(;B[dd]))(;W[ee]))(;B[ff]C[a \\] ) b])",
     NULL,
     {{GOMOKU, UNNAMED, "a1 b2 c3", "", "aborted",
       "It has variations: only the main line was taken. " NO_RESULT},
      {GOMOKU, UNNAMED, "f6", UNFINISHED}}},
    {"sgf-with-an-oblong-board-and-named-rules",
     "(;SZ[7:5]RU[Standard];B[ge])",
     NULL,
     {{"7x5,k=5,exact", UNNAMED, "g5", UNFINISHED}}},
    {"given-rules-on-the-file-s-board",
     "(;SZ[19];B[ss])",
     "renju",
     {{"19x19,k=5,renju", UNNAMED, "s19", UNFINISHED}}},
    {"a-last-move-that-is-a-foul-as-a-loss",
     "(;RU[4]RE[W+1]" FOUL ")",
     NULL,
     {{"15x15,k=5,renju", UNNAMED, "h8 a1 i8 c1 j9 e1 j10 g1", "O", "foul",
       "The last move was a foul, and is left off the board."}}},
    {"psq-with-names-that-look-like-numbers",
     "Piskvorky 20x15, 11:11, 1\n20,1,5\n1,15\n12,5\n7\n-1\n1,Renju",
     NULL,
     {{"20x15,k=5,renju", "7", "12,5", "t1 a15", UNFINISHED}}},
    {"two-psq-games-with-loose-spelling",
     "# notes\nPISKVORKY 15X15, 1:1, 0\r\n\r\n 8, 8, 0 \r\nann\r\nbo\r\n"
     "Piskvorky 9x9, 1:1, 0\n1,2,0",
     NULL,
     {{GOMOKU, "ann", "bo", "h8", UNFINISHED}, {"9x9,k=5", UNNAMED, "a2", UNFINISHED}}},
    {"the-first-name-as-x-if-psq-s-heading-ends-in-0",
     "Piskvorky 15x15, 11:11, 0\n8,8,0\nann\nbo\n-1",
     NULL,
     {{GOMOKU, "ann", "bo", "h8", UNFINISHED}}},
    {"the-second-name-as-x-if-psq-s-heading-ends-in-1",
     "Piskvorky 15x15, 11:11, 1\n8,8,0\nann\nbo\n-1",
     NULL,
     {{GOMOKU, "bo", "ann", "h8", UNFINISHED}}},
    {"a-json-array",
     "[{\"rules\":\"3\",\"moves\":\"a1 a2 b1 b2 c1\"},\n"
     "{\"rules\":\"connect4\",\"moves\":\"d\"}]",
     NULL,
     {{"3x3,k=3", UNNAMED, "a1 a2 b1 b2 c1", "X", "line", ""},
      {"7x6,k=4,gravity", UNNAMED, "d6", UNFINISHED}}},
    {"json-with-a-time-that-has-a-point",
     "{\"rules\":\"3\",\"moves\":\"a1 b1\",\"times\":[1.0,2]}",
     NULL,
     {{"3x3,k=3", UNNAMED, "a1 b1", UNFINISHED}}},
};

/* NULL, and the test has failed, unless the text holds just so many games. */
static OxoCollection *read_games(const char *text, const char *rules, unsigned n_games)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(OxoCollection) games = oxo_collection_read(text, OXO_FORMAT_ANY, rules, &error);

  g_assert_no_error(error);
  if (games == NULL)
    return NULL;
  g_assert_cmpuint(games->records->len, ==, n_games);
  if (games->records->len != n_games)
    return NULL;
  return g_steal_pointer(&games);
}

static void test_reads(const void *data)
{
  const struct Reading *row = data;
  unsigned n_games = row->games[1].rules != NULL ? 2 : 1;
  g_autoptr(OxoCollection) games = read_games(row->text, row->rules, n_games);

  for (unsigned i = 0; games != NULL && i < n_games; i++) {
    const OxoRecord *record = &g_array_index(games->records, OxoRecord, i);
    g_autofree char *moves = oxo_moves_format(record->rules, record->moves, record->n_moves);
    const Game *wanted = &row->games[i];

    g_assert_cmpstr(record->rules_name, ==, wanted->rules);
    g_assert_cmpstr(record->x, ==, wanted->x);
    g_assert_cmpstr(record->o, ==, wanted->o);
    g_assert_cmpstr(moves, ==, wanted->moves);
    g_assert_cmpstr(oxo_mark_name(record->winner), ==, wanted->winner);
    g_assert_cmpstr(oxo_reason_name(record->reason), ==, wanted->reason);
    g_assert_cmpstr(record->detail, ==, wanted->detail);
  }
}

static const struct Refusal {
  const char *name, *text, *rules, *message;
} refusals[] = {
    {"a-taken-cell", "(;SZ[15]\n;B[hh]\n;W[hh])", NULL,
     "Line 3: Move 2: h8 (row 7, column 7) is taken by X: choose an empty cell"},
    {"a-move-out-of-turn", "(;B[hh]\n;B[ii])", NULL, "Line 2: Move 2 is B's, and it is W's turn"},
    {"an-sgf-move-off-the-board", "(;SZ[9];B[zz])", NULL, "Line 1: Move 1 is off the 9x9 board"},
    {"stones-that-are-set-up", "(;AB[aa][bb])", NULL,
     "Line 1: AB sets up stones in no order, and only moves can be imported"},
    {"a-value-that-is-cut-short", "(;B[hh]\n;W[", NULL,
     "Line 2: The value that starts here has no closing ]"},
    {"unknown-rules", "(;RU[Japanese];B[hh])", NULL,
     "Line 1: The rules 'Japanese' are unknown: give the rules to use"},
    {"long-unknown-rules-cut-between-characters",
     "(;RU[a五子棋五子棋五子棋五子棋五子棋五子棋五子棋])", NULL,
     "Line 1: The rules 'a五子棋五子棋五子棋五子棋五子棋五子棋五…' are unknown: "
     "give the rules to use"},
    {"given-rules-of-another-size", "(;SZ[19];B[hh])", GOMOKU,
     "Line 1: The board is 19x19, and the rules '15x15,k=5' do not fit it"},
    {"a-move-after-a-foul", "(;RU[renju]" FOUL ";W[oo])", NULL,
     "Line 1: Under 15x15,k=5,renju the game is over after move 9, yet it goes on: "
     "give its true rules"},
    {"stray-text-in-sgf", "(;B[hh]?!\n;W[aa])", NULL, "Line 1: '?!…' does not belong in SGF"},
    {"stray-text-in-psq", "Piskvorky 15x15, 1:1, 0\n8,8,0\noops\n9,9,0\n7,7,0", NULL,
     "Line 3: 'oops' is not a move: write column,row,milliseconds"},
    {"a-psq-move-off-the-board", "Piskvorky 15x15, 1:1, 0\n0,8,0", NULL,
     "Line 2: Move 1 is off the 15x15 board"},
    {"a-json-value-of-the-wrong-type",
     "{\"rules\":\"3\",\"moves\":\"\"}\n{\"rules\":3,\"moves\":\"\"}", NULL,
     "Line 2: 'rules' must be a string"},
    {"a-false-result",
     "{\"rules\":\"3\",\"moves\":\"a1 a2 b1 b2 c1\",\"status\":\"won\",\"winner\":\"O\"}", NULL,
     "Line 1: The result that is given is not that of the moves under 3x3,k=3: "
     "give the true rules"},
    {"text-in-no-format", "hello", NULL, "Line 1: This is not SGF, PSQ or oxod's JSON"},
    {"empty-text", " \r\n", NULL, "Line 1: This is empty"},
};

static void test_names_the_line_of(const void *data)
{
  const struct Refusal *row = data;
  g_autoptr(GError) error = NULL;
  g_autoptr(OxoCollection) games =
      oxo_collection_read(row->text, OXO_FORMAT_ANY, row->rules, &error);

  g_assert_null(games);
  assert_refusal(error, OXO_ERROR_INVALID_ARGS, row->message);
}

static const struct Nesting {
  const char *name, *start;
  char bracket;
} nestings[] = {{"sgf", "(;", '('}, {"json", "{\"a\":", '['}};

static void test_deep_nesting_is_refused(const void *data)
{
  const struct Nesting *row = data;
  g_autofree char *deep = g_strnfill(500000, row->bracket);
  g_autofree char *text = g_strconcat(row->start, deep, NULL);
  g_autoptr(GError) error = NULL;

  g_assert_null(oxo_collection_read(text, OXO_FORMAT_ANY, NULL, &error));
  g_assert_error(error, OXO_ERROR, OXO_ERROR_LIMIT_EXCEEDED);
}

static const char *const all_rules[] = {"3",          "4,k=3,misere", "connect4", "1x6,k=2",
                                        "gomoku",     "standard",     "renju",    "caro",
                                        "caro,exact", "20x9,k=5",     "52,k=5",   "60,k=5"};

/* Their count has no factor in common with that of the rules, so that the two mix. */
static const char *const awkward_names[] = {
    "a-b", "a/b", "\"", "%s", "<b>", "=1+1", "]", "\\", "\xf0\x9f\x8e\xb2", "bot:mcts,playouts=9",
    "#1"};

typedef struct {
  const char *name;
  bool has_results;     /* apart from what the moves show */
  const char *unfit[5]; /* those of all_rules that it cannot hold */
} Format;

static const Format formats[] = {
    {"json", true, {NULL}},
    {"sgf", true, {"60,k=5"}},
    {"psq", false, {"3", "4,k=3,misere", "connect4", "1x6,k=2"}},
};

/* Plays up to `most` moves on `game`, from which the record borrows. X forfeits if it goes on. */
static OxoRecord random_record(OxoGame *game, unsigned most, OxoRandom *random)
{
  static uint32_t times[OXO_MAX_CELLS];
  static char rules_name[OXO_RULES_NAME_SIZE];
  OxoOutcome end = oxo_outcome_loss(OXO_MARK_X, OXO_REASON_CRASH);

  for (unsigned ply = 0; ply < most && !oxo_game_is_over(game); ply++) {
    uint32_t n_legal;
    const OxoMove *legal = oxo_game_legal(game, &n_legal);

    times[ply] = 1 + oxo_random_below(random, 100000);
    oxo_game_play(game, legal[oxo_random_below(random, n_legal)]);
  }
  if (oxo_game_is_over(game))
    end = oxo_game_outcome(game);
  oxo_rules_name(oxo_game_rules(game), rules_name);
  return (OxoRecord){.status = end.status,
                     .winner = end.winner,
                     .reason = end.reason,
                     .x = "a",
                     .o = "b",
                     .x_spec = "",
                     .o_spec = "",
                     .rules = oxo_game_rules(game),
                     .rules_name = rules_name,
                     .moves = oxo_game_moves(game),
                     .times = times,
                     .n_moves = oxo_game_n_moves(game),
                     .tag = "",
                     .detail = ""};
}

static void check_round_trip(const OxoRecord *record, const Format *format)
{
  g_autoptr(GError) error = NULL;
  g_autofree char *text = oxo_record_export(record, format->name, &error);
  g_autoptr(OxoCollection) games = NULL;
  const OxoRecord *back;

  g_assert_no_error(error);
  if (text == NULL)
    return;
  games = read_games(text, NULL, 1);
  if (games == NULL)
    return;
  back = &g_array_index(games->records, OxoRecord, 0);
  g_assert_cmpstr(back->rules_name, ==, record->rules_name);
  g_assert_cmpstr(back->x, ==, record->x);
  g_assert_cmpstr(back->o, ==, record->o);
  g_assert_cmpmem(back->moves, back->n_moves * sizeof(OxoMove), record->moves,
                  record->n_moves * sizeof(OxoMove));
  g_assert_cmpmem(back->times, back->n_moves * sizeof(uint32_t), record->times,
                  record->n_moves * sizeof(uint32_t));
  if (format->has_results || record->reason != OXO_REASON_CRASH) {
    g_assert_cmpint(back->winner, ==, record->winner);
    g_assert_cmpint(back->reason, ==, record->reason);
  } else {
    g_assert_cmpint(back->status, ==, OXO_STATUS_ABORTED);
  }
}

static void test_export_then_import_gives_the_same_game(const void *data)
{
  const Format *format = data;
  OxoRandom random = {3};

  for (size_t round = 0; round < 10 * G_N_ELEMENTS(all_rules) && !g_test_failed(); round++) {
    const char *rules = all_rules[round % G_N_ELEMENTS(all_rules)];
    g_autoptr(OxoGame) game = game_after(rules, "");
    OxoRecord record = random_record(game, round % 5 == 0 ? 2 : OXO_MAX_CELLS, &random);

    record.x = awkward_names[round % G_N_ELEMENTS(awkward_names)];
    record.o = awkward_names[(round + 1) % G_N_ELEMENTS(awkward_names)];
    if (!g_strv_contains(format->unfit, rules))
      check_round_trip(&record, format);
    if (g_test_failed())
      g_test_message("under %s, between '%s' and '%s'", rules, record.x, record.o);
  }
}

static void check_unsupported(const char *format, const char *rules, const char *name)
{
  g_autoptr(OxoGame) game = game_after(rules, "");
  OxoRecord record = random_record(game, 2, &(OxoRandom){3});
  g_autoptr(GError) error = NULL;
  g_autofree char *text = NULL;

  record.o = name;
  text = oxo_record_export(&record, format, &error);
  if (text != NULL)
    g_test_fail_printf("%s is written under %s with the name '%s'", format, rules, name);
  g_assert_error(error, OXO_ERROR, OXO_ERROR_UNSUPPORTED);
}

static void test_rules_that_a_format_cannot_hold_are_refused(void)
{
  for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
    for (const char *const *rules = formats[i].unfit; *rules != NULL; rules++)
      check_unsupported(formats[i].name, *rules, "b");
}

static void test_psq_refuses_a_name_that_it_would_change(void)
{
  static const char *const names[] = {"Piskvorky 15x15", "7,7", " a", "a "};

  for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
    check_unsupported("psq", "gomoku", names[i]);
}

static void test_psq_is_written_with_x_as_the_first_name(void)
{
  g_autoptr(OxoGame) game = game_after("20x15,k=5", "t1 a15");
  OxoRecord record = random_record(game, 0, NULL);
  g_autofree char *text = NULL;

  record.times = (const uint32_t[]){5, 60};
  text = oxo_record_export(&record, "psq", NULL);
  g_assert_cmpstr(text, ==,
                  "Piskvorky 20x15, 11:11, 0\r\n20,1,5\r\n1,15,60\r\n"
                  "a\r\nb\r\n-1\r\n1,Freestyle\r\n");
}

/* The writer is by hand, and must give just what json-glib makes of the record's dictionary. */
static void test_json_has_the_keys_and_values_of_the_dictionary(void)
{
  const OxoRules rules = rules_of("3x3");
  const OxoRecord record = {.id = 7,
                            .sequence = 8,
                            .x = "\"a\\",
                            .o = "\303\251",
                            .x_spec = "bot:a",
                            .o_spec = "bot:b",
                            .rules = &rules,
                            .rules_name = "3x3,k=3",
                            .status = OXO_STATUS_WON,
                            .winner = OXO_MARK_O,
                            .reason = OXO_REASON_CRASH,
                            .moves = (OxoMove[]){4, 0},
                            .times = (uint32_t[]){0, 4000000000},
                            .n_moves = 2,
                            .opening = 1,
                            .undos = 2,
                            .hints = 3,
                            .started = -5,
                            .ended = 6,
                            .match = 9,
                            .number = 10,
                            .seed = G_MAXUINT64,
                            .tag = "t",
                            .detail = "one\n\ttwo\1",
                            .rated = true};
  g_autoptr(GVariant) dictionary = NULL;
  g_autoptr(JsonNode) node = NULL;
  g_autofree char *wanted = NULL;
  g_autofree char *line = NULL;
  g_autofree char *written = NULL;

  dictionary = g_variant_ref_sink(oxo_record_variant(&record));
  node = json_gvariant_serialize(dictionary);
  json_node_set_string(json_object_get_member(json_node_get_object(node), "seed"),
                       "18446744073709551615");
  wanted = json_to_string(node, FALSE);
  written = oxo_record_export(&record, "json", NULL);
  line = g_strconcat(wanted, "\n", NULL);
  g_assert_cmpstr(written, ==, line);
}

int main(int argc, char **argv)
{
  unit_init(&argc, &argv);
  ADD_ROWS("/formats/reads", readings, test_reads);
  ADD_ROWS("/formats/names-the-line-of", refusals, test_names_the_line_of);
  ADD_ROWS("/formats/deep-nesting-is-refused", nestings, test_deep_nesting_is_refused);
  ADD_ROWS("/formats/export-then-import-gives-the-same-game", formats,
           test_export_then_import_gives_the_same_game);
  g_test_add_func("/formats/rules-that-a-format-cannot-hold-are-refused",
                  test_rules_that_a_format_cannot_hold_are_refused);
  g_test_add_func("/formats/psq-refuses-a-name-that-it-would-change",
                  test_psq_refuses_a_name_that_it_would_change);
  g_test_add_func("/formats/psq-is-written-with-x-as-the-first-name",
                  test_psq_is_written_with_x_as_the_first_name);
  g_test_add_func("/formats/json-has-the-keys-and-values-of-the-dictionary",
                  test_json_has_the_keys_and_values_of_the_dictionary);
  return g_test_run();
}
