/* The network of the bot `threat`, as its search runs it. */
#include "unit.h"

#include "../../plugins/bots/threat/accumulator.h"

#define N_STEPS 300
#define MAX_STONES 40

typedef struct {
  OxoRules rules;
  Tables *tables;
  Board *board;
  Accumulator *accumulator;
} Judge;

static Judge judge_new(const char *rules_text)
{
  Judge judge = {.rules = rules_of(rules_text), .tables = g_new0(Tables, 1)};

  tables_fill(judge.tables, &judge.rules, &tuned_weights);
  judge.board = board_new(judge.tables, &judge.rules);
  judge.accumulator =
      accumulator_new(network_trained(), judge.board, (judge.rules.flags & OXO_RULE_RENJU) != 0);
  return judge;
}

static void judge_clear(Judge *judge)
{
  accumulator_free(judge->accumulator);
  board_free(judge->board);
  g_free(judge->tables);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Judge, judge_clear)

static void set_moves(const Judge *judge, const char *rules, const char *moves)
{
  g_autoptr(OxoGame) game = game_after(rules, moves);

  board_set_moves(judge->board, oxo_game_moves(game), (int) oxo_game_n_moves(game));
}

static void assert_agree(const Judge *one, const Judge *other)
{
  Moves ones, others;

  g_assert_cmpint(accumulator_evaluate(one->accumulator), ==,
                  accumulator_evaluate(other->accumulator));
  moves_list(&ones, one->board);
  others = ones;
  accumulator_order(one->accumulator, &ones);
  accumulator_order(other->accumulator, &others);
  g_assert_cmpmem(ones.scores, ones.n * sizeof(int), others.scores, others.n * sizeof(int));
}

/* Takes back some moves, and plays some others. */
static void wander(GArray *moves, const OxoRules *rules, OxoRandom *random)
{
  unsigned fewer = oxo_random_below(random, 4), more = oxo_random_below(random, 5);

  g_array_set_size(moves, moves->len > MAX_STONES ? 0 : moves->len - MIN(fewer, moves->len));
  while (more > 0) {
    OxoMove move = (OxoMove) oxo_random_below(random, oxo_rules_cells(rules));
    bool is_free = true;

    for (unsigned i = 0; i < moves->len; i++)
      is_free = is_free && g_array_index(moves, OxoMove, i) != move;
    if (is_free) {
      g_array_append_val(moves, move);
      more--;
    }
  }
}

static const char *const wandered_rules[] = {"11,k=5", "9,renju", "13x8,k=5,exact"};

/* The second goes back to the empty board each time, and does without AVX2. */
static void test_any_way_to_a_position_gives_the_same_scores(const void *data)
{
  const char *rules = *(const char *const *) data;
  g_auto(Judge) wanderer = judge_new(rules);
  g_auto(Judge) fresh = judge_new(rules);
  g_autoptr(GArray) moves = g_array_new(FALSE, FALSE, sizeof(OxoMove));
  OxoRandom random = {.state = 1};

  accumulator_keep_portable(fresh.accumulator);
  for (unsigned step = 0; step < N_STEPS && !g_test_failed(); step++) {
    wander(moves, &wanderer.rules, &random);
    board_set_moves(wanderer.board, (OxoMove *) (void *) moves->data, (int) moves->len);
    board_set_moves(fresh.board, NULL, 0);
    accumulator_evaluate(fresh.accumulator);
    board_set_moves(fresh.board, (OxoMove *) (void *) moves->data, (int) moves->len);
    assert_agree(&wanderer, &fresh);
  }
}

static void test_a_stone_after_a_pass_is_the_other_side_s(void)
{
  g_auto(Judge) passer = judge_new("gomoku");
  g_auto(Judge) fresh = judge_new("gomoku");
  int spot = board_spot(passer.board, 8 * 15 + 8);

  set_moves(&passer, "gomoku", "h8 i9");
  accumulator_evaluate(passer.accumulator);
  board_undo(passer.board);
  set_moves(&fresh, "gomoku", "h8");
  board_pass(passer.board);
  board_pass(fresh.board);
  board_play(passer.board, spot);
  board_play(fresh.board, spot);
  assert_agree(&passer, &fresh);
}

static int correction_for(const char *rules, const char *moves)
{
  g_auto(Judge) judge = judge_new(rules);

  set_moves(&judge, rules, moves);
  return accumulator_evaluate(judge.accumulator);
}

static void test_a_turned_position_has_the_same_score(void)
{
  int wanted = correction_for("gomoku", "b3 c3 d4 c5 e2");

  g_assert_cmpint(wanted, !=, correction_for("gomoku", "b3 c3 d4 c5 f4"));
  g_assert_cmpint(correction_for("gomoku", "m2 m3 l4 k3 n5"), ==, wanted);
}

static void test_the_size_of_the_board_does_not_count(void)
{
  g_assert_cmpint(correction_for("100,k=5", "b3 c3 d4 c5 e2"), ==,
                  correction_for("gomoku", "b3 c3 d4 c5 e2"));
}

int main(int argc, char **argv)
{
  unit_init(&argc, &argv);
  ADD_ROWS("/network/any-way-to-a-position-gives-the-same-scores", wandered_rules,
           test_any_way_to_a_position_gives_the_same_scores);
  g_test_add_func("/network/a-stone-after-a-pass-is-the-other-side-s",
                  test_a_stone_after_a_pass_is_the_other_side_s);
  g_test_add_func("/network/a-turned-position-has-the-same-score",
                  test_a_turned_position_has_the_same_score);
  g_test_add_func("/network/the-size-of-the-board-does-not-count",
                  test_the_size_of_the_board_does_not_count);
  return g_test_run();
}
