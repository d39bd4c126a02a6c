/* A player entering a match late, or retiring from it.
 *
 * Each is one task, which takes its turn behind the match's other work. On another thread it reads
 * the match. For a newcomer it then finds all the bots again, and starts the new one once. Only
 * after that is anything changed, so a match that cannot take the change stays as it was. If the
 * match has been extended or has ended meanwhile, all this begins again.
 *
 * The change drops the games that are under way, as a pause does. From then on the match's schedule
 * is planned, whatever its format. */
#include "matches/private.h"

#include "base/error.h"
#include "base/text.h"
#include "host/rules-lookup.h"
#include "matches/builds.h"
#include "matches/merge.h"
#include "matches/schedules/format.h"

#define MAX_TRIES 32

typedef enum {
  STAGE_READ,
  STAGE_RESOLVED,
  STAGE_TRIED,
} Stage;

/* What one try has got so far. */
typedef struct {
  uint64_t ending; /* the match's, when this joined the queue */
  Stage stage;
  bool is_out_of_date;

  /* From the other thread. */
  OxoMatchRow *row;
  OxoOptions *options;
  OxoTally tally;
  char *files;
  GPtrArray *builds; /* of the match's players, as in builds.h */

  OxoTask *task;
  OxoLineup *lineup; /* the match's players, and last the newcomer */
  OxoPreflight *preflight;
} Attempt;

typedef struct {
  OxoMatch *match; /* for the main thread alone */
  uint64_t id;
  char *spec, *name; /* of who enters, or of who retires; the other is NULL */
  bool is_trusted;   /* its caller is */
  char **environment;
  OxoMatchDoneFunc done;
  void *data;
  Attempt attempt;
  unsigned n_tries;
} Amendment;

static void begin(Amendment *amendment);

static void clear_attempt(Attempt *attempt)
{
  g_clear_pointer(&attempt->row, oxo_match_row_free);
  g_clear_pointer(&attempt->options, oxo_options_unref);
  oxo_tally_clear(&attempt->tally);
  g_free(attempt->files);
  g_clear_pointer(&attempt->builds, g_ptr_array_unref);
  g_clear_pointer(&attempt->preflight, oxo_preflight_free);
  g_clear_pointer(&attempt->lineup, oxo_lineup_free);
}

static bool check_options(const OxoOptions *options, uint64_t id, GError **error)
{
  if (!oxo_format_of(options)->takes_newcomers)
    return OXO_THROW(error, WRONG_STATE, "%s keeps the players that it began with",
                     oxo_format_of(options)->noun);
  if (options->has_sprt || options->shard != NULL)
    return OXO_THROW(error, WRONG_STATE,
                     "Match %" G_GUINT64_FORMAT " %s, so it keeps the players that it began with",
                     id, options->has_sprt ? "has an SPRT" : "is a shard");
  return true;
}

static bool read_match(void *data, OxoStore *reader, GError **error)
{
  Amendment *amendment = data;
  Attempt *attempt = &amendment->attempt;
  OxoMatchRow *row;

  if (!oxo_store_begin_snapshot(reader, error))
    return false;
  row = oxo_store_load_match(reader, amendment->id, false, error);
  if (row == NULL)
    return false;
  attempt->row = row;
  attempt->options = oxo_match_read_options(reader, row->id, error);
  if (attempt->options == NULL || !check_options(attempt->options, row->id, error))
    return false;
  if (!oxo_store_load_pairings(reader, row->id, 0, G_MAXINT, &attempt->tally, error))
    return false;
  if (amendment->spec == NULL)
    return true;

  attempt->files = oxo_store_match_files(reader, row->id, error);
  if (attempt->files == NULL || !oxo_rules_load(&row->rules, error))
    return false;
  attempt->builds = g_ptr_array_new_with_free_func(g_free);
  for (unsigned i = 0; i < row->n_players; i++)
    g_ptr_array_add(attempt->builds,
                    oxo_build_of(&row->players[i], attempt->options, attempt->files, i));
  return true;
}

static bool check_state(const OxoMatch *match, GError **error)
{
  if (!oxo_match_check_state(match, match->row->state <= OXO_MATCH_FINISHED, "given other players",
                             error))
    return false;
  if (oxo_merge_is_incomplete(match) || oxo_merge_was_cut_short(match))
    return OXO_THROW(error, WRONG_STATE,
                     "Match %" G_GUINT64_FORMAT " is being handed in, so its players cannot change",
                     match->row->id);
  return true;
}

/* Stores the match with `player` at `place`, which may be the next one, and gives it to the match.
 * Takes the player. */
