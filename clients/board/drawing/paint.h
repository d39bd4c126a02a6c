/* Draws a scene with cairo. The board's corner is at the origin, and its cells touch. */
#pragma once

#include "board/drawing/scene.h"

#include <gtk/gtk.h>

typedef struct {
  int cell; /* its side, in pixels */
  bool is_dark;
  GdkRGBA ink; /* the colour of text */
} Brush;

/* Draws the part that is in cairo's clip. The cell `hidden` is drawn as empty, unless it is NULL.
 */
void paint_board(cairo_t *cr, const Scene *scene, const Brush *brush, const Cell *hidden);

/* One side's mark, disc or stone, in a cell whose corner is at x, y. */
void paint_piece(cairo_t *cr, Look look, const Brush *brush, char mark, double x, double y);

/* Clips to the holes of a column of discs, behind which one falls. */
void paint_clip_to_holes(cairo_t *cr, const Scene *scene, const Brush *brush, unsigned column);

/* The brush that suits a widget's style, for cells of this size. */
Brush paint_brush_for(GtkWidget *widget, int cell);
