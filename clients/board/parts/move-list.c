/* Row N of the list is the position after N moves. Its text is its columns, with tabs between. */
#include "board/parts/move-list.h"

#include "board/drawing/plot.h"
#include "board/drawing/scene.h"
#include "common/score.h"

#include <glib/gi18n.h>

struct _BoardMoveList {
  GtkBox parent;
  GtkWidget *plot_box, *plot, *list;
  GtkLabel *x_legend, *o_legend;
  GtkStringList *rows;
  GtkSingleSelection *selection;

  Session *session;
  GArray *listed;     /* Cell: the moves that have rows */
  size_t n_evaluated; /* of them, when those were made */
  bool is_updating;
};

G_DEFINE_FINAL_TYPE(BoardMoveList, board_move_list, GTK_TYPE_BOX)

static size_t count_evaluations(const Session *session)
{
  return session->evaluations != NULL ? g_variant_n_children(session->evaluations) : 0;
}

static char *describe_move(const Session *session, Look look, unsigned index)
{
  g_autoptr(GVariant) evaluation = index < count_evaluations(session)
                                       ? g_variant_get_child_value(session->evaluations, index)
                                       : NULL;
  g_autofree char *score = evaluation != NULL ? score_text(evaluation) : g_strdup("");

  return g_strdup_printf(
      "%u\t%s\t%s\t%s", index + 1, scene_side_name(look, session->marks->str[index]),
      cell_name(g_array_index(session->moves, Cell, index), (char[CELL_NAME_SIZE]){0}), score);
}

/* Only the rows from the first that differs are made again. */
static void update_rows(BoardMoveList *self, Look look)
{
  const Session *session = self->session;
  const GArray *moves = session->moves;
  g_autoptr(GPtrArray) texts = g_ptr_array_new_null_terminated(0, g_free, TRUE);
  unsigned same = 0, most = MIN(moves->len, self->listed->len);

  if (count_evaluations(session) != self->n_evaluated)
    most = (unsigned) MIN(most, MIN(self->n_evaluated, count_evaluations(session)));
  while (same < most &&
         cell_equal(g_array_index(moves, Cell, same), g_array_index(self->listed, Cell, same)))
    same++;
  for (unsigned i = same; i < moves->len; i++)
    g_ptr_array_add(texts, describe_move(session, look, i));
  if (texts->len > 0 || same < self->listed->len)
    gtk_string_list_splice(self->rows, same + 1, self->listed->len - same,
                           (const char **) texts->pdata);

  g_array_set_size(self->listed, same);
  g_array_append_vals(self->listed, (const Cell *) (void *) moves->data + same, moves->len - same);
  self->n_evaluated = count_evaluations(session);
}

static void show_session(BoardMoveList *self)
{
  Look look = scene_look_of(session_text(self->session, "Rules"), self->session->properties);
  unsigned shown = session_moves_shown(self->session);

  if (count_evaluations(self->session) != self->n_evaluated) {
    gtk_widget_set_visible(self->plot_box, plot_has_scores(self->session));
    gtk_label_set_text(self->x_legend, scene_side_name(look, 'X'));
    gtk_label_set_text(self->o_legend, scene_side_name(look, 'O'));
  }
  update_rows(self, look);
  gtk_widget_queue_draw(self->plot);
  if (gtk_single_selection_get_selected(self->selection) != shown) {
    gtk_single_selection_set_selected(self->selection, shown);
    gtk_widget_activate_action(self->list, "list.scroll-to-item", "u", shown);
  }
}

void board_move_list_show(BoardMoveList *self, Session *session)
{
  self->session = session;
  self->is_updating = true;
  if (session != NULL) {
    show_session(self);
  } else {
    gtk_string_list_splice(self->rows, 1, self->listed->len, NULL);
    g_array_set_size(self->listed, 0);
    self->n_evaluated = 0;
    gtk_widget_hide(self->plot_box);
  }
  self->is_updating = false;
}

