/* A game's evaluations, packed; and the words in which engines give them. */
#include "unit.h"

#include "records/evaluation-words.h"
#include "records/evaluations.h"

/* As SGF has it, with the comment after a bar. */
static char *in_words(const OxoEvaluation *evaluation)
{
  const OxoRules rules = rules_of("gomoku");
  GString *text = g_string_new(NULL);

  oxo_evaluation_words_write(text, evaluation, &rules);
  g_string_erase(text, 0, (gssize) MIN(text->len, strlen(", ")));
  if (evaluation->comment[0] != '\0')
    g_string_append_printf(text, " | %s", evaluation->comment);
  return g_string_free(text, FALSE);
}

typedef struct {
  const char *name, *lines, *wanted;
} Wording;

static const Wording wordings[] = {
    {"bars", "Depth 13-19 | Eval -110 | Time 211ms | G7 G6 H9",
     "score -110, depth 13, pv g7 g6 h9"},
    {"several-lines",
     "Depth 9-11 | Eval 5 | Time 2ms | G7\nSpeed 167K | Depth 13-19 | Eval -110 | Node 36K\n"
     "Bestline I9 I7",
     "score -110, depth 13, nodes 36000, pv i9 i7"},
    {"short-keys", "depth 9-13 ev 40 n 3020 n/ms 431 tm 7 pv h8 i9",
     "score 40, depth 9, nodes 3020, pv h8 i9"},
    {"shorter-keys", "dep 9-13 ev 40 nd 12k tm 7 sp 400", "score 40, depth 9, nodes 12000"},
    {"a-percentage", "depth 1-9 ev 55.1 winrate 50.2 pv Xf4 Of6", "score 55.1, depth 1, pv f5 f7"},
    {"commas-and-equals", "nodes=1.5M,score=-3, DEPTH: 4", "score -3, depth 4, nodes 1500000"},
    {"thousands", "nodes 1,234,567, depth 2", "depth 2, nodes 1234567"},
    {"centipawns", "depth 3 score cp 35 pv 7,7 8,6", "score 35, depth 3, pv h8 i7"},
    {"a-win-with-m", "Eval +M3", "mate 3"},
    {"a-loss-with-m", "Eval -M4", "mate -4"},
    {"a-win-with-v", "ev +v5", "mate 5"},
    {"a-loss-with-v", "ev -v4", "mate -4"},
    {"a-win-with-w", "ev W3", "mate 3"},
    {"a-loss-with-l", "ev L4", "mate -4"},
    {"a-mate-as-a-key", "score mate -6", "mate -6"},
    {"a-mate-beside-a-score", "mate 5 ev 9995", "score 9995, mate 5"},
    {"a-mate-replaces-a-score", "ev 40\nmate 5", "mate 5"},
    {"a-score-replaces-a-mate", "ev +M5\nev 40", "score 40"},
    {"an-unreadable-score-replaces-a-score", "ev 40\ndepth 2 ev D5", "depth 2 | ev D5"},
    {"the-second-best-move", "multipv 1 ev 40 pv h8\nmultipv 2 ev 10 pv a1", "score 40, pv h8"},
    {"unknown-keys", "depth 5 tt=12% eval 3 book", "score 3, depth 5 | tt=12% book"},
    {"prose", "ev 4\nMy score is fine, at any depth.", "score 4 | My score is fine, at any depth."},
    {"values-before-keys", "12 nodes 5 depth", " | 12 nodes 5 depth"},
    {"a-value-in-another-field", "many nodes, 5 ms", " | many nodes, 5 ms"},
    {"a-decimal-comma", "eval 0,53", " | eval 0,53"},
    {"no-finite-number", "eval 1e999 depth -1 nodes 0x10", " | eval 1e999 depth -1 nodes 0x10"},
    {"cells-with-no-figures", "h8 i9", " | h8 i9"},
    {"a-cell-off-the-board", "pv h8 p1", "pv h8 | p1"},
    {"control-characters", "a\033b\xff", " | a\ufffdb\ufffd"},
};

