/* The dialog that starts a game. It stays open until the daemon has taken what was asked for. */
#pragma once

#include <gtk/gtk.h>
#include <stdbool.h>

typedef struct {
  const char *rules, *moves;
  unsigned n_moves;
  bool is_x_next;
} NewGamePosition;

void new_game_show(GtkWindow *parent);

/* For a game that goes on from a position, and that the scoreboard does not count. */
void new_game_show_from(GtkWindow *parent, const NewGamePosition *position);
