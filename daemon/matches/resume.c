/* Setting a paused match going again. It takes three steps: its options are read on another thread,
 * its bots are found again, and it starts. The match stays paused until the last, and other calls
 * may change it meanwhile, so that step checks everything again. If the match has been extended,
 * or its players have changed, what was found is out of date, and all this begins again. */
#include "matches/private.h"

#include "base/error.h"
#include "catalogue/data-files.h"
#include "host/rules-lookup.h"
#include "matches/merge.h"

typedef struct {
  OxoMatch *match; /* for the main thread alone */
  uint64_t id;
  unsigned revision; /* the match's, before its options were read */
  OxoRules rules;
  char **environment;
  OxoMatchDoneFunc done;
  void *data;

  /* From the other thread. */
  OxoOptions *options;
  char *files; /* its bots' data files, as they were when it was made */
} Resuming;

static void begin(Resuming *resuming);

static void conclude(Resuming *resuming, const GError *error)
{
  resuming->done(error, resuming->data);
  oxo_match_unref(resuming->match);
  g_strfreev(resuming->environment);
  g_clear_pointer(&resuming->options, oxo_options_unref);
  g_free(resuming->files);
  g_free(resuming);
}

static bool check_paused(const OxoMatch *match, GError **error)
{
  return oxo_match_check_state(match, match->row->state == OXO_MATCH_PAUSED, "resumed", error);
}

/* An engine may well write to such a file itself, so a change is no reason to refuse. */
void oxo_match_warn_of_changed_files(OxoMatch *match, const OxoLineup *lineup, const char *before)
{
  if (*before == '\0')
    return;
  for (unsigned i = 0; i < lineup->n_players; i++) {
    const OxoPlayer *player = &lineup->players[i];
    g_autoptr(GPtrArray) changed = NULL;

    if (player->files == NULL)
      continue;
    changed = oxo_data_files_compare(before, player->files, i);
    for (unsigned j = 0; j < changed->len; j++) {
      g_autofree char *warning = g_strdup_printf("%s has changed since the match began: if %s "
                                                 "reads it, its games are not all by one player",
                                                 (const char *) changed->pdata[j], player->name);

      oxo_match_warn(match, warning);
    }
  }
}

static bool check_can_start(const OxoMatch *match, const OxoLineup *lineup, GError **error)
{
  if (!check_paused(match, error))
    return false;
  if (!oxo_lineup_check(lineup, error))
    return false;
  if (!oxo_match_registry_check(match->matches, lineup->n_players, error))
    return false;
  if (oxo_match_row_has_waiting_games(match->row))
    return OXO_THROW(error, WRONG_STATE, "Games were handed in meanwhile: resume it again");
  return true;
}

/* Takes the lineup. */
static bool start(const Resuming *resuming, OxoLineup *resolved, GError **error)
{
  g_autoptr(OxoLineup) lineup = resolved;
  OxoMatch *match = resuming->match;

  if (!check_can_start(match, lineup, error))
    return false;
  if (!oxo_match_enter(match, OXO_MATCH_STARTING, "", error))
    return false;
  oxo_match_warn_of_changed_files(match, lineup, resuming->files);
  oxo_match_start(match, g_steal_pointer(&lineup));
  return true;
}

static void on_resolved(OxoLineup *lineup, void *data)
{
  g_autoptr(GError) error = NULL;
  Resuming *resuming = data;

  if (resuming->revision != resuming->match->revision) {
    oxo_lineup_free(lineup);
    begin(resuming);
    return;
  }
  start(resuming, lineup, &error);
  conclude(resuming, error);
}

OxoLineup *oxo_match_same_lineup(const OxoMatchRow *row, OxoOptions *options, const char *newcomer,
                                 GError **error)
{
  g_autofree const char **specs = g_new0(const char *, row->n_players + 2);
  OxoLineup *lineup;

  for (unsigned i = 0; i < row->n_players; i++)
    specs[i] = row->players[i].spec;
  specs[row->n_players] = newcomer;
  lineup = oxo_lineup_new(specs, &row->rules, options, OXO_FOR_MATCH, error);
  if (lineup == NULL)
    return NULL;
  for (unsigned i = 0; i < row->n_players; i++) {
    lineup->players[i].name = g_strdup(row->players[i].name);
    lineup->players[i].hash = g_strdup(row->players[i].hash);
    lineup->players[i].copy = g_strdup(row->players[i].copy != NULL ? row->players[i].copy : "");
    lineup->players[i].bundled = row->players[i].bundled;
    lineup->players[i].excluded = !oxo_match_row_is_active(row, i);
  }
  return lineup;
}

static bool load(void *data, OxoStore *reader, GError **error)
{
  Resuming *resuming = data;

  resuming->options = oxo_match_read_options(reader, resuming->id, error);
  if (resuming->options == NULL)
    return false;
  if (!oxo_rules_load(&resuming->rules, error))
    return false;
  if (!oxo_schedule_check_openings(&resuming->rules, resuming->options, error))
    return false;
  resuming->files = oxo_store_match_files(reader, resuming->id, error);
  return resuming->files != NULL;
}

static void on_loaded(void *data, const GError *failure)
{
  g_autoptr(GError) error = NULL;
  Resuming *resuming = data;
  OxoMatch *match = resuming->match;
  OxoLineup *lineup;

  if (failure != NULL) {
    conclude(resuming, failure);
    return;
  }
  lineup = oxo_match_same_lineup(match->row, resuming->options, NULL, &error);
  if (lineup == NULL) {
    conclude(resuming, error);
    return;
  }
  lineup->environment = g_strdupv(resuming->environment);
  oxo_lineup_resolve(lineup, match->matches->catalogue, on_resolved, resuming);
}

static void begin(Resuming *resuming)
{
  static const OxoTaskClass class = {.prepare = load, .reads_store = true, .finish = on_loaded};
  OxoMatch *match = resuming->match;

  g_clear_pointer(&resuming->options, oxo_options_unref);
  g_clear_pointer(&resuming->files, g_free);
  resuming->revision = match->revision;
  oxo_work_start(match->matches->work, &class, resuming, match);
}

bool oxo_match_needs_trust(const OxoMatch *match)
{
  const OxoMatchRow *row = match->row;

  if (row->by_name)
    return false;
  for (unsigned i = 0; i < row->n_players; i++) {
    g_autoptr(OxoSpec) spec = oxo_spec_parse(row->players[i].spec, NULL);

    if (spec == NULL || oxo_spec_needs_trust(spec))
      return true;
  }
  return false;
}

bool oxo_match_resume(OxoMatch *match, char **environment, OxoMatchDoneFunc done, void *data,
                      GError **error)
{
  Resuming *resuming;

  if (!check_paused(match, error))
    return false;
  if (oxo_merge_is_incomplete(match))
    return OXO_THROW(error, WRONG_STATE,
                     "Match %" G_GUINT64_FORMAT " is being handed in, and plays no games here",
                     match->row->id);
  if (oxo_merge_was_cut_short(match)) {
    oxo_merge_go_on(match, done, data);
    return true;
  }

  resuming = g_new(Resuming, 1);
  *resuming = (Resuming){.match = oxo_match_ref(match),
                         .id = match->row->id,
                         .rules = match->row->rules,
                         .environment = g_strdupv(environment),
                         .done = done,
                         .data = data};
  begin(resuming);
  return true;
}
