#include "board/pages/scores-page.h"

#include "board/model/calls.h"
#include "board/model/words.h"
#include "board/parts/rows.h"
#include "board/parts/rules-chooser.h"
#include "board/parts/tell.h"
#include "common/bot.h"
#include "common/dict.h"
#include "common/object-path.h"

#include <glib/gi18n.h>

#define MAX_ROWS 100 /* of each list, out of the best 1,000 */
#define REFRESH_MS 1000

struct _BoardScoresPage {
  AdwBin parent;
  BoardRulesChooser *chooser;
  GtkWidget *people_group, *bots_group;
  GtkListBox *people, *bots;
  GtkLabel *remark;
  Calls *calls; /* NULL while it is out of view */
};

G_DEFINE_FINAL_TYPE(BoardScoresPage, board_scores_page, ADW_TYPE_BIN)

static size_t fill(GtkListBox *list, GVariant *players, bool wants_bots)
{
  size_t n_rows = 0;

  EACH (player, players) {
    g_autofree char *name = NULL, *score = NULL, *rating = NULL;

    if ((bot_prefix(dict_text(player, "name")) != NULL) != wants_bots || n_rows == MAX_ROWS)
      continue;
    name = words_entrant(dict_text(player, "name"));
    score = words_score(player);
    rating =
        g_strdup_printf("%+.0f", dict_has(player, "rating") ? dict_figure(player, "rating") : 0);
    rows_set(list, n_rows++, &(Row){.title = name, .subtitle = score, .suffix = rating});
  }
  rows_end(list, n_rows);
  return n_rows;
}

/* `players` may be NULL. */
static void show_scores(BoardScoresPage *self, GVariant *players, const char *remark)
{
  gtk_widget_set_visible(self->people_group, fill(self->people, players, false) > 0);
  gtk_widget_set_visible(self->bots_group, fill(self->bots, players, true) > 0);
  gtk_label_set_text(self->remark, remark);
}

static void on_scores(void *self, GVariant *players)
{
  show_scores(self, players,
              g_variant_n_children(players) > 0 ? _("The figures are Elo ratings, whose mean is 0.")
                                                : _("No game has been finished yet."));
}

/* Rules that are half typed are no reason for a message that pops up. */
static void on_error(void *self, const char *message)
{
  show_scores(self, NULL, message);
}

static void refresh(void *data)
{
  BoardScoresPage *self = data;

  if (self->calls != NULL)
    calls_call(
        self->calls, OBJECT_PATH_SCOREBOARD, "Scoreboard.List",
        g_variant_new_parsed("(%s, {'limit': <1000>})", board_rules_chooser_get(self->chooser)),
        on_scores);
}

static void on_changed(void *data, G_GNUC_UNUSED GVariant *arguments)
{
  BoardScoresPage *self = data;

  calls_soon(self->calls, REFRESH_MS, refresh);
}

static void on_map(BoardScoresPage *self)
{
  self->calls = calls_new(self, on_error);
  calls_listen(self->calls, OBJECT_PATH_SCOREBOARD, "Changed", on_changed);
  calls_follow_daemon(self->calls, refresh);
  refresh(self);
}

static void on_unmap(BoardScoresPage *self)
{
  g_clear_pointer(&self->calls, calls_free);
}

static void board_scores_page_class_init(BoardScoresPageClass *class)
{
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);

  g_type_ensure(BOARD_TYPE_RULES_CHOOSER);
  gtk_widget_class_set_template_from_resource(widget, "/org/oxod/Board/ui/scores-page.ui");
  gtk_widget_class_bind_template_child(widget, BoardScoresPage, chooser);
  gtk_widget_class_bind_template_child(widget, BoardScoresPage, people_group);
  gtk_widget_class_bind_template_child(widget, BoardScoresPage, bots_group);
  gtk_widget_class_bind_template_child(widget, BoardScoresPage, people);
  gtk_widget_class_bind_template_child(widget, BoardScoresPage, bots);
  gtk_widget_class_bind_template_child(widget, BoardScoresPage, remark);
  gtk_widget_class_bind_template_callback(widget, refresh);
  gtk_widget_class_bind_template_callback(widget, on_map);
  gtk_widget_class_bind_template_callback(widget, on_unmap);
}

static void board_scores_page_init(BoardScoresPage *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  board_rules_chooser_offer_all(self->chooser);
}
