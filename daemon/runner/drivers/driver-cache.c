#include "runner/drivers/driver-cache.h"

#include "runner/drivers/start.h"

static OxoCachedDriver take_out(OxoDriverCache *cache, unsigned index)
{
  OxoCachedDriver entry = cache->entries[index];

  cache->length--;
  for (unsigned i = index; i < cache->length; i++)
    cache->entries[i] = cache->entries[i + 1];
  return entry;
}

static void put_first(OxoDriverCache *cache, OxoCachedDriver entry)
{
  g_assert(cache->length < OXO_MAX_DRIVERS);
  for (unsigned i = cache->length; i > 0; i--)
    cache->entries[i] = cache->entries[i - 1];
  cache->entries[0] = entry;
  cache->length++;
}

static void drop_at(OxoDriverCache *cache, unsigned index)
{
  OxoCachedDriver entry = take_out(cache, index);

  oxo_driver_free(entry.driver);
}

void oxo_driver_cache_clear(OxoDriverCache *cache)
{
  while (cache->length > 0)
    drop_at(cache, 0);
}

void oxo_driver_cache_drop(OxoDriverCache *cache, const OxoDriver *driver)
{
  for (unsigned i = 0; i < cache->length; i++) {
    if (cache->entries[i].driver == driver) {
      drop_at(cache, i);
      return;
    }
  }
  g_assert_not_reached();
}

void oxo_driver_cache_renew(OxoDriverCache *cache, const OxoBot *old, OxoBot *bot)
{
  for (unsigned i = cache->length; i-- > 0;)
    if (cache->entries[i].driver->bot == old && !oxo_driver_renew(cache->entries[i].driver, bot))
      drop_at(cache, i);
}

static bool can_play_as(const OxoDriver *driver, const OxoBot *bot, const OxoRules *rules,
                        bool careful)
{
  /* A match's bots are each one object, and a table's come anew with each request. */
  bool is_same_bot = driver->bot == bot || (!bot->in_match && oxo_bot_equal(driver->bot, bot));
  bool may_share = !careful && bot->isolation == OXO_ISOLATION_SHARED;

  return is_same_bot && oxo_rules_equal(&driver->rules, rules) &&
         (may_share || oxo_driver_has_own_process(driver));
}

/* Takes a kept driver out, and prepares it. NULL if there is none, or it turns out to have failed.
 */
static OxoDriver *reuse(OxoDriverCache *cache, const OxoBot *bot, const OxoGame *game, uint64_t id,
                        bool careful)
{
  for (unsigned i = 0; i < cache->length; i++) {
    OxoCachedDriver entry;

    if (!can_play_as(cache->entries[i].driver, bot, oxo_game_rules(game), careful))
      continue;
    entry = take_out(cache, i);
    if (oxo_driver_prepare(entry.driver, game, id == 0 || entry.game != id, NULL))
      return entry.driver;
    oxo_driver_free(entry.driver);
    break;
  }
  return NULL;
}

static OxoDriver *start(OxoBot *bot, const OxoGame *game, bool careful, GError **error)
{
  GError *cause = NULL;
  g_autoptr(OxoDriver) driver = oxo_start_driver(bot, oxo_game_rules(game), careful, &cause);

  if (driver != NULL) {
    if (oxo_driver_prepare(driver, game, true, &cause))
      return g_steal_pointer(&driver);
  }
  if (cause->domain == OXO_FAULT)
    g_prefix_error(&cause, "while starting, ");
  g_propagate_error(error, cause);
  return NULL;
}

OxoDriver *oxo_driver_cache_get(OxoDriverCache *cache, OxoBot *bot, const OxoGame *game,
                                uint64_t id, bool careful, GError **error)
{
  OxoDriver *driver = reuse(cache, bot, game, id, careful);

  if (driver == NULL) {
    if (cache->length == OXO_MAX_DRIVERS)
      drop_at(cache, OXO_MAX_DRIVERS - 1);
    driver = start(bot, game, careful, error);
    if (driver == NULL)
      return NULL;
  }
  put_first(cache, (OxoCachedDriver){.driver = driver, .game = id, .mark = oxo_game_turn(game)});
  return driver;
}
