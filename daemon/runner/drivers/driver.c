#include "runner/drivers/driver.h"

#include "base/error.h"
#include "base/text.h"
#include "records/swap.h"
#include "rules/notation.h"
#include "runner/now.h"
#include "runner/process/sandbox.h"

#define MAX_SAID 1024
#define QUICK_US 2000

void oxo_driver_init(OxoDriver *driver, const OxoDriverClass *class, OxoBot *bot,
                     const OxoRules *rules)
{
  *driver = (OxoDriver){.class = class, .bot = oxo_bot_ref(bot), .rules = *rules};
}

void oxo_driver_free(OxoDriver *driver)
{
  driver->class->close(driver);
  oxo_bot_unref(driver->bot);
  g_free(driver);
}

void oxo_driver_kill(OxoDriver *driver)
{
  driver->broken = true;
  oxo_driver_free(driver);
}

void oxo_driver_say(OxoDriver *driver, const char *text)
{
  g_autofree char *printable = NULL;

  if (driver->observer.said == NULL || text == NULL || *text == '\0')
    return;
  printable = oxo_text_printable(text, -1, MAX_SAID);
  driver->observer.said(printable, driver->observer.data);
}

/* Marks the driver as broken, and passes `cause` on with the bot's last words. */
static void fail(OxoDriver *driver, GError *cause, GError **error)
{
  driver->broken = true;
  if (driver->child != NULL)
    oxo_last_words_append_to(oxo_child_last_words(driver->child), cause);
  g_propagate_error(error, cause);
}

void oxo_driver_give_up(OxoDriver *driver, GError *cause, const char *advice, GError **error)
{
  bool boxed = driver->bot->isolation == OXO_ISOLATION_SANDBOX;
  g_autoptr(GError) explained = NULL;

  if (g_error_matches(cause, OXO_FAULT, OXO_FAULT_TIME)) {
    g_clear_error(&cause);
    oxo_fault_set(&cause, OXO_FAULT_TIME,
                  "it was not ready within its start-time of %" G_GUINT64_FORMAT " ms",
                  driver->bot->start_time);
  }
  if (advice != NULL && cause->domain == OXO_FAULT) {
    g_autofree char *plain = cause->message;

    cause->message = g_strconcat(plain, ". ", advice, NULL);
  }
  fail(driver, cause, &explained);
  oxo_driver_free(driver);

  /* If not even an empty sandbox can be made, that is the true cause. */
  if (boxed && !g_error_matches(explained, OXO_ERROR, OXO_ERROR_UNSUPPORTED)) {
    if (!oxo_sandbox_check(error))
      return;
  }
  g_propagate_error(error, g_steal_pointer(&explained));
}

bool oxo_driver_renew(OxoDriver *driver, OxoBot *bot)
{
  if (driver->class->renew == NULL)
    return false;
  driver->class->renew(driver, bot);
  oxo_bot_unref(driver->bot);
  driver->bot = oxo_bot_ref(bot);
  return true;
}

bool oxo_driver_prepare(OxoDriver *driver, const OxoGame *game, bool new_game, GError **error)
{
  GError *cause = NULL;

  g_assert(!driver->broken);
  if (driver->child != NULL)
    oxo_child_settle(driver->child);
  if (driver->class->prepare(driver, game, new_game, &cause))
    return true;
  fail(driver, cause, error);
  return false;
}

bool oxo_driver_has_own_process(const OxoDriver *driver)
{
  return driver->child != NULL;
}

void oxo_driver_stop(OxoDriver *driver)
{
  if (driver->child == NULL)
    return;
  oxo_child_settle(driver->child);
  oxo_child_stop(driver->child);
}

int oxo_driver_lifeline(const OxoDriver *driver)
{
  return driver->child != NULL ? oxo_child_lifeline(driver->child) : -1;
}

bool oxo_driver_needs_watching(const OxoDriver *driver)
{
  return driver->child != NULL && oxo_child_needs_watching(driver->child);
}

bool oxo_driver_check_limits(OxoDriver *driver, GError **error)
{
  GError *fault = NULL;

  if (driver->child == NULL || oxo_child_check_limits(driver->child, &fault))
    return true;
  fail(driver, fault, error);
  return false;
}

GError *oxo_driver_autopsy(OxoDriver *driver)
{
  GError *error = NULL;

  g_assert(driver->child != NULL);
  fail(driver, oxo_child_autopsy(driver->child), &error);
  return error;
}

uint64_t oxo_driver_resident(const OxoDriver *driver)
{
  return driver->child != NULL ? oxo_child_resident(driver->child) : 0;
}

