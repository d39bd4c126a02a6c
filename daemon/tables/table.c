/* A table is a game's row in the store, unpacked for play. It can be freed whenever no turn is in
 * hand and loaded again later, because of one rule: a change is saved first, and told afterwards.
 *
 * Every change has the same steps. Its maker copies `state` as `before`, changes the state and the
 * game in memory, and calls oxo_table_commit(). That writes the row, begins the next turn, and only
 * then tells the observer, which compares the table with `before` to see what happened. So no
 * signal or reply describes something that the store does not have.
 *
 * If the write fails, the table is rolled back: `before` is put back, and moves are undone or
 * played again until the game agrees with it. Nobody has heard of the change, and the turn in hand
 * goes on. Whatever else the maker changed, such as a player, it must put back itself. */
#include "tables/table.h"

#include "base/error.h"
#include "tables/context.h"

static void init_player(OxoTable *table, int side, const char *name, const char *spec,
                        const char *secret)
{
  OxoTablePlayer *player = &table->players[side];
  g_autoptr(OxoSpec) parsed = oxo_spec_parse(*spec != '\0' ? spec : name, NULL);

  player->name = g_strdup(name);
  player->spec = g_strdup(spec);
  player->secret = g_strdup(secret);
  player->kind = parsed != NULL ? parsed->kind : OXO_PLAYER_BOT;
  if (parsed != NULL && (oxo_spec_is_bot(parsed) || table->options->time_persons))
    player->control = oxo_options_control(table->options, parsed);
  player->timed = player->control.move_time != 0 || player->control.game_time != 0;
  if (player->kind == OXO_PLAYER_OPEN)
    table->state.n_open_seats++;
}

static void clear_player(OxoTablePlayer *player)
{
  g_free(player->name);
  g_free(player->spec);
  g_free(player->secret);
  g_clear_pointer(&player->bot, oxo_bot_unref);
}

/* The open seats are counted later, with the players. */
static OxoTableState state_of(const OxoRow *row)
{
  const OxoRecord *record = &row->record;

  return (OxoTableState){
      .outcome = {.status = record->status, .winner = record->winner, .reason = record->reason},
      .n_moves = record->n_moves,
      .opening = record->opening,
      .undos = record->undos,
      .hints = record->hints,
      .left = {row->left[0], row->left[1]},
      .ended = record->ended,
      .sequence = record->sequence,
  };
}

OxoTable *oxo_table_new(OxoTableContext *context, const OxoRow *row, OxoOptions *options)
{
  const OxoRecord *record = &row->record;
  g_autoptr(OxoTable) table = g_new(OxoTable, 1);

  *table = (OxoTable){
      .context = context,
      .refs = 1,
      .id = record->id,
      .match = record->match,
      .number = record->number,
      .seed = record->seed,
      .started = record->started,
      .rated = record->rated,
      .opener = record->opener,
      .choices = record->choices != NULL ? record->choices : "",
      .tag = g_strdup(record->tag),
      .detail = g_strdup(record->detail),
      .options = options,
      .game = oxo_game_new(record->rules),
      .times = g_new0(uint32_t, oxo_rules_max_moves(record->rules)),
      .weight = oxo_rules_weight(record->rules),
      .state = state_of(row),
  };
  g_strlcpy(table->rules_name, record->rules_name, sizeof table->rules_name);
  if (options == NULL)
    return NULL;
  if (!oxo_game_replay(table->game, record->moves, record->n_moves))
    return NULL;
  /* The row says that the game goes on, but its moves have ended it. */
  if (!oxo_table_is_over(table) && oxo_game_is_over(table->game))
    return NULL;

  table->state.turn = oxo_game_turn(table->game);
  if (record->times != NULL)
    memcpy(table->times, record->times, record->n_moves * sizeof *record->times);
  oxo_evaluations_load(&table->evaluations, record);
  init_player(table, 0, record->x, record->x_spec, row->secrets[0]);
  init_player(table, 1, record->o, record->o_spec, row->secrets[1]);
  return g_steal_pointer(&table);
}

