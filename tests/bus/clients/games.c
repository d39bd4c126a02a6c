/* oxoctl's verbs for single games: playing, showing, listing and deleting them. */
#include "rig.h"

#define HEADING "Game 1: ann (X) against bo (O), 3x3,k=3\n     a  b  c\n"
#define AFTER_TWO_MOVES                                                                            \
  HEADING "  1  X (O) .\n"                                                                         \
          "  2  .  .  .\n"                                                                         \
          "  3  .  .  .\n"                                                                         \
          "Move 2 was b1; ann to move as X\n"
#define AFTER_THE_WIN                                                                              \
  HEADING "  1 [X] O  O\n"                                                                         \
          "  2  . [X] .\n"                                                                         \
          "  3  .  . [X]\n"                                                                        \
          "Move 5 was c3; ann won as X (line)\n"
#define ALL_BUT_THE_WIN "a1 b1 b2 c1"

static const char *start_game(const char *moves)
{
  const char *game = new_game("ann", "bo", "", "");

  play(game, moves);
  return game;
}

static void let_ann_win(void)
{
  start_game(ALL_BUT_THE_WIN " c3");
}

static void test_new_draws_the_moves_that_it_is_given(void)
{
  assert_text(shell(0, "oxoctl new ann bo --moves 'a1 b1'"), AFTER_TWO_MOVES);
}

static void test_new_passes_on_its_flags(void)
{
  GVariant *options;

  shell(0, "oxoctl new cy bot:greedy -r connect4 --no-rated -t 2s");
  assert_property(ROOT "/games/1", "Rules", "7x6,k=4,gravity");
  options = call(ROOT "/games/1", "Game.GetOptions", "");
  assert_field(options, "rated", "false");
  assert_field(options, "move-time", "2000");
}

static void test_move_refuses_a_taken_cell(void)
{
  start_game("a1 b1");
  assert_text(shell(1, "oxoctl move 1 a1"),
              "oxoctl: a1 (row 0, column 0) is taken by X: choose an empty cell\n");
}

static void test_move_takes_a_capital_letter(void)
{
  start_game("a1");
  assert_text(shell(0, "oxoctl move 1 B1"), AFTER_TWO_MOVES);
}

static void test_move_marks_the_winning_line(void)
{
  start_game(ALL_BUT_THE_WIN);
  assert_text(shell(0, "oxoctl move 1 c3"), AFTER_THE_WIN);
}

static void test_move_takes_a_column_and_waits_for_the_bot(void)
{
  const char *game = new_game("cy", "bot:greedy", "connect4", "");

  assert_like(shell(0, "oxoctl move 1 4"), "*\nMove 2 was ??; cy to move as X\n");
  assert_like(field(call(game, "Game.GetRecord", ""), "moves"), "d6 ??");
}

static void test_undo_takes_back_a_move(void)
{
  start_game("a1 b1 b2");
  assert_text(shell(0, "oxoctl undo last"), AFTER_TWO_MOVES);
}

static void test_hint_prints_only_the_cell(void)
{
  start_game(ALL_BUT_THE_WIN);
  assert_text(shell(0, "oxoctl hint 1"), "c3\n");
}

static void test_resign_gives_the_game_to_the_bot(void)
{
  new_game("cy", "bot:greedy", "", "'moves': <'a1 b1'>");
  assert_like(shell(0, "oxoctl resign 1"), "*\nMove 2 was b1; bot:greedy won as O (resigned)\n");
}

/* The seed is a string, since a JSON number may not hold 64 bits. */
static void test_show_gives_the_board_in_json(void)
{
  let_ann_win();
  assert_like(shell(0, "oxoctl show 1 --json"),
              text("{\"id\":1,*\"seed\":\"" U64 "\",*\"board\":[\"XOO\",\".X.\",\"..X\"]*}\n",
                   number(call(ROOT "/games/1", "Game.GetRecord", ""), "seed")));
}

static void test_replay_draws_each_move(void)
{
  let_ann_win();
  assert_like(shell(0, "oxoctl replay 1"),
              "1. X a1\n*\n2. O b1\n*\n3. X b2\n*\n4. O c1\n*\n" AFTER_THE_WIN);
}

static void test_analyze_marks_the_move_that_lost(void)
{
  let_ann_win();
  assert_text(shell(0, "oxoctl analyze 1"),
              "#  Side  Move  Before  After\n"
              "1  X     a1    draw    draw\n"
              "2  O     b1    draw    loss   ?? threw away a draw, which b2 kept\n"
              "3  X     b2    win     win\n"
              "4  O     c1    loss    loss\n"
              "5  X     c3    win     win\n");
}

static void test_solve_gives_a_position_s_value(void)
{
  assert_like(shell(0, "oxoctl solve 4x3,k=3 b2"), "loss for the side to move, *");
}

static void test_games_lists_only_the_player_s(void)
{
  let_ann_win();
  new_game("cy", "di", "", "");
  assert_like(shell(0, "oxoctl games --player ann"),
              "Id  Started           Rules    X    O   Result\n"
              " 1  ????????????????  3x3,k=3  ann  bo  ann won as X (line)\n");
}

static void test_scores_sets_one_player_against_another(void)
{
  let_ann_win();
  assert_text(shell(0, "oxoctl scores ann bo"), "ann: 1 won, 0 lost, 0 drawn\n");
}

static void test_scores_puts_the_best_first_in_json(void)
{
  let_ann_win();
  assert_like(shell(0, "oxoctl scores --json"),
              "[{\"name\":\"ann\",\"wins\":1,\"losses\":0,\"draws\":0,\"rating\":*},"
              "{\"name\":\"bo\",\"wins\":0,\"losses\":1,\"draws\":0,\"rating\":-*}]\n");
}

