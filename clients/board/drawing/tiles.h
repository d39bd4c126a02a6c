/* A board's picture, kept as square tiles. Only those in view are painted, and a move paints only
 * its own again. That is what keeps a board of 10,000 cells quick, with no help from a GPU. */
#pragma once

#include "board/drawing/paint.h"

typedef struct Tiles Tiles;

Tiles *tiles_new(void);
void tiles_free(Tiles *tiles);

void tiles_forget_all(Tiles *tiles);
void tiles_forget_cell(Tiles *tiles, Cell cell);

/* Appends those that meet `view`, which is in the board's own pixels. `scale` is the screen's.
 * `hidden` is as for paint_board(); forget its cell when it changes. */
void tiles_snapshot(Tiles *tiles, GtkSnapshot *snapshot, const Scene *scene, const Brush *brush,
                    int scale, const graphene_rect_t *view, const Cell *hidden);
