/* Rule strings, and how a game ends under each rule. */
#include "rules/counters.h"
#include "rules/renju.h"
#include "unit.h"

typedef struct {
  const char *name, *text, *canonical;
} Spelling;

static const Spelling spellings[] = {
    {"nothing", "", "3x3,k=3"},
    {"tictactoe-in-any-case", "TicTacToe", "3x3,k=3"},
    {"one-side", "4", "4x4,k=4"},
    {"k-is-the-shorter-side", "5x3", "5x3,k=3"},
    {"k-may-be-the-longer-side", "1x6,k=6", "1x6,k=6"},
    {"spaces-case-and-order", " 6x6 , Misere, K=4 ,exact", "6x6,k=4,exact,misere"},
    {"gomoku", "gomoku", "15x15,k=5"},
    {"standard", "standard", "15x15,k=5,exact"},
    {"connect4", "connect4", "7x6,k=4,gravity"},
    {"renju", "renju", "15x15,k=5,renju"},
    {"caro-with-a-size-and-exact", "19,caro,exact", "19x19,k=5,caro,exact"},
};

static void test_have_one_spelling(const void *data)
{
  const Spelling *row = data;
  const OxoRules rules = rules_of(row->text);
  char name[OXO_RULES_NAME_SIZE];

  g_assert_cmpstr(oxo_rules_name(&rules, name), ==, row->canonical);
}

static const struct Refusal {
  const char *name, *text;
} refusals[] = {
    {"no-side", "0"},
    {"a-side-over-100", "101"},
    {"k-longer-than-the-board", "3,k=4"},
    {"two-sizes", "3,3"},
    {"a-repeated-modifier", "exact,exact"},
    {"a-modifier-that-the-preset-has", "standard,exact"},
    {"renju-with-a-modifier", "renju,exact"},
    {"caro-with-another-k", "caro,k=4"},
    {"half-a-size", "3x"},
    {"an-empty-part", "3,,exact"},
    {"an-unknown-word", "chess"},
};

static void test_refuse(const void *data)
{
  const struct Refusal *row = data;
  g_autoptr(GError) error = NULL;
  OxoRules rules;

  g_assert_false(oxo_rules_parse(row->text, &rules, &error));
  g_assert_error(error, OXO_ERROR, OXO_ERROR_INVALID_ARGS);
}

static void test_counters_follow_each_mark(void)
{
  static const struct {
    OxoMove move;
    int diagonal, top_row;
  } steps[] = {{0, 1, 1}, {1, 1, 0}, {4, 2, 0}, {2, 2, -1}, {8, 3, -1}};
  OxoCounters counters = {.side = 3};

  for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
    const OxoPoint at = {steps[i].move / 3, steps[i].move % 3};

    oxo_counters_add(&counters, at, oxo_counters_weight(i % 2 == 0 ? OXO_MARK_X : OXO_MARK_O));
    g_assert_cmpint(counters.diagonal, ==, steps[i].diagonal);
    g_assert_cmpint((int) counters.rows[0], ==, steps[i].top_row);
  }
}

#define X_SIX "a1 a9 b1 c9 c1 e9 e1 g9 f1 i9 d1"
#define O_SIX "a9 a1 c9 b1 e9 c1 g9 e1 i9 f1 a7 d1"
#define X_BLOCKED "b1 a1 c1 g1 d1 a9 e1 c9 f1"

/* The winner and the reason are empty for a game that goes on. */
typedef struct {
  const char *name, *rules, *moves, *winner, *reason;
} Ending;

