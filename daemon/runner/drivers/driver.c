#include "runner/drivers/driver.h"

#include "base/error.h"
#include "base/text.h"
#include "rules/notation.h"
#include "runner/process/launch.h"
#include "runner/process/sandbox.h"

#define MAX_SAID 1024
#define QUICK_US 2000

void oxo_seat_init(OxoSeat *seat, const OxoSeatClass *class, OxoBot *bot, const OxoRules *rules)
{
  *seat = (OxoSeat){.class = class, .bot = oxo_bot_ref(bot), .rules = *rules};
}

void oxo_seat_say(OxoSeat *seat, const char *text)
{
  g_autofree char *printable = NULL;

  if (seat->said == NULL || text == NULL || *text == '\0')
    return;
  printable = oxo_text_printable(text, -1, MAX_SAID);
  seat->said(printable, seat->listener);
}

static bool fail(OxoSeat *seat, GError **error)
{
  seat->broken = true;
  if (seat->child != NULL)
    oxo_child_add_tail(seat->child, *error);
  return false;
}

OxoSeat *oxo_seat_give_up(OxoSeat *seat, GError **error)
{
  bool boxed = seat->bot->isolation == OXO_ISOLATION_SANDBOX;
  g_autoptr(GError) no_sandbox = NULL;

  if (g_error_matches(*error, OXO_FAULT, OXO_REASON_TIME)) {
    g_clear_error(error);
    oxo_fault_set(error, OXO_REASON_TIME,
                  "it was not ready within its start-time of %" G_GUINT64_FORMAT " ms",
                  seat->bot->start_time);
  }
  if (seat->advice != NULL && (*error)->domain == OXO_FAULT) {
    g_autofree char *plain = (*error)->message;

    (*error)->message = g_strconcat(plain, ". ", seat->advice, NULL);
  }
  fail(seat, error);
  oxo_seat_free(seat);

  if (boxed && !g_error_matches(*error, OXO_ERROR, OXO_ERROR_UNSUPPORTED) &&
      !oxo_sandbox_check(&no_sandbox)) {
    g_clear_error(error);
    g_propagate_error(error, g_steal_pointer(&no_sandbox));
  }
  return NULL;
}

/* Gives the true cause if a plugin did not load because its file has gone. The daemon has seen the
 * file, so that is not the plugin's fault. */
static void explain_missing_copy(const OxoBot *bot, GError **error)
{
  if (g_file_test(bot->path, G_FILE_TEST_EXISTS))
    return;
  g_clear_error(error);
  g_set_error(error, OXO_ERROR, OXO_ERROR_FAILED,
              "oxod's copy of it, %s, has been deleted: trying again makes another", bot->path);
}

static OxoSeat *open_seat(OxoBot *bot, const OxoRules *rules, bool careful, GError **error)
{
  OxoSeat *seat;

  if (bot->kind == OXO_PLAYER_ENGINE)
    return oxo_engine_seat_new(bot, rules, error);
  if (bot->isolation == OXO_ISOLATION_SHARED && !careful && oxo_launch_may_share(bot->path))
    seat = oxo_shared_seat_new(bot, rules, error);
  else
    seat = oxo_process_seat_new(bot, rules, error);
  if (seat == NULL)
    explain_missing_copy(bot, error);
  return seat;
}

OxoSeat *oxo_seat_new(OxoBot *bot, const OxoRules *rules, bool careful, GError **error)
{
  bool mounts_runner = bot->isolation == OXO_ISOLATION_SANDBOX && !oxo_sandbox_runner_is_gone();
  OxoSeat *seat = open_seat(bot, rules, careful, error);

  /* An upgrade came just as the sandbox was being made. The next one gets a copy of the runner. */
  if (seat == NULL && mounts_runner && oxo_sandbox_runner_is_gone()) {
    g_clear_error(error);
    seat = open_seat(bot, rules, careful, error);
  }
  return seat;
}

void oxo_seat_free(OxoSeat *seat)
{
  seat->class->close(seat);
  oxo_bot_unref(seat->bot);
  g_free(seat->advice);
  g_free(seat);
}

