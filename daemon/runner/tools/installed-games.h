/* A tool has no daemon, and so finds the installed game plugins for itself. */
#pragma once

/* Makes the plugin folders this process's source of games (see host/rules-lookup.h). */
void oxo_installed_games_serve(void);
