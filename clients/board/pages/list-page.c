#include "board/pages/list-page.h"

#include "board/model/calls.h"
#include "board/parts/rows.h"
#include "board/parts/tell.h"
#include "common/dict.h"
#include "common/object-path.h"

#include <glib/gi18n.h>

#define PAGE_SIZE 100
#define REFRESH_MS 300

struct ListKind {
  const char *method, *signals[2];
  const char *key, *open_values[2]; /* those that are not over head the first page */
  void (*set_rows)(GtkListBox *list, GVariant *items);
  const char *title, *invitation, *button, *action; /* for when there are none */
};

struct _BoardListPage {
  AdwBin parent;
  GtkStack *stack;
  GtkScrolledWindow *scroller;
  GtkListBox *list;
  AdwStatusPage *empty;
  GtkButton *start;
  GtkWidget *newest, *older;
  const ListKind *kind;

  uint64_t before;  /* the page has lower ids than this; 0 for the first page */
  uint64_t oldest;  /* on the page */
  GPtrArray *items; /* GVariant: those that have come of the next rows */
  Calls *calls;     /* NULL while it is out of view */
};

G_DEFINE_FINAL_TYPE(BoardListPage, board_list_page, ADW_TYPE_BIN)

const ListKind list_of_games = {
    .method = "Manager.ListGames",
    .signals = {"GameAdded", "GameRemoved"},
    .key = "status",
    .open_values = {"in-progress", "waiting"},
    .set_rows = rows_set_games,
    .title = N_("Tic-Tac-Toe and Its Family"),
    .invitation = N_("Play the computer or a friend, or open a game from a file"),
    .button = N_("_New Game"),
    .action = "win.new-game",
};

const ListKind list_of_matches = {
    .method = "Manager.ListMatches",
    .signals = {"MatchAdded", "MatchRemoved"},
    .key = "state",
    .open_values = {"running", "paused"},
    .set_rows = rows_set_matches,
    .title = N_("No Matches Yet"),
    .invitation = N_("Have bots play each other, and watch which is stronger"),
    .button = N_("_New Match"),
    .action = "win.new-match",
};

static gboolean is_same(const void *a, const void *b)
{
  return dict_count((GVariant *) a, "id") == dict_count((GVariant *) b, "id");
}

static void gather(void *data, GVariant *items)
{
  BoardListPage *self = data;

  EACH (item, items)
    if (!g_ptr_array_find_with_equal_func(self->items, item, is_same, NULL))
      g_ptr_array_add(self->items, g_variant_ref(item));
}

/* `value` is the one that the kind's key must have, or NULL. */
static void ask(BoardListPage *self, uint64_t before, const char *value, int limit,
                CallsReplyFunc done)
{
  g_auto(GVariantDict) filter = G_VARIANT_DICT_INIT(NULL);

  g_variant_dict_insert(&filter, "newest-first", "b", TRUE);
  g_variant_dict_insert(&filter, "limit", "i", limit);
  if (before != 0)
    g_variant_dict_insert(&filter, "before", "t", before);
  if (value != NULL)
    g_variant_dict_insert(&filter, self->kind->key, "s", value);
  calls_call(self->calls, OBJECT_PATH_ROOT, self->kind->method,
             g_variant_new("(@a{sv})", g_variant_dict_end(&filter)), done);
}

static void on_older_sought(void *data, GVariant *items)
{
  BoardListPage *self = data;

  gtk_widget_set_visible(self->older, g_variant_n_children(items) > 0);
}

/* Replies come in the order of the calls, so this is the last. */
static void on_page(void *data, GVariant *page)
{
  BoardListPage *self = data;
  g_autoptr(GVariant) all = NULL;

  gather(self, page);
  all = g_variant_ref_sink(g_variant_new_array(G_VARIANT_TYPE_VARDICT,
                                               (GVariant **) self->items->pdata, self->items->len));
  self->kind->set_rows(self->list, all);
  gtk_stack_set_visible_child_name(self->stack,
                                   self->items->len > 0 || self->before != 0 ? "list" : "empty");
  gtk_widget_set_visible(self->newest, self->before != 0);
  g_ptr_array_set_size(self->items, 0);

  self->oldest = 1;
  EACH (item, page)
    self->oldest = dict_count(item, "id");
  ask(self, self->oldest, NULL, 1, on_older_sought);
}

static void refresh(void *data)
{
  BoardListPage *self = data;

  for (size_t i = 0; self->before == 0 && i < G_N_ELEMENTS(self->kind->open_values); i++)
    ask(self, 0, self->kind->open_values[i], PAGE_SIZE, gather);
  ask(self, self->before, NULL, PAGE_SIZE, on_page);
}

static void on_page_turned(BoardListPage *self, GtkWidget *button)
{
  self->before = button == self->older ? self->oldest : 0;
  gtk_adjustment_set_value(gtk_scrolled_window_get_vadjustment(self->scroller), 0);
  refresh(self);
}

static void on_news(void *data, G_GNUC_UNUSED GVariant *arguments)
{
  BoardListPage *self = data;

  calls_soon(self->calls, REFRESH_MS, refresh);
}

static void on_map(BoardListPage *self)
{
  self->before = 0;
  self->items = g_ptr_array_new_with_free_func((GDestroyNotify) g_variant_unref);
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
  g_clear_pointer(&self->items, g_ptr_array_unref);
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
  gtk_widget_class_bind_template_child(widget, BoardListPage, scroller);
  gtk_widget_class_bind_template_child(widget, BoardListPage, newest);
  gtk_widget_class_bind_template_child(widget, BoardListPage, older);
  gtk_widget_class_bind_template_callback(widget, on_page_turned);
  gtk_widget_class_bind_template_callback(widget, on_map);
  gtk_widget_class_bind_template_callback(widget, on_unmap);
}

static void board_list_page_init(BoardListPage *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
