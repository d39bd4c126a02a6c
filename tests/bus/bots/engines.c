/* The Gomocup protocol: what an engine is told, and which of its habits are borne. The quirks are
 * described in tests/plugins/engine.c. */
#include "outcomes.h"

/* On 5x5 this leaves only e1, with which X wins. */
#define ONE_MOVE_LEFT                                                                              \
  "'moves': <'a1 b2 b1 a2 c1 c3 d1 d4 a3 b3 a4 b4 a5 b5 c2 c4 c5 d2 d3 d5 e2 e3 e4 e5'>"

typedef struct {
  const char *name;
  const char *quirk;
} Habit;

static const Habit habits[] = {
    {"may-end-lines-with-cr", "cr"},
    {"may-end-lines-with-cr-lf", "crlf"},
    {"may-chatter", "chatty"},
    {"may-ignore-about-and-restart", "silent"},
    {"may-give-no-name", "nameless"},
    {"need-not-know-restart", "no-restart"},
    {"may-ignore-end", "spin"},
    {"may-suggest-its-moves", "suggest"},
    {"may-know-only-one-size", "only15"},
    {"may-know-oxo-rules", "oxo"},
    {"may-refuse-about-info-and-restart", "fussy"},
    {"may-drop-commands-while-its-thread-is-busy", "threaded"},
    {"may-write-an-error-and-play-on", "warns"},
};

/* One process plays from both sides, from the empty board and from an opening. */
static void check_habit(const void *data)
{
  const Habit *habit = data;
  const char *match = new_match(text("%s | bot:greedy", engine(habit->quirk)), "gomoku",
                                "'games': <4>, 'concurrency': <1>, 'move-time': <9000>, "
                                "'openings': <['', 'h8 i9 j9']>");

  assert_field(finish_match(match), "reasons", "{'line': 4}");
}

static void test_may_be_late_only_within_the_margin(void)
{
  assert_played_out(
      play_as_x(engine("late"), "5", "'move-time': <200>, 'margin': <5000>, " ONE_MOVE_LEFT));
  assert_forfeit(
      play_as_x(engine("late"), "5", "'move-time': <200>, 'margin': <0>, " ONE_MOVE_LEFT), "time",
      "engine:quirky: it had no move after * ms; its limit was 200 ms, *");
}

static void test_fills_its_table_off_the_clock(void)
{
  assert_played_out(play_as_x(engine("big-table"), "gomoku", "'move-time': <500>"));
}

static void test_is_held_to_its_memory_while_it_fills_its_table(void)
{
  assert_forfeit(play_as_x(engine("big-table"), "gomoku", "'memory': <32>"), "memory",
                 "engine:quirky: *it held * MiB, and its limit is 32");
}

static void test_plays_on_a_board_that_is_not_square(void)
{
  assert_played_out(play_as_x(engine("chatty"), "20x9,k=5", ""));
}

static void test_has_its_messages_signalled(void)
{
  call(new_game(engine("chatty"), "ann", "gomoku", ""), "Game.Wait", "''");
  assert_signals("* Said ('X', 'depth ?? 7,7')", 10);
}

static void test_loses_with_its_error_if_it_refuses_the_board(void)
{
  assert_forfeit(play_as_x(engine("only15"), "20,k=5", "'start-time': <2000>"), "crash",
                 "engine:quirky: while starting, it refused a board of 20x20\nERROR only 15");
}

static void test_loses_by_an_answer_that_is_no_cell(void)
{
  assert_forfeit(play_as_x(engine("comma"), "gomoku", ""), "illegal-move",
                 "engine:quirky: it answered ',', which is no cell of 15x15");
  assert_forfeit(play_as_x(engine("far"), "gomoku", ""), "illegal-move",
                 "engine:quirky: it answered '99,99', which is no cell of 15x15");
}

static void test_loses_by_a_column_that_would_wrap_to_another_row(void)
{
  const char *match =
      new_match(text("%s | bot:random", engine("plus32")), "gomoku", "'games': <4>");

  assert_field(finish_match(match), "reasons", "{'illegal-move': 4}");
}

