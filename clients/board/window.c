#include "board/window.h"

#include "board/dialogs/new-game.h"
#include "board/dialogs/new-match.h"
#include "board/dialogs/preferences.h"
#include "board/files/opening.h"
#include "board/model/settings.h"
#include "board/model/starter.h"
#include "board/pages/game-page.h"
#include "board/pages/list-page.h"
#include "board/pages/match-page.h"
#include "board/pages/scores-page.h"
#include "board/parts/tell.h"

#include <glib/gi18n.h>

#define MESSAGE_LINES 6
#define NARROW 480 /* pixels */

struct _BoardWindow {
  AdwApplicationWindow parent;
  AdwToastOverlay *toasts;
  AdwViewSwitcherTitle *title;
  AdwViewSwitcherBar *switcher_bar;
  GtkWidget *back, *add, *panel;
  GtkStack *pages;
  AdwViewStack *lists;
  BoardListPage *games, *matches;
  BoardGamePage *game;
  BoardMatchPage *match;

  AdwToast *toast; /* the latest, until it has gone */
  Starter *starter;
  char *last_match; /* to go back to from one of its games; or NULL */
};

G_DEFINE_FINAL_TYPE(BoardWindow, board_window, ADW_TYPE_APPLICATION_WINDOW)

static bool is_showing(BoardWindow *self, void *page)
{
  return gtk_stack_get_visible_child(self->pages) == page;
}

static void update_bars(BoardWindow *self)
{
  bool shows_lists = is_showing(self, self->lists);
  bool adds_match =
      is_showing(self, self->match) ||
      (shows_lists && adw_view_stack_get_visible_child(self->lists) == GTK_WIDGET(self->matches));
  const char *label = adds_match ? _("New Match") : _("New Game");
  int width, height;

  adw_view_switcher_title_set_view_switcher_enabled(self->title, shows_lists);
  adw_view_switcher_bar_set_reveal(
      self->switcher_bar, shows_lists && adw_view_switcher_title_get_title_visible(self->title));
  gtk_window_get_default_size(GTK_WINDOW(self), &width, &height);
  gtk_widget_set_visible(self->add, shows_lists || width > NARROW); /* or the title has no room */
  gtk_widget_set_name(GTK_WIDGET(self->toasts), is_showing(self, self->game) ? "over-game" : "");
  gtk_widget_set_visible(self->back, !shows_lists);
  gtk_widget_set_visible(self->panel, is_showing(self, self->game));
  gtk_actionable_set_action_name(GTK_ACTIONABLE(self->add),
                                 adds_match ? "win.new-match" : "win.new-game");
  gtk_widget_set_tooltip_text(self->add, label);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->add), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                 -1);
}

/* `title` is NULL for the app's own. */
static void set_title(BoardWindow *self, const char *title, const char *subtitle)
{
  g_autofree char *whole =
      title != NULL ? g_strjoin(" – ", title, subtitle, NULL) : g_strdup(_("Oxo Board"));

  adw_view_switcher_title_set_title(self->title, title != NULL ? title : whole);
  adw_view_switcher_title_set_subtitle(self->title, subtitle);
  gtk_window_set_title(GTK_WINDOW(self), whole);
}

/* `path` is that of the game or the match, for their pages. */
static void show_page(BoardWindow *self, void *page, const char *path)
{
  g_autofree char *kept = g_strdup(path); /* it may belong to what is about to be left */

  if (page != self->game) {
    g_free(self->last_match);
    self->last_match = g_strdup(kept);
  }
  set_title(self, NULL, "");
  board_game_page_open(self->game, page == self->game ? kept : NULL);
  board_match_page_open(self->match, page == self->match ? kept : NULL);
  gtk_stack_set_visible_child(self->pages, page);
  update_bars(self);
}

/* The actions' callbacks. */

static void on_show_game(BoardWindow *self, GVariant *game)
{
  show_page(self, self->game, g_variant_get_string(game, NULL));
}

