/* Live and PropertiesChanged only say that there is news. The page then asks for all that it shows,
 * a few times a second at most, however fast the match is. */
#include "board/pages/match-page.h"

#include "board/model/calls.h"
#include "board/model/words.h"
#include "board/parts/live-boards.h"
#include "board/parts/rows.h"
#include "board/parts/tell.h"
#include "common/dict.h"
#include "common/object-path.h"

#include <glib/gi18n.h>
#include <math.h>

#define BOARDS_MS 100
#define STANDINGS_MS 500

struct _BoardMatchPage {
  AdwBin parent;
  GtkWidget *content, *pause, *resume, *cancel, *games_group;
  GtkLabel *title, *state, *warnings;
  GtkProgressBar *progress;
  GtkFlowBox *boards;
  GtkListBox *standings, *games;

  /* These are NULL while there is no match. */
  Calls *calls;
  char *path;
  char *rules;      /* once they are known */
  GVariant *sample; /* the properties of one of its games, once it has one */
  bool is_running;
};

G_DEFINE_FINAL_TYPE(BoardMatchPage, board_match_page, ADW_TYPE_BIN)

/* Between two games there is none, and the last board is then kept, so that the page does not jump.
 */
static void on_live_games(void *data, GVariant *games)
{
  BoardMatchPage *self = data;

  if (self->is_running && games != NULL && g_variant_n_children(games) > 0)
    live_boards_show(self->boards, games, self->rules, self->sample);
}

static void refresh_boards(void *data)
{
  BoardMatchPage *self = data;

  calls_try(self->calls, self->path, "Match.ListLive", NULL, on_live_games);
}

static void on_sample(void *data, GVariant *game)
{
  BoardMatchPage *self = data;

  if (self->sample == NULL && game != NULL)
    self->sample = g_variant_ref(game);
}

static void on_games(void *data, GVariant *games)
{
  BoardMatchPage *self = data;

  rows_set_games(self->games, games);
  gtk_widget_set_visible(self->games_group, g_variant_n_children(games) > 0);
  if (self->sample == NULL && g_variant_n_children(games) > 0) {
    g_autoptr(GVariant) game = g_variant_get_child_value(games, 0);
    g_autofree char *path = object_path_of_game(dict_count(game, "id"));

    calls_get_properties(self->calls, path, "Game", on_sample);
  }
}

static char *describe_strength(GVariant *player)
{
  bool is_rated = dict_has(player, "rating");
  double elo = dict_figure(player, is_rated ? "rating" : "elo");
  double error = dict_figure(player, is_rated ? "rating-error" : "elo-error");

  if (isnan(elo))
    return g_strdup("");
  return isnan(error) ? g_strdup_printf(_("%+.0f Elo"), elo)
                      : g_strdup_printf(_("%+.0f ± %.0f Elo"), elo, error);
}

static void show_standings(BoardMatchPage *self, GVariant *report)
{
  g_autoptr(GVariant) standings = g_variant_lookup_value(report, "standings", NULL);

  EACH (player, standings) {
    g_autofree char *name = words_entrant(dict_text(player, "name"));
    g_autofree char *score = words_score(player), *strength = describe_strength(player);

    rows_set(self->standings, player_index,
             &(Row){.title = name, .subtitle = score, .suffix = strength});
  }
  rows_end(self->standings, g_variant_n_children(standings));
}

static void show_warnings(BoardMatchPage *self, GVariant *report)
{
  g_autoptr(GVariant) warnings = g_variant_lookup_value(report, "warnings", NULL);
  g_autoptr(GString) text = g_string_new(dict_text(report, "error"));

  EACH (warning, warnings)
    g_string_append_printf(text, "%s%s", text->len > 0 ? "\n" : "",
                           g_variant_get_string(warning, NULL));
  gtk_label_set_text(self->warnings, text->str);
  gtk_widget_set_visible(GTK_WIDGET(self->warnings), text->len > 0);
}

static void show_state(BoardMatchPage *self, GVariant *report)
{
  const char *state = dict_text(report, "state");
  bool is_paused = g_str_equal(state, "paused");
  g_autofree char *title = words_match_title(report), *progress = words_match_progress(report);
  g_autofree char *line = g_strjoin(" · ", words_match_state(state), progress, NULL);
  uint64_t total = dict_count(report, "total");

  self->is_running = g_str_equal(state, "running") || g_str_equal(state, "starting");
  gtk_label_set_text(self->title, title);
  gtk_label_set_text(self->state, line);
  gtk_widget_set_visible(GTK_WIDGET(self->progress), total > 0);
  gtk_progress_bar_set_fraction(self->progress,
                                (double) dict_count(report, "played") / (double) MAX(total, 1));
  gtk_widget_set_visible(self->pause, self->is_running);
  gtk_widget_set_visible(self->resume, is_paused);
  gtk_widget_set_visible(self->cancel, is_paused);
}

