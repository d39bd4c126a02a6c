#include "matches/schedules/catch-up.h"

#include "matches/schedules/rota.h"

#define MAX_ENCOUNTERS 512 /* in one plan, which the main thread has to store */
#define MAX_LEG 10000

/* The games that each pairing has had, at first * n_players + second. */
static uint64_t *count_games_had(const OxoHistory *history)
{
  size_t n_players = history->match->n_players;
  uint64_t *had = g_new0(uint64_t, (n_players * n_players));

  for (unsigned i = 0; i < history->pairings->len; i++) {
    const OxoPairing *pairing = &g_array_index(history->pairings, OxoPairing, i);

    had[pairing->first * n_players + pairing->second] = oxo_pairing_games(pairing);
  }
  return had;
}

/* An encounter of no games for each pairing, which starts where that has got to. */
static GArray *list_positions(const OxoHistory *history)
{
  g_autoptr(GArray) slots = oxo_format_pairings(history->match, history->options, OXO_ACTIVE_ONLY);
  g_autofree uint64_t *had = count_games_had(history);
  GArray *positions = g_array_sized_new(FALSE, FALSE, sizeof(OxoEncounter), slots->len);

  for (unsigned i = 0; i < slots->len; i++) {
    const OxoSlot *slot = &g_array_index(slots, OxoSlot, i);
    const OxoEncounter position = {.first = slot->x,
                                   .second = slot->o,
                                   .start = had[slot->x * history->match->n_players + slot->o]};

    g_array_append_val(positions, position);
  }
  return positions;
}

/* The games that all are to have had next. Cores are idle between two plans, so the steps grow. */
static uint64_t next_level(const GArray *positions, uint64_t games)
{
  uint64_t least = G_MAXINT64, level;

  for (unsigned i = 0; i < positions->len; i++)
    least = MIN(least, g_array_index(positions, OxoEncounter, i).start);
  level = (least + CLAMP(least / 4, OXO_LEG_GAMES, MAX_LEG)) / 2 * 2;
  return games != 0 ? MIN(level, games) : level;
}

void oxo_catch_up_plan(const OxoHistory *history, GArray *plan)
{
  g_autoptr(GArray) positions = list_positions(history);
  uint64_t level = next_level(positions, history->options->games);

  for (unsigned i = 0; i < positions->len && plan->len < MAX_ENCOUNTERS; i++) {
    OxoEncounter encounter = g_array_index(positions, OxoEncounter, i);

    if (encounter.start >= level)
      continue;
    encounter.games = level - encounter.start;
    oxo_plan_add(plan, encounter);
  }
}

uint64_t oxo_catch_up_count_games(const OxoHistory *history)
{
  g_autoptr(GArray) positions = list_positions(history);
  uint64_t games = history->options->games, total = 0;

  if (games == 0)
    return 0;
  for (unsigned i = 0; i < history->pairings->len; i++)
    total += oxo_pairing_games(&g_array_index(history->pairings, OxoPairing, i));
  for (unsigned i = 0; i < positions->len; i++)
    total += games - MIN(g_array_index(positions, OxoEncounter, i).start, games);
  return total;
}
