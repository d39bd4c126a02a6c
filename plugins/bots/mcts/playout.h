/* A quick game of mostly random moves, as a sample of a position's worth. */
#pragma once

#include <oxo/strategy.h>

/* Plays `game` to the end, and back again. Returns the winner, or OXO_MARK_NONE for a draw. */
OxoMark play_out(const OxoTurn *turn, OxoGame *game);