/* Returns once the engine, as X, has made the first move against a person. */
static const char *start_transcribed_game(const char *options)
{
  const char *spec = text("%s,@transcript=%s/transcript%s", engine("oxo"), rig.folder, options);
  const char *game = new_game(spec, "ann", "5,k=4", "");

  call(game, "Game.Wait", "''");
  return game;
}

/* The transcript from the last line that is `first`, less each line's time, process and name. */
static const char *transcript_from(const char *first)
{
  const char *all = shell(0, "cut -d ' ' -f 4- transcript");
  const char *found = g_strrstr(all, text("%s\n", first));

  if (found == NULL)
    FAIL("wanted the line '%s' in\n%s", first, all);
  return found;
}

static void test_is_told_the_rules_and_then_its_limits(void)
{
  start_transcribed_game(",@nodes=9,@game-time=8000,@move-time=5000,max_depth=3");
  assert_like(transcript_from("< INFO oxo_rules 5x5,k=4"),
              "< INFO oxo_rules 5x5,k=4\n"
              "< START 5\n"
              "> OK\n"
              "< INFO timeout_turn 5000\n"
              "< INFO timeout_match 8000\n"
              "< INFO max_memory 805306368\n" /* three quarters of the default, 1 GiB */
              "< INFO game_type 0\n"
              "< INFO rule 0\n"
              "< INFO thread_num 1\n"
              "< INFO max_node 9\n"
              "< INFO max_depth 3\n"
              "# game 1, move 1\n"
              "< INFO time_left 8000\n"
              "< BEGIN\n"
              "> ?,?\n");
}

/* Plays the first free cell and waits for the answer. Returns that cell as an engine writes it. */
static const char *play_first_free_cell(const char *game)
{
  GVariant *cell = item(call(game, "Game.ListLegalMoves", ""), 0);
  const char *row = show(item(cell, 0));
  const char *column = show(item(cell, 1));

  call(game, "Game.Play", text("%s, %s", row, column));
  call(game, "Game.Wait", "''");
  return text("%s,%s", column, row);
}

static void test_is_told_each_move_and_after_an_undo_the_whole_board(void)
{
  const char *game = start_transcribed_game(",@move-time=0");
  const char *moves = field(call(game, "Game.GetRecord", ""), "moves");
  const char *first = text("%d,%d", moves[0] - 'a', moves[1] - '1');
  const char *second = play_first_free_cell(game);

  call(game, "Game.Undo", "");
  play_first_free_cell(game);
  assert_like(transcript_from("< BEGIN"), text("< BEGIN\n"
                                               "> %s\n"
                                               "# game 1, move 3\n"
                                               "< INFO time_left 2147483647\n"
                                               "< TURN %s\n"
                                               "> ?,?\n"
                                               "< RESTART\n"
                                               "> OK\n"
                                               "# game 1, move 3\n"
                                               "< INFO time_left 2147483647\n"
                                               "< BOARD\n"
                                               "< %s,1\n"
                                               "< %s,2\n"
                                               "< DONE\n"
                                               "> ?,?\n",
                                               first, second, first, second));
}

static const char *count_clock_readings(const char *options)
{
  finish_match(
      new_match(text("%s,@transcript=%s/transcript | bot:random", engine("cr"), rig.folder),
                "gomoku", text("'games': <2>, 'max-moves': <8>, %s", options)));
  return shell(0, "grep -c '< INFO time_left' transcript");
}

static void test_is_told_once_a_game_that_a_match_has_no_clock(void)
{
  assert_text(count_clock_readings("'move-time': <9000>"), "2\n");
}

static void test_is_told_its_clock_before_each_move_of_a_match(void)
{
  assert_text(count_clock_readings("'game-time': <90000>"), "8\n");
}

