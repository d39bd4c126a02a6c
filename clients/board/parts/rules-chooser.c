#include "board/parts/rules-chooser.h"

#include "board/model/calls.h"
#include "board/model/words.h"
#include "board/parts/tell.h"
#include "common/dict.h"
#include "common/object-path.h"

#include <glib/gi18n.h>

typedef struct {
  char *rules, *how;
} Choice;

struct _BoardRulesChooser {
  AdwPreferencesGroup parent;
  AdwComboRow *combo;
  GtkStringList *names; /* of the choices, and then "Other" */
  GtkEditable *typed;
  GArray *choices; /* Choice */
  Calls *calls;
};

G_DEFINE_FINAL_TYPE(BoardRulesChooser, board_rules_chooser, ADW_TYPE_PREFERENCES_GROUP)

static void choice_clear(void *data)
{
  Choice *choice = data;

  g_free(choice->rules);
  g_free(choice->how);
}

/* NULL if they are typed. */
static const Choice *chosen(BoardRulesChooser *self)
{
  guint index = adw_combo_row_get_selected(self->combo);

  return index < self->choices->len ? &g_array_index(self->choices, Choice, index) : NULL;
}

const char *board_rules_chooser_get(BoardRulesChooser *self)
{
  return chosen(self) != NULL ? chosen(self)->rules : gtk_editable_get_text(self->typed);
}

void board_rules_chooser_set(BoardRulesChooser *self, const char *rules)
{
  g_autofree char *wanted = g_strdup(rules); /* which may be the entry's own text */
  guint index = 0;

  while (index < self->choices->len &&
         !g_str_equal(g_array_index(self->choices, Choice, index).rules, wanted))
    index++;
  if (index == self->choices->len)
    gtk_editable_set_text(self->typed, wanted);
  adw_combo_row_set_selected(self->combo, index);
}

static void on_changed(BoardRulesChooser *self)
{
  const Choice *choice = chosen(self);

  gtk_widget_set_visible(GTK_WIDGET(self->typed), choice == NULL);
  adw_action_row_set_subtitle(ADW_ACTION_ROW(self->combo),
                              choice != NULL ? choice->how
                                             : _("Such as 6x6,k=4 or 9x7,k=4,gravity"));
  g_signal_emit_by_name(self, "changed");
}

static void offer(BoardRulesChooser *self, guint index, const char *rules, const char *name,
                  const char *summary)
{
  g_autofree char *words = words_rules(rules), *how = words_how_to_play(rules);
  Choice choice = {.rules = g_strdup(rules), .how = g_strdup(how != NULL ? how : summary)};

  g_array_insert_val(self->choices, index, choice);
  gtk_string_list_splice(self->names, index, 0,
                         (const char *[]){name != NULL ? name : words, NULL});
}

void board_rules_chooser_offer_all(BoardRulesChooser *self)
{
  offer(self, 0, "", _("All games"), "");
  board_rules_chooser_set(self, "");
}

static void on_plugins(void *data, GVariant *plugins)
{
  BoardRulesChooser *self = data;
  g_autofree char *rules = g_strdup(board_rules_chooser_get(self));

  EACH (plugin, plugins)
    if (g_str_equal(dict_text(plugin, "kind"), "game") && !dict_has(plugin, "error"))
      offer(self, self->choices->len, dict_text(plugin, "name"), NULL,
            dict_text(plugin, "summary"));
  board_rules_chooser_set(self, rules);
}

static void dispose(GObject *object)
{
  g_clear_pointer(&BOARD_RULES_CHOOSER(object)->calls, calls_free);
  G_OBJECT_CLASS(board_rules_chooser_parent_class)->dispose(object);
}

static void finalize(GObject *object)
{
  g_array_unref(BOARD_RULES_CHOOSER(object)->choices);
  G_OBJECT_CLASS(board_rules_chooser_parent_class)->finalize(object);
}

static void board_rules_chooser_class_init(BoardRulesChooserClass *class)
{
  G_OBJECT_CLASS(class)->dispose = dispose;
  G_OBJECT_CLASS(class)->finalize = finalize;
  g_signal_new("changed", BOARD_TYPE_RULES_CHOOSER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
}

static void board_rules_chooser_init(BoardRulesChooser *self)
{
  self->choices = g_array_new(FALSE, FALSE, sizeof(Choice));
  g_array_set_clear_func(self->choices, choice_clear);
  self->names = gtk_string_list_new((const char *[]){_("Other"), NULL});
  for (const char *const *rules = words_usual_rules; *rules != NULL; rules++)
    offer(self, self->choices->len, *rules, NULL, "");

  self->combo = g_object_new(ADW_TYPE_COMBO_ROW, "title", _("_Game"), "use-underline", TRUE,
                             "use-markup", FALSE, "model", self->names, NULL);
  g_object_unref(self->names);
  self->typed = g_object_new(ADW_TYPE_ENTRY_ROW, "title", _("Rules"), "text", "6x6,k=4", NULL);
  adw_preferences_group_add(ADW_PREFERENCES_GROUP(self), GTK_WIDGET(self->combo));
  adw_preferences_group_add(ADW_PREFERENCES_GROUP(self), GTK_WIDGET(self->typed));
  g_signal_connect_swapped(self->combo, "notify::selected", G_CALLBACK(on_changed), self);
  g_signal_connect_swapped(self->typed, "changed", G_CALLBACK(on_changed), self);
  on_changed(self);

  self->calls = calls_new(self, tell_message);
  calls_try(self->calls, OBJECT_PATH_ROOT, "Manager.ListPlugins", NULL, on_plugins);
}
