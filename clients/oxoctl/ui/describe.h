/* Phrases that several verbs print. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* How a game stands: "bob won as O (time)", "draw", "alice to move as X". */
char *describe_result(GVariant *record);

/* A time since the epoch, as the local date and minute. */
char *describe_instant(int64_t microseconds);

/* All of it: "score -110, depth 13, 36000 nodes, line g7 g6, “a comment”". It may be "". */
char *describe_evaluation(GVariant *evaluation);
