#include "board/grid.h"

#include "common/bot.h"
#include "common/position.h"

/* In pixels. A board with more than MAX_COARSE cells on a side has the fine gap. */
#define COARSE_GAP 6
#define FINE_GAP 2
#define BLOCK_GAP 10
#define MAX_COARSE 8
#define MIN_STROKE 1.5

/* As shares of a cell's size. */
#define STROKE 0.1
#define CROSS_ARM 0.22
#define RING_RADIUS 0.25

typedef enum {
  HIGHLIGHT_NONE,
  HIGHLIGHT_LEGAL,
  HIGHLIGHT_HINT,
  HIGHLIGHT_LAST,
  HIGHLIGHT_WON
} Highlight;

static const struct {
  const char *css_class;
  const char *spoken; /* ends the label for a screen reader */
} highlights[] = {
    [HIGHLIGHT_NONE] = {.css_class = NULL, .spoken = ""},
    [HIGHLIGHT_LEGAL] = {.css_class = "legal", .spoken = ", legal move"},
    [HIGHLIGHT_HINT] = {.css_class = "hint", .spoken = ", hint"},
    [HIGHLIGHT_LAST] = {.css_class = "last", .spoken = ", last move"},
    [HIGHLIGHT_WON] = {.css_class = "won", .spoken = ", winning line"},
};

typedef struct {
  char mark; /* 'X', 'O' or '.' */
  Highlight highlight;
} Look;

/* The frame owns it. */
typedef struct {
  Session *session;
  unsigned rows, columns;
  Cell block;
  GtkWidget **buttons; /* row by row */
  Look *shown;         /* likewise; NULL while the buttons are new */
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

static void on_clicked(GObject *button, const Grid *grid)
{
  unsigned index = GPOINTER_TO_UINT(g_object_get_data(button, "index"));

  if (session_is_playing(grid->session) && !grid->session->watching)
    session_play(grid->session, (Cell){index / grid->columns, index % grid->columns});
}

static void free_grid(void *data)
{
  Grid *grid = data;

  g_free(grid->buttons);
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

static size_t index_of(const Grid *grid, Cell cell)
{
  return (size_t) cell.row * grid->columns + cell.column;
}

static GtkWidget *make_button(Grid *grid, Cell cell)
{
  GtkWidget *area = gtk_drawing_area_new();
  GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "child", area, NULL);

  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(area), draw_mark, NULL, NULL);
  g_object_set_data(G_OBJECT(button), "index", GUINT_TO_POINTER(index_of(grid, cell)));
  g_signal_connect(button, "clicked", G_CALLBACK(on_clicked), grid);
  grid->buttons[index_of(grid, cell)] = button;
  return button;
}

static GtkGrid *make_even_grid(guint gap)
{
  return g_object_new(GTK_TYPE_GRID, "row-homogeneous", TRUE, "column-homogeneous", TRUE,
                      "row-spacing", gap, "column-spacing", gap, NULL);
}

static bool is_fine(const Grid *grid)
{
  return MAX(grid->rows, grid->columns) > MAX_COARSE;
}

static GtkWidget *make_block(Grid *grid, Cell corner)
{
  GtkGrid *block = make_even_grid(is_fine(grid) ? FINE_GAP : COARSE_GAP);

  for (unsigned row = 0; row < grid->block.row; row++)
    for (unsigned column = 0; column < grid->block.column; column++)
      gtk_grid_attach(block, make_button(grid, (Cell){corner.row + row, corner.column + column}),
                      (int) column, (int) row, 1, 1);
  return GTK_WIDGET(block);
}

static void make_buttons(GtkWidget *frame, Grid *grid)
{
  GtkGrid *blocks = make_even_grid(is_fine(grid) ? BLOCK_GAP : BLOCK_GAP + COARSE_GAP);
  const char *classes[] = {"board", is_fine(grid) ? "fine" : NULL, NULL};

  g_clear_pointer(&grid->shown, g_free);
  grid->buttons = g_renew(GtkWidget *, grid->buttons, (size_t) grid->rows * grid->columns);
  for (unsigned row = 0; row < grid->rows; row += grid->block.row)
    for (unsigned column = 0; column < grid->columns; column += grid->block.column)
      gtk_grid_attach(blocks, make_block(grid, (Cell){row, column}),
                      (int) (column / grid->block.column), (int) (row / grid->block.row), 1, 1);
  gtk_widget_set_css_classes(GTK_WIDGET(blocks), classes);
  gtk_accessible_update_property(GTK_ACCESSIBLE(blocks), GTK_ACCESSIBLE_PROPERTY_LABEL, "Board",
                                 -1);
  gtk_aspect_frame_set_ratio(GTK_ASPECT_FRAME(frame), (float) grid->columns / (float) grid->rows);
  gtk_aspect_frame_set_child(GTK_ASPECT_FRAME(frame), GTK_WIDGET(blocks));
  gtk_widget_grab_focus(grid->buttons[index_of(grid, (Cell){grid->rows / 2, grid->columns / 2})]);
}

