/* Manager.ImportMatch: a match that was played elsewhere, and whose games are still to come. */
#pragma once

#include "bus/call.h"

bool oxo_manager_import_match(OxoCall *call, GError **error);
