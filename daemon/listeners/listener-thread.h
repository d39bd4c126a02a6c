/* One listener, on a thread of its own, reading results from the store after its bookmark. */
#pragma once

#include "catalogue/plugin.h"
#include "store/store.h"

typedef struct OxoListenerThread OxoListenerThread;

/* Takes `values`. If the listener is new, it starts after `origin`. */
OxoListenerThread *oxo_listener_thread_start(OxoPlugin *plugin, GArray *values, const char *state,
                                             const OxoCounts *origin, const OxoCounts *now);

/* Says how far the store has come. */
void oxo_listener_thread_tell(OxoListenerThread *thread, const OxoCounts *counts);

/* Waits for its first attempt to open, but only for a moment after the monotonic time `since`. */
void oxo_listener_thread_await_open(OxoListenerThread *thread, int64_t since);

/* How far it has kept results. False if it has been given up, and will read no more. */
bool oxo_listener_thread_progress(OxoListenerThread *thread, OxoCounts *counts);

/* What is wrong with it now; or NULL. */
char *oxo_listener_thread_problem(OxoListenerThread *thread);

/* Asks it to catch up as far as it can by the deadline, and to close. */
void oxo_listener_thread_stop(OxoListenerThread *thread, int64_t deadline);

/* Frees it if its thread ends by the deadline. If not, returns false and lets it be. */
bool oxo_listener_thread_join(OxoListenerThread *thread, int64_t deadline);
