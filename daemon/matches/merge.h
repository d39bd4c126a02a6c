/* A match whose games were played elsewhere, in shards, and are handed in here in order.
 *
 * Each delivery is checked on another thread, and then waits in the store, where nobody sees it.
 * From there its games are counted a batch at a time, as if they had just been played. An atomic
 * match counts none until the last has come, and is deleted if that never happens. Once counting
 * has begun it is seen through, if need be after a restart. Only a full disk stops it: the match is
 * then paused, and its owner may resume it, or cancel it to free the disk. */
#pragma once

#include "matches/match-registry.h"

#include <oxo/listener.h>

/* Takes a lineup that is not resolved, with its players' names and hashes set and its openings
 * checked, and stores it as a paused match with no games. */
OxoMatch *oxo_merge_begin(OxoMatchRegistry *matches, OxoLineup *lineup, bool atomic,
                          GError **error);

/* Gives an array of OxoRecord, which must last until the delivery is done. It is called on another
 * thread. */
typedef const GArray *(*OxoRecordsFunc)(void *data, GError **error);

/* Adds the next games, all or none, checked against the schedule. The last one finishes it. */
void oxo_merge_add(OxoMatch *match, OxoRecordsFunc read, OxoMatchDoneFunc done, void *data);

/* Whether it is atomic, and still lacks games. */
bool oxo_merge_is_incomplete(const OxoMatch *match);

/* Whether counting was broken off, as by a full disk; and to take that up. `done` may be NULL. */
bool oxo_merge_was_cut_short(const OxoMatch *match);
void oxo_merge_go_on(OxoMatch *match, OxoMatchDoneFunc done, void *data);

/* At start-up: deletes the incomplete ones, and goes on with those that were cut short. */
void oxo_merge_recover(OxoMatchRegistry *matches);
