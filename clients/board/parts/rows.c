#include "board/parts/rows.h"

#include "board/model/rights.h"
#include "board/model/words.h"
#include "common/dict.h"
#include "common/object-path.h"

#include <glib/gi18n.h>

#define SUFFIX "suffix"

static GtkListBoxRow *add_row(GtkListBox *list)
{
  GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "use-markup", FALSE, NULL);
  GtkWidget *suffix = gtk_label_new(NULL);

  gtk_widget_add_css_class(suffix, "dim-label");
  gtk_widget_add_css_class(suffix, "numeric");
  adw_action_row_add_suffix(ADW_ACTION_ROW(row), suffix);
  g_object_set_data(G_OBJECT(row), SUFFIX, suffix);
  gtk_list_box_append(list, row);
  return GTK_LIST_BOX_ROW(row);
}

void rows_set(GtkListBox *list, size_t index, const Row *row)
{
  GtkListBoxRow *widget = gtk_list_box_get_row_at_index(list, (int) index);

  if (widget == NULL)
    widget = add_row(list);
  adw_preferences_row_set_title(ADW_PREFERENCES_ROW(widget), row->title);
  adw_action_row_set_subtitle(ADW_ACTION_ROW(widget), row->subtitle);
  gtk_label_set_text(g_object_get_data(G_OBJECT(widget), SUFFIX), row->suffix);
  gtk_list_box_row_set_activatable(widget, row->action != NULL);
  if (row->action != NULL) {
    gtk_actionable_set_action_target(GTK_ACTIONABLE(widget), "s", row->target);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(widget), row->action);
  }
}

void rows_end(GtkListBox *list, size_t n_rows)
{
  GtkListBoxRow *extra;

  while ((extra = gtk_list_box_get_row_at_index(list, (int) n_rows)) != NULL)
    gtk_list_box_remove(list, GTK_WIDGET(extra));
}

static char *describe_state(GVariant *game, const char *x, const char *o)
{
  const char *status = dict_text(game, "status"), *winner = dict_text(game, "winner");
  const char *turn = dict_text(game, "turn");

  if (g_str_equal(status, "waiting"))
    return g_strdup(_("Waiting for someone to join"));
  if (*turn != '\0')
    return g_strdup_printf(_("%s to move"), *turn == 'X' ? x : o);
  return words_result(status,
                      *winner == '\0'  ? NULL
                      : *winner == 'X' ? x
                                       : o,
                      dict_text(game, "reason"));
}

static char *title_of(GVariant *game, const char *x, const char *o)
{
  bool has_x = *dict_text(game, "x") != '\0', has_o = *dict_text(game, "o") != '\0';

  if (has_x && has_o)
    return g_strdup_printf(_("%s against %s"), x, o);
  return has_x || has_o ? g_strdup_printf(_("%s against anyone"), has_x ? x : o)
                        : g_strdup(_("An open game"));
}

static void set_game(GtkListBox *list, size_t index, GVariant *game)
{
  char *(*name_of)(const char *name) = dict_has(game, "match") ? words_entrant : words_player;
  g_autofree char *path = object_path_of_game(dict_count(game, "id"));
  g_autofree char *x = name_of(dict_text(game, "x")), *o = name_of(dict_text(game, "o"));
  g_autofree char *rules = words_rules(dict_text(game, "rules")),
                  *state = describe_state(game, x, o);
  g_autofree char *title = title_of(game, x, o);
  g_autofree char *subtitle = g_strjoin(" · ", rules, state, NULL);
  bool is_waiting = g_str_equal(dict_text(game, "status"), "waiting");
  bool is_users = rights_own_game(path) || rights_have_seat(path);
  Row row = {.title = title,
             .subtitle = subtitle,
             .suffix = _("Review"),
             .action = "win.show-game",
             .target = path};

  if (is_waiting && !is_users) {
    row.suffix = _("Join");
    row.action = "win.join-game";
  } else if (is_waiting || dict_has(game, "turn")) {
    row.suffix = is_users ? _("Resume") : _("Watch");
  }
  rows_set(list, index, &row);
}

void rows_set_games(GtkListBox *list, GVariant *games)
{
  EACH (game, games)
    set_game(list, game_index, game);
  rows_end(list, g_variant_n_children(games));
}

static void set_match(GtkListBox *list, size_t index, GVariant *match)
{
  g_autofree char *path = object_path_of_match(dict_count(match, "id"));
  g_autofree char *title = words_match_title(match), *progress = words_match_progress(match);
  g_autofree char *rules = words_rules(dict_text(match, "rules"));
  g_autofree char *subtitle = g_strjoin(" · ", rules, progress, NULL);

  rows_set(list, index,
           &(Row){.title = title,
                  .subtitle = subtitle,
                  .suffix = words_match_state(dict_text(match, "state")),
                  .action = "win.show-match",
                  .target = path});
}

void rows_set_matches(GtkListBox *list, GVariant *matches)
{
  EACH (match, matches)
    set_match(list, match_index, match);
  rows_end(list, g_variant_n_children(matches));
}
