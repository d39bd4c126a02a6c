/* The board: a button for each cell, so that the keyboard and screen readers work as anywhere. */
#pragma once

#include "board/session.h"

#include <adwaita.h>

/* Returns a frame that keeps the cells square. A press plays in the session. */
GtkWidget *grid_new(Session *session);

/* Shows the session's game as it stands, or its earlier board. */
void grid_update(GtkWidget *frame, bool looking_back);
