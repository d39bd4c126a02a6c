/* Giving a match more games. Its options are read and written anew on another thread. If it has
 * finished, its bots are then found again. Only after that is anything changed, so a match that
 * cannot go on stays as it was. If it has changed meanwhile, all this begins again. */
#include "matches/private.h"

#include "base/error.h"
#include "host/rules-lookup.h"
#include "matches/merge.h"
#include "matches/schedules/format.h"
#include "matches/statistics/sprt.h"

#define MAX_TRIES 8 /* a full disk can leave a match other than it is stored, for good */

/* What the other thread makes of the match as it is stored. */
typedef struct {
  uint64_t old_total, ending; /* of that match */
  uint64_t total;
  char *text; /* the new options */
  OxoOptions *options;
  char *files;
} Plan;

typedef struct {
  OxoMatch *match; /* for the main thread alone */
  uint64_t id, games;
  char **environment;
  OxoMatchDoneFunc done;
  void *data;
  Plan plan;
  unsigned revision; /* the match's, when the plan was begun */
  unsigned n_tries;
} Extension;

static void begin(Extension *extension);

static void clear_plan(Plan *plan)
{
  g_free(plan->text);
  g_clear_pointer(&plan->options, oxo_options_unref);
  g_free(plan->files);
  *plan = (Plan){0};
}

static void conclude(Extension *extension, const GError *error)
{
  extension->done(error, extension->data);
  oxo_match_unref(extension->match);
  g_strfreev(extension->environment);
  clear_plan(&extension->plan);
  g_free(extension);
}

static bool check_undecided(OxoStore *reader, uint64_t id, const OxoSprt *sprt, GError **error)
{
  g_auto(OxoTally) tally;
  double llr;

  oxo_tally_init(&tally);
  if (!oxo_store_load_pairings(reader, id, 0, 0, &tally, error))
    return false;
  llr = oxo_sprt_llr(sprt, oxo_tally_total(&tally, 0).penta, OXO_N_PENTA);
  if (oxo_sprt_verdict(sprt, llr) != OXO_VERDICT_NONE)
    return OXO_THROW(error, WRONG_STATE,
                     "The SPRT of match %" G_GUINT64_FORMAT
                     " has its verdict, and more games would make that unsound: start another",
                     id);
  return true;
}

static bool check_options(const Extension *extension, const OxoOptions *options, GError **error)
{
  if (options->shard != NULL)
    return OXO_THROW(error, WRONG_STATE,
                     "Match %" G_GUINT64_FORMAT " is a shard: merge them all, and extend that",
                     extension->id);
  if (options->format == OXO_FORMAT_TUNE)
    return OXO_THROW(error, WRONG_STATE,
                     "A tune cannot be extended, since its length has shaped each step: start "
                     "another from its values");
  if (oxo_format_of(options)->meet == NULL)
    return OXO_THROW(error, WRONG_STATE,
                     "%s cannot be extended: its results so far have decided who met",
                     oxo_format_of(options)->noun);
  if (options->games == 0)
    return OXO_THROW(error, WRONG_STATE, "Match %" G_GUINT64_FORMAT " has no limit to extend",
                     extension->id);
  if (extension->games != 0 && extension->games <= options->games)
    return OXO_THROW(error, INVALID_ARGS,
                     "games must be more than the %" G_GUINT64_FORMAT
                     " that each pairing has: give the new number in all",
                     options->games);
  return true;
}

static char *write_options(const OxoMatchRow *row, const OxoOptions *options, uint64_t games)
{
  const char *earlier = options->extended_from != NULL ? options->extended_from : "";
  g_autoptr(GArray) pairings = oxo_format_pairings(row, options, OXO_ACTIVE_ONLY);
  g_autofree char *stages = NULL;

  if (!row->amended && oxo_rota_needs_stage(pairings->len, options))
    stages = g_strdup_printf("%s%s%" G_GUINT64_FORMAT, earlier, *earlier != '\0' ? "," : "",
                             options->games);
  return oxo_options_write_extended(options, games, stages);
}

static bool make_plan(void *data, OxoStore *reader, GError **error)
{
  Extension *extension = data;
  Plan *plan = &extension->plan;
  g_autoptr(OxoMatchRow) row = NULL;
  g_autoptr(OxoOptions) old = NULL;
  g_auto(OxoTally) tally;

  oxo_tally_init(&tally);
  if (!oxo_store_begin_snapshot(reader, error))
    return false;
  row = oxo_store_load_match(reader, extension->id, false, error);
  if (row == NULL || !oxo_rules_load(&row->rules, error))
    return false;
  old = oxo_match_read_options(reader, row->id, error);
  if (old == NULL)
    return false;
  if (old->has_sprt && !check_undecided(reader, row->id, &old->sprt, error))
    return false;
  if (!check_options(extension, old, error))
    return false;

  *plan = (Plan){.old_total = row->total,
                 .ending = row->ending,
                 .text = write_options(row, old, extension->games)};
  plan->options = oxo_options_read(plan->text, error);
  if (plan->options == NULL)
    return false;
  if (row->amended && !oxo_store_load_pairings(reader, row->id, 0, G_MAXINT, &tally, error))
    return false;
  plan->total = oxo_format_count_games(row, plan->options, tally.pairings, NULL);
  plan->files = oxo_store_match_files(reader, row->id, error);
  return plan->files != NULL;
}

