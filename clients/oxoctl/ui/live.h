/* --live: a match's standings and its games under way, on stderr. A terminal is drawn over, on its
 * other screen. Anything else gets one picture after another. */
#pragma once

#include <glib.h>

void live_begin(void);
void live_end(void);

/* `summary` is from Match.Summarize, and `games` from Match.ListLive. */
void live_draw(const char *heading, GVariant *summary, GVariant *games);
