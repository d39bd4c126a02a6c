#include "tables/private.h"

#include "base/error.h"
#include "rules/notation.h"

#include <sys/random.h>

static const OxoTablePlayer *mover(const OxoTable *table)
{
  return &table->players[oxo_side(oxo_table_state_turn(&table->state))];
}

bool oxo_table_is_active(const OxoTable *table)
{
  return table->state.outcome.status == OXO_STATUS_IN_PROGRESS &&
         (mover(table)->kind != OXO_PLAYER_PERSON || mover(table)->timed);
}

bool oxo_table_player_is_callers_program(const OxoTablePlayer *side)
{
  return side->kind == OXO_PLAYER_ENGINE || g_str_has_prefix(side->spec, "bot:/");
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
  for (OxoTablePlayer *side = table->players; side < table->players + 2; side++)
    if (oxo_table_player_is_callers_program(side))
      g_clear_pointer(&side->bot, oxo_bot_unref);
  table->environment_tried = false;
  if (environment != NULL)
    oxo_turn_retry_now(table);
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
                 .rules = &table->game->rules,
                 .rules_name = table->rules_name,
                 .moves = table->game->moves,
                 .times = timed ? table->times : NULL,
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
                 .rated = table->rated},
      .secrets = {x->secret, o->secret},
      .left = {state->left[0], state->left[1]},
      .active = oxo_table_is_active(table),
  };
}

/* Undone moves stay in the game's array, so they can be played again from there. */
static void roll_back(OxoTable *table, const OxoTableState *before)
{
  OxoGame *game = table->game;

  while (game->n_moves > before->n_moves)
    oxo_game_undo(game);
  while (game->n_moves < before->n_moves && oxo_game_play(game, game->moves[game->n_moves]))
    ;
  table->state = *before;
}

static bool commit(OxoTable *table, const OxoTableState *before, GError **error)
{
  const OxoTableRegistry *tables = table->tables;
  OxoTableState *state = &table->state;
  bool only_moves = state->outcome.status == before->outcome.status &&
                    state->n_open_seats == before->n_open_seats;
  OxoRow row;

  state->n_moves = table->game->n_moves;
  state->opening = MIN(state->opening, state->n_moves);
  if (oxo_table_is_over(table) && state->ended == 0)
    state->ended = g_get_real_time();
  row = oxo_table_row(table);
  if (!(only_moves ? oxo_store_save_moves(tables->store, &row, error)
                   : oxo_store_save_game(tables->store, &row, error))) {
    roll_back(table, before);
    return false;
  }

  state->sequence = row.record.sequence;
  if (only_moves && state->n_moves == before->n_moves)
    return true;
  oxo_turn_begin(table);
  tables->observer.changed(table, before, tables->observer.data);
  return true;
}

bool oxo_table_move(OxoTable *table, OxoMove move, int64_t used, GError **error)
{
  OxoTableState before = table->state;
  int side = oxo_side(oxo_table_state_turn(&before));

  if (!oxo_game_play(table->game, move))
    return OXO_THROW(error, FAILED, "its runner sent a move that cannot be played");
  table->times[before.n_moves] = (uint32_t) CLAMP(used / 1000, 0, G_MAXUINT32);
  table->state.outcome = table->game->outcome;
  if (table->players[side].timed)
    table->state.left[side] =
        oxo_clock_charge(&table->players[side].control, before.left[side], used);
  return commit(table, &before, error);
}

bool oxo_table_end(OxoTable *table, OxoOutcome outcome, const char *detail, GError **error)
{
  OxoTableState before = table->state;

  table->state.outcome = outcome;
  if (outcome.reason == OXO_REASON_TIME)
    table->state.left[oxo_side(oxo_opponent(outcome.winner))] = 0;
  g_free(table->detail);
  table->detail = g_strdup(detail != NULL ? detail : "");
  if (commit(table, &before, error))
    return true;
  table->detail[0] = '\0';
  return false;
}

