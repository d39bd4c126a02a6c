/* Giving a match more games. */
#include "matches.h"

#define THREE_BOTS TWO_BOTS " | bot:mcts,playouts=2"
#define OPTIONS "'seed': <5>, 'random-plies': <2>, 'move-time': <0>, 'games': <%u>"
#define MATCH ROOT "/matches/1"
#define WHOLE ROOT "/matches/2"

static GVariant *play_match(const char *players, unsigned games)
{
  return run_match(players, "connect4", text(OPTIONS, games));
}

static GVariant *extend(const char *match, unsigned games)
{
  call(match, "Match.Extend", text("%u", games));
  return finish_match(match);
}

static void assert_same_results(GVariant *report, GVariant *wanted)
{
  static const char *const keys[] = {"played",   "total",       "pairs",   "reasons",
                                     "distinct", "first-mover", "openings"};

  for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
    assert_field(report, keys[i], show(entry(wanted, keys[i])));
}

typedef struct {
  const char *name;
  unsigned games[4]; /* at first, and after each extension; it ends with 0 */
} Steps;

static const Steps steps[] = {
    {"from-30-to-100", {30, 100}},
    {"from-an-odd-number", {31, 100}},
    {"twice-by-one", {7, 8, 9}},
};

static void test_it_equals_a_longer_match(const void *data)
{
  const Steps *row = data;
  GVariant *report = play_match(TWO_BOTS, row->games[0]);
  unsigned games = 0;

  for (const unsigned *step = row->games + 1; *step != 0; step++) {
    games = *step;
    report = extend(MATCH, games);
  }
  assert_same_results(report, play_match(TWO_BOTS, games));
  assert_text(moves_of_all(MATCH, games), moves_of_all(WHOLE, games));
}

static void test_a_tournament_keeps_its_games_and_completes_its_pairs(void)
{
  const char *before;
  GVariant *report;

  play_match(THREE_BOTS, 3);
  before = moves_of_all(MATCH, 9);
  report = extend(MATCH, 6);
  assert_like(moves_of_all(MATCH, 18), text("%s*", before));
  for (size_t i = 0; i < 3; i++) {
    GVariant *penta = entry(item(entry(report, "pairs"), i), "penta");
    uint64_t n_pairs = 0;

    for (size_t score = 0; score < g_variant_n_children(penta); score++)
      n_pairs += g_variant_get_uint64(item(penta, score));
    g_assert_cmpuint(n_pairs, ==, 3);
  }
}

static void test_a_single_game_finds_its_sequel_after_a_restart(void)
{
  GVariant *report;

  play_match(TWO_BOTS, 5);
  rig_kill(SIGKILL);
  rig_start();
  report = extend(MATCH, 6);
  assert_same_results(report, play_match(TWO_BOTS, 6));
}

static void test_a_tournament_s_set_up_file_gives_its_games_again(void)
{
  play_match(THREE_BOTS, 3);
  extend(MATCH, 6);
  shell(0, "oxoctl report 1 -o again.ini && oxoctl match --file again.ini");
  assert_text(moves_of_all(WHOLE, 18), moves_of_all(MATCH, 18));
}

static void test_it_sends_match_over_again(void)
{
  play_match(TWO_BOTS, 2);
  extend(MATCH, 4);
  UNTIL(count_signals("* MatchOver *") == 2);
  assert_signals("* MatchOver *'played': <uint64 4>*", 1);
}

static void test_a_listener_hears_of_each_game_once_and_of_each_end(void)
{
  const char *seen = "state/oxod/witness/seen.txt";

  install_plugin("witness", "witness");
  rig_start();
  plugin_named("witness");
  play_match(TWO_BOTS, 2);
  UNTIL(g_str_has_suffix(slurp(seen), "finished2 "));
  extend(MATCH, 4);
  UNTIL(g_str_has_suffix(slurp(seen), "finished4 "));
  assert_text(slurp(seen), "1 2 finished2 3 4 finished4 ");
}

/* Its first bot takes for ever over its first move, unless that file is there. */
static const char *start_stuck_match(void)
{
  const char *gated = script_engine("gated", "until [ -e ../go ]; do sleep 0.02; done");

  return new_match(text("%s | bot:random", gated), "gomoku", "'games': <3>, 'start-time': <60000>");
}

static void test_a_match_that_is_starting_takes_the_new_number(void)
{
  const char *match = start_stuck_match();

  call(match, "Match.Extend", "6");
  assert_property(match, "State", "starting");
  spit("go", "");
  assert_field(finish_match(match), "played", "6");
}

static void test_a_running_match_plays_on(void)
{
  const char *match = new_match(text("%s | bot:random", rogue("do=sleep,ms=60")), "",
                                "'games': <5>, 'concurrency': <1>, 'move-time': <0>");

  UNTIL(g_str_equal(property(match, "State"), "running"));
  assert_field(extend(match, 6), "played", "6");
}

static void test_a_paused_match_stays_paused(void)
{
  const char *match = start_stuck_match();

  call(match, "Match.Pause", "");
  call(match, "Match.Extend", "6");
  assert_property(match, "State", "paused");
  assert_property(match, "Total", "6");
}

/* The new number comes after Resume has read the old one, while it is still hashing the engine. */
static void test_a_match_that_is_being_resumed_takes_the_new_number(void)
{
  const char *gated = script_engine("gated", "until [ -e ../go ]; do sleep 0.02; done");
  const char *match;
  Pending *resume, *extension;

  shell(0, "truncate -s 20M gated/run");
  match =
      new_match(text("%s | bot:random", gated), "gomoku", "'games': <3>, 'start-time': <60000>");
  call(match, "Match.Pause", "");
  shell(0, "touch gated/run go");
  rig_hold();
  resume = begin_call(match, "Match.Resume", "");
  extension = begin_other_call(match, "Match.Extend", "6");
  rig_release();
  end_call(extension);
  end_call(resume);
  assert_field(finish_match(match), "played", "6");
}