static const Ending endings[] = {
    {"a-line-on-the-last-cell-wins", "3", "a1 b1 c1 a2 b2 c2 b3 a3 c3", "X", "line"},
    {"a-full-board-draws", "3", "a1 b1 c1 b2 a2 a3 c2 c3 b3", "", "board-full"},
    {"a-whole-diagonal-wins", "4", "a1 b1 b2 c1 c3 d1 d4", "X", "line"},
    {"a-short-antidiagonal-wins", "6,k=4", "a1 f3 b1 e4 a3 d5 d1 c6", "O", "line"},
    {"a-wide-board-s-last-column-wins", "5x3", "e1 a1 e2 a2 e3", "X", "line"},
    {"a-tall-board-s-last-row-wins", "3x5", "a5 a1 b5 b1 c5", "X", "line"},
    {"a-board-of-one-column-has-lines", "1x6,k=2", "a1 a3 a5 a4", "O", "line"},
    {"misere-a-line-loses", "3,misere", "a1 a2 b1 b2 c1", "O", "line"},
    {"gravity-marks-pile-up", "connect4", "a b a b a b a", "X", "line"},
    {"gomoku-six-wins-for-x", "gomoku", X_SIX, "X", "line"},
    {"gomoku-six-wins-for-o", "gomoku", O_SIX, "O", "line"},
    {"gomoku-has-no-fouls", "gomoku", "h8 a1 i8 c1 j9 e1 j10 g1 j8", "", ""},
    {"exact-six-is-nothing-for-x", "standard", X_SIX, "", ""},
    {"exact-six-is-nothing-for-o", "standard", O_SIX, "", ""},
    {"renju-six-wins-for-o", "renju", O_SIX, "O", "line"},
    {"renju-a-blocked-five-wins", "renju", X_BLOCKED, "X", "line"},
    {"caro-six-wins", "caro", X_SIX, "X", "line"},
    {"caro-exact-six-is-nothing", "caro,exact", X_SIX, "", ""},
    {"caro-a-blocked-row-is-nothing", "caro", X_BLOCKED, "", ""},
    {"caro-a-blocked-column-is-nothing", "caro", "a2 a1 a3 a7 a4 c9 a5 e9 a6", "", ""},
    {"caro-a-blocked-diagonal-is-nothing", "caro", "b2 a1 c3 g7 d4 a9 e5 c9 f6", "", ""},
    {"caro-a-blocked-antidiagonal-is-nothing", "caro", "f2 g1 e3 a7 c5 a9 b6 c9 d4", "", ""},
    {"caro-o-can-be-blocked", "caro", "a1 b1 g1 c1 a9 d1 c9 e1 e9 f1", "", ""},
    {"caro-a-five-open-after-it-wins", "caro", "b1 a1 c1 a9 d1 c9 e1 e9 f1", "X", "line"},
    {"caro-a-five-open-before-it-wins", "caro", "b1 g1 c1 a9 d1 c9 e1 e9 f1", "X", "line"},
    {"caro-the-left-edge-is-no-block", "caro", "a1 f1 b1 a9 c1 c9 d1 e9 e1", "X", "line"},
    {"caro-the-next-row-is-no-block", "caro", "k2 j2 l2 a3 m2 a9 n2 c9 o2", "X", "line"},
    {"caro-a-stone-past-a-gap-is-no-block", "caro", "c1 a1 d1 i1 e1 a9 f1 c9 g1", "X", "line"},
    {"caro-a-blocked-six-wins", "caro", "b1 a1 c1 h1 d1 a9 f1 c9 g1 e9 e1", "X", "line"},
};

static void test_outcome(const void *data)
{
  const Ending *row = data;
  g_autoptr(OxoGame) game = game_after(row->rules, row->moves);

  g_assert_cmpstr(oxo_mark_name(oxo_game_outcome(game).winner), ==, row->winner);
  g_assert_cmpstr(oxo_reason_name(oxo_game_outcome(game).reason), ==, row->reason);
}

#define RENJU_SIDE 15
#define PICTURE_ROWS 7
#define PICTURE_MARGIN 3 /* between a picture and the board's top left corner */

typedef struct {
  const char *name;
  const char *picture[PICTURE_ROWS];
  bool foul; /* at the '?' */
} Shape;

static const Shape shapes[] = {
    {"two-threes-are-a-foul", {"", "", "..XX?", "....X", "....X"}, true},
    {"a-three-and-a-blocked-three-are-fair", {"", "", ".OXX?", "....X", "....X"}, false},
    {"an-overline-is-a-foul", {"XXX?XX"}, true},
    {"two-fours-in-one-line-are-a-foul", {"X.X?X.X"}, true},
    {"two-fours-are-a-foul", {"OXXX?", "....X", "....X", "....X"}, true},
    {"a-four-and-a-three-are-fair", {"", "", "OXXX?", "....X", "....X"}, false},
    {"a-five-is-always-fair", {"XXXX?", "....X", "....X", "....X"}, false},
    {"a-three-whose-four-is-a-foul-does-not-count",
     {".....X", ".....X", "O.XX?", "....XX", "....XX", ".....X"},
     false},
};

