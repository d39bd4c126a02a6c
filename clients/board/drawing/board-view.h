/* The one widget that draws any board. In a GtkScrolledWindow it can be zoomed.
 *
 * It emits "chosen" (guint row, guint column) when a cell is clicked, or picked by the keys, while
 * its scene has a mover. */
#pragma once

#include "board/drawing/scene.h"

#include <gtk/gtk.h>

#define BOARD_TYPE_VIEW (board_view_get_type())
G_DECLARE_FINAL_TYPE(BoardView, board_view, BOARD, VIEW, GtkWidget)

/* Takes the scene, which may be NULL for none. */
void board_view_show(BoardView *view, Scene *scene);
const Scene *board_view_get_scene(BoardView *view);

void board_view_show_coordinates(BoardView *view, bool shown);

/* Makes cells this many times as large, but no smaller than fits the whole board. 0 fits it. */
void board_view_zoom(BoardView *view, double factor);

/* Has it take the pointer and the keys. Without that it is only a picture. */
void board_view_take_input(BoardView *view);
