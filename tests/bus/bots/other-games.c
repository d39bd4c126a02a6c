/* Engines in the games of plugins, and bots that were written for CodinGame. */
#include "rig.h"

#define PATIENT "'margin': <9000>"

/* A program whose every turn is `answer`, which finds the first legal move in $move. */
static const char *codingame_bot(const char *answer)
{
  spit("bot/run", text("#!/bin/sh\n"
                       "while read -r last && read -r count; do\n"
                       "  read -r move\n"
                       "  while [ $((count -= 1)) -gt 0 ]; do read -r other; done\n"
                       "  %s\n"
                       "done\n",
                       answer));
  shell(0, "chmod +x bot/run");
  return text("engine:%s/bot/run,@protocol=codingame,@transcript=%s/talk", rig.folder, rig.folder);
}

static const char *obedient_bot(void)
{
  return codingame_bot("echo \"$move\"");
}

static const char *example_engine(void)
{
  return text("engine:%s,@transcript=%s/talk", source("clients/examples/engine.py"), rig.folder);
}

/* What it was told, with a bar after each line. */
static const char *told(void)
{
  return shell(0, "sed -n 's/.* < //p' talk | tr '\\n' '|'");
}

static void test_an_engine_is_told_the_rules_and_the_legal_moves(void)
{
  const char *game = new_game(example_engine(), "b", "reversi", PATIENT);

  call(game, "Game.Wait", "''");
  assert_like(told(), "*|INFO oxo_rules reversi|START 8|*|INFO oxo_legal 3,2 2,3 5,4 4,5|BEGIN|");
}

static void test_an_engine_gets_all_the_moves_unless_just_one_is_new(void)
{
  const char *game = new_game("a", example_engine(), "connect6", PATIENT);

  play(game, "a1");
  call(game, "Game.Wait", "''");
  assert_like(told(), "*|TURN 0,0|*|BOARD|0,0,2|*,1|DONE|");
}

static void test_an_engine_plays_a_match_with_passes(void)
{
  const char *players = text("%s | bot:random", example_engine());

  assert_field(finish_match(new_match(players, "reversi", "'games': <10>, " PATIENT)), "reasons",
               "{'count': 10}");
}

static void test_a_plain_engine_is_refused(void)
{
  assert_refused(ROOT, "Manager.NewGame", text("'a', '%s', 'connect6', {}", engine("none")),
                 "Unsupported: *it cannot be told the rules connect6*");
}

static void test_codingame_s_first_turn_has_no_last_move(void)
{
  call(new_game(obedient_bot(), "b", "3x3", PATIENT), "Game.Wait", "''");
  assert_like(told(), "-1 -1|9|? ?|? ?|? ?|? ?|? ?|? ?|? ?|? ?|? ?|");
}

static void test_codingame_gives_the_row_first(void)
{
  const char *game = new_game("a", codingame_bot("echo 3 7 good luck"), "ultimate", PATIENT);

  play(game, "c2");
  call(game, "Game.Wait", "''");
  assert_like(told(), "1 2|9|*");
  assert_field(call(game, "Game.GetRecord", ""), "moves", "c2 h4");
  assert_signals("* Said ('O', 'good luck')", 1);
}

static void test_codingame_has_a_process_for_each_game(void)
{
  const char *bot = codingame_bot("echo $$ >> pids; echo \"$move\"");
  GVariant *report = finish_match(
      new_match(text("%s | bot:random", bot), "ultimate,count", "'games': <4>, " PATIENT));

  assert_field(item(entry(report, "standings"), 0), "forfeits", "0");
  assert_field(item(entry(report, "standings"), 1), "forfeits", "0");
  assert_text(shell(0, "sort -u bot/pids | wc -l"), "4\n");
}

static void test_codingame_s_first_move_alone_may_be_slow(void)
{
  const char *game = new_game(codingame_bot("sleep 0.3; echo \"$move\""), "bot:random", "ultimate",
                              "'move-time': <100>, 'margin': <150>");
  GVariant *record = finish_game(game);

  assert_field(record, "reason", "time");
  assert_property(game, "MoveCount", "2");
}

static void test_codingame_loses_for_an_answer_that_is_no_cell(void)
{
  GVariant *record = finish_game(new_game(codingame_bot("echo 9 0"), "b", "ultimate", PATIENT));

  assert_field(record, "reason", "illegal-move");
  assert_like(field(record, "detail"), "*it answered '9 0', which is no row and column of 9x9");
}

static void test_codingame_is_led_through_the_game_after_a_restart(void)
{
  const char *game = new_game(obedient_bot(), "b", "3x3", PATIENT);
  const char *reply;

  call(game, "Game.Wait", "''");
  rig_stop(SIGTERM);
  rig_start();
  shell(0, "rm talk");
  reply = show(item(call(game, "Game.ListLegalMoves", ""), 0));
  call(game, "Game.Play", text("%.4s", reply + 1));
  call(game, "Game.Wait", "''");
  assert_property(game, "MoveCount", "3");
  assert_like(told(), "-1 -1|1|? ?|? ?|7|*");
}

static void test_codingame_is_refused_other_rules(void)
{
  assert_refused(ROOT, "Manager.NewGame", text("'a', '%s', 'gomoku', {}", obedient_bot()),
                 "Unsupported: *it does not play 15x15,k=5: CodinGame's protocol is for *");
}

static void test_codingame_is_refused_an_opening(void)
{
  assert_refused(ROOT, "Manager.NewGame",
                 text("'a', '%s', 'ultimate', {'moves': <'e5'>}", obedient_bot()),
                 "Unsupported: *cannot be sent a position, so its games can have no opening");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/other-games/an-engine-is-told-the-rules-and-the-legal-moves",
           test_an_engine_is_told_the_rules_and_the_legal_moves);
  add_test("/other-games/an-engine-gets-all-the-moves-unless-just-one-is-new",
           test_an_engine_gets_all_the_moves_unless_just_one_is_new);
  add_test("/other-games/an-engine-plays-a-match-with-passes",
           test_an_engine_plays_a_match_with_passes);
  add_test("/other-games/a-plain-engine-is-refused", test_a_plain_engine_is_refused);
  add_test("/other-games/codingame-s-first-turn-has-no-last-move",
           test_codingame_s_first_turn_has_no_last_move);
  add_test("/other-games/codingame-gives-the-row-first", test_codingame_gives_the_row_first);
  add_test("/other-games/codingame-has-a-process-for-each-game",
           test_codingame_has_a_process_for_each_game);
  add_test("/other-games/codingame-s-first-move-alone-may-be-slow",
           test_codingame_s_first_move_alone_may_be_slow);
  add_test("/other-games/codingame-loses-for-an-answer-that-is-no-cell",
           test_codingame_loses_for_an_answer_that_is_no_cell);
  add_test("/other-games/codingame-is-led-through-the-game-after-a-restart",
           test_codingame_is_led_through_the_game_after_a_restart);
  add_test("/other-games/codingame-is-refused-other-rules", test_codingame_is_refused_other_rules);
  add_test("/other-games/codingame-is-refused-an-opening", test_codingame_is_refused_an_opening);
  return g_test_run();
}
