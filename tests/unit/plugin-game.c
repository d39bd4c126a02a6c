/* The host's side of a game plugin: naming it, keeping its positions, and mistrusting its answers.
 */
#include "built-games.h"
#include "player.h"
#include "records/packed.h"
#include "unit.h"

static OxoGame *built_game_after(const char *rules_text, const char *moves)
{
  const OxoRules rules = built_rules(rules_text);
  OxoGame *game = oxo_game_new(&rules);

  oxo_moves_play(game, moves, NULL);
  return game;
}

static const struct Spelling {
  const char *name, *text, *canonical;
} spellings[] = {
    {"a-bare-name", "odd", "odd"},
    {"spaces", " odd , at = 3 ", "odd,at=3"},
    {"a-key-in-capitals", "odd,AT=3", "odd,at=3"},
    {"a-default", "odd,at=2,fast=no", "odd"},
    {"a-key-alone", "odd,fast", "odd,fast"},
    {"another-word-for-true", "odd,fast=yes", "odd,fast"},
    {"another-order", "odd,fast,at=+3", "odd,at=3,fast"},
};

static void test_rules_have_one_spelling(const void *data)
{
  const struct Spelling *row = data;
  const OxoRules rules = built_rules(row->text), same = built_rules(row->canonical);
  char name[OXO_RULES_NAME_SIZE];

  g_assert_cmpstr(oxo_rules_name(&rules, name), ==, row->canonical);
  g_assert_true(oxo_rules_equal(&rules, &same));
}

static void test_other_options_are_other_rules(void)
{
  const OxoRules plain = built_rules("odd"), fast = built_rules("odd,fast");

  g_assert_false(oxo_rules_equal(&plain, &fast));
}

#define TEN "0123456789"

static const struct Refusal {
  const char *name, *text;
  OxoErrorCode code;
  const char *message;
} refusals[] = {
    {"an-unknown-option", "odd,misere", OXO_ERROR_INVALID_ARGS,
     "The game 'odd': unknown option 'misere': it takes fault, at, fast, side, trigger"},
    {"a-repeat", "odd,fast,FAST=no", OXO_ERROR_INVALID_ARGS,
     "The game 'odd': the option 'fast' is given twice"},
    {"a-number-with-no-value", "odd,at", OXO_ERROR_INVALID_ARGS,
     "The game 'odd': at must be a whole number, not 'true'"},
    {"a-control-character", "odd,fault=a\033b", OXO_ERROR_INVALID_ARGS,
     "The game 'odd': its options may not hold control characters"},
    {"a-long-name", "odd,fault=" TEN TEN TEN TEN TEN TEN TEN TEN TEN TEN TEN TEN,
     OXO_ERROR_LIMIT_EXCEEDED, "The game 'odd': its name and options may be at most 127 bytes"},
    {"what-the-plugin-refuses", "odd,fault=refuses", OXO_ERROR_INVALID_ARGS,
     "The game 'odd': not today"},
    {"no-board", "odd,side=0", OXO_ERROR_BAD_GAME,
     "The game 'odd': its board is 0x0, and each side must be from 1 to 100"},
    {"too-large-a-board", "odd,side=101", OXO_ERROR_BAD_GAME,
     "The game 'odd': its board is 101x101, and each side must be from 1 to 100"},
    {"blocks-that-do-not-fit", "odd,fault=blocks", OXO_ERROR_BAD_GAME,
     "The game 'odd': its board of 3x3 does not divide into blocks of 2x2"},
    {"too-much-to-undo", "odd,fault=heavy", OXO_ERROR_BAD_GAME,
     "The game 'odd': the positions of its longest game would take more than 16 MiB: give it a "
     "lower max_moves, or an .undo callback"},
    {"no-first-move", "odd,fault=stuck,at=1", OXO_ERROR_BAD_GAME,
     "The game 'odd': it has no first move"},
    {"a-bot", "random", OXO_ERROR_BAD_GAME, "The game 'random': it is a strategy, not a game"},
};

static void test_rules_are_refused(const void *data)
{
  const struct Refusal *row = data;
  g_autoptr(GError) error = NULL;
  OxoRules rules;

  g_assert_false(open_built_rules(row->text, &rules, &error));
  assert_refusal(error, (int) row->code, row->message);
}

static const struct Nonsense {
  const char *fault, *moves, *complaint;
} nonsense[] = {
    {"off-board", "a1", "gave a legal move that is off the board"},
    {"too-many", "a1", "gave more legal moves than it has cells, so it repeats some"},
    {"taken", "a1 a1",
     "gave a legal move on a cell that is taken, and does not say moves_on_marks"},
    {"bad-mark", "a1 b1", "put something that is no OxoMark in a cell"},
    {"overrun", "a1 b1", "wrote outside its cells, or past its state_size"},
    {"long-state", "a1 b1", "wrote outside its cells, or past its state_size"},
    {"nobody", "a1 b1", "returned neither X, O nor oxo_end() from play()"},
    {"drawn-line", "a1 b1",
     "gave oxo_end() a winner and a reason that do not go together: see <oxo/rules.h>"},
    {"forfeit", "a1 b1",
     "gave oxo_end() a winner and a reason that do not go together: see <oxo/rules.h>"},
    {"end-ignored", "a1 b1", "called oxo_end(), and did not return its result from play()"},
};

