/* The full-screen game. */
#pragma once

#include "oxoctl/view.h"

/* Takes over the terminal, if ncurses knows it and it can move its cursor. */
bool screen_open(void);

/* Returns when the player leaves, with the terminal as it was. */
bool screen_play(Ctl *ctl, const char *path, GError **error);
