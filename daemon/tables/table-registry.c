/* The store has every game, and memory has only the tables that someone holds a reference to: a
 * call that is being served, a table's own turn (see turn.c), or the cache.
 *
 * The context's `by_id` lists all of those, so that one game never has two tables. It holds no
 * references. The cache, `recent`, holds one to each of the tables that were asked for last. When a
 * table falls off its end, that reference goes, and the table is freed unless something else holds
 * it. Nothing needs saving then, since each change was saved as it was made.
 *
 * A game that is not in memory is replayed from its row, and its turn is begun again. It has lost
 * only what is never stored: its resolved bots, and its caller's environment. */
#include "tables/table-registry.h"

#include "base/error.h"
#include "host/rules-lookup.h"
#include "rules/notation.h"
#include "tables/context.h"
#include "tables/turn.h"

#define CACHED_TABLES 64

struct OxoTableRegistry {
  OxoTableContext context;
  GQueue recent; /* the last used first */
};

/* Takes the table out of the cache, if it is there. That may free it. */
static void drop(OxoTableRegistry *tables, OxoTable *table)
{
  if (table->recent.data == NULL)
    return;
  g_queue_unlink(&tables->recent, &table->recent);
  table->recent.data = NULL;
  oxo_table_unref(table);
}

/* Puts the table at the head of the cache. */
static void touch(OxoTableRegistry *tables, OxoTable *table)
{
  oxo_table_ref(table);
  drop(tables, table);
  table->recent.data = table;
  g_queue_push_head_link(&tables->recent, &table->recent);
  if (tables->recent.length > CACHED_TABLES)
    drop(tables, tables->recent.tail->data);
}

static void admit(OxoTableRegistry *tables, OxoTable *table)
{
  g_hash_table_insert(tables->context.by_id, &table->id, table);
  touch(tables, table);
  oxo_turn_begin(table);
}

/* A spec is stored only where it says more than the name. */
static const char *stored_spec(const OxoPlayer *player)
{
  if (player->spec_text == NULL || g_str_equal(player->spec_text, player->name))
    return "";
  return player->spec_text;
}

static OxoRow first_row(const OxoLineup *lineup, const OxoGame *game, const char *rules_name)
{
  const OxoPlayer *x = &lineup->players[0], *o = &lineup->players[1];
  const OxoOptions *options = lineup->options;
  bool has_open_seat = *x->name == '\0' || *o->name == '\0';

  return (OxoRow){.record = {
                      .status = has_open_seat ? OXO_STATUS_WAITING : OXO_STATUS_IN_PROGRESS,
                      .x = x->name,
                      .o = o->name,
                      .x_spec = stored_spec(x),
                      .o_spec = stored_spec(o),
                      .rules = &lineup->rules,
                      .rules_name = rules_name,
                      .moves = oxo_game_moves(game),
                      .n_moves = oxo_game_n_moves(game),
                      .opening = oxo_game_n_moves(game),
                      .started = g_get_real_time(),
                      .seed = options->seed,
                      .tag = options->tag != NULL ? options->tag : "",
                      .detail = "",
                      .rated = options->rated,
                  }};
}

/* A table with full clocks and the lineup's bots, after the moves of `opening`. It has no id. */
static OxoTable *set_up_table(OxoTableRegistry *tables, const OxoLineup *lineup,
                              const OxoGame *opening)
{
  char rules_name[OXO_RULES_NAME_SIZE];
  OxoTable *table;
  OxoRow row;

  oxo_rules_name(&lineup->rules, rules_name);
  row = first_row(lineup, opening, rules_name);
  table = oxo_table_new(&tables->context, &row, oxo_options_ref(lineup->options));
  if (table == NULL) /* a game plugin has played the opening in two different ways */
    return NULL;

  for (int side = 0; side < 2; side++) {
    OxoTablePlayer *player = &table->players[side];

    table->state.left[side] = (int64_t) player->control.game_time * G_TIME_SPAN_MILLISECOND;
    if (lineup->players[side].bot != NULL)
      player->bot = oxo_bot_ref(lineup->players[side].bot);
  }
  table->environment = g_strdupv(lineup->environment);
  return table;
}

