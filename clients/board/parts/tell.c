#include "board/parts/tell.h"

#include "common/text.h"

static GtkWidget *main_window_of(GtkWidget *widget)
{
  GtkWindow *root = GTK_WINDOW(gtk_widget_get_root(widget));
  GtkWindow *owner = root != NULL ? gtk_window_get_transient_for(root) : NULL;

  return owner != NULL ? GTK_WIDGET(owner) : widget;
}

void tell_message(void *widget, const char *message)
{
  g_autofree char *plain = text_without_direction_marks(message);

  gtk_widget_activate_action(main_window_of(widget), "win.show-message", "s", plain);
}

void tell_title(GtkWidget *widget, const char *title, const char *subtitle)
{
  gtk_widget_activate_action(widget, "win.set-title", "(ss)", title, subtitle);
}

void tell_to_show_game(void *widget, const char *game)
{
  gtk_widget_activate_action(main_window_of(widget), "win.show-game", "s", game);
}

void tell_to_join_game(GtkWidget *widget, const char *game)
{
  gtk_widget_activate_action(widget, "win.join-game", "s", game);
}

void tell_to_show_match(GtkWidget *widget, const char *match)
{
  gtk_widget_activate_action(main_window_of(widget), "win.show-match", "s", match);
}
