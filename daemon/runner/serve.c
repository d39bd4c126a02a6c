#include "runner/serve.h"

#include "base/error.h"
#include "runner/process/blame.h"
#include "runner/referee.h"
#include "runner/watchdog.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#define MAX_SAID_A_MOVE 100
#define IDLE_CHECK_MS 20

typedef struct {
  OxoDriverCache cache;
  OxoReferee *referee;
  GByteArray *out;

  /* The one move that is being asked for. */
  OxoDriver *driver;
  OxoRequest request;
  unsigned n_said;
} Server;

static void on_said(const char *text, void *data)
{
  Server *server = data;

  if (server->n_said++ >= MAX_SAID_A_MOVE)
    return;
  oxo_frame_add(server->out, OXO_FRAME_SAID, text, strlen(text), NULL, 0);
  oxo_frames_flush(server->out, OXO_WIRE_FD);
}

static void add_forfeit(Server *server, const GError *fault, int64_t used)
{
  const OxoReply reply = {
      .used = used, .reason = (uint32_t) fault->code, .starting = server->driver == NULL};

  oxo_frame_add_reply(server->out, &reply, fault->message);
}

static void on_overrun(void *data)
{
  Server *server = data;
  int64_t used = oxo_now() - server->request.asked;
  g_autoptr(GError) fault = oxo_driver_overrun(server->driver, server->request.left, used);

  add_forfeit(server, fault, used);
  oxo_frames_flush(server->out, OXO_WIRE_FD);
}

/* Nobody would hold them to their limits while this one starts and thinks. */
static void stop_others(Server *server, uint64_t id)
{
  for (unsigned i = 0; i < server->cache.n_drivers; i++) {
    const OxoDriver *driver = server->cache.drivers[i];
    bool is_asked =
        id != 0 && driver->game == id && driver->mark == oxo_game_turn(server->request.game);

    if (driver->child != NULL && !is_asked)
      oxo_child_stop(driver->child);
  }
}

static bool ask_driver(Server *server, OxoBot *bot, uint64_t id, GError **error)
{
  g_autoptr(GError) fault = NULL;
  OxoReply reply = {0};

  stop_others(server, id);
  server->driver =
      oxo_driver_cache_ready(&server->cache, bot, server->request.game, id, false, &fault);
  if (server->driver != NULL) {
    server->driver->said = server->driver->warned = on_said;
    server->driver->listener = server;
    server->n_said = 0;
    server->request.asked = oxo_now();
    oxo_watchdog_on_overrun(on_overrun, server);
    if (!oxo_driver_move(server->driver, &server->request, &reply, &fault))
      oxo_driver_cache_drop(&server->cache, server->driver);
    else if (oxo_outcome_is_final(&server->request.game->outcome))
      server->driver->game = 0;
  }

  if (fault == NULL)
    oxo_frame_add_reply(server->out, &reply, NULL);
  else if (fault->domain == OXO_FAULT)
    add_forfeit(server, fault, reply.used);
  else
    g_propagate_error(error, g_steal_pointer(&fault));
  return *error == NULL;
}

static bool serve_ask(Server *server, const OxoFrame *frame, GError **error)
{
  g_autoptr(GVariant) ask = oxo_frame_variant(frame, OXO_ASK_TYPE);
  g_autoptr(GVariant) packed = NULL;
  g_autoptr(GVariant) history = NULL;
  g_autoptr(OxoGame) game = NULL;
  g_autoptr(OxoBot) bot = NULL;
  const OxoMove *moves;
  const char *name;
  OxoRules rules;
  size_t n_moves;
  uint64_t id;

  g_variant_get(ask, "(@" OXO_BOT_TYPE "&st@aqtx)", &packed, &name, &id, &history,
                &server->request.seed, &server->request.left);
  if (!oxo_rules_parse(name, &rules, error))
    return false;
  moves = g_variant_get_fixed_array(history, &n_moves, sizeof *moves);
  server->request.game = game = oxo_game_new(&rules);
  if (!oxo_game_replay(game, moves, (unsigned) n_moves) || oxo_game_turn(game) == OXO_MARK_NONE)
    return OXO_THROW(error, FAILED, "There is no move to make in that position");
  bot = oxo_bot_unpack(packed);
  return ask_driver(server, bot, id, error);
}

