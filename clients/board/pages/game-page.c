#include "board/pages/game-page-private.h"

#include "board/model/rights.h"
#include "board/model/settings.h"
#include "board/model/words.h"
#include "board/parts/tell.h"
#include "common/bot.h"
#include "common/dict.h"
#include "common/object-path.h"

#include <glib/gi18n.h>

G_DEFINE_FINAL_TYPE(BoardGamePage, board_game_page, ADW_TYPE_BIN)

static bool is_bot_to_move(const Session *session)
{
  char turn = *session_text(session, "Turn");

  return turn != '\0' && bot_prefix(session_player(session, turn)) != NULL;
}

static char *describe(const Session *session)
{
  char turn = *session_text(session, "Turn"), winner = *session_text(session, "Winner");
  g_autofree char *name = board_player_label_name(session, (char) (turn != '\0' ? turn : winner));

  if (session->shown != SESSION_LIVE)
    return g_strdup_printf(_("Move %u of %u"), session->shown, session->moves->len);
  if (is_bot_to_move(session))
    return g_strdup_printf(_("%s is thinking…"), name);
  if (turn != '\0')
    return g_strdup_printf(_("%s to move"), name);
  if (!session_is_over(session))
    return g_strdup(_("Waiting for someone to join"));
  return words_result(session_text(session, "Status"), winner != '\0' ? name : NULL,
                      session_text(session, "Reason"));
}

static const char *choose_controls(const Session *session)
{
  if (session_is_over(session) || session->shown != SESSION_LIVE)
    return "review";
  if (g_str_equal(session_text(session, "Status"), "waiting"))
    return "waiting";
  return session_is_users(session) ? "playing" : "review";
}

static void show_chat_tab(BoardGamePage *self, bool shown)
{
  gtk_widget_set_visible(GTK_WIDGET(self->chat), shown);
  gtk_widget_set_visible(self->switcher, shown);
}

static void on_plugins(void *data, GVariant *plugins)
{
  BoardGamePage *self = data;
  const char *rules = session_text(self->session, "Rules");
  g_autofree char *name = g_strndup(rules, strcspn(rules, ","));

  EACH (plugin, plugins)
    if (g_str_equal(dict_text(plugin, "kind"), "game") &&
        g_str_equal(dict_text(plugin, "name"), name))
      gtk_label_set_text(self->how, dict_text(plugin, "summary"));
}

/* What stays the same through a game. */
static void show_first(BoardGamePage *self)
{
  const Session *session = self->session;
  g_autofree char *title = words_rules(session_text(session, "Rules"));
  g_autofree char *how = words_how_to_play(session_text(session, "Rules"));
  g_autofree char *subtitle =
      g_strdup_printf(_("Game %llu"), (unsigned long long) object_path_id(session->path));

  self->is_shown = true;
  tell_title(GTK_WIDGET(self), title, subtitle);
  gtk_label_set_text(self->how, how != NULL ? how : "");
  if (how == NULL)
    calls_try(self->calls, OBJECT_PATH_ROOT, "Manager.ListPlugins", NULL, on_plugins);
  show_chat_tab(self, session->seat != NULL);
  board_chat_let_speak(self->chat, session->seat != NULL);
  gtk_widget_show(GTK_WIDGET(self->flap));
  gtk_widget_grab_focus(GTK_WIDGET(self->view));
  rights_set_last_game(session->path);
}

static void on_changed(void *data)
{
  BoardGamePage *self = data;
  Session *session = self->session;
  g_autofree char *status = describe(session);

  board_view_show(self->view, scene_of_session(session));
  board_player_label_show(self->x_label, session, 'X');
  board_player_label_show(self->o_label, session, 'O');
  board_move_list_show(self->move_list, session);
  gtk_label_set_text(self->status, status);
  gtk_spinner_set_spinning(GTK_SPINNER(self->spinner), is_bot_to_move(session));
  gtk_stack_set_visible_child_name(self->controls, choose_controls(session));
  if (!self->is_shown)
    show_first(self);
  game_actions_update(self);
}

/* The id of the game that these words offer; or 0. */
static uint64_t read_offer(const char *text)
{
  guint64 id = 0;

  if (g_str_has_prefix(text, REMATCH_OFFER))
    g_ascii_string_to_unsigned(text + strlen(REMATCH_OFFER), 10, 1, G_MAXUINT64, &id, NULL);
  return id;
}

