#include "board/dialogs/new-match.h"

#include "board/model/calls.h"
#include "board/model/settings.h"
#include "board/model/words.h"
#include "board/parts/rules-chooser.h"
#include "board/parts/tell.h"
#include "common/bot.h"
#include "common/dict.h"
#include "common/object-path.h"

#include <glib/gi18n.h>

#define N_LEVELS 5
#define SPEC "spec"

#define BOARD_TYPE_NEW_MATCH (board_new_match_get_type())
G_DECLARE_FINAL_TYPE(BoardNewMatch, board_new_match, BOARD, NEW_MATCH, AdwWindow)

struct _BoardNewMatch {
  AdwWindow parent;
  BoardRulesChooser *chooser;
  AdwPreferencesGroup *bots;
  GtkSpinButton *games, *move_time, *plies;
  GtkWidget *start;
  GtkLabel *problem;
  GPtrArray *checks; /* GtkCheckButton, each with its bot's spec */
  Calls *calls;
};

G_DEFINE_FINAL_TYPE(BoardNewMatch, board_new_match, ADW_TYPE_WINDOW)

static void offer_bot(BoardNewMatch *self, const char *spec, const char *name, const char *summary,
                      bool is_chosen)
{
  GtkWidget *check =
      g_object_new(GTK_TYPE_CHECK_BUTTON, "active", is_chosen, "valign", GTK_ALIGN_CENTER, NULL);
  AdwActionRow *row =
      g_object_new(ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "activatable-widget", check, NULL);

  adw_preferences_row_set_title(ADW_PREFERENCES_ROW(row), name);
  adw_action_row_set_subtitle(row, summary);
  adw_action_row_add_prefix(row, check);
  adw_preferences_group_add(self->bots, GTK_WIDGET(row));
  g_object_set_data_full(G_OBJECT(check), SPEC, g_strdup(spec), g_free);
  g_ptr_array_add(self->checks, check);
}

static void on_plugins(void *self, GVariant *plugins)
{
  EACH (plugin, plugins) {
    const char *prefix = bot_prefix_of_kind(dict_text(plugin, "kind")),
               *name = dict_text(plugin, "name");
    g_autofree char *spec = prefix != NULL ? g_strconcat(prefix, name, NULL) : NULL;

    if (spec != NULL && !dict_has(plugin, "error"))
      offer_bot(self, spec, name, dict_text(plugin, "summary"), false);
  }
}

static void on_refused(void *data, const char *message)
{
  BoardNewMatch *self = data;

  gtk_label_set_text(self->problem, message);
  gtk_widget_show(GTK_WIDGET(self->problem));
  gtk_widget_set_sensitive(self->start, TRUE);
}

static void on_started(void *data, GVariant *match)
{
  BoardNewMatch *self = data;

  g_settings_set_string(settings_get(), "rules", board_rules_chooser_get(self->chooser));
  tell_to_show_match(GTK_WIDGET(self), g_variant_get_string(match, NULL));
  gtk_window_destroy(GTK_WINDOW(self));
}

static int read_spin(GtkSpinButton *spin)
{
  gtk_spin_button_update(spin);
  return gtk_spin_button_get_value_as_int(spin);
}

static void on_start(BoardNewMatch *self)
{
  g_autoptr(GPtrArray) players = g_ptr_array_new_null_terminated(0, NULL, TRUE);

  for (unsigned i = 0; i < self->checks->len; i++)
    if (gtk_check_button_get_active(self->checks->pdata[i]))
      g_ptr_array_add(players, g_object_get_data(self->checks->pdata[i], SPEC));
  if (players->len < 2) {
    on_refused(self, _("Choose two bots or more."));
    return;
  }
  gtk_widget_set_sensitive(self->start, FALSE);
  calls_call(self->calls, OBJECT_PATH_ROOT, "Manager.NewMatch",
             g_variant_new_parsed(
                 "(%^as, %s, {'games': <%i>, 'move-time': <%i>, 'random-plies': <%i>})",
                 players->pdata, board_rules_chooser_get(self->chooser), read_spin(self->games),
                 read_spin(self->move_time), read_spin(self->plies)),
             on_started);
}

static void dispose(GObject *object)
{
  BoardNewMatch *self = BOARD_NEW_MATCH(object);

  g_clear_pointer(&self->calls, calls_free);
  g_clear_pointer(&self->checks, g_ptr_array_unref);
  G_OBJECT_CLASS(board_new_match_parent_class)->dispose(object);
}

static void board_new_match_class_init(BoardNewMatchClass *class)
{
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);

  G_OBJECT_CLASS(class)->dispose = dispose;
  g_type_ensure(BOARD_TYPE_RULES_CHOOSER);
  gtk_widget_class_add_binding_action(widget, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_set_template_from_resource(widget, "/org/oxod/Board/ui/new-match.ui");
  gtk_widget_class_bind_template_child(widget, BoardNewMatch, chooser);
  gtk_widget_class_bind_template_child(widget, BoardNewMatch, bots);
  gtk_widget_class_bind_template_child(widget, BoardNewMatch, games);
  gtk_widget_class_bind_template_child(widget, BoardNewMatch, move_time);
  gtk_widget_class_bind_template_child(widget, BoardNewMatch, plies);
  gtk_widget_class_bind_template_child(widget, BoardNewMatch, start);
  gtk_widget_class_bind_template_child(widget, BoardNewMatch, problem);
  gtk_widget_class_bind_template_callback(widget, on_start);
}

static void board_new_match_init(BoardNewMatch *self)
{
  g_autofree char *rules = g_settings_get_string(settings_get(), "rules");

  gtk_widget_init_template(GTK_WIDGET(self));
  board_rules_chooser_set(self->chooser, rules);
  self->checks = g_ptr_array_new();
  for (int level = N_LEVELS; level > 0; level--) {
    g_autofree char *spec = g_strdup_printf("bot:best,level=%d", level), *name = words_player(spec);

    offer_bot(self, spec, name, "", level >= N_LEVELS - 1);
  }
  self->calls = calls_new(self, on_refused);
  calls_call(self->calls, OBJECT_PATH_ROOT, "Manager.ListPlugins", NULL, on_plugins);
  gtk_window_set_focus(GTK_WINDOW(self), self->start);
}

void new_match_show(GtkWindow *parent)
{
  gtk_window_present(g_object_new(BOARD_TYPE_NEW_MATCH, "transient-for", parent, NULL));
}
