/* Games whose rules are a plugin's, at a table and in a match. */
#include "rig.h"

#define QUICK "'move-time': <5>, 'margin': <9000>"

static const char *const games[] = {"ultimate", "qubic", "vanishing", "connect6", "reversi"};

static void test_the_properties_give_its_shape(void)
{
  const char *game = new_game("a", "b", "Ultimate, COUNT", "");

  assert_property(game, "Rules", "ultimate,count");
  assert_property(game, "Rows", "9");
  assert_property(game, "BlockSize", "(3, 3)");
}

static void test_a_game_with_no_lines_or_blocks_gives_zeros(void)
{
  const char *game = new_game("a", "b", "reversi", "");

  assert_property(game, "WinLength", "0");
  assert_property(game, "BlockSize", "(0, 0)");
}

static void test_unknown_rules_name_the_games(void)
{
  assert_refused(ROOT, "Manager.NewGame", "'a', 'b', 'chess', {}",
                 "InvalidArgs: Unknown rule 'chess': *. The other games are connect6, qubic, "
                 "reversi, ultimate, vanishing");
}

static void test_a_side_moves_twice_running(void)
{
  const char *game = new_game("a", "b", "connect6", "");

  play(game, "a1 b1");
  assert_property(game, "Turn", "O");
  play(game, "c1");
  assert_signals("* Moved (3, 'O', 0, 2)", 1);
  assert_field(call(game, "Game.GetRecord", ""), "marks", "XOO");
}

static void test_the_list_says_whose_turn_it_is_after_a_restart(void)
{
  play(new_game("a", "b", "connect6", ""), "a1 b1");
  rig_stop(SIGTERM);
  rig_start();
  assert_field(item(call(ROOT, "Manager.ListGames", "{}"), 0), "turn", "O");
}

static void test_a_record_has_no_marks_while_the_sides_alternate(void)
{
  const char *game = new_game("a", "b", "ultimate", "'moves': <'e5 d4 a1'>");

  assert_lacks(call(game, "Game.GetRecord", ""), "marks");
}

static void test_get_board_gives_an_earlier_position(void)
{
  const char *game = new_game("a", "b", "vanishing", "'moves': <'a1 b1 c1 a2 b2 a3 c2'>");

  assert_property(game, "Board", "['.OX', 'OXX', 'O..']");
  assert_text(show(call(game, "Game.GetBoard", "1")), "['X..', '...', '...']");
  assert_refused(game, "Game.GetBoard", "8", "InvalidArgs: Game 1 has 7 moves, not 8");
}

static void test_a_move_outside_the_block_is_refused(void)
{
  const char *game = new_game("a", "b", "ultimate", "'moves': <'e5'>");

  assert_refused(game, "Game.Play", "0, 0",
                 "IllegalMove: a1 is not allowed now: O may play d4 e4 f4 d5 f5 d6 e6 f6");
}

static void test_undo_takes_back_both_of_a_bot_s_stones(void)
{
  const char *game = new_game("a", "bot:random", "connect6", "");

  play(game, "a1");
  call(game, "Game.Wait", "''");
  assert_property(game, "MoveCount", "3");
  call(game, "Game.Undo", "");
  assert_property(game, "MoveCount", "0");
}

static void test_a_game_may_outlast_its_cells(void)
{
  GString *moves = g_string_new(NULL);
  const char *game = new_game("a", "b", "vanishing", "");

  /* Round the edge, where no three of one side's are in line. */
  for (int i = 0; i < 12; i++)
    g_string_append(moves, "a1 b1 c1 c2 c3 b3 a3 a2 ");
  play(game, text("%sa1 b1 c1 c2", moves->str));
  g_string_free(moves, TRUE);
  rig_stop(SIGTERM);
  rig_start();
  assert_property(game, "MoveCount", "100");
  assert_property(game, "Reason", "move-limit");
}

