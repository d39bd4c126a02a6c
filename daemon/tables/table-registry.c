#include "tables/private.h"

#include "base/error.h"
#include "rules/notation.h"

#define CACHED_TABLES 64

OxoTable *oxo_table_ref(OxoTable *table)
{
  table->refs++;
  return table;
}

void oxo_table_unref(OxoTable *table)
{
  if (--table->refs > 0)
    return;
  if (g_hash_table_lookup(table->tables->by_id, &table->id) == table)
    g_hash_table_remove(table->tables->by_id, &table->id);
  for (OxoTablePlayer *side = table->players; side < table->players + 2; side++) {
    g_free(side->name);
    g_free(side->spec);
    g_free(side->secret);
    g_clear_pointer(&side->bot, oxo_bot_unref);
  }
  g_clear_pointer(&table->options, oxo_options_unref);
  oxo_game_free(table->game);
  g_strfreev(table->environment);
  g_free(table->times);
  g_free(table->tag);
  g_free(table->detail);
  g_free(table);
}

static void drop(OxoTableRegistry *tables, OxoTable *table)
{
  if (table->recent.data == NULL)
    return;
  g_queue_unlink(&tables->recent, &table->recent);
  table->recent.data = NULL;
  oxo_table_unref(table);
}

static void touch(OxoTableRegistry *tables, OxoTable *table)
{
  oxo_table_ref(table);
  drop(tables, table);
  table->recent.data = table;
  g_queue_push_head_link(&tables->recent, &table->recent);
  if (tables->recent.length > CACHED_TABLES)
    drop(tables, tables->recent.tail->data);
}

static void set_side(OxoTable *table, int index, const char *name, const char *spec)
{
  OxoTablePlayer *side = &table->players[index];
  g_autoptr(OxoSpec) parsed = oxo_spec_parse(*spec != '\0' ? spec : name, NULL);

  side->name = g_strdup(name);
  side->spec = g_strdup(spec);
  side->kind = parsed != NULL ? parsed->kind : OXO_PLAYER_BOT;
  if (parsed != NULL && (oxo_spec_is_bot(parsed) || table->options->time_persons))
    side->control = oxo_options_control(table->options, parsed);
  side->timed = side->control.move_time != 0 || side->control.game_time != 0;
  table->state.n_open_seats += side->kind == OXO_PLAYER_OPEN;
}

/* Takes `options`. NULL if the moves are not legal. */
static OxoTable *table_new(OxoTableRegistry *tables, const OxoRow *row, OxoOptions *options)
{
  const OxoRecord *r = &row->record;
  g_autoptr(OxoTable) table = g_new(OxoTable, 1);

  *table = (OxoTable){
      .tables = tables,
      .refs = 1,
      .id = r->id,
      .match = r->match,
      .number = r->number,
      .seed = r->seed,
      .started = r->started,
      .rated = r->rated,
      .tag = g_strdup(r->tag),
      .detail = g_strdup(r->detail),
      .options = options,
      .game = oxo_game_new(r->rules),
      .times = g_new0(uint32_t, oxo_rules_cells(r->rules)),
      .state = {{r->status, r->winner, r->reason},
                r->n_moves,
                r->opening,
                r->undos,
                r->hints,
                0,
                {row->left[0], row->left[1]},
                r->ended,
                r->sequence},
  };
  g_strlcpy(table->rules_name, r->rules_name, sizeof table->rules_name);
  if (options == NULL || !oxo_game_replay(table->game, r->moves, r->n_moves) ||
      (!oxo_table_is_over(table) && oxo_outcome_is_final(&table->game->outcome)))
    return NULL;
  if (r->times != NULL)
    memcpy(table->times, r->times, r->n_moves * sizeof *r->times);
  set_side(table, 0, r->x, r->x_spec);
  set_side(table, 1, r->o, r->o_spec);
  table->players[0].secret = g_strdup(row->secrets[0]);
  table->players[1].secret = g_strdup(row->secrets[1]);
  return g_steal_pointer(&table);
}

static void admit(OxoTableRegistry *tables, OxoTable *table)
{
  g_hash_table_insert(tables->by_id, &table->id, table);
  touch(tables, table);
  oxo_turn_begin(table);
}

static OxoRow first_row(const OxoLineup *lineup, const OxoGame *game, const char *rules_name)
{
  const OxoPlayer *x = &lineup->players[0], *o = &lineup->players[1];
  const OxoOptions *options = lineup->options;

  return (OxoRow){
      .record = {
          .status =
              *x->name == '\0' || *o->name == '\0' ? OXO_STATUS_WAITING : OXO_STATUS_IN_PROGRESS,
          .x = x->name,
          .o = o->name,
          .x_spec = x->spec_text != NULL && !g_str_equal(x->spec_text, x->name) ? x->spec_text : "",
          .o_spec = o->spec_text != NULL && !g_str_equal(o->spec_text, o->name) ? o->spec_text : "",
          .rules = &lineup->rules,
          .rules_name = rules_name,
          .moves = game->moves,
          .n_moves = game->n_moves,
          .opening = game->n_moves,
          .started = g_get_real_time(),
          .seed = options->seed,
          .tag = options->tag != NULL ? options->tag : "",
          .detail = "",
          .rated = options->rated,
      }};
}