static void test_a_wording_is_read(const void *data)
{
  const Wording *row = data;
  const OxoRules rules = rules_of("gomoku");
  g_auto(GStrv) lines = g_strsplit(row->lines, "\n", -1);
  OxoEvaluation evaluation = OXO_EVALUATION_INIT;
  g_autofree char *found = NULL;

  for (char **line = lines; *line != NULL; line++)
    oxo_evaluation_words_hear(&evaluation, *line, &rules);
  found = in_words(&evaluation);
  g_assert_cmpstr(found, ==, row->wanted);
}

static void test_a_long_comment_is_cut_between_characters(void)
{
  g_autoptr(GString) text = g_string_new("a");
  OxoEvaluation evaluation = OXO_EVALUATION_INIT;

  while (text->len < 1000)
    g_string_append(text, "é");
  oxo_evaluation_set_comment(&evaluation, text->str);
  g_assert_true(g_utf8_validate(evaluation.comment, -1, NULL));
  g_assert_true(g_str_has_suffix(evaluation.comment, "é…"));
  g_assert_cmpuint(strlen(evaluation.comment), ==, 199 + strlen("…"));
}

static void test_a_line_must_start_with_the_move(void)
{
  const OxoRules rules = rules_of("gomoku");
  OxoEvaluation evaluation = {.n_pv = 2, .pv = {5, 6}};

  oxo_evaluation_tidy(&evaluation, &rules, 6);
  g_assert_cmpuint(evaluation.n_pv, ==, 0);
}

static void test_a_line_ends_at_the_edge_of_the_board(void)
{
  const OxoRules rules = rules_of("gomoku");
  OxoEvaluation evaluation = {.n_pv = 900, .pv = {5, 224, 225, 7}};

  oxo_evaluation_tidy(&evaluation, &rules, 5);
  g_assert_cmpuint(evaluation.n_pv, ==, 2);
}

static void test_a_score_that_is_no_number_is_dropped(void)
{
  const OxoRules rules = rules_of("gomoku");
  OxoEvaluation evaluation = {.has_score = true, .score = g_ascii_strtod("nan", NULL)};

  oxo_evaluation_tidy(&evaluation, &rules, 0);
  g_assert_true(oxo_evaluation_is_empty(&evaluation));
}

static void test_a_score_keeps_six_digits_and_its_whole_part(void)
{
  static const struct {
    double given;
    const char *kept;
  } scores[] = {{55.1, "55.1"},      {2.0 / 3, "0.666667"},       {-123456789.4, "-123456789"},
                {1.5e-7, "1.5e-07"}, {1e300, "1000000000000000"}, {-1e-300, "0"}};
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  for (size_t i = 0; i < G_N_ELEMENTS(scores); i++) {
    double kept = oxo_score_as_stored(scores[i].given);

    g_assert_cmpstr(oxo_score_format(kept, text), ==, scores[i].kept);
  }
}

static const OxoEvaluation full = {.has_score = true,
                                   .score = -5.5,
                                   .mate = -4,
                                   .depth = 13,
                                   .nodes = 300,
                                   .n_pv = 2,
                                   .pv = {112, 200},
                                   .comment = "hm"};

/* Two moves with none, and then that. */
static const uint8_t full_bytes[] = {0, 0, 0x3f, 0xd1, 0x0d, 7, 13,  0xac,
                                     2, 2, 112,  0xc8, 1,    2, 'h', 'm'};

static void test_the_stored_bytes_are_written(void)
{
  g_auto(OxoEvaluations) list = {0};

  g_assert_true(oxo_evaluations_add(&list, 2, &full));
  g_assert_cmpmem(oxo_evaluations_data(&list), list.size, full_bytes, sizeof full_bytes);
}

