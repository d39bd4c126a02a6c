/* Players who enter a match late, or retire from it. */
#include "matches.h"

#include <signal.h>

#define MATCH ROOT "/matches/1"
#define OPTIONS "'seed': <5>, 'random-plies': <3>, 'move-time': <0>, 'games': <%u>"
#define NEWCOMER "bot:mcts,playouts=2"

static void add_player(const char *spec)
{
  call(MATCH, "Match.AddPlayer", text("'%s'", spec));
}

static void retire(const char *name)
{
  call(MATCH, "Match.RetirePlayer", text("'%s'", name));
}

/* How many games each pairing has had. */
static const char *games_by_pairing(GVariant *report)
{
  GVariant *pairs = entry(report, "pairs");
  const char *all = "";

  for (size_t i = 0; i < g_variant_n_children(pairs); i++) {
    GVariant *pair = item(pairs, i);

    all = text("%s%s" U64, all, i > 0 ? " " : "",
               number(pair, "wins") + number(pair, "losses") + number(pair, "draws"));
  }
  return all;
}

/* Each game's players and first three moves, sorted. */
static const char *fixtures_of(unsigned match)
{
  return shell(
      0, text("oxoctl export --match %u | cut -d'\"' -f8,12,32 | cut -d' ' -f1-3 | sort", match));
}

static const char *start_slow_match(unsigned games)
{
  return new_match(text(TWO_BOTS " | %s", rogue("do=sleep,ms=1")), "", text(OPTIONS, games));
}

static void test_a_late_entrant_plays_what_it_missed(void)
{
  const char *before;

  run_match(TWO_BOTS, "connect4", text(OPTIONS, 45));
  before = moves_of_all(MATCH, 45);
  add_player(NEWCOMER);
  assert_field(finish_match(MATCH), "total", "135");
  assert_like(moves_of_all(MATCH, 135), text("%s*", before));

  run_match(TWO_BOTS " | " NEWCOMER, "connect4", text(OPTIONS, 45));
  assert_like(fixtures_of(2), "bot:greedy\"" NEWCOMER "\"?6 ?? ??\n*");
  assert_text(fixtures_of(1), fixtures_of(2));
}

static void test_a_late_entrant_to_a_gauntlet_meets_the_first_alone(void)
{
  run_match(TWO_BOTS, "", "'format': <'gauntlet'>, 'games': <6>");
  add_player(NEWCOMER);
  assert_text(column(entry(finish_match(MATCH), "pairs"), "first"), "bot:random bot:random");
  assert_property(MATCH, "Played", "12");
}

static void test_a_running_match_takes_a_newcomer(void)
{
  start_slow_match(100);
  UNTIL(played(MATCH) > 0);
  add_player(NEWCOMER);
  assert_text(games_by_pairing(finish_match(MATCH)), "100 100 100 100 100 100");
}

static void test_a_paused_match_stays_paused(void)
{
  call(start_slow_match(100000), "Match.Pause", "");
  add_player(NEWCOMER);
  assert_property(MATCH, "State", "paused");
  assert_property(MATCH, "Total", "600000");
}

static void test_an_amended_match_resumes_after_a_kill(void)
{
  run_match(TWO_BOTS, "", text(OPTIONS, 101));
  add_player(rogue("do=sleep,ms=1"));
  UNTIL(played(MATCH) > 120);
  rig_stop(SIGKILL);
  rig_start();
  if (!g_str_equal(property(MATCH, "State"), "finished"))
    call(MATCH, "Match.Resume", "");
  assert_text(games_by_pairing(finish_match(MATCH)), "101 101 101");
}

static void test_an_amended_match_is_extended_in_whole_pairs(void)
{
  GVariant *pairs;

  run_match(TWO_BOTS, "", text(OPTIONS, 3));
  add_player(NEWCOMER);
  finish_match(MATCH);
  call(MATCH, "Match.Extend", "6");
  pairs = entry(finish_match(MATCH), "pairs");
  for (size_t i = 0; i < 3; i++) {
    GVariant *penta = entry(item(pairs, i), "penta");
    uint64_t n_pairs = 0;

    for (size_t score = 0; score < g_variant_n_children(penta); score++)
      n_pairs += g_variant_get_uint64(item(penta, score));
    g_assert_cmpuint(n_pairs, ==, 3);
  }
}

