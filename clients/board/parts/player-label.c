#include "board/parts/player-label.h"

#include "board/drawing/paint.h"
#include "board/model/words.h"
#include "common/dict.h"

#define PIECE_SIZE 24
#define TICK_MS 200

struct _BoardPlayerLabel {
  GtkBox parent;
  GtkWidget *piece, *name, *clock;
  Look look;
  char mark;

  /* The daemon gives the time left as of the last move, so a running clock is counted down here. */
  int64_t left;    /* microseconds */
  int64_t started; /* when its turn began; 0 if it is not running */
  guint ticker;
};

G_DEFINE_FINAL_TYPE(BoardPlayerLabel, board_player_label, GTK_TYPE_BOX)

char *board_player_label_name(const Session *session, char mark)
{
  const char *name = session_player(session, mark);

  return dict_has(session->record, "match") ? words_entrant(name) : words_player(name);
}

static gboolean show_clock(void *data)
{
  BoardPlayerLabel *self = data;
  int64_t spent = self->started != 0 ? MAX(g_get_real_time() - self->started, 0) : 0;
  unsigned seconds =
      (unsigned) ((MAX(self->left - spent, 0) + G_USEC_PER_SEC - 1) / G_USEC_PER_SEC);
  g_autofree char *text = g_strdup_printf("%u:%02u", seconds / 60, seconds % 60);

  if (!g_str_equal(text, gtk_label_get_text(GTK_LABEL(self->clock))))
    gtk_label_set_text(GTK_LABEL(self->clock), text);
  return G_SOURCE_CONTINUE;
}

void board_player_label_show(BoardPlayerLabel *self, const Session *session, char mark)
{
  g_autoptr(GVariant) clocks = g_variant_lookup_value(session->properties, "TimeLeft", NULL);
  g_autofree char *name = board_player_label_name(session, mark);
  Look look = scene_look_of(session_text(session, "Rules"), session->properties);
  bool is_to_move = *session_text(session, "Turn") == mark;
  uint64_t left_ms = 0;

  if (look != self->look || mark != self->mark) {
    self->look = look;
    self->mark = mark;
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->piece), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   scene_side_name(look, mark), -1);
    gtk_widget_queue_draw(self->piece);
  }
  if (!g_str_equal(name, gtk_label_get_text(GTK_LABEL(self->name))))
    gtk_label_set_text(GTK_LABEL(self->name), name);
  (is_to_move ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(GTK_WIDGET(self),
                                                                        "to-move");

  gtk_widget_set_visible(self->clock,
                         g_variant_lookup(clocks, (const char[]){mark, '\0'}, "t", &left_ms));
  self->left = (int64_t) left_ms * G_TIME_SPAN_MILLISECOND;
  self->started = is_to_move ? (int64_t) dict_count(session->properties, "TurnStarted") : 0;
  show_clock(self);
  g_clear_handle_id(&self->ticker, g_source_remove);
  if (is_to_move && left_ms > 0)
    self->ticker = g_timeout_add(TICK_MS, show_clock, self);
}

static void draw_piece(GtkDrawingArea *area, cairo_t *cr, G_GNUC_UNUSED int width,
                       G_GNUC_UNUSED int height, void *data)
{
  const BoardPlayerLabel *self = data;
  Brush brush = paint_brush_for(GTK_WIDGET(area), PIECE_SIZE);

  paint_piece(cr, self->look, &brush, self->mark, 0, 0);
}

static void dispose(GObject *object)
{
  g_clear_handle_id(&BOARD_PLAYER_LABEL(object)->ticker, g_source_remove);
  G_OBJECT_CLASS(board_player_label_parent_class)->dispose(object);
}

static void board_player_label_class_init(BoardPlayerLabelClass *class)
{
  G_OBJECT_CLASS(class)->dispose = dispose;
}

static void board_player_label_init(BoardPlayerLabel *self)
{
  self->piece =
      g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", PIECE_SIZE, "content-height", PIECE_SIZE,
                   "valign", GTK_ALIGN_CENTER, "accessible-role", GTK_ACCESSIBLE_ROLE_IMG, NULL);
  self->name = g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, "wrap", TRUE, "lines",
                            2, "hexpand", TRUE, "xalign", 0.0, NULL);
  self->clock = gtk_label_new(NULL);
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->piece), draw_piece, self, NULL);
  gtk_widget_add_css_class(self->clock, "numeric");
  gtk_widget_add_css_class(GTK_WIDGET(self), "player");
  gtk_box_set_spacing(GTK_BOX(self), 6);
  gtk_box_append(GTK_BOX(self), self->piece);
  gtk_box_append(GTK_BOX(self), self->name);
  gtk_box_append(GTK_BOX(self), self->clock);
}
