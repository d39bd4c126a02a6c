/* What several verbs do with one game. */
#pragma once

#include "common/cell.h"
#include "oxoctl/ctl.h"

/* Makes a game from the flags and two players as they were typed, where NULL is the user. Returns
 * its path. */
char *game_start(Ctl *ctl, const char *x, const char *o, GError **error);

/* Returns once a person is to move, or the game is over. */
bool game_wait(Ctl *ctl, const char *path, GError **error);

bool game_hint(Ctl *ctl, const char *path, Cell *cell, GError **error);

/* Fetches and prints it. With `wait`, a bot that plays a person first makes its move. */
bool game_show(Ctl *ctl, const char *path, bool wait, GError **error);
