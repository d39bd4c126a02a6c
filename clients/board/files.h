/* Games in and out of the app. The daemon reads and writes every format, so opening a game stores
 * it. */
#pragma once

#include <gtk/gtk.h>

/* Each shows the first game in the window, or says why it cannot. */
void files_choose_and_open(GtkWindow *window);
void files_open(GtkWindow *window, GFile *file);
void files_paste(GtkWindow *window);

/* Asks where. The name's ending gives the format. */
void files_save(GtkWindow *window, const char *game, const char *rules);
