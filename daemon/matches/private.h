/* What the files of this folder share. */
#pragma once

#include "matches/match-registry.h"

struct OxoMatchRegistry {
  OxoStore *store;
  OxoCatalogue *catalogue;
  OxoWork *work;
  OxoMatchObserver observer;
  GHashTable *by_id; /* every match in memory */
  GPtrArray *held;   /* those under way, and those whose state the store could not take */
};

void oxo_match_registry_hold(OxoMatchRegistry *matches, OxoMatch *match, bool held);
void oxo_match_registry_share_cores(OxoMatchRegistry *matches);

/* A row for a resolved lineup, not yet stored. */
OxoMatchRow *oxo_match_row_new(const OxoLineup *lineup);

/* Stores a new match, and takes the row. */
OxoMatch *oxo_match_registry_add(OxoMatchRegistry *matches, OxoMatchRow *row,
                                 const OxoLineup *lineup, GError **error);

/* Takes the lineup, and tries its bots. The state must be `starting`. */
void oxo_match_start(OxoMatch *match, OxoLineup *lineup);
void oxo_match_stop(OxoMatch *match);

/* Saves a new state and tells the observer; or fails, and changes nothing. */
bool oxo_match_enter(OxoMatch *match, OxoMatchState state, const char *cause, GError **error);

/* Changes state because of what happened, not because of a call. If that cannot be saved, the match
 * is paused. */
void oxo_match_fall_into(OxoMatch *match, OxoMatchState state, const char *cause);

/* Fails unless the match is there, is not merging, and the state is `right`. `verb` completes
 * "so it cannot be". */
bool oxo_match_check_state(const OxoMatch *match, bool right, const char *verb, GError **error);

/* Adds a reason to doubt its figures, unless it has that one or a hundred others. */
void oxo_match_warn(OxoMatch *match, const char *warning);

/* With its openings, which can take a while. */
OxoOptions *oxo_match_read_options(OxoStore *reader, uint64_t id, GError **error);
