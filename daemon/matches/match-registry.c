#include "matches/private.h"

#include "base/error.h"
#include "matches/schedules/tune.h"

#define MAX_UNDER_WAY 64
#define PAIR_BYTES 400 /* in a report, besides the names */
#define MAX_REPORT_BYTES (40 << 20)
#define STOPPED "oxod stopped while the match was running: resume it to go on"

bool oxo_match_registry_check(OxoMatchRegistry *matches, size_t n_players, GError **error)
{
  if (n_players < 2)
    return OXO_THROW(error, INVALID_ARGS, "A match needs at least two bots");
  if (n_players > OXO_MAX_PLAYERS)
    return OXO_THROW(error, LIMIT_EXCEEDED, "A match may have at most %d bots", OXO_MAX_PLAYERS);
  if (matches->held->len >= MAX_UNDER_WAY)
    return OXO_THROW(error, LIMIT_EXCEEDED, "%d matches are under way: wait for one, or pause one",
                     MAX_UNDER_WAY);
  return true;
}

OxoPlayerRow oxo_player_row_of(const OxoPlayer *player)
{
  return (OxoPlayerRow){
      .name = g_strdup(player->name),
      .spec = g_strdup(player->spec_text),
      .hash = g_strdup(player->hash != NULL ? player->hash : ""),
      .excluded = g_strdup(player->error != NULL ? player->error->message : ""),
      .copy = g_strdup(player->copy),
      .bundled = player->bundled,
  };
}

OxoMatchRow *oxo_match_row_new(const OxoLineup *lineup)
{
  const OxoOptions *options = lineup->options;
  OxoMatchRow *row = g_new(OxoMatchRow, 1);

  *row = (OxoMatchRow){.seed = options->seed,
                       .rules = lineup->rules,
                       .state = OXO_MATCH_STARTING,
                       .rated = options->rated,
                       .tag = g_strdup(options->tag != NULL ? options->tag : ""),
                       .error = g_strdup(""),
                       .warnings = g_strdup(""),
                       .by_name = !lineup->needs_trust,
                       .is_league = options->format == OXO_FORMAT_LEAGUE,
                       .started = g_get_real_time(),
                       .players = g_new(OxoPlayerRow, lineup->n_players),
                       .n_players = lineup->n_players};
  oxo_rules_name(&row->rules, row->rules_name);
  for (unsigned i = 0; i < row->n_players; i++)
    row->players[i] = oxo_player_row_of(&lineup->players[i]);
  return row;
}

static char *join_data_files(const OxoLineup *lineup)
{
  GString *files = g_string_new(NULL);

  for (unsigned i = 0; i < lineup->n_players; i++)
    if (lineup->players[i].files != NULL)
      g_string_append(files, lineup->players[i].files);
  return g_string_free(files, FALSE);
}

/* The most pairs and rounds that a report could list. */
static size_t count_report_items(const OxoMatchRow *row, const OxoOptions *options)
{
  size_t n = row->n_players;

  if (options->format == OXO_FORMAT_GAUNTLET)
    return n - 1;
  if (oxo_format_of(options)->list_ties != NULL)
    return MAX(options->rounds, g_bit_storage(n)) * n;
  return n * (n - 1) / 2;
}

bool oxo_match_row_check_size(const OxoMatchRow *row, const OxoOptions *options, GError **error)
{
  size_t longest = 0;

  for (unsigned i = 0; i < row->n_players; i++)
    longest = MAX(longest, strlen(row->players[i].name));
  if (count_report_items(row, options) * (PAIR_BYTES + 2 * longest) > MAX_REPORT_BYTES)
    return OXO_THROW(error, LIMIT_EXCEEDED,
                     "The report of so many bots with such long names would not fit in a "
                     "message: shorten them with @name");
  return true;
}

OxoMatch *oxo_match_registry_add(OxoMatchRegistry *matches, OxoMatchRow *new_row,
                                 const OxoLineup *lineup, GError **error)
{
  g_autoptr(OxoMatchRow) row = new_row;
  g_autofree char *files = join_data_files(lineup);
  g_autofree char *options = oxo_options_write(lineup->options);
  g_autoptr(OxoSchedule) schedule = oxo_schedule_new(row, lineup->options, error);

  if (schedule == NULL)
    return NULL;
  if (!oxo_match_row_check_size(row, lineup->options, error))
    return NULL;
  row->total = oxo_schedule_is_planned(schedule)
                   ? oxo_format_count_games(row, lineup->options, NULL, NULL)
                   : schedule->total;
  if (!oxo_store_add_match(matches->store, row, options, files, error))
    return NULL;
  matches->observer.added(row->id, matches->observer.data);
  return oxo_match_new(matches, g_steal_pointer(&row));
}

