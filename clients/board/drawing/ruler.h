/* Where a board lies in its widget, and the letters and numbers along its edges. */
#pragma once

#include "board/drawing/scene.h"

#include <gtk/gtk.h>

/* In the widget's pixels. */
typedef struct {
  int cell;
  int left, top;        /* the board's corner, which is out of view if it is scrolled */
  GdkRectangle visible; /* the part of the board that is in view */
} Placement;

/* The room that the coordinates take, above the board and to its left. */
int ruler_width(GtkWidget *widget);

/* They stay in view. Where cells are small, only some are named. NULL if there is nothing to draw.
 */
GskRenderNode *ruler_draw(GtkWidget *widget, const Scene *scene, const Placement *placement);