static void on_report(void *data, GVariant *report)
{
  BoardMatchPage *self = data;

  if (report == NULL) {
    if (calls_last_failure(self->calls) == NULL)
      gtk_widget_activate_action(GTK_WIDGET(self), "win.back", NULL); /* it has been deleted */
    else
      tell_message(self, calls_last_failure(self->calls));
    return;
  }
  if (self->rules == NULL) {
    g_autofree char *name = words_rules(dict_text(report, "rules"));
    g_autofree char *number =
        g_strdup_printf(_("Match %llu"), (unsigned long long) dict_count(report, "id"));

    self->rules = g_strdup(dict_text(report, "rules"));
    tell_title(GTK_WIDGET(self), name, number);
    gtk_widget_show(self->content);
  }
  show_state(self, report);
  show_standings(self, report);
  show_warnings(self, report);
  if (self->is_running)
    refresh_boards(self);
  else
    live_boards_show(self->boards, NULL, self->rules, NULL);
}

static void refresh_standings(void *data)
{
  BoardMatchPage *self = data;

  calls_try(self->calls, self->path, "Match.Summarize", NULL, on_report);
  calls_call(self->calls, OBJECT_PATH_ROOT, "Manager.ListGames",
             g_variant_new_parsed("({'match': <%t>, 'newest-first': <true>, 'limit': <10>},)",
                                  object_path_id(self->path)),
             on_games);
}

static void on_live(void *data, G_GNUC_UNUSED GVariant *arguments)
{
  BoardMatchPage *self = data;

  calls_soon(self->calls, BOARDS_MS, refresh_boards);
}

static void on_news(void *data, G_GNUC_UNUSED GVariant *arguments)
{
  BoardMatchPage *self = data;

  calls_soon(self->calls, STANDINGS_MS, refresh_standings);
}

static void watch(void *data)
{
  BoardMatchPage *self = data;

  calls_try(self->calls, self->path, "Match.Watch", NULL, NULL);
  refresh_standings(self);
}

static void leave(BoardMatchPage *self)
{
  g_clear_pointer(&self->calls, calls_free);
  g_clear_pointer(&self->path, g_free);
  g_clear_pointer(&self->rules, g_free);
  g_clear_pointer(&self->sample, g_variant_unref);
  self->is_running = false;
}

void board_match_page_open(BoardMatchPage *self, const char *match)
{
  leave(self);
  gtk_widget_hide(self->content);
  live_boards_show(self->boards, NULL, "", NULL);
  if (match == NULL)
    return;
  self->path = g_strdup(match);
  self->calls = calls_new_apart(self, tell_message); /* so each window has a Watch of its own */
  calls_listen(self->calls, match, "Live", on_live);
  calls_listen(self->calls, match, "PropertiesChanged", on_news);
  calls_listen(self->calls, OBJECT_PATH_ROOT, "MatchRemoved", on_news);
  calls_follow_daemon(self->calls, watch);
  watch(self);
}

static void on_steered(void *self, G_GNUC_UNUSED GVariant *nothing)
{
  refresh_standings(self);
}

/* Each button has its method as its name. */
static void on_clicked(BoardMatchPage *self, GtkWidget *button)
{
  calls_call(self->calls, self->path, gtk_widget_get_name(button), NULL, on_steered);
}

static void dispose(GObject *object)
{
  leave(BOARD_MATCH_PAGE(object));
  G_OBJECT_CLASS(board_match_page_parent_class)->dispose(object);
}

static void board_match_page_class_init(BoardMatchPageClass *class)
{
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);

  G_OBJECT_CLASS(class)->dispose = dispose;
  gtk_widget_class_set_template_from_resource(widget, "/org/oxod/Board/ui/match-page.ui");
  gtk_widget_class_bind_template_child(widget, BoardMatchPage, content);
  gtk_widget_class_bind_template_child(widget, BoardMatchPage, pause);
  gtk_widget_class_bind_template_child(widget, BoardMatchPage, resume);
  gtk_widget_class_bind_template_child(widget, BoardMatchPage, cancel);
  gtk_widget_class_bind_template_child(widget, BoardMatchPage, games_group);
  gtk_widget_class_bind_template_child(widget, BoardMatchPage, title);
  gtk_widget_class_bind_template_child(widget, BoardMatchPage, state);
  gtk_widget_class_bind_template_child(widget, BoardMatchPage, warnings);
  gtk_widget_class_bind_template_child(widget, BoardMatchPage, progress);
  gtk_widget_class_bind_template_child(widget, BoardMatchPage, boards);
  gtk_widget_class_bind_template_child(widget, BoardMatchPage, standings);
  gtk_widget_class_bind_template_child(widget, BoardMatchPage, games);
  gtk_widget_class_bind_template_callback(widget, on_clicked);
}

static void board_match_page_init(BoardMatchPage *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