static void test_renju(const void *data)
{
  const Shape *shape = data;
  OxoPoint asked = {0};
  OxoBoard board;

  oxo_board_init(&board, RENJU_SIDE, RENJU_SIDE);
  for (int row = 0; row < PICTURE_ROWS && shape->picture[row] != NULL; row++) {
    for (int column = 0; shape->picture[row][column] != '\0'; column++) {
      const OxoPoint at = {row + PICTURE_MARGIN, column + PICTURE_MARGIN};
      char letter = shape->picture[row][column];

      if (letter == '?')
        asked = at;
      else if (letter != '.')
        oxo_board_set(&board, (OxoMove) (at.row * RENJU_SIDE + at.column),
                      letter == 'X' ? OXO_MARK_X : OXO_MARK_O);
    }
  }
  g_assert_cmpint(asked.row, >=, PICTURE_MARGIN);
  g_assert_cmpint(oxo_renju_is_foul(&board, asked), ==, shape->foul);
  oxo_board_clear(&board);
}

/* Counts the sequences of `depth` moves, and the games that end on the way by their winner. */
static uint64_t walk(OxoGame *game, unsigned depth, uint64_t ended[3])
{
  uint64_t count = 0;
  uint32_t n_legal;

  if (oxo_game_is_over(game))
    ended[oxo_game_outcome(game).winner]++;
  if (depth == 0)
    return 1;
  oxo_game_legal(game, &n_legal);
  for (uint32_t i = 0; i < n_legal; i++) {
    const OxoMove *legal = oxo_game_legal(game, &n_legal);

    oxo_game_play(game, legal[i]);
    count += walk(game, depth - 1, ended);
    oxo_game_undo(game);
  }
  return count;
}

static void test_tictactoe_has_its_known_games(void)
{
  g_autoptr(OxoGame) game = game_after("", "");
  uint64_t ended[3] = {0};

  walk(game, 9, ended);
  g_assert_cmpuint(ended[OXO_MARK_X], ==, 131184);
  g_assert_cmpuint(ended[OXO_MARK_O], ==, 77904);
  g_assert_cmpuint(ended[OXO_MARK_NONE], ==, 46080);
}

static const struct Tree {
  const char *rules;
  uint64_t sequences;
} trees[] = {{"4x3,k=3", 14031360}, {"4x3,k=3,exact", 14087520}, {"connect4", 5673234}};

static void test_eight_plies_have_their_known_count(const void *data)
{
  const struct Tree *row = data;
  g_autoptr(OxoGame) game = game_after(row->rules, "");
  uint64_t ended[3] = {0};

  g_assert_cmpuint(walk(game, 8, ended), ==, row->sequences);
}

/* OXO_MARK_NONE off the board. */
static OxoMark mark_at(const OxoGame *game, OxoPoint at)
{
  int columns = (int) oxo_game_rules(game)->columns, rows = (int) oxo_game_rules(game)->rows;

  if (at.row < 0 || at.column < 0 || at.row >= rows || at.column >= columns)
    return OXO_MARK_NONE;
  return oxo_game_cells(game)[at.row * columns + at.column];
}

/* How many more of the mark at `at` follow in one direction, and what comes after them. */
static unsigned count_along(const OxoGame *game, OxoPoint at, OxoPoint step, OxoMark *beyond)
{
  OxoMark mark = mark_at(game, at);

  for (unsigned count = 0;; count++) {
    at = (OxoPoint){at.row + step.row, at.column + step.column};
    *beyond = mark_at(game, at);
    if (*beyond != mark)
      return count;
  }
}

/* The winner by a line through the last move, found by looking at the cells. */
static OxoMark scan(const OxoGame *game)
{
  static const OxoPoint steps[] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};
  const OxoRules *rules = oxo_game_rules(game);
  unsigned last = oxo_game_moves(game)[oxo_game_n_moves(game) - 1];
  const OxoPoint at = {(int) (last / rules->columns), (int) (last % rules->columns)};
  OxoMark mark = oxo_game_mark_of(game, oxo_game_n_moves(game) - 1), enemy = oxo_opponent(mark);

  g_assert_cmpint(mark_at(game, at), ==, mark);
  for (size_t i = 0; i < G_N_ELEMENTS(steps) && !g_test_failed(); i++) {
    OxoMark before, after;
    unsigned ahead = count_along(game, at, steps[i], &after);
    unsigned behind = count_along(game, at, (OxoPoint){-steps[i].row, -steps[i].column}, &before);
    unsigned length = behind + 1 + ahead;
    bool blocked = (rules->flags & OXO_RULE_CARO) != 0 && before == enemy && after == enemy;
    bool exact = (rules->flags & OXO_RULE_EXACT) != 0;

    if ((length == rules->k && !blocked) || (length > rules->k && !exact))
      return (rules->flags & OXO_RULE_MISERE) != 0 ? enemy : mark;
  }
  return OXO_MARK_NONE;
}

