#include "board/dialogs.h"

#include "common/bot.h"
#include "common/dict.h"
#include "common/object-path.h"
#include "common/text.h"

#define NEWEST_GAMES "{'newest-first': <true>, 'limit': <100>}"
#define MINUTE_MS 60000

/* It is freed when its window closes, and the calls that it has made are cancelled. */
typedef struct {
  Session *session;
  GtkBuilder *builder;
  GCancellable *closed;
} Dialog;

static void *part(const Dialog *dialog, const char *id)
{
  return gtk_builder_get_object(dialog->builder, id);
}

static void on_closed(void *data)
{
  g_autofree Dialog *dialog = data;

  g_cancellable_cancel(dialog->closed);
  g_object_unref(dialog->closed);
  g_object_unref(dialog->builder);
}

static Dialog *dialog_new(GtkWindow *parent, Session *session, const char *resource)
{
  Dialog *dialog = g_new(Dialog, 1);

  *dialog = (Dialog){
      .session = session,
      .builder = gtk_builder_new_from_resource(resource),
      .closed = g_cancellable_new(),
  };
  g_signal_connect_swapped(part(dialog, "dialog"), "unrealize", G_CALLBACK(on_closed), dialog);
  gtk_window_set_transient_for(part(dialog, "dialog"), parent);
  gtk_window_present(part(dialog, "dialog"));
  return dialog;
}

/* If the error is that it was cancelled, the dialog is gone. */
static void report_failure(const Dialog *dialog, GError *error)
{
  if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  g_dbus_error_strip_remote_error(error);
  dialog->session->failed(error->message, dialog->session->data);
}

/* The list in a reply; or NULL, and then the dialog may be gone. */
static GVariant *finish(void *dialog, GObject *proxy, GAsyncResult *result)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(GVariant) reply = g_dbus_proxy_call_finish(G_DBUS_PROXY(proxy), result, &error);

  if (reply == NULL) {
    report_failure(dialog, error);
    return NULL;
  }
  return g_variant_get_child_value(reply, 0);
}

/* The choices of new-game.ui, in order. The rules after these are the installed games, and then
 * those that are typed in. The opponents after these are the installed bots and engines. */
static const char *const built_in_rules[] = {"tictactoe", "connect4", "gomoku", "renju"};
enum {
  COMPUTER,
  PERSON_HERE,
  OPEN_SEAT
};
enum {
  SIDE_X,
  SIDE_O
};

/* NULL if they are to be typed in. A game plugin's label is its name, which may be in any case. */
static const char *chosen_rules(const Dialog *dialog)
{
  guint choice = adw_combo_row_get_selected(part(dialog, "rules"));

  if (choice < G_N_ELEMENTS(built_in_rules))
    return built_in_rules[choice];
  if (choice >= g_list_model_get_n_items(part(dialog, "games")) - 1)
    return NULL;
  return gtk_string_list_get_string(part(dialog, "games"), choice);
}

static void on_choice(Dialog *dialog)
{
  gtk_widget_set_visible(part(dialog, "own-rules"), chosen_rules(dialog) == NULL);
  gtk_widget_set_visible(part(dialog, "level-row"),
                         adw_combo_row_get_selected(part(dialog, "opponent")) == COMPUTER);
}

static char *chosen_opponent(const Dialog *dialog)
{
  guint choice = adw_combo_row_get_selected(part(dialog, "opponent"));

  switch (choice) {
  case COMPUTER:
    return g_strdup_printf("bot:best,level=%d",
                           gtk_spin_button_get_value_as_int(part(dialog, "level")));
  case PERSON_HERE:
    return g_strdup("Guest");
  case OPEN_SEAT:
    return g_strdup("");
  default:
    return g_strdup(gtk_string_list_get_string(part(dialog, "opponents"), choice));
  }
}

static GVariant *chosen_options(const Dialog *dialog)
{
  int minutes = gtk_spin_button_get_value_as_int(part(dialog, "minutes"));

  if (minutes <= 0)
    return g_variant_new("a{sv}", NULL);
  return g_variant_new_parsed("{'game-time': <%i>, 'time-persons': <true>}", minutes * MINUTE_MS);
}

static void on_start(Dialog *dialog)
{
  const char *rules = chosen_rules(dialog);
  bool plays_x = adw_combo_row_get_selected(part(dialog, "side")) == SIDE_X;
  g_autofree char *opponent = chosen_opponent(dialog);
  const char *x = plays_x ? session_own_name() : opponent;
  const char *o = plays_x ? opponent : session_own_name();

  if (rules == NULL)
    rules = gtk_editable_get_text(part(dialog, "own-rules"));
  session_new_game(dialog->session, x, o, rules, chosen_options(dialog));
  gtk_window_destroy(part(dialog, "dialog"));
}

static void offer_game(const Dialog *dialog, const char *name)
{
  GtkStringList *games = part(dialog, "games");
  g_autofree char *label = g_strdup(name);

  label[0] = g_ascii_toupper(label[0]);
  gtk_string_list_splice(games, g_list_model_get_n_items(G_LIST_MODEL(games)) - 1, 0,
                         (const char *[]){label, NULL});
}

static void on_plugins(GObject *manager, GAsyncResult *result, void *dialog)
{
  g_autoptr(GVariant) plugins = finish(dialog, manager, result);

  EACH (plugin, plugins) {
    const char *prefix = bot_prefix_of_kind(dict_text(plugin, "kind"));

    if (dict_has(plugin, "error"))
      continue;
    if (g_str_equal(dict_text(plugin, "kind"), "game"))
      offer_game(dialog, dict_text(plugin, "name"));
    else if (prefix != NULL)
      gtk_string_list_take(part(dialog, "opponents"),
                           g_strconcat(prefix, dict_text(plugin, "name"), NULL));
  }
}

