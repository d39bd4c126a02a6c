/* A match that is under way: from its preflight, through its commits, until it stops.
 *
 * A commit is a transaction, which costs far more than a quick game. So games are committed at most
 * once in COMMIT_US, and a timer sees to those that came too soon. Any commit can end the match or
 * pause it, which frees its dispatcher and its ledger.
 *
 * A match whose schedule is planned stays `running` between one plan and the next, with its runners
 * idle. */
#include "matches/private.h"

#include "base/error.h"
#include "matches/schedules/format.h"

#define COMMIT_US (10 * G_TIME_SPAN_MILLISECOND)
#define MAX_ANNOUNCED 1000 /* a match of more games announces them only if it is told to */

static bool is_running(const OxoMatch *match)
{
  return match->row->state == OXO_MATCH_RUNNING;
}

/* `sequence` is the store's last result before the commit. */
static void tell_of_progress(OxoMatch *match, uint64_t sequence)
{
  const OxoMatchObserver *observer = &match->matches->observer;

  observer->progressed(match, observer->data);
  if (match->announces) {
    oxo_dispatcher_throttle(match->dispatcher, true);
    observer->announce(match, sequence, observer->data);
  }
}

static bool save_plan(OxoMatch *match, const OxoPlan *plan, GError **error)
{
  OxoMatchRow next = *match->row;

  next.total = plan->total;
  return oxo_store_plan_encounters(match->matches->store, &next, plan->encounters, error);
}

/* Gives the two bots of a tune their values for its next step. */
static void retune(OxoMatch *match, const OxoPlan *plan)
{
  for (unsigned place = 0; place < G_N_ELEMENTS(plan->values); place++) {
    OxoPlayer *player = &match->lineup->players[place];
    g_autoptr(OxoBot) old = player->bot;
    g_auto(GStrv) options =
        oxo_parameters_lay_over(plan->parameters, plan->values[place], old->options);
    OxoBot model = *old;

    model.options = (const char **) options;
    model.is_tuned = true;
    player->bot = oxo_bot_new(&model, NULL);
  }
  oxo_dispatcher_renew_bots(match->dispatcher);
}

static void follow_plan(OxoMatch *match, const OxoPlan *plan)
{
  const OxoMatchObserver *observer = &match->matches->observer;

  oxo_schedule_follow(match->schedule, plan->encounters);
  if (plan->parameters != NULL)
    retune(match, plan);
  if (!plan->is_stored && match->row->total != plan->total) {
    match->row->total = plan->total;
    observer->changed(match, observer->data);
  }
  oxo_dispatcher_feed(match->dispatcher);
}

static void on_planned(const OxoPlan *plan, const GError *failure, void *data)
{
  g_autoptr(OxoMatch) match = oxo_match_ref(data);
  g_autoptr(GError) error = NULL;

  match->planning = NULL;
  if (plan == NULL) {
    oxo_match_fall_into(match, OXO_MATCH_PAUSED, failure->message);
  } else if (plan->encounters->len == 0) {
    match->row->total = match->row->played;
    oxo_match_fall_into(match, OXO_MATCH_FINISHED, "");
  } else if (!plan->is_stored && !save_plan(match, plan, &error)) {
    oxo_match_fall_into(match, OXO_MATCH_PAUSED, error->message);
  } else {
    follow_plan(match, plan);
  }
}

/* For when every game that its schedule knows has been committed. */
static void plan_more_or_finish(OxoMatch *match)
{
  if (!oxo_schedule_is_planned(match->schedule))
    oxo_match_fall_into(match, OXO_MATCH_FINISHED, "");
  else if (match->planning == NULL)
    match->planning = oxo_planning_start(match->matches->work, match->row->id, on_planned, match);
}

/* Afterwards the match may have finished, or be paused. */
static void commit(OxoMatch *match)
{
  uint64_t sequence = oxo_store_counts(match->matches->store).results;
  uint64_t played = match->row->played;
  g_autoptr(GError) error = NULL;

  g_assert(is_running(match));
  g_clear_handle_id(&match->commit_timer, g_source_remove);
  if (!oxo_ledger_commit(match->ledger, &error)) {
    oxo_match_fall_into(match, OXO_MATCH_PAUSED, error->message);
    return;
  }
  if (match->row->played > played) {
    match->committed = g_get_monotonic_time();
    tell_of_progress(match, sequence);
  }
  if (oxo_ledger_is_closed(match->ledger))
    plan_more_or_finish(match);
  else
    oxo_dispatcher_feed(match->dispatcher);
}

static gboolean on_commit_due(void *data)
{
  g_autoptr(OxoMatch) match = oxo_match_ref(data);

  match->commit_timer = 0;
  commit(match);
  return G_SOURCE_REMOVE;
}

static void commit_soon(OxoMatch *match)
{
  int64_t wait = match->committed + COMMIT_US - g_get_monotonic_time();

  if (wait <= 0 || oxo_ledger_is_full(match->ledger))
    commit(match);
  else if (match->commit_timer == 0)
    match->commit_timer =
        g_timeout_add((guint) (wait / G_TIME_SPAN_MILLISECOND + 1), on_commit_due, match);
}

static void on_played(const char *trouble, void *data)
{
  g_autoptr(OxoMatch) match = oxo_match_ref(data);

  if (trouble == NULL) {
    commit_soon(match);
    return;
  }
  commit(match);
  if (is_running(match))
    oxo_match_fall_into(match, OXO_MATCH_PAUSED, trouble);
}

