#include "runner/drivers/shared.h"

#include "runner/drivers/loaded-bot.h"
#include "runner/now.h"
#include "runner/watchdog.h"

#define CLOSE_US (500 * G_TIME_SPAN_MILLISECOND)

typedef struct {
  OxoDriver driver;
  OxoLoadedBot *loaded;
} SharedDriver;

static bool prepare(OxoDriver *driver, G_GNUC_UNUSED const OxoGame *game, bool new_game,
                    GError **error)
{
  OxoLoadedBot *loaded = ((SharedDriver *) driver)->loaded;
  bool ready;

  if (!new_game || !oxo_loaded_bot_wants_new_game(loaded))
    return true;
  oxo_watchdog_arm(oxo_bot_start_deadline(driver->bot), false);
  ready = oxo_loaded_bot_new_game(loaded, error);
  oxo_watchdog_disarm();
  return ready;
}

/* The quickest bots take less time than the calls around them, so those are inlined. */
__attribute__((flatten)) static bool choose(OxoDriver *driver, const OxoRequest *request,
                                            int64_t deadline, OxoReply *reply, GError **error)
{
  const char *comment = NULL;
  bool answered;

  oxo_watchdog_arm(deadline, true);
  answered = oxo_loaded_bot_choose(((SharedDriver *) driver)->loaded, request->game, request->seed,
                                   request->left, reply, &comment, error);
  oxo_watchdog_disarm();
  if (comment != NULL)
    oxo_driver_say(driver, comment);
  return answered;
}

static bool swap(OxoDriver *driver, const OxoRequest *request, int64_t deadline,
                 G_GNUC_UNUSED OxoReply *reply, GError **error)
{
  bool answered;

  oxo_watchdog_arm(deadline, true);
  answered = oxo_loaded_bot_swap(((SharedDriver *) driver)->loaded, request->game, request->seed,
                                 request->left, &request->swap->swap, error);
  oxo_watchdog_disarm();
  return answered;
}

static void close_driver(OxoDriver *driver)
{
  oxo_watchdog_arm(oxo_now() + CLOSE_US, false);
  g_clear_pointer(&((SharedDriver *) driver)->loaded, oxo_loaded_bot_free);
  oxo_watchdog_disarm();
}

OxoDriver *oxo_shared_driver_new(OxoBot *bot, const OxoRules *rules, GError **error)
{
  static const OxoDriverClass class = {
      .prepare = prepare, .choose = choose, .swap = swap, .close = close_driver};
  SharedDriver *self = g_new0(SharedDriver, 1);
  GError *cause = NULL;

  oxo_driver_init(&self->driver, &class, bot, rules);
  oxo_watchdog_arm(oxo_bot_start_deadline(bot), false);
  self->loaded = oxo_loaded_bot_new(bot, rules, OXO_DEPTH_OPEN, &cause);
  oxo_watchdog_disarm();
  if (self->loaded == NULL) {
    oxo_driver_give_up(&self->driver, cause, NULL, error);
    return NULL;
  }
  return &self->driver;
}
