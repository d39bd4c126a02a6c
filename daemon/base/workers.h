/* Threads for jobs that block on something outside the daemon, such as a plugin that is loading.
 *
 * There are usually 16. Jobs that hang can hold them all, so while none finishes and others wait,
 * their number is doubled, up to 256. All of these functions are for the main thread. */
#pragma once

#include <glib.h>

typedef struct OxoWorkers OxoWorkers;
typedef void (*OxoJobFunc)(void *data);

OxoWorkers *oxo_workers_new(void);
void oxo_workers_free(OxoWorkers *workers); /* once there are no jobs */

/* Calls `work` on another thread, and then `done` on this one. */
void oxo_workers_run(OxoWorkers *workers, OxoJobFunc work, OxoJobFunc done, void *data);
/* The jobs whose `done` has not returned yet. */
unsigned oxo_workers_count_jobs(const OxoWorkers *workers);
