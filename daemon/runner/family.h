/* Processes and their descendants, as /proc shows them. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

typedef struct {
  uint64_t resident; /* bytes */
  unsigned tasks;    /* processes and threads */
  bool threaded;     /* some process has more than one thread */
} OxoFootprint;

/* Past `limit` bytes, if that is not 0, it takes the trouble to count shared pages only once. */
OxoFootprint oxo_family_measure(pid_t pid, uint64_t limit);

/* Whether any of their threads is running, or waits only for a core or the disk. */
bool oxo_family_is_busy(pid_t pid);

/* Kills and reaps this process's children but for those in `spared`, an array of pid_t or NULL.
 * In a subreaper that reaches their descendants too, whatever group or session they fled to. */
void oxo_family_kill(const GArray *spared);

/* Kills what is left of a session whose leader has died. */
void oxo_family_kill_session(pid_t session);