static bool serve_probe(Server *server, const OxoFrame *frame, GError **error)
{
  g_autofree char *rules = NULL;
  OxoDepth depth;
  g_autoptr(OxoBot) bot = oxo_frame_probe(frame, &rules, &depth);
  g_autoptr(GVariant) profile = oxo_driver_probe(bot, rules, depth, error);

  if (profile != NULL)
    oxo_frame_add_variant(server->out, OXO_FRAME_PROFILE, profile);
  return profile != NULL;
}

static bool serve_frame(Server *server, const OxoFrame *frame, GError **error)
{
  if (frame->type == OXO_FRAME_ASK)
    return serve_ask(server, frame, error);
  if (frame->type == OXO_FRAME_PROBE)
    return serve_probe(server, frame, error);
  if (frame->type == OXO_FRAME_ROSTER && server->referee == NULL)
    return (server->referee = oxo_referee_new(&server->cache, frame, error)) != NULL;
  if (frame->type == OXO_FRAME_JOB && server->referee != NULL)
    return oxo_referee_run(server->referee, frame, error);
  return OXO_THROW(error, FAILED, "The runner cannot read what the daemon sent: restart oxod");
}

/* Ends a bot that has failed between its turns, and tells the daemon if it was in a game. */
static void drop_driver(Server *server, OxoDriver *driver, GError *fault)
{
  if (driver->game != 0) {
    oxo_child_add_tail(driver->child, fault);
    oxo_frame_add_variant(
        server->out, OXO_FRAME_DIED,
        g_variant_new(OXO_DIED_TYPE, driver->game, driver->mark, fault->code, fault->message));
    oxo_frames_flush(server->out, OXO_WIRE_FD);
  }
  driver->broken = true;
  oxo_driver_cache_drop(&server->cache, driver);
}

static void check_driver(Server *server, OxoDriver *driver, bool hung_up, bool limits_are_due)
{
  g_autoptr(GError) fault = NULL;

  if (hung_up)
    fault = oxo_child_autopsy(driver->child);
  else if (limits_are_due && driver->child != NULL && oxo_child_needs_watching(driver->child))
    oxo_child_check_limits(driver->child, &fault);
  if (fault != NULL)
    drop_driver(server, driver, fault);
}

/* Waits for the daemon. Meanwhile a bot may go on thinking, and so die or outgrow its limits. */
static void idle(Server *server)
{
  struct pollfd fds[1 + OXO_MAX_DRIVERS] = {{OXO_WIRE_FD, POLLIN, 0}};

  do {
    unsigned n_drivers = server->cache.n_drivers;
    int timeout = -1;
    bool timed_out;

    for (unsigned i = 0; i < n_drivers; i++) {
      const OxoDriver *driver = server->cache.drivers[i];

      fds[1 + i] = (struct pollfd){
          driver->child != NULL && driver->game != 0 ? driver->child->output : -1, 0, 0};
      if (driver->child != NULL && oxo_child_needs_watching(driver->child))
        timeout = IDLE_CHECK_MS;
    }
    timed_out = poll(fds, 1 + n_drivers, timeout) == 0;
    for (unsigned i = n_drivers; i-- > 0;)
      check_driver(server, server->cache.drivers[i], fds[1 + i].revents != 0, timed_out);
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

int oxo_serve(void)
{
  g_autoptr(GByteArray) out = g_byte_array_new();
  g_auto(OxoInbox) inbox = {0};
  Server server = {.out = out};
  OxoFrame frame;

  if (fcntl(OXO_WIRE_FD, F_SETFD, FD_CLOEXEC) != 0) {
    g_printerr("oxod-runner is started by oxod, not by hand\n");
    return 2;
  }
  setsid(); /* so that the daemon can find what is left if this process is killed */
  silence();
  oxo_blame_slowly();
  oxo_watchdog_start(OXO_WIRE_FD);

  do {
    while (oxo_inbox_next(&inbox, &frame)) {
      g_autoptr(GError) error = NULL;

      oxo_watchdog_set_busy(true);
      if (!serve_frame(&server, &frame, &error))
        oxo_frame_add_error(out, error);
      oxo_watchdog_set_busy(false);
      oxo_frames_flush(out, OXO_WIRE_FD);
    }
    idle(&server);
  } while (oxo_inbox_fill(&inbox, OXO_WIRE_FD) > 0);

  oxo_driver_cache_clear(&server.cache);
  g_clear_pointer(&server.referee, oxo_referee_free);
  return EXIT_SUCCESS;
}