/* Makes the buttons anew if the game has another board than the last. */
static void fit_game(GtkWidget *frame, Grid *grid)
{
  OxoGame *game = grid->session->game;
  unsigned rows = oxo_game_get_rows(game), columns = oxo_game_get_columns(game);
  Cell block = position_block_size(oxo_game_get_block_size(game), rows, columns);

  if (rows == grid->rows && columns == grid->columns && cell_equal(block, grid->block))
    return;
  grid->rows = rows;
  grid->columns = columns;
  grid->block = block;
  make_buttons(frame, grid);
}

static void update_button(const Grid *grid, Cell cell, Look look)
{
  GtkWidget *button = grid->buttons[index_of(grid, cell)];
  GtkWidget *area = gtk_button_get_child(GTK_BUTTON(button));
  char mark[] = {look.mark, '\0'};
  char name[CELL_NAME_SIZE];
  g_autofree char *label =
      g_strdup_printf("%s, %s%s", cell_name(cell, name), look.mark != '.' ? mark : "empty",
                      highlights[look.highlight].spoken);

  g_object_set_data(G_OBJECT(area), "mark", GINT_TO_POINTER(look.mark));
  gtk_widget_set_css_classes(button, (const char *[]){highlights[look.highlight].css_class, NULL});
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  gtk_widget_queue_draw(area);
}

static void highlight_all(const Grid *grid, Look *looks, const GArray *cells, Highlight highlight)
{
  for (unsigned i = 0; i < cells->len; i++)
    looks[index_of(grid, g_array_index(cells, Cell, i))].highlight = highlight;
}

static bool person_is_to_move(OxoGame *game)
{
  const char *turn = oxo_game_get_turn(game);

  return *turn != '\0' && bot_prefix(*turn == 'X' ? oxo_game_get_player_x(game)
                                                  : oxo_game_get_player_o(game)) == NULL;
}

/* Where two highlights fall on one cell, the one that is set later is shown. */
static Look *make_looks(const Grid *grid, bool looking_back)
{
  const Session *session = grid->session;
  const char *const *board = looking_back ? (const char *const *) session->earlier_board
                                          : oxo_game_get_board(session->game);
  unsigned n_moves = looking_back ? session->earlier_moves : session->moves->len;
  Look *looks = g_new0(Look, (size_t) grid->rows * grid->columns);
  g_autoptr(GArray) line = g_array_new(FALSE, FALSE, sizeof(Cell));

  for (unsigned row = 0; row < grid->rows; row++) {
    for (unsigned column = 0; column < grid->columns; column++) {
      const Cell cell = {row, column};

      looks[index_of(grid, cell)].mark = position_mark(board, cell);
    }
  }
  if (person_is_to_move(session->game) && position_restricts_moves(board, session->legal))
    highlight_all(grid, looks, session->legal, HIGHLIGHT_LEGAL);
  if (n_moves > 0 && n_moves <= session->moves->len)
    looks[index_of(grid, g_array_index(session->moves, Cell, n_moves - 1))].highlight =
        HIGHLIGHT_LAST;
  if (session->hinted)
    looks[index_of(grid, session->hint)].highlight = HIGHLIGHT_HINT;
  if (!looking_back) {
    cell_array_set(line, oxo_game_get_winning_line(session->game));
    highlight_all(grid, looks, line, HIGHLIGHT_WON);
  }
  return looks;
}

static bool is_shown(const Grid *grid, size_t index, Look look)
{
  return grid->shown != NULL && grid->shown[index].mark == look.mark &&
         grid->shown[index].highlight == look.highlight;
}

void grid_update(GtkWidget *frame, bool looking_back)
{
  Grid *grid = g_object_get_data(G_OBJECT(frame), "grid");
  Look *looks;

  fit_game(frame, grid);
  looks = make_looks(grid, looking_back && grid->session->earlier_board != NULL);
  for (unsigned row = 0; row < grid->rows; row++) {
    for (unsigned column = 0; column < grid->columns; column++) {
      Cell cell = {row, column};
      size_t index = index_of(grid, cell);

      if (!is_shown(grid, index, looks[index]))
        update_button(grid, cell, looks[index]);
    }
  }
  g_free(grid->shown);
  grid->shown = looks;
}