OxoTable *oxo_table_registry_create(OxoTableRegistry *tables, const OxoLineup *lineup,
                                    GError **error)
{
  const OxoSpec *x = lineup->players[0].spec, *o = lineup->players[1].spec;
  g_autoptr(OxoGame) game = oxo_game_new(&lineup->rules);
  g_autofree char *options = oxo_options_write(lineup->options);
  g_autoptr(OxoTable) table = NULL;
  OxoRow row;

  if (x->kind == OXO_PLAYER_PERSON && o->kind == OXO_PLAYER_PERSON &&
      g_str_equal(x->target, o->target))
    return OXO_THROW_NULL(error, INVALID_ARGS, "Both players are '%s': give them different names",
                          x->target);
  if (!oxo_lineup_check(lineup, error))
    return NULL;
  if (lineup->options->moves != NULL && !oxo_opening_play(game, lineup->options->moves, error)) {
    g_prefix_error(error, "The option 'moves' is wrong. ");
    return NULL;
  }

  table = set_up_table(tables, lineup, game);
  if (table == NULL)
    return OXO_THROW_NULL(error, BAD_GAME,
                          "The game's plugin does not always give the same answers");
  if (!oxo_turn_check_room(table, error))
    return NULL;
  row = oxo_table_row(table);
  row.options = options;
  if (!oxo_store_add_game(tables->context.store, &row, error))
    return NULL;
  table->id = row.record.id;
  admit(tables, table);
  tables->context.observer.added(table->id, tables->context.observer.data);
  return g_steal_pointer(&table);
}

typedef struct {
  OxoTableContext *context;
  OxoTable *table;  /* NULL if the row that was found cannot be replayed */
  GError *no_rules; /* why its game plugin cannot be loaded; or NULL */
  bool found;
} Loading;

static bool load_row(const OxoRow *row, void *data)
{
  Loading *loading = data;

  loading->found = true;
  if (oxo_rules_load(row->record.rules, &loading->no_rules))
    loading->table = oxo_table_new(loading->context, row, oxo_options_read(row->options, NULL));
  return false;
}

/* A person who is on no clock has been thinking since the moves before, not since this load. */
static void backdate_turn(OxoTable *table)
{
  int64_t idle = g_get_real_time() - table->started;

  for (unsigned i = 0; i < table->state.n_moves; i++)
    idle -= (int64_t) table->times[i] * G_TIME_SPAN_MILLISECOND;
  if (oxo_table_is_active(table) || idle < 0)
    return;
  table->turn_began -= idle;
  table->turn_started -= idle;
}

static bool visit_one(const OxoTableRegistry *tables, uint64_t id, OxoRowFunc func,
                      Loading *loading, GError **error)
{
  const OxoQuery only_this = {.after = id - 1, .before = id + 1, .any = true};

  return oxo_store_visit(tables->context.store, &only_this, func, loading, error);
}

static OxoTable *load(OxoTableRegistry *tables, uint64_t id, GError **error)
{
  Loading loading = {.context = &tables->context};

  if (id > 0 && id < G_MAXINT64) {
    if (!visit_one(tables, id, load_row, &loading, error))
      return NULL;
  }
  if (!loading.found)
    return OXO_THROW_NULL(
        error, UNKNOWN_OBJECT,
        "There is no game %" G_GUINT64_FORMAT ": ListGames or `oxoctl games` lists them", id);
  if (loading.no_rules != NULL) {
    g_autoptr(GError) cause = loading.no_rules;

    return OXO_THROW_NULL(error, UNSUPPORTED, "Game %" G_GUINT64_FORMAT " cannot be opened. %s", id,
                          cause->message);
  }
  if (loading.table == NULL)
    return OXO_THROW_NULL(
        error, STORAGE, "The store is damaged: game %" G_GUINT64_FORMAT " cannot be replayed", id);
  loading.table->restored = true;
  admit(tables, loading.table);
  backdate_turn(loading.table);
  return loading.table;
}

OxoTable *oxo_table_registry_get(OxoTableRegistry *tables, uint64_t id, GError **error)
{
  OxoTable *table = g_hash_table_lookup(tables->context.by_id, &id);

  if (table == NULL)
    return load(tables, id, error);
  touch(tables, table);
  return oxo_table_ref(table);
}

static bool load_without_moves(const OxoRow *row, void *data)
{
  Loading *loading = data;
  OxoRow bare = *row;

  bare.record.status = OXO_STATUS_ABORTED;
  bare.record.n_moves = 0;
  loading->table = oxo_table_new(loading->context, &bare, oxo_options_read("", NULL));
  return false;
}

