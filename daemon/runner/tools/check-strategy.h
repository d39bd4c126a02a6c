/* Tries a bot or an engine, in a process of its own, on each set of rules that it takes. */
#pragma once

#include "runner/tools/tool.h"

/* Returns an exit status. */
int oxo_check_strategy(const OxoTool *tool, bool plays_game_plugins);
