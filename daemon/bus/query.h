/* Calls that only read the store, and may read much of it. */
#pragma once

#include "bus/call.h"

/* Runs on another thread, and returns the reply's tuple, floating. `match` is the call's, as it is
 * stored; or NULL. */
typedef GVariant *(*OxoQueryFunc)(OxoStore *reader, GVariant *arguments, const OxoMatchRow *match,
                                  GError **error);

/* Answers the call with what `func` returns. */
bool oxo_query_start(const OxoCall *call, OxoQueryFunc func, GError **error);
