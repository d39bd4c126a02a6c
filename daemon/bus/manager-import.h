/* Manager.Import and ImportFile. */
#pragma once

#include "bus/call.h"

bool oxo_manager_import_text(OxoCall *call, GError **error);
bool oxo_manager_import_file(OxoCall *call, GError **error);