OxoTable *oxo_table_registry_create(OxoTableRegistry *tables, const OxoLineup *lineup,
                                    GError **error)
{
  const OxoSpec *x = lineup->players[0].spec, *o = lineup->players[1].spec;
  g_autoptr(OxoGame) game = oxo_game_new(&lineup->rules);
  g_autofree char *options = oxo_options_write(lineup->options);
  g_autoptr(OxoTable) table = NULL;
  char rules_name[OXO_RULES_NAME_SIZE];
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

  row = first_row(lineup, game, oxo_rules_name(&lineup->rules, rules_name));
  table = table_new(tables, &row, oxo_options_ref(lineup->options));
  for (int i = 0; i < 2; i++) {
    table->state.left[i] = (int64_t) table->players[i].control.game_time * 1000;
    table->players[i].bot =
        lineup->players[i].bot != NULL ? oxo_bot_ref(lineup->players[i].bot) : NULL;
  }
  table->environment = g_strdupv(lineup->environment);
  row = oxo_table_row(table);
  row.options = options;
  if (!oxo_turn_check_room(table, error) || !oxo_store_add_game(tables->store, &row, error))
    return NULL;
  table->id = row.record.id;
  admit(tables, table);
  tables->observer.added(table->id, tables->observer.data);
  return g_steal_pointer(&table);
}

typedef struct {
  OxoTableRegistry *tables;
  OxoTable *table;
  bool found;
} Loading;

static bool load_row(const OxoRow *row, void *data)
{
  Loading *loading = data;

  loading->found = true;
  loading->table = table_new(loading->tables, row, oxo_options_read(row->options, NULL));
  return false;
}

/* A person who is on no clock has been thinking since the moves before, not since this load. */
static void backdate_turn(OxoTable *table)
{
  int64_t idle = g_get_real_time() - table->started;

  for (unsigned i = 0; i < table->state.n_moves; i++)
    idle -= (int64_t) table->times[i] * 1000;
  if (!oxo_table_is_active(table))
    table->turn_began -= MAX(idle, 0);
}

OxoTable *oxo_table_registry_get(OxoTableRegistry *tables, uint64_t id, GError **error)
{
  Loading loading = {tables, g_hash_table_lookup(tables->by_id, &id), false};

  if (loading.table != NULL) {
    touch(tables, loading.table);
    return oxo_table_ref(loading.table);
  }
  if (id > 0 && id < G_MAXINT64 &&
      !oxo_store_visit(tables->store, &(OxoQuery){.after = id - 1, .before = id + 1, .any = true},
                       load_row, &loading, error))
    return NULL;
  if (!loading.found)
    return OXO_THROW_NULL(
        error, UNKNOWN_OBJECT,
        "There is no game %" G_GUINT64_FORMAT ": ListGames or `oxoctl games` lists them", id);
  if (loading.table == NULL)
    return OXO_THROW_NULL(
        error, STORAGE, "The store is damaged: game %" G_GUINT64_FORMAT " cannot be replayed", id);
  loading.table->restored = true;
  admit(tables, loading.table);
  backdate_turn(loading.table);
  return loading.table;
}

OxoTable *oxo_table_registry_get_seat(OxoTableRegistry *tables, const char *secret, OxoMark *mark,
                                      GError **error)
{
  OxoTable *table;
  uint64_t id;

  if (!oxo_store_find_seat(tables->store, secret, &id, error))
    return NULL;
  if (id == 0)
    return OXO_THROW_NULL(error, UNKNOWN_OBJECT,
                          "There is no such seat: use the path that Join returned");
  if ((table = oxo_table_registry_get(tables, id, error)) != NULL)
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
  if (!oxo_store_delete_game(tables->store, table->id, error))
    return false;
  g_hash_table_remove(tables->by_id, &table->id);
  drop(tables, table);
  tables->observer.removed(table->id, tables->observer.data);
  return true;
}

void oxo_table_registry_forget_match(OxoTableRegistry *tables, uint64_t match)
{
  for (GList *link = tables->recent.head, *next; link != NULL; link = next) {
    next = link->next;
    if (((OxoTable *) link->data)->match == match)
      drop(tables, link->data);
  }
}

bool oxo_table_registry_wake(OxoTableRegistry *tables, GError **error)
{
  g_autoptr(GArray) ids = oxo_store_active_games(tables->store, error);

  for (unsigned i = 0; ids != NULL && i < ids->len; i++) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(OxoTable) table =
        oxo_table_registry_get(tables, g_array_index(ids, uint64_t, i), &cause);

    if (table == NULL)
      g_message("%s", cause->message);
  }
  return ids != NULL;
}

OxoTableRegistry *oxo_table_registry_new(OxoStore *store, OxoCatalogue *catalogue, OxoPool *pool)
{
  OxoTableRegistry *tables = g_new(OxoTableRegistry, 1);

  *tables = (OxoTableRegistry){store, catalogue, pool,
                               .by_id = g_hash_table_new(g_int64_hash, g_int64_equal)};
  oxo_turn_init_clock(tables);
  oxo_pool_on_died(pool, oxo_turn_on_died, tables);
  return tables;
}

void oxo_table_registry_observe(OxoTableRegistry *tables, const OxoTableObserver *observer)
{
  tables->observer = *observer;
}

void oxo_table_registry_free(OxoTableRegistry *tables)
{
  g_autoptr(GList) all = g_hash_table_get_values(tables->by_id);

  for (const GList *link = all; link != NULL; link = link->next) {
    g_autoptr(OxoTable) table = oxo_table_ref(link->data);

    oxo_turn_stop(table);
    drop(tables, table);
  }
  oxo_pool_on_died(tables->pool, NULL, NULL);
  g_hash_table_unref(tables->by_id);
  g_free(tables);
}
