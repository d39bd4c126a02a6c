/* Games between players whose true strengths are known, decided by dice. */
#pragma once

#include "store/matches.h"

#include <math.h>

typedef struct {
  GRand *dice;
  unsigned n_players;
  const double *strengths; /* in Elo, as are the next two */
  double first_move;
  double opening_bias; /* each pair's opening favours one side or the other by this much */
  double draws;        /* the share of games between equals */
  OxoPairing *table;   /* at first * n_players + second */
} Simulation;

static inline void simulation_start(Simulation *simulation, guint32 seed)
{
  simulation->dice = g_rand_new_with_seed(seed);
  simulation->table = g_new0(OxoPairing, (size_t) simulation->n_players * simulation->n_players);
}

static inline void simulation_clear(Simulation *simulation)
{
  g_clear_pointer(&simulation->dice, g_rand_free);
  g_clear_pointer(&simulation->table, g_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Simulation, simulation_clear)

static inline double expected_score(double lead)
{
  return 1 / (1 + pow(10, -lead / 400));
}

/* The half points of a player who has that lead. Draws leave its expected score as it is. */
static inline unsigned simulate_game(Simulation *simulation, double lead)
{
  double expected = expected_score(lead);
  double draw = simulation->draws * 2 * MIN(expected, 1 - expected);
  double roll = g_rand_double(simulation->dice);

  if (roll < draw)
    return OXO_DRAW;
  return roll < expected + draw / 2 ? OXO_WIN : OXO_LOSS;
}

static inline OxoPairing *simulated_pairing(const Simulation *simulation, unsigned one,
                                            unsigned other)
{
  OxoPairing *pairing =
      &simulation->table[MIN(one, other) * simulation->n_players + MAX(one, other)];

  pairing->first = MIN(one, other);
  pairing->second = MAX(one, other);
  return pairing;
}

static inline void simulate_single(Simulation *simulation, unsigned x, unsigned o)
{
  double lead = simulation->strengths[x] - simulation->strengths[o] + simulation->first_move;
  unsigned score = simulate_game(simulation, lead);

  oxo_pairing_add_game(simulated_pairing(simulation, x, o), x < o ? score : OXO_WIN - score, x < o);
}

static inline void simulate_pairs(Simulation *simulation, unsigned one, unsigned other,
                                  uint64_t n_pairs)
{
  OxoPairing *pairing = simulated_pairing(simulation, one, other);
  double lead = simulation->strengths[pairing->first] - simulation->strengths[pairing->second];

  for (uint64_t i = 0; i < n_pairs; i++) {
    double bias =
        g_rand_boolean(simulation->dice) ? simulation->opening_bias : -simulation->opening_bias;
    unsigned beginning = simulate_game(simulation, lead + simulation->first_move + bias);
    unsigned replying = simulate_game(simulation, lead - simulation->first_move - bias);

    oxo_pairing_add_game(pairing, beginning, true);
    oxo_pairing_add_game(pairing, replying, false);
    pairing->penta[beginning + replying]++;
  }
}

static inline void simulate_round_robin(Simulation *simulation, uint64_t n_pairs)
{
  for (unsigned first = 0; first < simulation->n_players; first++)
    for (unsigned second = first + 1; second < simulation->n_players; second++)
      simulate_pairs(simulation, first, second, n_pairs);
}

/* From the weakest up, at equal steps, around 0. */
static inline void spread_strengths(double *strengths, unsigned n_players, double spread)
{
  for (unsigned i = 0; i < n_players; i++)
    strengths[i] = spread * ((double) i / (n_players - 1) - 0.5);
}

/* Those that have played, as a tally has them. */
static inline GArray *simulated_pairings(const Simulation *simulation)
{
  GArray *pairings = g_array_new(FALSE, FALSE, sizeof(OxoPairing));

  for (unsigned i = 0; i < simulation->n_players * simulation->n_players; i++)
    if (oxo_pairing_games(&simulation->table[i]) > 0)
      g_array_append_val(pairings, simulation->table[i]);
  return pairings;
}
