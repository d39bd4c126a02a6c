/* A game on 3x3 that is won by taking the last cell, c3. With the option
 * `fault` it breaks the contract of <oxo/rules.h> in one way, on move number `at`.
 *
 * -DSECOND_BUILD gives other rules under the same name, in which the first cell wins instead.
 * -DWRONG_UNDO adds an undo that forgets the state. */
#include <oxo/rules.h>

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define N_CELLS 9
#define SLOW_US 900000
#ifdef SECOND_BUILD
#define GOAL 0
#else
#define GOAL (N_CELLS - 1)
#endif

typedef struct {
  uint64_t sum;
  const void *pointer;
} State;

enum {
  OPTION_FAULT,
  OPTION_AT,
  OPTION_FAST,
  OPTION_SIDE,
  OPTION_TRIGGER
};

static const OxoOption options[] = {
    [OPTION_FAULT] = {.name = "fault", .type = OXO_OPTION_TEXT},
    [OPTION_AT] = {.name = "at", .type = OXO_OPTION_INTEGER, .fallback = "2"},
    [OPTION_FAST] = {.name = "fast", .type = OXO_OPTION_BOOLEAN},
    [OPTION_SIDE] = {.name = "side", .type = OXO_OPTION_INTEGER, .fallback = "3"},
    [OPTION_TRIGGER] = {.name = "trigger",
                        .type = OXO_OPTION_TEXT,
                        .help = "If given, the fault comes only while this file exists"},
    {0},
};

static uint64_t forbidden_static;

static bool has_fault(const OxoValue *values, const char *fault)
{
  const char *trigger = values[OPTION_TRIGGER].text;

  return strcmp(values[OPTION_FAULT].text, fault) == 0 &&
         (*trigger == '\0' || access(trigger, F_OK) == 0);
}

static bool is_due(const OxoPosition *position, const char *fault)
{
  return position->n_moves + 1 == position->options[OPTION_AT].integer &&
         has_fault(position->options, fault);
}

static bool describe(const OxoValue *values, OxoShape *shape, OxoError *error)
{
  shape->columns = shape->rows = (uint32_t) values[OPTION_SIDE].integer;
  shape->state_size = has_fault(values, "heavy") ? 65536 : sizeof(State);
  shape->block_columns = shape->block_rows = has_fault(values, "blocks") ? 2 : 0;
  shape->moves_on_marks = has_fault(values, "lifts");
  shape->symmetries =
      has_fault(values, "mirrors") ? OXO_SYMMETRY_LEFT_RIGHT : OXO_SYMMETRY_DIAGONAL;
  if (has_fault(values, "refuses"))
    return oxo_fail(error, "not today");
  return true;
}

static void start(OxoPosition *position)
{
  State *state = position->state;

  if (has_fault(position->options, "static"))
    forbidden_static = 0;
  if (has_fault(position->options, "pointer"))
    state->pointer = position->cells;
}

static uint32_t legal(const OxoPosition *position, OxoMove *moves)
{
  bool takes_any = is_due(position, "taken") || has_fault(position->options, "lifts");
  uint32_t n = 0;

  for (OxoMove cell = 0; cell < N_CELLS; cell++)
    if (position->cells[cell] == OXO_MARK_NONE || takes_any)
      moves[n++] = cell;
  if (is_due(position, "off-board"))
    moves[0] = N_CELLS;
  if (is_due(position, "twice"))
    moves[0] = moves[1];
  if (is_due(position, "too-many"))
    return N_CELLS + 1;
  return is_due(position, "stuck") ? 0 : n;
}

static void misbehave(OxoPosition *position, OxoMove move)
{
  State *state = position->state;

  if (is_due(position, "crash"))
    (void) raise(SIGSEGV);
  if (is_due(position, "exit"))
    exit(EXIT_SUCCESS);
  if (is_due(position, "slow"))
    usleep(SLOW_US);
  while (is_due(position, "hang"))
    pause();
  if (is_due(position, "bad-mark"))
    position->cells[move] = 'X';
  if (is_due(position, "overrun"))
    position->cells[N_CELLS] = OXO_MARK_X;
  if (is_due(position, "long-state"))
    memset(state, 1, sizeof *state + 1);
  if (has_fault(position->options, "static") || has_fault(position->options, "chance"))
    state->sum = ++forbidden_static;
}

static OxoMark play(OxoPosition *position, OxoMove move)
{
  State *state = position->state;

  state->sum += move + 1;
  if (has_fault(position->options, "endless"))
    return oxo_opponent(position->turn);
  position->cells[move] = (uint8_t) position->turn;
  misbehave(position, move);

  if (is_due(position, "nobody"))
    return OXO_MARK_NONE;
  if (is_due(position, "drawn-line"))
    return oxo_end(position, OXO_MARK_NONE, OXO_REASON_LINE);
  if (is_due(position, "forfeit"))
    return oxo_end(position, OXO_MARK_X, OXO_REASON_TIME);
  if (is_due(position, "end-ignored"))
    oxo_end(position, OXO_MARK_X, OXO_REASON_COUNT);
  if (move == GOAL && !has_fault(position->options, "drawn"))
    return oxo_end(position, position->turn, OXO_REASON_COUNT);
  return has_fault(position->options, "x-only") ? OXO_MARK_X : oxo_opponent(position->turn);
}

#ifdef WRONG_UNDO
static void undo(OxoPosition *position, OxoMove move)
{
  position->cells[move] = is_due(position, "bad-undo") ? 'X' : OXO_MARK_NONE;
}
#define UNDO undo
#else
#define UNDO NULL
#endif

OXO_GAME(.name = "odd", .summary = "Take the last cell", .options = options, .describe = describe,
         .start = start, .legal = legal, .play = play, .undo = UNDO);
