/* One position for one bot, in the foreground. It is told its time, and never held to it. */
#pragma once

#include "runner/tools/tool.h"

/* Returns an exit status. */
int oxo_debug(const OxoTool *tool);
