/* Shared by board-view.c, which places and draws the board, and board-input.c. */
#pragma once

#include "board/drawing/board-view.h"
#include "board/drawing/ruler.h"
#include "board/drawing/tiles.h"

#include <adwaita.h>

struct _BoardView {
  GtkWidget parent;
  Scene *scene; /* or NULL */
  Tiles *tiles;

  GtkAdjustment *adjustments[2]; /* by GtkOrientation; NULL outside a scrolled window */
  int zoomed_cell;               /* 0 to fit */
  int fitted_cell;
  Placement placement;
  bool shows_coordinates;
  GskRenderNode *ruler; /* or NULL */

  AdwAnimation *fall;
  bool is_falling;
  Cell falling; /* where that disc lands */

  /* See board-input.c. */
  GtkWidget *cursors[2];
  unsigned active; /* which of them */
  Cell cursor;
  bool is_hovering;
  Cell hovered;
  double pinched; /* the scale that a pinch has reached */
};

/* Scrolls, if need be. */
void board_view_reveal(BoardView *view, Cell cell);

/* For board-view.c to call: after a new scene, and to find where a piece is previewed. */
void board_input_follow_scene(BoardView *view, bool is_new_board);
bool board_input_find_preview(BoardView *view, Cell *cell);
