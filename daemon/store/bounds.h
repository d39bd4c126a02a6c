/* A query's bounds, as SQL can compare them. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* A query's numbers are unsigned, and 0 means no bound; SQLite's are signed. This gives `unset` for
 * 0, and otherwise a value that is small enough to have 1 added to it. */
static inline int64_t oxo_bound(uint64_t value, int64_t unset)
{
  return value == 0 ? unset : (int64_t) MIN(value, G_MAXINT64 - 1);
}
