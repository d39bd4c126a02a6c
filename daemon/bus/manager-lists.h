/* Manager.ListGames, ExportGames, ExportSamples and ListMatches. Each gives one page. A filter with
 * few hits can mean a long scan of the store, so that is done on a thread. */
#pragma once

#include "bus/call.h"

bool oxo_manager_lists_games(OxoCall *call, GError **error);
bool oxo_manager_lists_export(OxoCall *call, GError **error);
bool oxo_manager_lists_samples(OxoCall *call, GError **error);
bool oxo_manager_lists_matches(OxoCall *call, GError **error);
