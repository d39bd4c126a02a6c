/* The board itself is cached as tiles. What comes and goes is drawn over them: the preview of a
 * move, a disc while it falls, and the keyboard's cursor, which is a child widget. */
#include "board/drawing/board-view-private.h"

#include <math.h>

/* In pixels. */
#define MIN_SIDE 140
#define NATURAL_SIDE 200
#define MAX_FITTED_CELL 160
#define MAX_ZOOMED_CELL 64

#define PREVIEW_OPACITY 0.4
#define FALL_MS 280
#define PAGE_SHARE 0.9

enum {
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY,
};

G_DEFINE_FINAL_TYPE_WITH_CODE(BoardView, board_view, GTK_TYPE_WIDGET,
                              G_IMPLEMENT_INTERFACE(GTK_TYPE_SCROLLABLE, NULL))

static void on_scrolled(BoardView *view)
{
  gtk_widget_queue_allocate(GTK_WIDGET(view));
}

/* Along one side. A board that fits is centred. One that does not keeps the same point in the
 * middle when it is zoomed. Returns where it starts in the room. */
static int place_along(BoardView *view, GtkAdjustment *adjustment, int length, int room)
{
  double old_length, value;

  if (adjustment == NULL)
    return (room - length) / 2;
  old_length = gtk_adjustment_get_upper(adjustment);
  value = gtk_adjustment_get_value(adjustment);
  if (old_length > 0 && (int) old_length != MAX(length, room))
    value =
        (value + gtk_adjustment_get_page_size(adjustment) / 2) * length / old_length - room / 2.0;

  g_signal_handlers_block_by_func(adjustment, on_scrolled, view);
  gtk_adjustment_configure(adjustment, value, 0, MAX(length, room), view->placement.cell,
                           room * PAGE_SHARE, room);
  g_signal_handlers_unblock_by_func(adjustment, on_scrolled, view);
  return length <= room ? (room - length) / 2 : -(int) gtk_adjustment_get_value(adjustment);
}

/* The coordinates have their room on every side, so that the board is in the middle. */
static void place_board(BoardView *view, int width, int height)
{
  Placement *placement = &view->placement;
  int margin = view->shows_coordinates ? ruler_width(GTK_WIDGET(view)) : 0;
  int rows = (int) view->scene->rows, columns = (int) view->scene->columns;
  GdkRectangle room = {margin, margin, MAX(width - 2 * margin, 1), MAX(height - margin, 1)};
  GdkRectangle board;

  view->fitted_cell = CLAMP(MIN(room.width / columns, room.height / rows), 1, MAX_FITTED_CELL);
  placement->cell = MAX(view->zoomed_cell, view->fitted_cell);
  board.width = columns * placement->cell;
  board.height = rows * placement->cell;
  board.x = margin + place_along(view, view->adjustments[GTK_ORIENTATION_HORIZONTAL], board.width,
                                 room.width);
  board.y = margin + place_along(view, view->adjustments[GTK_ORIENTATION_VERTICAL], board.height,
                                 room.height);
  placement->left = board.x;
  placement->top = board.y;
  gdk_rectangle_intersect(&room, &board, &placement->visible);
}

static GdkRectangle area_of(const BoardView *view, Cell cell)
{
  const Placement *placement = &view->placement;

  return (GdkRectangle){.x = placement->left + (int) cell.column * placement->cell,
                        .y = placement->top + (int) cell.row * placement->cell,
                        .width = placement->cell,
                        .height = placement->cell};
}

static void size_allocate(GtkWidget *widget, int width, int height, G_GNUC_UNUSED int baseline)
{
  BoardView *view = BOARD_VIEW(widget);
  Placement before = view->placement;

  if (view->scene != NULL)
    place_board(view, width, height);
  if (memcmp(&before, &view->placement, sizeof before) != 0) {
    g_clear_pointer(&view->ruler, gsk_render_node_unref);
    gtk_widget_queue_draw(widget);
  }
  for (size_t i = 0; i < G_N_ELEMENTS(view->cursors) && view->cursors[i] != NULL; i++) {
    GdkRectangle area = area_of(view, view->cursor);

    gtk_widget_measure(view->cursors[i], GTK_ORIENTATION_HORIZONTAL, -1, NULL, NULL, NULL, NULL);
    gtk_widget_size_allocate(view->cursors[i], &area, -1);
  }
}

static void measure(G_GNUC_UNUSED GtkWidget *widget, G_GNUC_UNUSED GtkOrientation orientation,
                    G_GNUC_UNUSED int for_size, int *minimum, int *natural,
                    G_GNUC_UNUSED int *minimum_baseline, G_GNUC_UNUSED int *natural_baseline)
{
  *minimum = MIN_SIDE;
  *natural = NATURAL_SIDE;
}

