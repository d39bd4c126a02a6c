/* The cores that the daemon may use, counted from one that differs from daemon to daemon. */
#pragma once

#include "protocol/job.h"

/* Those of its affinity mask; or fewer, if its control group has a quota. */
unsigned oxo_cores_count(void);

/* Puts `count` cores into a job's mask, from the `first`, and round again past the last. */
void oxo_cores_pick(unsigned first, unsigned count, OxoJob *job);
