#include "records/formats.h"
#include "base/error.h"
#include "rules/notation.h"

#include <json-glib/json-glib.h>

/* Each game as "rules x/o moves winner reason", or the error. */
static char *digest(const char *text, const char *rules)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(OxoCollection) games = oxo_collection_read(text, OXO_FORMAT_ANY, rules, &error);
  GString *all = g_string_new(games == NULL ? error->message : "");

  for (unsigned i = 0; games != NULL && i < games->records->len; i++) {
    const OxoRecord *r = &g_array_index(games->records, OxoRecord, i);
    g_autofree char *moves = oxo_moves_format(r->rules, r->moves, r->n_moves);

    g_string_append_printf(all, "%s %s/%s %s %s %s;%s", r->rules_name, r->x, r->o, moves,
                           oxo_mark_name(r->winner), oxo_reason_name(r->reason), r->detail);
  }
  return g_string_free(all, FALSE);
}

#define FOUL ";B[hh];W[aa];B[ih];W[ca];B[ji];W[ea];B[jj];W[ga];B[jh]"

static void test_reading(void)
{
  static const char *const cases[][3] = {
      {"(;SZ[15]PB[a]PW[b]RE[W+R];B[hh];W[ig])", NULL, "15x15,k=5 a/b h8 i7 O resigned;"},
      {"\xef\xbb\xbfMy games (old)\r\n\r\n( ;gm[1] sz[ 9 ]\r\n;b[HH] ;w[IG] )", NULL,
       "9x9,k=5 Black/White h8 i7  aborted;*no result*"},
      {"(;B[aa](;W[bb](;B[cc])(;B[dd]))(;W[ee]))(;B[ff]C[a \\] ) b])", NULL,
       "* a1 b2 c3 *main line*f6 *"},
      {"(;SZ[7:5]RU[Standard];B[ge])", NULL, "7x5,k=5,exact * g5 *"},
      {"(;SZ[19];B[ss])", "renju", "19x19,k=5,renju *"},
      {"(;RU[4]RE[W+1]" FOUL ")", NULL, "*renju* g1 O foul;*foul*"},
      {"Piskvorky 20x15, 11:11, 1\n20,1,5\n1,15\n12,5\n7\n-1\n1,Renju", NULL,
       "20x15,k=5,renju 7/12,5 t1 a15 *"},
      {"# notes\nPISKVORKY 15X15, 1:1, 0\r\n\r\n 8, 8, 0 \r\nann\r\nbo\r\nPiskvorky 9x9, 1:1, "
       "0\n1,2,0",
       NULL, "15x15,k=5 ann/bo h8 *9x9* a2 *"},
      {"[{\"rules\":\"3\",\"moves\":\"a1 a2 b1 b2 "
       "c1\"},\n{\"rules\":\"connect4\",\"moves\":\"d\"}]",
       NULL, "3x3* X line;7x6* d6 *"},
      {"(;SZ[15]\n;B[hh]\n;W[hh])", NULL, "Line 3: Move 2: h8 * is taken*"},
      {"(;B[hh]\n;B[ii])", NULL, "Line 2: Move 2 is B's*"},
      {"(;SZ[9];B[zz])", NULL, "Line 1: Move 1 is off the 9x9 board"},
      {"(;AB[aa][bb])", NULL, "Line 1: AB sets up*"},
      {"(;B[hh]\n;W[", NULL, "Line 2: *no closing ]"},
      {"(;RU[Japanese];B[hh])", NULL, "Line 1: The rules 'Japanese' are unknown*"},
      {"(;SZ[19];B[hh])", "15x15,k=5", "Line 1: The board is 19x19*"},
      {"(;RU[renju]" FOUL ";W[oo])", NULL, "*yet it goes on*"},
      {"Piskvorky 15x15, 1:1, 0\n8,8,0\noops\n9,9,0\n7,7,0", NULL, "Line 3: 'oops' is not a move*"},
      {"Piskvorky 15x15, 1:1, 0\n0,8,0", NULL, "Line 2: Move 1 is off*"},
      {"{\"rules\":\"3\",\"moves\":\"\"}\n{\"rules\":3,\"moves\":\"\"}", NULL,
       "Line 2: 'rules' must be a string"},
      {"{\"rules\":\"3\",\"moves\":\"a1 a2 b1 b2 c1\",\"status\":\"won\",\"winner\":\"O\"}", NULL,
       "Line 1: The result*"},
      {"hello", NULL, "Line 1: This is not*"},
      {" \r\n", NULL, "Line 1: This is empty"},
      {"(;B[hh]?!\n;W[aa])", NULL, "Line 1: '?!…' does not belong in SGF"},
      {"(;RU[a五子棋五子棋五子棋五子棋五子棋五子棋五子棋])", NULL, "*'a五*子棋五…' are unknown*"},
      {"{\"rules\":\"3\",\"moves\":\"a1 b1\",\"times\":[1.0,2]}", NULL, "3x3* a1 b1 *"},
  };

  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *read = digest(cases[i][0], cases[i][1]);

    if (!g_pattern_match_simple(cases[i][2], read))
      g_error("%s\ngave %s", cases[i][0], read);
  }
}

static void test_nesting(void)
{
  static const char *const starts[][2] = {{"(;", "("}, {"{\"a\":", "["}};

  for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
    g_autofree char *deep = g_strnfill(500000, starts[i][1][0]);
    g_autofree char *text = g_strconcat(starts[i][0], deep, NULL);
    g_autoptr(GError) error = NULL;

    g_assert_null(oxo_collection_read(text, OXO_FORMAT_ANY, NULL, &error));
    g_assert_error(error, OXO_ERROR, OXO_ERROR_LIMIT_EXCEEDED);
  }
}