OxoTable *oxo_table_ref(OxoTable *table)
{
  table->refs++;
  return table;
}

void oxo_table_unref(OxoTable *table)
{
  GHashTable *by_id = table->context->by_id;

  g_assert(table->refs > 0);
  table->refs--;
  if (table->refs > 0)
    return;

  /* A table that was never stored, or has been deleted, is not listed. */
  if (g_hash_table_lookup(by_id, &table->id) == table)
    g_hash_table_remove(by_id, &table->id);
  clear_player(&table->players[0]);
  clear_player(&table->players[1]);
  g_clear_pointer(&table->options, oxo_options_unref);
  oxo_game_free(table->game);
  g_strfreev(table->environment);
  g_free(table->times);
  oxo_evaluations_clear(&table->evaluations);
  g_free(table->tag);
  g_free(table->detail);
  g_free(table);
}

bool oxo_table_is_active(const OxoTable *table)
{
  const OxoTablePlayer *mover = &table->players[oxo_side(oxo_table_state_turn(&table->state))];

  return table->state.outcome.status == OXO_STATUS_IN_PROGRESS &&
         (mover->kind != OXO_PLAYER_PERSON || mover->timed);
}

bool oxo_table_player_is_callers_program(const OxoTablePlayer *player)
{
  return player->kind == OXO_PLAYER_ENGINE || g_str_has_prefix(player->spec, "bot:/");
}

bool oxo_table_lacks_environment(const OxoTable *table)
{
  return table->restored && table->environment == NULL && !oxo_table_is_over(table) &&
         (oxo_table_player_is_callers_program(&table->players[0]) ||
          oxo_table_player_is_callers_program(&table->players[1]));
}

void oxo_table_set_environment(OxoTable *table, char **environment)
{
  g_strfreev(table->environment);
  table->environment = g_strdupv(environment);
  for (int side = 0; side < 2; side++)
    if (oxo_table_player_is_callers_program(&table->players[side]))
      g_clear_pointer(&table->players[side].bot, oxo_bot_unref);
  table->environment_tried = false;
}

OxoRow oxo_table_row(const OxoTable *table)
{
  const OxoTableState *state = &table->state;
  const OxoTablePlayer *x = &table->players[0], *o = &table->players[1];
  bool timed = false;

  for (unsigned i = 0; i < state->n_moves; i++)
    timed |= table->times[i] != 0;
  return (OxoRow){
      .record = {.size = sizeof(OxoRecord),
                 .status = state->outcome.status,
                 .winner = state->outcome.winner,
                 .reason = state->outcome.reason,
                 .id = table->id,
                 .sequence = state->sequence,
                 .x = x->name,
                 .o = o->name,
                 .x_spec = x->spec,
                 .o_spec = o->spec,
                 .rules = oxo_game_rules(table->game),
                 .rules_name = table->rules_name,
                 .moves = oxo_game_moves(table->game),
                 .times = timed ? table->times : NULL,
                 .marks = oxo_game_marks(table->game),
                 .evaluations = oxo_evaluations_data(&table->evaluations),
                 .evaluations_size = table->evaluations.size,
                 .n_moves = state->n_moves,
                 .opening = state->opening,
                 .undos = state->undos,
                 .hints = state->hints,
                 .started = table->started,
                 .ended = state->ended,
                 .match = table->match,
                 .number = table->number,
                 .seed = table->seed,
                 .tag = table->tag,
                 .detail = table->detail,
                 .rated = table->rated,
                 .opener = table->opener,
                 .choices = table->choices},
      .secrets = {x->secret, o->secret},
      .left = {state->left[0], state->left[1]},
      .turn = state->turn,
      .active = oxo_table_is_active(table),
  };
}

