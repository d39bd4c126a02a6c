/* A callback may run after its call was cancelled, when the session may be gone or on another game.
 * So each one first checks its result, and touches the session only if the call succeeded.
 *
 * A file remembers the game that was last shown, and the user's right to each game. Under a game's
 * path it has "own" if it was started here, or the seat's path if it was joined. Any other game is
 * only watched. */
#include "board/session.h"

#include "common/object-path.h"
#include "common/rules.h"

#define GROUP "Board"
#define TAG "org.oxod.Board"

const char *session_own_name(void)
{
  return g_utf8_validate(g_get_user_name(), -1, NULL) ? g_get_user_name() : "Player";
}

bool session_is_playing(const Session *session)
{
  return session->game != NULL && g_strcmp0(oxo_game_get_status(session->game), "in-progress") == 0;
}

/* Whether there was no error. An error is freed, and reported unless the call was cancelled. */
static bool check(Session *session, GError *failure)
{
  g_autoptr(GError) error = failure;

  if (error != NULL && !g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
    g_dbus_error_strip_remote_error(error);
    session->failed(error->message, session->data);
  }
  return error == NULL;
}

/* The reply; or NULL if the call failed or was cancelled. */
static GVariant *finish(Session *session, GObject *proxy, GAsyncResult *result)
{
  GError *error = NULL;
  GVariant *reply = g_dbus_proxy_call_finish(G_DBUS_PROXY(proxy), result, &error);

  check(session, error);
  return reply;
}

static void on_done(GObject *proxy, GAsyncResult *result, void *session)
{
  GVariant *reply = finish(session, proxy, result);

  g_clear_pointer(&reply, g_variant_unref);
}

static char *memory_path(void)
{
  return g_build_filename(g_get_user_state_dir(), "oxo-board.ini", NULL);
}

/* A seat's path is a secret, so only the user may read the file. */
static void remember(Session *session, const char *key, const char *value)
{
  g_autofree char *path = memory_path();
  g_autofree char *text = NULL;

  g_key_file_set_string(session->memory, GROUP, key, value);
  text = g_key_file_to_data(session->memory, NULL, NULL);
  g_mkdir_with_parents(g_get_user_state_dir(), 0700);
  g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);
}

/* The list of cells in a reply; or NULL, as from finish(). */
static GVariant *finish_cells(Session *session, GObject *proxy, GAsyncResult *result)
{
  g_autoptr(GVariant) reply = finish(session, proxy, result);

  return reply != NULL ? g_variant_get_child_value(reply, 0) : NULL;
}

static void on_moves(GObject *proxy, GAsyncResult *result, void *data)
{
  g_autoptr(GVariant) moves = finish_cells(data, proxy, result);
  Session *session = data;

  if (moves == NULL)
    return;
  cell_array_set(session->moves, moves);
  session->changed(session->data);
}

static void on_legal_moves(GObject *proxy, GAsyncResult *result, void *data)
{
  g_autoptr(GVariant) moves = finish_cells(data, proxy, result);
  Session *session = data;

  if (moves != NULL)
    cell_array_set(session->legal, moves);
}

/* Also called when the daemon leaves the bus. This call then starts it again, and the proxy
 * fetches its properties anew. */
static void refresh(Session *session)
{
  const char *rules = oxo_game_get_rules(session->game);

  session->hinted = false;
  /* Replies come in order, so these are there when the moves are announced. */
  if (rules != NULL && !rules_are_built_in(rules))
    oxo_game_call_list_legal_moves(session->game, session->leaving, on_legal_moves, session);
  oxo_game_call_list_moves(session->game, session->leaving, on_moves, session);
}

static void on_game(G_GNUC_UNUSED GObject *source, GAsyncResult *result, void *data)
{
  GError *error = NULL;
  OxoGame *game = oxo_game_proxy_new_for_bus_finish(result, &error);
  Session *session = data;

  if (!check(session, error))
    return;
  if (oxo_game_get_rules(game) == NULL) { /* it has been deleted */
    g_object_unref(game);
    return;
  }
  session->game = game;
  g_signal_connect_swapped(game, "g-properties-changed", G_CALLBACK(refresh), session);
  g_signal_connect_swapped(game, "notify::g-name-owner", G_CALLBACK(refresh), session);
  refresh(session);
  /* At once, or a press on the last game's board would be a move in this one. */
  session->changed(session->data);
}

