#include "matches/schedules/schedule.h"

#include "base/error.h"
#include "matches/schedules/format.h"
#include "records/swap.h"

#define MAX_SHARDS 100000
#define NO_END (G_MAXINT64 - 1)

bool oxo_schedule_check_openings(const OxoRules *rules, const OxoOptions *options, GError **error)
{
  return oxo_openings_check(rules, options, error);
}

/* Reads "I/N". */
static bool parse_shard(const char *text, guint64 *index, guint64 *count)
{
  g_auto(GStrv) parts = g_strsplit(text, "/", 2);

  if (g_strv_length(parts) != 2)
    return false;
  if (!g_ascii_string_to_unsigned(parts[1], 10, 1, MAX_SHARDS, count, NULL))
    return false;
  return g_ascii_string_to_unsigned(parts[0], 10, 1, *count, index, NULL);
}

/* The games of the first `n` shards. Pairs that are left over go one each to the earliest. */
static uint64_t games_in_shards(uint64_t n, uint64_t n_shards, uint64_t pairs)
{
  return 2 * (pairs / n_shards * n + MIN(pairs % n_shards, n));
}

/* Narrows the schedule to one shard, which is a run of whole pairs. */
static bool take_shard(OxoSchedule *schedule, const OxoOptions *options, GError **error)
{
  uint64_t pairs = (schedule->total + 1) / 2, end;
  guint64 index, count;

  if (!parse_shard(options->shard, &index, &count))
    return OXO_THROW(error, INVALID_ARGS,
                     "shard must be I/N with I from 1 to N, such as 2/8, not '%s'", options->shard);
  if (options->has_sprt || options->exclude_bad_bots || count > pairs)
    return OXO_THROW(
        error, INVALID_ARGS,
        "A shard needs at least one pair of games to play, and no SPRT or exclude-bad-bots");
  end = games_in_shards(index, count, pairs);
  schedule->skipped = games_in_shards(index - 1, count, pairs);
  schedule->total = MIN(end, schedule->total) - schedule->skipped;
  g_assert(schedule->total > 0); /* 0 would mean no limit */
  return true;
}

static bool check_options(const OxoMatchRow *match, const OxoOptions *options, GError **error)
{
  if (!oxo_format_check_options(options, error))
    return false;
  if (!oxo_swap_check_options(options, &match->rules, error))
    return false;
  if (options->has_sprt && match->n_players != 2)
    return OXO_THROW(error, INVALID_ARGS, "An SPRT compares two bots, and there are %u",
                     match->n_players);
  if (options->random_plies >= oxo_rules_max_moves(&match->rules))
    return OXO_THROW(error, INVALID_ARGS,
                     "random-plies must leave a move to make: at most %u on this board",
                     oxo_rules_max_moves(&match->rules) - 1);
  return true;
}

static bool compute(OxoSchedule *schedule, const OxoMatchRow *match, const OxoOptions *options,
                    GError **error)
{
  g_autoptr(GArray) pairings = oxo_format_pairings(match, options, OXO_ACTIVE_ONLY);

  schedule->rota = oxo_rota_new(pairings, options, error);
  if (schedule->rota == NULL)
    return false;
  schedule->total = oxo_rota_total(schedule->rota);
  if (options->shard != NULL && !take_shard(schedule, options, error))
    return false;
  schedule->known = schedule->total != 0 ? schedule->total : NO_END;
  return true;
}

OxoSchedule *oxo_schedule_new(const OxoMatchRow *match, const OxoOptions *options, GError **error)
{
  g_autoptr(OxoSchedule) schedule = NULL;

  if (!check_options(match, options, error))
    return NULL;

  schedule = g_new(OxoSchedule, 1);
  *schedule = (OxoSchedule){.openings = oxo_openings_new(&match->rules, options, match->seed)};
  if (oxo_format_is_planned(match, options))
    schedule->known = match->played;
  else if (!compute(schedule, match, options, error))
    return NULL;
  return g_steal_pointer(&schedule);
}