static void check_round_trip(const OxoRecord *record, OxoFormat format)
{
  const OxoRules *rules = record->rules;
  bool fits =
      format == OXO_FORMAT_SGF
          ? MAX(rules->columns, rules->rows) <= 52
          : format == OXO_FORMAT_JSON ||
                (rules->k == 5 && (rules->flags & (OXO_RULE_GRAVITY | OXO_RULE_MISERE)) == 0);
  g_autoptr(GError) error = NULL;
  g_autofree char *text = oxo_record_export(record, oxo_formats[format], &error);
  g_autoptr(OxoCollection) games =
      text != NULL ? oxo_collection_read(text, OXO_FORMAT_ANY, NULL, &error) : NULL;
  const OxoRecord *back;

  if (!fits) {
    g_assert_error(error, OXO_ERROR, OXO_ERROR_UNSUPPORTED);
    return;
  }
  g_assert_no_error(error);
  back = &g_array_index(games->records, OxoRecord, 0);
  g_assert_cmpstr(back->rules_name, ==, record->rules_name);
  g_assert_cmpstr(back->x, ==, record->x);
  g_assert_cmpstr(back->o, ==, record->o);
  g_assert_cmpmem(back->moves, back->n_moves * sizeof(OxoMove), record->moves,
                  record->n_moves * sizeof(OxoMove));
  g_assert_cmpmem(back->times, back->n_moves * sizeof(uint32_t), record->times,
                  record->n_moves * sizeof(uint32_t));
  if (format != OXO_FORMAT_PSQ || record->reason != OXO_REASON_CRASH) {
    g_assert_cmpint(back->winner, ==, record->winner);
    g_assert_cmpint(back->reason, ==, record->reason);
  }
}

static void test_round_trips(void)
{
  static const char *const all_rules[] = {"3",          "4,k=3,misere", "connect4", "1x6,k=2",
                                          "gomoku",     "standard",     "renju",    "caro",
                                          "caro,exact", "20x9,k=5",     "52,k=5",   "60,k=5"};
  static const char *const names[] = {
      "a-b", "a/b", "\"", "%s", "<b>", "=1+1", "]", "\\", "\xf0\x9f\x8e\xb2", "bot:mcts,playouts=9",
      "#1"};
  static uint32_t times[OXO_MAX_CELLS];
  OxoRandom random = {3};

  for (size_t round = 0; round < 10 * G_N_ELEMENTS(all_rules); round++) {
    unsigned most = round % 5 == 0 ? 2 : OXO_MAX_CELLS;
    g_autoptr(OxoGame) game = NULL;
    char name[OXO_RULES_NAME_SIZE];
    OxoOutcome end;
    OxoRules rules;

    oxo_rules_parse(all_rules[round % G_N_ELEMENTS(all_rules)], &rules, NULL);
    for (game = oxo_game_new(&rules);
         oxo_game_turn(game) != OXO_MARK_NONE && game->n_moves < most;) {
      times[game->n_moves] = 1 + oxo_random_below(&random, 100000);
      oxo_game_play(game, game->open[oxo_random_below(&random, game->n_open)]);
    }
    end = oxo_outcome_is_final(&game->outcome) ? game->outcome
                                               : oxo_outcome_loss(OXO_MARK_X, OXO_REASON_CRASH);
    for (OxoFormat format = 0; format < OXO_FORMAT_ANY; format++)
      check_round_trip(&(OxoRecord){.status = end.status,
                                    .winner = end.winner,
                                    .reason = end.reason,
                                    .x = names[round % 11],
                                    .o = names[(round + 1) % 11],
                                    .x_spec = "",
                                    .o_spec = "",
                                    .rules = &rules,
                                    .rules_name = oxo_rules_name(&rules, name),
                                    .moves = game->moves,
                                    .times = times,
                                    .n_moves = game->n_moves,
                                    .tag = "",
                                    .detail = ""},
                       format);
  }
}

static void test_names_past_psq(void)
{
  static const char *const names[] = {"Piskvorky 15x15", "7,7", " a", "a "};
  OxoRules rules;

  oxo_rules_parse("gomoku", &rules, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
    g_autoptr(GError) error = NULL;

    g_assert_null(oxo_record_export(
        &(OxoRecord){.status = OXO_STATUS_ABORTED, .x = "a", .o = names[i], .rules = &rules}, "psq",
        &error));
    g_assert_error(error, OXO_ERROR, OXO_ERROR_UNSUPPORTED);
  }
}

/* The writer is by hand, and must give just what json-glib makes of the record's dictionary. */
static void test_json_is_the_dictionary(void)
{
  OxoRules rules;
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
  g_autofree char *written = NULL;

  oxo_rules_parse(record.rules_name, &rules, NULL);
  dictionary = g_variant_ref_sink(oxo_record_variant(&record));
  node = json_gvariant_serialize(dictionary);
  json_node_set_string(json_object_get_member(json_node_get_object(node), "seed"),
                       "18446744073709551615");
  wanted = json_to_string(node, FALSE);
  written = oxo_record_export(&record, "json", NULL);
  g_assert_cmpstr(g_strchomp(written), ==, wanted);
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/formats/real-files-read-and-bad-ones-name-the-line", test_reading);
  g_test_add_func("/formats/deep-nesting-is-refused", test_nesting);
  g_test_add_func("/formats/export-then-import-gives-the-same-game", test_round_trips);
  g_test_add_func("/formats/psq-refuses-a-name-that-it-would-change", test_names_past_psq);
  g_test_add_func("/formats/json-has-the-dictionary-s-keys-and-values",
                  test_json_is_the_dictionary);
  return g_test_run();
}
