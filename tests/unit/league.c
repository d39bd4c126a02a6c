/* What a league chooses to play, and when it rests. */
#include "../event.h"
#include "unit.h"

#define MOST_PLAYERS 64
#define MOST_PLANS 200
#define LEAGUE "{'format': <'league'>, 'precision': <50>}"

static void test_it_rests_once_each_rating_is_within_the_precision(void)
{
  for (unsigned n = 2; n <= MOST_PLAYERS && !g_test_failed(); n += 1 + n / 4) {
    double strengths[MOST_PLAYERS];
    g_autoptr(Event) event =
        event_new((Simulation){.n_players = n, .strengths = strengths, .draws = 0.2}, LEAGUE, n);
    g_autoptr(OxoRatings) ratings = NULL;
    double widest = 0;

    spread_strengths(strengths, n, 60 * n);
    g_assert_true(event_play_to_end(event, MOST_PLANS));
    ratings = event_rate(event);
    for (unsigned i = 0; i < n; i++)
      widest = MAX(widest, ratings->players[i].error);
    g_assert_cmpfloat(widest, <=, 50);
    g_assert_cmpfloat(widest, >, 40);
  }
}

/* It chooses its games and its end by the results, which must not spoil its bars. */
static void test_its_bars_hold_the_truth(void)
{
  unsigned n_bars = 0, n_held = 0;
  double strengths[8];

  spread_strengths(strengths, 8, 900);
  for (guint32 seed = 1; seed <= 400; seed++) {
    g_autoptr(Event) event = event_new(
        (Simulation){.n_players = 8, .strengths = strengths, .first_move = 80}, LEAGUE, seed);
    g_autoptr(OxoRatings) ratings = NULL;

    event_play_to_end(event, MOST_PLANS);
    ratings = event_rate(event);
    for (unsigned i = 0; i < 8; i++, n_bars++)
      n_held += fabs(ratings->players[i].rating - strengths[i]) <= ratings->players[i].error;
  }
  g_test_message("%.1f%% of the bars hold the truth", 100.0 * n_held / n_bars);
  assert_near((double) n_held / n_bars, 0.95, 0.02);
}

typedef struct {
  const char *name;
  double strengths[4], first_move, draws;
} Field;

static const Field hopeless_fields[] = {
    {"one-always-wins", .strengths = {0, 50, 100, 1e4}},
    {"two-always-beat-the-other-two", .strengths = {0, 50, 1e4, 1e4}},
    {"each-always-beats-the-next", .strengths = {0, 1e4, 2e4, 3e4}},
    {"the-first-mover-always-wins", .first_move = 1e4},
    {"all-games-are-drawn", .draws = 1},
};

static void test_it_rests_even_so(const void *data)
{
  const Field *row = data;
  const Simulation simulation = {.n_players = 4,
                                 .strengths = row->strengths,
                                 .first_move = row->first_move,
                                 .draws = row->draws};
  g_autoptr(Event) event = event_new(simulation, LEAGUE, 1);

  g_assert_true(event_play_to_end(event, MOST_PLANS));
  g_test_message("after %" G_GUINT64_FORMAT " games", event->match.played);
  g_assert_cmpuint(event->match.played, <, 1500);
}

static void test_a_newcomer_mostly_meets_its_equals(void)
{
  double strengths[11];
  g_autoptr(Event) event =
      event_new((Simulation){.n_players = 11, .strengths = strengths}, LEAGUE, 1);
  uint64_t near = 0, far = 0;

  spread_strengths(strengths, 10, 1500);
  strengths[10] = 100;
  event->match.n_players = 10;
  event_play_to_end(event, MOST_PLANS);
  event->match.n_players = 11;
  event_play_to_end(event, MOST_PLANS);
  for (unsigned i = 0; i < 10; i++)
    *(fabs(strengths[i] - 100) < 250 ? &near : &far) +=
        oxo_pairing_games(simulated_pairing(&event->simulation, i, 10));
  g_assert_cmpuint(near, >, 3 * far);
}

static void test_a_retired_player_gets_no_games(void)
{
  static const double strengths[4] = {0};
  g_autoptr(Event) event =
      event_new((Simulation){.n_players = 4, .strengths = strengths}, LEAGUE, 1);
  g_autoptr(OxoRatings) ratings = NULL;
  uint64_t before;

  event_play_to_end(event, 1);
  ratings = event_rate(event);
  before = ratings->players[0].games;
  event->players[0].retired = true;
  g_assert_true(event_play_to_end(event, MOST_PLANS));
  oxo_ratings_free(ratings);
  ratings = event_rate(event);
  g_assert_cmpuint(ratings->players[0].games, ==, before);
}

static void test_games_sets_the_length_of_each_encounter(void)
{
  static const double strengths[3] = {0};
  g_autoptr(Event) event = event_new((Simulation){.n_players = 3, .strengths = strengths},
                                     "{'format': <'league'>, 'games': <6>}", 1);

  g_assert_true(event_play_to_end(event, MOST_PLANS));
  g_assert_cmpuint(event->match.played, ==, 6 * event->encounters->len);
}

int main(int argc, char **argv)
{
  unit_init(&argc, &argv);
  g_test_add_func("/league/it-rests-once-each-rating-is-within-the-precision",
                  test_it_rests_once_each_rating_is_within_the_precision);
  g_test_add_func("/league/its-bars-hold-the-truth", test_its_bars_hold_the_truth);
  g_test_add_func("/league/a-newcomer-mostly-meets-its-equals",
                  test_a_newcomer_mostly_meets_its_equals);
  g_test_add_func("/league/a-retired-player-gets-no-games", test_a_retired_player_gets_no_games);
  g_test_add_func("/league/games-sets-the-length-of-each-encounter",
                  test_games_sets_the_length_of_each_encounter);
  ADD_ROWS("/league/rests-when", hopeless_fields, test_it_rests_even_so);
  return g_test_run();
}
