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

int oxo_probe_start_runner(GError **error)
{
  int runner;
  g_autoptr(GSubprocess) process = oxo_spawn_runner(-1, &runner, error);

  return process != NULL ? runner : -1;
}

OxoProfile *oxo_probe_ask(int runner, const OxoBot *bot, const char *rules, OxoDepth depth,
                          OxoWanted wanted, GError **error)
{
  g_autoptr(GByteArray) out = g_byte_array_new();

  if (!check_wanted(wanted, error))
    return NULL;
  oxo_message_add_probe(out, bot, rules, depth);
  oxo_frames_flush(out, runner);
  return await_answer(runner, wanted, error) ? read_profile(runner, bot, error) : NULL;
}

OxoProfile *oxo_probe_run(const OxoBot *bot, const char *rules, OxoDepth depth, OxoWanted wanted,
                          GError **error)
{
  int runner = check_wanted(wanted, error) ? oxo_probe_start_runner(error) : -1;
  OxoProfile *profile;

  if (runner < 0)
    return NULL;
  profile = oxo_probe_ask(runner, bot, rules, depth, wanted, error);
  close(runner);
  return profile;
}