GError *oxo_driver_overrun(const OxoDriver *driver, int64_t left, int64_t used)
{
  const OxoTimeControl *control = &driver->bot->control;

  return g_error_new(OXO_FAULT, OXO_FAULT_TIME,
                     "it had no move after %" G_GINT64_FORMAT " ms; its limit was %" G_GINT64_FORMAT
                     " ms, with a margin of %" G_GUINT64_FORMAT,
                     used / 1000, oxo_clock_limit(control, left) / 1000, control->margin);
}

/* Says why the rules refused a move. */
static bool blame_move(OxoGame *game, OxoMove move, GError **error)
{
  unsigned cells = oxo_rules_cells(oxo_game_rules(game));
  char name[OXO_CELL_NAME_SIZE];

  if (!oxo_game_check_sound(game, error))
    return false;
  if (move == OXO_NO_MOVE)
    return OXO_BLAME(error, ILLEGAL_MOVE, "it answered with no move");
  if (move >= cells)
    return OXO_BLAME(error, ILLEGAL_MOVE, "it played cell %u, and the board's last is %u", move,
                     cells - 1);
  oxo_cell_name(oxo_game_rules(game), move, name);
  if (oxo_game_cells(game)[move] != OXO_MARK_NONE)
    return OXO_BLAME(error, ILLEGAL_MOVE, "it played %s, which is taken", name);
  if (oxo_game_is_foul(game, move))
    return OXO_BLAME(error, FOUL, "it played %s, which is a foul", name);
  if (oxo_rules_use_plugin(oxo_game_rules(game)))
    return OXO_BLAME(error, ILLEGAL_MOVE, "it played %s, which is not among the legal moves", name);
  return OXO_BLAME(error, ILLEGAL_MOVE, "it played %s, which has nothing under it", name);
}

typedef struct {
  OxoChild *opponent;
  GError *fault; /* the opponent's, once it is found */
} Watch;

/* An OxoWaitFunc. */
static bool check_opponent(void *data, GError **error)
{
  Watch *watch = data;

  oxo_child_stop(watch->opponent);
  g_clear_error(&watch->fault);
  if (oxo_child_has_ended(watch->opponent))
    watch->fault = oxo_child_autopsy(watch->opponent);
  else
    oxo_child_check_limits(watch->opponent, &watch->fault);

  if (watch->fault != NULL)
    return OXO_THROW(error, FAILED, "its opponent has forfeited");
  return true;
}

/* A bot that computed out of turn would eat its opponent's time, on their one core. Stopping it
 * takes two signals, so for a mover that has been quick that is put off until the wait turns out
 * long. */
static bool ask_alone(OxoDriver *driver, OxoAskFunc func, const OxoRequest *request,
                      int64_t deadline, OxoReply *reply, GError **opponent_fault, GError **error)
{
  Watch watch = {.opponent = request->opponent->child};
  bool answered;

  if (!driver->quick)
    oxo_child_stop(watch.opponent);
  if (driver->child != NULL)
    oxo_child_while_waiting(driver->child, check_opponent, &watch);
  answered = func(driver, request, deadline, reply, error);
  if (driver->child != NULL)
    oxo_child_while_waiting(driver->child, NULL, NULL);

  /* A move that has been made stands. What was wrong with the opponent shows at its own turn. */
  if (answered)
    g_clear_error(&watch.fault);
  *opponent_fault = watch.fault;
  return answered;
}

/* Plays the move, unless the bot has resigned. */
static bool judge_move(const OxoDriver *driver, OxoRequest *request, OxoReply *reply,
                       GError **error)
{
  if (reply->reason == OXO_REASON_RESIGNED)
    return true;
  if (!oxo_game_play(request->game, reply->move))
    return blame_move(request->game, reply->move, error);
  if (reply->evaluated)
    oxo_reply_tidy(reply, &driver->rules);
  /* The time that a game plugin takes over it is on nobody's clock. */
  if (oxo_rules_use_plugin(&driver->rules))
    request->asked = oxo_now();
  return true;
}

/* An engine must come to rest before it is sent more, and before it is stopped. That is on nobody's
 * clock. It is put off for as long as can be, since by then there is mostly nothing to wait for. */
static inline void settle(const OxoDriver *driver, OxoRequest *request)
{
  if (driver->child != NULL && oxo_child_settle(driver->child))
    request->asked = oxo_now();
}

