#include "board/dialogs/new-game.h"

#include "board/model/settings.h"
#include "board/model/starter.h"
#include "board/model/words.h"
#include "board/parts/rules-chooser.h"
#include "board/parts/tell.h"
#include "common/bot.h"
#include "common/dict.h"
#include "common/object-path.h"

#include <glib/gi18n.h>

#define MINUTE_MS 60000

/* The first opponents of the list, as the settings name them. Installed bots follow. */
enum {
  COMPUTER,
  FRIEND,
  ANYONE,
};
static const char *const usual_opponents[] = {"computer", "friend", "anyone", NULL};

#define BOARD_TYPE_NEW_GAME (board_new_game_get_type())
G_DECLARE_FINAL_TYPE(BoardNewGame, board_new_game, BOARD, NEW_GAME, AdwWindow)

struct _BoardNewGame {
  AdwWindow parent;
  BoardRulesChooser *chooser;
  AdwComboRow *opponent, *side;
  GtkStringList *opponent_names;
  GtkWidget *level_row, *friend_row, *start;
  GtkSpinButton *level, *minutes;
  GtkLabel *problem;

  GtkStringList *opponents; /* as the settings name them */
  char *moves;              /* to start from; or NULL */
  Calls *calls;
  Starter *starter;
};

G_DEFINE_FINAL_TYPE(BoardNewGame, board_new_game, ADW_TYPE_WINDOW)

static void on_opponent_chosen(BoardNewGame *self)
{
  guint choice = adw_combo_row_get_selected(self->opponent);

  gtk_widget_set_visible(self->level_row, choice == COMPUTER);
  gtk_widget_set_visible(self->friend_row, choice == FRIEND);
  gtk_widget_set_visible(GTK_WIDGET(self->side), choice != ANYONE);
}

static void offer_opponent(BoardNewGame *self, const char *opponent)
{
  g_autofree char *last = g_settings_get_string(settings_get(), "opponent");

  gtk_string_list_append(self->opponents, opponent);
  if (g_str_equal(opponent, last))
    adw_combo_row_set_selected(self->opponent,
                               g_list_model_get_n_items(G_LIST_MODEL(self->opponents)) - 1);
}

static void on_plugins(void *data, GVariant *plugins)
{
  BoardNewGame *self = data;

  EACH (plugin, plugins) {
    const char *prefix = bot_prefix_of_kind(dict_text(plugin, "kind"));
    g_autofree char *spec = NULL;

    if (prefix == NULL || dict_has(plugin, "error"))
      continue;
    spec = g_strconcat(prefix, dict_text(plugin, "name"), NULL);
    gtk_string_list_append(self->opponent_names, dict_text(plugin, "name"));
    offer_opponent(self, spec);
  }
}

static void remember_choices(BoardNewGame *self)
{
  GSettings *settings = settings_get();

  g_settings_set_string(
      settings, "opponent",
      gtk_string_list_get_string(self->opponents, adw_combo_row_get_selected(self->opponent)));
  if (self->moves != NULL)
    return;
  g_settings_set_string(settings, "rules", board_rules_chooser_get(self->chooser));
  g_settings_set_boolean(settings, "moves-first", adw_combo_row_get_selected(self->side) == 0);
}

static void on_started(void *self, const char *game)
{
  remember_choices(self);
  tell_to_show_game(self, game);
  gtk_window_destroy(self);
}

static void on_refused(void *data, const char *message)
{
  BoardNewGame *self = data;

  gtk_label_set_text(self->problem, message);
  gtk_widget_show(GTK_WIDGET(self->problem));
}

static char *chosen_opponent(BoardNewGame *self)
{
  guint choice = adw_combo_row_get_selected(self->opponent);

  if (choice == COMPUTER)
    return g_strdup_printf("bot:best,level=%d", gtk_spin_button_get_value_as_int(self->level));
  return choice == FRIEND ? settings_friend_name()
                          : g_strdup(gtk_string_list_get_string(self->opponents, choice));
}

static GVariant *chosen_options(BoardNewGame *self)
{
  g_auto(GVariantDict) options = G_VARIANT_DICT_INIT(NULL);
  int minutes = gtk_spin_button_get_value_as_int(self->minutes);

  if (minutes > 0) {
    g_variant_dict_insert(&options, "game-time", "i", minutes * MINUTE_MS);
    g_variant_dict_insert(&options, "time-persons", "b", TRUE);
  }
  if (self->moves != NULL) {
    g_variant_dict_insert(&options, "moves", "s", self->moves);
    g_variant_dict_insert(&options, "rated", "b", FALSE);
  }
  return g_variant_dict_end(&options);
}

