/* Tries a game plugin on random games, in this very process. */
#pragma once

#include "runner/tools/tool.h"

/* If the plugin was built with a sanitizer, starts this process again with that loaded. */
void oxo_check_game_preload(const OxoTool *tool);

/* `name` is the plugin's. Returns an exit status. */
int oxo_check_game(const OxoTool *tool, const char *name);
