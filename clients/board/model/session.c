/* The game is loaded whole, and then follows its signals, so a move costs no more on a long game
 * than on a short one. A signal that comes during a load, or out of turn, leads to another load. */
#include "board/model/session.h"

#include "board/model/rights.h"
#include "common/bot.h"
#include "common/dict.h"
#include "common/object-path.h"
#include "common/rules.h"

#define EVALUATIONS_MS 500

static void load(void *data);

static void set_value(GVariant **slot, GVariant *value)
{
  g_clear_pointer(slot, g_variant_unref);
  *slot = value != NULL ? g_variant_ref_sink(value) : NULL;
}

static void tell(const Session *session)
{
  if (session->properties != NULL)
    session->observer.changed(session->observer.data);
}

const char *session_text(const Session *session, const char *property)
{
  return dict_text(session->properties, property);
}

const char *session_player(const Session *session, char mark)
{
  return session_text(session, mark == 'X' ? "PlayerX" : "PlayerO");
}

bool session_is_over(const Session *session)
{
  return !g_str_equal(session_text(session, "Status"), "waiting") &&
         !g_str_equal(session_text(session, "Status"), "in-progress");
}

bool session_is_users(const Session *session)
{
  return session->is_own || session->seat != NULL;
}

static bool is_users_turn(const Session *session)
{
  char turn = *session_text(session, "Turn");

  if (turn == '\0')
    return false;
  if (session->seat != NULL)
    return turn == session->seat_mark;
  return session->is_own && bot_prefix(session_player(session, turn)) == NULL;
}

bool session_may_move(const Session *session)
{
  return session->shown == SESSION_LIVE && is_users_turn(session);
}

unsigned session_moves_shown(const Session *session)
{
  return MIN(session->shown, session->moves->len);
}

static void on_legal_moves(void *data, GVariant *cells)
{
  Session *session = data;

  if (cells == NULL || !is_users_turn(session))
    return;
  cell_array_set(session->legal, cells);
  tell(session);
}

static void on_evaluations(void *data, GVariant *evaluations)
{
  Session *session = data;

  set_value(&session->evaluations, evaluations);
  tell(session);
}

static void fetch_evaluations(void *data)
{
  Session *session = data;

  calls_try(session->calls, session->path, "Game.ListEvaluations", NULL, on_evaluations);
}

/* What follows any change of position. In a plain game the legal moves are the empty cells, which
 * on a large board would be a large reply. */
static void follow_position(Session *session)
{
  const char *rules = session_text(session, "Rules");
  bool is_plain =
      rules_are_built_in(rules) && !rules_have_gravity(rules) && strstr(rules, "renju") == NULL;

  session->has_hint = false;
  g_array_set_size(session->legal, 0);
  if (session->shown >= session->moves->len)
    session->shown = SESSION_LIVE;
  if (!is_plain && is_users_turn(session))
    calls_try(session->calls, session->path, "Game.ListLegalMoves", NULL, on_legal_moves);
  if (session_is_over(session))
    fetch_evaluations(session);
  else if (!session_is_users(session))
    calls_soon(session->calls, EVALUATIONS_MS, fetch_evaluations);
  tell(session);
}

/* The observer frees the session. */
static void give_up(const Session *session)
{
  if (calls_last_failure(session->calls) != NULL)
    session->observer.failed(session->observer.data, calls_last_failure(session->calls));
  session->observer.gone(session->observer.data);
}

/* Replies come in the order of the calls, and this is the last. */
static void on_moves_fetched(void *data, GVariant *cells)
{
  Session *session = data;
  const char *marks;

  session->is_loading = false;
  if (cells == NULL || session->fetched == NULL || session->record == NULL) {
    if (session->properties == NULL)
      give_up(session);
    return;
  }
  set_value(&session->properties, session->fetched);
  cell_array_set(session->moves, cells);
  marks = dict_text(session->record, "marks");
  g_string_assign(session->marks, marks);
  while (session->marks->len < session->moves->len)
    g_string_append_c(session->marks, session->marks->len % 2 == 0 ? 'X' : 'O');
  g_string_truncate(session->marks, session->moves->len);
  if (session->is_stale)
    load(session);
  follow_position(session);
}

