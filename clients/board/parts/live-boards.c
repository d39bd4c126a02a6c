#include "board/parts/live-boards.h"

#include "board/drawing/board-view.h"
#include "board/model/words.h"
#include "common/dict.h"
#include "common/score.h"

#include <glib/gi18n.h>

#define MAX_BOARDS 12
#define BOARD_SIZE 250

static GtkWidget *add_card(GtkFlowBox *box)
{
  GtkWidget *card = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);

  gtk_box_append(GTK_BOX(card), g_object_new(BOARD_TYPE_VIEW, "width-request", BOARD_SIZE,
                                             "height-request", BOARD_SIZE, NULL));
  gtk_box_append(GTK_BOX(card),
                 g_object_new(GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                              "max-width-chars", 1, "justify", GTK_JUSTIFY_CENTER, NULL));
  gtk_widget_add_css_class(gtk_widget_get_last_child(card), "caption");
  gtk_flow_box_append(box, card);
  return card;
}

static char *describe_side(GVariant *game, Look look, char mark)
{
  g_autoptr(GVariant) all = g_variant_lookup_value(game, "latest-evaluations", NULL);
  g_autoptr(GVariant) latest =
      all != NULL ? g_variant_lookup_value(all, (const char[]){mark, '\0'}, NULL) : NULL;
  g_autofree char *name = words_entrant(dict_text(game, mark == 'X' ? "x" : "o"));
  g_autofree char *score = latest != NULL ? score_text(latest) : g_strdup("");

  return g_strchomp(g_strdup_printf("%s: %s  %s", scene_side_name(look, mark), name, score));
}

static void show_game(GtkWidget *card, GVariant *game, const char *rules, GVariant *sample)
{
  Scene *scene = scene_of_live_game(game, rules, sample);
  g_autofree char *x = describe_side(game, scene->look, 'X'),
                  *o = describe_side(game, scene->look, 'O');
  g_autofree char *heading = g_strdup_printf(
      _("Game %llu, move %u"), (unsigned long long) dict_count(game, "number"), scene->n_moves);
  g_autofree char *caption = g_strjoin("\n", heading, x, o, NULL);

  board_view_show(BOARD_VIEW(gtk_widget_get_first_child(card)), scene);
  gtk_label_set_text(GTK_LABEL(gtk_widget_get_last_child(card)), caption);
}

void live_boards_show(GtkFlowBox *box, GVariant *games, const char *rules, GVariant *sample)
{
  GtkFlowBoxChild *child;
  int n_shown = 0;

  EACH (game, games) {
    if (n_shown == MAX_BOARDS)
      break;
    child = gtk_flow_box_get_child_at_index(box, n_shown++);
    show_game(child != NULL ? gtk_flow_box_child_get_child(child) : add_card(box), game, rules,
              sample);
  }
  while ((child = gtk_flow_box_get_child_at_index(box, n_shown)) != NULL)
    gtk_flow_box_remove(box, GTK_WIDGET(child));
  gtk_widget_set_visible(GTK_WIDGET(box), n_shown > 0);
}
