/* Watches the callers who began atomic merges. If one leaves the bus before it has handed in every
 * game, its match is deleted. */
#pragma once

#include "matches/match-registry.h"

typedef struct OxoMergers OxoMergers;

OxoMergers *oxo_mergers_new(GDBusConnection *connection, OxoMatchRegistry *matches);
void oxo_mergers_free(OxoMergers *mergers);

/* `name` is the caller's unique name. */
void oxo_mergers_watch(OxoMergers *mergers, uint64_t match, const char *name);

/* For a match that has ended or gone. It need not have been watched. */
void oxo_mergers_forget(OxoMergers *mergers, uint64_t match);
