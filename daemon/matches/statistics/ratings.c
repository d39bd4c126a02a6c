#include "matches/statistics/ratings.h"

#include <math.h>

/* A step is a rift once so many games have crossed it, if one more between the two players beside
 * it would tell so small a share of what a game can. That is a step of about 600 Elo. */
#define RIFT_GAMES 100
#define RIFT_INFORMATION (OXO_FIT_MOST_INFORMATION / 8)

typedef struct {
  const OxoRatings *ratings;
  unsigned *sizes; /* of the fit's groups */
} Sorting;

static int compare_players(const void *a, const void *b, void *data)
{
  const Sorting *sorting = data;
  const OxoFit *fit = sorting->ratings->fit;
  unsigned one = *(const unsigned *) a, other = *(const unsigned *) b;
  unsigned group = oxo_fit_group(fit, one), other_group = oxo_fit_group(fit, other);
  double lead = oxo_fit_strength(fit, one) - oxo_fit_strength(fit, other);

  if (sorting->sizes[group] != sorting->sizes[other_group])
    return sorting->sizes[group] > sorting->sizes[other_group] ? -1 : 1;
  if (group != other_group)
    return group < other_group ? -1 : 1;
  if (llround(lead * 1e6) != 0) /* less than that is only rounding */
    return lead > 0 ? -1 : 1;
  return one < other ? -1 : 1;
}

/* Sets the order, and numbers the groups. */
static void sort_players(OxoRatings *ratings)
{
  g_autofree unsigned *sizes = g_new0(unsigned, ratings->n_players);
  g_autofree unsigned *numbers = g_new0(unsigned, ratings->n_players);
  Sorting sorting = {.ratings = ratings, .sizes = sizes};

  for (unsigned i = 0; i < ratings->n_players; i++) {
    ratings->order[i] = i;
    sizes[oxo_fit_group(ratings->fit, i)]++;
  }
  if (ratings->n_players > 0)
    qsort_r(ratings->order, ratings->n_players, sizeof *ratings->order, compare_players, &sorting);

  for (unsigned i = 0; i < ratings->n_players; i++) {
    OxoRating *player = &ratings->players[ratings->order[i]];
    unsigned *number = &numbers[oxo_fit_group(ratings->fit, ratings->order[i])];

    if (player->games > 0 && *number == 0)
      *number = ++ratings->n_groups;
    player->group = *number;
  }
}

/* For each rank in the order: the games between players above it, and those from it down. */
static uint64_t *count_crossings(const OxoRatings *ratings, const GArray *pairings)
{
  g_autofree unsigned *ranks = g_new(unsigned, ratings->n_players);
  uint64_t *crossings = g_new0(uint64_t, ratings->n_players + 1);

  for (unsigned rank = 0; rank < ratings->n_players; rank++)
    ranks[ratings->order[rank]] = rank;

  /* Each pairing is added where its span begins and taken off where it ends, and then summed. */
  for (unsigned i = 0; i < pairings->len; i++) {
    const OxoPairing *pairing = &g_array_index(pairings, OxoPairing, i);

    crossings[MIN(ranks[pairing->first], ranks[pairing->second]) + 1] += oxo_pairing_games(pairing);
    crossings[MAX(ranks[pairing->first], ranks[pairing->second]) + 1] -= oxo_pairing_games(pairing);
  }
  for (unsigned rank = 1; rank < ratings->n_players; rank++)
    crossings[rank] += crossings[rank - 1];
  return crossings;
}

static void find_tiers(OxoRatings *ratings, const GArray *pairings, const bool *retired)
{
  g_autofree uint64_t *crossings = count_crossings(ratings, pairings);
  unsigned n_tiers = 0, above = 0;

  for (unsigned rank = 0; rank < ratings->n_players; rank++) {
    unsigned player = ratings->order[rank];
    bool is_new_group, is_past_rift;

    if (ratings->players[player].games == 0 || (retired != NULL && retired[player]))
      continue;
    is_new_group = n_tiers == 0 || ratings->players[player].group != ratings->players[above].group;
    is_past_rift = crossings[rank] >= RIFT_GAMES &&
                   oxo_fit_information(ratings->fit, above, player) < RIFT_INFORMATION;
    if (is_new_group || is_past_rift)
      n_tiers++;
    ratings->players[player].tier = n_tiers;
    above = player;
  }
}

static OxoRating *rating_at(const OxoRatings *ratings, const GArray *players, unsigned index)
{
  return &ratings->players[g_array_index(players, unsigned, index)];
}

