/* What the files of this folder share. */
#pragma once

#include "matches/matches.h"

struct OxoMatches {
  OxoStore *store;
  OxoCatalogue *catalogue;
  OxoMatchObserver observer;
  GHashTable *by_id; /* every match in memory */
  GPtrArray *held;   /* those under way, and those whose state the store could not take */
};

void oxo_matches_hold(OxoMatches *matches, OxoMatch *match, bool held);
void oxo_matches_share_cores(OxoMatches *matches);

/* A row for a resolved lineup, not yet stored. */
OxoMatchRow *oxo_match_row_new(const OxoLineup *lineup);

/* Stores a new match, and takes the row. */
OxoMatch *oxo_matches_add(OxoMatches *matches, OxoMatchRow *row, const OxoOptions *options,
                          GError **error);

/* Takes the lineup, and tries its bots. The state must be `starting`. */
void oxo_match_start(OxoMatch *match, OxoLineup *lineup);
void oxo_match_stop(OxoMatch *match);

/* Saves a new state and tells the observer; or fails, and changes nothing. */
bool oxo_match_enter(OxoMatch *match, OxoMatchState state, const char *cause, GError **error);