static void on_properties_fetched(void *data, GVariant *properties)
{
  Session *session = data;

  set_value(&session->fetched, properties);
  if (properties == NULL && session->properties == NULL)
    give_up(session);
}

static void on_record_fetched(void *data, GVariant *record)
{
  Session *session = data;

  if (record != NULL)
    set_value(&session->record, record);
}

static void on_seat_fetched(void *data, GVariant *seat)
{
  Session *session = data;

  if (seat != NULL)
    session->seat_mark = *dict_text(seat, "Mark");
}

static void load(void *data)
{
  Session *session = data;

  session->is_stale = session->is_loading;
  if (session->is_loading)
    return;
  session->is_loading = true;
  if (session->seat != NULL)
    calls_get_properties(session->calls, session->seat, "Seat", on_seat_fetched);
  calls_get_properties(session->calls, session->path, "Game", on_properties_fetched);
  calls_try(session->calls, session->path, "Game.GetRecord", NULL, on_record_fetched);
  calls_try(session->calls, session->path, "Game.ListMoves", NULL, on_moves_fetched);
}

/* A move's Moved follows this at once, and the observer is told then. */
static void on_properties_changed(void *data, GVariant *arguments)
{
  Session *session = data;
  g_autoptr(GVariant) changes = g_variant_get_child_value(arguments, 1);
  g_auto(GVariantDict) all = G_VARIANT_DICT_INIT(session->properties);

  if (session->is_loading || session->properties == NULL) {
    load(session);
    return;
  }
  EACH (change, changes) {
    g_autoptr(GVariant) value = NULL;
    const char *name;

    g_variant_get(change, "{&sv}", &name, &value);
    g_variant_dict_insert_value(&all, name, value);
  }
  set_value(&session->properties, g_variant_dict_end(&all));
  if (dict_count(session->properties, "MoveCount") != session->moves->len + 1)
    load(session);
}

static void on_moved(void *data, GVariant *arguments)
{
  Session *session = data;
  const char *mark;
  uint32_t number;
  Cell cell;

  g_variant_get(arguments, "(u&suu)", &number, &mark, &cell.row, &cell.column);
  if (session->is_loading || session->properties == NULL || number != session->moves->len + 1) {
    load(session);
    return;
  }
  g_array_append_val(session->moves, cell);
  g_string_append_c(session->marks, *mark);
  follow_position(session);
}

static void on_game_over(void *session, G_GNUC_UNUSED GVariant *arguments)
{
  load(session);
}

static void on_said(void *data, GVariant *arguments)
{
  const Session *session = data;
  const char *mark, *text;

  g_variant_get(arguments, "(&s&s)", &mark, &text);
  if (session->properties != NULL)
    session->observer.said(session->observer.data, *mark, text);
}

static void on_game_removed(void *data, GVariant *arguments)
{
  const Session *session = data;
  const char *path;

  g_variant_get(arguments, "(&o)", &path);
  if (g_str_equal(path, session->path))
    session->observer.gone(session->observer.data);
}

static void on_match_removed(void *data, GVariant *arguments)
{
  const Session *session = data;
  const char *path;

  g_variant_get(arguments, "(&o)", &path);
  if (session->record != NULL && dict_count(session->record, "match") == object_path_id(path))
    session->observer.gone(session->observer.data);
}

static void on_error(void *data, const char *message)
{
  const Session *session = data;

  session->observer.failed(session->observer.data, message);
}

