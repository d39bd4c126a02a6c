/* A Match's games under way: ListLive, and the signal Live for as long as a caller watches. */
#pragma once

#include "bus/call.h"

void oxo_match_live_start(OxoBus *bus);
void oxo_match_live_stop(OxoBus *bus);

/* The three methods. */
bool oxo_match_live_list(OxoCall *call, GError **error);
bool oxo_match_live_watch(OxoCall *call, GError **error);
bool oxo_match_live_unwatch(OxoCall *call, GError **error);

/* Call it when a match changes state, since the signals' timer runs only while there is play. */
void oxo_match_live_update(OxoBus *bus);

/* Ends every watch on a match that has been deleted. */
void oxo_match_live_forget(OxoBus *bus, uint64_t id);
