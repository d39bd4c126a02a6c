#include "matches/schedules/rota.h"

#include "base/error.h"
#include "base/text.h"

#define LEG_ROUNDS (OXO_LEG_GAMES / 2)

/* A pairing's games where there is no limit. Times the most pairings, it still fits. */
#define ENDLESS (UINT64_C(1) << 47)

struct OxoRota {
  GArray *pairings;
  GArray *stages; /* uint64_t: the games that each pairing has had by the end of each */
  uint64_t total;
};

static uint64_t games_after_stage(const OxoRota *rota, unsigned stage)
{
  return g_array_index(rota->stages, uint64_t, stage);
}

void oxo_rota_extend(OxoRota *rota, uint64_t games)
{
  uint64_t end = games != 0 ? games : ENDLESS;

  g_array_append_val(rota->stages, end);
  rota->total = games * rota->pairings->len;
}

static bool add_earlier_stages(OxoRota *rota, const OxoOptions *options, GError **error)
{
  g_auto(GStrv) numbers = g_strsplit(options->extended_from, ",", -1);
  uint64_t most = options->games != 0 ? options->games - 1 : OXO_MAX_GAMES;
  guint64 games = 0;

  for (char **number = numbers; *number != NULL; number++) {
    if (games == most || !g_ascii_string_to_unsigned(*number, 10, games + 1, most, &games, NULL))
      return OXO_THROW(error, INVALID_ARGS,
                       "extended-from must be rising numbers below games, such as 30,60, not '%s'",
                       OXO_EXCERPT(options->extended_from));
    oxo_rota_extend(rota, games);
  }
  return true;
}

OxoRota *oxo_rota_new(GArray *pairings, const OxoOptions *options, GError **error)
{
  g_autoptr(OxoRota) rota = g_new(OxoRota, 1);

  *rota = (OxoRota){.pairings = g_array_ref(pairings),
                    .stages = g_array_new(FALSE, FALSE, sizeof(uint64_t))};
  if (options->extended_from != NULL && !add_earlier_stages(rota, options, error))
    return NULL;
  oxo_rota_extend(rota, options->games);
  return g_steal_pointer(&rota);
}

void oxo_rota_free(OxoRota *rota)
{
  g_array_unref(rota->pairings);
  g_array_unref(rota->stages);
  g_free(rota);
}

uint64_t oxo_rota_total(const OxoRota *rota)
{
  return rota->total;
}

static OxoSlot slot_of_pairing(const OxoRota *rota, uint64_t pairing, uint64_t round)
{
  OxoSlot slot = g_array_index(rota->pairings, OxoSlot, pairing);

  slot.round = round;
  return slot;
}

/* The pairs of one stage. Its sequels come before them, and its single games after. */
typedef struct {
  uint64_t first_round, end_round; /* the end is not one of them */
  uint64_t after, up_to;           /* the numbers of their games */
} Stage;

/* The first game of a pair. A stage's pairs are counted from 0. */
static OxoSlot slot_of_pair(const OxoRota *rota, const Stage *stage, uint64_t pair)
{
  uint64_t leg_pairs = LEG_ROUNDS * (uint64_t) rota->pairings->len;
  uint64_t first_round, within_leg, n_rounds;

  if (rota->pairings->len == 1) /* spares the divisions */
    return slot_of_pairing(rota, 0, stage->first_round + pair);

  first_round = stage->first_round + pair / leg_pairs * LEG_ROUNDS;
  within_leg = pair % leg_pairs;
  n_rounds = MIN(LEG_ROUNDS, stage->end_round - first_round); /* the last leg may be short */
  return slot_of_pairing(rota, within_leg / n_rounds, first_round + within_leg % n_rounds);
}

static Stage stage_of(const OxoRota *rota, uint64_t number)
{
  uint64_t n_pairings = rota->pairings->len;
  unsigned index = rota->stages->len - 1;
  Stage stage;

  while (index > 0 && number <= games_after_stage(rota, index - 1) * n_pairings)
    index--;
  stage.first_round = index > 0 ? (games_after_stage(rota, index - 1) + 1) / 2 : 0;
  stage.end_round = games_after_stage(rota, index) / 2;
  stage.after = 2 * stage.first_round * n_pairings;
  stage.up_to = 2 * stage.end_round * n_pairings;
  return stage;
}

OxoPart oxo_rota_part(const OxoRota *rota, uint64_t number)
{
  Stage stage = stage_of(rota, number);

  if (number <= stage.after)
    return OXO_PART_SEQUEL;
  return number > stage.up_to ? OXO_PART_SINGLE : OXO_PART_IN_PAIR;
}

OxoSlot oxo_rota_slot(const OxoRota *rota, uint64_t number)
{
  Stage stage = stage_of(rota, number);
  OxoSlot first;

  if (number <= stage.after)
    return oxo_slot_swap_sides(slot_of_pairing(rota, number + rota->pairings->len - stage.after - 1,
                                               stage.first_round - 1));
  if (number > stage.up_to)
    return slot_of_pairing(rota, number - stage.up_to - 1, stage.end_round);

  first = slot_of_pair(rota, &stage, (number - stage.after - 1) / 2);
  return number % 2 != 0 ? first : oxo_slot_swap_sides(first);
}

bool oxo_rota_needs_stage(unsigned n_pairings, const OxoOptions *options)
{
  if (options->games % 2 != 0)
    return true;
  if (n_pairings == 1)
    return false;
  return options->extended_from != NULL || options->games % OXO_LEG_GAMES != 0;
}
