/* A listener runs inside the daemon, so its crash is the daemon's. This notes whose it was, so that
 * the next daemon does not start the same listener for ever. */
#pragma once

#include "listeners/bookmark.h"

/* Between these two, a fatal signal or an exit() on the calling thread counts against `bookmark`.
 */
void oxo_crash_guard_begin(const OxoBookmark *bookmark);
void oxo_crash_guard_end(void);
