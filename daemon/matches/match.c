#include "matches/private.h"

#include "rules/error.h"

#define COMMIT_US (10 * G_TIME_SPAN_MILLISECOND)
#define MAX_ANNOUNCED 1000

void oxo_match_stop(OxoMatch *match)
{
  g_clear_handle_id(&match->timer, g_source_remove);
  g_clear_pointer(&match->lanes, oxo_lanes_free);
  g_clear_pointer(&match->ledger, oxo_ledger_free);
  g_clear_pointer(&match->schedule, oxo_schedule_free);
  g_clear_pointer(&match->trials, oxo_trials_free);
  g_clear_pointer(&match->lineup, oxo_lineup_free);
}

static void settle(OxoMatch *match, bool saved)
{
  OxoMatches *matches = match->matches;
  bool under_way = match->row->state <= OXO_MATCH_RUNNING;

  if (!under_way)
    oxo_match_stop(match);
  oxo_matches_hold(matches, match, under_way || !saved);
  oxo_matches_share_cores(matches);
  matches->observer.changed(match, matches->observer.data);
}

bool oxo_match_enter(OxoMatch *match, OxoMatchState state, const char *cause, GError **error)
{
  OxoMatchRow next = *match->row;

  next.state = state;
  next.error = (char *) cause;
  next.ended = oxo_match_state_is_final(state) ? g_get_real_time() : 0;
  if (!oxo_store_save_match(match->matches->store, &next, error))
    return false;
  next.error = g_strdup(cause);
  g_free(match->row->error);
  *match->row = next;
  settle(match, true);
  return true;
}

/* A change that nobody asked for, and so nobody can be refused. */
static void fall_into(OxoMatch *match, OxoMatchState state, const char *cause)
{
  g_autoptr(GError) error = NULL;

  if (*cause != '\0')
    g_message("Match %" G_GUINT64_FORMAT " is %s: %s", match->row->id, oxo_match_states[state],
              cause);
  if (oxo_match_enter(match, state, cause, &error))
    return;
  g_free(match->row->error);
  match->row->error = g_strdup(*cause != '\0' ? cause : error->message);
  match->row->state = OXO_MATCH_PAUSED;
  settle(match, false);
}

/* Afterwards the match may have finished, or be paused. */
static void commit(OxoMatch *match)
{
  const OxoMatchObserver *observer = &match->matches->observer;
  uint64_t sequence = oxo_store_counts(match->matches->store).results, played = match->row->played;
  g_autoptr(GError) error = NULL;

  g_clear_handle_id(&match->timer, g_source_remove);
  if (!oxo_ledger_commit(match->ledger, &error)) {
    fall_into(match, OXO_MATCH_PAUSED, error->message);
    return;
  }
  if (match->row->played > played) {
    match->committed = g_get_monotonic_time();
    observer->progressed(match, observer->data);
    if (match->announces) {
      oxo_lanes_throttle(match->lanes, true);
      observer->announce(match, sequence, observer->data);
    }
  }
  if (oxo_ledger_is_closed(match->ledger))
    fall_into(match, OXO_MATCH_FINISHED, "");
  else
    oxo_lanes_feed(match->lanes);
}

static gboolean on_commit_due(void *data)
{
  g_autoptr(OxoMatch) match = oxo_match_ref(data);

  match->timer = 0;
  commit(match);
  return G_SOURCE_REMOVE;
}

static void on_lanes(const char *trouble, void *data)
{
  g_autoptr(OxoMatch) match = oxo_match_ref(data);
  int64_t wait = match->committed + COMMIT_US - g_get_monotonic_time();

  if (trouble != NULL || wait <= 0 || oxo_ledger_is_full(match->ledger))
    commit(match);
  else if (match->timer == 0)
    match->timer = g_timeout_add((guint) (wait / 1000 + 1), on_commit_due, match);
  if (trouble != NULL && match->row->state == OXO_MATCH_RUNNING)
    fall_into(match, OXO_MATCH_PAUSED, trouble);
}

void oxo_match_announced(OxoMatch *match)
{
  if (match->lanes != NULL)
    oxo_lanes_throttle(match->lanes, false);
}

/* Excludes the bots that could not start, if that is allowed. False if the match cannot go on. */
static bool weed(OxoMatch *match)
{
  OxoMatchRow *row = match->row;

  for (unsigned i = 0; i < row->n_entrants; i++) {
    const GError *error = match->lineup->members[i].error;
    bool its_own = error != NULL && error->code != OXO_ERROR_FAILED && row->played == 0;

    if (error == NULL)
      continue;
    if (!its_own || !match->lineup->options->exclude_bad_bots) {
      g_autofree char *cause = g_strdup(error->message);

      fall_into(match, its_own ? OXO_MATCH_FAILED : OXO_MATCH_PAUSED, cause);
      return false;
    }
    g_free(row->entrants[i].excluded);
    row->entrants[i].excluded = g_strdup(error->message);
  }
  return true;
}