static void snapshot_preview(BoardView *view, GtkSnapshot *snapshot, const Brush *brush)
{
  float size = (float) brush->cell;
  cairo_t *cr;
  Cell cell;

  if (!board_input_find_preview(view, &cell))
    return;
  gtk_snapshot_push_opacity(snapshot, PREVIEW_OPACITY);
  cr =
      gtk_snapshot_append_cairo(snapshot, &GRAPHENE_RECT_INIT((float) cell.column * size,
                                                              (float) cell.row * size, size, size));
  paint_piece(cr, view->scene->look, brush, view->scene->mover, cell.column * brush->cell,
              cell.row * brush->cell);
  cairo_destroy(cr);
  gtk_snapshot_pop(snapshot);
}

static void snapshot_fall(BoardView *view, GtkSnapshot *snapshot, const Brush *brush)
{
  Cell to = view->falling;
  double row = adw_animation_get_value(view->fall) * (to.row + 1) - 1;
  float size = (float) brush->cell;
  cairo_t *cr = gtk_snapshot_append_cairo(
      snapshot, &GRAPHENE_RECT_INIT((float) to.column * size, (float) row * size, size, size));

  paint_clip_to_holes(cr, view->scene, brush, to.column);
  paint_piece(cr, LOOK_DISCS, brush, scene_spot(view->scene, to)->mark, to.column * brush->cell,
              row * brush->cell);
  cairo_destroy(cr);
}

static void snapshot_view(GtkWidget *widget, GtkSnapshot *snapshot)
{
  BoardView *view = BOARD_VIEW(widget);
  const Placement *placement = &view->placement;
  const GdkRectangle *area = &placement->visible;
  Brush brush = paint_brush_for(widget, placement->cell);
  graphene_rect_t visible =
      GRAPHENE_RECT_INIT((float) (area->x - placement->left), (float) (area->y - placement->top),
                         (float) area->width, (float) area->height);

  if (view->scene == NULL || placement->cell == 0)
    return;
  if (view->shows_coordinates && view->ruler == NULL)
    view->ruler = ruler_draw(widget, view->scene, placement);
  if (view->ruler != NULL)
    gtk_snapshot_append_node(snapshot, view->ruler);

  gtk_snapshot_save(snapshot);
  gtk_snapshot_translate(snapshot,
                         &GRAPHENE_POINT_INIT((float) placement->left, (float) placement->top));
  gtk_snapshot_push_clip(snapshot, &visible);
  tiles_snapshot(view->tiles, snapshot, view->scene, &brush, gtk_widget_get_scale_factor(widget),
                 &visible, view->is_falling ? &view->falling : NULL);
  snapshot_preview(view, snapshot, &brush);
  if (view->is_falling)
    snapshot_fall(view, snapshot, &brush);
  gtk_snapshot_pop(snapshot);
  gtk_snapshot_restore(snapshot);
  if (view->cursors[view->active] != NULL)
    gtk_widget_snapshot_child(widget, view->cursors[view->active], snapshot);
}

static void on_fall_frame(G_GNUC_UNUSED double value, void *view)
{
  gtk_widget_queue_draw(view);
}

static void land(BoardView *view)
{
  if (!view->is_falling)
    return;
  view->is_falling = false;
  tiles_forget_cell(view->tiles, view->falling);
  gtk_widget_queue_draw(GTK_WIDGET(view));
}

static void start_fall(BoardView *view, Cell to)
{
  land(view);
  view->falling = to;
  view->is_falling = true;
  adw_animation_reset(view->fall);
  adw_animation_play(view->fall);
}

static bool are_same_board(const Scene *a, const Scene *b)
{
  return a != NULL && b != NULL && a->look == b->look && a->rows == b->rows &&
         a->columns == b->columns && cell_equal(a->block, b->block);
}

/* Forgets the cells that have changed, and follows a move that has just been played. */
static void follow_changes(BoardView *view, const Scene *before)
{
  const Scene *scene = view->scene;

  if (view->is_falling && scene_spot(scene, view->falling)->mark == '.')
    land(view);
  for (unsigned i = 0; i < scene->rows * scene->columns; i++) {
    const Spot *spot = &scene->spots[i], *old = &before->spots[i];
    Cell cell = {i / scene->columns, i % scene->columns};
    unsigned gained = spot->flags & ~old->flags;

    if (spot->mark == old->mark && spot->flags == old->flags)
      continue;
    tiles_forget_cell(view->tiles, cell);
    if ((gained & (SPOT_LAST | SPOT_HINT)) != 0)
      board_view_reveal(view, cell);
    if ((gained & SPOT_LAST) != 0 && scene->look == LOOK_DISCS &&
        scene->n_moves == before->n_moves + 1)
      start_fall(view, cell);
  }
}

void board_view_show(BoardView *view, Scene *scene)
{
  g_autofree Scene *before = view->scene;
  bool is_new_board = !are_same_board(before, scene);

  view->scene = scene;
  if (is_new_board) {
    view->is_falling = false;
    view->is_hovering = false;
    view->zoomed_cell = 0;
    view->placement = (Placement){0};
    tiles_forget_all(view->tiles);
    gtk_widget_queue_allocate(GTK_WIDGET(view));
  } else {
    follow_changes(view, before);
  }
  if (scene != NULL && view->cursors[0] != NULL)
    board_input_follow_scene(view, is_new_board);
  gtk_widget_queue_draw(GTK_WIDGET(view));
}

