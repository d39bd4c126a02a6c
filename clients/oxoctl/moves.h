/* Moves as text. */
#pragma once

#include "oxoctl/ctl.h"

/* Who made a record's move, by its number from 1: 'X' or 'O'. */
char moves_mover(GVariant *record, unsigned number);

/* Plays "b2" in a game; or with gravity, a column's letter or its number from 1. */
bool moves_play(Ctl *ctl, const char *path, const char *text, GError **error);