static void test_the_stored_bytes_are_read(void)
{
  OxoEvaluation evaluation = OXO_EVALUATION_INIT;
  g_autofree char *found = NULL;

  g_assert_true(oxo_evaluations_next(full_bytes, sizeof full_bytes, &evaluation));
  found = in_words(&evaluation);
  g_assert_cmpstr(found, ==, "score -5.5, mate -4, depth 13, nodes 300, pv h8 f14 | hm");
  g_assert_cmpuint(evaluation.index, ==, 2);
  g_assert_false(oxo_evaluations_next(full_bytes, sizeof full_bytes, &evaluation));
}

static void test_one_that_is_cut_short_is_not_read(void)
{
  for (size_t size = 1; size < sizeof full_bytes; size++) {
    g_autofree uint8_t *start = g_memdup2(full_bytes, size);

    g_assert_false(oxo_evaluations_next(start, size, &(OxoEvaluation){0}));
  }
}

static void test_every_figure_together_takes_twelve_bytes(void)
{
  const OxoEvaluation figures = {
      .has_score = true, .score = -0.987654, .mate = -64, .depth = 127, .nodes = 34000000000};
  g_auto(OxoEvaluations) list = {0};

  oxo_evaluations_add(&list, 0, &figures);
  g_assert_cmpuint(list.size, ==, 12);
}

static void test_a_long_game_drops_words_and_then_figures(void)
{
  OxoEvaluation wordy = full, last = OXO_EVALUATION_INIT;
  g_auto(OxoEvaluations) list = {0};
  unsigned n_kept = 0;

  memset(wordy.comment, 'a', 200);
  while (n_kept < OXO_MAX_MOVES && oxo_evaluations_add(&list, n_kept, &wordy))
    n_kept++;
  while (oxo_evaluations_next(oxo_evaluations_data(&list), list.size, &last))
    continue;

  g_assert_cmpuint(list.size, <=, OXO_EVALUATIONS_LIMIT);
  g_assert_cmpuint(last.index, ==, n_kept - 1);
  g_assert_cmpuint(n_kept, >, 2000);
  g_assert_cmpuint(last.depth, ==, 13);
  g_assert_cmpstr(last.comment, ==, "");
}

static void test_a_rewind_can_be_taken_back(void)
{
  g_auto(OxoEvaluations) list = {0};

  oxo_evaluations_add(&list, 2, &full);
  oxo_evaluations_rewind(&list, 2);
  g_assert_cmpuint(list.size, ==, 0);
  oxo_evaluations_rewind(&list, 3);
  g_assert_cmpuint(list.size, ==, sizeof full_bytes);
}

int main(int argc, char **argv)
{
  unit_init(&argc, &argv);
  ADD_ROWS("/evaluations/a-wording-is-read", wordings, test_a_wording_is_read);
  g_test_add_func("/evaluations/a-long-comment-is-cut-between-characters",
                  test_a_long_comment_is_cut_between_characters);
  g_test_add_func("/evaluations/a-line-must-start-with-the-move",
                  test_a_line_must_start_with_the_move);
  g_test_add_func("/evaluations/a-line-ends-at-the-edge-of-the-board",
                  test_a_line_ends_at_the_edge_of_the_board);
  g_test_add_func("/evaluations/a-score-that-is-no-number-is-dropped",
                  test_a_score_that_is_no_number_is_dropped);
  g_test_add_func("/evaluations/a-score-keeps-six-digits-and-its-whole-part",
                  test_a_score_keeps_six_digits_and_its_whole_part);
  g_test_add_func("/evaluations/the-stored-bytes-are-written", test_the_stored_bytes_are_written);
  g_test_add_func("/evaluations/the-stored-bytes-are-read", test_the_stored_bytes_are_read);
  g_test_add_func("/evaluations/one-that-is-cut-short-is-not-read",
                  test_one_that_is_cut_short_is_not_read);
  g_test_add_func("/evaluations/every-figure-together-takes-twelve-bytes",
                  test_every_figure_together_takes_twelve_bytes);
  g_test_add_func("/evaluations/a-long-game-drops-words-and-then-figures",
                  test_a_long_game_drops_words_and_then_figures);
  g_test_add_func("/evaluations/a-rewind-can-be-taken-back", test_a_rewind_can_be_taken_back);
  return g_test_run();
}
