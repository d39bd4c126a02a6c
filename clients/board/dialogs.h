/* Each opens a dialog over the window. */
#pragma once

#include "board/session.h"

#include <adwaita.h>

void show_new_game(GtkWindow *parent, Session *session);
void show_games(GtkWindow *parent, Session *session);
void show_scores(GtkWindow *parent, Session *session);
