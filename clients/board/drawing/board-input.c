/* The pointer, the keys and the screen reader.
 *
 * A widget for each cell would take seconds on a large board. So there is a *cursor*: one small
 * widget that lies over the cell in hand, has the focus, and is labelled with what is there. A
 * screen reader speaks when the focus moves, so there are two such widgets, which take turns. */
#include "board/drawing/board-view-private.h"

#include <glib/gi18n.h>
#include <math.h>

#define WHEEL_ZOOM 1.15
#define PINCH_STEP 1.05

static void label_cursor(BoardView *view)
{
  g_autofree char *label = scene_describe(view->scene, view->cursor);

  gtk_accessible_update_property(GTK_ACCESSIBLE(view->cursors[view->active]),
                                 GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
}

static void move_cursor(BoardView *view, Cell to)
{
  GtkWidget *old = view->cursors[view->active], *next = view->cursors[1 - view->active];

  view->cursor = to;
  view->active = 1 - view->active;
  label_cursor(view);
  gtk_widget_show(next);
  gtk_widget_grab_focus(next);
  gtk_widget_hide(old);
}

/* The opponent's move is told as the description of the cell that has the focus. */
static void describe_last_move(BoardView *view)
{
  const Scene *scene = view->scene;
  g_autofree char *words = NULL;

  for (unsigned i = 0; i < scene->rows * scene->columns && words == NULL; i++)
    if ((scene->spots[i].flags & SPOT_LAST) != 0)
      words = scene_describe(scene, (Cell){i / scene->columns, i % scene->columns});
  gtk_accessible_update_property(GTK_ACCESSIBLE(view->cursors[view->active]),
                                 GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, words != NULL ? words : "",
                                 -1);
  gtk_accessible_update_property(GTK_ACCESSIBLE(view->cursors[1 - view->active]),
                                 GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, "", -1);
}

void board_input_follow_scene(BoardView *view, bool is_new_board)
{
  if (is_new_board)
    view->cursor = (Cell){view->scene->rows / 2, view->scene->columns / 2};
  label_cursor(view);
  describe_last_move(view);
}

bool board_input_find_preview(BoardView *view, Cell *cell)
{
  const Scene *scene = view->scene;
  GtkWidget *cursor = view->cursors[view->active];

  if (scene->mover == '\0' || cursor == NULL ||
      (!view->is_hovering && !gtk_widget_has_visible_focus(cursor)))
    return false;
  *cell = view->is_hovering ? view->hovered : view->cursor;
  if (scene->look != LOOK_DISCS && scene->flags_legal)
    return (scene_spot(scene, *cell)->flags & SPOT_LEGAL) != 0;
  if (scene->look != LOOK_DISCS)
    return scene_spot(scene, *cell)->mark == '.' &&
           (scene_spot(scene, *cell)->flags & SPOT_FORBIDDEN) == 0;
  for (cell->row = 0; cell->row < scene->rows; cell->row++)
    if ((scene_spot(scene, *cell)->flags & SPOT_LEGAL) != 0)
      return true;
  return false;
}

/* A taken cell is not worth a complaint. Any other refusal is the daemon's to explain. */
static void choose(BoardView *view, Cell cell)
{
  const Scene *scene = view->scene;

  if (scene->mover != '\0' && (scene->look == LOOK_DISCS || scene_spot(scene, cell)->mark == '.' ||
                               (scene_spot(scene, cell)->flags & SPOT_LEGAL) != 0))
    g_signal_emit_by_name(view, "chosen", cell.row, cell.column);
}

static bool find_cell(const BoardView *view, double x, double y, Cell *cell)
{
  const Placement *placement = &view->placement;

  if (view->scene == NULL ||
      !gdk_rectangle_contains_point(&placement->visible, (int) floor(x), (int) floor(y)))
    return false;
  cell->row = (guint32) (((int) y - placement->top) / placement->cell);
  cell->column = (guint32) (((int) x - placement->left) / placement->cell);
  return true;
}

static void on_released(BoardView *view, G_GNUC_UNUSED int n_presses, double x, double y)
{
  Cell cell;

  if (!find_cell(view, x, y, &cell))
    return;
  move_cursor(view, cell);
  choose(view, cell);
}

static void on_motion(BoardView *view, double x, double y)
{
  Cell cell = view->hovered;
  bool is_hovering = find_cell(view, x, y, &cell);

  if (is_hovering != view->is_hovering || !cell_equal(cell, view->hovered))
    gtk_widget_queue_draw(GTK_WIDGET(view));
  view->is_hovering = is_hovering;
  view->hovered = cell;
}

static void on_leave(BoardView *view)
{
  view->is_hovering = false;
  gtk_widget_queue_draw(GTK_WIDGET(view));
}

/* False if the key moves nothing. */
static bool step(const Scene *scene, guint key, Cell *cell)
{
  if (key == GDK_KEY_Left || key == GDK_KEY_KP_Left)
    cell->column -= cell->column > 0;
  else if (key == GDK_KEY_Right || key == GDK_KEY_KP_Right)
    cell->column += cell->column + 1 < scene->columns;
  else if (key == GDK_KEY_Up || key == GDK_KEY_KP_Up)
    cell->row -= cell->row > 0;
  else if (key == GDK_KEY_Down || key == GDK_KEY_KP_Down)
    cell->row += cell->row + 1 < scene->rows;
  else if (key == GDK_KEY_Home || key == GDK_KEY_End)
    cell->column = key == GDK_KEY_Home ? 0 : scene->columns - 1;
  else if (key == GDK_KEY_Page_Up || key == GDK_KEY_Page_Down)
    cell->row = key == GDK_KEY_Page_Up ? 0 : scene->rows - 1;
  else
    return false;
  return true;
}

static gboolean on_key(BoardView *view, guint key, G_GNUC_UNUSED guint code,
                       GdkModifierType modifiers)
{
  Cell cell = view->cursor;

  if (view->scene == NULL || (modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK)) != 0)
    return GDK_EVENT_PROPAGATE;
  if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter || key == GDK_KEY_space) {
    choose(view, cell);
    return GDK_EVENT_STOP;
  }
  if (!step(view->scene, key, &cell))
    return GDK_EVENT_PROPAGATE;
  view->is_hovering = false;
  move_cursor(view, cell);
  board_view_reveal(view, cell);
  gtk_window_set_focus_visible(GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(view))), TRUE);
  return GDK_EVENT_STOP;
}

