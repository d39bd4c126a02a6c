/* What the bots thought, through a game: a line for each side, which is high where X is ahead. */
#pragma once

#include "board/model/session.h"

#include <gtk/gtk.h>

/* Whether any of the game's moves has a score. */
bool plot_has_scores(const Session *session);

void plot_draw(cairo_t *cr, GtkWidget *area, const Session *session);

/* How many moves have been played at that point of its width. */
unsigned plot_moves_at(GtkWidget *area, const Session *session, double x);
