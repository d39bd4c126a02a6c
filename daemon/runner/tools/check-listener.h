/* Tries a listener on made-up results, in a process of its own with a scratch folder and no bus. */
#pragma once

#include "runner/tools/tool.h"

/* Returns an exit status. */
int oxo_check_listener(const OxoTool *tool);
