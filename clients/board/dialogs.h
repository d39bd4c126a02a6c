/* Each opens a dialog over the window. */
#pragma once

#include "board/session.h"

#include <adwaita.h>

void dialogs_show_new_game(GtkWindow *parent, Session *session);
void dialogs_show_games(GtkWindow *parent, Session *session);
void dialogs_show_scores(GtkWindow *parent, Session *session);
