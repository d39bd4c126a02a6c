/* Manager.ListPlugins and ReloadPlugins. */
#pragma once

#include "bus/call.h"

bool oxo_manager_plugins_list(OxoCall *call, GError **error);
bool oxo_manager_plugins_reload(OxoCall *call, GError **error);
