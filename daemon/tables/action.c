#include "tables/action.h"

#include "base/error.h"
#include "rules/notation.h"
#include "tables/turn.h"

#include <sys/random.h>

static bool check_not_over(const OxoTable *table, GError **error)
{
  const OxoOutcome *outcome = &table->state.outcome;

  if (outcome->status == OXO_STATUS_WON)
    return OXO_THROW(error, GAME_OVER,
                     "Game %" G_GUINT64_FORMAT " is over, and %s won it (%s): start a new one",
                     table->id, oxo_mark_name(outcome->winner), oxo_reason_name(outcome->reason));
  if (oxo_table_is_over(table))
    return OXO_THROW(error, GAME_OVER, "Game %" G_GUINT64_FORMAT " is over (%s): start a new one",
                     table->id, oxo_status_name(outcome->status));
  return true;
}

bool oxo_action_check_playing(const OxoTable *table, GError **error)
{
  if (!check_not_over(table, error))
    return false;
  if (table->state.n_open_seats > 0)
    return OXO_THROW(error, WRONG_STATE,
                     "Game %" G_GUINT64_FORMAT " has an open seat: someone must Join first",
                     table->id);
  return true;
}

static bool refuse_joined(const OxoTable *table, OxoMark mark, GError **error)
{
  return OXO_THROW(error, ACCESS_DENIED, "%s has joined as %s: only that seat may act for the side",
                   table->players[oxo_side(mark)].name, oxo_mark_name(mark));
}

static bool check_turn(const OxoTable *table, const OxoAttempt *attempt, GError **error)
{
  OxoMark turn = oxo_table_state_turn(&table->state);
  const OxoTablePlayer *player = &table->players[oxo_side(turn)];
  bool by_seat = attempt->seat != OXO_MARK_NONE;

  if (!by_seat && player->secret != NULL)
    return refuse_joined(table, turn, error);
  if (player->kind != OXO_PLAYER_PERSON || (by_seat && attempt->seat != turn))
    return OXO_THROW(error, NOT_YOUR_TURN,
                     "It is the turn of %s (%s): Wait returns when it is yours",
                     oxo_mark_name(turn), player->name);
  if (attempt->numbered && attempt->number != table->state.n_moves + 1)
    return OXO_THROW(error, NOT_YOUR_TURN, "The next move is number %u, not %u",
                     table->state.n_moves + 1, attempt->number);
  return true;
}

static bool is_timed_person(const OxoTablePlayer *player)
{
  return player->kind == OXO_PLAYER_PERSON && player->timed;
}

/* Ends the game, and fails, if the person to move is out of time. The turn's timer does the same,
 * but a call can be served before it. */
static bool enforce_clock(OxoTable *table, int64_t used, GError **error)
{
  OxoMark turn = oxo_table_state_turn(&table->state);
  const OxoTablePlayer *player = oxo_table_mover(table);
  int64_t allowance = oxo_clock_allowance(&player->control, table->state.left[oxo_side(turn)]);

  if (!is_timed_person(player) || allowance == 0 || used <= allowance)
    return true;
  if (!oxo_table_end(table, oxo_outcome_loss(turn, OXO_REASON_TIME), NULL, error))
    return false;
  return check_not_over(table, error);
}

static bool find_move(OxoGame *game, const OxoAttempt *attempt, OxoMove *move, GError **error)
{
  if (attempt->drop)
    return oxo_game_check_drop(game, attempt->column, move, error);
  return oxo_game_check(game, attempt->row, attempt->column, move, error);
}

bool oxo_action_play(OxoTable *table, const OxoAttempt *attempt, GError **error)
{
  int64_t elapsed = oxo_turn_elapsed(table);
  int64_t used = MAX(elapsed - attempt->delay, 0);
  OxoMove move;

  if (!oxo_action_check_playing(table, error))
    return false;
  if (!enforce_clock(table, used, error))
    return false;
  if (!check_turn(table, attempt, error))
    return false;
  if (!oxo_turn_check_room(table, error))
    return false;
  if (!find_move(table->game, attempt, &move, error))
    return false;
  return oxo_table_move(table, move, used, NULL, error);
}

/* The increment that the move earned goes with it. The moves of the opening earned none. */
static void take_back_move(OxoTable *table)
{
  OxoTableState *state = &table->state;
  int64_t gained = 0;
  unsigned ply;
  int side;

  g_assert(oxo_game_n_moves(table->game) > 0);
  oxo_game_undo(table->game);
  ply = oxo_game_n_moves(table->game);
  side = oxo_side(oxo_game_turn(table->game));
  if (ply >= state->opening)
    gained = (int64_t) table->players[side].control.increment * G_TIME_SPAN_MILLISECOND;
  state->left[side] = MAX(state->left[side] - gained, 0);
}

/* How many moves there are from the last that a person made, that one included; or 0. */
static unsigned count_since_person_moved(const OxoTable *table)
{
  unsigned n_moves = table->state.n_moves;

  for (unsigned count = 1; count <= n_moves; count++) {
    OxoMark mark = oxo_game_mark_of(table->game, n_moves - count);

    if (table->players[oxo_side(mark)].kind == OXO_PLAYER_PERSON)
      return count;
  }
  return 0;
}