static void test_play_reads_commands_from_a_pipe(void)
{
  GVariant *record;

  assert_like(shell(0, "printf '%s\\n' zz9 hint b2 undo resign | oxoctl play random"),
              "*is off the board*\nHint: ??\n*\nMove 2 was *\nbot:random won as O (resigned)\n");
  record = call(ROOT "/games/1", "Game.GetRecord", "");
  assert_field(record, "moves", "");
  assert_field(record, "undos", "1");
}

static void test_an_aborted_game_can_be_deleted(void)
{
  const char *game = start_game("");

  assert_like(shell(0, "oxoctl abort last"), "*\naborted\n");
  assert_property(game, "Status", "aborted");
  shell(0, "oxoctl delete --game last");
  assert_reply(ROOT, "Manager.ListGames", "{}", "[]");
}

static void test_prune_deletes_only_what_is_old_enough(void)
{
  for (int i = 0; i < 3; i++)
    let_ann_win();
  assert_text(shell(0, "oxoctl prune --older-than 1h"),
              "Deleted 0 games and 0 matches; the scoreboard keeps their results\n");
  assert_text(shell(0, "oxoctl prune --older-than 0"),
              "Deleted 3 games and 0 matches; the scoreboard keeps their results\n");
  assert_reply(ROOT, "Manager.ListGames", "{}", "[]");
}

static void test_replay_gives_what_a_bot_thought(void)
{
  finish_game(new_game(thinker("a", "scores=-2.5,comment=hm"), "bot:random", "", ""));
  assert_like(shell(0, "oxoctl replay 1"),
              "1. X ??  score -2.5, depth 4, 1000 nodes, line ??*, “hm”\n*\n2. O ??\n*");
}

/* The thinker gives both sides the same score at one turn, and so X's third move seems to lose. */
static void test_analyze_marks_a_swing_in_a_bot_s_scores(void)
{
  const char *command =
      text("oxoctl analyze 1 --seed 1 --bot '%s'", thinker("a", "scores=0/0/90/0"));

  play(new_game("ann", "bo", "gomoku", ""), "a1 b1 c1 d1 e1 f1 g1");
  assert_like(shell(0, text("%s | grep swing", command)),
              "5  X     e1    +90     -90    ? a swing: the bot preferred ?*\n");
  assert_text(shell(0, text("%s | grep -c swing", command)), "1\n");
}

static void test_huge_scores_for_a_decided_game_hide_no_swing(void)
{
  play(new_game("ann", "bo", "gomoku", ""), "a1 b1 c1 d1 e1 f1 g1 h1 i1 j1 k1 l1");
  assert_like(shell(0, text("oxoctl analyze 1 --bot '%s'", thinker("a", "scores=0/90/9999"))),
              "*\n 3  X *c1 *+90 *-90  *? a swing*");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/oxoctl/new-draws-the-moves-that-it-is-given",
           test_new_draws_the_moves_that_it_is_given);
  add_test("/oxoctl/new-passes-on-its-flags", test_new_passes_on_its_flags);
  add_test("/oxoctl/move-refuses-a-taken-cell", test_move_refuses_a_taken_cell);
  add_test("/oxoctl/move-takes-a-capital-letter", test_move_takes_a_capital_letter);
  add_test("/oxoctl/move-marks-the-winning-line", test_move_marks_the_winning_line);
  add_test("/oxoctl/move-takes-a-column-and-waits-for-the-bot",
           test_move_takes_a_column_and_waits_for_the_bot);
  add_test("/oxoctl/undo-takes-back-a-move", test_undo_takes_back_a_move);
  add_test("/oxoctl/hint-prints-only-the-cell", test_hint_prints_only_the_cell);
  add_test("/oxoctl/resign-gives-the-game-to-the-bot", test_resign_gives_the_game_to_the_bot);
  add_test("/oxoctl/show-gives-the-board-in-json", test_show_gives_the_board_in_json);
  add_test("/oxoctl/replay-draws-each-move", test_replay_draws_each_move);
  add_test("/oxoctl/analyze-marks-the-move-that-lost", test_analyze_marks_the_move_that_lost);
  add_test("/oxoctl/solve-gives-a-position-s-value", test_solve_gives_a_position_s_value);
  add_test("/oxoctl/games-lists-only-the-player-s", test_games_lists_only_the_player_s);
  add_test("/oxoctl/scores-sets-one-player-against-another",
           test_scores_sets_one_player_against_another);
  add_test("/oxoctl/scores-puts-the-best-first-in-json", test_scores_puts_the_best_first_in_json);
  add_test("/oxoctl/play-reads-commands-from-a-pipe", test_play_reads_commands_from_a_pipe);
  add_test("/oxoctl/an-aborted-game-can-be-deleted", test_an_aborted_game_can_be_deleted);
  add_test("/oxoctl/prune-deletes-only-what-is-old-enough",
           test_prune_deletes_only_what_is_old_enough);
  add_test("/oxoctl/replay-gives-what-a-bot-thought", test_replay_gives_what_a_bot_thought);
  add_test("/oxoctl/analyze-marks-a-swing-in-a-bot-s-scores",
           test_analyze_marks_a_swing_in_a_bot_s_scores);
  add_test("/oxoctl/huge-scores-for-a-decided-game-hide-no-swing",
           test_huge_scores_for_a_decided_game_hide_no_swing);
  return g_test_run();
}
