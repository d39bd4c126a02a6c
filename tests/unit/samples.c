/* Training samples. The bytes of the drawn game are those that c-gomoku-cli's formats give. */
#include "unit.h"

#include "records/evaluations.h"
#include "records/samples.h"

#define SIX_MOVES "h8 i9 h9 i8 h7 h10"

typedef struct {
  OxoGame *game;
  OxoEvaluations evaluations;
  OxoRecord record;
} Played;

static void played_clear(Played *played)
{
  oxo_game_free(played->game);
  oxo_evaluations_clear(&played->evaluations);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Played, played_clear)

/* A draw, with an opening of three moves. */
static Played play(const char *rules, const char *moves)
{
  OxoGame *game = game_after(rules, moves);

  return (Played){.game = game,
                  .record = {.id = 7,
                             .status = OXO_STATUS_DRAW,
                             .reason = OXO_REASON_ADJUDICATED,
                             .rules = oxo_game_rules(game),
                             .rules_name = rules,
                             .moves = oxo_game_moves(game),
                             .n_moves = oxo_game_n_moves(game),
                             .opening = 3}};
}

static void let_win(Played *played, OxoMark winner, OxoReason reason)
{
  played->record.status = OXO_STATUS_WON;
  played->record.winner = winner;
  played->record.reason = reason;
}

static void add_score(Played *played, unsigned index, double score, int mate)
{
  const OxoEvaluation evaluation = {
      .size = sizeof evaluation, .has_score = true, .score = score, .mate = mate};

  oxo_evaluations_add(&played->evaluations, index, &evaluation);
  played->record.evaluations = oxo_evaluations_data(&played->evaluations);
  played->record.evaluations_size = played->evaluations.size;
}

/* The binary formats come in hexadecimal, two bytes to a word. */
static char *samples_of(const Played *played, OxoSampleFormat format, GError **error)
{
  g_autoptr(GString) bytes = g_string_new(NULL);
  GString *words;

  if (!oxo_samples_append(bytes, &played->record, format, error))
    return NULL;
  if (format == OXO_SAMPLES_CSV)
    return g_strdup(bytes->str);
  words = g_string_new(NULL);
  for (size_t i = 0; i < bytes->len; i++)
    g_string_append_printf(words, "%s%02x", i > 0 && i % 2 == 0 ? " " : "",
                           (uint8_t) bytes->str[i]);
  return g_string_free(words, FALSE);
}

#define assert_samples(played, format, wanted)                                                     \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *samples = samples_of(played, format, NULL);                                   \
                                                                                                   \
    g_assert_cmpstr(samples, ==, wanted);                                                          \
  }                                                                                                \
  G_STMT_END

static void test_bin_has_each_chosen_move_with_its_position(void)
{
  g_auto(Played) played = play("gomoku", SIX_MOVES);

  assert_samples(&played, OXO_SAMPLES_BIN,
                 "0d78 3828 e700 0801 e800 "
                 "1178 3007 e700 0801 e800 0701 "
                 "1578 4827 e700 0801 e800 0701 e600");
}

static void test_binpack_has_the_game_once(void)
{
  g_auto(Played) played = play("gomoku", SIX_MOVES);

  assert_samples(&played, OXO_SAMPLES_BINPACK,
                 "0f61 c000 00c0 0000 e700 0801 e800 c741 0000 8739 0000 473a 0000");
}

static void test_bin_has_the_rule_and_each_mover_s_result(void)
{
  g_auto(Played) played = play("renju", "h8 i9 h9 i8 h7");

  let_win(&played, OXO_MARK_X, OXO_REASON_RESIGNED);
  assert_samples(&played, OXO_SAMPLES_BIN,
                 "0c78 3c28 e700 0801 e800 1278 3407 e700 0801 e800 0701");
}

/* O moves first after the opening, and wins: 2. The scores are -12, 30000 - 5 and 20000. */
static void test_binpack_has_scores_and_the_first_chooser_s_result(void)
{
  g_auto(Played) played = play("standard", SIX_MOVES);

  let_win(&played, OXO_MARK_O, OXO_REASON_RESIGNED);
  add_score(&played, 3, -12.4, 0);
  add_score(&played, 4, 1, 5);
  add_score(&played, 5, 1e9, 0);
  assert_samples(&played, OXO_SAMPLES_BINPACK,
                 "2f62 c000 00c0 0000 e700 0801 e800 c341 f4ff 8339 2b75 433a 204e");
}