static void test_every_level_of_best_answers(const void *rules)
{
  for (int level = 1; level <= 5; level++) {
    GVariant *analysis =
        call(ROOT, "Manager.Analyze",
             text("'%s', '', 'best,level=%d', {" QUICK "}", (char *) rules, level));

    assert_field(analysis, "turn", "X");
  }
}

static void test_best_is_the_solver_only_where_that_is_sure(void)
{
  install_plugin("odd", "odd");
  assert_property(new_game("a", "bot:best", "vanishing", "'move-time': <3000>"), "PlayerO",
                  "bot:perfect");
  assert_property(new_game("a", "bot:best", "odd", "'move-time': <3000>"), "PlayerO", "bot:mcts");
}

static void test_a_hint_is_legal(void)
{
  const char *game = new_game("a", "b", "ultimate", "'moves': <'a1'>, " QUICK);

  assert_reply(game, "Game.Play", text("%.4s", show(call(game, "Game.Hint", "")) + 1),
               "in-progress");
}

static void test_a_match_is_the_same_in_every_isolation(const void *rules)
{
  const char *options = "'games': <4>, 'seed': <7>, 'random-plies': <3>, 'margin': <9000>";
  const char *players = "bot:mcts,playouts=20 | bot:random";
  const char *shared = new_match(players, rules, options);
  const char *boxed = new_match(players, rules, text("%s, 'isolation': <'sandbox'>", options));

  assert_field(finish_match(shared), "played", "4");
  assert_field(finish_match(boxed), "state", "finished");
  assert_text(moves_of(boxed), moves_of(shared));
}

static void test_wins_by_count_are_found_by_status(void)
{
  GVariant *report =
      finish_match(new_match("bot:random | bot:random", "reversi", "'games': <100>, 'seed': <1>"));
  uint64_t draws = number(item(entry(report, "standings"), 0), "draws");

  g_assert_cmpuint(draws, >, 0);
  g_assert_cmpuint(
      g_variant_n_children(call(ROOT, "Manager.ListGames", "{'match': <1>, 'status': <'draw'>}")),
      ==, draws);
  g_assert_cmpuint(
      g_variant_n_children(call(ROOT, "Manager.ListGames", "{'match': <1>, 'status': <'won'>}")),
      ==, 100 - draws);
}

static void test_shards_merge_to_the_same_games(void)
{
  const char *match = "oxoctl match random random -r connect6 -n 8 --seed 3 --random-plies 2";

  shell(0, text("%s\n%s --shard 1/2 -o a.shard\n%s --shard 2/2 -o b.shard\n"
                "oxoctl merge a.shard b.shard",
                match, match, match));
  assert_text(moves_of(ROOT "/matches/4"), moves_of(ROOT "/matches/1"));
}

static void test_the_logger_writes_what_export_does(void)
{
  const char *game = new_game("a", "b", "connect6", "'moves': <'a1 b1 c1'>");
  const char *exported;

  call(game, "Game.Resign", "'O'");
  exported = show(call(game, "Game.Export", "'json'"));
  assert_like(exported, "*\"moves\":\"a1 b1 c1\",\"marks\":\"XOO\",*");
  UNTIL(g_str_has_suffix(shell(0, "cat state/oxod/logger/*.jsonl 2>/dev/null || true"), "\n"));
  assert_text(shell(0, "cat state/oxod/logger/*.jsonl"), exported);
}

static void test_import_works_out_the_marks(void)
{
  call(ROOT, "Manager.Import", "'{\"rules\": \"connect6\", \"moves\": \"a1 b1 c1\"}', {}");
  assert_field(item(call(ROOT, "Manager.ListGames", "{}"), 0), "marks", "XOO");
}

static void test_import_refuses_false_marks(void)
{
  assert_refused(ROOT, "Manager.Import",
                 "'{\"rules\": \"connect6\", \"moves\": \"a1 b1 c1\", \"marks\": \"XOX\"}', {}",
                 "InvalidArgs: Line 1: 'marks' is not who makes those moves under connect6");
}