static void on_tried(void *data)
{
  g_autoptr(OxoMatch) match = oxo_match_ref(data);
  const OxoOptions *options = match->lineup->options;
  OxoMatchRow *row = match->row;
  g_autoptr(GError) error = NULL;

  g_clear_pointer(&match->trials, oxo_trials_free);
  if (!weed(match))
    return;
  if ((match->schedule = oxo_schedule_new(row, options, &error)) == NULL ||
      (match->ledger =
           oxo_ledger_new(match->matches->store, row, options, match->schedule, &error)) == NULL) {
    fall_into(match, OXO_MATCH_PAUSED, error->message);
    return;
  }
  if (match->schedule->pairings->len == 0) {
    fall_into(match, OXO_MATCH_FAILED,
              "Too few of the bots can start: the report says why each was excluded");
    return;
  }

  row->total = match->schedule->total;
  match->announces = oxo_options_has(options, "announce")
                         ? options->announce
                         : row->total > 0 && row->total <= MAX_ANNOUNCED;
  match->lanes = oxo_lanes_new(match->lineup, row, match->schedule, match->ledger, on_lanes, match);
  if (match->announces)
    oxo_lanes_throttle(match->lanes, false);
  fall_into(match, oxo_ledger_is_closed(match->ledger) ? OXO_MATCH_FINISHED : OXO_MATCH_RUNNING,
            "");
}

void oxo_match_start(OxoMatch *match, OxoLineup *lineup)
{
  match->lineup = lineup;
  match->trials = oxo_trials_new(lineup, on_tried, match);
  oxo_matches_hold(match->matches, match, true);
}

static bool check_state(const OxoMatch *match, bool right, const char *verb, GError **error)
{
  return right ||
         OXO_THROW(error, WRONG_STATE, "Match %" G_GUINT64_FORMAT " is %s, so it cannot be %s",
                   match->row->id, oxo_match_states[match->row->state], verb);
}

bool oxo_match_pause(OxoMatch *match, GError **error)
{
  if (!check_state(match, match->row->state <= OXO_MATCH_RUNNING, "paused", error))
    return false;
  if (match->lanes != NULL)
    commit(match);
  return match->row->state > OXO_MATCH_RUNNING ||
         oxo_match_enter(match, OXO_MATCH_PAUSED, "", error);
}

bool oxo_match_cancel(OxoMatch *match, GError **error)
{
  if (!check_state(match, !oxo_match_state_is_final(match->row->state), "cancelled", error))
    return false;
  if (match->lanes != NULL)
    commit(match);
  return oxo_match_state_is_final(match->row->state) ||
         oxo_match_enter(match, OXO_MATCH_CANCELLED, "", error);
}

OxoOptions *oxo_match_load_options(const OxoMatch *match, GError **error)
{
  g_autofree char *text = NULL;

  if (match->lineup != NULL)
    return oxo_options_ref(match->lineup->options);
  text = oxo_store_match_options(match->matches->store, match->row->id, error);
  return text != NULL ? oxo_options_read(text, error) : NULL;
}

typedef struct {
  OxoMatch *match;
  OxoResumeFunc done;
  void *data;
} Resuming;

static void on_resolved(OxoLineup *resolved, void *data)
{
  g_autoptr(OxoLineup) lineup = resolved;
  g_autofree Resuming *resuming = data;
  g_autoptr(OxoMatch) match = resuming->match;
  g_autoptr(GError) error = NULL;

  if (check_state(match, match->row->state == OXO_MATCH_PAUSED, "resumed", &error) &&
      oxo_lineup_check(lineup, &error) &&
      oxo_matches_check(match->matches, lineup->n_members, &error) &&
      oxo_match_enter(match, OXO_MATCH_STARTING, "", &error))
    oxo_match_start(match, g_steal_pointer(&lineup));
  resuming->done(error, resuming->data);
}

bool oxo_match_resume(OxoMatch *match, OxoResumeFunc done, void *data, GError **error)
{
  const OxoMatchRow *row = match->row;
  g_autofree const char **specs = g_new0(const char *, row->n_entrants + 1);
  g_autoptr(OxoOptions) options = NULL;
  OxoLineup *lineup;

  for (unsigned i = 0; i < row->n_entrants; i++)
    specs[i] = row->entrants[i].spec;
  if (!check_state(match, row->state == OXO_MATCH_PAUSED, "resumed", error) ||
      (options = oxo_match_load_options(match, error)) == NULL ||
      (lineup = oxo_lineup_new(specs, &row->rules, options, OXO_FOR_MATCH, error)) == NULL)
    return false;

  for (unsigned i = 0; i < row->n_entrants; i++) {
    lineup->members[i].name = g_strdup(row->entrants[i].name);
    lineup->members[i].hash = g_strdup(row->entrants[i].hash);
    lineup->members[i].bundled = row->entrants[i].bundled;
    lineup->members[i].absent = row->entrants[i].excluded[0] != '\0';
  }
  oxo_lineup_resolve(lineup, match->matches->catalogue, on_resolved,
                     g_memdup2(&(Resuming){oxo_match_ref(match), done, data}, sizeof(Resuming)));
  return true;
}
