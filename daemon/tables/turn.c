/* A turn can wait for three things: the look-up of a bot (`resolving`), a bot's answer
 * (`question`), and a `timer`, for a person's clock or for another try. go_on() starts whichever
 * the turn needs. An untimed person's turn needs none.
 *
 * Each of the three ends in a callback that is given the table. So while any is set, the table
 * holds a reference to itself, and stays in memory even if the registry's cache drops it.
 * update_hold() makes that reference agree with the three fields, and must follow any change to
 * them. It may give up the last reference, which is why each callback first takes one of its own.
 * Held tables are limited by their total weight, and a caller who would add one more is refused.
 *
 * A bot's own fault loses it the game, and a game plugin's aborts it. Any other failure, such as a
 * missing file or a full disk, leaves the game as it stands, and the turn is tried again at growing
 * intervals. */
#include "tables/turn.h"

#include "base/error.h"
#include "tables/context.h"

#define FIRST_RETRY_MS 250
#define LAST_RETRY_MS 60000
#define MAX_DOUBLINGS 16 /* of the interval, so that it cannot overflow */
#define PULSE_MS 250
#define LATE_PULSE_US (400 * G_TIME_SPAN_MILLISECOND)
#define LEAST_CELLS 1000 /* what a small board counts as */
#define MAX_HELD_CELLS 20000000

static void go_on(OxoTable *table);

static int64_t time_left(const OxoTable *table)
{
  return table->state.left[oxo_side(oxo_table_state_turn(&table->state))];
}

void oxo_turn_init_clock(OxoTableContext *context)
{
  context->uptime.slack = LATE_PULSE_US;
}

int64_t oxo_turn_elapsed(const OxoTable *table)
{
  int64_t now = oxo_uptime_now(&table->context->uptime);

  return MAX(now - table->turn_began, 0);
}

static gboolean on_pulse(void *data)
{
  OxoTableContext *context = data;

  oxo_uptime_beat(&context->uptime);
  return G_SOURCE_CONTINUE;
}

/* A person cannot move while the daemon is suspended, so that time must be noticed. */
static void update_pulse(OxoTable *table)
{
  bool on_clock = table->timer != 0 && oxo_table_mover(table)->kind == OXO_PLAYER_PERSON;
  OxoTableContext *context = table->context;

  if (on_clock == table->on_clock)
    return;
  table->on_clock = on_clock;
  if (on_clock) {
    context->n_on_clock++;
    if (context->n_on_clock == 1)
      context->pulse = g_timeout_add(PULSE_MS, on_pulse, context);
  } else {
    g_assert(context->n_on_clock > 0);
    context->n_on_clock--;
    if (context->n_on_clock == 0)
      g_clear_handle_id(&context->pulse, g_source_remove);
  }
  oxo_uptime_watch(&context->uptime, context->n_on_clock > 0);
}

static uint64_t weight_of(const OxoTable *table)
{
  return MAX(table->weight, LEAST_CELLS);
}

static bool goes_by_itself(const OxoTablePlayer *player)
{
  return player->timed || player->kind == OXO_PLAYER_BOT || player->kind == OXO_PLAYER_ENGINE;
}

bool oxo_turn_check_room(const OxoTable *table, GError **error)
{
  bool may_be_held = goes_by_itself(&table->players[0]) || goes_by_itself(&table->players[1]);

  if (may_be_held && !table->held && table->context->held_cells + weight_of(table) > MAX_HELD_CELLS)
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
    table->context->held_cells += weight_of(table);
    oxo_table_ref(table);
  } else {
    table->context->held_cells -= weight_of(table);
    oxo_table_unref(table);
  }
}

static void on_said(const char *text, void *data)
{
  OxoTable *table = data;
  const OxoTableObserver *observer = &table->context->observer;

  observer->said(table, oxo_table_state_turn(&table->state), text, observer->data);
}

static gboolean on_timer(void *data)
{
  g_autoptr(OxoTable) table = oxo_table_ref(data);

  table->timer = 0;
  go_on(table);
  return G_SOURCE_REMOVE;
}

static guint retry_interval(unsigned failures)
{
  unsigned doublings = MIN(failures - 1, MAX_DOUBLINGS);

  return MIN(FIRST_RETRY_MS << doublings, LAST_RETRY_MS);
}

/* No player is at fault, so the game stands, and the turn is tried again. */
static void try_later(OxoTable *table, const char *cause)
{
  g_autofree char *text =
      g_strdup_printf("%s cannot move yet: %s", oxo_table_mover(table)->name, cause);

  table->failures++;
  if (table->failures == 1) {
    g_message("Game %" G_GUINT64_FORMAT ": %s", table->id, text);
    on_said(text, table);
  }
  g_clear_pointer(&oxo_table_mover(table)->bot, oxo_bot_unref);
  table->timer = g_timeout_add(retry_interval(table->failures), on_timer, table);
}

/* A caller's program that will not start at a restored table does not forfeit. It may have played
 * the game's earlier moves, and lack only the environment that it had then. */
static void start_later(OxoTable *table, const char *cause)
{
  if (table->environment_tried)
    oxo_table_set_environment(table, NULL); /* so that the next caller lends another */
  try_later(table, cause);
}