GVariant *oxo_seat_probe(OxoBot *bot, const char *rules, OxoDepth depth, GError **error)
{
  g_autoptr(OxoSeat) seat = NULL;
  OxoRules parsed;

  if (bot->kind != OXO_PLAYER_ENGINE) {
    GVariant *profile = oxo_process_seat_probe(bot, rules, depth, error);

    if (profile == NULL)
      explain_missing_copy(bot, error);
    return profile;
  }

  if (!oxo_rules_parse(rules, &parsed, error))
    return NULL;
  if (depth == OXO_DEPTH_OPEN || (!bot->oxo && !oxo_rules_suit_gomocup(&parsed))) {
    if ((seat = oxo_engine_seat_new(bot, &parsed, error)) == NULL)
      return NULL;
  } else if (bot->isolation == OXO_ISOLATION_SANDBOX && !oxo_sandbox_check(error)) {
    return NULL;
  }
  return g_variant_ref_sink(g_variant_new(OXO_PROFILE_TYPE, OXO_KIND_STRATEGY, "", "", (uint64_t) 0,
                                          NULL, OXO_SUITS_LEGAL));
}

bool oxo_seat_prepare(OxoSeat *seat, const OxoGame *game, bool new_game, GError **error)
{
  return seat->class->prepare(seat, game, new_game, error) || fail(seat, error);
}

GError *oxo_seat_overrun(const OxoSeat *seat, int64_t left, int64_t used)
{
  const OxoTimeControl *control = &seat->bot->control;

  return g_error_new(OXO_FAULT, OXO_REASON_TIME,
                     "it had no move after %" G_GINT64_FORMAT " ms; its limit was %" G_GINT64_FORMAT
                     " ms, with a margin of %" G_GUINT64_FORMAT,
                     used / 1000, oxo_clock_limit(control, left) / 1000, control->margin);
}

static bool blame_move(OxoGame *game, OxoMove move, GError **error)
{
  unsigned cells = oxo_rules_cells(&game->rules);
  char name[OXO_CELL_NAME_SIZE];

  if (move == OXO_NO_MOVE)
    return OXO_BLAME(error, ILLEGAL_MOVE, "it answered with no move");
  if (move >= cells)
    return OXO_BLAME(error, ILLEGAL_MOVE, "it played cell %u, and the board's last is %u", move,
                     cells - 1);
  oxo_cell_name(&game->rules, move, name);
  if (oxo_board_get(&game->board, move) != OXO_MARK_NONE)
    return OXO_BLAME(error, ILLEGAL_MOVE, "it played %s, which is taken", name);
  if (oxo_game_is_foul(game, move))
    return OXO_BLAME(error, FOUL, "it played %s, which is a foul", name);
  return OXO_BLAME(error, ILLEGAL_MOVE, "it played %s, which has nothing under it", name);
}

bool oxo_seat_move(OxoSeat *seat, OxoRequest *request, OxoReply *reply, GError **error)
{
  int64_t allowance = oxo_clock_allowance(&seat->bot->control, request->left);
  int64_t start = request->asked;
  bool answered;

  request->deadline = allowance != 0 ? start + allowance : 0;
  answered = seat->class->choose(seat, request, reply, error);
  request->asked = oxo_now();
  reply->used = MAX(request->asked - start, 0);
  seat->quick = reply->used < QUICK_US;
  if (answered && seat->bot->kind == OXO_PLAYER_ENGINE && oxo_child_settle(seat->child))
    request->asked = oxo_now(); /* that was on nobody's clock */

  if (answered ? allowance != 0 && reply->used > allowance
               : g_error_matches(*error, OXO_FAULT, OXO_REASON_TIME)) {
    g_clear_error(error);
    *error = oxo_seat_overrun(seat, request->left, reply->used);
    return fail(seat, error);
  }
  if (answered &&
      (reply->reason == OXO_REASON_RESIGNED || oxo_game_play(request->game, reply->move) ||
       blame_move(request->game, reply->move, error)))
    return true;
  return fail(seat, error);
}
