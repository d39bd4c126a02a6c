#include "base/error.h"
#include "config/spec.h"
#include "rules/notation.h"
#include "rules/renju.h"

static OxoGame *game_after(const char *rules_text, const char *moves)
{
  g_autoptr(GError) error = NULL;
  OxoRules rules;
  OxoGame *game;

  oxo_rules_parse(rules_text, &rules, &error);
  g_assert_no_error(error);
  oxo_moves_play(game = oxo_game_new(&rules), moves, &error);
  g_assert_no_error(error);
  return game;
}

static void test_spellings(void)
{
  static const char *const cases[][2] = {
      {"", "3x3,k=3"},
      {"TicTacToe", "3x3,k=3"},
      {"4", "4x4,k=4"},
      {"5x3", "5x3,k=3"},
      {"1x6,k=6", "1x6,k=6"},
      {" 6x6 , Misere, K=4 ,exact", "6x6,k=4,exact,misere"},
      {"gomoku", "15x15,k=5"},
      {"standard", "15x15,k=5,exact"},
      {"connect4", "7x6,k=4,gravity"},
      {"renju", "15x15,k=5,renju"},
      {"19,caro,exact", "19x19,k=5,caro,exact"},
      {"0", NULL},
      {"101", NULL},
      {"3,k=4", NULL},
      {"3,3", NULL},
      {"exact,exact", NULL},
      {"standard,exact", NULL},
      {"renju,exact", NULL},
      {"caro,k=4", NULL},
      {"3x", NULL},
      {"3,,exact", NULL},
      {"chess", NULL},
  };

  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    char name[OXO_RULES_NAME_SIZE];
    OxoRules rules;

    g_assert_cmpstr(oxo_rules_parse(cases[i][0], &rules, NULL) ? oxo_rules_name(&rules, name)
                                                               : NULL,
                    ==, cases[i][1]);
  }
}

static void test_counters(void)
{
  static const struct {
    OxoMove move;
    int diagonal, top_row;
  } steps[] = {{0, 1, 1}, {1, 1, 0}, {4, 2, 0}, {2, 2, -1}, {8, 3, -1}};
  g_autoptr(OxoGame) game = game_after("3x3", "");

  for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
    g_assert_true(oxo_game_play(game, steps[i].move));
    g_assert_cmpint(game->counters.diagonal, ==, steps[i].diagonal);
    g_assert_true(game->counters.rows[0] == steps[i].top_row);
  }
  g_assert_cmpint(game->outcome.winner, ==, OXO_MARK_X);
}

#define X_SIX "a1 a9 b1 c9 c1 e9 e1 g9 f1 i9 d1"
#define O_SIX "a9 a1 c9 b1 e9 c1 g9 e1 i9 f1 a7 d1"
#define X_BLOCKED "b1 a1 c1 g1 d1 a9 e1 c9 f1"

static void test_outcomes(void)
{
  static const char *const cases[][3] = {
      {"3", "a1 b1 c1 a2 b2 c2 b3 a3 c3", "X line"}, /* on the last free cell */
      {"3", "a1 b1 c1 b2 a2 a3 c2 c3 b3", " board-full"},
      {"4", "a1 b1 b2 c1 c3 d1 d4", "X line"},
      {"6,k=4", "a1 f3 b1 e4 a3 d5 d1 c6", "O line"},
      {"5x3", "e1 a1 e2 a2 e3", "X line"},
      {"3x5", "a5 a1 b5 b1 c5", "X line"},
      {"1x6,k=2", "a1 a3 a5 a4", "O line"},
      {"3,misere", "a1 a2 b1 b2 c1", "O line"},
      {"connect4", "a b a b a b a", "X line"},
      {"gomoku", X_SIX, "X line"},
      {"gomoku", O_SIX, "O line"},
      {"standard", X_SIX, " "},
      {"standard", O_SIX, " "},
      {"renju", O_SIX, "O line"},
      {"caro", X_SIX, "X line"},
      {"caro,exact", X_SIX, " "},
      {"caro", X_BLOCKED, " "},
      {"renju", X_BLOCKED, "X line"},
      {"caro", "a1 f1 b1 a9 c1 c9 d1 e9 e1", "X line"},
      {"gomoku", "h8 a1 i8 c1 j9 e1 j10 g1 j8", " "}, /* renju's fouls are renju's alone */
  };

  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(OxoGame) game = game_after(cases[i][0], cases[i][1]);
    g_autofree char *result = g_strconcat(oxo_mark_name(game->outcome.winner), " ",
                                          oxo_reason_name(game->outcome.reason), NULL);

    g_assert_cmpstr(result, ==, cases[i][2]);
  }
}