static void on_selected(BoardMoveList *self)
{
  if (self->session != NULL && !self->is_updating)
    session_show_move(self->session, gtk_single_selection_get_selected(self->selection));
}

static void on_plot_dragged(BoardMoveList *self, G_GNUC_UNUSED double x, G_GNUC_UNUSED double y,
                            GtkGesture *drag)
{
  if (self->session != NULL &&
      gtk_gesture_get_point(drag, gtk_gesture_single_get_current_sequence(GTK_GESTURE_SINGLE(drag)),
                            &x, &y))
    session_show_move(self->session, plot_moves_at(self->plot, self->session, x));
}

static void draw_plot(GtkDrawingArea *area, cairo_t *cr, G_GNUC_UNUSED int width,
                      G_GNUC_UNUSED int height, void *data)
{
  const BoardMoveList *self = data;

  if (self->session != NULL)
    plot_draw(cr, GTK_WIDGET(area), self->session);
}

/* GtkInscription has one size whatever its text, so a new move lays nothing out again. */
static void set_up_row(G_GNUC_UNUSED GtkListItemFactory *factory, GtkListItem *item)
{
  static const struct {
    unsigned chars;
    double align;
  } columns[] = {{4, 1}, {6, 0}, {5, 0}, {6, 1}};
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8);

  for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
    gtk_box_append(GTK_BOX(box),
                   g_object_new(GTK_TYPE_INSCRIPTION, "min-chars", columns[i].chars, "xalign",
                                columns[i].align, "hexpand", i + 1 == G_N_ELEMENTS(columns), NULL));
  gtk_widget_add_css_class(gtk_widget_get_first_child(box), "dim-label");
  gtk_widget_add_css_class(box, "numeric");
  gtk_list_item_set_child(item, box);
}

static void bind_row(G_GNUC_UNUSED GtkListItemFactory *factory, GtkListItem *item)
{
  const char *text = gtk_string_object_get_string(gtk_list_item_get_item(item));
  g_auto(GStrv) parts = g_strsplit(text, "\t", -1);
  GtkWidget *column = gtk_widget_get_first_child(gtk_list_item_get_child(item));

  for (char **part = parts; *part != NULL && column != NULL; part++) {
    gtk_inscription_set_text(GTK_INSCRIPTION(column), *part);
    column = gtk_widget_get_next_sibling(column);
  }
}

static void finalize(GObject *object)
{
  g_array_unref(BOARD_MOVE_LIST(object)->listed);
  G_OBJECT_CLASS(board_move_list_parent_class)->finalize(object);
}

static void board_move_list_class_init(BoardMoveListClass *class)
{
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);

  G_OBJECT_CLASS(class)->finalize = finalize;
  gtk_widget_class_set_template_from_resource(widget, "/org/oxod/Board/ui/move-list.ui");
  gtk_widget_class_bind_template_child(widget, BoardMoveList, plot_box);
  gtk_widget_class_bind_template_child(widget, BoardMoveList, plot);
  gtk_widget_class_bind_template_child(widget, BoardMoveList, list);
  gtk_widget_class_bind_template_child(widget, BoardMoveList, x_legend);
  gtk_widget_class_bind_template_child(widget, BoardMoveList, o_legend);
  gtk_widget_class_bind_template_child(widget, BoardMoveList, rows);
  gtk_widget_class_bind_template_child(widget, BoardMoveList, selection);
  gtk_widget_class_bind_template_callback(widget, on_selected);
  gtk_widget_class_bind_template_callback(widget, on_plot_dragged);
  gtk_widget_class_bind_template_callback(widget, set_up_row);
  gtk_widget_class_bind_template_callback(widget, bind_row);
}

static void board_move_list_init(BoardMoveList *self)
{
  g_autofree char *start = g_strdup_printf("\t%s\t\t", _("Start"));

  self->listed = g_array_new(FALSE, FALSE, sizeof(Cell));
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_string_list_append(self->rows, start);
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->plot), draw_plot, self, NULL);
}
