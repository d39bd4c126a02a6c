/* A league plays where a game tells most, until each active rating is within `precision`.
 *
 * Players whom no game joins to the rest first meet a few of those. After that, a plan is made by
 * choosing one encounter after another, each time that which would do most for the error bars that
 * are still too long. That mostly sets a newcomer against its equals, and now and then sets older
 * players against each other, if it is their doubt that holds it back.
 *
 * A plan is made from ratings that its own games will correct. So it at most doubles a player's
 * games, and encounters grow only as their players become known.
 *
 * No number of games would measure a rift (statistics/ratings.h), so none is played across one, and
 * precision is judged within each tier. That is why a league always comes to rest. */
#include "matches/schedules/forecast.h"
#include "matches/schedules/format.h"

#define N_INTRODUCTIONS 3
#define REACH 12             /* how many ranks apart two players may be, to be considered */
#define MIN_ENCOUNTERS 96    /* that a plan has room for; it also has one for each player */
#define MIN_ALLOWANCE 16     /* games that a plan may give to any player */
#define PAIR_FOR_EVERY 192   /* games that the less known of two players has had */
#define MAX_PAIRS 50         /* in an encounter whose length the league chooses */
#define WORTHWHILE_SHARE 0.5 /* of the gain that the best encounter would have had */

typedef struct {
  const OxoHistory *history;
  const OxoRatings *ratings;
  GArray *ranking;                   /* the places of the active players who have games */
  uint64_t planned[OXO_MAX_PLAYERS]; /* each place's games in this plan */
} Planner;

static unsigned place_at(const GArray *places, unsigned index)
{
  return g_array_index(places, unsigned, index);
}

static OxoEncounter encounter_of(const Planner *planner, unsigned one, unsigned other)
{
  const OxoRating *players = planner->ratings->players;
  uint64_t pairs = MIN(players[one].games, players[other].games) / PAIR_FOR_EVERY;
  uint64_t games = 2 * CLAMP(pairs, 1, MAX_PAIRS);

  if (oxo_options_has(planner->history->options, "games"))
    games = planner->history->options->games;
  return (OxoEncounter){.first = MIN(one, other), .second = MAX(one, other), .games = games};
}

/* Sets each active player who is not in the first one's group against a few who are, from its best
 * to its worst. */
static void introduce_outsiders(const Planner *planner, GArray *plan)
{
  g_autoptr(GArray) active = oxo_history_active_places(planner->history);
  g_autoptr(GArray) insiders = g_array_new(FALSE, FALSE, sizeof(unsigned));
  const OxoFit *fit = planner->ratings->fit;
  unsigned host = place_at(planner->ranking->len > 0 ? planner->ranking : active, 0);
  unsigned n_met;

  g_array_append_val(insiders, host);
  for (unsigned i = 1; i < planner->ranking->len; i++)
    if (oxo_fit_group(fit, place_at(planner->ranking, i)) == oxo_fit_group(fit, host))
      g_array_append_vals(insiders, &g_array_index(planner->ranking, unsigned, i), 1);
  n_met = MIN(insiders->len, N_INTRODUCTIONS);

  for (unsigned i = 0; i < active->len; i++) {
    unsigned outsider = place_at(active, i);

    if (oxo_fit_group(fit, outsider) == oxo_fit_group(fit, host))
      continue;
    for (unsigned j = 0; j < n_met; j++) {
      unsigned insider = place_at(insiders, (2 * j + 1) * insiders->len / (2 * n_met));

      oxo_plan_add(plan, encounter_of(planner, outsider, insider));
    }
  }
}

static bool has_room(const Planner *planner, unsigned place)
{
  return planner->planned[place] < MAX(planner->ratings->players[place].games, MIN_ALLOWANCE);
}

/* False if the plan should end: no bar will be too long, or the games that would help must wait. */
static bool choose_encounter(const Planner *planner, const OxoForecast *forecast,
                             OxoEncounter *chosen)
{
  const OxoRating *players = planner->ratings->players;
  double best = 0, best_with_room = 0;

  for (unsigned i = 0; i < planner->ranking->len; i++) {
    for (unsigned j = i + 1; j < MIN(i + 1 + REACH, planner->ranking->len); j++) {
      unsigned one = place_at(planner->ranking, i), other = place_at(planner->ranking, j);
      OxoEncounter encounter;
      double gain;

      if (players[one].tier != players[other].tier)
        break;
      encounter = encounter_of(planner, one, other);
      gain = oxo_forecast_gain(forecast, one, other, encounter.games);
      best = MAX(best, gain);
      if (gain > best_with_room && has_room(planner, one) && has_room(planner, other)) {
        best_with_room = gain;
        *chosen = encounter;
      }
    }
  }
  return best_with_room > WORTHWHILE_SHARE * best;
}

static void choose_encounters(Planner *planner, GArray *plan)
{
  g_autoptr(OxoForecast) forecast =
      oxo_forecast_new(planner->ratings, planner->history->options->precision);
  OxoEncounter encounter = {0};

  while (plan->len < MAX(planner->ranking->len, MIN_ENCOUNTERS)) {
    if (!choose_encounter(planner, forecast, &encounter))
      break;
    oxo_plan_add(plan, encounter);
    oxo_forecast_add(forecast, encounter.first, encounter.second, encounter.games);
    planner->planned[encounter.first] += encounter.games;
    planner->planned[encounter.second] += encounter.games;
  }
}

static int compare_players(const void *a, const void *b)
{
  const OxoEncounter *one = a, *other = b;

  if (one->first != other->first)
    return one->first < other->first ? -1 : 1;
  return (one->second > other->second) - (one->second < other->second);
}

/* Encounters of the same players follow one another, so that bots are seldom started anew. Each
 * pair of the league has the next opening, since a few that all shared would sway the ratings. */
static void arrange(GArray *plan, uint64_t played)
{
  uint64_t start = played;

  g_array_sort(plan, compare_players);
  for (unsigned i = 0; i < plan->len; i++) {
    g_array_index(plan, OxoEncounter, i).start = start;
    start += g_array_index(plan, OxoEncounter, i).games;
  }
}

static void plan_next(const OxoHistory *history, GArray *plan)
{
  g_autoptr(OxoRatings) ratings = oxo_history_rate(history);
  g_autoptr(GArray) ranking = g_array_new(FALSE, FALSE, sizeof(unsigned));
  Planner planner = {.history = history, .ratings = ratings, .ranking = ranking};

  for (unsigned rank = 0; rank < ratings->n_players; rank++)
    if (ratings->players[ratings->order[rank]].tier != 0)
      g_array_append_val(ranking, ratings->order[rank]);

  introduce_outsiders(&planner, plan);
  if (plan->len == 0)
    choose_encounters(&planner, plan);
  arrange(plan, history->match->played);
}

static uint64_t count_games(G_GNUC_UNUSED const OxoHistory *history)
{
  return 0;
}

static void judge(G_GNUC_UNUSED const OxoHistory *history, const OxoRatings *ratings,
                  OxoMerit *merits)
{
  for (unsigned rank = 0; rank < ratings->n_players; rank++)
    merits[ratings->order[rank]] = (OxoMerit){.figures = {-(double) rank}};
}

const OxoFormatClass oxo_league = {
    .noun = "A league",
    .takes_newcomers = true,
    .plan = plan_next,
    .count_games = count_games,
    .judge = judge,
};