static void on_join_game(BoardWindow *self, GVariant *game)
{
  starter_join(self->starter, g_variant_get_string(game, NULL));
}

static void on_show_match(BoardWindow *self, GVariant *match)
{
  adw_view_stack_set_visible_child(self->lists, GTK_WIDGET(self->matches));
  show_page(self, self->match, g_variant_get_string(match, NULL));
}

static void on_show_list(BoardWindow *self, GVariant *name)
{
  adw_view_stack_set_visible_child_name(self->lists, g_variant_get_string(name, NULL));
  show_page(self, self->lists, NULL);
}

static void on_back(BoardWindow *self)
{
  if (is_showing(self, self->game) && self->last_match != NULL)
    show_page(self, self->match, self->last_match);
  else
    show_page(self, self->lists, NULL);
}

static void on_set_title(BoardWindow *self, GVariant *titles)
{
  const char *title, *subtitle;

  g_variant_get(titles, "(&s&s)", &title, &subtitle);
  set_title(self, title, subtitle);
}

static void on_dismissed(BoardWindow *self, AdwToast *toast)
{
  if (self->toast == toast)
    self->toast = NULL;
}

/* A toast's own title is one line, which would cut most messages off. */
static void on_show_message(BoardWindow *self, GVariant *message)
{
  AdwToast *toast = adw_toast_new("");

  adw_toast_set_custom_title(
      toast, g_object_new(GTK_TYPE_LABEL, "label", g_variant_get_string(message, NULL), "wrap",
                          TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "lines", MESSAGE_LINES,
                          "ellipsize", PANGO_ELLIPSIZE_END, NULL));
  if (self->toast != NULL)
    adw_toast_dismiss(self->toast); /* or a run of messages would queue up */
  self->toast = toast;
  g_signal_connect_object(toast, "dismissed", G_CALLBACK(on_dismissed), self, G_CONNECT_SWAPPED);
  adw_toast_overlay_add_toast(self->toasts, toast);
}

static void add_actions(BoardWindow *self)
{
  const struct {
    const char *name;
    GCallback activate; /* is given the window, and then any parameter */
    const char *parameter;
  } actions[] = {
      {"show-game", G_CALLBACK(on_show_game), "s"},
      {"join-game", G_CALLBACK(on_join_game), "s"},
      {"show-match", G_CALLBACK(on_show_match), "s"},
      {"show-list", G_CALLBACK(on_show_list), "s"},
      {"show-message", G_CALLBACK(on_show_message), "s"},
      {"set-title", G_CALLBACK(on_set_title), "(ss)"},
      {"back", G_CALLBACK(on_back)},
      {"new-game", G_CALLBACK(new_game_show)},
      {"new-match", G_CALLBACK(new_match_show)},
      {"open", G_CALLBACK(opening_choose_file)},
      {"paste", G_CALLBACK(opening_paste)},
      {"preferences", G_CALLBACK(preferences_show)},
  };

  for (size_t i = 0; i < G_N_ELEMENTS(actions); i++) {
    g_autoptr(GSimpleAction) action =
        g_simple_action_new(actions[i].name, (const GVariantType *) actions[i].parameter);

    g_signal_connect_object(action, "activate", actions[i].activate, self, G_CONNECT_SWAPPED);
    g_action_map_add_action(G_ACTION_MAP(self), G_ACTION(action));
  }
  gtk_widget_insert_action_group(GTK_WIDGET(self), "game", board_game_page_get_actions(self->game));
}

static gboolean on_dropped(GtkWindow *self, const GValue *value)
{
  opening_open_file(self, g_value_get_object(value));
  return TRUE;
}

static void dispose(GObject *object)
{
  BoardWindow *self = BOARD_WINDOW(object);

  if (self->starter != NULL) {
    g_signal_handlers_disconnect_by_data(self->title, self);
    g_signal_handlers_disconnect_by_data(self->lists, self);
  }
  g_clear_pointer(&self->starter, starter_free);
  g_clear_pointer(&self->last_match, g_free);
  G_OBJECT_CLASS(board_window_parent_class)->dispose(object);
}

