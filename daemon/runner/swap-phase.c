/* For a bot that leaves it to the host, stones are set at random near the centre. Such a bot never
 * adds two. To choose a side it is asked for O's move. If it then thinks itself behind, it takes X,
 * and otherwise it takes O with that move. */
#include "runner/swap-phase.h"

#include "base/seed.h"
#include "rules/random-moves.h"
#include "runner/now.h"

static OxoDriver *driver_asked(const OxoSwapPhase *phase)
{
  return phase->drivers[oxo_side(phase->asked)];
}

/* Starts a turn on that bot's clock. An engine may have to clear its board first, off the clock. */
static bool begin_turn(OxoSwapPhase *phase, OxoMark seat, GError **error)
{
  OxoRequest *request = phase->request;

  phase->asked = seat;
  if (!oxo_driver_prepare(driver_asked(phase), request->game, false, error))
    return false;
  request->left = phase->left[oxo_side(seat)];
  request->opponent = phase->drivers[!oxo_side(seat)];
  request->asked = oxo_now();
  return true;
}

/* The time of a request that set stones is kept with the last of them. */
static void charge_time(OxoSwapPhase *phase, bool has_set_stones)
{
  int64_t *left = &phase->left[oxo_side(phase->asked)];
  unsigned n_moves = oxo_game_n_moves(phase->request->game);

  *left = oxo_clock_charge(&driver_asked(phase)->bot->control, *left, phase->reply.used);
  if (!has_set_stones)
    return;
  phase->record->opening = n_moves;
  phase->times[n_moves - 1] = (uint32_t) (phase->reply.used / G_TIME_SPAN_MILLISECOND);
  if (phase->times[n_moves - 1] > 0)
    phase->record->times = phase->times;
}

/* If the bot leaves it to the host, its turn goes on. */
static OxoMoveResult ask(OxoSwapPhase *phase, OxoMark seat, unsigned n_stones, OxoSwapCall *call,
                         GError **error)
{
  OxoMoveResult result;
  int64_t began;

  do {
    if (!begin_turn(phase, seat, error))
      return OXO_MOVE_FAILED;
    began = phase->request->asked;
    *call = oxo_swap_call_for(n_stones);
    result = oxo_driver_swap(driver_asked(phase), phase->request, call, &phase->reply, error);
  } while (result == OXO_MOVE_ANSWERED && call->must_repeat);

  if (result == OXO_MOVE_ANSWERED && !oxo_swap_call_is_answered(call))
    phase->request->asked = began;
  return result;
}

static OxoMoveResult set_first_stones(OxoSwapPhase *phase, GError **error)
{
  unsigned n_stones = oxo_swap_first_stones(phase->rule);
  OxoRandom random = {oxo_seed_derive(phase->request->seed, OXO_MAX_MOVES)}; /* no move has it */
  OxoSwapCall call;
  OxoMoveResult result = ask(phase, OXO_MARK_X, n_stones, &call, error);

  if (result != OXO_MOVE_ANSWERED)
    return result;
  if (!oxo_swap_call_is_answered(&call))
    oxo_game_play_at_random(phase->request->game, &random, n_stones);
  g_assert(oxo_game_n_moves(phase->request->game) == n_stones);
  charge_time(phase, true);
  return OXO_MOVE_ANSWERED;
}

static bool thinks_itself_behind(const OxoReply *reply)
{
  const OxoEvaluation *evaluation = oxo_reply_evaluation(reply);

  if (reply->reason == OXO_REASON_RESIGNED || reply->proof == OXO_PROOF_LOSS)
    return true;
  if (evaluation == NULL)
    return false;
  return evaluation->mate != 0 ? evaluation->mate < 0
                               : evaluation->has_score && evaluation->score < 0;
}

static OxoMoveResult choose_for_bot(OxoSwapPhase *phase, OxoChoice *choice, GError **error)
{
  OxoMoveResult result = oxo_driver_move(driver_asked(phase), phase->request, &phase->reply, error);

  if (result != OXO_MOVE_ANSWERED)
    return result;
  *choice = thinks_itself_behind(&phase->reply) ? OXO_CHOICE_TAKE_X : OXO_CHOICE_TAKE_O;
  if (*choice == OXO_CHOICE_TAKE_X && phase->reply.reason != OXO_REASON_RESIGNED)
    oxo_game_undo(phase->request->game);
  return OXO_MOVE_ANSWERED;
}

static OxoCourse course_after(OxoCourse course, OxoChoice choice)
{
  if (choice == OXO_CHOICE_ADD_TWO)
    return OXO_COURSE_ADD_TWO;
  if (course == OXO_COURSE_ADD_TWO)
    return choice == OXO_CHOICE_TAKE_X ? OXO_COURSE_ADD_TWO_TAKE_X : OXO_COURSE_ADD_TWO_TAKE_O;
  return choice == OXO_CHOICE_TAKE_X ? OXO_COURSE_TAKE_X : OXO_COURSE_TAKE_O;
}

static OxoMoveResult choose(OxoSwapPhase *phase, OxoMark seat, bool may_add, GError **error)
{
  OxoSwapCall call;
  OxoMoveResult result = ask(phase, seat, may_add ? OXO_SWAP_ADDED_STONES : 0, &call, error);
  OxoChoice *choice = &call.swap.choice;

  if (result == OXO_MOVE_ANSWERED && !oxo_swap_call_is_answered(&call))
    result = choose_for_bot(phase, choice, error);
  if (result != OXO_MOVE_ANSWERED)
    return result;

  phase->record->course = course_after(phase->record->course, *choice);
  phase->has_moved = *choice == OXO_CHOICE_TAKE_O;
  if (!phase->has_moved)
    charge_time(phase, *choice == OXO_CHOICE_ADD_TWO);
  return OXO_MOVE_ANSWERED;
}

OxoMoveResult oxo_swap_phase_play(OxoSwapPhase *phase, GError **error)
{
  OxoMoveResult result;

  memset(phase->times, 0, OXO_SWAP_MOST_MOVES * sizeof *phase->times);
  result = set_first_stones(phase, error);
  if (result == OXO_MOVE_ANSWERED)
    result = choose(phase, OXO_MARK_O, phase->rule == OXO_OPENING_SWAP2, error);
  if (result == OXO_MOVE_ANSWERED && phase->record->course == OXO_COURSE_ADD_TWO)
    result = choose(phase, OXO_MARK_X, false, error);
  return result;
}
