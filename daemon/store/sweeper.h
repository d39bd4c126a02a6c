/* Removes what was deleted from the store, a little at a time, once the listeners have passed it.
 *
 * On a full disk a listener cannot pass anything, since it cannot write. The one that is furthest
 * behind is then not waited for, and never sees those games. */
#pragma once

#include "listeners/listener-registry.h"

typedef struct OxoSweeper OxoSweeper;

OxoSweeper *oxo_sweeper_new(OxoStore *store, OxoListenerRegistry *listeners);
void oxo_sweeper_free(OxoSweeper *sweeper);

/* Says that something has been deleted. */
void oxo_sweeper_wake(OxoSweeper *sweeper);