/* Undone moves stay in the game's array, so they can be played again from there. */
static void roll_back(OxoTable *table, const OxoTableState *before)
{
  OxoGame *game = table->game;

  while (oxo_game_n_moves(game) > before->n_moves)
    oxo_game_undo(game);
  while (oxo_game_n_moves(game) < before->n_moves)
    if (!oxo_game_play(game, oxo_game_moves(game)[oxo_game_n_moves(game)]))
      break;
  oxo_evaluations_rewind(&table->evaluations, before->n_moves);
  table->state = *before;
}

bool oxo_table_commit(OxoTable *table, const OxoTableState *before, GError **error)
{
  const OxoTableContext *context = table->context;
  OxoTableState *state = &table->state;
  bool only_moves = state->outcome.status == before->outcome.status &&
                    state->n_open_seats == before->n_open_seats;
  bool saved;
  OxoRow row;

  state->n_moves = oxo_game_n_moves(table->game);
  state->turn = oxo_game_turn(table->game);
  state->opening = MIN(state->opening, state->n_moves);
  if (oxo_table_is_over(table) && state->ended == 0)
    state->ended = g_get_real_time();

  if (state->n_moves < before->n_moves)
    oxo_evaluations_rewind(&table->evaluations, state->n_moves);

  row = oxo_table_row(table);
  if (only_moves)
    saved = oxo_store_save_moves(context->store, &row, error);
  else
    saved = oxo_store_save_game(context->store, &row, error);
  if (!saved) {
    roll_back(table, before);
    return false;
  }
  state->sequence = row.record.sequence;

  /* Only a hint was counted: the same turn goes on, and there is nothing to tell. */
  if (only_moves && state->n_moves == before->n_moves)
    return true;
  context->begin_turn(table);
  context->observer.changed(table, before, context->observer.data);
  return true;
}

/* As oxo_table_commit(), for a change that comes with a detail. That may be NULL. */
static bool commit_with_detail(OxoTable *table, const OxoTableState *before, const char *detail,
                               GError **error)
{
  g_free(table->detail);
  table->detail = g_strdup(detail != NULL ? detail : "");
  if (!oxo_table_commit(table, before, error)) {
    table->detail[0] = '\0';
    return false;
  }
  return true;
}

bool oxo_table_commit_position(OxoTable *table, const OxoTableState *before, GError **error)
{
  g_autoptr(GError) fault = NULL;

  table->state.outcome = oxo_game_outcome(table->game);
  if (!oxo_game_check_sound(table->game, &fault))
    return commit_with_detail(table, before, fault->message, error);
  return oxo_table_commit(table, before, error);
}

bool oxo_table_move(OxoTable *table, OxoMove move, int64_t used, const OxoEvaluation *evaluation,
                    GError **error)
{
  OxoTableState before = table->state;
  int side = oxo_side(oxo_table_state_turn(&before));

  if (!oxo_game_play(table->game, move))
    return OXO_THROW(error, FAILED, "its runner sent a move that cannot be played");
  table->times[before.n_moves] = (uint32_t) CLAMP(used / G_TIME_SPAN_MILLISECOND, 0, G_MAXUINT32);
  oxo_evaluations_forget_rewound(&table->evaluations);
  if (evaluation != NULL)
    oxo_evaluations_add(&table->evaluations, before.n_moves, evaluation);
  if (table->players[side].timed)
    table->state.left[side] =
        oxo_clock_charge(&table->players[side].control, before.left[side], used);
  return oxo_table_commit_position(table, &before, error);
}

bool oxo_table_end(OxoTable *table, OxoOutcome outcome, const char *detail, GError **error)
{
  OxoTableState before = table->state;

  table->state.outcome = outcome;
  if (outcome.reason == OXO_REASON_TIME)
    table->state.left[oxo_side(oxo_opponent(outcome.winner))] = 0;
  return commit_with_detail(table, &before, detail, error);
}
