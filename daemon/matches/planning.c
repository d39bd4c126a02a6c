#include "matches/planning.h"

#include "matches/row.h"
#include "matches/schedules/tune.h"

struct OxoPlanning {
  uint64_t match;
  OxoPlan plan;

  /* For the main thread alone. */
  OxoPlannedFunc done; /* NULL once it is abandoned */
  void *data;
};

/* Before the first game a bot may yet be excluded, so a plan from then is not kept. */
static bool has_games_left(const GArray *encounters, const OxoMatchRow *match)
{
  const OxoEncounter *last;

  if (encounters->len == 0 || match->played == 0)
    return false;
  last = &g_array_index(encounters, OxoEncounter, encounters->len - 1);
  return last->after + last->games > match->played;
}

static bool plan_values(OxoPlan *plan, const OxoHistory *history, GError **error)
{
  g_auto(OxoTuneWalk) walk = {0};

  if (!oxo_tune_walk_init(&walk, history, error))
    return false;
  while (oxo_tune_walk_on(&walk))
    continue;
  for (unsigned place = 0; place < G_N_ELEMENTS(plan->values); place++)
    oxo_tune_walk_nudge(&walk, place, plan->values[place]);
  plan->parameters = g_array_ref(walk.parameters);
  return true;
}

static bool make_plan(OxoPlan *plan, const OxoMatchRow *match, const OxoOptions *options,
                      const GArray *pairings, GArray *encounters, GError **error)
{
  const OxoHistory history = {
      .match = match, .options = options, .pairings = pairings, .encounters = encounters};

  plan->is_stored = has_games_left(encounters, match);
  if (plan->is_stored) {
    plan->encounters = g_array_ref(encounters);
  } else {
    if (match->played == 0 || !oxo_format_of(options)->keeps_encounters)
      g_array_set_size(encounters, 0);
    plan->encounters = oxo_format_plan(&history);
    g_array_append_vals(encounters, plan->encounters->data, plan->encounters->len);
  }
  plan->total = oxo_format_count_games(match, options, pairings, encounters);
  return options->format != OXO_FORMAT_TUNE || plan_values(plan, &history, error);
}

static bool prepare(void *data, OxoStore *reader, GError **error)
{
  OxoPlanning *planning = data;
  g_autoptr(OxoMatchRow) match = NULL;
  g_autoptr(OxoOptions) options = NULL;
  g_autoptr(GArray) encounters = NULL;
  g_auto(OxoTally) tally;

  oxo_tally_init(&tally);
  if (!oxo_store_begin_snapshot(reader, error))
    return false;
  match = oxo_store_load_match(reader, planning->match, false, error);
  if (match == NULL)
    return false;
  options = oxo_match_read_options_briefly(reader, match->id, error);
  if (options == NULL)
    return false;
  encounters = oxo_store_load_encounters(reader, match, error);
  if (encounters == NULL)
    return false;
  if (!oxo_store_load_pairings(reader, match->id, 0, G_MAXINT, &tally, error))
    return false;

  return make_plan(&planning->plan, match, options, tally.pairings, encounters, error);
}

static void finish(void *data, const GError *error)
{
  g_autofree OxoPlanning *planning = data;

  if (planning->done != NULL)
    planning->done(error == NULL ? &planning->plan : NULL, error, planning->data);
  g_clear_pointer(&planning->plan.encounters, g_array_unref);
  g_clear_pointer(&planning->plan.parameters, g_array_unref);
}

OxoPlanning *oxo_planning_start(OxoWork *work, uint64_t match, OxoPlannedFunc done, void *data)
{
  static const OxoTaskClass class = {.prepare = prepare, .reads_store = true, .finish = finish};
  OxoPlanning *planning = g_new(OxoPlanning, 1);

  *planning = (OxoPlanning){.match = match, .done = done, .data = data};
  oxo_work_start(work, &class, planning, NULL);
  return planning;
}

void oxo_planning_abandon(OxoPlanning *planning)
{
  planning->done = NULL;
}
