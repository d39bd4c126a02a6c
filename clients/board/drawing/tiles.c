#include "board/drawing/tiles.h"

#define SIDE 128     /* pixels */
#define MAX_KEPT 512 /* tiles that have scrolled out of view are dropped once there are so many */

struct Tiles {
  GHashTable *nodes; /* GskRenderNode, by key_of() */
  Brush brush;       /* that they were painted with */
  int scale;
};

static void *key_of(int row, int column)
{
  return GINT_TO_POINTER(row << 16 | column);
}

Tiles *tiles_new(void)
{
  Tiles *tiles = g_new0(Tiles, 1);

  tiles->nodes = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify) gsk_render_node_unref);
  return tiles;
}

void tiles_free(Tiles *tiles)
{
  g_hash_table_unref(tiles->nodes);
  g_free(tiles);
}

void tiles_forget_all(Tiles *tiles)
{
  g_hash_table_remove_all(tiles->nodes);
}

void tiles_forget_cell(Tiles *tiles, Cell cell)
{
  int size = tiles->brush.cell, top = (int) cell.row * size, left = (int) cell.column * size;

  for (int row = top / SIDE; row <= (top + size - 1) / SIDE; row++)
    for (int column = left / SIDE; column <= (left + size - 1) / SIDE; column++)
      g_hash_table_remove(tiles->nodes, key_of(row, column));
}

static GskRenderNode *paint(const Tiles *tiles, const Scene *scene, int row, int column,
                            const Cell *hidden)
{
  int pixels = SIDE * tiles->scale;
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, pixels, pixels);
  size_t stride = (size_t) cairo_image_surface_get_stride(surface);
  g_autoptr(GdkTexture) texture = NULL;
  g_autoptr(GBytes) bytes = NULL;
  cairo_t *cr;

  cairo_surface_set_device_scale(surface, tiles->scale, tiles->scale);
  cr = cairo_create(surface);
  cairo_translate(cr, -column * SIDE, -row * SIDE);
  paint_board(cr, scene, &tiles->brush, hidden);
  cairo_destroy(cr);
  cairo_surface_flush(surface);

  bytes =
      g_bytes_new_with_free_func(cairo_image_surface_get_data(surface), stride * (size_t) pixels,
                                 (GDestroyNotify) cairo_surface_destroy, surface);
  texture = gdk_memory_texture_new(pixels, pixels, GDK_MEMORY_DEFAULT, bytes, stride);
  return gsk_texture_node_new(
      texture, &GRAPHENE_RECT_INIT((float) (column * SIDE), (float) (row * SIDE), SIDE, SIDE));
}

static bool is_painted_so(const Tiles *tiles, const Brush *brush, int scale)
{
  return tiles->scale == scale && tiles->brush.cell == brush->cell &&
         tiles->brush.is_dark == brush->is_dark && gdk_rgba_equal(&tiles->brush.ink, &brush->ink);
}

void tiles_snapshot(Tiles *tiles, GtkSnapshot *snapshot, const Scene *scene, const Brush *brush,
                    int scale, const graphene_rect_t *view, const Cell *hidden)
{
  int top = MAX((int) view->origin.y, 0), left = MAX((int) view->origin.x, 0);
  int bottom = MIN((int) (view->origin.y + view->size.height), (int) scene->rows * brush->cell);
  int right = MIN((int) (view->origin.x + view->size.width), (int) scene->columns * brush->cell);
  unsigned n_in_view =
      (unsigned) ((bottom - top) / SIDE + 2) * (unsigned) ((right - left) / SIDE + 2);

  if (!is_painted_so(tiles, brush, scale) || g_hash_table_size(tiles->nodes) > n_in_view + MAX_KEPT)
    tiles_forget_all(tiles);
  tiles->brush = *brush;
  tiles->scale = scale;

  for (int row = top / SIDE; row * SIDE < bottom; row++) {
    for (int column = left / SIDE; column * SIDE < right; column++) {
      GskRenderNode *node = g_hash_table_lookup(tiles->nodes, key_of(row, column));

      if (node == NULL) {
        node = paint(tiles, scene, row, column, hidden);
        g_hash_table_insert(tiles->nodes, key_of(row, column), node);
      }
      gtk_snapshot_append_node(snapshot, node);
    }
  }
}
