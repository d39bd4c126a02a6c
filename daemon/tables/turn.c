/* What happens by itself in a turn: a bot is asked for its move, or a person's clock runs out. */
#include "tables/private.h"

#include "base/error.h"

#define FIRST_RETRY_MS 250
#define LAST_RETRY_MS 60000
#define PULSE_MS 250
#define LATE_PULSE_US (400 * G_TIME_SPAN_MILLISECOND)
#define LEAST_CELLS 1000 /* what a small board counts as */
#define MAX_HELD_CELLS 20000000

static void go_on(OxoTable *table);

static OxoTablePlayer *mover(OxoTable *table)
{
  return &table->players[oxo_side(oxo_table_state_turn(&table->state))];
}

static int64_t time_left(const OxoTable *table)
{
  return table->state.left[oxo_side(oxo_table_state_turn(&table->state))];
}

void oxo_turn_init_clock(OxoTableRegistry *tables)
{
  tables->uptime.slack = LATE_PULSE_US;
}

int64_t oxo_turn_elapsed(const OxoTable *table)
{
  return MAX(oxo_uptime_now(&table->tables->uptime) - table->turn_began, 0);
}

static gboolean on_pulse(void *data)
{
  OxoTableRegistry *tables = data;

  oxo_uptime_beat(&tables->uptime);
  return G_SOURCE_CONTINUE;
}

/* A person cannot move while the daemon is suspended, so that time must be noticed. */
static void update_pulse(OxoTable *table)
{
  bool on_clock = table->timer != 0 && mover(table)->kind == OXO_PLAYER_PERSON;
  OxoTableRegistry *tables = table->tables;

  if (on_clock == table->on_clock)
    return;
  table->on_clock = on_clock;
  if (on_clock && tables->n_on_clock++ == 0)
    tables->pulse = g_timeout_add(PULSE_MS, on_pulse, tables);
  else if (!on_clock && --tables->n_on_clock == 0)
    g_clear_handle_id(&tables->pulse, g_source_remove);
  oxo_uptime_watch(&tables->uptime, tables->n_on_clock > 0);
}

static uint64_t weight_of(const OxoTable *table)
{
  return MAX(oxo_rules_cells(&table->game->rules), LEAST_CELLS);
}

static bool goes_by_itself(const OxoTablePlayer *side)
{
  return side->timed || side->kind >= OXO_PLAYER_BOT;
}

bool oxo_turn_check_room(const OxoTable *table, GError **error)
{
  bool may_be_held = goes_by_itself(&table->players[0]) || goes_by_itself(&table->players[1]);

  if (may_be_held && !table->held && table->tables->held_cells + weight_of(table) > MAX_HELD_CELLS)
    return OXO_THROW(error, LIMIT_EXCEEDED,
                     "Too many games have a clock running or a bot to move (%d, or fewer on large "
                     "boards): finish or abort some",
                     MAX_HELD_CELLS / LEAST_CELLS);
  return true;
}

/* The caller must have a reference of its own. */
static void update_hold(OxoTable *table)
{
  bool needed = table->question != NULL || table->timer != 0 || table->resolving;

  update_pulse(table);
  if (needed == table->held)
    return;
  table->held = needed;
  if (needed) {
    table->tables->held_cells += weight_of(table);
    oxo_table_ref(table);
  } else {
    table->tables->held_cells -= weight_of(table);
    oxo_table_unref(table);
  }
}

static void on_said(const char *text, void *data)
{
  OxoTable *table = data;
  const OxoTableObserver *observer = &table->tables->observer;

  observer->said(table, oxo_table_state_turn(&table->state), text, observer->data);
}

static gboolean on_timer(void *data)
{
  g_autoptr(OxoTable) table = oxo_table_ref(data);

  table->timer = 0;
  go_on(table);
  return G_SOURCE_REMOVE;
}

/* No player is at fault, so the game stands, and the turn is tried again. */
static void try_later(OxoTable *table, const char *cause)
{
  g_autofree char *text = g_strdup_printf("%s cannot move yet: %s", mover(table)->name, cause);

  if (table->failures++ == 0) {
    g_message("Game %" G_GUINT64_FORMAT ": %s", table->id, text);
    on_said(text, table);
  }
  g_clear_pointer(&mover(table)->bot, oxo_bot_unref);
  table->timer = g_timeout_add(MIN(FIRST_RETRY_MS << MIN(table->failures - 1, 16), LAST_RETRY_MS),
                               on_timer, table);
}

/* It may have played this game's earlier moves, and now lack only its caller's environment. */
static void start_later(OxoTable *table, const char *cause)
{
  if (table->environment_tried)
    oxo_table_set_environment(table, NULL); /* so that the next caller lends another */
  try_later(table, cause);
}