static void test_fouls(void)
{
  static const struct {
    const char *rows[7];
    bool foul; /* at the '?' */
  } cases[] = {
      {{"", "", "..XX?", "....X", "....X"}, true},   /* two threes */
      {{"", "", ".OXX?", "....X", "....X"}, false},  /* one of them blocked */
      {{"XXX?XX"}, true},                            /* an overline */
      {{"X.X?X.X"}, true},                           /* two fours in one line */
      {{"OXXX?", "....X", "....X", "....X"}, true},  /* two fours */
      {{"", "", "OXXX?", "....X", "....X"}, false},  /* a four and a three */
      {{"XXXX?", "....X", "....X", "....X"}, false}, /* a five as well */
      {{".....X", ".....X", "O.XX?", "....XX", "....XX", ".....X"},
       false}, /* a three whose four is a foul */
  };

  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    OxoPoint asked = {14, 14};
    OxoBoard board;

    oxo_board_init(&board, 15, 15);
    for (int row = 0; row < 7 && cases[i].rows[row] != NULL; row++) {
      for (int column = 0; cases[i].rows[row][column] != '\0'; column++) {
        char c = cases[i].rows[row][column];

        asked = c == '?' ? (OxoPoint){row + 3, column + 3} : asked;
        oxo_board_set(&board, (OxoMove) ((row + 3) * 15 + column + 3),
                      c == 'X'   ? OXO_MARK_X
                      : c == 'O' ? OXO_MARK_O
                                 : OXO_MARK_NONE);
      }
    }
    g_assert_cmpint(oxo_renju_is_foul(&board, asked), ==, cases[i].foul);
    oxo_board_clear(&board);
  }
}

/* Counts the sequences of `depth` moves, and the games that end on the way by their winner. */
static uint64_t walk(OxoGame *game, unsigned depth, uint64_t ended[3])
{
  uint64_t count = 0;

  if (oxo_outcome_is_final(&game->outcome))
    ended[game->outcome.winner]++;
  if (depth == 0)
    return 1;
  for (uint32_t i = 0, n; oxo_game_legal(game, &n), i < n; i++) {
    oxo_game_play(game, oxo_game_legal(game, &n)[i]);
    count += walk(game, depth - 1, ended);
    oxo_game_undo(game);
  }
  return count;
}

static void test_trees(void)
{
  static const struct {
    const char *rules;
    uint64_t sequences;
  } cases[] = {{"4x3,k=3", 14031360}, {"4x3,k=3,exact", 14087520}, {"connect4", 5673234}};
  g_autoptr(OxoGame) classic = game_after("", "");
  uint64_t ended[3] = {0};

  walk(classic, 9, ended);
  g_assert_cmpuint(ended[OXO_MARK_X], ==, 131184);
  g_assert_cmpuint(ended[OXO_MARK_O], ==, 77904);
  g_assert_cmpuint(ended[OXO_MARK_NONE], ==, 46080);
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(OxoGame) game = game_after(cases[i].rules, "");

    g_assert_cmpuint(walk(game, 8, ended), ==, cases[i].sequences);
  }
}

static int mark_at(const OxoGame *game, int row, int column)
{
  int columns = (int) game->rules.columns;

  return row < 0 || column < 0 || row >= (int) game->rules.rows || column >= columns
             ? -1
             : game->board.cells[row * columns + column];
}

