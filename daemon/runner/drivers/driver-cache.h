/* The few bots that a runner keeps running, since starting one costs far more than a move. */
#pragma once

#include "runner/drivers/driver.h"

#define OXO_MAX_DRIVERS 4

typedef struct {
  OxoDriver *driver;
  uint64_t game; /* the table game that it was last asked about; 0 for none, or once that is over */
  OxoMark mark;  /* its side there */
} OxoCachedDriver;

/* Zero it to start. The most recently used come first. */
typedef struct {
  OxoCachedDriver entries[OXO_MAX_DRIVERS];
  unsigned length;
} OxoDriverCache;

void oxo_driver_cache_clear(OxoDriverCache *cache);

/* A driver that is ready for this position, and is now the first entry. `id` names the game, and 0
 * is always a new one. A kept bot that turns out to have died meanwhile is started again, and not
 * blamed. `careful` is as for oxo_start_driver(). */
OxoDriver *oxo_driver_cache_get(OxoDriverCache *cache, OxoBot *bot, const OxoGame *game,
                                uint64_t id, bool careful, GError **error);

/* Has the drivers of `old` play on as `bot`, which differs in its options; or frees them, if they
 * cannot. */
void oxo_driver_cache_renew(OxoDriverCache *cache, const OxoBot *old, OxoBot *bot);

/* Frees a driver that is in the cache. */
void oxo_driver_cache_drop(OxoDriverCache *cache, const OxoDriver *driver);
