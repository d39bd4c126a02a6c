/* A match has one of six states. The first two are "under way", and the last three are final.
 *
 *   starting   Its preflight is starting each bot once. A new match begins here.
 *     → running    when the preflight is over, and two players who meet are left;
 *     → finished   instead, if it was resumed with no games left to play;
 *     → failed     if before any game a bot cannot start and may not be left out, or too few can;
 *     → paused     if a bot cannot start later or through no fault of its own, or the store fails.
 *   running    Its dispatcher has runners play, and its ledger commits the games.
 *     → finished   when no game is left to play, or the SPRT has its verdict;
 *     → starting   when a player enters or retires (amend.c);
 *     → paused     if a commit fails, or the dispatcher gives up.
 *   paused     It has no runners. A merge begins here, and stays while its games are counted.
 *     → starting   by Resume, once its bots are found again (resume.c);
 *     → finished   when the last game that was handed in is counted (merge.c).
 *   finished   It has played all its games, or its SPRT has a verdict.
 *     → starting   by Extend or AddPlayer, once its bots are found again (extend.c, amend.c).
 *   cancelled, failed   It can only be read or deleted.
 *
 * Besides those, Pause pauses a match that is under way, as does a restart of the daemon. Cancel
 * cancels any that is not final. The transitions out of starting and running are in play.c.
 *
 * A new state is saved before anyone hears of it. If the store cannot take it, a call is refused.
 * What happens by itself cannot be refused, so the match is then paused in memory alone.
 *
 * A match is in memory only while it has references. The registry holds one for as long as the
 * store could not give the match back: while it is under way, or its state is not saved. */
#include "matches/private.h"

#include "base/error.h"
#include "matches/core-shares.h"

#define MAX_WARNINGS 100

OxoMatch *oxo_match_new(OxoMatchRegistry *matches, OxoMatchRow *row)
{
  OxoMatch *match = g_new(OxoMatch, 1);

  *match = (OxoMatch){.matches = matches, .refs = 1, .row = row};
  g_hash_table_insert(matches->by_id, &row->id, match);
  return match;
}

OxoMatch *oxo_match_ref(OxoMatch *match)
{
  g_assert(match->refs > 0);
  match->refs++;
  return match;
}

void oxo_match_unref(OxoMatch *match)
{
  g_assert(match->refs > 0);
  match->refs--;
  if (match->refs > 0)
    return;
  oxo_match_stop(match);
  g_hash_table_remove(match->matches->by_id, &match->row->id);
  oxo_match_row_free(match->row);
  g_free(match);
}

void oxo_match_hold(OxoMatch *match)
{
  GPtrArray *held = match->matches->held;

  if (!g_ptr_array_find(held, match, NULL))
    g_ptr_array_add(held, oxo_match_ref(match));
}

/* Each part borrows from those that are freed after it. */
void oxo_match_stop(OxoMatch *match)
{
  g_clear_handle_id(&match->commit_timer, g_source_remove);
  g_clear_pointer(&match->planning, oxo_planning_abandon);
  g_clear_pointer(&match->dispatcher, oxo_dispatcher_free);
  g_clear_pointer(&match->ledger, oxo_ledger_free);
  g_clear_pointer(&match->schedule, oxo_schedule_free);
  g_clear_pointer(&match->preflight, oxo_preflight_free);
  g_clear_pointer(&match->lineup, oxo_lineup_free);
}

static void share_cores(const GPtrArray *held)
{
  g_autoptr(GPtrArray) dispatchers = g_ptr_array_sized_new(held->len);

  for (unsigned i = 0; i < held->len; i++) {
    const OxoMatch *match = held->pdata[i];

    if (match->dispatcher != NULL)
      g_ptr_array_add(dispatchers, match->dispatcher);
  }
  oxo_core_shares_deal(dispatchers);
}

