/* The choices of swap2 and swap1. */
#pragma once

#include <oxo/strategy.h>

/* As the strategy's swap(). */
bool swap_choose(void *player, const OxoTurn *turn, OxoSwap *swap, OxoError *error);