static bool put_player(Amendment *amendment, unsigned place, OxoPlayerRow player, const char *files,
                       GError **error)
{
  const OxoOptions *options = amendment->attempt.options;
  OxoMatchRow next = *amendment->match->row;
  OxoPlayerRow players[OXO_MAX_PLAYERS];
  bool is_put = false;

  memcpy(players, next.players, next.n_players * sizeof *players);
  players[place] = player;
  next.players = players;
  next.n_players = MAX(next.n_players, place + 1);
  if (next.state == OXO_MATCH_RUNNING || (next.state == OXO_MATCH_FINISHED && !player.retired))
    next.state = OXO_MATCH_STARTING;
  if (next.state != OXO_MATCH_FINISHED) {
    next.total = oxo_format_count_games(&next, options, amendment->attempt.tally.pairings, NULL);
    next.ending = 0;
    next.ended = 0;
  }
  if (amendment->attempt.lineup != NULL && amendment->attempt.lineup->needs_trust)
    next.by_name = false;

  if (!oxo_format_has_opponents(&next, options))
    oxo_error_set(error, OXO_ERROR_WRONG_STATE, "Without %s, nobody would have an opponent",
                  player.name);
  else if (player.retired || oxo_match_row_check_size(&next, options, error))
    is_put = oxo_match_amend(amendment->match, &next, place, files, error);
  if (!is_put)
    oxo_player_row_clear(&player);
  return is_put;
}

static bool find_active_player(const OxoMatchRow *row, const char *name, unsigned *place,
                               GError **error)
{
  for (*place = 0; *place < row->n_players; ++*place) {
    if (!g_str_equal(row->players[*place].name, name))
      continue;
    if (!oxo_match_row_is_active(row, *place))
      return OXO_THROW(error, WRONG_STATE, "%s plays no more games as it is", name);
    return true;
  }
  return OXO_THROW(error, INVALID_ARGS, "Match %" G_GUINT64_FORMAT " has no player '%s'", row->id,
                   OXO_EXCERPT(name));
}

static bool retire(Amendment *amendment, GError **error)
{
  OxoMatch *match = amendment->match;
  OxoPlayerRow player;
  unsigned place;

  if (!find_active_player(match->row, amendment->name, &place, error))
    return false;
  player = oxo_player_row_copy(&match->row->players[place]);
  player.retired = true;
  if (!put_player(amendment, place, player, "", error))
    return false;

  if (match->row->state == OXO_MATCH_STARTING) {
    OxoLineup *lineup = g_steal_pointer(&match->lineup);

    g_clear_pointer(&lineup->players[place].bot, oxo_bot_unref);
    oxo_match_start(match, lineup);
  }
  return true;
}

/* Two entrants may well hand in the same program, and one may want it twice under two names. A
 * league's copy takes in more files than a build does, so that must agree too. */
static bool is_same_entry(const OxoPlayer *earlier, const OxoPlayer *newcomer)
{
  return g_str_equal(earlier->spec->target, newcomer->spec->target) &&
         g_strcmp0(earlier->spec->alias, newcomer->spec->alias) == 0 &&
         g_strcmp0(earlier->spec->data, newcomer->spec->data) == 0 &&
         g_str_equal(earlier->copy, newcomer->copy != NULL ? newcomer->copy : "");
}

/* The place of a player that is the same entry and the same build; or else the next place. */
static unsigned find_place(const Amendment *amendment, const OxoPlayer *newcomer,
                           const OxoPlayerRow *as_stored)
{
  const Attempt *attempt = &amendment->attempt;
  const OxoMatchRow *row = amendment->match->row;
  g_autofree char *build = oxo_build_of(
      as_stored, attempt->options, newcomer->files != NULL ? newcomer->files : "", row->n_players);

  for (unsigned place = 0; place < row->n_players; place++)
    if (g_str_equal(attempt->builds->pdata[place], build) && !oxo_match_row_excludes(row, place) &&
        is_same_entry(&attempt->lineup->players[place], newcomer))
      return place;
  return row->n_players;
}

static bool check_room(const Amendment *amendment, unsigned place, GError **error)
{
  const OxoMatchRow *row = amendment->match->row;

  if (place < row->n_players && !row->players[place].retired)
    return OXO_THROW(error, WRONG_STATE,
                     "That very build is in the match already, as %s: rebuild it, or give it other "
                     "options or an @name",
                     row->players[place].name);
  if (place == OXO_MAX_PLAYERS)
    return OXO_THROW(error, LIMIT_EXCEEDED, "A match may have at most %d bots, retired ones too",
                     OXO_MAX_PLAYERS);
  if (row->state == OXO_MATCH_FINISHED)
    return oxo_match_registry_check(amendment->match->matches, row->n_players, error);
  return true;
}

/* A build that has retired comes back in its old place, with its name and its games. */
static bool enter(Amendment *amendment, GError **error)
{
  Attempt *attempt = &amendment->attempt;
  OxoMatch *match = amendment->match;
  unsigned next_place = match->row->n_players;
  OxoPlayer *newcomer = &attempt->lineup->players[next_place];
  OxoPlayerRow player = oxo_player_row_of(newcomer);
  unsigned place = find_place(amendment, newcomer, &player);
  bool is_new = place == next_place;

  if (!check_room(amendment, place, error)) {
    oxo_player_row_clear(&player);
    return false;
  }
  if (!is_new) {
    g_free(player.name);
    player.name = g_strdup(match->row->players[place].name);
  }
  if (!put_player(amendment, place, player,
                  is_new && newcomer->files != NULL ? newcomer->files : "", error))
    return false;

  if (match->row->state != OXO_MATCH_STARTING)
    return true;

  g_clear_pointer(&newcomer->files, g_free); /* there is nothing to compare them with */
  if (!is_new)
    oxo_lineup_move_last(attempt->lineup, place);
  oxo_match_warn_of_changed_files(match, attempt->lineup, attempt->files);
  g_clear_pointer(&match->lineup, oxo_lineup_free);
  oxo_match_start(match, g_steal_pointer(&attempt->lineup));
  return true;
}