/* Takes back the last move that a person made, and a bot's answers to it if there are any. */
bool oxo_action_undo(OxoTable *table, GError **error)
{
  int64_t used = oxo_turn_elapsed(table);
  OxoTableState before = table->state;
  int side = oxo_side(oxo_table_state_turn(&before));
  const OxoTablePlayer *mover = &table->players[side];
  unsigned count = count_since_person_moved(table);

  if (!oxo_action_check_playing(table, error))
    return false;
  if (!enforce_clock(table, used, error))
    return false;
  if (oxo_table_has_seats(table))
    return OXO_THROW(error, ACCESS_DENIED, "A game with a joined seat has no Undo");
  if (count == 0)
    return OXO_THROW(error, NOTHING_TO_UNDO, "No person has made a move that could be taken back");

  if (is_timed_person(mover))
    table->state.left[side] = MAX(before.left[side] - used, 0);
  for (unsigned i = 0; i < count; i++)
    take_back_move(table);
  table->state.undos++;
  return oxo_table_commit_position(table, &before, error);
}

bool oxo_action_resign(OxoTable *table, OxoMark mark, bool by_seat, GError **error)
{
  OxoMark turn = oxo_table_state_turn(&table->state);
  const OxoTablePlayer *player;

  if (!oxo_action_check_playing(table, error))
    return false;
  if (mark == OXO_MARK_NONE)
    mark = oxo_table_mover(table)->kind == OXO_PLAYER_PERSON ? turn : oxo_opponent(turn);
  player = &table->players[oxo_side(mark)];
  if (!by_seat && player->secret != NULL)
    return refuse_joined(table, mark, error);
  if (player->kind != OXO_PLAYER_PERSON)
    return OXO_THROW(error, ACCESS_DENIED,
                     "%s is %s, and nobody resigns for a bot: Abort the game instead",
                     oxo_mark_name(mark), player->name);
  return oxo_table_end(table, oxo_outcome_loss(mark, OXO_REASON_RESIGNED), NULL, error);
}

bool oxo_action_abort(OxoTable *table, GError **error)
{
  if (!check_not_over(table, error))
    return false;
  return oxo_table_end(table, oxo_outcome_aborted(), NULL, error);
}

bool oxo_action_count_hint(OxoTable *table, GError **error)
{
  OxoTableState before = table->state;

  if (!check_not_over(table, error))
    return false;
  table->state.hints++;
  return oxo_table_commit(table, &before, error);
}

/* From the kernel: GLib's random numbers, and so its UUIDs, can be predicted. */
static char *make_secret(GError **error)
{
  uint64_t bits[2];

  if (getrandom(bits, sizeof bits, 0) != sizeof bits)
    return OXO_THROW_NULL(error, FAILED, "Cannot make a secret: %s", g_strerror(errno));
  return g_strdup_printf("%016" G_GINT64_MODIFIER "x%016" G_GINT64_MODIFIER "x", bits[0], bits[1]);
}

static bool seat_person(OxoTable *table, OxoTablePlayer *player, const char *name, GError **error)
{
  const OxoTableState before = table->state;
  const OxoTablePlayer open = *player;

  g_assert(open.kind == OXO_PLAYER_OPEN);
  player->secret = make_secret(error);
  if (player->secret == NULL)
    return false;
  player->kind = OXO_PLAYER_PERSON;
  player->name = g_strdup(name);
  table->state.n_open_seats--;
  if (table->state.n_open_seats == 0)
    table->state.outcome.status = OXO_STATUS_IN_PROGRESS;

  /* The rollback covers the state, but not the players. */
  if (!oxo_table_commit(table, &before, error)) {
    g_free(player->secret);
    g_free(player->name);
    *player = open;
    return false;
  }
  g_free(open.name);
  return true;
}

const char *oxo_action_join(OxoTable *table, const char *name, GError **error)
{
  int side = table->players[0].kind == OXO_PLAYER_OPEN ? 0 : 1;
  OxoTablePlayer *player = &table->players[side];
  g_autoptr(OxoSpec) spec = NULL;

  if (!check_not_over(table, error))
    return NULL;
  if (table->state.n_open_seats == 0)
    return OXO_THROW_NULL(error, NO_OPEN_SEAT, "Game %" G_GUINT64_FORMAT " has both its players",
                          table->id);
  spec = oxo_spec_parse(name, error);
  if (spec == NULL)
    return NULL;
  if (spec->kind != OXO_PLAYER_PERSON || g_str_equal(name, table->players[!side].name))
    return OXO_THROW_NULL(error, INVALID_ARGS,
                          "Join takes a person's name, not empty and not the other player's");
  if (!oxo_turn_check_room(table, error))
    return NULL;
  if (!seat_person(table, player, spec->target, error))
    return NULL;
  return player->secret;
}

void oxo_action_lend_environment(OxoTable *table, char **environment)
{
  oxo_table_set_environment(table, environment);
  oxo_turn_retry_now(table);
}