static void test_a_merged_match_goes_on_as_the_whole_would(void)
{
  for (int i = 1; i <= 2; i++)
    shell(0, text("oxoctl --private match random greedy -r connect4 -n 4 --seed 5 -t 0"
                  " --random-plies 2 --shard %d/2 -o %d.jsonl",
                  i, i));
  shell(0, "oxoctl merge 1.jsonl 2.jsonl");
  extend(MATCH, 8);
  play_match(TWO_BOTS, 8);
  assert_text(moves_of_all(MATCH, 8), moves_of_all(WHOLE, 8));
}

static void test_an_undecided_sprt_goes_on_to_its_verdict(void)
{
  const char *sprt = "'seed': <5>, 'sprt-elo0': <0>, 'sprt-elo1': <50>";
  const char *players = "bot:greedy | bot:random";
  GVariant *report;

  run_match(players, "", text("%s, 'games': <5>", sprt));
  report = extend(MATCH, 1000);
  assert_field(entry(report, "sprt"), "verdict", "h1");
  assert_field(report, "played",
               field(run_match(players, "", text("%s, 'games': <1000>", sprt)), "played"));
}

static void test_a_bot_that_has_changed_leaves_the_match_as_it_was(void)
{
  run_match(text("%s | bot:random", script_engine("bot", "")), "gomoku", "'games': <2>");
  shell(0, "echo >> bot/run");
  assert_refused(MATCH, "Match.Extend", "4", "*has changed*");
  assert_property(MATCH, "State", "finished");
  assert_property(MATCH, "Total", "2");
}

static void test_a_cancelled_match_is_refused(void)
{
  call(new_match(TWO_BOTS, "", "'games': <1000000000>"), "Match.Cancel", "");
  assert_refused(MATCH, "Match.Extend", "2000000000", "WrongState: *cancelled*");
}

typedef struct {
  const char *name, *options, *games, *error;
} Refusal;

static const Refusal refusals[] = {
    {"no-more-games", "'games': <4>", "4", "InvalidArgs: games must be more than the 4 *"},
    {"too-many-games", "'games': <4>", "1000000000001", "InvalidArgs: games may be at most *"},
    {"a-shard", "'games': <4>, 'seed': <1>, 'shard': <'1/2'>", "8", "WrongState: *is a shard*"},
    {"a-verdict", "'games': <1000>, 'sprt-elo0': <0>, 'sprt-elo1': <200>", "2000",
     "WrongState: The SPRT of match 1 has its verdict*"},
};

static void test_it_is_refused(const void *data)
{
  const Refusal *row = data;

  run_match(TWO_BOTS, "", row->options);
  assert_refused(MATCH, "Match.Extend", row->games, row->error);
}

static void test_earlier_numbers_must_rise(void)
{
  assert_refused(ROOT, "Manager.NewMatch",
                 "['bot:random', 'bot:greedy'], '', {'games': <9>, 'extended-from': <'5,3'>}",
                 "InvalidArgs: extended-from must be rising numbers below games*");
}

static void test_oxoctl_follows_it_to_its_new_end(void)
{
  play_match(TWO_BOTS, 2);
  assert_like(shell(0, "oxoctl extend last --games 6"), "Match 1: finished after 6 games *");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
    add_case("/extend/it-equals-a-longer-match", steps[i].name, test_it_equals_a_longer_match,
             &steps[i]);
  for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++)
    add_case("/extend/it-is-refused", refusals[i].name, test_it_is_refused, &refusals[i]);
  add_test("/extend/a-tournament-keeps-its-games-and-completes-its-pairs",
           test_a_tournament_keeps_its_games_and_completes_its_pairs);
  add_test("/extend/a-single-game-finds-its-sequel-after-a-restart",
           test_a_single_game_finds_its_sequel_after_a_restart);
  add_test("/extend/a-tournament-s-set-up-file-gives-its-games-again",
           test_a_tournament_s_set_up_file_gives_its_games_again);
  add_test("/extend/it-sends-match-over-again", test_it_sends_match_over_again);
  add_bare_test("/extend/a-listener-hears-of-each-game-once-and-of-each-end",
                test_a_listener_hears_of_each_game_once_and_of_each_end);
  add_test("/extend/a-match-that-is-starting-takes-the-new-number",
           test_a_match_that_is_starting_takes_the_new_number);
  add_test("/extend/a-running-match-plays-on", test_a_running_match_plays_on);
  add_test("/extend/a-paused-match-stays-paused", test_a_paused_match_stays_paused);
  add_test("/extend/a-match-that-is-being-resumed-takes-the-new-number",
           test_a_match_that_is_being_resumed_takes_the_new_number);
  add_test("/extend/a-merged-match-goes-on-as-the-whole-would",
           test_a_merged_match_goes_on_as_the_whole_would);
  add_test("/extend/an-undecided-sprt-goes-on-to-its-verdict",
           test_an_undecided_sprt_goes_on_to_its_verdict);
  add_test("/extend/a-bot-that-has-changed-leaves-the-match-as-it-was",
           test_a_bot_that_has_changed_leaves_the_match_as_it_was);
  add_test("/extend/a-cancelled-match-is-refused", test_a_cancelled_match_is_refused);
  add_test("/extend/earlier-numbers-must-rise", test_earlier_numbers_must_rise);
  add_test("/extend/oxoctl-follows-it-to-its-new-end", test_oxoctl_follows_it_to_its_new_end);
  return g_test_run();
}
