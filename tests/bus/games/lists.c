/* Stored games: listing, deleting and importing them. */
#include "positions.h"
#include "rig.h"

#define LONG_MATCH 600 /* more games than one row of the store holds */
#define RESIGNED_SGF "(;PB[ann]RE[B+R];B[hh]C[7ms])"

/* Those of one page of ListGames, parted by spaces. */
static const char *ids(const char *filter)
{
  GVariant *page = call(ROOT, "Manager.ListGames", text("{%s}", filter));
  const char *all = "";

  for (size_t i = 0; i < g_variant_n_children(page); i++)
    all = text("%s%s" U64, all, i > 0 ? " " : "", number(item(page, i), "id"));
  return all;
}

/* Makes these games, which finish in another order than that of their ids:
 *
 *   1            ann against bo, tagged; won, last of all
 *   2            bo against cy; aborted, first of all
 *   3 to N + 2   the N games of match 1, all drawn
 *   N + 3        cy, waiting for an opponent */
static void make_games(unsigned n_in_match)
{
  const char *won = new_game("ann", "bo", "", "'tag': <'app'>");
  const char *aborted = new_game("bo", "cy", "", "");

  call(aborted, "Game.Abort", "");
  finish_match(new_match("bot:perfect | bot:perfect", "", text("'games': <%u>", n_in_match)));
  play(won, X_WINS);
  new_game("cy", "", "", "");
}

static void test_pages_by_id_leave_out_a_match_s_games(void)
{
  make_games(LONG_MATCH);
  assert_text(ids(""), "1 2 603");
  assert_text(ids("'newest-first': <true>, 'limit': <2>"), "603 2");
  assert_text(ids("'after': <1>, 'before': <603>"), "2");
}

static void test_a_filter_keeps_only_the_games_that_have_its_value(void)
{
  make_games(2);
  assert_text(ids("'player': <'bo'>"), "1 2");
  assert_text(ids("'status': <'waiting'>"), "5");
  assert_text(ids("'reason': <'line'>"), "1");
  assert_text(ids("'tag': <'app'>"), "1");
}

static void test_the_rules_filter_takes_any_spelling(void)
{
  new_game("a", "b", "connect4", "");
  new_game("a", "b", "ultimate,count", "");
  finish_match(new_match("bot:random | bot:random", "4", "'games': <2>"));
  assert_text(ids("'rules': <'Gravity, k=4, 7x6'>"), "1");
  assert_text(ids("'rules': <'Ultimate,count=yes'>"), "2");
  assert_text(ids("'rules': <'4'>, 'after-sequence': <0>"), "3 4");
  assert_text(ids("'rules': <'3'>, 'match': <1>"), "");
  assert_refused(ROOT, "Manager.ListGames", "{'rules': <'0x3'>}", "InvalidArgs: *");
}

static void test_pages_by_sequence_are_in_the_order_of_finishing(void)
{
  make_games(LONG_MATCH);
  assert_text(ids("'after-sequence': <0>, 'limit': <3>"), "2 3 4");
  assert_text(ids("'after-sequence': <599>"), "601 602 1");
  assert_text(ids("'after-sequence': <0>, 'newest-first': <true>, 'limit': <3>"), "1 602 601");
}

static void test_a_match_s_games_are_paged_and_filtered(void)
{
  make_games(LONG_MATCH);
  assert_text(ids("'match': <1>, 'before': <300>, 'newest-first': <true>, 'limit': <2>"),
              "299 298");
  assert_text(ids("'match': <1>, 'status': <'draw'>, 'limit': <2>"), "3 4");
  assert_text(ids("'match': <1>, 'status': <'won'>"), "");
}

static void test_a_page_has_at_most_1000_games(void)
{
  assert_text(ids("'limit': <1000>"), "");
  assert_refused(ROOT, "Manager.ListGames", "{'limit': <1001>}",
                 "InvalidArgs: limit must be * to 1000, not '1001'");
}

static void test_introspection_lists_100_games(void)
{
  make_games(LONG_MATCH);
  shell(0, "gdbus introspect -e -d org.oxod.Oxo1 -o " ROOT "/games > nodes");
  assert_text(shell(0, "grep -c '^  node' nodes"), "100\n");
}

static void test_a_match_s_game_can_be_read_but_not_deleted(void)
{
  make_games(LONG_MATCH);
  assert_property(ROOT "/games/300", "Status", "draw");
  assert_refused(ROOT "/games/300", "Game.Delete", "",
                 "WrongState: Game 300 belongs to match 1: *");
}

static const char *delete_a_won_game(void)
{
  const char *game = new_game("ann", "bo", "", "");

  play(game, X_WINS);
  call(game, "Game.Delete", "");
  return game;
}

