#include "board/drawing/paint.h"

#include <adwaita.h>
#include <math.h>

/* As shares of a cell's side. */
#define STONE_RADIUS 0.46
#define DISC_RADIUS 0.4
#define RING_RADIUS 0.24
#define CROSS_ARM 0.21
#define STROKE 0.095
#define DOT_RADIUS 0.1
#define CELL_GAP 0.035
#define BLOCK_GAP 0.13
#define CORNER 0.14

#define MAX_CORNER 12  /* pixels */
#define SHADED_FROM 14 /* pixels to a cell. Below that, a stone is flat */
#define STARS_FROM 13  /* lines to a side */

/* GNOME's palette, as 0xRRGGBB. */
#define BLUE 0x3584e4
#define LIGHT_BLUE 0x62a0ea
#define ORANGE 0xe66100
#define LIGHT_ORANGE 0xffa348
#define RED 0xe01b24
#define YELLOW 0xf6d32d
#define GREEN 0x2ec27e
#define PURPLE 0xc061cb
#define BLACK 0x000000
#define WHITE 0xffffff

typedef struct {
  cairo_t *cr;
  const Scene *scene;
  const Brush *brush;
  Cell first, end; /* the cells that are to be drawn; `end` is past the last */
} Painting;

Brush paint_brush_for(GtkWidget *widget, int cell)
{
  Brush brush = {.cell = cell,
                 .is_dark = adw_style_manager_get_dark(adw_style_manager_get_default())};

  gtk_style_context_get_color(gtk_widget_get_style_context(widget), &brush.ink);
  return brush;
}

static double channel(guint32 colour, int shift)
{
  return (colour >> shift & 0xff) / 255.0;
}

static void use_colour(cairo_t *cr, guint32 colour, double alpha)
{
  cairo_set_source_rgba(cr, channel(colour, 16), channel(colour, 8), channel(colour, 0), alpha);
}

static void use_ink(cairo_t *cr, const Brush *brush, double alpha)
{
  cairo_set_source_rgba(cr, brush->ink.red, brush->ink.green, brush->ink.blue, alpha);
}

static void add_circle(cairo_t *cr, double x, double y, double radius)
{
  cairo_new_sub_path(cr);
  cairo_arc(cr, x, y, radius, 0, 2 * G_PI);
}

static void add_rounded(cairo_t *cr, double left, double top, double right, double bottom,
                        double radius)
{
  cairo_new_sub_path(cr);
  cairo_arc(cr, right - radius, top + radius, radius, -G_PI_2, 0);
  cairo_arc(cr, right - radius, bottom - radius, radius, 0, G_PI_2);
  cairo_arc(cr, left + radius, bottom - radius, radius, G_PI_2, G_PI);
  cairo_arc(cr, left + radius, top + radius, radius, G_PI, 3 * G_PI_2);
  cairo_close_path(cr);
}

static void stroke_cross(cairo_t *cr, double x, double y, double arm)
{
  cairo_move_to(cr, x - arm, y - arm);
  cairo_line_to(cr, x + arm, y + arm);
  cairo_move_to(cr, x + arm, y - arm);
  cairo_line_to(cr, x - arm, y + arm);
  cairo_stroke(cr);
}

static void set_stroke(cairo_t *cr, double width)
{
  cairo_set_line_width(cr, MAX(width, 1));
  cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
}

/* In the next three, x and y are the cell's centre. */

static void paint_mark(cairo_t *cr, const Brush *brush, char mark, double x, double y)
{
  set_stroke(cr, brush->cell * STROKE);
  if (mark == 'X') {
    use_colour(cr, brush->is_dark ? LIGHT_BLUE : BLUE, 1);
    stroke_cross(cr, x, y, brush->cell * CROSS_ARM);
  } else {
    use_colour(cr, brush->is_dark ? LIGHT_ORANGE : ORANGE, 1);
    add_circle(cr, x, y, brush->cell * RING_RADIUS);
    cairo_stroke(cr);
  }
}

/* Only red has a ring, so that the two differ in more than their colour. */
static void paint_disc(cairo_t *cr, const Brush *brush, char mark, double x, double y)
{
  double radius = brush->cell * DISC_RADIUS;

  use_colour(cr, mark == 'X' ? RED : YELLOW, 1);
  add_circle(cr, x, y, radius);
  cairo_fill(cr);
  if (mark == 'X') {
    use_colour(cr, BLACK, 0.2);
    set_stroke(cr, radius / 8);
    add_circle(cr, x, y, radius * 0.7);
    cairo_stroke(cr);
  }
}