/* The side with a line through the last move, by looking. */
static OxoMark scan(const OxoGame *game)
{
  static const int steps[][2] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};
  uint32_t flags = game->rules.flags;
  int last = game->moves[game->n_moves - 1], mark = game->board.cells[last],
      k = (int) game->rules.k;

  for (int d = 0; d < 4; d++) {
    int row = last / (int) game->rules.columns, column = last % (int) game->rules.columns,
        length = 0, before;

    while ((before = mark_at(game, row - steps[d][0], column - steps[d][1])) == mark) {
      row -= steps[d][0];
      column -= steps[d][1];
    }
    for (; mark_at(game, row, column) == mark; row += steps[d][0], column += steps[d][1])
      length++;
    if (length > k ? (flags & OXO_RULE_EXACT) == 0
                   : length == k && !((flags & OXO_RULE_CARO) != 0 && before == 3 - mark &&
                                      mark_at(game, row, column) == before))
      return (flags & OXO_RULE_MISERE) != 0 ? 3 - mark : mark;
  }
  return OXO_MARK_NONE;
}

static void test_against_a_scanner(void)
{
  static const char *const extras[] = {
      "",      ",exact",      ",gravity", ",misere", ",exact,gravity,misere",
      ",caro", ",caro,exact", ",renju"};
  OxoRandom random = {1};

  for (int round = 0; round < 3000; round++) {
    unsigned extra = oxo_random_below(&random, G_N_ELEMENTS(extras)), least = extra >= 5 ? 5 : 1;
    unsigned columns = least + oxo_random_below(&random, 8),
             rows = round % 4 == 0 ? columns : 1 + oxo_random_below(&random, 9);
    g_autofree char *rules = g_strdup_printf(
        "%ux%u,k=%u%s", columns, rows,
        extra >= 5 ? 5 : 1 + oxo_random_below(&random, MAX(columns, rows)), extras[extra]);
    g_autoptr(OxoGame) game = game_after(rules, "");
    g_autoptr(OxoGame) fresh = game_after(rules, "");

    for (int step = 0; step < 150; step++) {
      uint32_t n, n_fresh;
      const OxoMove *legal = oxo_game_legal(game, &n), *fresh_legal;

      if (n > 0 && oxo_random_below(&random, 5) > 0) {
        g_assert_true(oxo_game_play(game, legal[oxo_random_below(&random, n)]));
        g_assert_cmpint(game->outcome.winner, ==, scan(game));
        continue;
      }
      /* After an undo, all is as if the move had never been. */
      oxo_game_undo(game);
      g_assert_true(oxo_game_replay(fresh, game->moves, game->n_moves));
      legal = oxo_game_legal(game, &n);
      fresh_legal = oxo_game_legal(fresh, &n_fresh);
      g_assert_cmpmem(legal, n * sizeof *legal, fresh_legal, n_fresh * sizeof *legal);
      g_assert_cmpmem(game->board.cells, columns * rows, fresh->board.cells, columns * rows);
      g_assert_cmpint(game->outcome.status, ==, OXO_STATUS_IN_PROGRESS);
    }
  }
}

static void test_players(void)
{
  static const char *const bad[] = {
      "bot:",          "bot:a b",      "bot:x,y",          "bot:x,a=1,a=2",
      "bot:x,@nope=1", "bot:x,@arg=1", "bot:x,@threads=0", "a\nb"};
  g_autoptr(OxoSpec) spec =
      oxo_spec_parse("engine:/a,,b/c,depth=3,@arg=x,@arg=y,,z,@move-time=5", NULL);

  g_assert_cmpstr(spec->target, ==, "/a,b/c");
  g_assert_cmpstr(spec->args->pdata[1], ==, "y,z");
  g_assert_cmpuint(spec->limits[OXO_LIMIT_MOVE_TIME], ==, 5);
  g_assert_true(oxo_spec_needs_trust(spec));
  for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
    g_assert_null(oxo_spec_parse(bad[i], NULL));
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/rules/have-one-spelling", test_spellings);
  g_test_add_func("/rules/the-diagonal-counter-reaches-three", test_counters);
  g_test_add_func("/rules/each-rule-has-its-outcome", test_outcomes);
  g_test_add_func("/rules/renju-fouls", test_fouls);
  g_test_add_func("/rules/game-trees-have-their-known-sizes", test_trees);
  g_test_add_func("/rules/random-play-and-undo-agree-with-a-scanner", test_against_a_scanner);
  g_test_add_func("/rules/players-parse", test_players);
  return g_test_run();
}
