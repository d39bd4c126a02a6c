/* What bots say of their moves is kept, and reaches all who read a game. */
#include "rig.h"

#define FULL                                                                                       \
  "{'score': <7.5>, 'depth': <uint32 4>, 'nodes': <uint64 1000>, 'pv': <'?? a1'>, 'comment': "     \
  "<'a]\"b'>}"

static GVariant *evaluations_of(const char *game)
{
  return call(game, "Game.ListEvaluations", "");
}

/* An engine that answers BEGIN with what printf(1) makes of `words`, and then with h8. */
static const char *talker(const char *words)
{
  spit("talker/run", text("#!/bin/sh\n"
                          "while read -r line; do\n"
                          "  case $line in\n"
                          "  *START*) printf 'OK\\nMESSAGE depth 99 eval 99\\n' ;;\n"
                          "  BEGIN*) printf '%s\\n7,7\\n' ;;\n"
                          "  END*) exit ;;\n"
                          "  esac\n"
                          "done\n",
                          words));
  return text("engine:%s/talker/run", rig.folder);
}

typedef struct {
  const char *name, *words, *wanted;
} Wording;

/* What an engine says before it is asked is in none of these. */
static const Wording wordings[] = {
    {"messages",
     "MESSAGE Depth 2-3 | Eval 9 | Time 1ms | H8 G6\\n"
     "MESSAGE Speed 167K | Depth 13-19 | Eval -110 | Node 36K | Time 220ms",
     "{'score': <-110.0>, 'depth': <uint32 13>, 'nodes': <uint64 36000>, 'pv': <'h8 g6'>}"},
    {"depths-as-raw-line-ends", "MESSAGE dep \\015-\\012 ev -v4 nd 12k tm 7 sp 400",
     "{'mate': <-4>, 'depth': <uint32 13>, 'nodes': <uint64 12000>}"},
    {"pondering",
     "MESSAGE ev 1\\nMESSAGE [Pondering] Depth 5-6 | Eval 2\\nMESSAGE REALTIME BEST 1,1",
     "{'score': <1.0>}"},
    {"debug", "DEBUG depth=3, score=2, pool=81", "{'score': <2.0>, 'depth': <uint32 3>}"},
    {"a-line-for-another-move", "MESSAGE ev 1 pv a1 h8", "{'score': <1.0>}"},
    {"prose", "MESSAGE from my book", "{'comment': <'from my book'>}"},
    {"nothing", "depth 3", "{}"},
};

static void test_an_engine_s_words_are_read(const void *data)
{
  const Wording *row = data;
  const char *game = new_game(talker(row->words), "ann", "gomoku", "'margin': <9000>");

  call(game, "Game.Wait", "''");
  assert_text(show(evaluations_of(game)), text("[%s]", row->wanted));
}

static const char *talkative(void)
{
  return thinker("t", "scores=7.5,comment=a]\"b");
}

static void test_a_plugin_s_are_kept_under_each_isolation(void)
{
  static const char *const isolations[] = {"shared", "process", "sandbox"};

  for (size_t i = 0; i < G_N_ELEMENTS(isolations); i++) {
    const char *game = new_game(talkative(), "ann", "", text("'isolation': <'%s'>", isolations[i]));

    call(game, "Game.Wait", "''");
    assert_like(show(evaluations_of(game)), "[" FULL "]");
  }
}

/* Ann has moved first, and the bot has answered. */
static const char *answered_game(void)
{
  const char *game = new_game("ann", talkative(), "9,k=5", "");

  play(game, "e5");
  call(game, "Game.Wait", "''");
  return game;
}

static void test_they_outlive_the_daemon(void)
{
  const char *game = answered_game();

  rig_kill(SIGKILL);
  rig_start();
  assert_like(show(evaluations_of(game)), "[{}, " FULL "]");
}

