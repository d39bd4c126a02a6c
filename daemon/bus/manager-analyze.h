/* Manager.Analyze: a bot's opinion of a position that is given as moves. */
#pragma once

#include "bus/call.h"

bool oxo_manager_analyze(OxoCall *call, GError **error);
