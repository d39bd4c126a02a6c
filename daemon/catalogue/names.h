/* Telling apart the players of one game or match that would have the same name.
 *
 * Scores go by name, so a name must not depend on the order in which the players were given.
 * Those that differ are named by what differs: `engine:dev/e,@nodes=20000` and
 * `engine:base/e,@nodes=100`. Only those that are alike in everything are numbered. */
#pragma once

#include "catalogue/player.h"

/* Each player must have a name, which may be replaced. */
void oxo_names_tell_apart(OxoPlayer *players, unsigned n_players);

/* The same for the last alone. The others have entered earlier, and keep their names. */
void oxo_names_tell_last_apart(OxoPlayer *players, unsigned n_players);

/* The name; or if that is in the set `taken`, the first of NAME#2, NAME#3… that is not. */
char *oxo_names_find_free(const char *name, GHashTable *taken);

/* A name as a rival may see it. One that has a path, or keys such as @env, is cut down to its kind
 * and stem, with a mark that keeps it apart from others: "engine:ann/run" to "engine:run#1f3a9c".
 */
char *oxo_names_make_public(const char *name);
