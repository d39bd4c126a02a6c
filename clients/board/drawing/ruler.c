#include "board/drawing/ruler.h"

#define TEXT_SCALE 0.8
#define DIMMED 0.6f
#define PADDING 4

static PangoLayout *layout_for(GtkWidget *widget, const char *text)
{
  PangoLayout *layout = gtk_widget_create_pango_layout(widget, text);
  PangoAttrList *small = pango_attr_list_new();

  pango_attr_list_insert(small, pango_attr_scale_new(TEXT_SCALE));
  pango_layout_set_attributes(layout, small);
  pango_attr_list_unref(small);
  return layout;
}

int ruler_width(GtkWidget *widget)
{
  g_autoptr(PangoLayout) layout = layout_for(widget, "100");
  int width, height;

  pango_layout_get_pixel_size(layout, &width, &height);
  return MAX(width, height) + PADDING;
}

/* Every cell is named, or every second, fifth and so on. */
static unsigned choose_step(int cell, int room)
{
  static const unsigned steps[] = {1, 2, 5, 10, 20};

  for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
    if ((int) steps[i] * cell >= room - PADDING)
      return steps[i];
  return steps[G_N_ELEMENTS(steps) - 1];
}

static void append_centred(GtkSnapshot *snapshot, GtkWidget *widget, const char *text, int x, int y)
{
  g_autoptr(PangoLayout) layout = layout_for(widget, text);
  int width, height, left, top;
  GdkRGBA ink;

  gtk_style_context_get_color(gtk_widget_get_style_context(widget), &ink);
  ink.alpha *= DIMMED;
  pango_layout_get_pixel_size(layout, &width, &height);
  left = x - width / 2;
  top = y - height / 2;
  gtk_snapshot_save(snapshot);
  gtk_snapshot_translate(snapshot, &GRAPHENE_POINT_INIT((float) left, (float) top));
  gtk_snapshot_append_layout(snapshot, layout, &ink);
  gtk_snapshot_restore(snapshot);
}

GskRenderNode *ruler_draw(GtkWidget *widget, const Scene *scene, const Placement *placement)
{
  const GdkRectangle *visible = &placement->visible;
  int room = ruler_width(widget), cell = placement->cell;
  unsigned step = choose_step(cell, room);
  GtkSnapshot *snapshot = gtk_snapshot_new();
  char name[CELL_NAME_SIZE];

  for (unsigned column = step - 1; column < scene->columns; column += step) {
    int x = placement->left + (int) column * cell + cell / 2;

    if (x >= visible->x && x < visible->x + visible->width)
      append_centred(snapshot, widget, cell_column_name(column, name), x, visible->y - room / 2);
  }
  for (unsigned row = step - 1; row < scene->rows; row += step) {
    int y = placement->top + (int) row * cell + cell / 2;

    g_snprintf(name, sizeof name, "%u", row + 1);
    if (y >= visible->y && y < visible->y + visible->height)
      append_centred(snapshot, widget, name, visible->x - room / 2, y);
  }
  return gtk_snapshot_free_to_node(snapshot);
}
