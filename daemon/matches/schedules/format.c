#include "matches/schedules/format.h"

#include "base/error.h"
#include "matches/row.h"
#include "matches/schedules/tune.h"

const OxoFormatClass *oxo_format_of(const OxoOptions *options)
{
  static const OxoFormatClass *const classes[] = {
      [OXO_FORMAT_ROUND_ROBIN] = &oxo_round_robin,
      [OXO_FORMAT_GAUNTLET] = &oxo_gauntlet,
      [OXO_FORMAT_SWISS] = &oxo_swiss,
      [OXO_FORMAT_KNOCKOUT] = &oxo_knockout,
      [OXO_FORMAT_LEAGUE] = &oxo_league,
      [OXO_FORMAT_TUNE] = &oxo_tune,
  };

  return classes[options->format];
}

static bool check_keys_of_formats(const OxoOptions *options, GError **error)
{
  static const struct {
    const char *key;
    OxoMatchFormat format;
  } owners[] = {{"rounds", OXO_FORMAT_SWISS}, {"precision", OXO_FORMAT_LEAGUE},
                {"param", OXO_FORMAT_TUNE},   {"batch", OXO_FORMAT_TUNE},
                {"rate", OXO_FORMAT_TUNE},    {"openings-from", OXO_FORMAT_TUNE}};

  for (size_t i = 0; i < G_N_ELEMENTS(owners); i++)
    if (options->format != owners[i].format && oxo_options_has(options, owners[i].key))
      return OXO_THROW(error, INVALID_ARGS, "%s is only for the format %s, and this is %s",
                       owners[i].key, oxo_match_formats[owners[i].format],
                       oxo_match_formats[options->format]);
  return true;
}

bool oxo_format_check_options(const OxoOptions *options, GError **error)
{
  const OxoFormatClass *format = oxo_format_of(options);

  if (!check_keys_of_formats(options, error))
    return false;
  if (format->meet != NULL)
    return true;

  if (options->shard != NULL)
    return OXO_THROW(error, INVALID_ARGS,
                     "%s cannot be played in shards: who meets next depends on all the results so "
                     "far, and a shard has only its own",
                     format->noun);
  if (options->has_sprt || options->extended_from != NULL)
    return OXO_THROW(error, INVALID_ARGS, "%s takes no SPRT and no extended-from", format->noun);
  if (options->games == 0)
    return OXO_THROW(error, INVALID_ARGS, "%s needs each encounter to end, so games cannot be 0",
                     format->noun);
  if (format->list_ties == NULL && options->games % 2 != 0)
    return OXO_THROW(error, INVALID_ARGS, "%s plays whole pairs, so games must be even",
                     format->noun);
  return options->format != OXO_FORMAT_TUNE || oxo_tune_check_options(options, error);
}

bool oxo_format_is_planned(const OxoMatchRow *match, const OxoOptions *options)
{
  return oxo_format_of(options)->meet == NULL || match->amended;
}

bool oxo_format_has_opponents(const OxoMatchRow *match, const OxoOptions *options)
{
  const OxoFormatClass *format = oxo_format_of(options);

  for (unsigned first = 0; first < match->n_players; first++)
    for (unsigned second = first + 1; second < match->n_players; second++)
      if (oxo_match_row_is_active(match, first) && oxo_match_row_is_active(match, second) &&
          (format->meet == NULL || format->meet(first, second)))
        return true;
  return false;
}

static bool is_chosen(const OxoMatchRow *match, unsigned place, OxoPlayerChoice choice)
{
  return choice == OXO_ACTIVE_ONLY ? oxo_match_row_is_active(match, place)
                                   : !oxo_match_row_excludes(match, place);
}

GArray *oxo_format_pairings(const OxoMatchRow *match, const OxoOptions *options,
                            OxoPlayerChoice choice)
{
  const OxoFormatClass *format = oxo_format_of(options);
  GArray *pairings = g_array_new(FALSE, FALSE, sizeof(OxoSlot));

  for (unsigned x = 0; x < match->n_players; x++) {
    for (unsigned o = x + 1; o < match->n_players; o++) {
      OxoSlot pairing = {.x = (uint8_t) x, .o = (uint8_t) o};

      if (format->meet(x, o) && is_chosen(match, x, choice) && is_chosen(match, o, choice))
        g_array_append_val(pairings, pairing);
    }
  }
  return pairings;
}

uint64_t oxo_format_count_games(const OxoMatchRow *match, const OxoOptions *options,
                                const GArray *pairings, const GArray *encounters)
{
  g_autoptr(GArray) none = g_array_new(FALSE, FALSE, 1);
  const OxoHistory history = {.match = match,
                              .options = options,
                              .pairings = pairings != NULL ? pairings : none,
                              .encounters = encounters != NULL ? encounters : none};

  return oxo_format_of(options)->count_games(&history);
}

GArray *oxo_format_plan(const OxoHistory *history)
{
  GArray *plan = g_array_new(FALSE, FALSE, sizeof(OxoEncounter));
  uint64_t after = history->match->played;

  oxo_format_of(history->options)->plan(history, plan);
  for (unsigned i = 0; i < plan->len; i++) {
    OxoEncounter *encounter = &g_array_index(plan, OxoEncounter, i);

    encounter->number = history->encounters->len + i;
    encounter->after = after;
    after += encounter->games;
  }
  g_assert((plan->len == 0) == (after == history->match->played));
  return plan;
}

void oxo_plan_add(GArray *plan, OxoEncounter encounter)
{
  g_assert((encounter.games == 0) == oxo_encounter_is_bye(&encounter));
  g_array_append_val(plan, encounter);
}

GArray *oxo_history_active_places(const OxoHistory *history)
{
  GArray *places = g_array_new(FALSE, FALSE, sizeof(unsigned));

  for (unsigned place = 0; place < history->match->n_players; place++)
    if (oxo_match_row_is_active(history->match, place))
      g_array_append_val(places, place);
  return places;
}

OxoRatings *oxo_history_rate(const OxoHistory *history)
{
  bool retired[OXO_MAX_PLAYERS];

  g_assert(history->match->n_players <= OXO_MAX_PLAYERS);
  for (unsigned place = 0; place < history->match->n_players; place++)
    retired[place] = history->match->players[place].retired;
  return oxo_ratings_new(history->pairings, history->match->n_players, retired);
}
