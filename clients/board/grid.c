#include "board/grid.h"

/* In pixels. A board with more than MAX_COARSE cells on a side has the fine gap. */
#define COARSE_GAP 6
#define FINE_GAP 2
#define MAX_COARSE 8
#define MIN_STROKE 1.5

/* As shares of a cell's size. */
#define STROKE 0.1
#define CROSS_ARM 0.22
#define RING_RADIUS 0.25

typedef enum {
  HIGHLIGHT_NONE,
  HIGHLIGHT_HINT,
  HIGHLIGHT_LAST,
  HIGHLIGHT_WON
} Highlight;

static const struct {
  const char *css_class;
  const char *spoken; /* ends the label for a screen reader */
} highlights[] = {
    [HIGHLIGHT_NONE] = {.css_class = NULL, .spoken = ""},
    [HIGHLIGHT_HINT] = {.css_class = "hint", .spoken = ", hint"},
    [HIGHLIGHT_LAST] = {.css_class = "last", .spoken = ", last move"},
    [HIGHLIGHT_WON] = {.css_class = "won", .spoken = ", winning line"},
};

typedef struct {
  char mark; /* 'X', 'O' or 0 */
  Highlight highlight;
} Look;

/* The frame owns it. */
typedef struct {
  Session *session;
  GtkGrid *buttons;
  unsigned rows, columns;
  Look *shown; /* row by row; NULL while the buttons are new */
} Grid;

static const GdkRGBA blue = {.red = 0.21f, .green = 0.52f, .blue = 0.89f, .alpha = 1};
static const GdkRGBA orange = {.red = 0.95f, .green = 0.45f, .blue = 0.05f, .alpha = 1};

static void draw_mark(GtkDrawingArea *area, cairo_t *cr, int width, int height,
                      G_GNUC_UNUSED void *data)
{
  int mark = GPOINTER_TO_INT(g_object_get_data(G_OBJECT(area), "mark"));
  double size = MIN(width, height);
  double arm = size * CROSS_ARM;

  cairo_translate(cr, width / 2.0, height / 2.0);
  cairo_set_line_width(cr, MAX(size * STROKE, MIN_STROKE));
  cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
  gdk_cairo_set_source_rgba(cr, mark == 'X' ? &blue : &orange);
  if (mark == 'X') {
    cairo_move_to(cr, -arm, -arm);
    cairo_line_to(cr, arm, arm);
    cairo_move_to(cr, arm, -arm);
    cairo_line_to(cr, -arm, arm);
  } else if (mark == 'O') {
    cairo_arc(cr, 0, 0, size * RING_RADIUS, 0, 2 * G_PI);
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

static void free_grid(void *data)
{
  Grid *grid = data;

  g_free(grid->shown);
  g_free(grid);
}

GtkWidget *grid_new(Session *session)
{
  GtkWidget *frame = gtk_aspect_frame_new(0.5f, 0.5f, 1, FALSE);
  Grid *grid = g_new0(Grid, 1);

  grid->session = session;
  gtk_widget_set_vexpand(frame, TRUE);
  g_object_set_data_full(G_OBJECT(frame), "grid", grid, free_grid);
  return frame;
}

static GtkWidget *make_button(Session *session)
{
  GtkWidget *area = gtk_drawing_area_new();
  GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "child", area, NULL);

  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(area), draw_mark, NULL, NULL);
  g_signal_connect(button, "clicked", G_CALLBACK(on_clicked), session);
  return button;
}