static void board_window_class_init(BoardWindowClass *class)
{
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);

  G_OBJECT_CLASS(class)->dispose = dispose;
  g_type_ensure(BOARD_TYPE_GAME_PAGE);
  g_type_ensure(BOARD_TYPE_LIST_PAGE);
  g_type_ensure(BOARD_TYPE_MATCH_PAGE);
  g_type_ensure(BOARD_TYPE_SCORES_PAGE);

  /* Not among the application's keys, which would take them from the chat's entry. */
  gtk_widget_class_add_binding_action(widget, GDK_KEY_v, GDK_CONTROL_MASK, "win.paste", NULL);
  gtk_widget_class_add_binding_action(widget, GDK_KEY_c, GDK_CONTROL_MASK, "game.copy", NULL);
  gtk_widget_class_add_binding_action(widget, GDK_KEY_z, GDK_CONTROL_MASK, "game.undo", NULL);

  gtk_widget_class_set_template_from_resource(widget, "/org/oxod/Board/ui/window.ui");
  gtk_widget_class_bind_template_child(widget, BoardWindow, toasts);
  gtk_widget_class_bind_template_child(widget, BoardWindow, title);
  gtk_widget_class_bind_template_child(widget, BoardWindow, switcher_bar);
  gtk_widget_class_bind_template_child(widget, BoardWindow, back);
  gtk_widget_class_bind_template_child(widget, BoardWindow, add);
  gtk_widget_class_bind_template_child(widget, BoardWindow, panel);
  gtk_widget_class_bind_template_child(widget, BoardWindow, pages);
  gtk_widget_class_bind_template_child(widget, BoardWindow, lists);
  gtk_widget_class_bind_template_child(widget, BoardWindow, games);
  gtk_widget_class_bind_template_child(widget, BoardWindow, matches);
  gtk_widget_class_bind_template_child(widget, BoardWindow, game);
  gtk_widget_class_bind_template_child(widget, BoardWindow, match);
}

static void board_window_init(BoardWindow *self)
{
  static const char *const remembered[][2] = {{"window-width", "default-width"},
                                              {"window-height", "default-height"},
                                              {"window-maximized", "maximized"}};
  GtkDropTarget *drop = gtk_drop_target_new(G_TYPE_FILE, GDK_ACTION_COPY);

  gtk_widget_init_template(GTK_WIDGET(self));
  board_list_page_set_kind(self->games, &list_of_games);
  board_list_page_set_kind(self->matches, &list_of_matches);
  self->starter = starter_new(self, tell_to_show_game, tell_message);
  add_actions(self);
  g_signal_connect_swapped(drop, "drop", G_CALLBACK(on_dropped), self);
  gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(drop));

  /* It reads each once, so that resizing one window leaves the others alone. */
  for (size_t i = 0; i < G_N_ELEMENTS(remembered); i++)
    g_settings_bind(settings_get(), remembered[i][0], self, remembered[i][1],
                    G_SETTINGS_BIND_GET_NO_CHANGES | G_SETTINGS_BIND_GET | G_SETTINGS_BIND_SET);
  g_signal_connect_swapped(self->title, "notify::title-visible", G_CALLBACK(update_bars), self);
  g_signal_connect_swapped(self->lists, "notify::visible-child", G_CALLBACK(update_bars), self);
  g_signal_connect(self, "notify::default-width", G_CALLBACK(update_bars), NULL);
  show_page(self, self->lists, NULL);
}

GtkWindow *board_window_new(GtkApplication *application)
{
  g_autoptr(GtkWindowGroup) group = gtk_window_group_new();
  GtkWindow *window = g_object_new(BOARD_TYPE_WINDOW, "application", application, NULL);

  gtk_window_group_add_window(group, window); /* so that its dialogs block no other window */
  return window;
}
