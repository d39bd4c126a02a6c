/* How a page or a dialog reaches the window that it belongs to. Each is an action of that window.
 */
#pragma once

#include <gtk/gtk.h>

/* Shows a message for a while. It is a CallsErrorFunc. */
void tell_message(void *widget, const char *message);

void tell_title(GtkWidget *widget, const char *title, const char *subtitle);

/* Each takes an object's path. The first is a StarterFunc. */
void tell_to_show_game(void *widget, const char *game);
void tell_to_join_game(GtkWidget *widget, const char *game);
void tell_to_show_match(GtkWidget *widget, const char *match);
