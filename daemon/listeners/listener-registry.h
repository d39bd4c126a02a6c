/* All the listeners: which of them run, and how far they have come. */
#pragma once

#include "catalogue/catalogue.h"
#include "store/store.h"

typedef struct OxoListenerRegistry OxoListenerRegistry;

typedef struct {
  bool running;
  uint64_t sequence; /* the last result that it has kept */
  char *problem;     /* to be freed; or NULL */
} OxoListenerState;

OxoListenerRegistry *oxo_listener_registry_new(OxoStore *store, OxoCatalogue *catalogue,
                                               const char *state, bool bundled_only);

/* Stops them, within a second. If it is false one is stuck, and exit() may never return. */
bool oxo_listener_registry_free(OxoListenerRegistry *listeners);

/* Reads the settings, and starts those that should run and do not. `done` comes when they have
 * opened, or after a short wait. */
void oxo_listener_registry_refresh(OxoListenerRegistry *listeners, OxoStoreFunc done, void *data);

OxoListenerState oxo_listener_registry_state(OxoListenerRegistry *listeners,
                                             const OxoPlugin *plugin);

typedef enum {
  OXO_WAIT_FOR_ALL,
  OXO_WAIT_NOT_FOR_STRAGGLER, /* the failing listener that is furthest behind */
  OXO_WAIT_NOT_FOR_FAILING,
} OxoPatience;

/* How far the running listeners have all come, and so what may be removed from the store. */
OxoCounts oxo_listener_registry_passed(OxoListenerRegistry *listeners, OxoPatience patience);
