/* What the files that change a match share. Each calls only those before it in this list:
 * match.c, play.c, match-registry.c, merge.c, resume.c, extend.c, amend.c. */
#pragma once

#include "matches/match-registry.h"
#include "matches/row.h"

struct OxoMatchRegistry {
  OxoStore *store;
  OxoCatalogue *catalogue;
  OxoWork *work;
  OxoMatchObserver observer;

  /* A match adds itself to these and takes itself out, in match.c. */
  GHashTable *by_id; /* every match in memory; it holds no references */
  GPtrArray *held;   /* those under way, and those whose state the store could not take */
};

/* match.c */

/* Takes the row, which is stored. */
OxoMatch *oxo_match_new(OxoMatchRegistry *matches, OxoMatchRow *row);

/* Keeps it in memory until it is no longer under way. */
void oxo_match_hold(OxoMatch *match);

/* Ends its runners, and drops the games that are not committed. Its state stays. */
void oxo_match_stop(OxoMatch *match);

/* Saves a new state and tells the observer; or fails, and changes nothing. The caller of this or
 * the next must have a reference, since the registry may drop its own. */
bool oxo_match_enter(OxoMatch *match, OxoMatchState state, const char *cause, GError **error);

/* Saves a larger total and the options that give it, and tells the observer; or fails, and changes
 * nothing. A match that has finished is then `starting`. */
bool oxo_match_lengthen(OxoMatch *match, uint64_t total, const char *options, GError **error);

/* Saves `next`, in which the player at `place` is new or has changed, and takes that player; or
 * fails, and changes nothing. `files` is that player's note of data files. If `next` is `starting`,
 * the match is left with its lineup, if any, and nothing else, and must be started. */
bool oxo_match_amend(OxoMatch *match, const OxoMatchRow *next, unsigned place, const char *files,
                     GError **error);

/* Changes state because of what happened, not because of a call. If that cannot be saved, the match
 * is paused. */
void oxo_match_fall_into(OxoMatch *match, OxoMatchState state, const char *cause);

/* Fails if the match is deleted or merging, or unless `state_is_right`. `verb` completes "so it
 * cannot be". */
bool oxo_match_check_state(const OxoMatch *match, bool state_is_right, const char *verb,
                           GError **error);

/* Fails unless it has ended, or is an incomplete merge. */
bool oxo_match_delete(OxoMatch *match, GError **error);

/* Adds a reason to doubt its figures, unless it has that one or a hundred others. */
void oxo_match_warn(OxoMatch *match, const char *warning);

/* play.c */

/* Takes the lineup, and begins the preflight. The state must be `starting`. */
void oxo_match_start(OxoMatch *match, OxoLineup *lineup);

/* For a running match whose total has been raised to so many games for each pairing. */
void oxo_match_play_on(OxoMatch *match, uint64_t games);

/* match-registry.c */

/* A row for a lineup whose players have their names, not yet stored. */
OxoMatchRow *oxo_match_row_new(const OxoLineup *lineup);
OxoPlayerRow oxo_player_row_of(const OxoPlayer *player);

/* Fails if its report could grow too large to be sent. */
bool oxo_match_row_check_size(const OxoMatchRow *row, const OxoOptions *options, GError **error);

/* Stores a new match, and takes the row. */
OxoMatch *oxo_match_registry_add(OxoMatchRegistry *matches, OxoMatchRow *row,
                                 const OxoLineup *lineup, GError **error);

/* resume.c */

/* A lineup that resolves to the very bots that the match had, and then to `newcomer` unless that is
 * NULL. */
OxoLineup *oxo_match_same_lineup(const OxoMatchRow *row, OxoOptions *options, const char *newcomer,
                                 GError **error);

/* `before` is its bots' data files, as they were when it was made. */
void oxo_match_warn_of_changed_files(OxoMatch *match, const OxoLineup *lineup, const char *before);