static void on_resolved(OxoLineup *lineup, void *data)
{
  Attempt *attempt = data;

  attempt->lineup = lineup;
  attempt->stage = STAGE_RESOLVED;
  oxo_task_go_on(attempt->task);
}

static void on_tried(void *data)
{
  Attempt *attempt = data;

  attempt->stage = STAGE_TRIED;
  oxo_task_go_on(attempt->task);
}

static OxoStep find_bots(Amendment *amendment, GError **error)
{
  OxoMatch *match = amendment->match;
  OxoLineup *lineup =
      oxo_match_same_lineup(match->row, amendment->attempt.options, amendment->spec, error);

  if (lineup == NULL)
    return OXO_STEP_FAILED;
  lineup->needs_trust = oxo_spec_needs_trust(lineup->players[match->row->n_players].spec);
  lineup->is_for_stranger = !amendment->is_trusted;
  lineup->environment = g_strdupv(amendment->environment);
  oxo_lineup_resolve(lineup, match->matches->catalogue, on_resolved, &amendment->attempt);
  return OXO_STEP_WAIT;
}

/* If the match has just ended, the report of that end is behind this in the queue, and reads it. */
static bool is_out_of_date(const Attempt *attempt, const OxoMatchRow *row)
{
  return row->total != attempt->row->total || (row->ending != 0 && row->ending != attempt->ending);
}

static OxoStep step(void *data, OxoTask *task, GError **error)
{
  Amendment *amendment = data;
  Attempt *attempt = &amendment->attempt;
  const OxoMatch *match = amendment->match;

  attempt->task = task;
  if (!check_state(match, error))
    return OXO_STEP_FAILED;
  attempt->is_out_of_date = is_out_of_date(attempt, match->row);
  if (attempt->is_out_of_date)
    return OXO_STEP_DONE;
  if (amendment->spec == NULL)
    return retire(amendment, error) ? OXO_STEP_DONE : OXO_STEP_FAILED;

  if (attempt->stage == STAGE_READ)
    return find_bots(amendment, error);
  if (!oxo_lineup_check(attempt->lineup, error))
    return OXO_STEP_FAILED;
  if (attempt->stage == STAGE_TRIED)
    return enter(amendment, error) ? OXO_STEP_DONE : OXO_STEP_FAILED;
  attempt->preflight = oxo_preflight_new(attempt->lineup, match->row->n_players, on_tried, attempt);
  return OXO_STEP_WAIT;
}

static void finish(void *data, const GError *error)
{
  Amendment *amendment = data;
  bool is_stale = error == NULL && amendment->attempt.is_out_of_date;
  g_autoptr(GError) busy = NULL;

  clear_attempt(&amendment->attempt);
  if (is_stale && amendment->n_tries < MAX_TRIES) {
    begin(amendment);
    return;
  }
  if (is_stale)
    oxo_error_set(&busy, OXO_ERROR_WRONG_STATE, "The match keeps changing: try again");
  amendment->done(busy != NULL ? busy : error, amendment->data);
  oxo_match_unref(amendment->match);
  g_free(amendment->spec);
  g_free(amendment->name);
  g_strfreev(amendment->environment);
  g_free(amendment);
}

static void begin(Amendment *amendment)
{
  static const OxoTaskClass class = {
      .prepare = read_match, .reads_store = true, .step = step, .finish = finish};
  OxoMatch *match = amendment->match;

  amendment->n_tries++;
  amendment->attempt = (Attempt){.ending = match->row->ending};
  oxo_tally_init(&amendment->attempt.tally);
  oxo_work_start(match->matches->work, &class, amendment, match);
}

static void amend(OxoMatch *match, Amendment model)
{
  Amendment *amendment = g_memdup2(&model, sizeof model);

  amendment->match = oxo_match_ref(match);
  amendment->id = match->row->id;
  begin(amendment);
}

void oxo_match_add_player(OxoMatch *match, const char *spec, bool is_trusted, char **environment,
                          OxoMatchDoneFunc done, void *data)
{
  amend(match, (Amendment){.spec = g_strdup(spec),
                           .is_trusted = is_trusted,
                           .environment = g_strdupv(environment),
                           .done = done,
                           .data = data});
}

void oxo_match_retire_player(OxoMatch *match, const char *name, OxoMatchDoneFunc done, void *data)
{
  amend(match, (Amendment){.name = g_strdup(name), .done = done, .data = data});
}