static void test_nonsense_aborts_the_game(const void *data)
{
  const struct Nonsense *row = data;
  g_autofree char *rules = g_strconcat("odd,fault=", row->fault, NULL);
  g_autofree char *message = g_strdup_printf("The game plugin '%s' %s", rules, row->complaint);
  g_autoptr(OxoGame) game = built_game_after(rules, row->moves);
  g_autoptr(GError) error = NULL;
  uint32_t n_legal;

  assert_moves(game, row->moves);
  g_assert_cmpint(oxo_game_outcome(game).status, ==, OXO_STATUS_ABORTED);
  g_assert_false(oxo_game_check_sound(game, &error));
  assert_refusal(error, OXO_ERROR_BAD_GAME, message);
  oxo_game_legal(game, &n_legal);
  g_assert_cmpuint(n_legal, ==, 0);
  for (int cell = 0; cell < 9; cell++)
    g_assert_cmpuint(oxo_game_cells(game)[cell], <=, OXO_MARK_O);
}

static void test_an_aborted_game_can_be_undone(void)
{
  g_autoptr(OxoGame) game = built_game_after("odd,fault=overrun", "a1 b1");
  g_autoptr(OxoGame) before = built_game_after("odd,fault=overrun", "a1");

  g_assert_true(oxo_game_undo(game));
  g_assert_true(oxo_game_check_sound(game, NULL));
  g_assert_cmpuint(oxo_game_hash(game), ==, oxo_game_hash(before));
}

static void test_no_legal_move_is_a_draw(void)
{
  g_autoptr(OxoGame) game = built_game_after("odd,fault=stuck", "a1");

  g_assert_cmpint(oxo_game_outcome(game).status, ==, OXO_STATUS_DRAW);
  g_assert_cmpint(oxo_game_outcome(game).reason, ==, OXO_REASON_NO_MOVES);
}

static void test_a_game_with_no_end_is_drawn_at_the_host_s_limit(void)
{
  g_autoptr(OxoGame) game = built_game_after("odd,fault=endless", "");

  while (oxo_game_play(game, 0))
    continue;
  g_assert_cmpuint(oxo_game_n_moves(game), ==, 10000);
  g_assert_cmpint(oxo_game_outcome(game).reason, ==, OXO_REASON_MOVE_LIMIT);
}

static void test_a_game_may_allow_moves_on_marks(void)
{
  g_autoptr(OxoGame) game = built_game_after("odd,fault=lifts", "a1 a1");

  assert_moves(game, "a1 a1");
  g_assert_cmpint(oxo_game_cells(game)[0], ==, OXO_MARK_O);
  g_assert_cmpint(oxo_game_turn(game), ==, OXO_MARK_X);
}

static void test_a_refusal_says_what_may_be_played(void)
{
  g_autoptr(OxoGame) game = built_game_after("reversi", "");
  g_autoptr(GError) error = NULL;

  g_assert_false(oxo_moves_play(game, "a1", &error));
  assert_refusal(error, OXO_ERROR_ILLEGAL_MOVE,
                 "Move 1: a1 is not allowed now: X may play d3 c4 f5 e6");
}

static void test_a_copy_can_be_undone_to_the_start(void)
{
  g_autoptr(OxoGame) game = built_game_after("reversi", "d3 c3 c4");
  g_autoptr(OxoGame) copy = built_game_after("reversi", "f5");
  g_autoptr(OxoGame) first = built_game_after("reversi", "");

  g_assert_true(oxo_game_copy(copy, game));
  g_assert_cmpuint(oxo_game_hash(copy), ==, oxo_game_hash(game));
  while (oxo_game_undo(copy))
    continue;
  g_assert_cmpuint(oxo_game_hash(copy), ==, oxo_game_hash(first));
}

static void test_the_hash_tells_states_apart_on_one_board(void)
{
  g_autoptr(OxoGame) one = built_game_after("vanishing", "a1 b1 c1 a2");
  g_autoptr(OxoGame) other = built_game_after("vanishing", "c1 b1 a1 a2");

  g_assert_cmpmem(oxo_game_cells(one), 9, oxo_game_cells(other), 9);
  g_assert_cmpuint(oxo_game_hash(one), !=, oxo_game_hash(other));
}

static void test_marks_are_kept_only_once_the_sides_stop_alternating(void)
{
  g_autoptr(OxoGame) game = built_game_after("connect6", "a1 b1 c1");
  const uint8_t marks[] = {OXO_MARK_X, OXO_MARK_O, OXO_MARK_O};

  g_assert_nonnull(oxo_game_marks(game));
  if (g_test_failed())
    return;
  g_assert_cmpmem(oxo_game_marks(game), 3, marks, 3);
  oxo_game_undo(game);
  g_assert_null(oxo_game_marks(game));
}

