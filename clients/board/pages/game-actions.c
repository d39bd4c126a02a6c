#include "board/pages/game-page-private.h"

#include "board/dialogs/new-game.h"
#include "board/files/saving.h"
#include "board/parts/tell.h"
#include "common/bot.h"
#include "common/dict.h"
#include "common/object-path.h"
#include "common/text.h"

#include <glib/gi18n.h>

#define ZOOM_STEP 1.4

static GtkWindow *window_of(BoardGamePage *self)
{
  return GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self)));
}

static void undo(BoardGamePage *self)
{
  session_undo(self->session);
}

static void hint(BoardGamePage *self)
{
  session_ask_hint(self->session);
}

static void on_resign_confirmed(BoardGamePage *self)
{
  if (self->is_shown)
    session_resign(self->session);
}

static void resign(BoardGamePage *self)
{
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(adw_message_dialog_new(
      window_of(self), _("Resign the Game?"), _("It will count as a loss.")));

  adw_message_dialog_add_responses(dialog, "cancel", _("_Cancel"), "resign", _("_Resign"), NULL);
  adw_message_dialog_set_response_appearance(dialog, "resign", ADW_RESPONSE_DESTRUCTIVE);
  adw_message_dialog_set_default_response(dialog, "cancel");
  adw_message_dialog_set_close_response(dialog, "cancel");
  g_signal_connect_object(dialog, "response::resign", G_CALLBACK(on_resign_confirmed), self,
                          G_CONNECT_SWAPPED);
  gtk_window_present(GTK_WINDOW(dialog));
}

static void call_off(BoardGamePage *self)
{
  session_abort(self->session);
}

/* The user cannot sit on both sides in one window. */
static void join(BoardGamePage *self)
{
  if (session_is_users(self->session))
    gtk_widget_activate_action(GTK_WIDGET(self), "app.join-in-new-window", "s",
                               self->session->path);
  else
    tell_to_join_game(GTK_WIDGET(self), self->session->path);
}

static void go_first(BoardGamePage *self)
{
  session_show_move(self->session, 0);
}

static void go_back(BoardGamePage *self)
{
  session_show_move(self->session, session_moves_shown(self->session) - 1);
}

static void go_forward(BoardGamePage *self)
{
  session_show_move(self->session, session_moves_shown(self->session) + 1);
}

static void go_last(BoardGamePage *self)
{
  session_show_move(self->session, SESSION_LIVE);
}

static char *write_moves(const Session *session, unsigned n_moves)
{
  GString *text = g_string_new(NULL);

  for (unsigned i = 0; i < n_moves; i++)
    g_string_append_printf(
        text, "%s%s", i > 0 ? " " : "",
        cell_name(g_array_index(session->moves, Cell, i), (char[CELL_NAME_SIZE]){0}));
  return g_string_free(text, FALSE);
}

/* Once a game is over nobody is to move, so the sides are taken to alternate there. */
static char mover_after(const Session *session, unsigned n_moves)
{
  if (n_moves < session->marks->len)
    return session->marks->str[n_moves];
  if (*session_text(session, "Turn") != '\0')
    return *session_text(session, "Turn");
  return n_moves > 0 && session->marks->str[n_moves - 1] == 'X' ? 'O' : 'X';
}

static void play_on(BoardGamePage *self)
{
  const Session *session = self->session;
  unsigned n_moves = session_moves_shown(session);
  g_autofree char *moves = write_moves(session, n_moves);
  bool is_x_next = mover_after(session, n_moves) == 'X';

  new_game_show_from(window_of(self), &(NewGamePosition){.rules = session_text(session, "Rules"),
                                                         .moves = moves,
                                                         .n_moves = n_moves,
                                                         .is_x_next = is_x_next});
}

static const char *spec_of(GVariant *record, const char *side)
{
  g_autofree char *key = g_strconcat(side, "-spec", NULL);

  return dict_has(record, key) ? dict_text(record, key) : dict_text(record, side);
}

/* The players change sides. Between two seats, whoever asks moves first, since Join gives X first.
 */
static void on_options(void *data, GVariant *options)
{
  BoardGamePage *self = data;
  const Session *session = self->session;
  const char *rules = session_text(session, "Rules");
  g_auto(GVariantDict) again = G_VARIANT_DICT_INIT(options);

  g_variant_dict_remove(&again, "seed");
  if (session->seat != NULL)
    starter_open(self->starter, session_player(session, session->seat_mark), rules,
                 g_variant_dict_end(&again));
  else
    starter_start(self->starter, spec_of(session->record, "o"), spec_of(session->record, "x"),
                  rules, g_variant_dict_end(&again));
}

static void rematch(BoardGamePage *self)
{
  if (self->offered_game != NULL)
    starter_join_as(self->starter, self->offered_game,
                    session_player(self->session, self->session->seat_mark));
  else
    calls_call(self->calls, self->session->path, "Game.GetOptions", NULL, on_options);
}

void game_actions_on_rematch_started(void *data, const char *game)
{
  BoardGamePage *self = data;
  g_autofree char *offer = g_strdup_printf(REMATCH_OFFER U64, object_path_id(game));

  if (self->session->seat != NULL && self->offered_game == NULL)
    session_say(self->session, offer);
  tell_to_show_game(self, game);
}

