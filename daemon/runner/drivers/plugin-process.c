#include "runner/drivers/plugin-process.h"

#include "base/call-guard.h"
#include "base/error.h"
#include "runner/drivers/loaded-bot.h"

#include <fcntl.h>

typedef struct {
  const char *path;
  GByteArray *out;
  OxoLoadedBot *loaded; /* these two from the first frame on */
  OxoGame *game;
} Process;

static bool serve_probe(Process *self, const OxoFrame *frame, GError **error)
{
  g_autoptr(OxoProfile) profile = NULL;
  OxoRules rules;
  OxoDepth depth;
  g_autoptr(OxoBot) sent = oxo_message_read_probe(frame, &rules, &depth, error);
  g_autoptr(OxoBot) bot = NULL;
  OxoBot model;

  if (sent == NULL)
    return false;
  model = *sent;
  if (self->path != NULL)
    model.path = self->path;
  bot = oxo_bot_new(&model, NULL);
  self->loaded = oxo_loaded_bot_new(bot, &rules, depth, error);
  if (self->loaded == NULL)
    return false;

  self->game = oxo_game_new(&rules);
  profile = oxo_loaded_bot_profile(self->loaded);
  oxo_message_add_profile(self->out, profile);
  return true;
}

static bool serve_new_game(Process *self, GError **error)
{
  if (!oxo_loaded_bot_new_game(self->loaded, error))
    return false;
  oxo_frame_add(self->out, OXO_FRAME_NEW_GAME, NULL, 0, NULL, 0);
  return true;
}

static bool serve_turn(Process *self, const OxoFrame *frame, GError **error)
{
  const char *comment;
  OxoTurnMessage turn;
  OxoReply reply;

  if (!oxo_message_read_turn(frame, &turn, self->game, error))
    return false;
  if (!oxo_loaded_bot_choose(self->loaded, self->game, turn.seed, turn.left, &reply, &comment,
                             error))
    return false;
  oxo_message_add_reply(self->out, &reply, comment);
  return true;
}

static bool serve_swap(Process *self, OxoFrame rest, GError **error)
{
  OxoTurnMessage turn;
  OxoSwap swap;

  if (!oxo_frame_take(&rest, &swap, sizeof swap))
    return OXO_THROW(error, FAILED, "A turn is cut short");
  if (!oxo_message_read_turn(&rest, &turn, self->game, error))
    return false;
  if (!oxo_loaded_bot_swap(self->loaded, self->game, turn.seed, turn.left, &swap, error))
    return false;
  oxo_frame_add(self->out, OXO_FRAME_SWAP, &swap, sizeof swap, NULL, 0);
  return true;
}

static bool serve_frame(Process *self, const OxoFrame *frame, GError **error)
{
  if (self->loaded == NULL)
    return serve_probe(self, frame, error);
  if (frame->type == OXO_FRAME_TURN)
    return serve_turn(self, frame, error);
  if (frame->type == OXO_FRAME_SWAP)
    return serve_swap(self, *frame, error);
  return serve_new_game(self, error);
}

int oxo_plugin_process_main(const char *path)
{
  g_autoptr(GByteArray) out = g_byte_array_new();
  Process self = {.path = path, .out = out};
  g_auto(OxoInbox) inbox = {0};
  int status = EXIT_SUCCESS;
  OxoFrame frame;

  /* The bot could have caused a game plugin's crash here, so it loses. Its last words say where. */
  oxo_call_guard_set_up(oxo_call_guard_complain, false);
  fcntl(OXO_PLUGIN_INPUT_FD, F_SETFD, FD_CLOEXEC);
  fcntl(OXO_PLUGIN_OUTPUT_FD, F_SETFD, FD_CLOEXEC);
  while (oxo_frame_receive(&inbox, OXO_PLUGIN_INPUT_FD, &frame)) {
    g_autoptr(GError) error = NULL;

    if (!serve_frame(&self, &frame, &error))
      oxo_message_add_error(out, error);
    if (!oxo_frames_flush(out, OXO_PLUGIN_OUTPUT_FD)) {
      status = EXIT_FAILURE;
      break;
    }
  }
  oxo_game_free(self.game);
  g_clear_pointer(&self.loaded, oxo_loaded_bot_free);
  return status;
}
