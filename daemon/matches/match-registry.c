#include "matches/private.h"

#include "base/error.h"
#include "matches/merge.h"
#include "pool/cores.h"

#define MAX_UNDER_WAY 64
#define MAX_RUNNERS OXO_MAX_CONCURRENCY /* of all matches together */
#define PAIR_BYTES 400                  /* in a report, besides the names */
#define MAX_REPORT_BYTES (40 << 20)

OxoMatch *oxo_match_ref(OxoMatch *match)
{
  match->refs++;
  return match;
}

void oxo_match_unref(OxoMatch *match)
{
  if (--match->refs > 0)
    return;
  oxo_match_stop(match);
  g_hash_table_remove(match->matches->by_id, &match->row->id);
  oxo_match_row_free(match->row);
  g_free(match);
}

static OxoMatch *match_new(OxoMatchRegistry *matches, OxoMatchRow *row)
{
  OxoMatch *match = g_new(OxoMatch, 1);

  *match = (OxoMatch){.matches = matches, .refs = 1, .row = row};
  g_hash_table_insert(matches->by_id, &row->id, match);
  return match;
}

void oxo_match_registry_hold(OxoMatchRegistry *matches, OxoMatch *match, bool held)
{
  if (!held)
    g_ptr_array_remove(matches->held, match);
  else if (!g_ptr_array_find(matches->held, match, NULL))
    g_ptr_array_add(matches->held, oxo_match_ref(match));
}

static unsigned wish_of(const OxoMatch *match)
{
  uint64_t concurrency = match->lineup->options->concurrency;

  return concurrency != 0 ? (unsigned) concurrency
                          : MAX(oxo_cores_count() / oxo_dispatcher_width(match->dispatcher), 1);
}

/* Each match has one lane at least, and the rest of the cores go round. One that asks for more
 * than the machine has must mean it, and gets what it asks for, as far as the runners go. */
void oxo_match_registry_share_cores(OxoMatchRegistry *matches)
{
  const GPtrArray *held = matches->held;
  g_autofree unsigned *counts = g_new0(unsigned, held->len);
  unsigned used = 0, runners = 0;

  for (bool gave = true; gave;) {
    gave = false;
    for (unsigned i = 0; i < held->len; i++) {
      const OxoMatch *match = held->pdata[i];
      unsigned width = match->dispatcher != NULL ? oxo_dispatcher_width(match->dispatcher) : 0;

      if (width > 0 && counts[i] < wish_of(match) && runners < MAX_RUNNERS &&
          (counts[i] == 0 || used + width <= oxo_cores_count() ||
           wish_of(match) * width > oxo_cores_count())) {
        counts[i]++;
        runners++;
        used += width;
        gave = true;
      }
    }
  }
  used = 0;
  for (unsigned i = 0; i < held->len; i++) {
    const OxoMatch *match = held->pdata[i];

    if (counts[i] > 0) {
      oxo_dispatcher_allow(match->dispatcher, counts[i], used);
      used += counts[i] * oxo_dispatcher_width(match->dispatcher);
    }
  }
}

bool oxo_match_registry_check(OxoMatchRegistry *matches, size_t n_players, GError **error)
{
  if (n_players < 2)
    return OXO_THROW(error, INVALID_ARGS, "A match needs at least two bots");
  if (n_players > OXO_MAX_PLAYERS)
    return OXO_THROW(error, LIMIT_EXCEEDED, "A match may have at most %d bots", OXO_MAX_PLAYERS);
  return matches->held->len < MAX_UNDER_WAY ||
         OXO_THROW(error, LIMIT_EXCEEDED, "%d matches are under way: wait for one, or pause one",
                   MAX_UNDER_WAY);
}

