/* Deleting only hides. This removes what is hidden, a few milliseconds at a time. */
#pragma once

#include "store/store.h"

typedef enum {
  OXO_SWEEP_MORE,   /* call again soon */
  OXO_SWEEP_HELD,   /* what is left is later than `passed` */
  OXO_SWEEP_DONE,   /* nothing is left, and the files have given their space back */
  OXO_SWEEP_FAILED, /* with `error` */
} OxoSweepResult;

/* Removes a little of what was deleted. `passed` is how far every listener has read: a result or an
 * ending that is later than that is kept, until they have heard of it. */
OxoSweepResult oxo_store_sweep(OxoStore *store, const OxoCounts *passed, GError **error);

/* Whether the disk is full, or all but. */
bool oxo_store_is_short_of_room(const OxoStore *store);
