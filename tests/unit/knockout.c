/* A knockout's bracket, and its tie-breaks. */
#include "../event.h"
#include "unit.h"

#define MOST_PLAYERS 64
#define MOST_PLANS (6 * 5) /* six rounds, each with four tie-breaks */

static const double equals[MOST_PLAYERS] = {0};

static Event *knockout_of(Simulation simulation, unsigned games)
{
  g_autofree char *options = g_strdup_printf("{'format': <'knockout'>, 'games': <%u>}", games);

  return event_new(simulation, options, simulation.n_players);
}

static GArray *ties_of(const Event *event)
{
  const OxoHistory history = event_history(event);

  return oxo_knockout.list_ties(&history);
}

/* Each player but one must have lost one tie, and played none after it. Returns that one. */
static unsigned check_bracket(const Event *event)
{
  g_autoptr(GArray) ties = ties_of(event);
  bool is_out[MOST_PLAYERS] = {false};
  unsigned n_out = 0;

  for (unsigned i = 0; i < ties->len; i++) {
    const OxoTie *tie = &g_array_index(ties, OxoTie, i);
    const OxoEncounter *games = &tie->games;

    g_assert_false(is_out[games->first] || is_out[games->second]);
    g_assert_cmpuint(tie->winner, ==, games->losses > games->wins ? games->second : games->first);
    if (oxo_encounter_is_bye(games)) {
      g_assert_cmpuint(games->round, ==, 1);
    } else {
      is_out[tie->winner == games->first ? games->second : games->first] = true;
      n_out++;
    }
  }
  g_assert_cmpuint(n_out, ==, event->match.n_players - 1);
  return g_array_index(ties, OxoTie, ties->len - 1).winner;
}

typedef struct {
  const char *name;
  double first_move, draws;
  unsigned games;
  bool top_seed_wins;
} Kind;

static const Kind kinds[] = {
    {"when-all-games-are-drawn", .draws = 1, .games = 2, .top_seed_wins = true},
    {"when-the-first-mover-always-wins", .first_move = 1e4, .games = 2, .top_seed_wins = true},
    {"when-the-second-mover-always-wins", .first_move = -1e4, .games = 4, .top_seed_wins = true},
    {"by-chance", .draws = 0.5, .games = 2},
    {"with-single-games", .draws = 0.5, .games = 1},
};

static void test_it_ends(const void *data)
{
  const Kind *row = data;

  for (unsigned n = 2; n <= MOST_PLAYERS && !g_test_failed(); n++) {
    g_autoptr(Event) event = knockout_of((Simulation){.n_players = n,
                                                      .strengths = equals,
                                                      .first_move = row->first_move,
                                                      .draws = row->draws},
                                         row->games);
    unsigned winner;

    g_assert_true(event_play_to_end(event, MOST_PLANS));
    winner = check_bracket(event);
    g_assert_cmpuint(
        event->match.played, ==,
        oxo_format_count_games(&event->match, event->options, NULL, event->encounters));
    if (row->top_seed_wins) {
      g_assert_cmpuint(winner, ==, 0);
      g_assert_cmpuint(event->match.played, ==, (n - 1) * (row->games + 8));
    }
  }
}

typedef struct {
  const char *name;
  unsigned n_players;
  const char *ties; /* of every round, if the higher seed always wins */
} Bracket;

static const Bracket brackets[] = {
    {"two", 2, "1-2"},
    {"five", 5, "1 4-5 3 2 1-4 2-3 1-2"},
    {"eight", 8, "1-8 4-5 3-6 2-7 1-4 2-3 1-2"},
};

static void test_bracket(const void *data)
{
  const Bracket *row = data;
  double strengths[MOST_PLAYERS];
  g_autoptr(Event) event =
      knockout_of((Simulation){.n_players = row->n_players, .strengths = strengths}, 2);
  g_autoptr(GString) text = g_string_new(NULL);

  spread_strengths(strengths, row->n_players, -1e5);
  event_play_to_end(event, MOST_PLANS);
  for (unsigned i = 0; i < event->encounters->len; i++) {
    const OxoEncounter *e = &g_array_index(event->encounters, OxoEncounter, i);

    g_string_append_printf(text, "%s%u", i > 0 ? " " : "", e->first + 1);
    if (!oxo_encounter_is_bye(e))
      g_string_append_printf(text, "-%u", e->second + 1);
  }
  g_assert_cmpstr(text->str, ==, row->ties);
}

static void test_each_tie_break_has_an_opening_of_its_own(void)
{
  static const uint64_t starts[] = {0, 4, 6, 8, 10};
  g_autoptr(Event) event =
      knockout_of((Simulation){.n_players = 2, .strengths = equals, .draws = 1}, 3);

  event_play_to_end(event, MOST_PLANS);
  g_assert_cmpuint(event->encounters->len, ==, G_N_ELEMENTS(starts));
  for (unsigned i = 0; i < MIN(event->encounters->len, G_N_ELEMENTS(starts)); i++)
    g_assert_cmpuint(g_array_index(event->encounters, OxoEncounter, i).start, ==, starts[i]);
}

int main(int argc, char **argv)
{
  unit_init(&argc, &argv);
  ADD_ROWS("/knockout/ends", kinds, test_it_ends);
  ADD_ROWS("/knockout/seeds", brackets, test_bracket);
  g_test_add_func("/knockout/each-tie-break-has-an-opening-of-its-own",
                  test_each_tie_break_has_an_opening_of_its_own);
  return g_test_run();
}