OxoMatchRow *oxo_match_row_new(const OxoLineup *lineup)
{
  const OxoOptions *options = lineup->options;
  OxoMatchRow *row = g_new(OxoMatchRow, 1);

  *row = (OxoMatchRow){.seed = options->seed,
                       .rules = lineup->rules,
                       .rated = options->rated,
                       .tag = g_strdup(options->tag != NULL ? options->tag : ""),
                       .error = g_strdup(""),
                       .warnings = g_strdup(""),
                       .by_name = !lineup->needs_trust,
                       .started = g_get_real_time(),
                       .players = g_new(OxoPlayerRow, lineup->n_players),
                       .n_players = lineup->n_players};
  oxo_rules_name(&row->rules, row->rules_name);
  for (unsigned i = 0; i < row->n_players; i++) {
    const OxoPlayer *player = &lineup->players[i];

    row->players[i] = (OxoPlayerRow){g_strdup(player->name), g_strdup(player->spec_text),
                                     g_strdup(player->hash != NULL ? player->hash : ""),
                                     g_strdup(player->error != NULL ? player->error->message : ""),
                                     player->bundled};
  }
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

OxoOptions *oxo_match_read_options(OxoStore *reader, uint64_t id, GError **error)
{
  g_autofree char *text = oxo_store_match_options(reader, id, error);

  return text != NULL ? oxo_options_read(text, error) : NULL;
}

OxoMatch *oxo_match_registry_add(OxoMatchRegistry *matches, OxoMatchRow *new_row,
                                 const OxoLineup *lineup, GError **error)
{
  const OxoOptions *options = lineup->options;
  g_autofree char *files = join_data_files(lineup);
  g_autoptr(OxoMatchRow) row = new_row;
  g_autoptr(OxoSchedule) schedule = oxo_schedule_new(row, options, error);
  g_autofree char *text = oxo_options_write(options);
  size_t longest = 0;

  if (schedule == NULL)
    return NULL;
  for (unsigned i = 0; i < row->n_players; i++)
    longest = MAX(longest, strlen(row->players[i].name));
  if (schedule->pairings->len * (PAIR_BYTES + 2 * longest) > MAX_REPORT_BYTES)
    return OXO_THROW_NULL(error, LIMIT_EXCEEDED,
                          "The report of so many bots with such long names would not fit in a "
                          "message: shorten them with @name");
  row->total = schedule->total;
  if (!oxo_store_add_match(matches->store, row, text, files, error))
    return NULL;
  matches->observer.added(row->id, matches->observer.data);
  return match_new(matches, g_steal_pointer(&row));
}

/* A bot that is there and is broken may be left out; one that is missing is a slip of the pen. */
static bool check_players(const OxoLineup *lineup, GError **error)
{
  for (const OxoPlayer *player = lineup->players; player < lineup->players + lineup->n_players;
       player++) {
    if (player->error != NULL && (player->mistyped || !lineup->options->exclude_bad_bots ||
                                  player->error->code == OXO_ERROR_FAILED)) {
      g_propagate_error(error, g_error_copy(player->error));
      return false;
    }
  }
  return lineup->options->shard == NULL || oxo_options_has(lineup->options, "seed") ||
         OXO_THROW(error, INVALID_ARGS,
                   "A shard needs a seed, the same for every shard of the match");
}

OxoMatch *oxo_match_registry_create(OxoMatchRegistry *matches, OxoLineup *resolved, GError **error)
{
  g_autoptr(OxoLineup) lineup = resolved;
  OxoMatch *match;

  if (!oxo_match_registry_check(matches, lineup->n_players, error) ||
      !check_players(lineup, error) ||
      (match = oxo_match_registry_add(matches, oxo_match_row_new(lineup), lineup, error)) == NULL)
    return NULL;
  oxo_match_start(match, g_steal_pointer(&lineup));
  return match;
}

#define STOPPED "oxod stopped while the match was running: resume it to go on"

OxoMatch *oxo_match_registry_get(OxoMatchRegistry *matches, uint64_t id, GError **error)
{
  OxoMatch *match = g_hash_table_lookup(matches->by_id, &id);
  OxoMatchRow *row;

  if (match != NULL && !match->deleted)
    return oxo_match_ref(match);
  if ((row = oxo_store_load_match(matches->store, id, false, error)) == NULL)
    return NULL;
  if (row->state <= OXO_MATCH_RUNNING) { /* the disk was full at start-up */
    row->state = OXO_MATCH_PAUSED;
    g_free(row->error);
    row->error = g_strdup(STOPPED);
  }
  return match_new(matches, row);
}

bool oxo_match_registry_delete(OxoMatchRegistry *matches, OxoMatch *match, GError **error)
{
  if (!oxo_match_state_is_final(match->row->state) && !oxo_merge_is_incomplete(match))
    return OXO_THROW(error, WRONG_STATE, "Match %" G_GUINT64_FORMAT " %s: cancel it first",
                     match->row->id, oxo_match_state_phrase(match->row->state));
  if (!oxo_store_delete_match(matches->store, match->row->id, error))
    return false;
  match->deleted = true;
  matches->observer.removed(match->row->id, matches->observer.data);
  return true;
}

OxoMatchRegistry *oxo_match_registry_new(OxoStore *store, OxoCatalogue *catalogue, OxoWork *work)
{
  OxoMatchRegistry *matches = g_new(OxoMatchRegistry, 1);
  g_autoptr(GError) error = NULL;

  *matches = (OxoMatchRegistry){
      store, catalogue, work, .by_id = g_hash_table_new(g_int64_hash, g_int64_equal),
      .held = g_ptr_array_new_with_free_func((GDestroyNotify) oxo_match_unref)};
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