OxoTable *oxo_table_registry_get_to_delete(OxoTableRegistry *tables, uint64_t id, GError **error)
{
  g_autoptr(GError) cause = NULL;
  Loading loading = {.context = &tables->context,
                     .table = oxo_table_registry_get(tables, id, &cause)};

  if (g_error_matches(cause, OXO_ERROR, OXO_ERROR_UNSUPPORTED))
    visit_one(tables, id, load_without_moves, &loading, NULL);
  if (loading.table == NULL)
    g_propagate_error(error, g_steal_pointer(&cause));
  return loading.table;
}

OxoTable *oxo_table_registry_get_seat(OxoTableRegistry *tables, const char *secret, OxoMark *mark,
                                      GError **error)
{
  OxoTable *table;
  uint64_t id;

  if (!oxo_store_find_seat(tables->context.store, secret, &id, error))
    return NULL;
  if (id == 0)
    return OXO_THROW_NULL(error, UNKNOWN_OBJECT,
                          "There is no such seat: use the path that Join returned");
  table = oxo_table_registry_get(tables, id, error);
  if (table == NULL)
    return NULL;
  *mark = g_strcmp0(table->players[0].secret, secret) == 0 ? OXO_MARK_X : OXO_MARK_O;
  return table;
}

bool oxo_table_registry_delete(OxoTableRegistry *tables, OxoTable *table, GError **error)
{
  if (table->match != 0)
    return OXO_THROW(error, WRONG_STATE,
                     "Game %" G_GUINT64_FORMAT " belongs to match %" G_GUINT64_FORMAT
                     ": delete the match",
                     table->id, table->match);
  if (!oxo_table_is_over(table))
    return OXO_THROW(error, WRONG_STATE, "Game %" G_GUINT64_FORMAT " is not over: Abort it first",
                     table->id);
  if (!oxo_store_delete_game(tables->context.store, table->id, error))
    return false;
  g_hash_table_remove(tables->context.by_id, &table->id);
  drop(tables, table);
  tables->context.observer.removed(table->id, tables->context.observer.data);
  return true;
}

void oxo_table_registry_forget_match(OxoTableRegistry *tables, uint64_t match)
{
  for (GList *link = tables->recent.head, *next; link != NULL; link = next) {
    OxoTable *table = link->data;

    next = link->next;
    if (table->match == match)
      drop(tables, table);
  }
}

bool oxo_table_registry_wake(OxoTableRegistry *tables, GError **error)
{
  g_autoptr(GArray) ids = oxo_store_active_games(tables->context.store, error);

  if (ids == NULL)
    return false;
  /* Loading a table begins its turn, and that holds it in memory. */
  for (unsigned i = 0; i < ids->len; i++) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(OxoTable) table =
        oxo_table_registry_get(tables, g_array_index(ids, uint64_t, i), &cause);

    if (table == NULL)
      g_message("%s", cause->message);
  }
  return true;
}

static void on_bot_died(uint64_t id, OxoMark mark, OxoReason reason, const char *detail, void *data)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(OxoTable) table = oxo_table_registry_get(data, id, &error);

  if (table != NULL && !oxo_table_is_over(table))
    oxo_turn_lose(table, mark, reason, detail, &error);
}

OxoTableRegistry *oxo_table_registry_new(OxoStore *store, OxoCatalogue *catalogue, OxoPool *pool)
{
  OxoTableRegistry *tables = g_new0(OxoTableRegistry, 1);

  tables->context = (OxoTableContext){.store = store,
                                      .catalogue = catalogue,
                                      .pool = pool,
                                      .begin_turn = oxo_turn_begin,
                                      .by_id = g_hash_table_new(g_int64_hash, g_int64_equal)};
  oxo_turn_init_clock(&tables->context);
  oxo_pool_on_died(pool, on_bot_died, tables);
  return tables;
}

void oxo_table_registry_observe(OxoTableRegistry *tables, const OxoTableObserver *observer)
{
  tables->context.observer = *observer;
}

void oxo_table_registry_free(OxoTableRegistry *tables)
{
  g_autoptr(GList) all = g_hash_table_get_values(tables->context.by_id);

  for (const GList *link = all; link != NULL; link = link->next) {
    g_autoptr(OxoTable) table = oxo_table_ref(link->data);

    oxo_turn_stop(table);
    drop(tables, table);
  }
  oxo_pool_on_died(tables->context.pool, NULL, NULL);
  g_hash_table_unref(tables->context.by_id);
  g_free(tables);
}
