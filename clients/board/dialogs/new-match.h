/* The dialog that starts a match between bots. It stays open until the daemon has taken it. */
#pragma once

#include <gtk/gtk.h>

void new_match_show(GtkWindow *parent);
