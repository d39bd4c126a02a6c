/* Telling apart the players of one game or match that would have the same name.
 *
 * Scores go by name, so a name must not depend on the order in which the players were given.
 * Those that differ are named by what differs: `engine:dev/e,@nodes=20000` and
 * `engine:base/e,@nodes=100`. Only those that are alike in everything are numbered. */
#pragma once

#include "catalogue/player.h"

/* Each player must have a name, which may be replaced. */
void oxo_names_tell_apart(OxoPlayer *players, unsigned n_players);