static bool check_not_over(const OxoTable *table, GError **error)
{
  const OxoOutcome *outcome = &table->state.outcome;

  if (outcome->status == OXO_STATUS_WON)
    return OXO_THROW(error, GAME_OVER,
                     "Game %" G_GUINT64_FORMAT " is over, and %s won it (%s): start a new one",
                     table->id, oxo_mark_name(outcome->winner), oxo_reason_name(outcome->reason));
  return !oxo_table_is_over(table) ||
         OXO_THROW(error, GAME_OVER, "Game %" G_GUINT64_FORMAT " is over (%s): start a new one",
                   table->id, oxo_status_name(outcome->status));
}

bool oxo_table_check_playing(const OxoTable *table, GError **error)
{
  return check_not_over(table, error) &&
         (table->state.n_open_seats == 0 ||
          OXO_THROW(error, WRONG_STATE,
                    "Game %" G_GUINT64_FORMAT " has an open seat: someone must Join first",
                    table->id));
}

static bool refuse_joined(const OxoTable *table, OxoMark mark, GError **error)
{
  return OXO_THROW(error, ACCESS_DENIED, "%s has joined as %s: only that seat may act for the side",
                   table->players[oxo_side(mark)].name, oxo_mark_name(mark));
}

static bool check_turn(const OxoTable *table, const OxoAttempt *attempt, GError **error)
{
  OxoMark turn = oxo_table_state_turn(&table->state);
  const OxoTablePlayer *side = mover(table);

  if (attempt->seat == OXO_MARK_NONE && side->secret != NULL)
    return refuse_joined(table, turn, error);
  if (side->kind != OXO_PLAYER_PERSON || (attempt->seat != OXO_MARK_NONE && attempt->seat != turn))
    return OXO_THROW(error, NOT_YOUR_TURN,
                     "It is the turn of %s (%s): Wait returns when it is yours",
                     oxo_mark_name(turn), side->name);
  return !attempt->numbered || attempt->number == table->state.n_moves + 1 ||
         OXO_THROW(error, NOT_YOUR_TURN, "The next move is number %u, not %u",
                   table->state.n_moves + 1, attempt->number);
}

/* The timer may not have had its turn yet. */
static bool check_flag(OxoTable *table, int64_t used, GError **error)
{
  OxoMark turn = oxo_table_state_turn(&table->state);
  int64_t allowance =
      oxo_clock_allowance(&mover(table)->control, table->state.left[oxo_side(turn)]);

  if (!mover(table)->timed || mover(table)->kind != OXO_PLAYER_PERSON || allowance == 0 ||
      used <= allowance)
    return true;
  return oxo_table_end(table, oxo_outcome_loss(turn, OXO_REASON_TIME), NULL, error) &&
         check_not_over(table, error);
}

bool oxo_table_play(OxoTable *table, const OxoAttempt *attempt, GError **error)
{
  int64_t used = MAX(oxo_turn_elapsed(table) - attempt->delay, 0);
  OxoMove move;

  return oxo_table_check_playing(table, error) && check_flag(table, used, error) &&
         check_turn(table, attempt, error) && oxo_turn_check_room(table, error) &&
         (attempt->drop
              ? oxo_game_check_drop(table->game, attempt->column, &move, error)
              : oxo_game_check(table->game, attempt->row, attempt->column, &move, error)) &&
         oxo_table_move(table, move, used, error);
}

bool oxo_table_undo(OxoTable *table, GError **error)
{
  int64_t used = oxo_turn_elapsed(table);
  OxoTableState before = table->state;
  int side = oxo_side(oxo_table_state_turn(&before));
  unsigned count = table->players[!side].kind == OXO_PLAYER_PERSON ? 1 : 2;

  if (!oxo_table_check_playing(table, error) || !check_flag(table, used, error))
    return false;
  if (oxo_table_has_seats(table))
    return OXO_THROW(error, ACCESS_DENIED, "A game with a joined seat has no Undo");
  if (before.n_moves < count || (count == 2 && table->players[side].kind != OXO_PLAYER_PERSON))
    return OXO_THROW(error, NOTHING_TO_UNDO, "No person has made a move that could be taken back");

  if (table->players[side].kind == OXO_PLAYER_PERSON && table->players[side].timed)
    table->state.left[side] = MAX(before.left[side] - used, 0);
  /* A move's increment goes with it. */
  while (count-- > 0 && oxo_game_undo(table->game)) {
    unsigned ply = table->game->n_moves;
    int64_t gained =
        ply >= before.opening ? (int64_t) table->players[ply % 2].control.increment * 1000 : 0;

    table->state.left[ply % 2] = MAX(table->state.left[ply % 2] - gained, 0);
  }
  table->state.undos++;
  return commit(table, &before, error);
}