static void on_seat(G_GNUC_UNUSED GObject *source, GAsyncResult *result, void *data)
{
  GError *error = NULL;
  OxoSeat *seat = oxo_seat_proxy_new_for_bus_finish(result, &error);
  Session *session = data;

  if (check(session, error)) {
    session->seat = seat;
    session->changed(session->data);
  }
}

static void leave(Session *session)
{
  g_cancellable_cancel(session->leaving);
  g_clear_object(&session->leaving);
  if (session->game != NULL)
    g_signal_handlers_disconnect_by_data(session->game, session);
  g_clear_object(&session->game);
  g_clear_object(&session->seat);
  g_array_set_size(session->moves, 0);
  g_array_set_size(session->legal, 0);
  g_clear_pointer(&session->earlier_board, g_strfreev);
}

static void enter(Session *session, const char *path)
{
  g_autofree char *right = g_key_file_get_string(session->memory, GROUP, path, NULL);

  leave(session);
  session->leaving = g_cancellable_new();
  session->watching = right == NULL;
  remember(session, "game", path);
  oxo_game_proxy_new_for_bus(G_BUS_TYPE_SESSION, G_DBUS_PROXY_FLAGS_NONE, BUS_NAME, path,
                             session->leaving, on_game, session);
  if (right != NULL && g_variant_is_object_path(right))
    oxo_seat_proxy_new_for_bus(G_BUS_TYPE_SESSION, G_DBUS_PROXY_FLAGS_NONE, BUS_NAME, right,
                               session->leaving, on_seat, session);
}

static void on_joined(GObject *game, GAsyncResult *result, void *session)
{
  g_autoptr(GVariant) reply = finish(session, game, result);
  const char *path = g_dbus_proxy_get_object_path(G_DBUS_PROXY(game));
  const char *seat;

  if (reply == NULL)
    return;
  g_variant_get(reply, "(&o)", &seat);
  remember(session, path, seat);
  enter(session, path);
}

static void on_game_to_join(G_GNUC_UNUSED GObject *source, GAsyncResult *result, void *data)
{
  GError *error = NULL;
  g_autoptr(OxoGame) game = oxo_game_proxy_new_for_bus_finish(result, &error);
  g_autofree char *name = NULL;
  Session *session = data;
  bool name_is_taken;

  if (!check(session, error))
    return;
  name_is_taken = g_strcmp0(oxo_game_get_player_x(game), session_own_name()) == 0 ||
                  g_strcmp0(oxo_game_get_player_o(game), session_own_name()) == 0;
  name = g_strconcat(session_own_name(), name_is_taken ? " 2" : "", NULL);
  oxo_game_call_join(game, name, session->closing, on_joined, session);
}

void session_show(Session *session, const char *path, bool join)
{
  if (join)
    oxo_game_proxy_new_for_bus(G_BUS_TYPE_SESSION, G_DBUS_PROXY_FLAGS_NONE, BUS_NAME, path,
                               session->closing, on_game_to_join, session);
  else
    enter(session, path);
}

static void on_new_game(GObject *manager, GAsyncResult *result, void *session)
{
  g_autoptr(GVariant) reply = finish(session, manager, result);
  const char *path;

  if (reply == NULL)
    return;
  g_variant_get(reply, "(&o)", &path);
  remember(session, path, "own");
  enter(session, path);
}

void session_new_game(Session *session, const char *x, const char *o, const char *rules,
                      GVariant *options)
{
  g_autoptr(GVariant) given = g_variant_ref_sink(options);
  g_auto(GVariantDict) all = G_VARIANT_DICT_INIT(given);

  g_variant_dict_insert(&all, "tag", "s", TAG);
  oxo_manager_call_new_game(session->manager, x, o, rules, g_variant_dict_end(&all),
                            session->closing, on_new_game, session);
}