static void paint_stone(cairo_t *cr, const Brush *brush, char mark, double radius, double x,
                        double y)
{
  double lit = mark == 'X' ? 0.4 : 1, shaded = mark == 'X' ? 0.07 : 0.82;
  cairo_pattern_t *sheen;

  if (brush->cell < SHADED_FROM) {
    use_colour(cr, mark == 'X' ? BLACK : WHITE, 1);
    add_circle(cr, x, y, radius);
    cairo_fill(cr);
    return;
  }
  use_colour(cr, BLACK, 0.3);
  add_circle(cr, x, y + radius / 14, radius);
  cairo_fill(cr);
  sheen = cairo_pattern_create_radial(x - radius / 3, y - radius / 3, 0, x, y, radius);
  cairo_pattern_add_color_stop_rgb(sheen, 0, lit, lit, lit);
  cairo_pattern_add_color_stop_rgb(sheen, 1, shaded, shaded, shaded);
  cairo_set_source(cr, sheen);
  add_circle(cr, x, y, radius);
  cairo_fill(cr);
  cairo_pattern_destroy(sheen);
}

void paint_piece(cairo_t *cr, Look look, const Brush *brush, char mark, double x, double y)
{
  double half = brush->cell / 2.0;

  if (look == LOOK_MARKS)
    paint_mark(cr, brush, mark, x + half, y + half);
  else if (look == LOOK_DISCS)
    paint_disc(cr, brush, mark, x + half, y + half);
  else
    paint_stone(cr, brush, mark, brush->cell * (look == LOOK_FELT ? DISC_RADIUS : STONE_RADIUS),
                x + half, y + half);
}

void paint_clip_to_holes(cairo_t *cr, const Scene *scene, const Brush *brush, unsigned column)
{
  for (unsigned row = 0; row < scene->rows; row++)
    add_circle(cr, (column + 0.5) * brush->cell, (row + 0.5) * brush->cell,
               brush->cell * DISC_RADIUS);
  cairo_clip(cr);
}

static void fill_ground(const Painting *painting, guint32 light, guint32 dark)
{
  int cell = painting->brush->cell;

  use_colour(painting->cr, painting->brush->is_dark ? dark : light, 1);
  add_rounded(painting->cr, 0, 0, painting->scene->columns * cell, painting->scene->rows * cell,
              MIN(cell / 3, MAX_CORNER));
  cairo_fill(painting->cr);
}

/* The lines run `offset` pixels into each cell, and stop as far from the board's edge. */
static void fill_lines(const Painting *painting, int offset)
{
  const Scene *scene = painting->scene;
  int cell = painting->brush->cell, past = offset > 0 ? cell - 1 : 0;

  for (unsigned row = MAX(painting->first.row, offset == 0); row < painting->end.row; row++)
    cairo_rectangle(painting->cr, offset, row * cell + offset, scene->columns * cell - past, 1);
  for (unsigned column = MAX(painting->first.column, offset == 0); column < painting->end.column;
       column++)
    cairo_rectangle(painting->cr, column * cell + offset, offset, 1, scene->rows * cell - past);
  cairo_fill(painting->cr);
}

/* The dots by which players find their way: the centre, and four points near the corners. */
static void fill_stars(const Painting *painting)
{
  const Scene *scene = painting->scene;
  const unsigned in = 3, rows[] = {in, scene->rows - 1 - in},
                 columns[] = {in, scene->columns - 1 - in};
  int cell = painting->brush->cell, half = cell / 2;
  unsigned middle_row = scene->rows / 2, middle_column = scene->columns / 2;

  if (MIN(scene->rows, scene->columns) < STARS_FROM)
    return;
  for (size_t r = 0; r < G_N_ELEMENTS(rows); r++)
    for (size_t c = 0; c < G_N_ELEMENTS(columns); c++)
      add_circle(painting->cr, columns[c] * cell + half + 0.5, rows[r] * cell + half + 0.5,
                 cell * DOT_RADIUS);
  add_circle(painting->cr, middle_column * cell + half + 0.5, middle_row * cell + half + 0.5,
             cell * DOT_RADIUS);
  cairo_fill(painting->cr);
}

static void paint_ground(const Painting *painting)
{
  int cell = painting->brush->cell;

  if (painting->scene->look == LOOK_DISCS) {
    fill_ground(painting, 0x1c71d8, 0x1a5fb4);
  } else if (painting->scene->look == LOOK_FELT) {
    fill_ground(painting, 0x26a269, 0x1b7a4e);
    use_colour(painting->cr, BLACK, 0.3);
    fill_lines(painting, 0);
  } else if (painting->scene->look == LOOK_STONES) {
    fill_ground(painting, 0xe8c48a, 0xb08a55);
    use_colour(painting->cr, 0x3d2b14, cell < SHADED_FROM ? 0.35 : 0.7);
    fill_lines(painting, MAX(cell / 2, 1));
    fill_stars(painting);
  }
}

/* A cell keeps further from the next block than from the next cell. */
static double gap_at(unsigned edge, unsigned block, unsigned length, int cell)
{
  bool is_between_blocks = edge % block == 0 && edge > 0 && edge < length;

  return cell * (is_between_blocks ? BLOCK_GAP : CELL_GAP);
}