/* The offer may have been called off, or taken by another. */
void game_actions_on_rematch_failed(void *data, const char *message)
{
  BoardGamePage *self = data;

  g_clear_pointer(&self->offered_game, g_free);
  game_actions_update(self);
  tell_message(self, message);
}

static void save(BoardGamePage *self)
{
  saving_choose_file(window_of(self), self->session->path, session_text(self->session, "Rules"));
}

static void copy(BoardGamePage *self)
{
  g_autofree char *moves = write_moves(self->session, session_moves_shown(self->session));

  gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(self)), moves);
  tell_message(self, _("Moves copied"));
}

static void zoom_in(BoardGamePage *self)
{
  board_view_zoom(self->view, ZOOM_STEP);
}

static void zoom_out(BoardGamePage *self)
{
  board_view_zoom(self->view, 1 / ZOOM_STEP);
}

static void zoom_to_fit(BoardGamePage *self)
{
  board_view_zoom(self->view, 0);
}

static void chat(BoardGamePage *self)
{
  adw_flap_set_reveal_flap(self->flap, TRUE);
  gtk_stack_set_visible_child(self->panel, GTK_WIDGET(self->chat));
  gtk_widget_grab_focus(GTK_WIDGET(self->chat));
}

/* When each action can be used, once there is a game. */

static bool is_playing(const Session *session)
{
  return session_is_users(session) && *session_text(session, "Turn") != '\0';
}

static bool has_a_person_moved(const Session *session)
{
  for (size_t i = dict_count(session->record, "opening"); i < session->marks->len; i++)
    if (bot_prefix(session_player(session, session->marks->str[i])) == NULL)
      return true;
  return false;
}

static bool may_undo(const Session *session)
{
  return is_playing(session) && session->seat == NULL && has_a_person_moved(session);
}

static bool may_ask_hint(const Session *session)
{
  return session_may_move(session) && session->seat == NULL;
}

static bool is_waiting(const Session *session)
{
  return g_str_equal(session_text(session, "Status"), "waiting");
}

static bool may_call_off(const Session *session)
{
  return is_waiting(session) && session_is_users(session);
}

static bool has_earlier(const Session *session)
{
  return session_moves_shown(session) > 0;
}

static bool has_later(const Session *session)
{
  return session->shown != SESSION_LIVE;
}

static bool may_play_on(const Session *session)
{
  static const char *const final[] = {"line",  "board-full", "no-moves",
                                      "count", "move-limit", NULL};

  return has_later(session) || !g_strv_contains(final, session_text(session, "Reason"));
}

static bool may_rematch(const Session *session)
{
  return session_is_over(session) && session_is_users(session) &&
         *session_player(session, 'X') != '\0' && *session_player(session, 'O') != '\0';
}

static bool has_seat(const Session *session)
{
  return session->seat != NULL;
}

static const struct {
  const char *name;
  void (*activate)(BoardGamePage *self);
  bool (*is_enabled)(const Session *session); /* or NULL for always */
} actions[] = {
    {"undo", undo, may_undo},
    {"hint", hint, may_ask_hint},
    {"resign", resign, is_playing},
    {"call-off", call_off, may_call_off},
    {"join", join, is_waiting},
    {"first", go_first, has_earlier},
    {"back", go_back, has_earlier},
    {"forward", go_forward, has_later},
    {"last", go_last, has_later},
    {"play-on", play_on, may_play_on},
    {"rematch", rematch, may_rematch},
    {"chat", chat, has_seat},
    {"save", save},
    {"copy", copy},
    {"zoom-in", zoom_in},
    {"zoom-out", zoom_out},
    {"zoom-to-fit", zoom_to_fit},
};

void game_actions_update(BoardGamePage *self)
{
  for (size_t i = 0; i < G_N_ELEMENTS(actions); i++) {
    GAction *action = g_action_map_lookup_action(G_ACTION_MAP(self->actions), actions[i].name);

    g_simple_action_set_enabled(
        G_SIMPLE_ACTION(action),
        self->is_shown && (actions[i].is_enabled == NULL || actions[i].is_enabled(self->session)));
  }
  gtk_widget_set_visible(GTK_WIDGET(self->rematch), self->is_shown && may_rematch(self->session));
  gtk_button_set_label(self->rematch,
                       self->offered_game != NULL ? _("_Accept Rematch") : _("Re_match"));
}

void game_actions_add(BoardGamePage *self)
{
  g_autoptr(GPropertyAction) panel = g_property_action_new("panel", self->flap, "reveal-flap");

  self->actions = g_simple_action_group_new();
  g_action_map_add_action(G_ACTION_MAP(self->actions), G_ACTION(panel));
  for (size_t i = 0; i < G_N_ELEMENTS(actions); i++) {
    g_autoptr(GSimpleAction) action = g_simple_action_new(actions[i].name, NULL);

    g_signal_connect_object(action, "activate", G_CALLBACK(actions[i].activate), self,
                            G_CONNECT_SWAPPED);
    g_action_map_add_action(G_ACTION_MAP(self->actions), G_ACTION(action));
  }
  game_actions_update(self);
}
