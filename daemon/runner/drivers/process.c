/* isolation=process or sandbox, for a plugin: the near end sends it each turn's new moves, and
 * the far end, `oxod-runner plugin`, keeps a game of its own for the plugin to look at. */
#include "runner/drivers/driver.h"

#include "base/error.h"
#include "runner/drivers/loaded-bot.h"

#include <fcntl.h>

#define CLOSE_US (500 * G_TIME_SPAN_MILLISECOND)

typedef struct {
  OxoDriver driver;
  GByteArray *out;
  unsigned seen; /* moves of the game in hand that the far end has */
} ProcessDriver;

/* Sends what is in `out`, and waits for a frame of the `wanted` type. */
static bool exchange(ProcessDriver *self, OxoFrameType wanted, int64_t deadline, OxoFrame *frame,
                     GError **error)
{
  OxoChild *child = self->driver.child;
  bool sent = oxo_child_send(child, self->out->data, self->out->len, deadline, error);

  g_byte_array_set_size(self->out, 0);
  if (!sent)
    return false;
  while (!oxo_inbox_next(&child->inbox, frame))
    if (!oxo_child_receive(child, deadline, error))
      return false;
  if (frame->type == wanted)
    return true;
  *error = oxo_frame_error(frame);
  return false;
}

/* A bot that has started may not pass its fault off as the machine's, or choose its reason. */
static bool blame(GError **error, const OxoFrame *frame)
{
  if (frame->type == OXO_FRAME_ERROR) {
    (*error)->domain = OXO_FAULT;
    (*error)->code = OXO_REASON_CRASH;
  }
  return false;
}

static bool prepare(OxoDriver *driver, G_GNUC_UNUSED const OxoGame *game, bool new_game,
                    GError **error)
{
  ProcessDriver *self = (ProcessDriver *) driver;
  OxoFrame frame = {0};

  self->seen = 0;
  if (!new_game)
    return true;
  oxo_frame_add(self->out, OXO_FRAME_NEW_GAME, NULL, 0, NULL, 0);
  return exchange(self, OXO_FRAME_NEW_GAME, oxo_bot_start_deadline(driver->bot), &frame, error) ||
         blame(error, &frame);
}

static bool choose(OxoDriver *driver, const OxoRequest *request, OxoReply *reply, GError **error)
{
  ProcessDriver *self = (ProcessDriver *) driver;
  const OxoGame *game = request->game;
  const OxoTurnHead head = {request->seed, request->left, self->seen};
  g_autofree char *comment = NULL;
  OxoFrame frame = {0};

  oxo_frame_add(self->out, OXO_FRAME_TURN, &head, sizeof head, game->moves + self->seen,
                (game->n_moves - self->seen) * sizeof(OxoMove));
  self->seen = game->n_moves;
  if (!exchange(self, OXO_FRAME_REPLY, request->deadline, &frame, error))
    return blame(error, &frame);
  if (!oxo_frame_reply(&frame, reply, &comment) ||
      (reply->reason != OXO_REASON_NONE && reply->reason != OXO_REASON_RESIGNED))
    return OXO_BLAME(error, CRASH, "it wrote nonsense to its channel");
  reply->starting = false; /* only the runner may say so */
  oxo_driver_say(driver, comment);
  return true;
}

static void close_driver(OxoDriver *driver)
{
  if (driver->child != NULL)
    oxo_child_end(driver->child, driver->broken ? 0 : CLOSE_US);
  g_byte_array_unref(((ProcessDriver *) driver)->out);
}

static OxoDriver *start(OxoBot *bot, const OxoRules *rules, OxoDepth depth, GVariant **profile,
                        GError **error)
{
  static const OxoDriverClass class = {prepare, choose, close_driver};
  ProcessDriver *self = g_new0(ProcessDriver, 1);
  char name[OXO_RULES_NAME_SIZE];
  OxoFrame frame;

  oxo_driver_init(&self->driver, &class, bot, rules);
  self->out = g_byte_array_new();
  oxo_frame_add_probe(self->out, bot, oxo_rules_name(rules, name), depth);
  self->driver.child = oxo_child_spawn(bot, error);
  if (self->driver.child == NULL ||
      !exchange(self, OXO_FRAME_PROFILE, oxo_bot_start_deadline(bot), &frame, error))
    return oxo_driver_give_up(&self->driver, error);
  if (profile != NULL)
    *profile = oxo_frame_variant(&frame, OXO_PROFILE_TYPE);
  return &self->driver;
}

