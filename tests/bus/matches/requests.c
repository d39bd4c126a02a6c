/* What the manager takes as a match, what it refuses, and how it lists them. */
#include "matches.h"

static void test_a_bot_has_one_name_however_it_is_spelt(void)
{
  const char *match = new_match(
      "bot:mcts,level=5,playouts=020 | bot:mcts,playouts=20 | bot:perfect,quickest=No", "", "");

  assert_property(
      match, "Players",
      "['bot:mcts,playouts=20', 'bot:mcts,playouts=20#2', 'bot:perfect,quickest=false']");
}

static void test_takes_256_bots(void)
{
  assert_field(run_match(many_bots(256), "", "'games': <2>, 'format': <'gauntlet'>"), "played",
               "510");
}

static void test_a_bad_request_makes_no_match(void)
{
  static const struct {
    const char *arguments, *error;
  } cases[] = {
      {"['bot:random'], '', {}", "InvalidArgs: A match needs at least two bots"},
      {"['bot:random', 'alice'], '', {}", "InvalidArgs: 'alice' is a person, *"},
      {"['bot:random', 'bot:nobody'], '', {'exclude-bad-bots': <true>}",
       "BadBot: There is no bot 'nobody': *"},
      {"['bot:random', 'bot:greedy'], '', {'openings': <['a1', 'a1 a1']>}",
       "CellTaken: Opening 2: Move 2: a1 *"},
      {"['bot:random', 'bot:greedy'], '', {'sprt-elo0': <5>}",
       "InvalidArgs: An SPRT needs sprt-elo0 below sprt-elo1*"},
      {"['bot:random', 'bot:greedy', 'bot:mcts'], '', {'sprt-elo1': <5>}",
       "InvalidArgs: An SPRT compares two bots, and there are 3"},
      {"['bot:random', 'bot:greedy'], '', {'shard': <'1/2'>}",
       "InvalidArgs: A shard needs a seed*"},
  };

  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_refused(ROOT, "Manager.NewMatch", cases[i].arguments, cases[i].error);
  assert_reply(ROOT, "Manager.ListMatches", "{}", "[]");
}

static void test_names_too_long_for_a_report_make_no_match(void)
{
  g_autoptr(GString) players = g_string_new(NULL);

  for (int i = 0; i < 99; i++)
    g_string_append_printf(players,
                           "%s{'name': <'bot:%08000d'>, 'spec': <'bot:random'>, 'hash': <'%064d'>}",
                           i > 0 ? ", " : "", i, 0);
  assert_refused(ROOT, "Manager.ImportMatch", text("[%s], '', {'seed': <1>}", players->str),
                 "LimitExceeded: *would not fit in a message: shorten them with @name");
  assert_reply(ROOT, "Manager.ListMatches", "{}", "[]");
}

/* Each match but the first differs from the filter in one way. */
static void test_the_list_filters_by_tag_state_and_player(void)
{
  GVariant *listed;

  run_match(TWO_BOTS, "", "'games': <2>, 'tag': <'t'>");
  run_match(TWO_BOTS, "", "'games': <2>, 'tag': <'other'>");
  run_match("bot:greedy | bot:greedy", "", "'games': <2>, 'tag': <'t'>");
  call(new_match(TWO_BOTS, "", "'games': <0>, 'tag': <'t'>"), "Match.Cancel", "");

  listed = call(ROOT, "Manager.ListMatches",
                "{'tag': <'t'>, 'state': <'finished'>, 'player': <'bot:random'>}");
  assert_length(listed, 1);
  assert_like(show(listed), "[{'id': <uint64 1>, *");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/match/a-bot-has-one-name-however-it-is-spelt",
           test_a_bot_has_one_name_however_it_is_spelt);
  add_test("/match/takes-256-bots", test_takes_256_bots);
  add_test("/match/a-bad-request-makes-no-match", test_a_bad_request_makes_no_match);
  add_test("/match/names-too-long-for-a-report-make-no-match",
           test_names_too_long_for_a_report_make_no_match);
  add_test("/match/the-list-filters-by-tag-state-and-player",
           test_the_list_filters_by_tag_state_and_player);
  return g_test_run();
}