Session *session_new(const char *path, const SessionObserver *observer)
{
  Session *session = g_new(Session, 1);

  *session = (Session){
      .path = g_strdup(path),
      .moves = g_array_new(FALSE, FALSE, sizeof(Cell)),
      .marks = g_string_new(NULL),
      .legal = g_array_new(FALSE, FALSE, sizeof(Cell)),
      .seat = rights_take_seat(path),
      .is_own = rights_own_game(path),
      .shown = SESSION_LIVE,
      .observer = *observer,
      .calls = calls_new(session, on_error),
  };
  calls_listen(session->calls, path, "PropertiesChanged", on_properties_changed);
  calls_listen(session->calls, path, "Moved", on_moved);
  calls_listen(session->calls, path, "GameOver", on_game_over);
  calls_listen(session->calls, path, "Said", on_said);
  calls_listen(session->calls, OBJECT_PATH_ROOT, "GameRemoved", on_game_removed);
  calls_listen(session->calls, OBJECT_PATH_ROOT, "MatchRemoved", on_match_removed);
  calls_follow_daemon(session->calls, load);
  load(session);
  return session;
}

void session_free(Session *session)
{
  calls_free(session->calls);
  g_clear_pointer(&session->seat, rights_give_back_seat);
  set_value(&session->properties, NULL);
  set_value(&session->fetched, NULL);
  set_value(&session->record, NULL);
  set_value(&session->evaluations, NULL);
  set_value(&session->earlier_board, NULL);
  g_array_unref(session->moves);
  g_array_unref(session->legal);
  g_string_free(session->marks, TRUE);
  g_free(session->path);
  g_free(session);
}

/* A Seat has the same methods for this as the Game. */
static void act(Session *session, const char *member, GVariant *arguments)
{
  g_autofree char *method = g_strconcat(session->seat != NULL ? "Seat." : "Game.", member, NULL);

  calls_call(session->calls, session->seat != NULL ? session->seat : session->path, method,
             arguments, NULL);
}

void session_play(Session *session, Cell cell)
{
  if (rules_have_gravity(session_text(session, "Rules")))
    act(session, "Drop", g_variant_new("(u)", cell.column));
  else
    act(session, "Play", g_variant_new("(uu)", cell.row, cell.column));
}

static void on_earlier_board(void *data, GVariant *board)
{
  Session *session = data;

  session->is_asking_board = false;
  if (board == NULL) {
    session_show_move(session, SESSION_LIVE);
    return;
  }
  set_value(&session->earlier_board, board);
  session->earlier_moves = session->asked_moves;
  if (session->shown != session->asked_moves)
    session_show_move(session, session->shown);
  else
    tell(session);
}

/* One board is asked for at a time, so a key that is held down builds up no backlog. */
void session_show_move(Session *session, unsigned n_moves)
{
  session->shown = n_moves < session->moves->len ? n_moves : SESSION_LIVE;
  if (session->shown == SESSION_LIVE) {
    set_value(&session->earlier_board, NULL);
  } else if (!session->is_asking_board) {
    session->is_asking_board = true;
    session->asked_moves = n_moves;
    calls_try(session->calls, session->path, "Game.GetBoard", g_variant_new("(u)", n_moves),
              on_earlier_board);
  }
  tell(session);
}

void session_undo(Session *session)
{
  calls_call(session->calls, session->path, "Game.Undo", NULL, NULL);
}

void session_resign(Session *session)
{
  act(session, "Resign", session->seat != NULL ? NULL : g_variant_new("(s)", ""));
}

void session_abort(Session *session)
{
  calls_call(session->calls, session->path, "Game.Abort", NULL, NULL);
}

static void on_hint(void *data, GVariant *cell)
{
  Session *session = data;

  g_variant_get(cell, "(uu)", &session->hint.row, &session->hint.column);
  session->has_hint = true;
  tell(session);
}

void session_ask_hint(Session *session)
{
  calls_call(session->calls, session->path, "Game.Hint", NULL, on_hint);
}

void session_say(Session *session, const char *text)
{
  act(session, "Say", g_variant_new("(s)", text));
}
