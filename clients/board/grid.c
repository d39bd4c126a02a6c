#include "board/grid.h"

#define LETTERS 26

static const GdkRGBA blue = {0.21f, 0.52f, 0.89f, 1}, orange = {0.95f, 0.45f, 0.05f, 1};

static void draw_mark(GtkDrawingArea *area, cairo_t *cr, int width, int height,
                      G_GNUC_UNUSED void *data)
{
  int mark = GPOINTER_TO_INT(g_object_get_data(G_OBJECT(area), "mark"));
  double size = MIN(width, height), arm = size * 0.22;

  cairo_translate(cr, width / 2.0, height / 2.0);
  cairo_set_line_width(cr, MAX(size * 0.1, 1.5));
  cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
  gdk_cairo_set_source_rgba(cr, mark == 'X' ? &blue : &orange);
  if (mark == 'X') {
    cairo_move_to(cr, -arm, -arm);
    cairo_line_to(cr, arm, arm);
    cairo_move_to(cr, arm, -arm);
    cairo_line_to(cr, -arm, arm);
  } else if (mark == 'O') {
    cairo_arc(cr, 0, 0, size * 0.25, 0, 2 * G_PI);
  }
  cairo_stroke(cr);
}

static void on_clicked(GtkWidget *button, Session *session)
{
  int column, row;

  gtk_grid_query_child(GTK_GRID(gtk_widget_get_parent(button)), button, &column, &row, NULL, NULL);
  if (session_is_playing(session) && !session->watching)
    session_play(session, (Cell){(guint32) row, (guint32) column});
}

GtkWidget *grid_new(Session *session)
{
  GtkWidget *frame = gtk_aspect_frame_new(0.5f, 0.5f, 1, FALSE);

  gtk_widget_set_vexpand(frame, TRUE);
  g_object_set_data(G_OBJECT(frame), "session", session);
  return frame;
}

static GtkGrid *make_cells(GtkWidget *frame, Session *session, int rows, int columns)
{
  guint gap = MAX(rows, columns) > 8 ? 2 : 6;
  GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "row-homogeneous", TRUE, "column-homogeneous", TRUE,
                               "row-spacing", gap, "column-spacing", gap, "css-classes",
                               (const char *[]){"board", gap == 2 ? "fine" : NULL, NULL}, NULL);

  for (int cell = 0; cell < rows * columns; cell++) {
    GtkWidget *area = gtk_drawing_area_new(),
              *button = g_object_new(GTK_TYPE_BUTTON, "child", area, NULL);

    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(area), draw_mark, NULL, NULL);
    g_signal_connect(button, "clicked", G_CALLBACK(on_clicked), session);
    gtk_grid_attach(grid, button, cell % columns, cell / columns, 1, 1);
  }
  gtk_accessible_update_property(GTK_ACCESSIBLE(grid), GTK_ACCESSIBLE_PROPERTY_LABEL, "Board", -1);
  gtk_aspect_frame_set_ratio(GTK_ASPECT_FRAME(frame), (float) columns / (float) rows);
  gtk_aspect_frame_set_child(GTK_ASPECT_FRAME(frame), GTK_WIDGET(grid));
  g_object_set_data(G_OBJECT(frame), "size", GINT_TO_POINTER(rows * 1000 + columns));
  gtk_widget_grab_focus(gtk_grid_get_child_at(grid, columns / 2, rows / 2));
  return grid;
}

enum {
  LAST = 1 << 8,
  WON = 1 << 9,
  HINT = 1 << 10
};

/* `look` is a mark's letter or 0, with those bits. */
static void update_cell(GtkWidget *button, int row, int column, int look)
{
  GtkWidget *area = gtk_button_get_child(GTK_BUTTON(button));
  const char *style = (look & WON) != 0    ? "won"
                      : (look & LAST) != 0 ? "last"
                      : (look & HINT) != 0 ? "hint"
                                           : NULL;
  const char *said = (look & WON) != 0    ? ", winning line"
                     : (look & LAST) != 0 ? ", last move"
                     : (look & HINT) != 0 ? ", hint"
                                          : "";
  char letters[] = {(char) ('a' + column / LETTERS - 1), (char) ('a' + column % LETTERS), '\0'},
       mark[] = {(char) look, '\0'};
  g_autofree char *label = NULL;

  if (GPOINTER_TO_INT(g_object_get_data(G_OBJECT(button), "look")) == ~look)
    return;
  label = g_strdup_printf("%s%d, %s%s", letters + (column < LETTERS), row + 1,
                          *mark != '\0' ? mark : "empty", said);
  g_object_set_data(G_OBJECT(button), "look", GINT_TO_POINTER(~look));
  g_object_set_data(G_OBJECT(area), "mark", GINT_TO_POINTER(*mark));
  gtk_widget_set_css_classes(button, (const char *[]){style, NULL});
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  gtk_widget_queue_draw(area);
}

void grid_update(GtkWidget *frame, unsigned n_moves)
{
  Session *session = g_object_get_data(G_OBJECT(frame), "session");
  int rows = (int) oxo_game_get_rows(session->game),
      columns = (int) oxo_game_get_columns(session->game);
  GtkGrid *grid =
      GPOINTER_TO_INT(g_object_get_data(G_OBJECT(frame), "size")) == rows * 1000 + columns
          ? GTK_GRID(gtk_aspect_frame_get_child(GTK_ASPECT_FRAME(frame)))
          : make_cells(frame, session, rows, columns);
  g_autofree int *looks = g_new0(int, (size_t) rows *(size_t) columns);
  size_t n_line;
  const Cell *line =
      g_variant_get_fixed_array(oxo_game_get_winning_line(session->game), &n_line, sizeof(Cell));

#define LOOK(cell) looks[(cell).row * (unsigned) columns + (cell).column]
  for (unsigned i = 0; i < n_moves; i++)
    LOOK(g_array_index(session->moves, Cell, i)) = "XO"[i % 2] | (i + 1 == n_moves ? LAST : 0);
  for (size_t i = 0; i < n_line && n_moves == oxo_game_get_move_count(session->game); i++)
    LOOK(line[i]) |= WON;
  if (session->hinted)
    LOOK(session->hint) |= HINT;
  for (int cell = 0; cell < rows * columns; cell++)
    update_cell(gtk_grid_get_child_at(grid, cell % columns, cell / columns), cell / columns,
                cell % columns, looks[cell]);
}