/* Only a broken bot may be left out: not a mistyped one, nor one that the machine has failed. */
static bool may_exclude(const OxoPlayer *player, const OxoOptions *options)
{
  return options->exclude_bad_bots && !player->mistyped && player->error->code != OXO_ERROR_FAILED;
}

static bool check_lineup(const OxoLineup *lineup, GError **error)
{
  const OxoOptions *options = lineup->options;

  for (unsigned i = 0; i < lineup->n_players; i++) {
    const OxoPlayer *player = &lineup->players[i];

    if (player->error != NULL && !may_exclude(player, options)) {
      g_propagate_error(error, g_error_copy(player->error));
      return false;
    }
  }
  if (options->shard != NULL && !oxo_options_has(options, "seed"))
    return OXO_THROW(error, INVALID_ARGS,
                     "A shard needs a seed, the same for every shard of the match");
  return true;
}

static bool complete_tune(OxoLineup *lineup, GError **error)
{
  const OxoPlayer *player = &lineup->players[0];
  OxoOptions *options = lineup->options;
  char *param;

  if (!oxo_format_check_options(options, error))
    return false;
  if (lineup->n_players != 2 || !g_str_equal(player->spec_text, lineup->players[1].spec_text))
    return OXO_THROW(error, INVALID_ARGS, "A tune is between two copies of one bot: give it twice");
  if (player->spec->protocol == OXO_PROTOCOL_CODINGAME)
    return OXO_THROW(error, UNSUPPORTED,
                     "A CodinGame bot cannot be sent options, so it cannot be tuned");
  param = oxo_parameters_complete(options->param, player->declared, player->spec->options, error);
  if (param == NULL)
    return false;
  g_free(options->param);
  options->param = param;
  return true;
}

OxoMatch *oxo_match_registry_create(OxoMatchRegistry *matches, OxoLineup *resolved, GError **error)
{
  g_autoptr(OxoLineup) lineup = resolved;
  OxoMatchRow *row;
  OxoMatch *match;

  if (!oxo_match_registry_check(matches, lineup->n_players, error))
    return NULL;
  if (!check_lineup(lineup, error))
    return NULL;
  if (lineup->options->format == OXO_FORMAT_TUNE && !complete_tune(lineup, error))
    return NULL;
  row = oxo_match_row_new(lineup);
  match = oxo_match_registry_add(matches, row, lineup, error);
  if (match == NULL)
    return NULL;
  oxo_match_start(match, g_steal_pointer(&lineup));
  return match;
}

OxoMatch *oxo_match_registry_get(OxoMatchRegistry *matches, uint64_t id, GError **error)
{
  OxoMatch *match = g_hash_table_lookup(matches->by_id, &id);
  OxoMatchRow *row;

  if (match != NULL && !match->deleted)
    return oxo_match_ref(match);
  row = oxo_store_load_match(matches->store, id, false, error);
  if (row == NULL)
    return NULL;
  /* One that is really under way is in memory. A full disk kept this from being paused at start-up.
   */
  if (oxo_match_row_is_under_way(row)) {
    row->state = OXO_MATCH_PAUSED;
    g_free(row->error);
    row->error = g_strdup(STOPPED);
  }
  return oxo_match_new(matches, row);
}

bool oxo_match_registry_delete(OxoMatchRegistry *matches, OxoMatch *match, GError **error)
{
  g_assert(match->matches == matches);
  return oxo_match_delete(match, error);
}

OxoMatchRegistry *oxo_match_registry_new(OxoStore *store, OxoCatalogue *catalogue, OxoWork *work)
{
  OxoMatchRegistry *matches = g_new(OxoMatchRegistry, 1);
  g_autoptr(GError) error = NULL;

  *matches = (OxoMatchRegistry){
      .store = store,
      .catalogue = catalogue,
      .work = work,
      .by_id = g_hash_table_new(g_int64_hash, g_int64_equal),
      .held = g_ptr_array_new_with_free_func((GDestroyNotify) oxo_match_unref),
  };
  if (!oxo_store_pause_matches(store, STOPPED, &error))
    g_message("%s", error->message);
  return matches;
}

void oxo_match_registry_observe(OxoMatchRegistry *matches, const OxoMatchObserver *observer)
{
  matches->observer = *observer;
}

void oxo_match_registry_free(OxoMatchRegistry *matches)
{
  for (unsigned i = 0; i < matches->held->len; i++)
    oxo_match_stop(matches->held->pdata[i]);
  g_ptr_array_unref(matches->held);
  g_hash_table_unref(matches->by_id);
  g_free(matches);
}

void oxo_match_registry_give_way(OxoMatchRegistry *matches)
{
  for (unsigned i = 0; i < matches->held->len; i++) {
    const OxoMatch *match = matches->held->pdata[i];

    if (match->dispatcher != NULL)
      oxo_dispatcher_give_way(match->dispatcher);
  }
}
