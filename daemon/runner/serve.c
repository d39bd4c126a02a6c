#include "runner/serve.h"

#include "base/call-guard.h"
#include "base/error.h"
#include "runner/drivers/start.h"
#include "runner/process/blame.h"
#include "runner/referee.h"
#include "runner/single-move.h"
#include "runner/watchdog.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#define IDLE_CHECK_MS 20
#define EXIT_USAGE 2

typedef struct {
  OxoDriverCache cache;
  OxoWindow *window;
  OxoReferee *referee; /* once a roster has come */
  GByteArray *out;
} Server;

static bool serve_probe(Server *server, const OxoFrame *frame, GError **error)
{
  g_autoptr(OxoProfile) profile = NULL;
  OxoRules rules;
  OxoDepth depth;
  g_autoptr(OxoBot) bot = oxo_message_read_probe(frame, &rules, &depth, error);

  if (bot == NULL)
    return false;
  profile = oxo_start_probe(bot, &rules, depth, error);
  if (profile == NULL)
    return false;
  oxo_message_add_profile(server->out, profile);
  return true;
}

static bool serve_frame(Server *server, const OxoFrame *frame, GError **error)
{
  if (frame->type == OXO_FRAME_ASK)
    return oxo_single_move_serve(&server->cache, frame, server->out, error);
  if (frame->type == OXO_FRAME_PROBE)
    return serve_probe(server, frame, error);
  if (frame->type == OXO_FRAME_ROSTER && server->referee == NULL) {
    server->referee = oxo_referee_new(&server->cache, server->window, frame, error);
    return server->referee != NULL;
  }
  if (frame->type == OXO_FRAME_ROSTER)
    return oxo_referee_renew_bots(server->referee, frame, error);
  if (frame->type == OXO_FRAME_JOB && server->referee != NULL)
    return oxo_referee_run(server->referee, frame, error);
  return OXO_THROW(error, FAILED, "The runner cannot read what the daemon sent: restart oxod");
}

static void serve_inbox(Server *server, OxoInbox *inbox)
{
  OxoFrame frame;

  while (oxo_frame_next(inbox, &frame)) {
    g_autoptr(GError) error = NULL;

    oxo_watchdog_set_busy(true);
    if (!serve_frame(server, &frame, &error))
      oxo_message_add_error(server->out, error);
    oxo_watchdog_set_busy(false);
    oxo_frames_flush(server->out, OXO_RUNNER_FD);
  }
}

/* Ends a bot that has failed between its turns, and tells the daemon if it was in a game. */
static void check_idle_bot(Server *server, OxoCachedDriver entry, bool hung_up, bool limits_are_due)
{
  g_autoptr(GError) fault = NULL;

  if (hung_up)
    fault = oxo_driver_autopsy(entry.driver);
  else if (limits_are_due && oxo_driver_needs_watching(entry.driver))
    oxo_driver_check_limits(entry.driver, &fault);
  if (fault == NULL)
    return;

  if (entry.game != 0) {
    /* It has played, so it did start: however its end looks, that was its own doing. */
    const OxoDeath death = {.game = entry.game,
                            .mark = entry.mark,
                            .reason = fault->domain == OXO_FAULT ? oxo_fault_reason(fault)
                                                                 : OXO_REASON_CRASH};

    oxo_message_add_death(server->out, &death, fault->message);
    oxo_frames_flush(server->out, OXO_RUNNER_FD);
  }
  oxo_driver_cache_drop(&server->cache, entry.driver);
}

/* Waits for the daemon. Meanwhile a bot may go on thinking, and so die or outgrow its limits. */
static void idle(Server *server)
{
  struct pollfd fds[1 + OXO_MAX_DRIVERS] = {{.fd = OXO_RUNNER_FD, .events = POLLIN}};
  struct pollfd *lifelines = fds + 1;

  do {
    unsigned n_drivers = server->cache.length;
    int timeout = -1, n_ready;

    for (unsigned i = 0; i < n_drivers; i++) {
      const OxoCachedDriver *entry = &server->cache.entries[i];

      lifelines[i] =
          (struct pollfd){.fd = entry->game != 0 ? oxo_driver_lifeline(entry->driver) : -1};
      if (oxo_driver_needs_watching(entry->driver))
        timeout = IDLE_CHECK_MS;
    }
    n_ready = poll(fds, 1 + n_drivers, timeout);

    /* From the end, since dropping one moves those after it. */
    for (unsigned i = n_drivers; i-- > 0;)
      check_idle_bot(server, server->cache.entries[i], lifelines[i].revents != 0, n_ready == 0);
  } while (fds[0].revents == 0);
}

/* What shared bots print must not fill the journal. */
static void silence(void)
{
  int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);

  if (nowhere < 0)
    return;
  dup2(nowhere, STDOUT_FILENO);
  dup2(nowhere, STDERR_FILENO);
  close(nowhere);
}

/* A game plugin's crash or hang is no bot's fault, and the daemon must not take it for one. */
static void blame_game(G_GNUC_UNUSED const OxoSuspect *suspect, const char *charge)
{
  oxo_message_send_bad_game(OXO_RUNNER_FD, charge);
}

int oxo_serve(void)
{
  g_autoptr(GByteArray) out = g_byte_array_new();
  g_auto(OxoInbox) inbox = {0};
  Server server = {.out = out};

  if (fcntl(OXO_RUNNER_FD, F_SETFD, FD_CLOEXEC) != 0) {
    g_printerr("oxod-runner is started by oxod, not by hand\n");
    return EXIT_USAGE;
  }
  server.window = oxo_window_inherit();
  setsid(); /* so that the daemon can find what is left if this process is killed */
  silence();
  oxo_blame_slowly();
  oxo_call_guard_set_up(blame_game, true);
  oxo_watchdog_start(OXO_RUNNER_FD);

  for (;;) {
    idle(&server);
    if (oxo_inbox_fill(&inbox, OXO_RUNNER_FD) <= 0)
      break;
    serve_inbox(&server, &inbox);
  }

  oxo_driver_cache_clear(&server.cache);
  g_clear_pointer(&server.referee, oxo_referee_free);
  oxo_window_free(server.window);
  return EXIT_SUCCESS;
}