/* Those of a group whose tier is from `lowest` to `highest`, the best first. */
static GArray *pick_players(const OxoRatings *ratings, unsigned group, unsigned lowest,
                            unsigned highest)
{
  GArray *picked = g_array_new(FALSE, FALSE, sizeof(unsigned));

  for (unsigned rank = 0; rank < ratings->n_players; rank++) {
    const OxoRating *player = &ratings->players[ratings->order[rank]];

    if (player->group == group && player->tier >= lowest && player->tier <= highest)
      g_array_append_val(picked, ratings->order[rank]);
  }
  return picked;
}

/* The players whose mean is the group's zero. A tier that has most of them has the middle one. */
static GArray *pick_zero(const OxoRatings *ratings, unsigned group)
{
  g_autoptr(GArray) active = pick_players(ratings, group, 1, G_MAXUINT);
  g_autoptr(GArray) middle = NULL;
  unsigned tier;

  if (active->len == 0)
    return pick_players(ratings, group, 0, 0);
  tier = rating_at(ratings, active, active->len / 2)->tier;
  middle = pick_players(ratings, group, tier, tier);
  return g_array_ref(2 * middle->len > active->len ? middle : active);
}

/* Rates a group, so that the mean of the players in `zero` has the rating `level`. */
static void measure_from(OxoRatings *ratings, unsigned group, const GArray *zero, double level)
{
  g_autoptr(GArray) players = pick_players(ratings, group, 0, G_MAXUINT);
  g_autofree double *errors = oxo_fit_errors(ratings->fit, players, zero);
  double mean = 0;

  for (unsigned i = 0; i < zero->len; i++)
    mean += oxo_fit_strength(ratings->fit, g_array_index(zero, unsigned, i)) / zero->len;
  for (unsigned i = 0; i < players->len; i++) {
    double strength = oxo_fit_strength(ratings->fit, g_array_index(players, unsigned, i));

    rating_at(ratings, players, i)->rating = level + (strength - mean);
    rating_at(ratings, players, i)->error = errors[i];
  }
}

double *oxo_ratings_tier_errors(const OxoRatings *ratings)
{
  double *of_players = g_new0(double, ratings->n_players);
  unsigned done = 0;

  for (unsigned rank = 0; rank < ratings->n_players; rank++) {
    const OxoRating *top = &ratings->players[ratings->order[rank]];
    g_autoptr(GArray) tier = NULL;
    g_autofree double *errors = NULL;

    if (top->tier <= done)
      continue;
    done = top->tier;
    tier = pick_players(ratings, top->group, top->tier, top->tier);
    errors = oxo_fit_errors(ratings->fit, tier, tier);
    for (unsigned i = 0; i < tier->len; i++)
      of_players[g_array_index(tier, unsigned, i)] = errors[i];
  }
  return of_players;
}

OxoRatings *oxo_ratings_new(const GArray *pairings, unsigned n_players, const bool *retired)
{
  OxoRatings *ratings = g_new(OxoRatings, 1);

  *ratings = (OxoRatings){.fit = oxo_fit_new(pairings, n_players),
                          .players = g_new(OxoRating, n_players),
                          .order = g_new(unsigned, n_players),
                          .n_players = n_players};
  for (unsigned i = 0; i < n_players; i++)
    ratings->players[i] = (OxoRating){.rating = NAN, .error = NAN};
  for (unsigned i = 0; i < pairings->len; i++) {
    const OxoPairing *pairing = &g_array_index(pairings, OxoPairing, i);

    ratings->players[pairing->first].games += oxo_pairing_games(pairing);
    ratings->players[pairing->second].games += oxo_pairing_games(pairing);
  }

  sort_players(ratings);
  find_tiers(ratings, pairings, retired);
  for (unsigned group = 1; group <= ratings->n_groups; group++) {
    g_autoptr(GArray) zero = pick_zero(ratings, group);

    measure_from(ratings, group, zero, 0);
  }
  return ratings;
}

void oxo_ratings_free(OxoRatings *ratings)
{
  oxo_fit_free(ratings->fit);
  g_free(ratings->players);
  g_free(ratings->order);
  g_free(ratings);
}

void oxo_ratings_anchor(OxoRatings *ratings, unsigned anchor, double rating)
{
  g_autoptr(GArray) zero = g_array_new(FALSE, FALSE, sizeof(unsigned));

  g_assert(ratings->players[anchor].games > 0);
  g_array_append_val(zero, anchor);
  measure_from(ratings, ratings->players[anchor].group, zero, rating);
}