OxoDriver *oxo_process_driver_new(OxoBot *bot, const OxoRules *rules, GError **error)
{
  return start(bot, rules, OXO_DEPTH_OPEN, NULL, error);
}

GVariant *oxo_process_driver_probe(OxoBot *bot, const char *rules, OxoDepth depth, GError **error)
{
  g_autoptr(OxoDriver) driver = NULL;
  GVariant *profile = NULL;
  OxoRules parsed;

  if (oxo_rules_parse(rules, &parsed, error))
    driver = start(bot, &parsed, depth, &profile, error);
  if (driver != NULL)
    driver->broken = depth < OXO_DEPTH_OPEN; /* nothing is open, so nothing needs time to close */
  return profile;
}

/* The far end. */

static OxoLoadedBot *serve_probe(const OxoFrame *frame, const char *path, OxoRules *rules,
                                 GError **error)
{
  g_autofree char *name = NULL;
  OxoDepth depth;
  g_autoptr(OxoBot) bot = oxo_frame_probe(frame, &name, &depth);

  if (path != NULL)
    bot->path = path;
  return oxo_rules_parse(name, rules, error) ? oxo_loaded_bot_new(bot, rules, depth, error) : NULL;
}

static bool serve_turn(OxoLoadedBot *loaded, OxoGame *game, const OxoFrame *frame, GByteArray *out,
                       GError **error)
{
  const char *comment;
  OxoTurnHead head;
  OxoReply reply;
  OxoMove move;

  if (frame->size < sizeof head || (frame->size - sizeof head) % sizeof move != 0)
    return OXO_THROW(error, FAILED, "A turn is cut short");
  memcpy(&head, frame->data, sizeof head);
  if (head.kept == 0)
    oxo_game_reset(game);
  for (size_t at = sizeof head; at < frame->size; at += sizeof move) {
    memcpy(&move, frame->data + at, sizeof move);
    if (!oxo_game_play(game, move))
      return OXO_BLAME(error, CRASH, "it wrote over the position that it was shown");
  }
  if (!oxo_loaded_bot_choose(loaded, game, head.seed, head.left, &reply, &comment, error))
    return false;
  oxo_frame_add_reply(out, &reply, comment);
  return true;
}

int oxo_driver_serve(const char *path)
{
  g_autoptr(GByteArray) out = g_byte_array_new();
  g_autoptr(OxoLoadedBot) loaded = NULL;
  g_autoptr(OxoGame) game = NULL;
  g_auto(OxoInbox) inbox = {0};
  OxoFrame frame;
  OxoRules rules;

  fcntl(OXO_WIRE_FD, F_SETFD, FD_CLOEXEC);
  fcntl(OXO_WIRE_FD + 1, F_SETFD, FD_CLOEXEC);
  while (oxo_inbox_receive(&inbox, OXO_WIRE_FD, &frame)) {
    g_autoptr(GError) error = NULL;

    if (loaded == NULL) {
      if ((loaded = serve_probe(&frame, path, &rules, &error)) != NULL) {
        game = oxo_game_new(&rules);
        oxo_frame_add_variant(out, OXO_FRAME_PROFILE, oxo_loaded_bot_profile(loaded));
      }
    } else if (frame.type == OXO_FRAME_TURN) {
      serve_turn(loaded, game, &frame, out, &error);
    } else if (oxo_loaded_bot_new_game(loaded, &error)) {
      oxo_frame_add(out, OXO_FRAME_NEW_GAME, NULL, 0, NULL, 0);
    }
    if (error != NULL)
      oxo_frame_add_error(out, error);
    if (!oxo_frames_flush(out, OXO_WIRE_FD + 1))
      return EXIT_FAILURE;
  }
  return EXIT_SUCCESS;
}
