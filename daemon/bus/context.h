/* What the objects on the bus share. bus.c makes it, and each call points to it. */
#pragma once

#include "bus/mergers.h"
#include "bus/order.h"
#include "bus/parts.h"
#include "bus/waiters.h"

#define OXO_N_KINDS_OF_OBJECT 4

typedef struct OxoBus OxoBus;
typedef struct OxoLive OxoLive;

struct OxoBus {
  GDBusConnection *connection;
  OxoParts parts;
  OxoOrder *order;
  OxoCallers *callers;
  OxoWaiters *game_waiters, *match_waiters;
  OxoMergers *mergers;
  GCancellable *closed; /* cancelled once the daemon is stopping */

  /* bus.c's: its registrations with GDBus. */
  guint filter, objects[OXO_N_KINDS_OF_OBJECT];

  /* analysis-call.c's. */
  unsigned n_analyses;

  /* match-live.c's. */
  OxoLive *live;

  /* match-signals.c's. */
  GPtrArray *progressed; /* matches whose Played is not announced yet */
  guint progress_timer;
  GHashTable *concluding; /* the ids of matches that have ended, and whose MatchOver is still due */
};
