/* The formats in which results decide who meets. */
#include "matches.h"

#include <signal.h>

#define FIVE_BOTS                                                                                  \
  "bot:random | bot:greedy | bot:mcts,playouts=2 | bot:mcts,playouts=6 | bot:mcts,playouts=40"
#define SEEDED "'seed': <7>, 'random-plies': <2>, 'move-time': <0>, "
#define N_KILLS 5

typedef struct {
  const char *name, *options;
} Format;

#define N_BY_RESULTS 3 /* of these, from the first */

static const Format formats[] = {
    {"swiss", "'format': <'swiss'>, 'rounds': <6>, 'games': <9>"},
    {"knockout", "'format': <'knockout'>, 'games': <30>"},
    {"league", "'format': <'league'>, 'precision': <130>"},
    {"round-robin", "'games': <12>"},
    {"gauntlet", "'format': <'gauntlet'>, 'games': <31>"},
};

static void assert_same_event(const char *match, const char *other)
{
  static const char *const keys[] = {"played", "total", "rounds", "pairs", "distinct"};
  GVariant *report = finish_match(match), *wanted = finish_match(other);

  for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
    assert_text(field(report, keys[i]), field(wanted, keys[i]));
  assert_text(column(entry(report, "standings"), "rating"),
              column(entry(wanted, "standings"), "rating"));
  assert_text(moves_of(match), moves_of_all(other, (unsigned) number(wanted, "played")));
}

static void test_one_seed_gives_one_event_at_any_concurrency(const void *data)
{
  const Format *row = data;

  assert_same_event(
      new_match(FIVE_BOTS, "connect4", text(SEEDED "%s, 'concurrency': <1>", row->options)),
      new_match(FIVE_BOTS, "connect4", text(SEEDED "%s, 'concurrency': <5>", row->options)));
}

static const char *slow_bots(void)
{
  g_autoptr(GString) players = g_string_new(NULL);

  for (unsigned i = 0; i < 5; i++)
    g_string_append_printf(players, "%sbot:%s,@name=b%u,do=sleep,ms=1", i > 0 ? " | " : "",
                           built("tests/rogue.so"), i);
  return text("%s", players->str);
}

static bool has_finished(const char *match)
{
  return g_str_equal(property(match, "State"), "finished");
}

/* The kills come after random numbers of games, and so fall in games, in commits and in plans. */
static void test_it_ends_as_if_it_had_not_been_killed(const void *data)
{
  const Format *row = data;
  g_autoptr(GRand) dice = g_rand_new_with_seed(g_str_hash(row->name));
  const char *options = text(SEEDED "%s", row->options);
  const char *undisturbed = new_match(slow_bots(), "", options), *match;
  uint64_t total = number(finish_match(undisturbed), "played"), moment = 0;
  unsigned n_kills = 0;

  match = new_match(slow_bots(), "", options);
  for (; n_kills < N_KILLS && !has_finished(match); n_kills++) {
    UNTIL(played(match) >= moment);
    rig_stop(SIGKILL);
    rig_start();
    if (!has_finished(match))
      call(match, "Match.Resume", "");
    moment += (uint64_t) g_rand_int_range(dice, 0, (int) total / N_KILLS);
  }
  g_assert_cmpuint(n_kills, >=, 2);
  assert_same_event(match, undisturbed);
}

static void test_results_refuse_shards(const void *data)
{
  const Format *row = data;

  assert_refused(
      ROOT, "Manager.NewMatch",
      text("['bot:random', 'bot:greedy'], '', {" SEEDED "%s, 'shard': <'1/2'>}", row->options),
      "InvalidArgs: A * cannot be played in shards: who meets next depends on *");
}

static void test_a_swiss_reports_its_rounds_with_their_byes(void)
{
  GVariant *rounds = entry(run_match("bot:perfect | bot:perfect,@name=b | bot:perfect,@name=c", "",
                                     "'format': <'swiss'>, 'rounds': <2>, 'games': <2>"),
                           "rounds");

  assert_text(column(rounds, "round"), "1 1 2 2");
  assert_text(column(rounds, "first"), "bot:perfect bot:c bot:c bot:b");
  assert_text(column(rounds, "second"), "bot:b  bot:perfect ");
  assert_text(column(rounds, "draws"), "2 0 2 0");
}

