#include "matches/private.h"

#include "base/error.h"
#include "matches/merge.h"

#define COMMIT_US (10 * G_TIME_SPAN_MILLISECOND)
#define MAX_ANNOUNCED 1000
#define MAX_WARNINGS 100

void oxo_match_stop(OxoMatch *match)
{
  g_clear_handle_id(&match->timer, g_source_remove);
  g_clear_pointer(&match->dispatcher, oxo_dispatcher_free);
  g_clear_pointer(&match->ledger, oxo_ledger_free);
  g_clear_pointer(&match->schedule, oxo_schedule_free);
  g_clear_pointer(&match->preflight, oxo_preflight_free);
  g_clear_pointer(&match->lineup, oxo_lineup_free);
}

static void settle(OxoMatch *match, bool saved)
{
  OxoMatchRegistry *matches = match->matches;
  bool under_way = match->row->state <= OXO_MATCH_RUNNING;

  if (!under_way)
    oxo_match_stop(match);
  oxo_match_registry_hold(matches, match, under_way || !saved);
  oxo_match_registry_share_cores(matches);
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

void oxo_match_fall_into(OxoMatch *match, OxoMatchState state, const char *cause)
{
  g_autoptr(GError) error = NULL;

  if (*cause != '\0')
    g_message("Match %" G_GUINT64_FORMAT " %s: %s", match->row->id, oxo_match_state_phrase(state),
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
    oxo_match_fall_into(match, OXO_MATCH_PAUSED, error->message);
    return;
  }
  if (match->row->played > played) {
    match->committed = g_get_monotonic_time();
    observer->progressed(match, observer->data);
    if (match->announces) {
      oxo_dispatcher_throttle(match->dispatcher, true);
      observer->announce(match, sequence, observer->data);
    }
  }
  if (oxo_ledger_is_closed(match->ledger))
    oxo_match_fall_into(match, OXO_MATCH_FINISHED, "");
  else
    oxo_dispatcher_feed(match->dispatcher);
}

static gboolean on_commit_due(void *data)
{
  g_autoptr(OxoMatch) match = oxo_match_ref(data);

  match->timer = 0;
  commit(match);
  return G_SOURCE_REMOVE;
}

static void on_played(const char *trouble, void *data)
{
  g_autoptr(OxoMatch) match = oxo_match_ref(data);
  int64_t wait = match->committed + COMMIT_US - g_get_monotonic_time();

  if (trouble != NULL || wait <= 0 || oxo_ledger_is_full(match->ledger))
    commit(match);
  else if (match->timer == 0)
    match->timer = g_timeout_add((guint) (wait / 1000 + 1), on_commit_due, match);
  if (trouble != NULL && match->row->state == OXO_MATCH_RUNNING)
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

/* Excludes the bots that could not start, if that is allowed. False if the match cannot go on. */
static bool weed(OxoMatch *match)
{
  OxoMatchRow *row = match->row;

  for (unsigned i = 0; i < row->n_players; i++) {
    const GError *error = match->lineup->players[i].error;
    bool its_own = error != NULL && error->code != OXO_ERROR_FAILED && row->played == 0;

    if (error == NULL)
      continue;
    if (!its_own || !match->lineup->options->exclude_bad_bots) {
      g_autofree char *cause = g_strdup(error->message);

      oxo_match_fall_into(match, its_own ? OXO_MATCH_FAILED : OXO_MATCH_PAUSED, cause);
      return false;
    }
    g_free(row->players[i].excluded);
    row->players[i].excluded = g_strdup(error->message);
  }
  return true;
}

static void on_tried(void *data)
{
  g_autoptr(OxoMatch) match = oxo_match_ref(data);
  const OxoOptions *options = match->lineup->options;
  OxoMatchRow *row = match->row;
  g_autoptr(GError) error = NULL;

  g_clear_pointer(&match->preflight, oxo_preflight_free);
  if (!weed(match))
    return;
  if ((match->schedule = oxo_schedule_new(row, options, &error)) == NULL ||
      (match->ledger =
           oxo_ledger_new(match->matches->store, row, options, match->schedule, &error)) == NULL) {
    oxo_match_fall_into(match, OXO_MATCH_PAUSED, error->message);
    return;
  }
  if (match->schedule->pairings->len == 0) {
    oxo_match_fall_into(match, OXO_MATCH_FAILED,
                        "Too few of the bots can start: the report says why each was excluded");
    return;
  }

  row->total = match->schedule->total;
  match->announces = oxo_options_has(options, "announce")
                         ? options->announce
                         : row->total > 0 && row->total <= MAX_ANNOUNCED;
  match->dispatcher = oxo_dispatcher_new(
      match->lineup, row, match->schedule, match->ledger,
      &(OxoDispatcherObserver){.played = on_played, .warned = on_warning, .data = match});
  if (match->announces)
    oxo_dispatcher_throttle(match->dispatcher, false);
  oxo_match_fall_into(
      match, oxo_ledger_is_closed(match->ledger) ? OXO_MATCH_FINISHED : OXO_MATCH_RUNNING, "");
}

void oxo_match_start(OxoMatch *match, OxoLineup *lineup)
{
  match->lineup = lineup;
  match->preflight = oxo_preflight_new(lineup, on_tried, match);
  oxo_match_registry_hold(match->matches, match, true);
}

bool oxo_match_check_state(const OxoMatch *match, bool right, const char *verb, GError **error)
{
  if (match->deleted)
    return OXO_THROW(error, UNKNOWN_OBJECT, "Match %" G_GUINT64_FORMAT " has been deleted",
                     match->row->id);
  if (match->merging)
    return OXO_THROW(error, WRONG_STATE,
                     "Match %" G_GUINT64_FORMAT
                     " is counting the games that were handed in, so it cannot be %s",
                     match->row->id, verb);
  if (!right)
    return OXO_THROW(error, WRONG_STATE, "Match %" G_GUINT64_FORMAT " %s, so it cannot be %s",
                     match->row->id, oxo_match_state_phrase(match->row->state), verb);
  return true;
}

bool oxo_match_pause(OxoMatch *match, GError **error)
{
  if (!oxo_match_check_state(match, match->row->state <= OXO_MATCH_RUNNING, "paused", error))
    return false;
  if (match->dispatcher != NULL)
    commit(match);
  return match->row->state > OXO_MATCH_RUNNING ||
         oxo_match_enter(match, OXO_MATCH_PAUSED, "", error);
}

bool oxo_match_cancel(OxoMatch *match, GError **error)
{
  if (!oxo_match_check_state(match, !oxo_match_state_is_final(match->row->state), "cancelled",
                             error))
    return false;
  if (oxo_merge_is_incomplete(match))
    return oxo_match_registry_delete(match->matches, match, error);
  if (match->dispatcher != NULL)
    commit(match);
  return oxo_match_state_is_final(match->row->state) ||
         oxo_match_enter(match, OXO_MATCH_CANCELLED, "", error);
}

void oxo_match_warn(OxoMatch *match, const char *warning)
{
  g_auto(GStrv) known = g_strsplit(match->row->warnings, "\n", -1);
  g_autofree char *line = g_strdelimit(g_strdup(warning), "\n", ' ');
  g_autofree char *before = NULL;
  g_autoptr(GError) error = NULL;

  if (g_strv_length(known) > MAX_WARNINGS || g_strv_contains((const char *const *) known, line))
    return;
  before = match->row->warnings;
  match->row->warnings = g_strconcat(before, line, "\n", NULL);
  if (!oxo_store_save_warnings(match->matches->store, match->row, &error))
    g_message("%s", error->message);
  match->matches->observer.warned(match, match->matches->observer.data);
}
