/* A build is a bot as far as its play goes: its file, its data files, and the options and limits
 * that it has. Its name, and where its files are, do not count. */
#pragma once

#include "config/options.h"
#include "store/matches.h"

/* A digest that is the same for two players of any matches if they are one build. `files` is the
 * note of data files, as in catalogue/data-files.h, in which this player has `place`. */
char *oxo_build_of(const OxoPlayerRow *player, const OxoOptions *options, const char *files,
                   unsigned place);
