/* Renju's fouls: the one rule that has to search. */
#pragma once

#include "rules/board.h"

/* Whether X on this empty point makes an overline, two fours or two threes, and no five.
 * The board is changed during the call, and left as it was. */
bool oxo_renju_is_foul(OxoBoard *board, OxoPoint point);
