/* Tunes, as a format of matches. plugins/racer.c is the engine. */
#include "matches.h"

#include <signal.h>

#define TUNE "'format': <'tune'>, 'seed': <3>, 'random-plies': <3>, 'move-time': <0>, "
#define BOTH "'param': <'stride=25:0:100 balance=0.8:0:1'>, "
#define TWO_MCTS "bot:mcts,playouts=4 | bot:mcts,playouts=4"
#define N_KILLS 4

static const char *racers(const char *options)
{
  const char *racer = text("engine:%s%s", built("tests/racer"), options);

  return text("%s | %s", racer, racer);
}

static void test_it_finds_an_engine_s_best_options(void)
{
  GVariant *values =
      entry(run_match(racers(""), "gomoku", TUNE BOTH "'games': <2000>"), "parameters");

  g_assert_cmpint(g_variant_get_int64(entry(values, "stride")), >=, 60);
  g_assert_cmpint(g_variant_get_int64(entry(values, "stride")), <=, 80);
  g_assert_cmpfloat(double_of(values, "balance"), >, 0.2);
  g_assert_cmpfloat(double_of(values, "balance"), <, 0.4);
}

static void test_it_gives_a_plugin_more_of_what_helps(void)
{
  GVariant *report =
      run_match(TWO_MCTS, "connect4", TUNE "'param': <'playouts=4:1:60'>, 'games': <200>");

  g_assert_cmpint(g_variant_get_int64(entry(entry(report, "parameters"), "playouts")), >, 15);
  assert_field(entry(report, "tuning"), "untuned", "bot:mcts,playouts=4");
}

static void assert_same_tune(const char *match, const char *other)
{
  GVariant *report = finish_match(match), *wanted = finish_match(other);

  assert_text(column(entry(entry(report, "tuning"), "paths"), "path"),
              column(entry(entry(wanted, "tuning"), "paths"), "path"));
  assert_text(moves_of(match), moves_of_all(other, (unsigned) number(wanted, "total")));
}

static void test_one_seed_gives_one_tune_at_any_concurrency(void)
{
  assert_same_tune(new_match(racers(""), "gomoku", TUNE BOTH "'games': <100>, 'concurrency': <1>"),
                   new_match(racers(""), "gomoku", TUNE BOTH "'games': <100>, 'concurrency': <5>"));
}

static void test_it_ends_as_if_it_had_not_been_killed(void)
{
  const char *bot = text("bot:%s,do=sleep,ms=1", built("tests/rogue.so"));
  const char *bots = text("%s | %s", bot, bot);
  const char *options = TUNE "'param': <'at=2:1:6'>, 'batch': <7>, 'games': <120>";
  const char *undisturbed = new_match(bots, "", options), *match;
  unsigned n_kills = 0;

  finish_match(undisturbed);
  match = new_match(bots, "", options);
  for (; n_kills < N_KILLS && !g_str_equal(property(match, "State"), "finished"); n_kills++) {
    UNTIL(played(match) >= 20 * (uint64_t) n_kills);
    rig_stop(SIGKILL);
    rig_start();
    if (!g_str_equal(property(match, "State"), "finished"))
      call(match, "Match.Resume", "");
  }
  g_assert_cmpuint(n_kills, >=, 2);
  assert_same_tune(match, undisturbed);
}

/* Each copy is started for the preflight, and then once by the one runner. */
static void test_an_engine_is_told_each_step_s_values_without_a_restart(void)
{
  run_match(racers(text(",@transcript=%s/talk", rig.folder)), "gomoku",
            TUNE BOTH "'games': <20>, 'batch': <2>, 'concurrency': <1>");
  assert_text(shell(0, "grep -c '< START' talk"), "4\n");
  assert_text(shell(0, "grep -c '< INFO balance' talk"), "10\n");
}

static void test_an_error_about_a_value_is_a_warning_and_no_reason_to_restart(void)
{
  GVariant *report = run_match(
      racers(text(",@transcript=%s/talk", rig.folder)), "gomoku",
      TUNE "'param': <'unknown=0.5:0:1'>, 'games': <12>, 'batch': <2>, 'concurrency': <1>");

  assert_text(shell(0, "grep -c '< START' talk"), "4\n");
  assert_like(field(report, "warnings"), "*answered 'ERROR what is that?' and played on*");
}

