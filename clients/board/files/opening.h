/* Games that come into the app. The daemon reads every format, so opening a game stores it. */
#pragma once

#include <gtk/gtk.h>

/* Each shows the first game in the window, or says why it cannot. */
void opening_choose_file(GtkWindow *window);
void opening_open_file(GtkWindow *window, GFile *file);
void opening_paste(GtkWindow *window);
