/* Writing games as JSON, SGF, PSQ and PGN. */
#include "archives.h"

#include <json-glib/json-glib.h>

static const char *const all_rules[] = {"3",          "4,k=3,misere", "connect4", "1x6,k=2",
                                        "gomoku",     "standard",     "renju",    "caro",
                                        "caro,exact", "20x9,k=5",     "52,k=5",   "60,k=5"};

/* Their count has no factor in common with that of the rules, so that the two mix. */
static const char *const awkward_names[] = {"a-b",
                                            "a/b",
                                            "\"",
                                            "%s",
                                            "<b>",
                                            "=1+1",
                                            "]",
                                            "\\",
                                            "\xf0\x9f\x8e\xb2",
                                            "bot:mcts,playouts=9",
                                            "#1",
                                            "é]B[x",
                                            "1,Renju"};

typedef struct {
  const char *name;
  const char *unfit[5]; /* those of all_rules that it cannot hold */
} Format;

static const Format formats[] = {
    {"json", {NULL}},
    {"sgf", {"60,k=5"}},
    {"psq", {"3", "4,k=3,misere", "connect4", "1x6,k=2"}},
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
  g_assert_cmpint(back->status, ==, record->status);
  g_assert_cmpint(back->winner, ==, record->winner);
  g_assert_cmpint(back->reason, ==, record->reason);
}

static void test_every_result_off_the_board_comes_back(const void *format)
{
  g_autoptr(OxoGame) game = game_after("renju", "");
  OxoRecord record = random_record(game, 3, &(OxoRandom){3});
  const OxoOutcome outcomes[] = {
      oxo_outcome_loss(OXO_MARK_X, OXO_REASON_RESIGNED),
      oxo_outcome_loss(OXO_MARK_O, OXO_REASON_RESIGNED),
      oxo_outcome_loss(OXO_MARK_O, OXO_REASON_TIME),
      oxo_outcome_loss(OXO_MARK_O, OXO_REASON_MEMORY),
      oxo_outcome_loss(OXO_MARK_O, OXO_REASON_ILLEGAL_MOVE),
      oxo_outcome_loss(OXO_MARK_X, OXO_REASON_FOUL),
      oxo_outcome_loss(OXO_MARK_X, OXO_REASON_ADJUDICATED),
      oxo_outcome_draw(OXO_REASON_ADJUDICATED),
      oxo_outcome_draw(OXO_REASON_NONE),
      oxo_outcome_aborted(),
  };

  for (size_t i = 0; i < G_N_ELEMENTS(outcomes); i++) {
    record.status = outcomes[i].status;
    record.winner = outcomes[i].winner;
    record.reason = outcomes[i].reason;
    check_round_trip(&record, format);
  }
}

static void test_pgn_says_why_a_game_was_forfeited(void)
{
  g_autoptr(OxoGame) game = game_after("gomoku", "");
  OxoRecord record = random_record(game, 0, NULL);
  g_autofree char *text = NULL;

  record.reason = OXO_REASON_TIME;
  text = oxo_record_export(&record, "pgn", NULL);
  g_assert_true(g_str_has_suffix(text, "[Termination \"time forfeit\"]\n\n0-1\n\n"));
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
                  "a\r\nb\r\n-1\r\n2,Freestyle (W+crash)\r\n");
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
  ADD_ROWS("/formats/every-result-off-the-board-comes-back", formats,
           test_every_result_off_the_board_comes_back);
  g_test_add_func("/formats/pgn-says-why-a-game-was-forfeited",
                  test_pgn_says_why_a_game_was_forfeited);
  return g_test_run();
}