static void test_a_swiss_is_ranked_by_points_and_then_by_buchholz(void)
{
  GVariant *standings = entry(
      run_match(many_bots(16), "", "'format': <'swiss'>, 'games': <1>, 'seed': <1>"), "standings");
  unsigned n_broken_ties = 0;

  for (size_t i = 1; i < 16; i++) {
    GVariant *above = item(standings, i - 1), *below = item(standings, i);

    g_assert_cmpfloat(double_of(above, "points"), >=, double_of(below, "points"));
    if (double_of(above, "points") > double_of(below, "points"))
      continue;
    g_assert_cmpfloat(double_of(above, "buchholz"), >=, double_of(below, "buchholz"));
    n_broken_ties += double_of(above, "buchholz") > double_of(below, "buchholz");
  }
  g_assert_cmpuint(n_broken_ties, >, 0);
}

static void test_a_swiss_of_the_most_bots_is_played(void)
{
  GVariant *report = run_match(many_bots(256), "", "'format': <'swiss'>, 'games': <2>");

  assert_field(report, "played", "2048");
  assert_length(entry(report, "rounds"), 8 * 128);
  assert_length(call(ROOT "/matches/1", "Match.ListPairs", "{'skip': <1000>}"), 24);
}

static void test_a_knockout_of_draws_goes_to_the_first_seed(void)
{
  GVariant *report = run_match("bot:perfect | bot:perfect | bot:perfect", "",
                               "'format': <'knockout'>, 'games': <2>");

  assert_text(column(entry(report, "rounds"), "winner"), "bot:perfect bot:perfect#2 bot:perfect");
  assert_text(column(entry(report, "rounds"), "draws"), "0 10 10");
  assert_field(report, "total", "20");
}

static void test_a_bot_that_cannot_start_is_not_in_the_draw(void)
{
  GVariant *report = run_match(text("%s | bot:greedy | bot:random", engine("needs-file")), "gomoku",
                               "'format': <'knockout'>, 'games': <2>, 'exclude-bad-bots': <true>");

  assert_text(column(entry(report, "rounds"), "winner"), "bot:greedy");
}

static const struct Refusal {
  const char *name, *options, *error;
} refusals[] = {
    {"rounds-in-a-round-robin", "'rounds': <3>",
     "InvalidArgs: rounds is only for the format swiss, *"},
    {"precision-in-a-swiss", "'format': <'swiss'>, 'precision': <9>",
     "InvalidArgs: precision is only *"},
    {"encounters-without-end", "'format': <'knockout'>, 'games': <0>", "InvalidArgs: *cannot be 0"},
    {"an-sprt", "'format': <'league'>, 'sprt-elo1': <5>", "InvalidArgs: A league takes no SPRT*"},
    {"half-a-pair-in-a-league", "'format': <'league'>, 'games': <3>", "InvalidArgs: *must be even"},
};

static void test_refusal(const void *data)
{
  const struct Refusal *row = data;

  assert_refused(ROOT, "Manager.NewMatch",
                 text("['bot:random', 'bot:greedy'], '', {%s}", row->options), row->error);
}

static void test_a_swiss_takes_no_more_games_or_players(void)
{
  const char *match = new_match(TWO_BOTS, "", "'format': <'swiss'>");

  assert_refused(match, "Match.Extend", "200", "WrongState: A Swiss cannot be extended*");
  assert_refused(match, "Match.AddPlayer", "'bot:mcts'", "WrongState: A Swiss keeps the players*");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
    add_case("/events/ends-as-if-it-had-not-been-killed", formats[i].name,
             test_it_ends_as_if_it_had_not_been_killed, &formats[i]);
  for (size_t i = 0; i < N_BY_RESULTS; i++) {
    add_case("/events/one-seed-gives-one-event-at-any-concurrency", formats[i].name,
             test_one_seed_gives_one_event_at_any_concurrency, &formats[i]);
    add_case("/events/refuses-shards", formats[i].name, test_results_refuse_shards, &formats[i]);
  }
  for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++)
    add_case("/events/refuses", refusals[i].name, test_refusal, &refusals[i]);
  add_test("/events/a-swiss-reports-its-rounds-with-their-byes",
           test_a_swiss_reports_its_rounds_with_their_byes);
  add_test("/events/a-swiss-is-ranked-by-points-and-then-by-buchholz",
           test_a_swiss_is_ranked_by_points_and_then_by_buchholz);
  add_test("/events/a-swiss-of-the-most-bots-is-played", test_a_swiss_of_the_most_bots_is_played);
  add_test("/events/a-knockout-of-draws-goes-to-the-first-seed",
           test_a_knockout_of_draws_goes_to_the_first_seed);
  add_test("/events/a-bot-that-cannot-start-is-not-in-the-draw",
           test_a_bot_that_cannot_start_is_not_in_the_draw);
  add_test("/events/a-swiss-takes-no-more-games-or-players",
           test_a_swiss_takes_no_more_games_or_players);
  return g_test_run();
}
