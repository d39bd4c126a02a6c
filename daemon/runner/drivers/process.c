#include "runner/drivers/process.h"

#include "rules/notation.h"
#include "runner/now.h"

#define CLOSE_US (500 * G_TIME_SPAN_MILLISECOND)

typedef struct {
  OxoDriver driver;
  GByteArray *out;
  unsigned seen; /* moves of the game in hand that the far end has */
} ProcessDriver;

/* Sends what is in `out`, and waits for the next frame. */
static bool exchange(ProcessDriver *self, int64_t deadline, OxoFrame *frame, GError **error)
{
  OxoChild *child = self->driver.child;
  bool sent = oxo_child_send(child, self->out->data, self->out->len, deadline, error);

  g_byte_array_set_size(self->out, 0);
  if (!sent)
    return false;
  while (!oxo_frame_next(oxo_child_inbox(child), frame))
    if (!oxo_child_receive(child, deadline, error))
      return false;
  return true;
}

/* For a bot that has started, any other frame is a crash. It may not pass its fault off as the
 * machine's, or choose the reason that it loses for. */
static bool check_frame(const OxoFrame *frame, OxoFrameType wanted, GError **error)
{
  g_autoptr(GError) claimed = NULL;

  if (frame->type == wanted)
    return true;
  claimed = oxo_message_read_error(frame);
  g_set_error_literal(error, OXO_FAULT, OXO_FAULT_CRASH, claimed->message);
  return false;
}

static bool prepare(OxoDriver *driver, G_GNUC_UNUSED const OxoGame *game, bool new_game,
                    GError **error)
{
  ProcessDriver *self = (ProcessDriver *) driver;
  OxoFrame frame;

  self->seen = 0;
  if (!new_game)
    return true;
  oxo_frame_add(self->out, OXO_FRAME_NEW_GAME, NULL, 0, NULL, 0);
  if (!exchange(self, oxo_bot_start_deadline(driver->bot), &frame, error))
    return false;
  return check_frame(&frame, OXO_FRAME_NEW_GAME, error);
}

static bool choose(OxoDriver *driver, const OxoRequest *request, int64_t deadline, OxoReply *reply,
                   GError **error)
{
  ProcessDriver *self = (ProcessDriver *) driver;
  const OxoTurnMessage turn = {.seed = request->seed, .left = request->left, .seen = self->seen};
  g_autofree char *comment = NULL;
  OxoFrame frame;

  oxo_message_add_turn(self->out, &turn, request->game);
  self->seen = oxo_game_n_moves(request->game);
  if (!exchange(self, deadline, &frame, error))
    return false;
  if (!check_frame(&frame, OXO_FRAME_REPLY, error))
    return false;

  /* Only the runner may say that a bot has forfeited, or did not start. */
  if (!oxo_message_read_reply(&frame, reply, &comment) ||
      oxo_reason_is_forfeit((OxoReason) reply->reason))
    return OXO_BLAME(error, CRASH, "it wrote nonsense to its channel");
  reply->starting = false;
  oxo_driver_say(driver, comment);
  return true;
}

static bool swap(OxoDriver *driver, const OxoRequest *request, int64_t deadline,
                 G_GNUC_UNUSED OxoReply *reply, GError **error)
{
  ProcessDriver *self = (ProcessDriver *) driver;
  const OxoTurnMessage turn = {.seed = request->seed, .left = request->left};
  OxoSwap *answer = &request->swap->swap;
  OxoFrame frame;

  oxo_message_add_swap(self->out, answer, &turn, request->game);
  self->seen = 0;
  if (!exchange(self, deadline, &frame, error))
    return false;
  if (!check_frame(&frame, OXO_FRAME_SWAP, error))
    return false;
  if (!oxo_frame_take(&frame, answer, sizeof *answer))
    return OXO_BLAME(error, CRASH, "it wrote nonsense to its channel");
  return true;
}

static void close_driver(OxoDriver *driver)
{
  if (driver->child != NULL)
    oxo_child_end(driver->child, driver->broken ? 0 : CLOSE_US);
  g_byte_array_unref(((ProcessDriver *) driver)->out);
}

static OxoProfile *spawn_and_probe(ProcessDriver *self, OxoDepth depth, GError **error)
{
  OxoDriver *driver = &self->driver;
  char rules[OXO_RULES_NAME_SIZE];
  OxoFrame frame;

  driver->child = oxo_child_spawn(driver->bot, error);
  if (driver->child == NULL)
    return NULL;
  oxo_message_add_probe(self->out, driver->bot, oxo_rules_name(&driver->rules, rules), depth);
  if (!exchange(self, oxo_bot_start_deadline(driver->bot), &frame, error))
    return NULL;
  if (frame.type != OXO_FRAME_PROFILE) {
    g_propagate_error(error, oxo_message_read_error(&frame));
    return NULL;
  }
  return oxo_message_read_profile(&frame);
}

static OxoDriver *start(OxoBot *bot, const OxoRules *rules, OxoDepth depth, OxoProfile **profile,
                        GError **error)
{
  static const OxoDriverClass class = {
      .prepare = prepare, .choose = choose, .swap = swap, .close = close_driver};
  ProcessDriver *self = g_new0(ProcessDriver, 1);
  GError *cause = NULL;

  oxo_driver_init(&self->driver, &class, bot, rules);
  self->out = g_byte_array_new();
  *profile = spawn_and_probe(self, depth, &cause);
  if (*profile == NULL) {
    oxo_driver_give_up(&self->driver, cause, NULL, error);
    return NULL;
  }
  return &self->driver;
}

OxoDriver *oxo_process_driver_new(OxoBot *bot, const OxoRules *rules, GError **error)
{
  g_autoptr(OxoProfile) profile = NULL;

  return start(bot, rules, OXO_DEPTH_OPEN, &profile, error);
}

OxoProfile *oxo_process_driver_probe(OxoBot *bot, const OxoRules *rules, OxoDepth depth,
                                     GError **error)
{
  OxoProfile *profile;
  OxoDriver *driver = start(bot, rules, depth, &profile, error);

  if (driver == NULL)
    return NULL;
  if (depth == OXO_DEPTH_OPEN)
    oxo_driver_free(driver);
  else
    oxo_driver_kill(driver); /* nothing is open, so nothing needs time to close */
  return profile;
}