void oxo_schedule_free(OxoSchedule *schedule)
{
  g_clear_pointer(&schedule->rota, oxo_rota_free);
  g_clear_pointer(&schedule->encounters, g_array_unref);
  oxo_openings_free(schedule->openings);
  g_free(schedule);
}

void oxo_schedule_extend(OxoSchedule *schedule, uint64_t games)
{
  g_assert(!oxo_schedule_is_planned(schedule) && schedule->skipped == 0);
  oxo_rota_extend(schedule->rota, games);
  schedule->total = oxo_rota_total(schedule->rota);
  schedule->known = schedule->total != 0 ? schedule->total : NO_END;
}

void oxo_schedule_follow(OxoSchedule *schedule, GArray *encounters)
{
  const OxoEncounter *last;

  g_assert(oxo_schedule_is_planned(schedule) && encounters->len > 0);
  last = &g_array_index(encounters, OxoEncounter, encounters->len - 1);
  g_clear_pointer(&schedule->encounters, g_array_unref);
  schedule->encounters = g_array_ref(encounters);
  schedule->known = last->after + last->games;
}

/* The first encounter that does not end before that game. */
const OxoEncounter *oxo_schedule_encounter(const OxoSchedule *schedule, uint64_t number)
{
  const OxoEncounter *encounters = &g_array_index(schedule->encounters, OxoEncounter, 0);
  unsigned low = 0, high = schedule->encounters->len - 1;

  while (low < high) {
    unsigned middle = (low + high) / 2;

    if (encounters[middle].after + encounters[middle].games < number)
      low = middle + 1;
    else
      high = middle;
  }
  g_assert(number > encounters[low].after && number <= schedule->known);
  return &encounters[low];
}

static uint64_t place_in_series(const OxoEncounter *encounter, uint64_t number)
{
  return encounter->start + (number - encounter->after - 1);
}

OxoSlot oxo_schedule_slot(const OxoSchedule *schedule, uint64_t number)
{
  const OxoEncounter *encounter;
  uint64_t place;
  OxoSlot slot;

  if (!oxo_schedule_is_planned(schedule))
    return oxo_rota_slot(schedule->rota, number);

  encounter = oxo_schedule_encounter(schedule, number);
  place = place_in_series(encounter, number);
  slot = (OxoSlot){
      .x = (uint8_t) encounter->first, .o = (uint8_t) encounter->second, .round = place / 2};
  return place % 2 == 0 ? slot : oxo_slot_swap_sides(slot);
}

OxoPart oxo_schedule_part(const OxoSchedule *schedule, uint64_t number)
{
  const OxoEncounter *encounter;

  if (!oxo_schedule_is_planned(schedule))
    return oxo_rota_part(schedule->rota, number);

  encounter = oxo_schedule_encounter(schedule, number);
  if (place_in_series(encounter, number) % 2 != 0)
    return number == encounter->after + 1 ? OXO_PART_SEQUEL : OXO_PART_IN_PAIR;
  return number == encounter->after + encounter->games ? OXO_PART_SINGLE : OXO_PART_IN_PAIR;
}

const OxoGame *oxo_schedule_opening(OxoSchedule *schedule, uint64_t round)
{
  return oxo_openings_get(schedule->openings, round);
}

bool oxo_schedule_opens_with(OxoSchedule *schedule, uint64_t round, const OxoMove *moves,
                             unsigned n_moves)
{
  const OxoGame *opening = oxo_schedule_opening(schedule, round);

  return oxo_game_n_moves(opening) == 0 ||
         (n_moves >= oxo_game_n_moves(opening) &&
          memcmp(moves, oxo_game_moves(opening), oxo_game_n_moves(opening) * sizeof *moves) == 0);
}

uint64_t oxo_schedule_opening_number(const OxoSchedule *schedule, uint64_t round)
{
  return oxo_openings_number(schedule->openings, round);
}

char *oxo_schedule_opening_text(OxoSchedule *schedule, uint64_t round)
{
  return oxo_openings_text(schedule->openings, round);
}
