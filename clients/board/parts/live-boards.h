/* A small board for each of a match's games under way. */
#pragma once

#include <gtk/gtk.h>

/* `games` is from Match.ListLive, or NULL for none. `sample` is the properties of any Game with
 * these rules, which tell how to draw it; or NULL. */
void live_boards_show(GtkFlowBox *box, GVariant *games, const char *rules, GVariant *sample);
