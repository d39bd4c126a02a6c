/* One listener, on a thread of its own, reading results from the store after its bookmark. */
#pragma once

#include "catalogue/plugin.h"
#include "store/store.h"

typedef struct OxoListenerThread OxoListenerThread;

typedef struct {
  OxoPlugin *plugin;
  GArray *values; /* of its options */
  const char *state;
  OxoCounts origin; /* after which it starts, if the listener is new */
  OxoCounts now;
  /* An earlier build of the same listener, which has been asked to stop; or NULL. The new thread
   * takes it, and waits for it to end, so that the two share the results between them. */
  OxoListenerThread *predecessor;
} OxoListenerStart;

OxoListenerThread *oxo_listener_thread_start(const OxoListenerStart *start);

/* A reference keeps it from being freed, by a successor or by oxo_listener_thread_join(). */
OxoListenerThread *oxo_listener_thread_ref(OxoListenerThread *thread);
void oxo_listener_thread_unref(OxoListenerThread *thread);

/* Whether it runs this build, with these values. */
bool oxo_listener_thread_runs(const OxoListenerThread *thread, const OxoPlugin *plugin,
                              const GArray *values);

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

/* Releases it if its thread ends by the deadline. If not, returns false and lets it be. */
bool oxo_listener_thread_join(OxoListenerThread *thread, int64_t deadline);