static void test_a_match_without_end_lets_a_newcomer_catch_up(void)
{
  new_match(TWO_BOTS, "", text(OPTIONS, 0));
  UNTIL(played(MATCH) > 1000);
  add_player("bot:random,@name=late");
  UNTIL(number(item(entry(call(MATCH, "Match.Report", ""), "pairs"), 2), "wins") > 500);
  assert_property(MATCH, "Total", "0");
}

static void test_many_may_enter_at_once(void)
{
  Pending *calls[6];

  run_match(TWO_BOTS, "", text(OPTIONS, 2));
  for (size_t i = 0; i < G_N_ELEMENTS(calls); i++)
    calls[i] = begin_other_call(MATCH, "Match.AddPlayer", text("'bot:random,@name=n%zu'", i));
  for (size_t i = 0; i < G_N_ELEMENTS(calls); i++)
    end_call(calls[i]);
  assert_field(finish_match(MATCH), "played", "56");
}

static void test_clients_hear_of_a_newcomer_and_of_the_new_end(void)
{
  run_match(TWO_BOTS, "", text(OPTIONS, 2));
  add_player(NEWCOMER);
  finish_match(MATCH);
  assert_signals("*PropertiesChanged*'Players': <*'bot:greedy', '" NEWCOMER "']>*", 1);
  assert_signals("*MatchOver*", 2);
}

static void test_a_newcomer_that_cannot_start_changes_nothing(void)
{
  run_match(TWO_BOTS, "gomoku", text(OPTIONS, 2));
  assert_refused(MATCH, "Match.AddPlayer", text("'%s'", engine("needs-file")),
                 "BadBot: engine:quirky cannot start: *");
  assert_property(MATCH, "State", "finished");
  assert_property(MATCH, "Players", "['bot:random', 'bot:greedy']");
}

static void test_a_namesake_is_named_by_what_differs(void)
{
  run_match("bot:threat,@nodes=10 | bot:threat,@nodes=20", "gomoku", text(OPTIONS, 2));
  add_player("bot:threat,@nodes=30");
  assert_like(property(MATCH, "Players"), "*=20', 'bot:threat,@nodes=30']");
}

static void test_the_same_program_in_another_folder_is_another_player(void)
{
  run_match(text("bot:random | %s", script_engine("ann", ":")), "gomoku", text(OPTIONS, 2));
  add_player(script_engine("bo", ":"));
  assert_property(MATCH, "Players", "['bot:random', 'engine:run', 'engine:bo/run']");
}

static void test_a_retired_player_keeps_its_games_and_gets_no_more(void)
{
  GVariant *report;
  uint64_t before;

  start_slow_match(100000);
  UNTIL(played(MATCH) > 60);
  retire("bot:rogue");
  before = played(MATCH);
  report = finish_match(MATCH);
  assert_like(games_by_pairing(report), "100000 *");
  assert_like(show(entry(report, "standings")), "*'bot:rogue'*'retired': <true>*");
  g_assert_cmpuint(number(report, "played"), <, 100000 + before);
}

static void test_a_retired_engine_s_file_may_go(void)
{
  run_match(text(TWO_BOTS " | %s", script_engine("e", ":")), "gomoku", text(OPTIONS, 2));
  retire("engine:run");
  shell(0, "rm -r e");
  add_player(NEWCOMER);
  assert_text(games_by_pairing(finish_match(MATCH)), "2 2 2 2 2 0");
}

static void test_a_retired_build_comes_back_in_its_place(void)
{
  run_match(TWO_BOTS " | " NEWCOMER, "", text(OPTIONS, 2));
  retire("bot:greedy");
  call(MATCH, "Match.Extend", "4");
  assert_text(games_by_pairing(finish_match(MATCH)), "2 4 2");
  add_player("bot:greedy");
  assert_text(games_by_pairing(finish_match(MATCH)), "4 4 4");
}

