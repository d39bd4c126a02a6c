/* Saving a game as a file, which the daemon writes the text of. */
#pragma once

#include <gtk/gtk.h>

/* Asks where. The name's ending gives the format. */
void saving_choose_file(GtkWindow *window, const char *game, const char *rules);