/* Draws a cell of marks, and leaves cairo moved so that a piece is centred in what is drawn. */
static void paint_tile(const Painting *painting, Cell at, unsigned flags)
{
  const Scene *scene = painting->scene;
  cairo_t *cr = painting->cr;
  int cell = painting->brush->cell;
  double left = gap_at(at.column, scene->block.column, scene->columns, cell);
  double right = gap_at(at.column + 1, scene->block.column, scene->columns, cell);
  double top = gap_at(at.row, scene->block.row, scene->rows, cell);
  double bottom = gap_at(at.row + 1, scene->block.row, scene->rows, cell);

  if ((flags & SPOT_WON) != 0)
    use_colour(cr, GREEN, 0.4);
  else if ((flags & SPOT_LEGAL) != 0)
    use_colour(cr, BLUE, 0.28);
  else
    use_ink(cr, painting->brush, (flags & SPOT_LAST) != 0 ? 0.2 : 0.08);
  add_rounded(cr, left, top, cell - right, cell - bottom, MIN(cell * CORNER, MAX_CORNER));
  cairo_fill(cr);
  cairo_translate(cr, (left - right) / 2, (top - bottom) / 2);
}

static void paint_hole(const Painting *painting)
{
  int cell = painting->brush->cell;

  use_colour(painting->cr, painting->brush->is_dark ? 0x242424 : 0xfafafa, 1);
  add_circle(painting->cr, cell / 2.0, cell / 2.0, cell * DISC_RADIUS);
  cairo_fill(painting->cr);
}

/* A cell of marks shows most of these by its own colour. */
static void paint_flags(const Painting *painting, unsigned flags)
{
  Look look = painting->scene->look;
  cairo_t *cr = painting->cr;
  double cell = painting->brush->cell, half = cell / 2;

  set_stroke(cr, cell * STROKE);
  if ((flags & SPOT_HINT) != 0) {
    double edge = cell * BLOCK_GAP;

    use_colour(cr, PURPLE, 1);
    add_rounded(cr, edge, edge, cell - edge, cell - edge, edge);
    cairo_stroke(cr);
  } else if ((flags & SPOT_FORBIDDEN) != 0) {
    use_colour(cr, 0xc01c28, 1);
    stroke_cross(cr, half, half, cell * CROSS_ARM);
  } else if (look == LOOK_MARKS) {
    return;
  } else if ((flags & SPOT_WON) != 0) {
    use_colour(cr, look == LOOK_DISCS ? WHITE : GREEN, 1);
    add_circle(cr, half, half, cell * (look == LOOK_DISCS ? DISC_RADIUS : RING_RADIUS));
    cairo_stroke(cr);
  } else if ((flags & SPOT_LAST) != 0 || ((flags & SPOT_LEGAL) != 0 && look != LOOK_DISCS)) {
    bool is_red = (flags & SPOT_LAST) != 0 && look != LOOK_DISCS;

    use_colour(cr, is_red ? RED : BLACK, is_red ? 1 : 0.35);
    add_circle(cr, half, half, MAX(cell * DOT_RADIUS, 1));
    cairo_fill(cr);
  }
}

static void paint_spot(const Painting *painting, Cell at, Spot spot)
{
  Look look = painting->scene->look;
  cairo_t *cr = painting->cr;

  if (spot.mark == '.' && spot.flags == 0 && (look == LOOK_STONES || look == LOOK_FELT))
    return;
  cairo_save(cr);
  cairo_translate(cr, at.column * painting->brush->cell, at.row * painting->brush->cell);
  if (look == LOOK_MARKS)
    paint_tile(painting, at, spot.flags);
  else if (look == LOOK_DISCS && spot.mark == '.')
    paint_hole(painting);
  if (spot.mark != '.')
    paint_piece(cr, look, painting->brush, spot.mark, 0, 0);
  if (spot.flags != 0)
    paint_flags(painting, spot.flags);
  cairo_restore(cr);
}

void paint_board(cairo_t *cr, const Scene *scene, const Brush *brush, const Cell *hidden)
{
  Painting painting = {.cr = cr, .scene = scene, .brush = brush};
  double left, top, right, bottom;

  cairo_clip_extents(cr, &left, &top, &right, &bottom);
  painting.first =
      (Cell){(guint32) (MAX(top, 0) / brush->cell), (guint32) (MAX(left, 0) / brush->cell)};
  painting.end = (Cell){MIN((guint32) ceil(bottom / brush->cell), scene->rows),
                        MIN((guint32) ceil(right / brush->cell), scene->columns)};
  paint_ground(&painting);
  for (Cell at = painting.first; at.row < painting.end.row; at.row++) {
    for (at.column = painting.first.column; at.column < painting.end.column; at.column++) {
      bool is_hidden = hidden != NULL && cell_equal(at, *hidden);

      paint_spot(&painting, at, is_hidden ? (Spot){.mark = '.'} : *scene_spot(scene, at));
    }
  }
}
