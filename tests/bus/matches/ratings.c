/* Manager.Rate, `oxoctl ratings`, and results in PGN. */
#include "matches.h"

#define THREE_BOTS TWO_BOTS " | bot:mcts,playouts=3"
#define OPTIONS "'seed': <1>, 'games': <40>, 'random-plies': <2>"

static GVariant *rate(const char *request)
{
  return entry(call(ROOT, "Manager.Rate", text("{%s}", request)), "ratings");
}

static void import_results(const char *tag, const char *x, const char *o, unsigned x_wins)
{
  g_autoptr(GString) games = g_string_new(NULL);

  for (unsigned i = 0; i < x_wins; i++)
    g_string_append_printf(
        games, "{\"rules\":\"3x3\",\"moves\":\"a1 b1 a2 b2 a3\",\"x\":\"%s\",\"o\":\"%s\"}", x, o);
  call(ROOT, "Manager.Import", text("'%s', {'tag': <'%s'>}", games->str, tag));
}

static void test_a_list_of_one_match_has_the_figures_of_its_report(void)
{
  GVariant *standings = entry(run_match(THREE_BOTS, "connect4", OPTIONS), "standings");
  GVariant *ratings = rate("'matches': <[1]>");

  assert_text(column(ratings, "name"), column(standings, "name"));
  assert_text(column(ratings, "rating"), column(standings, "rating"));
  assert_text(column(ratings, "rating-error"), column(standings, "rating-error"));
}

static void test_one_build_is_one_player_under_any_name(void)
{
  run_match(TWO_BOTS, "connect4", OPTIONS);
  run_match("bot:mcts,playouts=50 | bot:greedy,@name=other", "connect4", OPTIONS);
  assert_text(column(rate(""), "name"), "bot:mcts,playouts=50 bot:greedy bot:random");
  assert_text(column(rate(""), "games"), "40 80 40");
}

static void test_a_rebuilt_engine_is_another_player(void)
{
  for (int version = 1; version <= 2; version++)
    run_match(text("bot:threat,level=2 | %s", script_engine("e", text(": %d", version))), "gomoku",
              "'games': <2>");
  assert_text(column(rate(""), "name"), "bot:threat,level=2 engine:run engine:run#2");
  assert_text(column(rate(""), "match"), "1 1 2");
}

static void test_other_data_makes_another_player(void)
{
  const char *players = text("bot:threat,level=2 | %s", script_engine("e", ":"));

  for (int version = 1; version <= 2; version++) {
    shell(0, text("echo %d >e/weights.bin", version));
    run_match(players, "gomoku", "'games': <2>");
  }
  assert_length(rate(""), 3);
}

static void test_other_weights_in_a_subfolder_make_another_player(void)
{
  const char *players = text("bot:threat,level=2 | %s", script_engine("e", ":"));

  for (int version = 1; version <= 2; version++) {
    shell(0, text("mkdir -p e/nets; echo %d >e/nets/big.nnue", version));
    run_match(players, "gomoku", "'games': <2>");
  }
  assert_length(rate(""), 3);
}

static void test_a_program_behind_a_script_is_part_of_the_build(void)
{
  const char *players = text("bot:threat,level=2 | %s", script_engine("e", ":"));

  run_match(players, "gomoku", "'games': <2>");
  shell(0, "cp e/engine new && echo >> new && mv new e/engine");
  run_match(players, "gomoku", "'games': <2>");
  assert_length(rate(""), 3);
}

static void test_a_bot_s_games_outside_matches_are_marked(void)
{
  run_match(TWO_BOTS, "", "");
  finish_game(new_game("bot:random", "bot:perfect", "", ""));
  assert_like(column(rate(""), "name"), "bot:greedy bot:random *bot:random (outside matches)*");
}

static void test_other_clocks_make_other_players(void)
{
  run_match(TWO_BOTS, "", "'move-time': <100>");
  run_match(TWO_BOTS, "", "'move-time': <200>");
  assert_text(column(rate(""), "group"), "1 1 2 2");
}

static void test_imported_games_are_rated_by_their_tag(void)
{
  import_results("club", "ann", "bo", 9);
  import_results("club", "bo", "ann", 3);
  import_results("other", "cy", "ann", 5);
  assert_text(column(rate("'tag': <'club'>"), "name"), "ann bo");
  assert_text(column(rate("'tag': <'club'>"), "games"), "12 12");
}

static void test_what_is_not_rated_counts_only_if_it_is_named(void)
{
  run_match(TWO_BOTS, "", "'rated': <false>");
  assert_length(rate("'rules': <'tictactoe'>"), 0);
  assert_length(rate("'matches': <[1]>"), 2);
}

static void test_a_match_that_is_named_twice_counts_once(void)
{
  run_match(TWO_BOTS, "", "");
  assert_text(column(rate("'matches': <[1, 1]>"), "games"), "100 100");
}

static void test_games_of_two_rules_are_not_mixed(void)
{
  run_match(TWO_BOTS, "", "");
  run_match(TWO_BOTS, "connect4", "");
  assert_refused(ROOT, "Manager.Rate", "{}",
                 "InvalidArgs: Some of these games are of 3x3,k=3 and some of 7x6,k=4,gravity: *");
  assert_text(column(rate("'rules': <'connect4'>"), "match"), "2 2");
}

static void test_too_many_players_are_refused(void)
{
  g_autoptr(GString) games = g_string_new(NULL);

  for (unsigned i = 0; i < 1001; i++)
    g_string_append_printf(
        games, "{\"rules\":\"3x3\",\"moves\":\"a1 b1 a2 b2 a3\",\"x\":\"x%u\",\"o\":\"o%u\"}", i,
        i);
  call(ROOT, "Manager.Import", text("'%s', {'tag': <'t'>}", games->str));
  assert_refused(ROOT, "Manager.Rate", "{'tag': <'t'>}", "LimitExceeded: * at most 2000 players*");
}

