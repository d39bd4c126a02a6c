/* Which games a match plays, and who hears of them. */
#include "matches.h"

/* Three pairings of 25 games. In each, the bot that was given first is X in 13. */
static const char *new_round_robin(void)
{
  return new_match("bot:perfect | bot:random | bot:random", "", "'games': <25>");
}

static void test_each_pairing_plays_exactly_its_games(void)
{
  const char *match = new_round_robin();
  GVariant *report = finish_match(match);
  GVariant *best = item(entry(report, "standings"), 0);

  assert_property(match, "Players", "['bot:perfect', 'bot:random', 'bot:random#2']");
  assert_property(match, "State", "finished");
  assert_property(match, "Total", "75");
  assert_field(report, "played", "75");
  assert_field(best, "name", "bot:perfect");
  assert_field(best, "losses", "0");
  g_assert_cmpuint(number(best, "wins") + number(best, "draws"), ==, 50);
}

static void test_its_games_reach_the_scoreboard(void)
{
  GVariant *best = item(entry(finish_match(new_round_robin()), "standings"), 0);

  assert_text(show(call(SCORES, "Scoreboard.GetScore", "'bot:perfect', '3'")),
              text("(" U64 ", 0, " U64 ")", number(best, "wins"), number(best, "draws")));
}

static void test_sides_alternate(void)
{
  finish_match(new_round_robin());
  assert_signals("* GameOver *'x': <'bot:perfect'>*", 26);
  assert_signals("* GameOver *'o': <'bot:perfect'>*", 24);
}

static void test_announces_only_results_and_its_end(void)
{
  finish_match(new_round_robin());
  assert_signals("* GameOver *", 75);
  assert_signals("* MatchOver ('finished', *", 1);
  assert_signals("* GameAdded *", 0);
}

static void test_over_1000_games_are_not_announced(void)
{
  assert_field(run_match(TWO_BOTS " | bot:perfect", "", "'format': <'gauntlet'>, 'games': <600>"),
               "played", "1200");
  assert_signals("* MatchOver ('finished', *", 1);
  assert_signals("* GameOver *", 0);
}

static void test_a_gauntlet_sets_the_first_against_the_rest(void)
{
  GVariant *report =
      run_match(TWO_BOTS " | bot:perfect", "", "'format': <'gauntlet'>, 'games': <2>");
  GVariant *pairs = entry(report, "pairs");

  assert_length(pairs, 2);
  assert_field(item(pairs, 0), "first", "bot:random");
  assert_field(item(pairs, 0), "second", "bot:greedy");
  assert_field(item(pairs, 1), "first", "bot:random");
  assert_field(item(pairs, 1), "second", "bot:perfect");
}

static void test_spare_concurrency_adds_no_games(void)
{
  assert_field(run_match(TWO_BOTS, "", "'games': <1>, 'concurrency': <16>"), "played", "1");
  assert_field(run_match(TWO_BOTS, "", "'games': <2>, 'concurrency': <16>"), "played", "2");
}

static const char *seeded_games(const char *way)
{
  const char *match =
      new_match(TWO_BOTS " | bot:mcts,playouts=20", "connect4",
                text("'seed': <7>, 'games': <45>, 'random-plies': <2>, 'move-time': <0>, %s", way));

  finish_match(match);
  return moves_of_all(match, 3 * 45);
}

static void test_one_seed_gives_the_same_games(void)
{
  const char *games = seeded_games("'concurrency': <1>");

  assert_text(seeded_games("'concurrency': <2>"), games);
  assert_text(seeded_games("'isolation': <'process'>"), games);
  assert_text(seeded_games("'isolation': <'sandbox'>, 'affinity': <false>"), games);
}

#define N_OPENED_GAMES 6

/* Its first opening is h8 i7, as offsets from the centre. */
static const char *play_with_openings(void)
{
  const char *match =
      new_match(TWO_BOTS, "gomoku",
                text("'games': <%d>, 'openings': <['0,0, 1,-1', 'a1b2']>, 'random-plies': <1>",
                     N_OPENED_GAMES));

  finish_match(match);
  return match;
}

static void test_openings_are_played_in_turn_from_both_sides(void)
{
  static const char *const openings[N_OPENED_GAMES / 2] = {"h8 i7", "a1 b2", "h8 i7"};
  GVariant *games;

  play_with_openings();
  games = call(ROOT, "Manager.ListGames", "{'match': <1>}");
  assert_length(games, N_OPENED_GAMES);
  for (size_t pair = 0; pair < G_N_ELEMENTS(openings); pair++) {
    GVariant *first = item(games, 2 * pair), *second = item(games, 2 * pair + 1);
    g_auto(GStrv) moves = g_strsplit(field(first, "moves"), " ", -1);

    assert_field(first, "number", text("%zu", 2 * pair + 1));
    assert_field(second, "number", text("%zu", 2 * pair + 2));
    assert_field(first, "x", "bot:random");
    assert_field(second, "x", "bot:greedy");
    assert_field(first, "opening", "3");
    assert_field(second, "opening", "3");
    assert_like(field(first, "moves"), text("%s *", openings[pair]));
    /* The random third ply is the same too. */
    assert_like(field(second, "moves"), text("%s %s *", openings[pair], moves[2]));
  }
}

static void test_its_options_make_the_same_match_again(void)
{
  const char *match = play_with_openings();
  const char *options = show(call(match, "Match.GetOptions", ""));
  const char *without_braces = text("%.*s", (int) strlen(options) - 2, options + 1);
  const char *again = new_match(TWO_BOTS, "gomoku", without_braces);

  finish_match(again);
  assert_text(moves_of(again), moves_of_all(match, N_OPENED_GAMES));
}

static void test_needs_few_descriptors(void)
{
  const unsigned of_checkpoint_thread = 2;
  unsigned before;

  rig_start_under("ulimit -n 128; exec");
  run_match(TWO_BOTS, "", "'games': <2>");
  UNTIL(count_processes() == 0 && number(plugin_named("logger"), "sequence") == 2);
  before = count_descriptors();

  assert_field(run_match(TWO_BOTS, "", "'games': <5000>, 'isolation': <'process'>"), "played",
               "5000");
  UNTIL(count_processes() == 0 && count_descriptors() <= before + of_checkpoint_thread);
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/match/each-pairing-plays-exactly-its-games",
           test_each_pairing_plays_exactly_its_games);
  add_test("/match/its-games-reach-the-scoreboard", test_its_games_reach_the_scoreboard);
  add_test("/match/sides-alternate", test_sides_alternate);
  add_test("/match/announces-only-results-and-its-end", test_announces_only_results_and_its_end);
  add_test("/match/over-1000-games-are-not-announced", test_over_1000_games_are_not_announced);
  add_test("/match/a-gauntlet-sets-the-first-against-the-rest",
           test_a_gauntlet_sets_the_first_against_the_rest);
  add_test("/match/spare-concurrency-adds-no-games", test_spare_concurrency_adds_no_games);
  add_test("/match/one-seed-gives-the-same-games", test_one_seed_gives_the_same_games);
  add_test("/match/openings-are-played-in-turn-from-both-sides",
           test_openings_are_played_in_turn_from_both_sides);
  add_test("/match/its-options-make-the-same-match-again",
           test_its_options_make_the_same_match_again);
  add_bare_test("/match/needs-few-descriptors", test_needs_few_descriptors);
  return g_test_run();
}