static void test_a_deleted_game_is_gone_but_keeps_its_score(void)
{
  assert_refused(delete_a_won_game(), "Game.GetRecord", "", "UnknownObject: There is no game 1: *");
  assert_text(ids(""), "");
  assert_text(show(call(SCORES, "Scoreboard.GetScore", "'ann', ''")), "(1, 0, 0)");
}

static void test_a_deleted_game_s_id_is_not_used_again(void)
{
  delete_a_won_game();
  assert_text(new_game("a", "b", "", ""), ROOT "/games/2");
}

static const char *import_game(const char *record)
{
  return show(item(call(ROOT, "Manager.Import", text("'%s', {}", record)), 0));
}

static void test_a_game_imported_as_sgf_is_exported_as_psq(void)
{
  assert_reply(import_game(RESIGNED_SGF), "Game.Export", "'psq'",
               "Piskvorky 15x15*\r\n8,8,7\r\nann\r\n*");
}

static void test_a_foul_s_time_is_not_given_to_the_move_before(void)
{
  const char *game = import_game("(;RU[4];B[gh];W[aa];B[ih];W[ac];B[hg];W[ae];B[hi];W[ag]C[5ms]"
                                 ";B[hh]C[99ms])");

  assert_field(call(game, "Game.GetRecord", ""), "times", "[0, 0, 0, 0, 0, 0, 0, 5]");
}

static void test_psq_cannot_hold_tic_tac_toe(void)
{
  assert_refused(new_game("a", "b", "", ""), "Game.Export", "'psq'",
                 "Unsupported: PSQ holds only five in a row, not 3x3,k=3: *");
}

static void test_an_import_with_one_bad_game_stores_none(void)
{
  import_game(RESIGNED_SGF);
  assert_refused(ROOT, "Manager.Import", "'(;B[aa])\\n(;B[aa];W[aa])', {}",
                 "InvalidArgs: Line 2: Move 2: a* is taken by X: *");
  assert_text(new_game("a", "b", "", ""), ROOT "/games/2");
  assert_text(ids(""), "1 2");
}

/* The second game says that it is rated, so the scoreboard would count it if it got it. */
static void test_an_import_reaches_no_listener(void)
{
  import_game(RESIGNED_SGF);
  import_game("{\"rules\":\"3\",\"x\":\"ann\",\"o\":\"bo\",\"rated\":true,\"moves\":\"" X_WINS
              "\"}");
  assert_text(show(call(SCORES, "Scoreboard.List", "'', {}")), "[]");
  UNTIL(count_signals("* GameAdded *") == 2);
  assert_signals("* GameOver *", 0);
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/stored/pages-by-id-leave-out-a-match-s-games",
           test_pages_by_id_leave_out_a_match_s_games);
  add_test("/stored/a-filter-keeps-only-the-games-that-have-its-value",
           test_a_filter_keeps_only_the_games_that_have_its_value);
  add_test("/stored/pages-by-sequence-are-in-the-order-of-finishing",
           test_pages_by_sequence_are_in_the_order_of_finishing);
  add_test("/stored/a-match-s-games-are-paged-and-filtered",
           test_a_match_s_games_are_paged_and_filtered);
  add_test("/stored/a-page-has-at-most-1000-games", test_a_page_has_at_most_1000_games);
  add_test("/stored/introspection-lists-100-games", test_introspection_lists_100_games);
  add_test("/stored/a-match-s-game-can-be-read-but-not-deleted",
           test_a_match_s_game_can_be_read_but_not_deleted);
  add_test("/stored/a-deleted-game-is-gone-but-keeps-its-score",
           test_a_deleted_game_is_gone_but_keeps_its_score);
  add_test("/stored/a-deleted-game-s-id-is-not-used-again",
           test_a_deleted_game_s_id_is_not_used_again);
  add_test("/stored/a-game-imported-as-sgf-is-exported-as-psq",
           test_a_game_imported_as_sgf_is_exported_as_psq);
  add_test("/stored/psq-cannot-hold-tic-tac-toe", test_psq_cannot_hold_tic_tac_toe);
  add_test("/stored/a-foul-s-time-is-not-given-to-the-move-before",
           test_a_foul_s_time_is_not_given_to_the_move_before);
  add_test("/stored/an-import-with-one-bad-game-stores-none",
           test_an_import_with_one_bad_game_stores_none);
  add_test("/stored/an-import-reaches-no-listener", test_an_import_reaches_no_listener);
  add_test("/stored/the-rules-filter-takes-any-spelling", test_the_rules_filter_takes_any_spelling);
  return g_test_run();
}
