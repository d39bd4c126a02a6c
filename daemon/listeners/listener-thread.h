/* One listener, on a thread of its own, reading results from the store after its bookmark. */
#pragma once

#include "catalogue/plugin.h"
#include "store/store.h"

typedef struct OxoReader OxoReader;

/* Takes `values`. If the listener is new, it starts after `origin`. */
OxoReader *oxo_reader_start(OxoPlugin *plugin, GArray *values, const char *state,
                            const OxoCounts *origin, const OxoCounts *now);

/* Says how far the store has come. */
void oxo_reader_tell(OxoReader *reader, const OxoCounts *counts);

/* Waits for its first attempt to open, but only for a moment after the monotonic time `since`. */
void oxo_reader_await_open(OxoReader *reader, int64_t since);

/* How far it has kept results. False if it has been given up, and will read no more. */
bool oxo_reader_progress(OxoReader *reader, OxoCounts *counts);

/* What is wrong with it now; or NULL. */
char *oxo_reader_problem(OxoReader *reader);

/* Asks it to catch up as far as it can by the deadline, and to close. */
void oxo_reader_stop(OxoReader *reader, int64_t deadline);

/* Frees it if its thread ends by the deadline. If not, returns false and lets it be. */
bool oxo_reader_join(OxoReader *reader, int64_t deadline);
