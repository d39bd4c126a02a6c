/* Manager.DrawOpenings. */
#pragma once

#include "bus/call.h"

bool oxo_manager_draw_openings(OxoCall *call, GError **error);