/* The opponent answers at once, so the engine's thread has had no time to finish by itself. */
static void test_comes_to_rest_before_each_command_of_a_quick_match(void)
{
  const char *match = new_match(text("%s | %s", engine("threaded"), engine("threaded")), "9,k=5",
                                "'games': <12>, 'move-time': <9000>, 'max-moves': <20>");

  assert_text(field(entry(finish_match(match), "reasons"), "time"), "");
}

/* Its opponent is quick at first, and then so slow that the engine is stopped while still busy. */
static void test_comes_to_rest_after_it_has_been_stopped(void)
{
  const char *match = new_match(text("%s | %s", engine("lingers"), rogue("do=sleep,ms=60,at=3")),
                                "gomoku", "'games': <1>, 'move-time': <3000>, 'max-moves': <5>");

  assert_field(finish_match(match), "reasons", "{'adjudicated': 1}");
}

static void test_is_refused_rules_that_it_cannot_be_told(void)
{
  assert_refused(ROOT, "Manager.NewGame", text("'a', '%s', 'connect4', {}", engine("cr")),
                 "Unsupported: *it cannot be told the rules 7x6,k=4,gravity: *give it @oxo=1");
}

static void test_plays_any_rules_if_its_spec_says_that_it_can(void)
{
  assert_played_out(play_as_x(text("%s,@oxo=1", engine("silent")), "3,k=2", ""));
}

static void test_the_example_plays_connect4_in_the_sandbox(void)
{
  const char *match =
      new_match(text("engine:%s | bot:random", source("clients/examples/engine.py")), "connect4",
                "'games': <4>, 'move-time': <9000>, " SANDBOX);

  assert_field(finish_match(match), "reasons", "{'line': 4}");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  for (size_t i = 0; i < G_N_ELEMENTS(habits); i++)
    add_case("/engine", habits[i].name, check_habit, &habits[i]);
  add_test("/engine/may-be-late-only-within-the-margin", test_may_be_late_only_within_the_margin);
  add_test("/engine/fills-its-table-off-the-clock", test_fills_its_table_off_the_clock);
  add_test("/engine/is-held-to-its-memory-while-it-fills-its-table",
           test_is_held_to_its_memory_while_it_fills_its_table);
  add_test("/engine/plays-on-a-board-that-is-not-square", test_plays_on_a_board_that_is_not_square);
  add_test("/engine/has-its-messages-signalled", test_has_its_messages_signalled);
  add_test("/engine/loses-with-its-error-if-it-refuses-the-board",
           test_loses_with_its_error_if_it_refuses_the_board);
  add_test("/engine/loses-by-an-answer-that-is-no-cell", test_loses_by_an_answer_that_is_no_cell);
  add_test("/engine/loses-by-a-column-that-would-wrap-to-another-row",
           test_loses_by_a_column_that_would_wrap_to_another_row);
  add_test("/engine/is-told-the-rules-and-then-its-limits",
           test_is_told_the_rules_and_then_its_limits);
  add_test("/engine/is-told-each-move-and-after-an-undo-the-whole-board",
           test_is_told_each_move_and_after_an_undo_the_whole_board);
  add_test("/engine/is-refused-rules-that-it-cannot-be-told",
           test_is_refused_rules_that_it_cannot_be_told);
  add_test("/engine/plays-any-rules-if-its-spec-says-that-it-can",
           test_plays_any_rules_if_its_spec_says_that_it_can);
  add_test("/engine/the-example-plays-connect4-in-the-sandbox",
           test_the_example_plays_connect4_in_the_sandbox);
  add_test("/engine/is-told-once-a-game-that-a-match-has-no-clock",
           test_is_told_once_a_game_that_a_match_has_no_clock);
  add_test("/engine/is-told-its-clock-before-each-move-of-a-match",
           test_is_told_its_clock_before_each_move_of_a_match);
  add_test("/engine/comes-to-rest-before-each-command-of-a-quick-match",
           test_comes_to_rest_before_each_command_of_a_quick_match);
  add_test("/engine/comes-to-rest-after-it-has-been-stopped",
           test_comes_to_rest_after_it_has_been_stopped);
  return g_test_run();
}
