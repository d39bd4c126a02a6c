/* The table through which plugins reach the one implementation of the rules. */
#pragma once

#include <oxo/game.h>

extern const OxoHost oxo_services;
