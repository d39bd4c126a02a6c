/* Manager.Rate. */
#pragma once

#include "bus/call.h"

bool oxo_manager_rate(OxoCall *call, GError **error);
