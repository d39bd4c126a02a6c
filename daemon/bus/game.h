/* The Game and the Seat, which is a game seen from one side. */
#pragma once

#include "bus/object.h"

extern const OxoKindOfObject oxo_game_object, oxo_game_seat_object;