static const struct Refusal {
  const char *name, *options, *method, *argument, *error;
} refusals[] = {
    {"the-same-build", "", "AddPlayer", "bot:greedy",
     "WrongState: That very build is in the match already*"},
    {"a-person", "", "AddPlayer", "ann", "InvalidArgs: 'ann' is a person*"},
    {"a-missing-bot", "", "AddPlayer", "bot:nobody", "BadBot: *"},
    {"an-sprt", "'sprt-elo1': <50>", "AddPlayer", NEWCOMER, "WrongState: Match 1 has an SPRT, *"},
    {"a-shard", "'seed': <1>, 'shard': <'1/2'>", "AddPlayer", NEWCOMER,
     "WrongState: Match 1 is a shard, *"},
    {"an-unknown-name", "", "RetirePlayer", "bot:x", "InvalidArgs: Match 1 has no player 'bot:x'"},
    {"the-last-opponent", "", "RetirePlayer", "bot:greedy",
     "WrongState: Without bot:greedy, nobody *"},
};

static void test_refusal(const void *data)
{
  const struct Refusal *row = data;

  run_match(TWO_BOTS, "", row->options);
  assert_refused(MATCH, text("Match.%s", row->method), text("'%s'", row->argument), row->error);
}

static void test_a_full_match_takes_nobody(void)
{
  call(new_match(many_bots(256), "", "'format': <'gauntlet'>"), "Match.Pause", "");
  assert_refused(MATCH, "Match.AddPlayer", "'bot:greedy'",
                 "LimitExceeded: A match may have at most 256*");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/entrants/a-late-entrant-plays-what-it-missed",
           test_a_late_entrant_plays_what_it_missed);
  add_test("/entrants/a-late-entrant-to-a-gauntlet-meets-the-first-alone",
           test_a_late_entrant_to_a_gauntlet_meets_the_first_alone);
  add_test("/entrants/a-running-match-takes-a-newcomer", test_a_running_match_takes_a_newcomer);
  add_test("/entrants/a-paused-match-stays-paused", test_a_paused_match_stays_paused);
  add_test("/entrants/an-amended-match-resumes-after-a-kill",
           test_an_amended_match_resumes_after_a_kill);
  add_test("/entrants/an-amended-match-is-extended-in-whole-pairs",
           test_an_amended_match_is_extended_in_whole_pairs);
  add_test("/entrants/a-match-without-end-lets-a-newcomer-catch-up",
           test_a_match_without_end_lets_a_newcomer_catch_up);
  add_test("/entrants/many-may-enter-at-once", test_many_may_enter_at_once);
  add_test("/entrants/clients-hear-of-a-newcomer-and-of-the-new-end",
           test_clients_hear_of_a_newcomer_and_of_the_new_end);
  add_test("/entrants/a-newcomer-that-cannot-start-changes-nothing",
           test_a_newcomer_that_cannot_start_changes_nothing);
  add_test("/entrants/a-namesake-is-named-by-what-differs",
           test_a_namesake_is_named_by_what_differs);
  add_test("/entrants/a-retired-player-keeps-its-games-and-gets-no-more",
           test_a_retired_player_keeps_its_games_and_gets_no_more);
  add_test("/entrants/a-retired-engine-s-file-may-go", test_a_retired_engine_s_file_may_go);
  add_test("/entrants/a-retired-build-comes-back-in-its-place",
           test_a_retired_build_comes_back_in_its_place);
  add_test("/entrants/a-full-match-takes-nobody", test_a_full_match_takes_nobody);
  for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++)
    add_case("/entrants/refuses", refusals[i].name, test_refusal, &refusals[i]);
  add_test("/entrants/the-same-program-in-another-folder-is-another-player",
           test_the_same_program_in_another_folder_is_another_player);
  return g_test_run();
}