void session_play(Session *session, Cell cell)
{
  bool gravity = rules_have_gravity(oxo_game_get_rules(session->game));

  if (session->seat != NULL && gravity)
    oxo_seat_call_drop(session->seat, cell.column, session->leaving, on_done, session);
  else if (session->seat != NULL)
    oxo_seat_call_play(session->seat, cell.row, cell.column, session->leaving, on_done, session);
  else if (gravity)
    oxo_game_call_drop(session->game, cell.column, session->leaving, on_done, session);
  else
    oxo_game_call_play(session->game, cell.row, cell.column, session->leaving, on_done, session);
}

typedef struct {
  Session *session;
  unsigned n_moves;
} LookBack;

static void on_earlier_board(GObject *game, GAsyncResult *result, void *data)
{
  g_autofree LookBack *asked = data;
  Session *session = asked->session;
  g_autoptr(GVariant) reply = finish(session, game, result);

  if (reply == NULL)
    return;
  g_strfreev(session->earlier_board);
  g_variant_get(reply, "(^as)", &session->earlier_board);
  session->earlier_moves = asked->n_moves;
  session->changed(session->data);
}

void session_look_back(Session *session, unsigned n_moves)
{
  LookBack *asked = g_new(LookBack, 1);

  *asked = (LookBack){.session = session, .n_moves = n_moves};
  oxo_game_call_get_board(session->game, n_moves, session->leaving, on_earlier_board, asked);
}

void session_undo(Session *session)
{
  oxo_game_call_undo(session->game, session->leaving, on_done, session);
}

void session_resign(Session *session)
{
  bool x_is_own = g_strcmp0(oxo_game_get_player_x(session->game), session_own_name()) == 0;

  if (session->seat != NULL)
    oxo_seat_call_resign(session->seat, session->leaving, on_done, session);
  else
    oxo_game_call_resign(session->game, x_is_own ? "X" : "O", session->leaving, on_done, session);
}

static void on_hint(GObject *game, GAsyncResult *result, void *data)
{
  g_autoptr(GVariant) reply = finish(data, game, result);
  Session *session = data;

  if (reply == NULL)
    return;
  g_variant_get(reply, "(uu)", &session->hint.row, &session->hint.column);
  session->hinted = true;
  session->changed(session->data);
}

void session_hint(Session *session)
{
  oxo_game_call_hint(session->game, session->leaving, on_hint, session);
}

static void on_manager(G_GNUC_UNUSED GObject *source, GAsyncResult *result, void *data)
{
  GError *error = NULL;
  OxoManager *manager = oxo_manager_proxy_new_for_bus_finish(result, &error);
  g_autofree char *last = NULL;
  Session *session = data;

  if (!check(session, error))
    return;
  session->manager = manager;
  last = g_key_file_get_string(session->memory, GROUP, "game", NULL);
  if (last != NULL && g_variant_is_object_path(last))
    enter(session, last);
  session->changed(session->data);
}

void session_open(Session *session)
{
  g_autofree char *path = memory_path();

  session->moves = g_array_new(FALSE, FALSE, sizeof(Cell));
  session->legal = g_array_new(FALSE, FALSE, sizeof(Cell));
  session->closing = g_cancellable_new();
  session->memory = g_key_file_new();
  g_key_file_load_from_file(session->memory, path, G_KEY_FILE_NONE, NULL);
  oxo_manager_proxy_new_for_bus(G_BUS_TYPE_SESSION, G_DBUS_PROXY_FLAGS_NONE, BUS_NAME,
                                OBJECT_PATH_ROOT, session->closing, on_manager, session);
}

void session_close(Session *session)
{
  leave(session);
  g_cancellable_cancel(session->closing);
  g_clear_object(&session->closing);
  g_clear_object(&session->manager);
  g_array_unref(session->moves);
  g_array_unref(session->legal);
  g_key_file_unref(session->memory);
}
