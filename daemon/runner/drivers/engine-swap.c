/* SWAP2BOARD, which engines take in one of two forms. The protocol lists each stone as "x,y".
 * Rapfi answers that with ERROR, and wants "x,y,1" or "x,y,2" as in BOARD, which others refuse.
 *
 * So the forms are tried in turn until one is answered. What an engine does after an ERROR is
 * anyone's guess, so it is started again for the next try, and the turn is not counted. If it
 * refuses both, the host chooses for it. */
#include "runner/drivers/engine-private.h"

#include "base/text.h"
#include "records/swap.h"
#include "runner/now.h"

#define QUIET_US (20 * G_TIME_SPAN_MILLISECOND)
#define PATIENCE_US (200 * G_TIME_SPAN_MILLISECOND)

static void give_up_form(OxoEngineDriver *self, OxoSwapCall *call)
{
  const OxoDriverObserver *observer = &self->driver.observer;

  self->swap_form++;
  self->must_respawn = true;
  call->must_repeat = true;
  if (self->swap_form == OXO_SWAP_FORM_NONE && observer->warned != NULL) {
    g_autofree char *warning = g_strdup_printf("%s answered 'ERROR' or 'UNKNOWN' to SWAP2BOARD, so "
                                               "oxod sets its stones and takes its sides",
                                               self->driver.bot->name);

    observer->warned(warning, observer->data);
  }
}

static void skip_lines_until(OxoEngineDriver *self, int64_t deadline)
{
  OxoLine line;

  while (oxo_engine_read_line(self, deadline, &line, NULL))
    continue;
}

/* Some engines answer an INFO with ERROR, and play on. That must not be taken for a refusal of the
 * form, so all such lines are let come first, in a turn that is not counted. */
static bool tell_time_left_alone(OxoEngineDriver *self, const OxoRequest *request, int64_t deadline,
                                 GError **error)
{
  int64_t patience = deadline != 0 ? MIN((deadline - oxo_now()) / 2, PATIENCE_US) : PATIENCE_US;

  oxo_gomocup_time_left(self->out, &self->driver.bot->control, request->left);
  if (!oxo_engine_flush(self, deadline, error))
    return false;
  /* One that has died meanwhile is found out by the request. */
  oxo_child_await_rest(self->driver.child, QUIET_US, oxo_now() + patience, NULL);
  skip_lines_until(self, oxo_now() + QUIET_US);
  self->has_time_left = true;
  request->swap->must_repeat = true;
  return true;
}

/* What may be answered with so many stones to set. */
static const char *describe_answers(const OxoSwap *swap)
{
  if (swap->n_stones > OXO_SWAP_ADDED_STONES)
    return "three cells";
  return swap->n_stones > 0 ? "SWAP, one cell or two" : "SWAP or one cell";
}

static bool take_answer(const OxoSwapLine *answer, const char *text, OxoSwap *swap, GError **error)
{
  bool is_opening = swap->n_stones > OXO_SWAP_ADDED_STONES;

  if (!answer->is_on_board)
    return OXO_BLAME(error, ILLEGAL_MOVE,
                     "it answered SWAP2BOARD with '%s', which is not all cells of the board",
                     OXO_EXCERPT(text));
  if ((is_opening || answer->n_cells > 1) && answer->n_cells != swap->n_stones)
    return OXO_BLAME(error, ILLEGAL_MOVE, "it answered SWAP2BOARD with '%s', where %s were wanted",
                     OXO_EXCERPT(text), describe_answers(swap));

  memcpy(swap->stones, answer->cells, answer->n_cells * sizeof *answer->cells);
  if (answer->n_cells == OXO_SWAP_ADDED_STONES)
    swap->choice = OXO_CHOICE_ADD_TWO;
  else if (!is_opening)
    swap->choice = answer->n_cells == 0 ? OXO_CHOICE_TAKE_X : OXO_CHOICE_TAKE_O;
  return true;
}

static bool await_answer(OxoEngineDriver *self, OxoSwapCall *call, int64_t deadline, GError **error)
{
  for (;;) {
    OxoSwapLine answer;
    OxoLine line;

    if (!oxo_engine_read_line(self, deadline, &line, error))
      return false;
    if ((line.kind == OXO_LINE_ERROR || line.kind == OXO_LINE_UNKNOWN) && !self->knows_swap_form) {
      give_up_form(self, call);
      return true;
    }
    if (oxo_gomocup_parse_swap(line.text, &self->driver.rules, &answer))
      return take_answer(&answer, line.text, &call->swap, error);
  }
}

bool oxo_engine_swap(OxoDriver *driver, const OxoRequest *request, int64_t deadline,
                     OxoReply *reply, GError **error)
{
  OxoEngineDriver *self = (OxoEngineDriver *) driver;
  OxoSwapCall *call = request->swap;
  unsigned n_moves = oxo_game_n_moves(request->game);
  bool is_swap1 = n_moves + call->swap.n_stones == 1; /* which has no command */
  bool answered;

  if (is_swap1 || self->swap_form == OXO_SWAP_FORM_NONE)
    return true;

  if (!self->knows_swap_form && !self->has_time_left)
    return tell_time_left_alone(self, request, deadline, error);

  oxo_engine_begin_turn(self, request);
  if (!self->has_time_left)
    oxo_gomocup_time_left(self->out, &driver->bot->control, request->left);
  self->has_time_left = false;
  oxo_gomocup_swap2(self->out, request->game, self->swap_form == OXO_SWAP_FORM_WITH_OWNERS);
  if (!oxo_engine_flush(self, deadline, error))
    return false;

  self->probing = !self->knows_swap_form;
  self->wants_every_line = true;
  answered = await_answer(self, call, deadline, error);
  self->wants_every_line = false;
  self->probing = false;

  /* On the empty board both forms are the same. */
  if (n_moves > 0 && !call->must_repeat)
    self->knows_swap_form = true;
  self->must_clear = true;
  reply->evaluated = call->swap.choice == OXO_CHOICE_TAKE_O;
  reply->evaluation = self->evaluation;
  return answered;
}