void dialogs_show_new_game(GtkWindow *parent, Session *session)
{
  Dialog *dialog = dialog_new(parent, session, "/org/oxod/Board/new-game.ui");

  g_signal_connect_swapped(part(dialog, "rules"), "notify::selected", G_CALLBACK(on_choice),
                           dialog);
  g_signal_connect_swapped(part(dialog, "opponent"), "notify::selected", G_CALLBACK(on_choice),
                           dialog);
  g_signal_connect_swapped(part(dialog, "start"), "clicked", G_CALLBACK(on_start), dialog);
  gtk_widget_grab_focus(part(dialog, "start"));
  oxo_manager_call_list_plugins(session->manager, dialog->closed, on_plugins, dialog);
}

/* A row's titles are markup, so they are escaped. */
static GtkWidget *add_row(const Dialog *dialog, const char *title, const char *subtitle,
                          const char *suffix)
{
  g_autofree char *plain_title = text_without_direction_marks(title);
  g_autofree char *safe_title = g_markup_escape_text(plain_title, -1);
  g_autofree char *safe_subtitle = g_markup_escape_text(subtitle, -1);
  GtkWidget *row =
      g_object_new(ADW_TYPE_ACTION_ROW, "title", safe_title, "subtitle", safe_subtitle, NULL);

  adw_action_row_add_suffix(ADW_ACTION_ROW(row), gtk_label_new(suffix));
  gtk_list_box_append(part(dialog, "list"), row);
  return row;
}

static void on_game_chosen(GObject *row, Dialog *dialog)
{
  session_show(dialog->session, g_object_get_data(row, "path"),
               g_object_get_data(row, "open") != NULL);
  gtk_window_destroy(part(dialog, "dialog"));
}

static const char *action_for(const char *status)
{
  if (g_str_equal(status, "waiting"))
    return "Join";
  return g_str_equal(status, "in-progress") ? "Watch" : "Review";
}

static void add_game(Dialog *dialog, GVariant *game)
{
  const char *x = dict_text(game, "x");
  const char *o = dict_text(game, "o");
  const char *status = dict_text(game, "status");
  uint64_t id = dict_count(game, "id");
  g_autofree char *title =
      g_strdup_printf("%s against %s", *x != '\0' ? x : "Anyone", *o != '\0' ? o : "anyone");
  g_autofree char *subtitle =
      g_strdup_printf("Game " U64 " · %s · %s%s%s", id, dict_text(game, "rules"),
                      dict_text(game, "winner"), g_str_equal(status, "won") ? " " : "", status);
  bool open = g_str_equal(status, "waiting");
  GtkWidget *row = add_row(dialog, title, subtitle, action_for(status));

  gtk_list_box_row_set_activatable(GTK_LIST_BOX_ROW(row), TRUE);
  g_object_set_data_full(G_OBJECT(row), "path", object_path_of_game(id), g_free);
  g_object_set_data(G_OBJECT(row), "open", GINT_TO_POINTER(open));
  g_signal_connect(row, "activated", G_CALLBACK(on_game_chosen), dialog);
}

static void on_games(GObject *manager, GAsyncResult *result, void *dialog)
{
  g_autoptr(GVariant) games = finish(dialog, manager, result);

  EACH (game, games)
    add_game(dialog, game);
}

void dialogs_show_games(GtkWindow *parent, Session *session)
{
  Dialog *dialog = dialog_new(parent, session, "/org/oxod/Board/list.ui");

  gtk_window_set_title(part(dialog, "dialog"), "Games");
  oxo_manager_call_list_games(session->manager, g_variant_new_parsed(NEWEST_GAMES), dialog->closed,
                              on_games, dialog);
}

static void add_score(const Dialog *dialog, GVariant *player)
{
  g_autofree char *record =
      g_strdup_printf(U64 " won · " U64 " lost · " U64 " drawn", dict_count(player, "wins"),
                      dict_count(player, "losses"), dict_count(player, "draws"));
  g_autofree char *rating =
      g_strdup_printf("%+.0f", dict_has(player, "rating") ? dict_figure(player, "rating") : 0);

  add_row(dialog, dict_text(player, "name"), record, rating);
}

static void on_scores(GObject *scoreboard, GAsyncResult *result, void *dialog)
{
  g_autoptr(GVariant) players = finish(dialog, scoreboard, result);

  EACH (player, players)
    add_score(dialog, player);
}

static void on_scoreboard(G_GNUC_UNUSED GObject *source, GAsyncResult *result, void *data)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(OxoScoreboard) scoreboard = oxo_scoreboard_proxy_new_for_bus_finish(result, &error);
  Dialog *dialog = data;

  if (scoreboard == NULL)
    report_failure(dialog, error);
  else
    oxo_scoreboard_call_list(scoreboard, "", g_variant_new("a{sv}", NULL), dialog->closed,
                             on_scores, dialog);
}

void dialogs_show_scores(GtkWindow *parent, Session *session)
{
  Dialog *dialog = dialog_new(parent, session, "/org/oxod/Board/list.ui");

  gtk_window_set_title(part(dialog, "dialog"), "Scoreboard");
  oxo_scoreboard_proxy_new_for_bus(G_BUS_TYPE_SESSION, 0, BUS_NAME, OBJECT_PATH_SCOREBOARD,
                                   dialog->closed, on_scoreboard, dialog);
}
