/* Tells whether a process and its descendants are at rest. It keeps their files in /proc open,
 * since it may be asked before every move, and to find those again would take as long as a quick
 * one. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

typedef struct OxoThreadWatch OxoThreadWatch;

OxoThreadWatch *oxo_thread_watch_new(pid_t pid);
void oxo_thread_watch_free(OxoThreadWatch *watch);

/* It notices by itself when a thread starts or ends, but a new process only after this. */
void oxo_thread_watch_forget(OxoThreadWatch *watch);

/* Whether any of their threads is running, or waits only for a core or the disk. */
bool oxo_thread_watch_is_busy(OxoThreadWatch *watch);
