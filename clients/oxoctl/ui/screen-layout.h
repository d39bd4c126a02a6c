/* What goes where on the full screen. A board that does not fit scrolls to keep the cursor in
 * sight. */
#pragma once

#include "common/cell.h"
#include "oxoctl/view.h"

/* How the rows, or the columns, lie on the screen. */
typedef struct {
  unsigned first, shown; /* the cells that are in sight */
  unsigned block;        /* cells from one dividing line to the next */
  unsigned mark, step;   /* characters: of a mark, and from one mark to the next */
} ScreenAxis;

/* The part of the board that was last drawn. It starts as zeros. */
typedef struct {
  ScreenAxis rows, columns;
} ScreenLayout;

void screen_layout_set_up_colours(void);

/* Draws the whole screen. If `message` is NULL, the game's detail stands in its place. */
void screen_layout_draw(ScreenLayout *layout, const View *view, Cell cursor, const char *message);

/* The cell under a click. If there is none, returns false and leaves `cell` as it is. */
bool screen_layout_find_cell(const ScreenLayout *layout, int y, int x, Cell *cell);