static gboolean on_scroll(GtkEventController *wheel, G_GNUC_UNUSED double dx, double dy,
                          BoardView *view)
{
  if ((gtk_event_controller_get_current_event_state(wheel) & GDK_CONTROL_MASK) == 0)
    return GDK_EVENT_PROPAGATE;
  board_view_zoom(view, dy < 0 ? WHEEL_ZOOM : 1 / WHEEL_ZOOM);
  return GDK_EVENT_STOP;
}

static void on_pinch_begun(BoardView *view)
{
  view->pinched = 1;
}

static void on_pinch(BoardView *view, double scale)
{
  double factor = scale / view->pinched;

  if (factor < PINCH_STEP && factor > 1 / PINCH_STEP)
    return;
  board_view_zoom(view, factor);
  view->pinched = scale;
}

static void *add_controller(BoardView *view, void *controller)
{
  gtk_widget_add_controller(GTK_WIDGET(view), controller);
  return controller;
}

void board_view_take_input(BoardView *view)
{
  void *motion = add_controller(view, gtk_event_controller_motion_new());
  void *pinch = add_controller(view, gtk_gesture_zoom_new());

  for (size_t i = 0; i < G_N_ELEMENTS(view->cursors); i++) {
    view->cursors[i] =
        g_object_new(ADW_TYPE_BIN, "accessible-role", GTK_ACCESSIBLE_ROLE_GRID_CELL, "focusable",
                     TRUE, "can-target", FALSE, "visible", i == view->active, NULL);
    gtk_widget_add_css_class(view->cursors[i], "cursor");
    gtk_widget_set_parent(view->cursors[i], GTK_WIDGET(view));
  }
  gtk_accessible_update_property(GTK_ACCESSIBLE(view), GTK_ACCESSIBLE_PROPERTY_LABEL, _("Board"),
                                 -1);

  g_signal_connect_swapped(add_controller(view, gtk_gesture_click_new()), "released",
                           G_CALLBACK(on_released), view);
  g_signal_connect_swapped(add_controller(view, gtk_event_controller_key_new()), "key-pressed",
                           G_CALLBACK(on_key), view);
  g_signal_connect(
      add_controller(view, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL |
                                                           GTK_EVENT_CONTROLLER_SCROLL_DISCRETE)),
      "scroll", G_CALLBACK(on_scroll), view);
  g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), view);
  g_signal_connect_swapped(motion, "leave", G_CALLBACK(on_leave), view);
  g_signal_connect_swapped(pinch, "begin", G_CALLBACK(on_pinch_begun), view);
  g_signal_connect_swapped(pinch, "scale-changed", G_CALLBACK(on_pinch), view);
}
