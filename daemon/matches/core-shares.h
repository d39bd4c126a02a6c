/* Shares the machine's cores among the matches that are running. */
#pragma once

#include <glib.h>

/* Tells each OxoDispatcher how many lanes it may use, and on which cores. Where they do not divide
 * evenly, those that come first get more. */
void oxo_core_shares_deal(const GPtrArray *dispatchers);