typedef struct {
  const char *name, *modifiers;
  bool needs_five;
} Variant;

static const Variant variants[] = {
    {"plain", "", false},
    {"exact", ",exact", false},
    {"gravity", ",gravity", false},
    {"misere", ",misere", false},
    {"exact-gravity-misere", ",exact,gravity,misere", false},
    {"caro", ",caro", true},
    {"caro-exact", ",caro,exact", true},
    {"renju", ",renju", true},
};

static char *random_rules(const Variant *variant, bool square, OxoRandom *random)
{
  unsigned columns = (variant->needs_five ? 5 : 1) + oxo_random_below(random, 8);
  unsigned rows = columns, k = 5;

  if (!square)
    rows = 1 + oxo_random_below(random, 9);
  if (!variant->needs_five)
    k = 1 + oxo_random_below(random, MAX(columns, rows));
  return g_strdup_printf("%ux%u,k=%u%s", columns, rows, k, variant->modifiers);
}

/* After an undo, all is as if the move had never been. */
static void check_undo(OxoGame *game, OxoGame *fresh)
{
  unsigned n_cells = oxo_rules_cells(oxo_game_rules(game));
  const OxoMove *legal, *fresh_legal;
  uint32_t n_legal, n_fresh;

  oxo_game_undo(game);
  g_assert_true(oxo_game_replay(fresh, oxo_game_moves(game), oxo_game_n_moves(game)));
  legal = oxo_game_legal(game, &n_legal);
  fresh_legal = oxo_game_legal(fresh, &n_fresh);
  g_assert_cmpmem(legal, n_legal * sizeof *legal, fresh_legal, n_fresh * sizeof *legal);
  g_assert_cmpmem(oxo_game_cells(game), n_cells, oxo_game_cells(fresh), n_cells);
  g_assert_cmpint(oxo_game_outcome(game).status, ==, OXO_STATUS_IN_PROGRESS);
}

/* Four steps in five are moves, and the rest are undos. */
static void check_a_step(OxoGame *game, OxoGame *fresh, OxoRandom *random)
{
  bool wants_undo = oxo_random_below(random, 5) == 0;
  uint32_t n_legal;
  const OxoMove *legal = oxo_game_legal(game, &n_legal);

  if (wants_undo || n_legal == 0) {
    check_undo(game, fresh);
    return;
  }
  g_assert_true(oxo_game_play(game, legal[oxo_random_below(random, n_legal)]));
  if (!g_test_failed())
    g_assert_cmpint(oxo_game_outcome(game).winner, ==, scan(game));
}

static void test_random_play_and_undo_agree_with_a_scanner(const void *variant)
{
  OxoRandom random = {1};

  for (int round = 0; round < 375 && !g_test_failed(); round++) {
    g_autofree char *rules = random_rules(variant, round % 4 == 0, &random);
    g_autoptr(OxoGame) game = game_after(rules, "");
    g_autoptr(OxoGame) fresh = game_after(rules, "");

    for (int step = 0; step < 150 && !g_test_failed(); step++)
      check_a_step(game, fresh, &random);
    if (g_test_failed()) {
      g_autofree char *moves =
          oxo_moves_format(oxo_game_rules(game), oxo_game_moves(game), oxo_game_n_moves(game));

      g_test_message("under %s, after %s", rules, moves);
    }
  }
}

int main(int argc, char **argv)
{
  unit_init(&argc, &argv);
  ADD_ROWS("/rules/have-one-spelling", spellings, test_have_one_spelling);
  ADD_ROWS("/rules/refuse", refusals, test_refuse);
  g_test_add_func("/rules/counters-follow-each-mark", test_counters_follow_each_mark);
  ADD_ROWS("/rules/outcome", endings, test_outcome);
  ADD_ROWS("/rules/renju", shapes, test_renju);
  g_test_add_func("/rules/tictactoe-has-its-known-games", test_tictactoe_has_its_known_games);
  ADD_ROWS("/rules/eight-plies-have-their-known-count", trees,
           test_eight_plies_have_their_known_count);
  ADD_ROWS("/rules/random-play-and-undo-agree-with-a-scanner", variants,
           test_random_play_and_undo_agree_with_a_scanner);
  return g_test_run();
}
