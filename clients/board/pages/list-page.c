#include "board/pages/list-page.h"

#include "board/model/calls.h"
#include "board/parts/rows.h"
#include "board/parts/tell.h"
#include "common/object-path.h"

#include <glib/gi18n.h>

#define NEWEST "({'newest-first': <true>, 'limit': <100>},)"
#define REFRESH_MS 300

struct ListKind {
  const char *method, *signals[2];
  void (*set_rows)(GtkListBox *list, GVariant *items);
  const char *title, *invitation, *button, *action; /* for when there are none */
};

struct _BoardListPage {
  AdwBin parent;
  GtkStack *stack;
  GtkListBox *list;
  AdwStatusPage *empty;
  GtkButton *start;
  const ListKind *kind;
  Calls *calls; /* NULL while it is out of view */
};

G_DEFINE_FINAL_TYPE(BoardListPage, board_list_page, ADW_TYPE_BIN)

const ListKind list_of_games = {
    .method = "Manager.ListGames",
    .signals = {"GameAdded", "GameRemoved"},
    .set_rows = rows_set_games,
    .title = N_("Tic-Tac-Toe and Its Family"),
    .invitation = N_("Play the computer or a friend, or open a game from a file"),
    .button = N_("_New Game"),
    .action = "win.new-game",
};

const ListKind list_of_matches = {
    .method = "Manager.ListMatches",
    .signals = {"MatchAdded", "MatchRemoved"},
    .set_rows = rows_set_matches,
    .title = N_("No Matches Yet"),
    .invitation = N_("Have bots play each other, and watch which is stronger"),
    .button = N_("_New Match"),
    .action = "win.new-match",
};

static void on_items(void *data, GVariant *items)
{
  BoardListPage *self = data;

  self->kind->set_rows(self->list, items);
  gtk_stack_set_visible_child_name(self->stack, g_variant_n_children(items) > 0 ? "list" : "empty");
}

static void refresh(void *data)
{
  BoardListPage *self = data;

  calls_call(self->calls, OBJECT_PATH_ROOT, self->kind->method, g_variant_new_parsed(NEWEST),
             on_items);
}

static void on_news(void *data, G_GNUC_UNUSED GVariant *arguments)
{
  BoardListPage *self = data;

  calls_soon(self->calls, REFRESH_MS, refresh);
}

static void on_map(BoardListPage *self)
{
  self->calls = calls_new(self, tell_message);
  for (size_t i = 0; i < G_N_ELEMENTS(self->kind->signals); i++)
    calls_listen(self->calls, OBJECT_PATH_ROOT, self->kind->signals[i], on_news);
  calls_listen(self->calls, NULL, "PropertiesChanged", on_news);
  calls_follow_daemon(self->calls, refresh);
  refresh(self);
}

static void on_unmap(BoardListPage *self)
{
  g_clear_pointer(&self->calls, calls_free);
}

void board_list_page_set_kind(BoardListPage *self, const ListKind *kind)
{
  self->kind = kind;
  adw_status_page_set_title(self->empty, _(kind->title));
  adw_status_page_set_description(self->empty, _(kind->invitation));
  gtk_button_set_label(self->start, _(kind->button));
  gtk_actionable_set_action_name(GTK_ACTIONABLE(self->start), kind->action);
}

static void board_list_page_class_init(BoardListPageClass *class)
{
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);

  gtk_widget_class_set_template_from_resource(widget, "/org/oxod/Board/ui/list-page.ui");
  gtk_widget_class_bind_template_child(widget, BoardListPage, stack);
  gtk_widget_class_bind_template_child(widget, BoardListPage, list);
  gtk_widget_class_bind_template_child(widget, BoardListPage, empty);
  gtk_widget_class_bind_template_child(widget, BoardListPage, start);
  gtk_widget_class_bind_template_callback(widget, on_map);
  gtk_widget_class_bind_template_callback(widget, on_unmap);
}

static void board_list_page_init(BoardListPage *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
