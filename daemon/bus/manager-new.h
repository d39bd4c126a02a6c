/* Manager.NewGame and NewMatch. Each is answered once its bots have been found. */
#pragma once

#include "bus/call.h"

bool oxo_manager_new_game(OxoCall *call, GError **error);
bool oxo_manager_new_match(OxoCall *call, GError **error);