static const struct Refusal {
  const char *name, *request, *error;
} refusals[] = {
    {"a-missing-match", "{'matches': <[7]>}", "UnknownObject: There is no match 7*"},
    {"ids-as-text", "{'matches': <'1'>}", "InvalidArgs: matches must be an array of ids*"},
    {"a-negative-id", "{'matches': <[-1]>}", "InvalidArgs: An id must be *"},
    {"an-unknown-anchor", "{'anchor': <'zed'>}", "InvalidArgs: The anchor, 'zed', has none *"},
    {"a-rating-with-no-anchor", "{'anchor-rating': <5>}", "InvalidArgs: anchor-rating needs *"},
};

static void test_refusal(const void *data)
{
  const struct Refusal *row = data;

  assert_refused(ROOT, "Manager.Rate", row->request, row->error);
}

static const struct Anchor {
  const char *name, *typed, *line;
} anchors[] = {
    {"a-name-and-a-rating", "greedy=1500", "*bot:greedy *+1500.0 * 0.0 *"},
    {"a-name-alone", "bot:greedy", "*bot:greedy * +0.0 * 0.0 *"},
    {"a-name-that-ends-with-an-option", "mcts,playouts=3", "*playouts=3 * +0.0 * 0.0 *"},
    {"such-a-name-and-a-rating", "mcts,playouts=3=-20", "*playouts=3 * -20.0 * 0.0 *"},
};

static void test_oxoctl_takes_an_anchor(const void *data)
{
  const struct Anchor *row = data;

  run_match(THREE_BOTS, "connect4", OPTIONS);
  assert_like(shell(0, text("oxoctl ratings --anchor %s | grep ' 0.0 '", row->typed)), row->line);
}

static void test_oxoctl_keeps_groups_apart(void)
{
  spit("games", "{\"rules\":\"3x3\",\"moves\":\"a1 b1 a2 b2 a3\",\"x\":\"ann\",\"o\":\"bo\"}\n"
                "{\"rules\":\"3x3\",\"moves\":\"a1 b1 a2 b2 a3\",\"x\":\"cy\",\"o\":\"di\"}\n");
  assert_like(shell(0, "oxoctl import games --tag t && oxoctl ratings --tag t"),
              "*Ratings from 2 games of 3x3,k=3\n\nGroup 1\n*ann*bo*Group 2\n*cy*di*of its own.\n");
}

static void test_pgn_has_the_players_and_the_result(void)
{
  spit("game", "{\"rules\":\"3x3\",\"moves\":\"a1 b1 a2 b2 c3 b3\",\"x\":\"a \\\"b\\\" \\\\\","
               "\"o\":\"Zoë\",\"started\":1700000000000000}");
  assert_text(shell(0, "oxoctl import game >/dev/null && oxoctl export 1 --format pgn"),
              "[Event \"?\"]\n[Site \"?\"]\n[Date \"2023.11.14\"]\n[Round \"-\"]\n"
              "[White \"a ”b” \\\\\"]\n[Black \"Zoë\"]\n[Result \"0-1\"]\n"
              "[Variant \"3x3,k=3\"]\n\n0-1\n\n");
}

static void test_pgn_is_not_imported(void)
{
  assert_refused(ROOT, "Manager.Import", "'1-0', {'format': <'pgn'>}",
                 "InvalidArgs: pgn has only results, and cannot be imported");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/ratings/a-list-of-one-match-has-the-figures-of-its-report",
           test_a_list_of_one_match_has_the_figures_of_its_report);
  add_test("/ratings/one-build-is-one-player-under-any-name",
           test_one_build_is_one_player_under_any_name);
  add_test("/ratings/a-rebuilt-engine-is-another-player", test_a_rebuilt_engine_is_another_player);
  add_test("/ratings/other-data-makes-another-player", test_other_data_makes_another_player);
  add_test("/ratings/other-clocks-make-other-players", test_other_clocks_make_other_players);
  add_test("/ratings/imported-games-are-rated-by-their-tag",
           test_imported_games_are_rated_by_their_tag);
  add_test("/ratings/what-is-not-rated-counts-only-if-it-is-named",
           test_what_is_not_rated_counts_only_if_it_is_named);
  add_test("/ratings/a-match-that-is-named-twice-counts-once",
           test_a_match_that_is_named_twice_counts_once);
  add_test("/ratings/games-of-two-rules-are-not-mixed", test_games_of_two_rules_are_not_mixed);
  add_test("/ratings/too-many-players-are-refused", test_too_many_players_are_refused);
  add_test("/ratings/oxoctl-keeps-groups-apart", test_oxoctl_keeps_groups_apart);
  add_test("/ratings/pgn-has-the-players-and-the-result", test_pgn_has_the_players_and_the_result);
  add_test("/ratings/pgn-is-not-imported", test_pgn_is_not_imported);
  for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++)
    add_case("/ratings/refuses", refusals[i].name, test_refusal, &refusals[i]);
  for (size_t i = 0; i < G_N_ELEMENTS(anchors); i++)
    add_case("/ratings/oxoctl-takes", anchors[i].name, test_oxoctl_takes_an_anchor, &anchors[i]);
  add_test("/ratings/other-weights-in-a-subfolder-make-another-player",
           test_other_weights_in_a_subfolder_make_another_player);
  add_test("/ratings/a-program-behind-a-script-is-part-of-the-build",
           test_a_program_behind_a_script_is_part_of_the_build);
  add_test("/ratings/a-bot-s-games-outside-matches-are-marked",
           test_a_bot_s_games_outside_matches_are_marked);
  return g_test_run();
}