static void on_warning(const char *warning, void *match)
{
  oxo_match_warn(match, warning);
}

void oxo_match_announced(OxoMatch *match)
{
  if (match->dispatcher != NULL)
    oxo_dispatcher_throttle(match->dispatcher, false);
}

/* Excludes the bots that could not start; or fails or pauses the match, and returns false.
 *
 * A bot is bad only if the fault is its own and no game has been played. To exclude it later would
 * change the schedule, and to fail would lose a match that may go on once the cause is mended. */
static bool exclude_bad_bots(OxoMatch *match)
{
  OxoMatchRow *row = match->row;

  for (unsigned i = 0; i < row->n_players; i++) {
    const GError *error = match->lineup->players[i].error;
    bool is_bad;

    if (error == NULL || !oxo_match_row_is_active(row, i))
      continue;
    is_bad = error->code != OXO_ERROR_FAILED && row->played == 0;
    if (!is_bad || !match->lineup->options->exclude_bad_bots) {
      g_autofree char *cause = g_strdup(error->message); /* the error goes with the lineup */

      oxo_match_fall_into(match, is_bad ? OXO_MATCH_FAILED : OXO_MATCH_PAUSED, cause);
      return false;
    }
    g_free(row->players[i].excluded);
    row->players[i].excluded = g_strdup(error->message);
  }
  return true;
}

static bool open_ledger(OxoMatch *match, GError **error)
{
  const OxoOptions *options = match->lineup->options;

  match->schedule = oxo_schedule_new(match->row, options, error);
  if (match->schedule == NULL)
    return false;
  match->ledger =
      oxo_ledger_new(match->matches->store, match->row, options, match->schedule, error);
  return match->ledger != NULL;
}

static bool should_announce(const OxoMatchRow *row, const OxoOptions *options)
{
  if (oxo_options_has(options, "announce"))
    return options->announce;
  return row->total > 0 && row->total <= MAX_ANNOUNCED;
}

/* Games start once the new state is saved, since that is when the cores are shared. */
static void begin_running(OxoMatch *match)
{
  const OxoDispatcherObserver observer = {.played = on_played, .warned = on_warning, .data = match};
  bool is_planned = oxo_schedule_is_planned(match->schedule);

  if (!is_planned)
    match->row->total = match->schedule->total;
  match->announces = should_announce(match->row, match->lineup->options);
  match->dispatcher =
      oxo_dispatcher_new(match->lineup, match->row, match->schedule, match->ledger, &observer);
  if (match->announces)
    oxo_dispatcher_throttle(match->dispatcher, false);
  if (is_planned || !oxo_ledger_is_closed(match->ledger))
    oxo_match_fall_into(match, OXO_MATCH_RUNNING, "");
  else
    oxo_match_fall_into(match, OXO_MATCH_FINISHED, "");
  if (is_planned && is_running(match))
    plan_more_or_finish(match);
}

static void on_preflight_done(void *data)
{
  g_autoptr(OxoMatch) match = oxo_match_ref(data);
  g_autoptr(GError) error = NULL;

  g_assert(match->row->state == OXO_MATCH_STARTING);
  g_clear_pointer(&match->preflight, oxo_preflight_free);
  if (!exclude_bad_bots(match))
    return;
  if (!open_ledger(match, &error)) {
    oxo_match_fall_into(match, OXO_MATCH_PAUSED, error->message);
    return;
  }
  if (!oxo_format_has_opponents(match->row, match->lineup->options)) {
    oxo_match_fall_into(match, OXO_MATCH_FAILED,
                        "Too few of the bots can start: the report says why each was excluded");
    return;
  }
  begin_running(match);
}

void oxo_match_start(OxoMatch *match, OxoLineup *lineup)
{
  g_assert(match->row->state == OXO_MATCH_STARTING);
  g_assert(match->lineup == NULL);
  g_assert(lineup->n_players == match->row->n_players);
  match->lineup = lineup;
  match->preflight = oxo_preflight_new(lineup, 0, on_preflight_done, match);
  oxo_match_hold(match);
}

void oxo_match_play_on(OxoMatch *match, uint64_t games)
{
  g_assert(is_running(match));
  if (!oxo_schedule_is_planned(match->schedule)) {
    oxo_schedule_extend(match->schedule, games);
  } else if (match->planning != NULL) { /* which may have read the old number */
    g_clear_pointer(&match->planning, oxo_planning_abandon);
    plan_more_or_finish(match);
  }

  if (!oxo_options_has(match->lineup->options, "announce"))
    match->announces = match->announces && should_announce(match->row, match->lineup->options);
  oxo_dispatcher_feed(match->dispatcher);
}

bool oxo_match_pause(OxoMatch *match, GError **error)
{
  if (!oxo_match_check_state(match, oxo_match_row_is_under_way(match->row), "paused", error))
    return false;
  if (is_running(match))
    commit(match);
  if (!oxo_match_row_is_under_way(match->row))
    return true;
  return oxo_match_enter(match, OXO_MATCH_PAUSED, "", error);
}

bool oxo_match_cancel(OxoMatch *match, GError **error)
{
  if (!oxo_match_check_state(match, !oxo_match_state_is_final(match->row->state), "cancelled",
                             error))
    return false;
  if (oxo_match_row_is_incomplete(match->row))
    return oxo_match_delete(match, error);
  if (is_running(match))
    commit(match);
  if (oxo_match_state_is_final(match->row->state))
    return true;
  return oxo_match_enter(match, OXO_MATCH_CANCELLED, "", error);
}