const Scene *board_view_get_scene(BoardView *view)
{
  return view->scene;
}

void board_view_show_coordinates(BoardView *view, bool shown)
{
  view->shows_coordinates = shown;
  g_clear_pointer(&view->ruler, gsk_render_node_unref);
  gtk_widget_queue_resize(GTK_WIDGET(view));
}

void board_view_zoom(BoardView *view, double factor)
{
  double size = view->placement.cell * factor;
  int cell = (int) (factor > 1 ? ceil(size) : floor(size));

  view->zoomed_cell = cell > view->fitted_cell ? MIN(cell, MAX_ZOOMED_CELL) : 0;
  gtk_widget_queue_allocate(GTK_WIDGET(view));
}

void board_view_reveal(BoardView *view, Cell cell)
{
  const unsigned places[] = {
      [GTK_ORIENTATION_HORIZONTAL] = cell.column, [GTK_ORIENTATION_VERTICAL] = cell.row};
  double size = view->placement.cell;

  for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
    if (view->adjustments[i] != NULL)
      gtk_adjustment_clamp_page(view->adjustments[i], (places[i] - 1.0) * size,
                                (places[i] + 2.0) * size);
}

static void set_adjustment(BoardView *view, GtkOrientation orientation, GtkAdjustment *adjustment)
{
  if (view->adjustments[orientation] != NULL)
    g_signal_handlers_disconnect_by_data(view->adjustments[orientation], view);
  g_clear_object(&view->adjustments[orientation]);
  if (adjustment == NULL)
    return;
  view->adjustments[orientation] = g_object_ref_sink(adjustment);
  g_signal_connect_swapped(adjustment, "value-changed", G_CALLBACK(on_scrolled), view);
}

static void set_property(GObject *object, guint id, const GValue *value,
                         G_GNUC_UNUSED GParamSpec *spec)
{
  if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
    set_adjustment(BOARD_VIEW(object), id - PROP_HADJUSTMENT, g_value_get_object(value));
}

static void get_property(GObject *object, guint id, GValue *value, G_GNUC_UNUSED GParamSpec *spec)
{
  if (id == PROP_HADJUSTMENT || id == PROP_VADJUSTMENT)
    g_value_set_object(value, BOARD_VIEW(object)->adjustments[id - PROP_HADJUSTMENT]);
  else
    g_value_set_enum(value, GTK_SCROLL_MINIMUM);
}

static void css_changed(GtkWidget *widget, GtkCssStyleChange *change)
{
  GTK_WIDGET_CLASS(board_view_parent_class)->css_changed(widget, change);
  g_clear_pointer(&BOARD_VIEW(widget)->ruler, gsk_render_node_unref);
}

static gboolean grab_focus(GtkWidget *widget)
{
  GtkWidget *cursor = BOARD_VIEW(widget)->cursors[BOARD_VIEW(widget)->active];

  return cursor != NULL && gtk_widget_grab_focus(cursor);
}

static void dispose(GObject *object)
{
  BoardView *view = BOARD_VIEW(object);

  g_clear_object(&view->fall);
  for (unsigned i = 0; i < 2; i++) {
    set_adjustment(view, i, NULL);
    g_clear_pointer(&view->cursors[i], gtk_widget_unparent);
  }
  g_clear_pointer(&view->ruler, gsk_render_node_unref);
  g_clear_pointer(&view->tiles, tiles_free);
  g_clear_pointer(&view->scene, g_free);
  G_OBJECT_CLASS(board_view_parent_class)->dispose(object);
}

static void board_view_class_init(BoardViewClass *class)
{
  GObjectClass *object = G_OBJECT_CLASS(class);
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);

  object->dispose = dispose;
  object->set_property = set_property;
  object->get_property = get_property;
  widget->measure = measure;
  widget->size_allocate = size_allocate;
  widget->snapshot = snapshot_view;
  widget->css_changed = css_changed;
  widget->grab_focus = grab_focus;

  g_object_class_override_property(object, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property(object, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property(object, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property(object, PROP_VSCROLL_POLICY, "vscroll-policy");
  g_signal_new("chosen", BOARD_TYPE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
               G_TYPE_UINT, G_TYPE_UINT);
  gtk_widget_class_set_css_name(widget, "board");
  gtk_widget_class_set_accessible_role(widget, GTK_ACCESSIBLE_ROLE_GRID);
}

static void board_view_init(BoardView *view)
{
  view->tiles = tiles_new();
  view->fall =
      adw_timed_animation_new(GTK_WIDGET(view), 0, 1, FALL_MS,
                              adw_callback_animation_target_new(on_fall_frame, view, NULL));
  adw_timed_animation_set_easing(ADW_TIMED_ANIMATION(view->fall), ADW_EASE_IN_QUAD);
  g_signal_connect_swapped(view->fall, "done", G_CALLBACK(land), view);
  gtk_widget_set_overflow(GTK_WIDGET(view), GTK_OVERFLOW_HIDDEN);
}
