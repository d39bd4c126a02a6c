/* How a Swiss is paired and ranked. */
#include "../event.h"
#include "matches/schedules/matching.h"
#include "unit.h"

#define MOST_PLAYERS 64

#define PRIME 2147483647

static const double equals[OXO_MAX_PLAYERS] = {0};

static Event *swiss_of(unsigned n_players, const double *strengths, unsigned rounds, unsigned games)
{
  g_autofree char *options =
      g_strdup_printf("{'format': <'swiss'>, 'rounds': <%u>, 'games': <%u>}", rounds, games);

  return event_new((Simulation){.n_players = n_players, .strengths = strengths, .draws = 0.2},
                   options, n_players);
}

static uint64_t power_of(uint64_t base, uint64_t exponent)
{
  uint64_t result = 1;

  for (; exponent > 0; exponent /= 2, base = base * base % PRIME)
    if (exponent % 2 != 0)
      result = result * base % PRIME;
  return result;
}

static unsigned rank_of(uint64_t matrix[][MOST_PLAYERS], unsigned n)
{
  bool is_used[MOST_PLAYERS] = {false};
  unsigned rank = 0;

  for (unsigned column = 0; column < n; column++) {
    unsigned pivot = 0;
    uint64_t inverse;

    while (pivot < n && (is_used[pivot] || matrix[pivot][column] == 0))
      pivot++;
    if (pivot == n)
      continue;
    is_used[pivot] = true;
    rank++;
    inverse = power_of(matrix[pivot][column], PRIME - 2);
    for (unsigned row = 0; row < n; row++) {
      uint64_t factor = is_used[row] ? 0 : PRIME - matrix[row][column] * inverse % PRIME;

      for (unsigned i = column; factor != 0 && i < n; i++)
        matrix[row][i] = (matrix[row][i] + factor * matrix[pivot][i]) % PRIME;
    }
  }
  return rank;
}

/* The most couples that can be made, found in quite another way than the product's: it is half the
 * rank of a random skew matrix that has a number for each two who may meet (Lovász). */
static unsigned count_couples(const bool *may_meet, unsigned n, unsigned left_out)
{
  g_autoptr(GRand) dice = g_rand_new_with_seed(n);
  uint64_t matrix[MOST_PLAYERS][MOST_PLAYERS] = {{0}};

  for (unsigned one = 0; one < n; one++) {
    for (unsigned other = 0; other < one; other++) {
      if (may_meet[one * n + other] && one != left_out && other != left_out) {
        matrix[one][other] = (uint64_t) g_rand_int_range(dice, 1, PRIME);
        matrix[other][one] = PRIME - matrix[one][other];
      }
    }
  }
  return rank_of(matrix, n) / 2;
}

static void test_a_matching_stays_as_large_as_it_can_be(void)
{
  g_autoptr(GRand) dice = g_rand_new_with_seed(1);

  for (unsigned trial = 0; trial < 3000 && !g_test_failed(); trial++) {
    unsigned n = 2 + trial % 30, out = trial % 97 % n;
    bool may_meet[MOST_PLAYERS * MOST_PLAYERS] = {false};
    OxoMatching matching;

    for (unsigned one = 0; one < n; one++)
      for (unsigned other = 0; other < one; other++)
        may_meet[one * n + other] = may_meet[other * n + one] = g_rand_double(dice) < 2.5 / n;
    oxo_matching_init(&matching, may_meet, n);
    g_assert_cmpuint(matching.n_couples, ==, count_couples(may_meet, n, OXO_NOBODY));
    oxo_matching_take_out(&matching, out);
    g_assert_cmpuint(matching.n_couples, ==, count_couples(may_meet, n, out));
  }
}

/* What a test remembers of the earlier rounds. */
typedef struct {
  unsigned n;
  bool are_strangers[MOST_PLAYERS * MOST_PLAYERS];
  bool had_bye[MOST_PLAYERS];
} Past;

static unsigned fewest_rematches(const Past *past)
{
  unsigned most = count_couples(past->are_strangers, past->n, OXO_NOBODY), best = 0;

  if (past->n % 2 == 0)
    return past->n / 2 - most;
  for (unsigned bye = 0; bye < past->n && best < most; bye++)
    if (!past->had_bye[bye])
      best = MAX(best, count_couples(past->are_strangers, past->n, bye));
  return past->n / 2 - best;
}

static void check_round(Past *past, const GArray *plan)
{
  unsigned wanted = fewest_rematches(past), n_rematches = 0, appearances[MOST_PLAYERS] = {0};

  for (unsigned i = 0; i < plan->len; i++) {
    const OxoEncounter *e = &g_array_index(plan, OxoEncounter, i);

    appearances[e->first]++;
    if (oxo_encounter_is_bye(e)) {
      g_assert_false(past->had_bye[e->first]);
      past->had_bye[e->first] = true;
      continue;
    }
    appearances[e->second]++;
    n_rematches += !past->are_strangers[e->first * past->n + e->second];
    past->are_strangers[e->first * past->n + e->second] = false;
    past->are_strangers[e->second * past->n + e->first] = false;
  }
  g_assert_cmpuint(n_rematches, ==, wanted);
  for (unsigned player = 0; player < past->n; player++)
    g_assert_cmpuint(appearances[player], ==, 1);
}