static void test_it_cannot_be_extended(void)
{
  run_match(TWO_MCTS, "", TUNE "'param': <'playouts=4:1:60'>, 'games': <4>");
  assert_refused(ROOT "/matches/1", "Match.Extend", "8", "WrongState: A tune cannot be extended*");
}

static void test_a_forfeit_names_the_values_that_led_to_it(void)
{
  run_match(racers(""), "gomoku", TUNE "'param': <'stride=12:11:13:2'>, 'games': <2>");
  assert_like(field(item(call(ROOT, "Manager.ListGames", "{'match': <1>}"), 0), "detail"),
              "engine:racer*: with stride=13, *exit*");
}

static void test_it_stays_off_the_scoreboard(void)
{
  run_match(TWO_MCTS, "", TUNE "'param': <'playouts=4:1:60'>, 'games': <4>");
  finish_game(new_game("bot:random", "bot:greedy", "", ""));
  assert_text(shell(0, "oxoctl scores 2>&1 | grep -o 'bot:[a-z]*' | sort | xargs"),
              "bot:greedy bot:random\n");
}

static void test_a_long_path_is_thinned_out(void)
{
  GVariant *report =
      run_match(TWO_MCTS, "", TUNE "'param': <'playouts=4:1:60'>, 'games': <202>, 'batch': <1>");
  GVariant *path = entry(item(entry(entry(report, "tuning"), "paths"), 0), "path");

  assert_length(path, 52);
  assert_like(show(item(path, 0)), "(*0, 4.0)");
  assert_like(show(item(path, 51)), "(*202, *)");
}

typedef struct {
  const char *name, *players, *options, *error;
} Refusal;

#define MCTS_TWICE "'bot:mcts', 'bot:mcts'"
#define PLAYOUTS "'format': <'tune'>, 'param': <'playouts=4:1:60'>"

static const Refusal refusals[] = {
    {"no-parameter", MCTS_TWICE, "'format': <'tune'>", "A tune needs param*"},
    {"two-bots", "'bot:mcts', 'bot:random'", PLAYOUTS, "A tune is between two copies of one bot*"},
    {"an-unknown-option", MCTS_TWICE, "'format': <'tune'>, 'param': <'x=1:0:2'>",
     "param 'x' is no option*playouts*"},
    {"a-rating", MCTS_TWICE, PLAYOUTS ", 'rated': <true>", "A tune is never rated*"},
    {"half-a-pair", MCTS_TWICE, PLAYOUTS ", 'games': <7>", "A tune plays whole pairs*"},
    {"an-sprt", MCTS_TWICE, PLAYOUTS ", 'sprt-elo1': <5>", "A tune takes no SPRT*"},
    {"too-many-steps", MCTS_TWICE, PLAYOUTS ", 'games': <80002>, 'batch': <2>",
     "batch must be at least 3*"},
    {"another-format", MCTS_TWICE, "'param': <'playouts'>", "param is only for the format tune*"},
};

static void test_is_refused(const void *data)
{
  const Refusal *row = data;

  assert_refused(ROOT, "Manager.NewMatch", text("[%s], '', {%s}", row->players, row->options),
                 text("InvalidArgs: %s", row->error));
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++)
    add_case("/tune/is-refused", refusals[i].name, test_is_refused, &refusals[i]);
  add_test("/tune/it-finds-an-engine-s-best-options", test_it_finds_an_engine_s_best_options);
  add_test("/tune/it-gives-a-plugin-more-of-what-helps", test_it_gives_a_plugin_more_of_what_helps);
  add_test("/tune/one-seed-gives-one-tune-at-any-concurrency",
           test_one_seed_gives_one_tune_at_any_concurrency);
  add_test("/tune/it-ends-as-if-it-had-not-been-killed", test_it_ends_as_if_it_had_not_been_killed);
  add_test("/tune/an-engine-is-told-each-step-s-values-without-a-restart",
           test_an_engine_is_told_each_step_s_values_without_a_restart);
  add_test("/tune/a-forfeit-names-the-values-that-led-to-it",
           test_a_forfeit_names_the_values_that_led_to_it);
  add_test("/tune/it-stays-off-the-scoreboard", test_it_stays_off_the_scoreboard);
  add_test("/tune/a-long-path-is-thinned-out", test_a_long_path_is_thinned_out);
  add_test("/tune/an-error-about-a-value-is-a-warning-and-no-reason-to-restart",
           test_an_error_about_a_value_is_a_warning_and_no_reason_to_restart);
  add_test("/tune/it-cannot-be-extended", test_it_cannot_be_extended);
  return g_test_run();
}
