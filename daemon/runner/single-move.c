#include "runner/single-move.h"

#include "base/error.h"
#include "runner/now.h"
#include "runner/watchdog.h"

#define MAX_SAID_A_MOVE 100

typedef struct {
  GByteArray *out;
  OxoDriver *driver;
  OxoRequest request;
  unsigned n_said;
} Move;

static void on_said(const char *text, void *data)
{
  Move *move = data;

  if (move->n_said == MAX_SAID_A_MOVE)
    return;
  move->n_said++;
  oxo_frame_add_text(move->out, OXO_FRAME_SAID, text);
  oxo_frames_flush(move->out, OXO_RUNNER_FD);
}

/* Takes `cause`. A fault is a forfeit, which is an answer like any other. */
static bool answer_with_error(GByteArray *out, OxoReply reply, GError *cause, GError **error)
{
  if (cause->domain != OXO_FAULT) {
    g_propagate_error(error, cause);
    return false;
  }
  reply.reason = oxo_fault_reason(cause);
  oxo_message_add_reply(out, &reply, cause->message);
  g_error_free(cause);
  return true;
}

/* It runs on the watchdog's thread, just before that ends the runner. */
static void on_overrun(void *data)
{
  const Move *move = data;
  int64_t used = oxo_now() - move->request.asked;
  GError *fault = oxo_driver_overrun(move->driver, move->request.left, used);

  answer_with_error(move->out, (OxoReply){.used = used}, fault, NULL);
  oxo_frames_flush(move->out, OXO_RUNNER_FD);
}

/* Nobody would hold them to their limits while this one starts and thinks. */
static void stop_others(const OxoDriverCache *cache, uint64_t id, OxoMark mark)
{
  for (unsigned i = 0; i < cache->length; i++) {
    const OxoCachedDriver *entry = &cache->entries[i];
    bool is_asked = id != 0 && entry->game == id && entry->mark == mark;

    if (!is_asked)
      oxo_driver_stop(entry->driver);
  }
}

static OxoMoveResult ask_driver(Move *move, OxoReply *reply, GError **error)
{
  OxoMoveResult result;

  move->driver->observer = (OxoDriverObserver){.said = on_said, .warned = on_said, .data = move};
  oxo_watchdog_on_overrun(on_overrun, move);
  move->request.asked = oxo_now();
  result = oxo_driver_move(move->driver, &move->request, reply, error);

  /* The driver is kept, and `move` is not. */
  oxo_watchdog_on_overrun(NULL, NULL);
  move->driver->observer = (OxoDriverObserver){0};
  return result;
}

static bool answer(OxoDriverCache *cache, const OxoAskMessage *ask, OxoGame *game, GByteArray *out,
                   GError **error)
{
  Move move = {
      .out = out,
      .request = {.game = game, .seed = ask->seed, .number = ask->game, .left = ask->left}};
  GError *cause = NULL;
  OxoReply reply = {0};

  stop_others(cache, ask->game, oxo_game_turn(game));
  move.driver = oxo_driver_cache_get(cache, ask->bot, game, ask->game, false, &cause);
  if (move.driver == NULL)
    return answer_with_error(out, (OxoReply){.starting = true}, cause, error);

  if (ask_driver(&move, &reply, &cause) != OXO_MOVE_ANSWERED) {
    oxo_driver_cache_drop(cache, move.driver);
    return answer_with_error(out, (OxoReply){.used = reply.used}, cause, error);
  }
  if (oxo_game_is_over(game))
    cache->entries[0].game = 0; /* so that its death is no longer news */
  oxo_message_add_reply(out, &reply, NULL);
  return true;
}

bool oxo_single_move_serve(OxoDriverCache *cache, const OxoFrame *frame, GByteArray *out,
                           GError **error)
{
  g_auto(OxoAskMessage) ask = {0};
  g_autoptr(OxoGame) game = NULL;
  bool is_legal;

  if (!oxo_message_read_ask(frame, &ask, error))
    return false;
  game = oxo_game_new(&ask.rules);
  is_legal = oxo_game_replay(game, (const OxoMove *) (void *) ask.moves->data, ask.moves->len);
  if (!is_legal || oxo_game_is_over(game))
    return OXO_THROW(error, FAILED, "There is no move to make in that position");
  return answer(cache, &ask, game, out, error);
}
