/* Moves as people type and paste them. */
#include "unit.h"

#define COLUMNS_4453 "d6 d5 e6 c6"

static const struct Typing {
  const char *name, *rules, *text, *moves;
} typings[] = {
    {"spaces", "gomoku", "h8 i9 j10", "h8 i9 j10"},
    {"capitals-and-commas", "gomoku", "H8, I9,J10\r\n", "h8 i9 j10"},
    {"nothing-between", "gomoku", "h8i9j10", "h8 i9 j10"},
    {"hyphens", "gomoku", "h8-i9-j10", "h8 i9 j10"},
    {"a-list-from-a-script", "gomoku", "['h8', \"i9\"]", "h8 i9"},
    {"wide-punctuation", "gomoku", "h8，i9、j10\u00a0k11\u3000l1", "h8 i9 j10 k11 l1"},
    {"a-number-for-each-move", "gomoku", "1. h8 2.i9 3) j10 4: a1", "h8 i9 j10 a1"},
    {"a-number-for-each-pair", "gomoku", "1. h8 i9\n2. j10 2... a1", "h8 i9 j10 a1"},
    {"bare-numbers", "gomoku", "1 h8 2 i9 3 j10", "h8 i9 j10"},
    {"offsets", "gomoku", "0,0, 1,-1", "h8 i7"},
    {"offsets-that-start-like-a-number", "gomoku", "1 1 2 2", "i9 j10"},
    {"two-letters-on-a-wide-board", "30,k=5", "aa1ab30", "aa1 ab30"},
    {"digits-run-together", "connect4", "4453", COLUMNS_4453},
    {"digits-apart", "connect4", "4, 4 5-3", COLUMNS_4453},
    {"numbered-digits", "connect4", "1. 4 4 2.5 3", COLUMNS_4453},
    {"bare-numbers-among-letters", "connect4", "1 d d 2 e c", COLUMNS_4453},
    {"letters-apart", "connect4", "d D e6 c", COLUMNS_4453},
    {"letters-run-together", "connect4", "ddEc", COLUMNS_4453},
    {"whole-numbers-past-nine-columns", "12x6,k=4,gravity", "11 1 12", "k6 a6 l6"},
    {"two-letters-past-z", "30x6,k=4,gravity", "aa a", "aa6 a6"},
    {"offsets-with-gravity", "connect4", "0,2, -1,2", "d6 c6"},
};

static void test_reads(const void *data)
{
  const struct Typing *row = data;
  g_autoptr(OxoGame) game = game_after(row->rules, row->text);

  assert_moves(game, row->moves);
  g_assert_true(oxo_opening_play(game, row->text, NULL));
  assert_moves(game, row->moves);
}

static void test_an_opening_that_is_legal_as_offsets_is_those(void)
{
  g_autoptr(OxoGame) game = game_after("connect4", "1,2");

  assert_moves(game, "a6 b6");
  g_assert_true(oxo_opening_play(game, "1,2", NULL));
  assert_moves(game, "e6");
}

#define NO_CELL "is no cell: write its column's letter and its row from 1, as in b3"

static const struct Refusal {
  const char *name, *rules, *text, *message;
} refusals[] = {
    {"a-missing-move", "gomoku", "1. h8 2. i9 5. j10",
     "Move 3 is numbered 5: some are missing, or out of order"},
    {"a-word", "gomoku", "h8 resign", "Move 2: 'resign' " NO_CELL},
    {"a-word-with-gravity", "connect4", "d done", "Move 2: 'done' " NO_CELL},
    {"a-stray-number", "gomoku", "h8 9", "Move 2: '9' " NO_CELL},
    {"a-column-without-gravity", "gomoku", "4453",
     "Move 1 is not two offsets from the centre, such as 1,-2"},
    {"columns-from-0", "connect4", "3302", "Move 3: there is no column 0: they go from 1 to 7"},
    {"a-column-too-far", "connect4", "48", "Move 2: there is no column 8: they go from 1 to 7"},
    {"digits-that-cannot-run-together", "12x6,k=4,gravity", "4453",
     "Move 1: there is no column 4453: they go from 1 to 12"},
    {"a-full-column", "connect4", "1111111", "Move 7: Column a is full: choose another"},
};

static void test_refuses(const void *data)
{
  const struct Refusal *row = data;
  g_autoptr(OxoGame) game = game_after(row->rules, "");
  g_autoptr(GError) error = NULL;

  g_assert_false(oxo_moves_play(game, row->text, &error));
  g_assert_cmpstr(error != NULL ? error->message : NULL, ==, row->message);
}

int main(int argc, char **argv)
{
  unit_init(&argc, &argv);
  ADD_ROWS("/typed-moves/reads", typings, test_reads);
  ADD_ROWS("/typed-moves/refuses", refusals, test_refuses);
  g_test_add_func("/typed-moves/an-opening-that-is-legal-as-offsets-is-those",
                  test_an_opening_that_is_legal_as_offsets_is_those);
  return g_test_run();
}
