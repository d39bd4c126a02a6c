/* Where the daemon gets its game plugins, and what it does about one that brings it down.
 *
 * A game plugin runs inside the daemon, so its crash is the daemon's, and so is its hang. The build
 * that was to blame is noted in a file as the daemon ends. No later daemon loads that build, until
 * oxo_catalogue_forget(). */
#pragma once

#include "catalogue/catalogue.h"

/* Gives the file of a build that the store in `state` has kept. Any thread may call it. */
typedef GBytes *(*OxoKeptBuildFunc)(const char *state, const char *build, GError **error);

/* Makes the catalogue this process's source of games (see host/rules-lookup.h). Call it once. */
void oxo_game_files_serve(OxoCatalogue *catalogue, OxoKeptBuildFunc read_kept);

/* Fails if that build is barred. */
bool oxo_game_files_check(const OxoCatalogue *catalogue, const char *build, GError **error);

/* For this folder: lifts every bar. */
void oxo_game_files_pardon(const OxoCatalogue *catalogue);