static void on_start(BoardNewGame *self)
{
  const char *rules = board_rules_chooser_get(self->chooser);
  bool is_first = adw_combo_row_get_selected(self->side) == 0;
  g_autofree char *own = settings_own_name(), *other = NULL;

  gtk_spin_button_update(self->level);
  gtk_spin_button_update(self->minutes);
  other = chosen_opponent(self);
  if (adw_combo_row_get_selected(self->opponent) == ANYONE)
    starter_open(self->starter, own, rules, chosen_options(self));
  else
    starter_start(self->starter, is_first ? own : other, is_first ? other : own, rules,
                  chosen_options(self));
}

static void dispose(GObject *object)
{
  BoardNewGame *self = BOARD_NEW_GAME(object);

  g_clear_pointer(&self->calls, calls_free);
  g_clear_pointer(&self->starter, starter_free);
  g_clear_pointer(&self->moves, g_free);
  g_clear_object(&self->opponents);
  G_OBJECT_CLASS(board_new_game_parent_class)->dispose(object);
}

static void board_new_game_class_init(BoardNewGameClass *class)
{
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);

  G_OBJECT_CLASS(class)->dispose = dispose;
  g_type_ensure(BOARD_TYPE_RULES_CHOOSER);
  gtk_widget_class_add_binding_action(widget, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_set_template_from_resource(widget, "/org/oxod/Board/ui/new-game.ui");
  gtk_widget_class_bind_template_child(widget, BoardNewGame, chooser);
  gtk_widget_class_bind_template_child(widget, BoardNewGame, opponent);
  gtk_widget_class_bind_template_child(widget, BoardNewGame, side);
  gtk_widget_class_bind_template_child(widget, BoardNewGame, opponent_names);
  gtk_widget_class_bind_template_child(widget, BoardNewGame, level_row);
  gtk_widget_class_bind_template_child(widget, BoardNewGame, friend_row);
  gtk_widget_class_bind_template_child(widget, BoardNewGame, start);
  gtk_widget_class_bind_template_child(widget, BoardNewGame, level);
  gtk_widget_class_bind_template_child(widget, BoardNewGame, minutes);
  gtk_widget_class_bind_template_child(widget, BoardNewGame, problem);
  gtk_widget_class_bind_template_callback(widget, on_opponent_chosen);
  gtk_widget_class_bind_template_callback(widget, on_start);
}

static void board_new_game_init(BoardNewGame *self)
{
  GSettings *settings = settings_get();
  g_autofree char *rules = g_settings_get_string(settings, "rules");

  gtk_widget_init_template(GTK_WIDGET(self));
  self->opponents = gtk_string_list_new(NULL);
  for (const char *const *opponent = usual_opponents; *opponent != NULL; opponent++)
    offer_opponent(self, *opponent);
  on_opponent_chosen(self);
  board_rules_chooser_set(self->chooser, rules);
  adw_combo_row_set_selected(self->side, g_settings_get_boolean(settings, "moves-first") ? 0 : 1);
  g_settings_bind(settings, "level", self->level, "value", G_SETTINGS_BIND_DEFAULT);
  g_settings_bind(settings, "minutes", self->minutes, "value", G_SETTINGS_BIND_DEFAULT);
  g_settings_bind(settings, "friend-name", self->friend_row, "text", G_SETTINGS_BIND_DEFAULT);

  self->starter = starter_new(self, on_started, on_refused);
  self->calls = calls_new(self, on_refused);
  calls_call(self->calls, OBJECT_PATH_ROOT, "Manager.ListPlugins", NULL, on_plugins);
  gtk_window_set_focus(GTK_WINDOW(self), self->start);
}

void new_game_show(GtkWindow *parent)
{
  gtk_window_present(g_object_new(BOARD_TYPE_NEW_GAME, "transient-for", parent, NULL));
}

void new_game_show_from(GtkWindow *parent, const NewGamePosition *position)
{
  BoardNewGame *self = g_object_new(BOARD_TYPE_NEW_GAME, "transient-for", parent, NULL);
  g_autofree char *title = g_strdup_printf(_("Play On From Move %u"), position->n_moves);

  self->moves = g_strdup(position->moves);
  board_rules_chooser_set(self->chooser, position->rules);
  gtk_widget_hide(GTK_WIDGET(self->chooser));
  adw_combo_row_set_selected(self->side, position->is_x_next ? 0 : 1);
  gtk_window_set_title(GTK_WINDOW(self), title);
  gtk_window_present(GTK_WINDOW(self));
}
