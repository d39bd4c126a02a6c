/* All the listeners: which of them run, and how far they have come. */
#pragma once

#include "catalogue/catalogue.h"
#include "store/sweeper.h"

typedef struct OxoListenerRegistry OxoListenerRegistry;

typedef struct {
  bool running;
  uint64_t sequence; /* the last result that it has kept */
  char *problem;     /* to be freed; or NULL */
} OxoListenerState;

OxoListenerRegistry *oxo_listener_registry_new(OxoStore *store, OxoCatalogue *catalogue,
                                               const char *state, bool bundled_only);
/* From then on no refresh begins by itself. */
void oxo_listener_registry_stop_watching(OxoListenerRegistry *listeners);
/* Stops them, within a second. If it is false one is stuck, and exit() may never return.
 * No refresh may be under way. */
bool oxo_listener_registry_free(OxoListenerRegistry *listeners);

/* Reads the settings and the plugins, and starts, stops and replaces listeners to suit. `done`
 * comes when they have opened, or after a short wait. This also follows a change in a listener's
 * folder. */
typedef void (*OxoRefreshedFunc)(void *data);
void oxo_listener_registry_refresh(OxoListenerRegistry *listeners, OxoRefreshedFunc done,
                                   void *data);
bool oxo_listener_registry_is_refreshing(const OxoListenerRegistry *listeners);

OxoListenerState oxo_listener_registry_state(OxoListenerRegistry *listeners,
                                             const OxoPlugin *plugin);

/* How far the running listeners have all come, and so what may be removed from the store. */
OxoCounts oxo_listener_registry_passed(OxoListenerRegistry *listeners, OxoPatience patience);