static bool check_state(const OxoMatch *match, GError **error)
{
  if (!oxo_match_check_state(match, match->row->state <= OXO_MATCH_FINISHED, "extended", error))
    return false;
  if (oxo_merge_is_incomplete(match) || oxo_merge_was_cut_short(match))
    return OXO_THROW(error, WRONG_STATE,
                     "Match %" G_GUINT64_FORMAT " is being handed in, so it cannot be extended",
                     match->row->id);
  return true;
}

static bool is_out_of_date(const Extension *extension)
{
  const OxoMatch *match = extension->match;

  return match->revision != extension->revision || match->row->total != extension->plan.old_total ||
         match->row->ending != extension->plan.ending;
}

static bool start_again(Extension *extension, OxoLineup *resolved, GError **error)
{
  g_autoptr(OxoLineup) lineup = resolved;
  OxoMatch *match = extension->match;

  if (!check_state(match, error) || !oxo_lineup_check(lineup, error))
    return false;
  if (!oxo_match_registry_check(match->matches, lineup->n_players, error))
    return false;
  if (!oxo_match_lengthen(match, extension->plan.total, extension->plan.text, error))
    return false;
  oxo_match_warn_of_changed_files(match, lineup, extension->plan.files);
  oxo_match_start(match, g_steal_pointer(&lineup));
  return true;
}

static void on_resolved(OxoLineup *lineup, void *data)
{
  g_autoptr(GError) error = NULL;
  Extension *extension = data;

  if (is_out_of_date(extension)) {
    oxo_lineup_free(lineup);
    begin(extension);
    return;
  }
  start_again(extension, lineup, &error);
  conclude(extension, error);
}

static bool find_bots(Extension *extension, GError **error)
{
  OxoMatch *match = extension->match;
  OxoLineup *lineup = oxo_match_same_lineup(match->row, extension->plan.options, NULL, error);

  if (lineup == NULL)
    return false;
  lineup->environment = g_strdupv(extension->environment);
  oxo_lineup_resolve(lineup, match->matches->catalogue, on_resolved, extension);
  return true;
}

/* For a match that has not finished. Its games that are under way keep their numbers. */
static bool lengthen_in_place(Extension *extension, GError **error)
{
  OxoMatch *match = extension->match;

  if (!oxo_match_lengthen(match, extension->plan.total, extension->plan.text, error))
    return false;

  if (match->row->state == OXO_MATCH_STARTING) {
    oxo_options_unref(match->lineup->options);
    match->lineup->options = g_steal_pointer(&extension->plan.options);
  } else if (match->row->state == OXO_MATCH_RUNNING) {
    oxo_match_play_on(match, extension->games);
  }
  return true;
}

static void on_planned(void *data, const GError *failure)
{
  g_autoptr(GError) error = NULL;
  Extension *extension = data;
  const OxoMatchRow *row = extension->match->row;

  if (!check_state(extension->match, &error) || failure != NULL) {
    conclude(extension, error != NULL ? error : failure);
  } else if (is_out_of_date(extension)) {
    begin(extension);
  } else if (row->state != OXO_MATCH_FINISHED) {
    lengthen_in_place(extension, &error);
    conclude(extension, error);
  } else if (!find_bots(extension, &error)) {
    conclude(extension, error);
  }
}

/* It takes its turn behind the match's other work, such as the report of its end. */
static void begin(Extension *extension)
{
  static const OxoTaskClass class = {
      .prepare = make_plan, .reads_store = true, .finish = on_planned};
  OxoMatch *match = extension->match;

  clear_plan(&extension->plan);
  extension->revision = match->revision;
  extension->n_tries++;
  if (extension->n_tries > MAX_TRIES) {
    g_autoptr(GError) error = g_error_new(OXO_ERROR, OXO_ERROR_WRONG_STATE,
                                          "The match is not as it is stored: resume it first");

    conclude(extension, error);
    return;
  }
  oxo_work_start(match->matches->work, &class, extension, match);
}

void oxo_match_extend(OxoMatch *match, uint64_t games, char **environment, OxoMatchDoneFunc done,
                      void *data)
{
  Extension *extension = g_new(Extension, 1);

  *extension = (Extension){.match = oxo_match_ref(match),
                           .id = match->row->id,
                           .games = games,
                           .environment = g_strdupv(environment),
                           .done = done,
                           .data = data};
  begin(extension);
}