/* Each field plays as many rounds as a round robin has, the last of which are hard to pair. */
static void test_no_rematch_or_second_bye_that_can_be_avoided(void)
{
  for (unsigned n = 2; n <= MOST_PLAYERS && !g_test_failed(); n++) {
    unsigned rounds = n - 1 + n % 2;
    double strengths[MOST_PLAYERS];
    g_autoptr(Event) event = swiss_of(n, strengths, rounds, 1 + n % 3);
    Past past = {.n = n};

    spread_strengths(strengths, n, 600);
    for (unsigned i = 0; i < n * n; i++)
      past.are_strangers[i] = i / n != i % n;
    for (unsigned round = 0; round < rounds && !g_test_failed(); round++) {
      g_autoptr(GArray) plan = event_plan(event);

      check_round(&past, plan);
      event_play(event, plan);
    }
    g_assert_true(event_play_to_end(event, 0));
    g_assert_cmpuint(event->match.played, ==, n / 2 * rounds * (1 + n % 3));
  }
}

/* "ab cd e" for a round in which a begins against b, c against d, and e has the bye. */
static char *play_round(Event *event)
{
  g_autoptr(GArray) plan = event_plan(event);
  GString *text = g_string_new(NULL);

  for (unsigned i = 0; i < plan->len; i++) {
    const OxoEncounter *e = &g_array_index(plan, OxoEncounter, i);

    g_string_append_printf(text, "%s%c", i > 0 ? " " : "", 'a' + e->first);
    if (!oxo_encounter_is_bye(e))
      g_string_append_c(text, (char) ('a' + e->second));
  }
  event_play(event, plan);
  return g_string_free(text, FALSE);
}

#define assert_round(event, wanted)                                                                \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *round = play_round(event);                                                    \
                                                                                                   \
    g_assert_cmpstr(round, ==, wanted);                                                            \
  }                                                                                                \
  G_STMT_END

/* The earlier in the alphabet always wins. */
static const double ladder[] = {0, -1e4, -2e4, -3e4, -4e4, -5e4};

static void test_each_meets_the_highest_that_it_has_not_met(void)
{
  g_autoptr(Event) event = swiss_of(5, ladder, 3, 2);

  assert_round(event, "ab cd e");
  assert_round(event, "ac eb d");
  assert_round(event, "ae bd c");
}

static void test_a_forced_rematch_is_of_the_oldest_meeting(void)
{
  g_autoptr(Event) event = swiss_of(4, ladder, 5, 2);

  assert_round(event, "ab cd");
  assert_round(event, "ac bd");
  assert_round(event, "ad bc");
  assert_round(event, "ab cd");
  assert_round(event, "ac bd");
}

static void test_with_single_games_whoever_has_begun_fewer_begins(void)
{
  g_autoptr(Event) event = swiss_of(2, ladder, 3, 1);

  assert_round(event, "ab");
  assert_round(event, "ba");
  assert_round(event, "ab");
}

static void test_a_bye_is_a_won_encounter_and_buchholz_sums_the_opponents(void)
{
  static const double wanted[][2] = {{4, 4}, {2, 6}, {2, 6}, {2, 2}, {2, 2}};
  g_autoptr(Event) event = swiss_of(5, ladder, 2, 2);
  OxoHistory history;
  OxoMerit merits[5];

  event_play_to_end(event, 2);
  history = event_history(event);
  oxo_swiss.judge(&history, NULL, merits);
  for (unsigned i = 0; i < 5; i++) {
    g_assert_cmpfloat(merits[i].figures[0], ==, wanted[i][0]);
    g_assert_cmpfloat(merits[i].figures[1], ==, wanted[i][1]);
  }
}

static void test_the_largest_field_can_play_the_most_rounds(void)
{
  g_autoptr(Event) event = swiss_of(OXO_MAX_PLAYERS, equals, OXO_MAX_ROUNDS, 1);

  g_assert_true(event_play_to_end(event, OXO_MAX_ROUNDS));
  g_assert_cmpuint(event->pairings->len, ==, OXO_MAX_PLAYERS / 2 * OXO_MAX_ROUNDS);
}

int main(int argc, char **argv)
{
  unit_init(&argc, &argv);
  g_test_add_func("/swiss/a-matching-stays-as-large-as-it-can-be",
                  test_a_matching_stays_as_large_as_it_can_be);
  g_test_add_func("/swiss/no-rematch-or-second-bye-that-can-be-avoided",
                  test_no_rematch_or_second_bye_that_can_be_avoided);
  g_test_add_func("/swiss/each-meets-the-highest-that-it-has-not-met",
                  test_each_meets_the_highest_that_it_has_not_met);
  g_test_add_func("/swiss/a-forced-rematch-is-of-the-oldest-meeting",
                  test_a_forced_rematch_is_of_the_oldest_meeting);
  g_test_add_func("/swiss/with-single-games-whoever-has-begun-fewer-begins",
                  test_with_single_games_whoever_has_begun_fewer_begins);
  g_test_add_func("/swiss/a-bye-is-a-won-encounter-and-buchholz-sums-the-opponents",
                  test_a_bye_is_a_won_encounter_and_buchholz_sums_the_opponents);
  g_test_add_func("/swiss/the-largest-field-can-play-the-most-rounds",
                  test_the_largest_field_can_play_the_most_rounds);
  return g_test_run();
}
