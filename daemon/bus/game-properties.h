/* The properties of a Game. */
#pragma once

#include "bus/call.h"

/* An OxoPropertyFunc. */
GVariant *oxo_game_properties_get(const OxoCall *call, const char *name);

/* Cells as a floating a(uu) of rows and columns. */
GVariant *oxo_game_properties_cells(const OxoRules *rules, const OxoMove *moves, unsigned n_moves);
