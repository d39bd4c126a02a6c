/* The ranked lists that callers read page by page.
 *
 * A fit of many players takes a while, so it runs on a thread of its own, one at a time, while the
 * listener goes on counting and answering. A caller's first page waits for a fit that has every
 * result so far. Its later pages come from that same fit, however the scores change meanwhile. */
#pragma once

#include "ratings.h"

typedef struct Rankings Rankings;

/* `ranking` is an array of Ranked; or NULL, with the reason in `problem`. Both are borrowed. */
typedef void (*RankingFunc)(const GArray *ranking, const char *problem, void *data);

/* All of these belong to one thread, whose default main context must run. */
Rankings *rankings_new(const char *folder);

/* Whoever is still waiting gets a problem. */
void rankings_free(Rankings *rankings);

/* Says that some score has changed. */
void rankings_outdate(Rankings *rankings);

/* Calls `func` once, now or later. */
void rankings_get(Rankings *rankings, const char *rules, const char *caller, bool first_page,
                  RankingFunc func, void *data);