static void test_an_undo_takes_one_back(void)
{
  const char *game = answered_game();

  call(game, "Game.Undo", "");
  assert_lacks(call(game, "Game.GetRecord", ""), "evaluations");
  g_assert_null(strstr(show(call(game, "Game.Export", "'json'")), "evaluations"));
  play(game, "a9");
  call(game, "Game.Wait", "''");
  assert_like(show(evaluations_of(game)), "[{}, " FULL "]");
}

/* Its first game has a move of each kind, and scores that are awkward to write. */
static void play_varied_match(void)
{
  finish_match(new_match(text("%s | %s", talkative(), thinker("u", "scores=M3/none/1.5e-7/-2e12")),
                         "9,k=5", "'games': <2>, 'random-plies': <1>, 'seed': <1>"));
}

static void test_a_match_s_games_have_them(void)
{
  play_varied_match();
  assert_like(show(evaluations_of(ROOT "/games/1")), "[{}, {'mate': <3>, *}, " FULL ", {}, " FULL
                                                     ", {'score': <1.4999999999999999e-07>, *");
}

static void assert_round_trip(const char *format)
{
  play_varied_match();
  shell(0, text("oxoctl export 1 -o game.%s && oxoctl import game.%s", format, format));
  assert_text(show(evaluations_of(ROOT "/games/3")), show(evaluations_of(ROOT "/games/1")));
}

static void test_they_come_back_from_json(void)
{
  assert_round_trip("json");
}

static void test_they_come_back_from_sgf(void)
{
  assert_round_trip("sgf");
}

static void test_a_person_s_sgf_comment_is_none(void)
{
  call(ROOT, "Manager.Import",
       "'(;SZ[15];B[hh]C[depth 3 is too little];W[aa]C[5ms is quick])', {}");
  assert_text(show(evaluations_of(ROOT "/games/1")), "[{}, {}]");
}

static void test_json_of_the_wrong_shape_is_refused(void)
{
  assert_refused(ROOT, "Manager.Import",
                 "'{\"rules\":\"3\",\"moves\":\"a1\",\"evaluations\":[{\"score\":\"x\"}]}', {}",
                 "InvalidArgs: Line 1: In the evaluation of move 1, 'score' must be a number");
}

static void test_the_logger_writes_them_as_an_export_does(void)
{
  play_varied_match();
  UNTIL(number(plugin_named("logger"), "sequence") == 2);
  assert_like(slurp("state/oxod/logger/games.jsonl"), "*\"evaluations\":[{},{\"mate\":3,*");
  assert_text(slurp("state/oxod/logger/games.jsonl"), shell(0, "oxoctl export --match 1"));
}

static void test_an_analysis_has_one(void)
{
  GVariant *analysis = call(ROOT, "Manager.Analyze", text("'', '', '%s', {}", talkative()));

  assert_field(analysis, "depth", "4");
  assert_field(analysis, "pv", text("%s a1", field(analysis, "move")));
  assert_field(analysis, "comment", "a]\"b");
}

static void test_each_bundled_searcher_gives_a_depth_and_a_line(void)
{
  static const char *const bots[] = {"threat", "mcts"};

  for (size_t i = 0; i < G_N_ELEMENTS(bots); i++) {
    GVariant *analysis =
        call(ROOT, "Manager.Analyze",
             text("'9,k=5', 'e5 d4', 'bot:%s,@nodes=3000', {'move-time': <60000>}", bots[i]));

    g_assert_cmpuint(number(analysis, "depth"), >, 1);
    assert_like(field(analysis, "pv"), text("%s ??*", field(analysis, "move")));
  }
}

/* At level 1, half of its moves are random. */
static void test_a_random_move_lacks_the_search_s_score(void)
{
  GVariant *evaluations;
  const char *game = new_game("bot:mcts,level=1", "bot:mcts,level=1", "9,k=5", "'seed': <1>");
  size_t n_moves, n_scored = 0;

  finish_game(game);
  evaluations = evaluations_of(game);
  n_moves = g_variant_n_children(evaluations);
  for (size_t i = 0; i < n_moves; i++)
    n_scored += value_of(item(evaluations, i), "score") != NULL;
  g_assert_cmpuint(n_scored, >, n_moves / 4);
  g_assert_cmpuint(n_scored, <, n_moves * 3 / 4);
}

