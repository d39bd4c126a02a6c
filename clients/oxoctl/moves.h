/* Moves as text. */
#pragma once

#include "oxoctl/ctl.h"

/* The cells of a record's `moves`, such as "b2 a1", as an array of Cell. */
GArray *moves_parse(const char *text);

/* Who made a record's move, by its number from 1: 'X' or 'O'. */
char moves_mover(GVariant *record, unsigned number);

/* Plays "b2" in a game; or with gravity, a column's letter or its number from 1. */
bool moves_play(Ctl *ctl, const char *path, const char *text, GError **error);
