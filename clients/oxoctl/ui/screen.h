/* The full-screen game. */
#pragma once

#include "oxoctl/ctl.h"

/* Takes over the terminal, if ncurses knows it and it can move its cursor. */
bool screen_open(void);

/* Call after screen_open(). Returns when the player leaves, with the terminal as it was. */
bool screen_play(Ctl *ctl, const char *path, GError **error);
