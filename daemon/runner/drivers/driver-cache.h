/* The few bots that a runner keeps started, the most recently used first. */
#pragma once

#include "runner/drivers/driver.h"

#define OXO_MAX_DRIVERS 4

typedef struct {
  OxoDriver *drivers[OXO_MAX_DRIVERS];
  unsigned n_drivers;
} OxoDriverCache;

void oxo_driver_cache_clear(OxoDriverCache *cache);

/* A driver that is ready for this position. `id` names the game, and 0 is always a new one.
 * A kept bot that turns out to have died meanwhile is started again, and not blamed. */
OxoDriver *oxo_driver_cache_ready(OxoDriverCache *cache, OxoBot *bot, const OxoGame *game,
                                  uint64_t id, bool careful, GError **error);

void oxo_driver_cache_drop(OxoDriverCache *cache, OxoDriver *driver);
