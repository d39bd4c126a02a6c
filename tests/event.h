/* A planned match whose games are simulated. */
#pragma once

#include "matches/schedules/format.h"
#include "simulation.h"

typedef struct {
  Simulation simulation; /* its players may be more than have entered the match so far */
  OxoMatchRow match;
  OxoPlayerRow players[OXO_MAX_PLAYERS];
  OxoOptions *options;
  GArray *encounters; /* all that have been played */
  GArray *pairings;
} Event;

/* `options` is in GVariant's text form, and must be good. All the simulation's players enter. */
static inline Event *event_new(Simulation simulation, const char *options, guint32 seed)
{
  g_autoptr(GVariant) given = g_variant_parse(G_VARIANT_TYPE_VARDICT, options, NULL, NULL, NULL);
  Event *event = g_new0(Event, 1);

  event->simulation = simulation;
  simulation_start(&event->simulation, seed);
  event->match = (OxoMatchRow){.players = event->players, .n_players = simulation.n_players};
  for (unsigned i = 0; i < simulation.n_players; i++)
    event->players[i].excluded = (char *) "";
  event->options = oxo_options_parse(given, OXO_FOR_MATCH, NULL);
  event->encounters = g_array_new(FALSE, FALSE, sizeof(OxoEncounter));
  event->pairings = simulated_pairings(&event->simulation);
  return event;
}

static inline void event_free(Event *event)
{
  simulation_clear(&event->simulation);
  oxo_options_unref(event->options);
  g_array_unref(event->encounters);
  g_array_unref(event->pairings);
  g_free(event);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Event, event_free)

/* It holds until more is played. */
static inline OxoHistory event_history(const Event *event)
{
  return (OxoHistory){.match = &event->match,
                      .options = event->options,
                      .pairings = event->pairings,
                      .encounters = event->encounters};
}

static inline GArray *event_plan(const Event *event)
{
  const OxoHistory history = event_history(event);

  return oxo_format_plan(&history);
}

static inline void event_play_encounter(Event *event, OxoEncounter encounter)
{
  Simulation *simulation = &event->simulation;
  OxoPairing *pairing = simulated_pairing(simulation, encounter.first, encounter.second);
  OxoPairing before = *pairing, after;

  simulate_pairs(simulation, encounter.first, encounter.second, encounter.games / 2);
  if (encounter.games % 2 != 0)
    simulate_single(simulation, encounter.first, encounter.second);
  after = *pairing;
  if (encounter.first > encounter.second) {
    before = oxo_pairing_reverse(&before);
    after = oxo_pairing_reverse(&after);
  }
  encounter.wins = after.wins - before.wins;
  encounter.losses = after.losses - before.losses;
  encounter.draws = after.draws - before.draws;
  g_array_append_val(event->encounters, encounter);
  event->match.played += encounter.games;
}

static inline void event_play(Event *event, const GArray *plan)
{
  for (unsigned i = 0; i < plan->len; i++)
    event_play_encounter(event, g_array_index(plan, OxoEncounter, i));
  g_array_unref(event->pairings);
  event->pairings = simulated_pairings(&event->simulation);
}

/* False if it has not ended after so many plans. */
static inline bool event_play_to_end(Event *event, unsigned most_plans)
{
  for (unsigned i = 0; i <= most_plans; i++) {
    g_autoptr(GArray) plan = event_plan(event);

    if (plan->len == 0)
      return true;
    event_play(event, plan);
  }
  return false;
}

static inline OxoRatings *event_rate(const Event *event)
{
  const OxoHistory history = event_history(event);

  return oxo_history_rate(&history);
}
