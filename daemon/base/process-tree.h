/* Processes and their descendants, as /proc shows them. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

typedef struct {
  uint64_t resident; /* bytes */
  unsigned tasks;    /* processes and threads */
  pid_t first_child; /* or 0 */
  bool threaded;     /* some process has more than one thread */
} OxoFootprint;

/* In bytes, for this one process. */
uint64_t oxo_process_resident(pid_t pid);

/* Past `limit` bytes, if that is not 0, it takes the trouble to count shared pages only once. */
OxoFootprint oxo_process_tree_measure(pid_t pid, uint64_t limit);

/* It and its descendants, as pid_t. */
GArray *oxo_process_tree_list(pid_t pid);

/* Kills and reaps this process's children but for those in `spared`, an array of pid_t or NULL.
 * In a subreaper that reaches their descendants too, whatever group or session they fled to. */
void oxo_process_tree_kill(const GArray *spared);

/* The variable, as NAME=VALUE, that a runner's bots are started with, and hand down. */
char *oxo_process_tree_mark(pid_t runner);

/* Kills what a dead runner has left: all that is in its session, or has its mark. */
void oxo_process_tree_kill_orphans(pid_t runner);