static void test_csv_has_a_line_for_each_chosen_move(void)
{
  g_auto(Played) played = play("4x4,k=3", "a1 b2 c3 a2 d1 c2");

  let_win(&played, OXO_MARK_O, OXO_REASON_LINE);
  add_score(&played, 4, -0.25, -2);
  assert_samples(&played, OXO_SAMPLES_CSV,
                 "7,\"4x4,k=3\",3,a1 b2 c3,O,a2,,,2\n"
                 "7,\"4x4,k=3\",4,a1 b2 c3 a2,X,d1,-0.25,-2,0\n"
                 "7,\"4x4,k=3\",5,a1 b2 c3 a2 d1,O,c2,,,2\n");
}

static void test_csv_goes_by_the_marks_where_sides_do_not_alternate(void)
{
  g_auto(Played) played = play("gomoku", "a1 b1 c1 d1");

  played.record.marks = (const uint8_t[]){OXO_MARK_X, OXO_MARK_O, OXO_MARK_O, OXO_MARK_X};
  let_win(&played, OXO_MARK_X, OXO_REASON_LINE);
  assert_samples(&played, OXO_SAMPLES_CSV, "7,\"gomoku\",3,a1 b1 c1,X,d1,,,2\n");
}

static void test_a_forfeit_has_none(void)
{
  g_auto(Played) played = play("gomoku", SIX_MOVES);

  let_win(&played, OXO_MARK_X, OXO_REASON_TIME);
  assert_samples(&played, OXO_SAMPLES_BINPACK, "");
}

static void test_a_game_with_no_result_has_none(void)
{
  g_auto(Played) played = play("gomoku", SIX_MOVES);

  played.record.status = OXO_STATUS_ABORTED;
  assert_samples(&played, OXO_SAMPLES_CSV, "");
}

static const char *const other_rules[] = {"caro", "23,k=5", "15x16,k=5", "15,k=6"};

static void test_other_rules_are_refused(const void *data)
{
  const char *rules = *(const char *const *) data;
  g_auto(Played) played = play(rules, SIX_MOVES);
  g_autoptr(GError) error = NULL;
  g_autofree char *samples = samples_of(&played, OXO_SAMPLES_BIN, &error);
  g_autofree char *wanted = g_strdup_printf(
      "bin holds free, exact or renju five in a row, on a square of up to 22, and not %s: use CSV",
      rules);

  g_assert_null(samples);
  assert_refusal(error, OXO_ERROR_UNSUPPORTED, wanted);
}

static void test_a_game_whose_text_would_be_huge_is_refused(void)
{
  g_auto(Played) played = play("100", SIX_MOVES);
  g_autoptr(GError) error = NULL;

  played.record.n_moves = OXO_MAX_SAMPLED_MOVES + 1;
  g_free(samples_of(&played, OXO_SAMPLES_CSV, &error));
  assert_refusal(error, OXO_ERROR_UNSUPPORTED,
                 "Game 7 has 2001 moves, and samples are made of at most 2000");
}

int main(int argc, char **argv)
{
  unit_init(&argc, &argv);
  ADD_ROWS("/samples/other-rules-are-refused", other_rules, test_other_rules_are_refused);
  g_test_add_func("/samples/bin-has-each-chosen-move-with-its-position",
                  test_bin_has_each_chosen_move_with_its_position);
  g_test_add_func("/samples/binpack-has-the-game-once", test_binpack_has_the_game_once);
  g_test_add_func("/samples/bin-has-the-rule-and-each-mover-s-result",
                  test_bin_has_the_rule_and_each_mover_s_result);
  g_test_add_func("/samples/binpack-has-scores-and-the-first-chooser-s-result",
                  test_binpack_has_scores_and_the_first_chooser_s_result);
  g_test_add_func("/samples/csv-has-a-line-for-each-chosen-move",
                  test_csv_has_a_line_for_each_chosen_move);
  g_test_add_func("/samples/csv-goes-by-the-marks-where-sides-do-not-alternate",
                  test_csv_goes_by_the_marks_where_sides_do_not_alternate);
  g_test_add_func("/samples/a-forfeit-has-none", test_a_forfeit_has_none);
  g_test_add_func("/samples/a-game-with-no-result-has-none", test_a_game_with_no_result_has_none);
  g_test_add_func("/samples/a-game-whose-text-would-be-huge-is-refused",
                  test_a_game_whose_text_would_be_huge_is_refused);
  return g_test_run();
}