static void test_the_solver_gives_a_mate(void)
{
  assert_field(call(ROOT, "Manager.Analyze", "'', 'b2 b1', 'perfect', {}"), "mate", "5");
}

static void test_a_transcript_names_the_game_and_the_move(void)
{
  finish_match(new_match(text("%s,@transcript=%s/talk | bot:random", engine(""), rig.folder),
                         "gomoku", "'games': <2>, 'concurrency': <1>, 'margin': <9000>"));
  assert_like(slurp("talk"), "* # game 1/1, move 1\n*< BEGIN\n* # game 1/2, move 2\n*< TURN *");
}

static void test_restart_gives_each_game_a_new_process(void)
{
  const char *counted = script_engine("counted", "echo >> starts");

  finish_match(new_match(text("%s | bot:random", counted), "gomoku",
                         "'games': <4>, 'restart': <true>, 'concurrency': <1>, 'margin': <9000>"));
  assert_text(shell(0, "wc -l < counted/starts"), "5\n"); /* one is before any game */
}

/* X has an open three, so it makes five with its second move from here. */
static void test_threat_gives_a_mate_that_it_has_not_proved(void)
{
  GVariant *analysis =
      call(ROOT, "Manager.Analyze",
           "'gomoku', 'h8 a1 i8 a15 j8 o1', 'bot:threat,@nodes=3000', {'move-time': <60000>}");

  assert_field(analysis, "mate", "3");
  assert_field(analysis, "value", "unknown");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  for (size_t i = 0; i < G_N_ELEMENTS(wordings); i++)
    add_case("/evaluations/an-engine-s-words-are-read", wordings[i].name,
             test_an_engine_s_words_are_read, &wordings[i]);
  add_test("/evaluations/a-plugin-s-are-kept-under-each-isolation",
           test_a_plugin_s_are_kept_under_each_isolation);
  add_test("/evaluations/they-outlive-the-daemon", test_they_outlive_the_daemon);
  add_test("/evaluations/an-undo-takes-one-back", test_an_undo_takes_one_back);
  add_test("/evaluations/a-match-s-games-have-them", test_a_match_s_games_have_them);
  add_test("/evaluations/they-come-back-from-json", test_they_come_back_from_json);
  add_test("/evaluations/they-come-back-from-sgf", test_they_come_back_from_sgf);
  add_test("/evaluations/a-person-s-sgf-comment-is-none", test_a_person_s_sgf_comment_is_none);
  add_test("/evaluations/json-of-the-wrong-shape-is-refused",
           test_json_of_the_wrong_shape_is_refused);
  add_test("/evaluations/the-logger-writes-them-as-an-export-does",
           test_the_logger_writes_them_as_an_export_does);
  add_test("/evaluations/an-analysis-has-one", test_an_analysis_has_one);
  add_test("/evaluations/each-bundled-searcher-gives-a-depth-and-a-line",
           test_each_bundled_searcher_gives_a_depth_and_a_line);
  add_test("/evaluations/the-solver-gives-a-mate", test_the_solver_gives_a_mate);
  add_test("/evaluations/a-transcript-names-the-game-and-the-move",
           test_a_transcript_names_the_game_and_the_move);
  add_test("/evaluations/restart-gives-each-game-a-new-process",
           test_restart_gives_each_game_a_new_process);
  add_test("/evaluations/threat-gives-a-mate-that-it-has-not-proved",
           test_threat_gives_a_mate_that_it_has_not_proved);
  add_test("/evaluations/a-random-move-lacks-the-search-s-score",
           test_a_random_move_lacks_the_search_s_score);
  return g_test_run();
}
