#include "pool/probe.h"

#include "base/error.h"
#include "pool/spawn.h"

#define CANCEL_CHECK_MS 20

static bool check_wanted(OxoWanted wanted, GError **error)
{
  if (g_cancellable_is_cancelled(wanted.stopping))
    return OXO_THROW(error, FAILED, "oxod is stopping");
  if (g_cancellable_is_cancelled(wanted.abandoned))
    return OXO_THROW(error, FAILED, "The caller has left the bus");
  return true;
}

/* It looks at the cancellables now and then, since GLib aborts if it has no descriptor for one. */
static bool await_answer(int fd, OxoWanted wanted, GError **error)
{
  GPollFD answer = {.fd = fd, .events = G_IO_IN};

  while (g_poll(&answer, 1, CANCEL_CHECK_MS) <= 0)
    if (!check_wanted(wanted, error))
      return false;
  return true;
}

static OxoProfile *read_profile(int fd, const OxoBot *bot, GError **error)
{
  g_auto(OxoInbox) inbox = {0};
  OxoFrame frame;

  if (!oxo_frame_receive(&inbox, fd, &frame))
    return OXO_THROW_NULL(error, FAILED, "The runner was stopped while it tried %s", bot->path);
  if (frame.type == OXO_FRAME_PROFILE)
    return oxo_message_read_profile(&frame);
  g_propagate_error(error, oxo_message_read_error(&frame));
  return NULL;
}

OxoProfile *oxo_probe_run(const OxoBot *bot, const char *rules, OxoDepth depth, OxoWanted wanted,
                          GError **error)
{
  g_autoptr(GByteArray) out = g_byte_array_new();
  g_autoptr(GSubprocess) process = NULL;
  OxoProfile *profile = NULL;
  int fd;

  if (!check_wanted(wanted, error))
    return NULL;
  process = oxo_spawn_runner(-1, &fd, error);
  if (process == NULL)
    return NULL;
  oxo_message_add_probe(out, bot, rules, depth);
  oxo_frames_flush(out, fd);
  if (await_answer(fd, wanted, error))
    profile = read_profile(fd, bot, error);
  close(fd);
  return profile;
}