static void test_sgf_refuses_it(void)
{
  assert_refused(new_game("a", "b", "qubic", ""), "Game.Export", "'sgf'",
                 "Unsupported: SGF holds only line games, not qubic: export it as json");
}

static void test_a_bot_of_the_first_release_is_refused(void)
{
  install_plugin("frozen-bot", "frozen");
  assert_refused(ROOT, "Manager.NewGame", "'a', 'bot:frozen', 'ultimate', {}",
                 "Unsupported: bot:frozen: it does not play ultimate: it was written only for "
                 "games of k in a row (it lacks the flag OXO_STRATEGY_GAME_PLUGINS)");
}

static void test_a_bot_may_have_the_name_of_a_game(void)
{
  shell(0, "oxoctl plugin new reversi\n"
           "cc -shared -fPIC -I\"$SOURCE/include\" reversi/reversi.c -o reversi.so\n"
           "oxoctl plugin install reversi.so");
  assert_like(shell(0, "oxoctl match reversi,tries=1 random -r reversi -n 2"),
              "Match 1: finished after 2 games of reversi*bot:reversi,tries=1*Endings: count 2\n*");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  for (size_t i = 0; i < G_N_ELEMENTS(games); i++) {
    add_case("/plugin-games/every-level-of-best-answers", games[i],
             test_every_level_of_best_answers, games[i]);
    add_case("/plugin-games/a-match-is-the-same-in-every-isolation", games[i],
             test_a_match_is_the_same_in_every_isolation, games[i]);
  }
  add_test("/plugin-games/the-properties-give-its-shape", test_the_properties_give_its_shape);
  add_test("/plugin-games/a-game-with-no-lines-or-blocks-gives-zeros",
           test_a_game_with_no_lines_or_blocks_gives_zeros);
  add_test("/plugin-games/unknown-rules-name-the-games", test_unknown_rules_name_the_games);
  add_test("/plugin-games/a-side-moves-twice-running", test_a_side_moves_twice_running);
  add_test("/plugin-games/the-list-says-whose-turn-it-is-after-a-restart",
           test_the_list_says_whose_turn_it_is_after_a_restart);
  add_test("/plugin-games/a-record-has-no-marks-while-the-sides-alternate",
           test_a_record_has_no_marks_while_the_sides_alternate);
  add_test("/plugin-games/get-board-gives-an-earlier-position",
           test_get_board_gives_an_earlier_position);
  add_test("/plugin-games/a-move-outside-the-block-is-refused",
           test_a_move_outside_the_block_is_refused);
  add_test("/plugin-games/undo-takes-back-both-of-a-bot-s-stones",
           test_undo_takes_back_both_of_a_bot_s_stones);
  add_test("/plugin-games/a-game-may-outlast-its-cells", test_a_game_may_outlast_its_cells);
  add_test("/plugin-games/a-hint-is-legal", test_a_hint_is_legal);
  add_test("/plugin-games/wins-by-count-are-found-by-status",
           test_wins_by_count_are_found_by_status);
  add_test("/plugin-games/shards-merge-to-the-same-games", test_shards_merge_to_the_same_games);
  add_test("/plugin-games/the-logger-writes-what-export-does",
           test_the_logger_writes_what_export_does);
  add_test("/plugin-games/import-works-out-the-marks", test_import_works_out_the_marks);
  add_test("/plugin-games/import-refuses-false-marks", test_import_refuses_false_marks);
  add_test("/plugin-games/sgf-refuses-it", test_sgf_refuses_it);
  add_test("/plugin-games/a-bot-of-the-first-release-is-refused",
           test_a_bot_of_the_first_release_is_refused);
  add_test("/plugin-games/a-bot-may-have-the-name-of-a-game",
           test_a_bot_may_have_the_name_of_a_game);
  add_test("/plugin-games/best-is-the-solver-only-where-that-is-sure",
           test_best_is_the_solver_only_where_that_is_sure);
  return g_test_run();
}