void oxo_turn_retry_now(OxoTable *table)
{
  if (table->timer == 0 || mover(table)->kind == OXO_PLAYER_PERSON)
    return;
  g_source_remove(table->timer);
  table->timer = g_timeout_add(0, on_timer, table);
}

static bool forfeit(OxoTable *table, OxoMark mark, OxoReason reason, const char *why,
                    GError **error)
{
  g_autofree char *detail =
      why != NULL ? g_strdup_printf("%s: %s", table->players[oxo_side(mark)].name, why) : NULL;

  return oxo_table_end(table, oxo_outcome_loss(mark, reason), detail, error);
}

static void on_answered(const OxoReply *reply, const char *text, void *data)
{
  g_autoptr(OxoTable) table = oxo_table_ref(data);
  OxoMark mark = oxo_table_state_turn(&table->state);
  g_autoptr(GError) error = NULL;

  table->question = NULL;
  if (reply == NULL)
    try_later(table, text);
  else if (reply->starting && table->restored && oxo_table_player_is_callers_program(mover(table)))
    start_later(table, text);
  else if (!(reply->reason == OXO_REASON_NONE
                 ? oxo_table_move(table, reply->move, reply->used, &error)
                 : forfeit(table, mark, (OxoReason) reply->reason, text, &error)))
    try_later(table, error->message);
  update_hold(table);
}

void oxo_turn_on_died(uint64_t id, OxoMark mark, OxoReason reason, const char *detail, void *data)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(OxoTable) table = oxo_table_registry_get(data, id, &error);

  if (table != NULL && !oxo_table_is_over(table))
    forfeit(table, mark, reason, detail, &error);
}

static void on_resolved(OxoLineup *resolved, void *data)
{
  g_autoptr(OxoLineup) lineup = resolved;
  g_autoptr(OxoTable) table = oxo_table_ref(data);
  OxoPlayer *player = &lineup->players[0];
  OxoTablePlayer *side = &table->players[g_str_equal(player->name, table->players[1].name)];

  table->resolving = false;
  if (side->bot == NULL)
    side->bot = g_steal_pointer(&player->bot);
  if (player->error == NULL || side != mover(table) || !oxo_table_is_active(table))
    go_on(table);
  else if (table->timer == 0)
    try_later(table, player->error->message);
  update_hold(table);
}

/* A table that has come from the store knows its bot only by what was written. */
static void resolve(OxoTable *table, const OxoTablePlayer *side)
{
  const char *specs[] = {side->spec[0] != '\0' ? side->spec : side->name, NULL};
  g_autoptr(GError) error = NULL;
  OxoLineup *lineup =
      oxo_lineup_new(specs, &table->game->rules, table->options, OXO_FOR_GAME, &error);

  if (lineup == NULL) {
    try_later(table, error->message);
    return;
  }
  lineup->players[0].name = g_strdup(side->name);
  lineup->environment = g_strdupv(table->environment);
  table->environment_tried = true;
  table->resolving = true;
  update_hold(table);
  oxo_lineup_resolve(lineup, table->tables->catalogue, on_resolved, table);
}

static void run_clock(OxoTable *table)
{
  int64_t allowance = oxo_clock_allowance(&mover(table)->control, time_left(table));
  int64_t remaining = allowance - oxo_turn_elapsed(table);
  g_autoptr(GError) error = NULL;

  /* At a low priority, so that a move which has already arrived goes first. */
  if (remaining >= 0)
    table->timer = g_timeout_add_full(
        G_PRIORITY_DEFAULT + 1, (guint) MIN(remaining / 1000 + 1, G_MAXINT), on_timer, table, NULL);
  else if (!forfeit(table, oxo_table_state_turn(&table->state), OXO_REASON_TIME, NULL, &error))
    try_later(table, error->message);
}

static void go_on(OxoTable *table)
{
  const OxoTablePlayer *side = mover(table);

  if (oxo_table_is_active(table) && table->question == NULL && table->timer == 0) {
    if (side->kind == OXO_PLAYER_PERSON)
      run_clock(table);
    else if (side->bot != NULL)
      table->question = oxo_pool_ask(table->tables->pool,
                                     &(OxoAsk){side->bot, table->game, table->id, table->seed,
                                               time_left(table), on_said, on_answered, table});
    else if (!table->resolving)
      resolve(table, side);
  }
  update_hold(table);
}

void oxo_turn_stop(OxoTable *table)
{
  g_clear_pointer(&table->question, oxo_question_withdraw);
  g_clear_handle_id(&table->timer, g_source_remove);
  update_hold(table);
}

void oxo_turn_begin(OxoTable *table)
{
  oxo_turn_stop(table);
  table->failures = 0;
  table->turn_began = oxo_uptime_now(&table->tables->uptime);
  if (oxo_table_is_over(table))
    oxo_pool_release(table->tables->pool, table->id);
  go_on(table);
}