/* One turn on the bot's clock. It fails if the answer is late, and does not look at what it is. */
static inline OxoMoveResult ask(OxoDriver *driver, OxoAskFunc func, OxoRequest *request,
                                OxoReply *reply, GError **error)
{
  int64_t allowance = oxo_clock_allowance(&driver->bot->control, request->left);
  int64_t start, deadline;
  GError *cause = NULL, *opponent_fault = NULL;
  bool answered;

  settle(driver, request);
  if (request->opponent != NULL && !driver->quick)
    settle(request->opponent, request);
  start = request->asked + driver->head_start;
  deadline = allowance != 0 ? start + allowance : 0;

  if (request->opponent != NULL && request->opponent->child != NULL)
    answered = ask_alone(driver, func, request, deadline, reply, &opponent_fault, &cause);
  else
    answered = func(driver, request, deadline, reply, &cause);
  request->asked = oxo_now();
  reply->used = MAX(request->asked - start, 0);
  driver->quick = reply->used < QUICK_US && driver->head_start == 0;
  driver->head_start = 0;

  if (opponent_fault != NULL) {
    fail(driver, cause, NULL);
    fail(request->opponent, opponent_fault, error);
    return OXO_MOVE_OPPONENT_FAILED;
  }
  if (answered) {
    if (driver->bot->kind == OXO_PLAYER_ENGINE)
      oxo_child_expect_settling(driver->child);
    if (request->opponent == NULL) /* its next command may come at any time, and on its clock */
      settle(driver, request);
    if (allowance == 0 || reply->used <= allowance)
      return OXO_MOVE_ANSWERED;
    cause = oxo_driver_overrun(driver, request->left, reply->used);
  } else if (g_error_matches(cause, OXO_FAULT, OXO_FAULT_TIME)) {
    g_error_free(cause);
    cause = oxo_driver_overrun(driver, request->left, reply->used);
  }
  fail(driver, cause, error);
  return OXO_MOVE_FAILED;
}

OxoMoveResult oxo_driver_move(OxoDriver *driver, OxoRequest *request, OxoReply *reply,
                              GError **error)
{
  OxoMoveResult result = ask(driver, driver->class->choose, request, reply, error);
  GError *fault = NULL;

  if (result != OXO_MOVE_ANSWERED || judge_move(driver, request, reply, &fault))
    return result;
  fail(driver, fault, error);
  return OXO_MOVE_FAILED;
}

OxoSwapCall oxo_swap_call_for(unsigned n_stones)
{
  OxoSwapCall call;

  memset(&call, 0, sizeof call); /* its padding too, since it may be sent */
  call.swap.size = sizeof call.swap;
  call.swap.n_stones = n_stones;
  for (size_t i = 0; i < G_N_ELEMENTS(call.swap.stones); i++)
    call.swap.stones[i] = OXO_NO_MOVE;
  return call;
}

bool oxo_swap_call_is_answered(const OxoSwapCall *call)
{
  return call->swap.choice != OXO_CHOICE_NONE || call->swap.stones[0] != OXO_NO_MOVE;
}

static bool set_stones(OxoGame *game, const OxoMove *stones, unsigned n_stones, GError **error)
{
  for (unsigned n_set = 0; n_set < n_stones; n_set++) {
    if (oxo_game_play(game, stones[n_set]))
      continue;
    blame_move(game, stones[n_set], error);
    while (n_set-- > 0)
      oxo_game_undo(game);
    return false;
  }
  return true;
}

/* `n_stones` is as it was asked, since the bot may have written over that. */
static bool judge_swap(const OxoDriver *driver, OxoRequest *request, const OxoSwap *swap,
                       unsigned n_stones, OxoReply *reply, GError **error)
{
  if (oxo_game_n_moves(request->game) == 0)
    return set_stones(request->game, swap->stones, n_stones, error);
  if (swap->choice == OXO_CHOICE_TAKE_X)
    return true;
  if (swap->choice == OXO_CHOICE_ADD_TWO && n_stones == OXO_SWAP_ADDED_STONES)
    return set_stones(request->game, swap->stones, n_stones, error);
  if (swap->choice != OXO_CHOICE_TAKE_O)
    return OXO_BLAME(error, ILLEGAL_MOVE, "it had to take X or O%s, and did not",
                     n_stones > 0 ? " or to add two stones" : "");
  reply->move = swap->stones[0];
  return judge_move(driver, request, reply, error);
}

OxoMoveResult oxo_driver_swap(OxoDriver *driver, OxoRequest *request, OxoSwapCall *call,
                              OxoReply *reply, GError **error)
{
  unsigned n_stones = call->swap.n_stones;
  GError *fault = NULL;
  OxoMoveResult result;

  memset(reply, 0, OXO_REPLY_HEAD_SIZE);
  if (driver->class->swap == NULL)
    return OXO_MOVE_ANSWERED;
  request->swap = call;
  result = ask(driver, driver->class->swap, request, reply, error);
  request->swap = NULL;

  if (result != OXO_MOVE_ANSWERED || !oxo_swap_call_is_answered(call) ||
      judge_swap(driver, request, &call->swap, n_stones, reply, &fault))
    return result;
  fail(driver, fault, error);
  return OXO_MOVE_FAILED;
}
