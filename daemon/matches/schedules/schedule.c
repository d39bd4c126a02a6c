#include "matches/schedules/schedule.h"

#include "base/error.h"
#include "base/text.h"
#include "matches/row.h"

#define LEG_ROUNDS 10
#define MAX_SHARDS 100000

/* A pairing's games where there is no limit. Times the most pairings, it still fits. */
#define ENDLESS (UINT64_C(1) << 47)

GArray *oxo_schedule_pairings(const OxoMatchRow *match, const OxoOptions *options)
{
  GArray *pairings = g_array_new(FALSE, FALSE, sizeof(OxoSlot));
  unsigned firsts = options->format == OXO_FORMAT_GAUNTLET ? 1 : match->n_players;

  for (unsigned x = 0; x < firsts; x++) {
    for (unsigned o = x + 1; o < match->n_players; o++) {
      OxoSlot pairing = {.x = (uint8_t) x, .o = (uint8_t) o};

      if (!oxo_match_row_excludes(match, x) && !oxo_match_row_excludes(match, o))
        g_array_append_val(pairings, pairing);
    }
  }
  return pairings;
}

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
  if (options->has_sprt && match->n_players != 2)
    return OXO_THROW(error, INVALID_ARGS, "An SPRT compares two bots, and there are %u",
                     match->n_players);
  if (options->random_plies >= oxo_rules_max_moves(&match->rules))
    return OXO_THROW(error, INVALID_ARGS,
                     "random-plies must leave a move to make: at most %u on this board",
                     oxo_rules_max_moves(&match->rules) - 1);
  return true;
}

static uint64_t games_after_stage(const OxoSchedule *schedule, unsigned stage)
{
  return g_array_index(schedule->stages, uint64_t, stage);
}

void oxo_schedule_extend(OxoSchedule *schedule, uint64_t games)
{
  uint64_t end = games != 0 ? games : ENDLESS;

  g_array_append_val(schedule->stages, end);
  schedule->total = games * schedule->pairings->len;
}

static bool add_earlier_stages(OxoSchedule *schedule, const OxoOptions *options, GError **error)
{
  g_auto(GStrv) numbers = g_strsplit(options->extended_from, ",", -1);
  uint64_t most = options->games != 0 ? options->games - 1 : OXO_MAX_GAMES;
  guint64 games = 0;

  for (char **number = numbers; *number != NULL; number++) {
    if (games == most || !g_ascii_string_to_unsigned(*number, 10, games + 1, most, &games, NULL))
      return OXO_THROW(error, INVALID_ARGS,
                       "extended-from must be rising numbers below games, such as 30,60, not '%s'",
                       OXO_EXCERPT(options->extended_from));
    oxo_schedule_extend(schedule, games);
  }
  return true;
}

OxoSchedule *oxo_schedule_new(const OxoMatchRow *match, const OxoOptions *options, GError **error)
{
  g_autoptr(OxoSchedule) schedule = NULL;

  if (!check_options(match, options, error))
    return NULL;

  schedule = g_new(OxoSchedule, 1);
  *schedule = (OxoSchedule){.pairings = oxo_schedule_pairings(match, options),
                            .stages = g_array_new(FALSE, FALSE, sizeof(uint64_t)),
                            .openings = oxo_openings_new(&match->rules, options, match->seed)};
  if (options->extended_from != NULL && !add_earlier_stages(schedule, options, error))
    return NULL;
  oxo_schedule_extend(schedule, options->games);
  if (options->shard != NULL) {
    if (!take_shard(schedule, options, error))
      return NULL;
  }
  return g_steal_pointer(&schedule);
}

void oxo_schedule_free(OxoSchedule *schedule)
{
  g_array_unref(schedule->pairings);
  g_array_unref(schedule->stages);
  oxo_openings_free(schedule->openings);
  g_free(schedule);
}

static OxoSlot slot_of_pairing(const OxoSchedule *schedule, uint64_t pairing, uint64_t round)
{
  OxoSlot slot = g_array_index(schedule->pairings, OxoSlot, pairing);

  slot.round = round;
  return slot;
}

static OxoSlot swap_sides(OxoSlot slot)
{
  return (OxoSlot){.x = slot.o, .o = slot.x, .round = slot.round};
}

/* The pairs of one stage. Its sequels come before them, and its single games after. */
typedef struct {
  uint64_t first_round, end_round; /* the end is not one of them */
  uint64_t after, up_to;           /* the numbers of their games */
} Stage;

/* The first game of a pair. A stage's pairs are counted from 0. */
static OxoSlot slot_of_pair(const OxoSchedule *schedule, const Stage *stage, uint64_t pair)
{
  uint64_t leg_pairs = LEG_ROUNDS * (uint64_t) schedule->pairings->len;
  uint64_t first_round, within_leg, n_rounds;

  if (schedule->pairings->len == 1) /* spares the divisions */
    return slot_of_pairing(schedule, 0, stage->first_round + pair);

  first_round = stage->first_round + pair / leg_pairs * LEG_ROUNDS;
  within_leg = pair % leg_pairs;
  n_rounds = MIN(LEG_ROUNDS, stage->end_round - first_round); /* the last leg may be short */
  return slot_of_pairing(schedule, within_leg / n_rounds, first_round + within_leg % n_rounds);
}

static Stage stage_of(const OxoSchedule *schedule, uint64_t number)
{
  uint64_t n_pairings = schedule->pairings->len;
  unsigned index = schedule->stages->len - 1;
  Stage stage;

  while (index > 0 && number <= games_after_stage(schedule, index - 1) * n_pairings)
    index--;
  stage.first_round = index > 0 ? (games_after_stage(schedule, index - 1) + 1) / 2 : 0;
  stage.end_round = games_after_stage(schedule, index) / 2;
  stage.after = 2 * stage.first_round * n_pairings;
  stage.up_to = 2 * stage.end_round * n_pairings;
  return stage;
}

OxoPart oxo_schedule_part(const OxoSchedule *schedule, uint64_t number)
{
  Stage stage = stage_of(schedule, number);

  if (number <= stage.after)
    return OXO_PART_SEQUEL;
  return number > stage.up_to ? OXO_PART_SINGLE : OXO_PART_IN_PAIR;
}

OxoSlot oxo_schedule_slot(const OxoSchedule *schedule, uint64_t number)
{
  Stage stage = stage_of(schedule, number);
  OxoSlot first;

  if (number <= stage.after)
    return swap_sides(slot_of_pairing(schedule, number + schedule->pairings->len - stage.after - 1,
                                      stage.first_round - 1));
  if (number > stage.up_to)
    return slot_of_pairing(schedule, number - stage.up_to - 1, stage.end_round);

  first = slot_of_pair(schedule, &stage, (number - stage.after - 1) / 2);
  return number % 2 != 0 ? first : swap_sides(first);
}

bool oxo_schedule_needs_stage(const OxoMatchRow *match, const OxoOptions *options)
{
  g_autoptr(GArray) pairings = oxo_schedule_pairings(match, options);

  if (options->games % 2 != 0)
    return true;
  if (pairings->len == 1)
    return false;
  return options->extended_from != NULL || options->games % (2 * LEG_ROUNDS) != 0;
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