void oxo_turn_retry_now(OxoTable *table)
{
  if (table->timer == 0 || oxo_table_mover(table)->kind == OXO_PLAYER_PERSON)
    return;
  g_source_remove(table->timer);
  table->timer = g_timeout_add(0, on_timer, table);
}

bool oxo_turn_lose(OxoTable *table, OxoMark mark, OxoReason reason, const char *why, GError **error)
{
  g_autofree char *detail = NULL;

  if (why != NULL)
    detail = g_strdup_printf("%s: %s", table->players[oxo_side(mark)].name, why);
  return oxo_table_end(table, oxo_outcome_loss(mark, reason), detail, error);
}

/* Plays the bot's move, or records its loss or the failure of the game's plugin. */
static void apply_reply(OxoTable *table, const OxoReply *reply, const char *text)
{
  OxoMark mark = oxo_table_state_turn(&table->state);
  g_autoptr(GError) error = NULL;
  bool applied;

  if (reply->reason == OXO_REASON_NONE)
    applied = oxo_table_move(table, reply->move, reply->used, oxo_reply_evaluation(reply), &error);
  else if (reply->reason == OXO_REASON_ABORTED)
    applied = oxo_table_end(table, oxo_outcome_aborted(), text, &error);
  else
    applied = oxo_turn_lose(table, mark, (OxoReason) reply->reason, text, &error);
  if (!applied)
    try_later(table, error->message);
}

static void on_answered(const OxoReply *reply, const char *text, void *data)
{
  g_autoptr(OxoTable) table = oxo_table_ref(data);
  bool may_lack_environment =
      table->restored && oxo_table_player_is_callers_program(oxo_table_mover(table));

  table->question = NULL;
  if (reply == NULL)
    try_later(table, text);
  else if (reply->starting && may_lack_environment)
    start_later(table, text);
  else
    apply_reply(table, reply, text);
  update_hold(table);
}

static void ask_bot(OxoTable *table, OxoBot *bot)
{
  const OxoAsk ask = {.bot = bot,
                      .game = table->game,
                      .id = table->id,
                      .seed = table->seed,
                      .left = time_left(table),
                      .said = on_said,
                      .answered = on_answered,
                      .data = table};

  table->question = oxo_pool_ask(table->context->pool, &ask);
}

/* The game may have changed during the look-up, so the player is found again by its name. */
static void on_resolved(OxoLineup *resolved, void *data)
{
  g_autoptr(OxoLineup) lineup = resolved;
  g_autoptr(OxoTable) table = oxo_table_ref(data);
  OxoPlayer *found = &lineup->players[0];
  int side = g_str_equal(found->name, table->players[1].name) ? 1 : 0;
  OxoTablePlayer *player = &table->players[side];
  bool is_to_move = player == oxo_table_mover(table) && oxo_table_is_active(table);

  table->resolving = false;
  if (player->bot == NULL)
    player->bot = g_steal_pointer(&found->bot);
  if (found->error == NULL || !is_to_move)
    go_on(table);
  else if (table->timer == 0)
    try_later(table, found->error->message);
  update_hold(table);
}

/* A table that has come from the store knows its bot only by its spec. */
static void resolve(OxoTable *table, const OxoTablePlayer *player)
{
  const char *specs[] = {player->spec[0] != '\0' ? player->spec : player->name, NULL};
  g_autoptr(GError) error = NULL;
  OxoLineup *lineup =
      oxo_lineup_new(specs, oxo_game_rules(table->game), table->options, OXO_FOR_GAME, &error);

  if (lineup == NULL) {
    try_later(table, error->message);
    return;
  }
  lineup->players[0].name = g_strdup(player->name);
  lineup->environment = g_strdupv(table->environment);
  table->environment_tried = true;
  table->resolving = true;
  update_hold(table);
  oxo_lineup_resolve(lineup, table->context->catalogue, on_resolved, table);
}

static void run_clock(OxoTable *table)
{
  int64_t allowance = oxo_clock_allowance(&oxo_table_mover(table)->control, time_left(table));
  int64_t remaining = allowance - oxo_turn_elapsed(table);
  g_autoptr(GError) error = NULL;

  if (remaining >= 0) {
    guint interval = (guint) MIN(remaining / G_TIME_SPAN_MILLISECOND + 1, G_MAXINT);

    /* At a low priority, so that a move which has already arrived goes first. */
    table->timer = g_timeout_add_full(G_PRIORITY_DEFAULT + 1, interval, on_timer, table, NULL);
    return;
  }
  if (!oxo_turn_lose(table, oxo_table_state_turn(&table->state), OXO_REASON_TIME, NULL, &error))
    try_later(table, error->message);
}

static void go_on(OxoTable *table)
{
  const OxoTablePlayer *player = oxo_table_mover(table);

  if (oxo_table_is_active(table) && table->question == NULL && table->timer == 0) {
    if (player->kind == OXO_PLAYER_PERSON)
      run_clock(table);
    else if (player->bot != NULL)
      ask_bot(table, player->bot);
    else if (!table->resolving)
      resolve(table, player);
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
  table->turn_began = oxo_uptime_now(&table->context->uptime);
  table->turn_started = g_get_real_time();
  if (oxo_table_is_over(table))
    oxo_pool_release(table->context->pool, table->id);
  go_on(table);
}
