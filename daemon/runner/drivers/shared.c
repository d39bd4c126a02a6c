/* isolation=shared: the bot is a function call away, and only the watchdog can stop it. */
#include "runner/drivers/driver.h"

#include "runner/drivers/loaded-bot.h"
#include "runner/watchdog.h"

#define CLOSE_US (500 * G_TIME_SPAN_MILLISECOND)

typedef struct {
  OxoSeat seat;
  OxoLoaded *loaded;
} SharedSeat;

static bool prepare(OxoSeat *seat, G_GNUC_UNUSED const OxoGame *game, bool new_game, GError **error)
{
  bool ready;

  if (!new_game)
    return true;
  oxo_watchdog_arm(oxo_bot_start_deadline(seat->bot), false);
  ready = oxo_loaded_new_game(((SharedSeat *) seat)->loaded, error);
  oxo_watchdog_disarm();
  return ready;
}

static bool choose(OxoSeat *seat, const OxoRequest *request, OxoReply *reply, GError **error)
{
  const char *comment = NULL;
  bool answered;

  oxo_watchdog_arm(request->deadline, true);
  answered = oxo_loaded_choose(((SharedSeat *) seat)->loaded, request->game, request->seed,
                               request->left, reply, &comment, error);
  oxo_watchdog_disarm();
  if (comment != NULL)
    oxo_seat_say(seat, comment);
  return answered;
}

static void close_seat(OxoSeat *seat)
{
  oxo_watchdog_arm(oxo_now() + CLOSE_US, false);
  g_clear_pointer(&((SharedSeat *) seat)->loaded, oxo_loaded_free);
  oxo_watchdog_disarm();
}

OxoSeat *oxo_shared_seat_new(OxoBot *bot, const OxoRules *rules, GError **error)
{
  static const OxoSeatClass class = {prepare, choose, close_seat};
  SharedSeat *self = g_new0(SharedSeat, 1);

  oxo_seat_init(&self->seat, &class, bot, rules);
  oxo_watchdog_arm(oxo_bot_start_deadline(bot), false);
  self->loaded = oxo_loaded_new(bot, rules, OXO_DEPTH_OPEN, error);
  oxo_watchdog_disarm();
  return self->loaded != NULL ? &self->seat : oxo_seat_give_up(&self->seat, error);
}
