/* The figures of a match's report, and the sequential test. docs/matches.md has the formulas. */
#include "matches.h"

#include <math.h>

#define SPRT "'seed': <1>, 'sprt-elo0': <0>, 'sprt-elo1': <20>"
#define N_PAIRS 50
#define N_PAIR_SCORES 5
#define Z_95 1.959964 /* standard errors on each side of a 95% interval */

#define assert_figure(dictionary, key, wanted)                                                     \
  g_assert_cmpfloat_with_epsilon(double_of(dictionary, key), wanted, 1e-3)

static void test_an_sprt_accepts_h1_for_a_stronger_bot(void)
{
  GVariant *report = run_match("bot:greedy | bot:random", "", SPRT ", 'concurrency': <1>");

  assert_field(entry(report, "sprt"), "verdict", "h1");
  assert_field(report, "total", "0");
  assert_field(report, "warnings", "[]");
}

static void test_an_sprt_accepts_h0_when_all_is_drawn(void)
{
  GVariant *report =
      run_match("bot:perfect | bot:perfect", "", SPRT ", 'sprt-model': <'logistic'>");

  assert_field(entry(report, "sprt"), "verdict", "h0");
  assert_lacks(item(entry(report, "pairs"), 0), "los");
}

static void test_an_sprt_stops_at_the_same_pair_at_any_concurrency(void)
{
  GVariant *one = run_match("bot:greedy | bot:random", "", SPRT ", 'concurrency': <1>");
  GVariant *many = run_match("bot:greedy | bot:random", "", SPRT ", 'concurrency': <4>");

  g_assert_cmpvariant(entry(one, "sprt"), entry(many, "sprt"));
}

static void test_an_sprt_s_bounds_follow_from_its_error_rates(void)
{
  GVariant *report = run_match(
      TWO_BOTS, "", "'games': <2>, 'sprt-elo1': <1>, 'sprt-alpha': <0.01>, 'sprt-beta': <0.2>");

  assert_figure(entry(report, "sprt"), "lower", -1.5994); /* ln(0.2 / 0.99) */
  assert_figure(entry(report, "sprt"), "upper", 4.3820);  /* ln(0.8 / 0.01) */
}

/* Either bot starts, on either of two cells. */
static void test_a_match_of_repeats_gets_a_warning(void)
{
  assert_field(run_match(TWO_BOTS, "1x2,k=2", ""), "warnings",
               "['Most games are repeats (about 4 of 100 differ), so the error bars mean little: "
               "use openings or random-plies']");
}

static double elo_of(double score)
{
  return -400 * log10(1 / score - 1);
}

static unsigned half_points(GVariant *game, const char *side)
{
  const char *winner = show(entry(game, "winner"));

  if (g_str_equal(winner, ""))
    return 1;
  return g_str_equal(winner, side) ? 2 : 0;
}

/* How the first bot's pairs of games scored, each from 0 to 1. */
typedef struct {
  unsigned penta[N_PAIR_SCORES];
  double mean, error;
} Sample;

static Sample sample_of(GVariant *games)
{
  Sample sample = {0};
  double variance = 0;

  assert_length(games, 2 * N_PAIRS);
  for (size_t i = 0; i < N_PAIRS; i++) {
    unsigned quarters =
        half_points(item(games, 2 * i), "X") + half_points(item(games, 2 * i + 1), "O");

    sample.penta[quarters]++;
    sample.mean += quarters / 4.0 / N_PAIRS;
  }
  for (unsigned quarters = 0; quarters < N_PAIR_SCORES; quarters++)
    variance += sample.penta[quarters] * pow(quarters / 4.0 - sample.mean, 2) / N_PAIRS;
  sample.error = sqrt(variance / N_PAIRS);
  return sample;
}

/* The SPRT is too fine to decide in 100 games. Their number is given as a decimal string. */
static void test_the_figures_follow_from_the_games(void)
{
  GVariant *report =
      run_match("bot:random | bot:random", "", "'games': <'100.0'>, 'seed': <2>, 'sprt-elo1': <1>");
  GVariant *pair = item(entry(report, "pairs"), 0);
  GVariant *best = item(entry(report, "standings"), 0);
  Sample sample = sample_of(call(ROOT, "Manager.ListGames", "{'match': <1>}"));
  const unsigned *penta = sample.penta;
  double mean = sample.mean, margin = Z_95 * sample.error;

  assert_field(pair, "penta",
               text("[%u, %u, %u, %u, %u]", penta[0], penta[1], penta[2], penta[3], penta[4]));
  assert_figure(pair, "elo", elo_of(mean));
  assert_figure(pair, "elo-error", (elo_of(mean + margin) - elo_of(mean - margin)) / 2);
  assert_figure(pair, "los", erfc((0.5 - mean) / sample.error / G_SQRT2) / 2);
  assert_figure(best, "score", fmax(mean, 1 - mean));
  assert_figure(best, "elo", fabs(elo_of(mean)));
}

/* Looks through the whole report. */
static void assert_no_undefined_figure(GVariant *report)
{
  static const char *const unwanted[] = {"nan", "inf", "'elo'"};

  for (size_t i = 0; i < G_N_ELEMENTS(unwanted); i++)
    if (strstr(show(report), unwanted[i]) != NULL)
      FAIL("wanted no %s in %s", unwanted[i], show(report));
}

static void test_a_bot_that_wins_every_game_has_no_elo(void)
{
  GVariant *report = run_match(text("bot:random | %s", rogue("do=resign")), "", "'games': <10>");

  assert_field(item(entry(report, "standings"), 0), "wins", "10");
  assert_no_undefined_figure(report);
}

static void test_a_match_with_no_games_has_no_elo(void)
{
  const char *match = new_match(text("bot:random | %s", rogue("do=loop")), "", "'move-time': <0>");
  GVariant *report;

  call(match, "Match.Cancel", "");
  report = finish_match(match);
  assert_field(report, "state", "cancelled");
  assert_field(report, "played", "0");
  assert_no_undefined_figure(report);
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/statistics/an-sprt-accepts-h1-for-a-stronger-bot",
           test_an_sprt_accepts_h1_for_a_stronger_bot);
  add_test("/statistics/an-sprt-accepts-h0-when-all-is-drawn",
           test_an_sprt_accepts_h0_when_all_is_drawn);
  add_test("/statistics/an-sprt-stops-at-the-same-pair-at-any-concurrency",
           test_an_sprt_stops_at_the_same_pair_at_any_concurrency);
  add_test("/statistics/an-sprt-s-bounds-follow-from-its-error-rates",
           test_an_sprt_s_bounds_follow_from_its_error_rates);
  add_test("/statistics/a-match-of-repeats-gets-a-warning", test_a_match_of_repeats_gets_a_warning);
  add_test("/statistics/the-figures-follow-from-the-games", test_the_figures_follow_from_the_games);
  add_test("/statistics/a-bot-that-wins-every-game-has-no-elo",
           test_a_bot_that_wins_every_game_has_no_elo);
  add_test("/statistics/a-match-with-no-games-has-no-elo", test_a_match_with_no_games_has_no_elo);
  return g_test_run();
}