bool oxo_table_resign(OxoTable *table, OxoMark mark, bool by_seat, GError **error)
{
  OxoMark turn = oxo_table_state_turn(&table->state);

  if (!oxo_table_check_playing(table, error))
    return false;
  if (mark == OXO_MARK_NONE)
    mark = mover(table)->kind == OXO_PLAYER_PERSON ? turn : oxo_opponent(turn);
  if (!by_seat && table->players[oxo_side(mark)].secret != NULL)
    return refuse_joined(table, mark, error);
  if (table->players[oxo_side(mark)].kind != OXO_PLAYER_PERSON)
    return OXO_THROW(error, ACCESS_DENIED,
                     "%s is %s, and nobody resigns for a bot: Abort the game instead",
                     oxo_mark_name(mark), table->players[oxo_side(mark)].name);
  return oxo_table_end(table, oxo_outcome_loss(mark, OXO_REASON_RESIGNED), NULL, error);
}

bool oxo_table_abort(OxoTable *table, GError **error)
{
  return check_not_over(table, error) &&
         oxo_table_end(table, (OxoOutcome){OXO_STATUS_ABORTED, OXO_MARK_NONE, OXO_REASON_ABORTED},
                       NULL, error);
}

bool oxo_table_count_hint(OxoTable *table, GError **error)
{
  OxoTableState before = table->state;

  if (!check_not_over(table, error))
    return false;
  table->state.hints++;
  return commit(table, &before, error);
}

/* GLib's generators, its UUIDs' too, can be predicted. */
static char *make_secret(GError **error)
{
  uint64_t bits[2];

  if (getrandom(bits, sizeof bits, 0) != sizeof bits)
    return OXO_THROW_NULL(error, FAILED, "Cannot make a secret: %s", g_strerror(errno));
  return g_strdup_printf("%016" G_GINT64_MODIFIER "x%016" G_GINT64_MODIFIER "x", bits[0], bits[1]);
}

const char *oxo_table_join(OxoTable *table, const char *name, GError **error)
{
  OxoTableState before = table->state;
  int index = table->players[0].kind != OXO_PLAYER_OPEN;
  OxoTablePlayer *side = &table->players[index], open = *side;
  g_autoptr(OxoSpec) spec = NULL;

  if (!check_not_over(table, error))
    return NULL;
  if (before.n_open_seats == 0)
    return OXO_THROW_NULL(error, NO_OPEN_SEAT, "Game %" G_GUINT64_FORMAT " has both its players",
                          table->id);
  if ((spec = oxo_spec_parse(name, error)) == NULL)
    return NULL;
  if (spec->kind != OXO_PLAYER_PERSON || g_str_equal(name, table->players[!index].name))
    return OXO_THROW_NULL(error, INVALID_ARGS,
                          "Join takes a person's name, not empty and not the other player's");
  if (!oxo_turn_check_room(table, error))
    return NULL;
  if ((side->secret = make_secret(error)) == NULL)
    return NULL;

  side->kind = OXO_PLAYER_PERSON;
  side->name = spec->target;
  if (--table->state.n_open_seats == 0)
    table->state.outcome.status = OXO_STATUS_IN_PROGRESS;
  if (!commit(table, &before, error)) {
    g_free(side->secret);
    *side = open;
    return NULL;
  }
  spec->target = open.name;
  return side->secret;
}