/* Bots chatter, so only a person's words interrupt. */
static void on_said(void *data, char mark, const char *text)
{
  BoardGamePage *self = data;
  uint64_t offer = self->session->seat != NULL ? read_offer(text) : 0;
  const char *words = offer != 0 ? _("Rematch?") : text;
  g_autofree char *speaker = board_player_label_name(self->session, mark);
  g_autofree char *line = g_strdup_printf("%s: %s", speaker, words);

  board_chat_add(self->chat, speaker, words);
  show_chat_tab(self, true);
  if (mark == self->session->seat_mark || bot_prefix(session_player(self->session, mark)) != NULL)
    return;
  if (offer != 0) {
    g_free(self->offered_game);
    self->offered_game = object_path_of_game(offer);
    game_actions_update(self);
  }
  if (!gtk_widget_get_mapped(GTK_WIDGET(self->chat)))
    tell_message(self, line);
}

static void on_gone(void *self)
{
  rights_set_last_game(NULL);
  gtk_widget_activate_action(self, "win.back", NULL);
}

static void leave(BoardGamePage *self)
{
  g_clear_pointer(&self->session, session_free);
  g_clear_pointer(&self->calls, calls_free);
  g_clear_pointer(&self->starter, starter_free);
  g_clear_pointer(&self->offered_game, g_free);
  self->is_shown = false;
}

void board_game_page_open(BoardGamePage *self, const char *game)
{
  const SessionObserver observer = {.changed = on_changed,
                                    .gone = on_gone,
                                    .said = on_said,
                                    .failed = tell_message,
                                    .data = self};

  board_move_list_show(self->move_list, NULL);
  leave(self);
  board_view_show(self->view, NULL);
  board_chat_clear(self->chat);
  gtk_stack_set_visible_child(self->panel, GTK_WIDGET(self->move_list));
  if (adw_flap_get_folded(self->flap))
    adw_flap_set_reveal_flap(self->flap, FALSE);
  gtk_widget_hide(GTK_WIDGET(self->flap));
  if (game != NULL) {
    self->calls = calls_new(self, tell_message);
    self->starter =
        starter_new(self, game_actions_on_rematch_started, game_actions_on_rematch_failed);
    self->session = session_new(game, &observer);
  }
  game_actions_update(self);
}

GActionGroup *board_game_page_get_actions(BoardGamePage *self)
{
  return G_ACTION_GROUP(self->actions);
}

static void on_chosen(BoardGamePage *self, guint row, guint column)
{
  session_play(self->session, (Cell){row, column});
}

static void on_say(BoardGamePage *self, const char *text)
{
  session_say(self->session, text);
}

static void follow_settings(BoardGamePage *self)
{
  board_view_show_coordinates(self->view,
                              g_settings_get_boolean(settings_get(), "show-coordinates"));
}

static void dispose(GObject *object)
{
  BoardGamePage *self = BOARD_GAME_PAGE(object);

  if (self->session != NULL)
    board_move_list_show(self->move_list, NULL);
  leave(self);
  g_clear_object(&self->actions);
  G_OBJECT_CLASS(board_game_page_parent_class)->dispose(object);
}

static void board_game_page_class_init(BoardGamePageClass *class)
{
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);

  G_OBJECT_CLASS(class)->dispose = dispose;
  g_type_ensure(BOARD_TYPE_VIEW);
  g_type_ensure(BOARD_TYPE_PLAYER_LABEL);
  g_type_ensure(BOARD_TYPE_MOVE_LIST);
  g_type_ensure(BOARD_TYPE_CHAT);
  gtk_widget_class_set_template_from_resource(widget, "/org/oxod/Board/ui/game-page.ui");
  gtk_widget_class_bind_template_child(widget, BoardGamePage, flap);
  gtk_widget_class_bind_template_child(widget, BoardGamePage, view);
  gtk_widget_class_bind_template_child(widget, BoardGamePage, x_label);
  gtk_widget_class_bind_template_child(widget, BoardGamePage, o_label);
  gtk_widget_class_bind_template_child(widget, BoardGamePage, status);
  gtk_widget_class_bind_template_child(widget, BoardGamePage, how);
  gtk_widget_class_bind_template_child(widget, BoardGamePage, spinner);
  gtk_widget_class_bind_template_child(widget, BoardGamePage, switcher);
  gtk_widget_class_bind_template_child(widget, BoardGamePage, controls);
  gtk_widget_class_bind_template_child(widget, BoardGamePage, panel);
  gtk_widget_class_bind_template_child(widget, BoardGamePage, rematch);
  gtk_widget_class_bind_template_child(widget, BoardGamePage, move_list);
  gtk_widget_class_bind_template_child(widget, BoardGamePage, chat);
  gtk_widget_class_bind_template_callback(widget, on_chosen);
  gtk_widget_class_bind_template_callback(widget, on_say);
}

static void board_game_page_init(BoardGamePage *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  board_view_take_input(self->view);
  game_actions_add(self);
  g_signal_connect_object(settings_get(), "changed::show-coordinates", G_CALLBACK(follow_settings),
                          self, G_CONNECT_SWAPPED);
  follow_settings(self);
}
