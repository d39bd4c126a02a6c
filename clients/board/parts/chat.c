#include "board/parts/chat.h"

#include "common/text.h"

#define MAX_LINES 200

struct _BoardChat {
  GtkBox parent;
  GtkWidget *lines, *entry;
  unsigned n_lines;
};

G_DEFINE_FINAL_TYPE(BoardChat, board_chat, GTK_TYPE_BOX)

static void drop_first_line(BoardChat *self)
{
  gtk_box_remove(GTK_BOX(self->lines), gtk_widget_get_first_child(self->lines));
  self->n_lines--;
}

void board_chat_clear(BoardChat *self)
{
  while (self->n_lines > 0)
    drop_first_line(self);
}

void board_chat_add(BoardChat *self, const char *speaker, const char *text)
{
  g_autofree char *plain = text_without_direction_marks(text);
  g_autofree char *markup = g_markup_printf_escaped("<b>%s</b>: %s", speaker, plain);

  if (self->n_lines == MAX_LINES)
    drop_first_line(self);
  gtk_box_append(GTK_BOX(self->lines),
                 g_object_new(GTK_TYPE_LABEL, "label", markup, "use-markup", TRUE, "wrap", TRUE,
                              "wrap-mode", PANGO_WRAP_WORD_CHAR, "max-width-chars", 1, "xalign",
                              0.0, NULL));
  self->n_lines++;
}

void board_chat_let_speak(BoardChat *self, bool may_speak)
{
  gtk_widget_set_visible(self->entry, may_speak);
}

static void on_entered(BoardChat *self, GtkEditable *entry)
{
  if (*gtk_editable_get_text(entry) == '\0')
    return;
  g_signal_emit_by_name(self, "say", gtk_editable_get_text(entry));
  gtk_editable_set_text(entry, "");
}

static gboolean scroll_to_end(void *adjustment)
{
  gtk_adjustment_set_value(adjustment, gtk_adjustment_get_upper(adjustment));
  return G_SOURCE_REMOVE;
}

/* This comes while the lines are being laid out, when nothing may be moved. */
static void on_lines_changed(GtkAdjustment *adjustment)
{
  g_idle_add_full(G_PRIORITY_DEFAULT, scroll_to_end, g_object_ref(adjustment), g_object_unref);
}

static gboolean grab_focus(GtkWidget *widget)
{
  return gtk_widget_grab_focus(BOARD_CHAT(widget)->entry);
}

static void board_chat_class_init(BoardChatClass *class)
{
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);

  widget->grab_focus = grab_focus;
  g_signal_new("say", BOARD_TYPE_CHAT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
               G_TYPE_STRING);
  gtk_widget_class_set_template_from_resource(widget, "/org/oxod/Board/ui/chat.ui");
  gtk_widget_class_bind_template_child(widget, BoardChat, lines);
  gtk_widget_class_bind_template_child(widget, BoardChat, entry);
  gtk_widget_class_bind_template_callback(widget, on_entered);
  gtk_widget_class_bind_template_callback(widget, on_lines_changed);
}

static void board_chat_init(BoardChat *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
