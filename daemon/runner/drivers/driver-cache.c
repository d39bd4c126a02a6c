#include "runner/drivers/driver-cache.h"

static OxoDriver *take_out(OxoDriverCache *cache, unsigned index)
{
  OxoDriver *driver = cache->drivers[index];

  for (cache->n_drivers--; index < cache->n_drivers; index++)
    cache->drivers[index] = cache->drivers[index + 1];
  return driver;
}

void oxo_driver_cache_clear(OxoDriverCache *cache)
{
  while (cache->n_drivers > 0)
    oxo_driver_free(take_out(cache, 0));
}

void oxo_driver_cache_drop(OxoDriverCache *cache, OxoDriver *driver)
{
  for (unsigned i = 0; i < cache->n_drivers; i++) {
    if (cache->drivers[i] == driver) {
      oxo_driver_free(take_out(cache, i));
      return;
    }
  }
}

static OxoDriver *take_match(OxoDriverCache *cache, const OxoBot *bot, const OxoRules *rules,
                             bool careful)
{
  for (unsigned i = 0; i < cache->n_drivers; i++) {
    const OxoDriver *driver = cache->drivers[i];
    bool apart = careful || bot->isolation != OXO_ISOLATION_SHARED;

    /* A match's bots are each one object, and a table's come anew with each request. */
    if ((driver->bot == bot ||
         (!bot->in_match && g_variant_equal(driver->bot->packed, bot->packed))) &&
        oxo_rules_equal(&driver->rules, rules) && (driver->child != NULL || !apart))
      return take_out(cache, i);
  }
  return NULL;
}

static OxoDriver *start(OxoBot *bot, const OxoGame *game, bool careful, GError **error)
{
  g_autoptr(OxoDriver) driver = oxo_driver_new(bot, &game->rules, careful, error);

  if (driver != NULL && oxo_driver_prepare(driver, game, true, error))
    return g_steal_pointer(&driver);
  g_prefix_error(error, "%s", (*error)->domain == OXO_FAULT ? "while starting, " : "");
  return NULL;
}

OxoDriver *oxo_driver_cache_ready(OxoDriverCache *cache, OxoBot *bot, const OxoGame *game,
                                  uint64_t id, bool careful, GError **error)
{
  OxoDriver *driver = take_match(cache, bot, &game->rules, careful);

  if (driver != NULL && !oxo_driver_prepare(driver, game, id == 0 || driver->game != id, error)) {
    g_clear_error(error);
    g_clear_pointer(&driver, oxo_driver_free);
  }
  if (driver == NULL && cache->n_drivers == OXO_MAX_DRIVERS)
    oxo_driver_free(take_out(cache, OXO_MAX_DRIVERS - 1));
  if (driver == NULL && (driver = start(bot, game, careful, error)) == NULL)
    return NULL;

  for (unsigned i = cache->n_drivers++; i > 0; i--)
    cache->drivers[i] = cache->drivers[i - 1];
  cache->drivers[0] = driver;
  driver->game = id;
  driver->mark = oxo_game_turn(game);
  return driver;
}