static OxoPacked resigned_by_o(const OxoGame *game, const uint8_t *marks)
{
  return (OxoPacked){.o = 1,
                     .outcome = oxo_outcome_loss(OXO_MARK_O, OXO_REASON_RESIGNED),
                     .moves = oxo_game_moves(game),
                     .marks = marks,
                     .n_moves = oxo_game_n_moves(game)};
}

static void test_marks_are_packed_as_bits(void)
{
  g_autoptr(OxoGame) game = built_game_after("connect6", "a1 b1 c1");
  const OxoPacked packed = resigned_by_o(game, oxo_game_marks(game));
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  const uint8_t wanted[] = {0, 1, 4, 0x25, 3, 0, 0, 0, 0, 0, 1, 0, 2, 0, 3, 1, 1, 0x06};

  oxo_packed_append(bytes, oxo_game_rules(game), &packed);
  g_assert_cmpmem(bytes->data, bytes->len, wanted, sizeof wanted);
}

static void test_an_unknown_kind_of_extension_is_skipped(void)
{
  const uint8_t bytes[] = {0, 1, 4, 0x21, 2, 0, 0, 0, 0, 1, 7, 9, 2, 0xff, 0xff, 1, 1, 0x00};
  const uint8_t marks[] = {OXO_MARK_X, OXO_MARK_X};
  g_autofree OxoUnpacker *unpacker = g_new(OxoUnpacker, 1);
  OxoPacked packed;

  oxo_unpacker_init(unpacker, bytes, sizeof bytes);
  g_assert_true(oxo_unpacker_next(unpacker, &packed));
  if (g_test_failed())
    return;
  g_assert_cmpmem(packed.marks, packed.n_moves, marks, sizeof marks);
  g_assert_true(unpacker->rest.next == unpacker->rest.end);
}

static void test_a_record_with_false_marks_is_not_believed(void)
{
  g_autoptr(OxoGame) game = built_game_after("connect6", "a1 b1 c1");
  g_autoptr(OxoGame) scratch = built_game_after("connect6", "");
  const OxoPacked honest = resigned_by_o(game, oxo_game_marks(game));
  const OxoPacked alternating = resigned_by_o(game, NULL);
  const OxoPacked wrong =
      resigned_by_o(game, (const uint8_t[]){OXO_MARK_X, OXO_MARK_X, OXO_MARK_O});

  g_assert_true(oxo_packed_verify(&honest, NULL, scratch));
  g_assert_false(oxo_packed_verify(&alternating, NULL, scratch));
  g_assert_false(oxo_packed_verify(&wrong, NULL, scratch));
}

int main(int argc, char **argv)
{
  unit_init(&argc, &argv);
  ADD_ROWS("/plugin-game/rules-have-one-spelling", spellings, test_rules_have_one_spelling);
  ADD_ROWS("/plugin-game/rules-are-refused", refusals, test_rules_are_refused);
  ADD_ROWS("/plugin-game/nonsense-aborts-the-game", nonsense, test_nonsense_aborts_the_game);
  g_test_add_func("/plugin-game/other-options-are-other-rules", test_other_options_are_other_rules);
  g_test_add_func("/plugin-game/an-aborted-game-can-be-undone", test_an_aborted_game_can_be_undone);
  g_test_add_func("/plugin-game/no-legal-move-is-a-draw", test_no_legal_move_is_a_draw);
  g_test_add_func("/plugin-game/a-game-with-no-end-is-drawn-at-the-host-s-limit",
                  test_a_game_with_no_end_is_drawn_at_the_host_s_limit);
  g_test_add_func("/plugin-game/a-game-may-allow-moves-on-marks",
                  test_a_game_may_allow_moves_on_marks);
  g_test_add_func("/plugin-game/a-refusal-says-what-may-be-played",
                  test_a_refusal_says_what_may_be_played);
  g_test_add_func("/plugin-game/a-copy-can-be-undone-to-the-start",
                  test_a_copy_can_be_undone_to_the_start);
  g_test_add_func("/plugin-game/the-hash-tells-states-apart-on-one-board",
                  test_the_hash_tells_states_apart_on_one_board);
  g_test_add_func("/plugin-game/marks-are-kept-only-once-the-sides-stop-alternating",
                  test_marks_are_kept_only_once_the_sides_stop_alternating);
  g_test_add_func("/plugin-game/marks-are-packed-as-bits", test_marks_are_packed_as_bits);
  g_test_add_func("/plugin-game/an-unknown-kind-of-extension-is-skipped",
                  test_an_unknown_kind_of_extension_is_skipped);
  g_test_add_func("/plugin-game/a-record-with-false-marks-is-not-believed",
                  test_a_record_with_false_marks_is_not_believed);
  return g_test_run();
}