static void act_on_new_state(OxoMatch *match, bool is_saved)
{
  OxoMatchRegistry *matches = match->matches;
  bool is_under_way = oxo_match_row_is_under_way(match->row);

  if (!is_under_way)
    oxo_match_stop(match);
  g_assert((match->row->state == OXO_MATCH_RUNNING) == (match->dispatcher != NULL));
  if (is_under_way || !is_saved)
    oxo_match_hold(match);
  else
    g_ptr_array_remove(matches->held, match);
  share_cores(matches->held);
  matches->observer.changed(match, matches->observer.data);
}

bool oxo_match_enter(OxoMatch *match, OxoMatchState state, const char *cause, GError **error)
{
  OxoMatchRow next = *match->row;

  g_assert(!oxo_match_state_is_final(match->row->state));
  next.state = state;
  next.error = (char *) cause;
  next.ended = oxo_match_state_is_final(state) ? g_get_real_time() : 0;
  if (!oxo_store_save_match(match->matches->store, &next, error))
    return false;
  next.error = g_strdup(cause);
  g_free(match->row->error);
  *match->row = next;
  act_on_new_state(match, true);
  return true;
}

bool oxo_match_lengthen(OxoMatch *match, uint64_t total, const char *options, GError **error)
{
  OxoMatchRow next = *match->row;

  if (next.state == OXO_MATCH_FINISHED)
    next.state = OXO_MATCH_STARTING;
  next.total = total;
  next.ending = 0;
  next.ended = 0;
  next.atomic = false;
  if (!oxo_store_extend_match(match->matches->store, &next, options, error))
    return false;

  *match->row = next;
  match->revision++;
  act_on_new_state(match, true);
  return true;
}

static void put_player(OxoMatchRow *row, unsigned place, OxoPlayerRow player)
{
  if (place < row->n_players) {
    oxo_player_row_clear(&row->players[place]);
  } else {
    row->n_players++;
    row->players = g_renew(OxoPlayerRow, row->players, row->n_players);
  }
  row->players[place] = player;
}

bool oxo_match_amend(OxoMatch *match, const OxoMatchRow *next, unsigned place, const char *files,
                     GError **error)
{
  const OxoMatchObserver *observer = &match->matches->observer;
  OxoMatchRow *row = match->row;
  OxoLineup *lineup;

  if (!oxo_store_amend_match(match->matches->store, next, place, files, error))
    return false;

  lineup = g_steal_pointer(&match->lineup);
  oxo_match_stop(match);
  match->lineup = lineup;
  match->revision++;
  put_player(row, place, next->players[place]);
  row->state = next->state;
  row->total = next->total;
  row->ending = next->ending;
  row->ended = next->ended;
  row->by_name = next->by_name;
  row->amended = true;
  row->atomic = false;

  observer->amended(match, observer->data);
  if (row->state != OXO_MATCH_FINISHED) /* whose end has been told already */
    act_on_new_state(match, true);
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
  act_on_new_state(match, false);
}

bool oxo_match_check_state(const OxoMatch *match, bool state_is_right, const char *verb,
                           GError **error)
{
  if (match->deleted)
    return OXO_THROW(error, UNKNOWN_OBJECT, "Match %" G_GUINT64_FORMAT " has been deleted",
                     match->row->id);
  if (match->merging)
    return OXO_THROW(error, WRONG_STATE,
                     "Match %" G_GUINT64_FORMAT
                     " is counting the games that were handed in, so it cannot be %s",
                     match->row->id, verb);
  if (!state_is_right)
    return OXO_THROW(error, WRONG_STATE, "Match %" G_GUINT64_FORMAT " %s, so it cannot be %s",
                     match->row->id, oxo_match_state_phrase(match->row->state), verb);
  return true;
}

bool oxo_match_delete(OxoMatch *match, GError **error)
{
  OxoMatchRegistry *matches = match->matches;
  const OxoMatchRow *row = match->row;

  if (!oxo_match_state_is_final(row->state) && !oxo_match_row_is_incomplete(row))
    return OXO_THROW(error, WRONG_STATE, "Match %" G_GUINT64_FORMAT " %s: cancel it first", row->id,
                     oxo_match_state_phrase(row->state));
  if (!oxo_store_delete_match(matches->store, row->id, error))
    return false;
  match->deleted = true;
  matches->observer.removed(row->id, matches->observer.data);
  return true;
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