static GtkGrid *make_buttons(GtkWidget *frame, Session *session, int rows, int columns)
{
  bool is_fine = MAX(rows, columns) > MAX_COARSE;
  guint gap = is_fine ? FINE_GAP : COARSE_GAP;
  const char *classes[] = {"board", is_fine ? "fine" : NULL, NULL};
  GtkGrid *buttons =
      g_object_new(GTK_TYPE_GRID, "row-homogeneous", TRUE, "column-homogeneous", TRUE,
                   "row-spacing", gap, "column-spacing", gap, "css-classes", classes, NULL);

  for (int row = 0; row < rows; row++)
    for (int column = 0; column < columns; column++)
      gtk_grid_attach(buttons, make_button(session), column, row, 1, 1);
  gtk_accessible_update_property(GTK_ACCESSIBLE(buttons), GTK_ACCESSIBLE_PROPERTY_LABEL, "Board",
                                 -1);
  gtk_aspect_frame_set_ratio(GTK_ASPECT_FRAME(frame), (float) columns / (float) rows);
  gtk_aspect_frame_set_child(GTK_ASPECT_FRAME(frame), GTK_WIDGET(buttons));
  gtk_widget_grab_focus(gtk_grid_get_child_at(buttons, columns / 2, rows / 2));
  return buttons;
}

static void update_button(const Grid *grid, Cell cell, Look look)
{
  GtkWidget *button = gtk_grid_get_child_at(grid->buttons, (int) cell.column, (int) cell.row);
  GtkWidget *area = gtk_button_get_child(GTK_BUTTON(button));
  char mark[] = {look.mark, '\0'};
  char name[CELL_NAME_SIZE];
  g_autofree char *label =
      g_strdup_printf("%s, %s%s", cell_name(cell, name), look.mark != 0 ? mark : "empty",
                      highlights[look.highlight].spoken);

  g_object_set_data(G_OBJECT(area), "mark", GINT_TO_POINTER(look.mark));
  gtk_widget_set_css_classes(button, (const char *[]){highlights[look.highlight].css_class, NULL});
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  gtk_widget_queue_draw(area);
}

static size_t index_of(const Grid *grid, Cell cell)
{
  return (size_t) cell.row * grid->columns + cell.column;
}

/* Where two highlights fall on one cell, the one that is set later is shown. */
static Look *make_looks(const Grid *grid, unsigned n_moves)
{
  const Session *session = grid->session;
  size_t n_cells = (size_t) grid->rows * grid->columns;
  Look *looks = g_new0(Look, n_cells);

  g_assert(n_moves <= session->moves->len);
  if (session->hinted)
    looks[index_of(grid, session->hint)].highlight = HIGHLIGHT_HINT;
  for (unsigned i = 0; i < n_moves; i++) {
    Look *look = &looks[index_of(grid, g_array_index(session->moves, Cell, i))];

    look->mark = i % 2 == 0 ? 'X' : 'O';
    if (i + 1 == n_moves)
      look->highlight = HIGHLIGHT_LAST;
  }
  if (n_moves == oxo_game_get_move_count(session->game)) {
    g_autoptr(GArray) line = g_array_new(FALSE, FALSE, sizeof(Cell));

    cell_array_set(line, oxo_game_get_winning_line(session->game));
    for (unsigned i = 0; i < line->len; i++)
      looks[index_of(grid, g_array_index(line, Cell, i))].highlight = HIGHLIGHT_WON;
  }
  return looks;
}

static bool is_shown(const Grid *grid, size_t index, Look look)
{
  return grid->shown != NULL && grid->shown[index].mark == look.mark &&
         grid->shown[index].highlight == look.highlight;
}

void grid_update(GtkWidget *frame, unsigned n_moves)
{
  Grid *grid = g_object_get_data(G_OBJECT(frame), "grid");
  unsigned rows = oxo_game_get_rows(grid->session->game);
  unsigned columns = oxo_game_get_columns(grid->session->game);
  Look *looks;

  if (rows != grid->rows || columns != grid->columns) {
    grid->buttons = make_buttons(frame, grid->session, (int) rows, (int) columns);
    grid->rows = rows;
    grid->columns = columns;
    g_clear_pointer(&grid->shown, g_free);
  }

  looks = make_looks(grid, n_moves);
  for (unsigned row = 0; row < rows; row++) {
    for (unsigned column = 0; column < columns; column++) {
      Cell cell = {row, column};
      size_t index = index_of(grid, cell);

      if (!is_shown(grid, index, looks[index]))
        update_button(grid, cell, looks[index]);
    }
  }
  g_free(grid->shown);
  grid->shown = looks;
}
