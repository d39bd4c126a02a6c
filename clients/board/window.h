/* A main window. It shows the lists, or one game, or one match. */
#pragma once

#include <adwaita.h>

#define BOARD_TYPE_WINDOW (board_window_get_type())
G_DECLARE_FINAL_TYPE(BoardWindow, board_window, BOARD, WINDOW, AdwApplicationWindow)

/* parts/tell.h has the actions that say what it shows. */
GtkWindow *board_window_new(GtkApplication *application);
