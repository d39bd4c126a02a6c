/* In a match the daemon sees no single move. It sends a job, which is a list of games, and the
 * referee plays each from its opening to its end: it readies both bots, asks them in turn, and
 * keeps their clocks. What comes back is a packed record for each game, in the job's order.
 *
 * A game ends by the rules, by a resignation, by adjudication or by a forfeit. The drivers find a
 * bot's faults, and report each as an OXO_FAULT. end_by_error() turns that into the loss of the
 * game, and the bot is started anew for the next. Any other error is nobody's fault: the game is
 * dropped, the job ends, and the daemon pauses the match.
 *
 * A bot that shares this process cannot be interrupted. If it overruns its time, the watchdog's
 * thread calls on_overrun() to send the forfeit, and then ends the whole runner. That is why the
 * game in hand is kept in the struct, and not on the stack. */
#include "runner/referee.h"

#include "base/text.h"
#include "protocol/job.h"
#include "records/evaluations.h"
#include "records/packed.h"
#include "runner/now.h"
#include "runner/swap-phase.h"
#include "runner/watchdog.h"

#include <sched.h>

/* Records are sent before the job's end once there are this many, or they have waited this long. */
#define SEND_BYTES (128 << 10)
#define SEND_US (50 * G_TIME_SPAN_MILLISECOND)
#define YIELD_US 300
#define MAX_SHOWN_OPTIONS 1000 /* bytes */

struct OxoReferee {
  OxoDriverCache *cache;
  OxoWindow *window;
  GPtrArray *bots; /* by their places in the match */
  OxoJob job;
  cpu_set_t anywhere;
  GByteArray *records, *out;
  int64_t sent;    /* when records last went out */
  int64_t yielded; /* when others last had the core */
  int64_t skew;    /* the monotonic clock less oxo_now(), when the job began */

  /* The game in hand. `request.asked` is also the latest reading of the clock. */
  OxoGame *game;
  OxoPacked record;
  OxoDriver *drivers[2]; /* by side; NULL until it is ready */
  int64_t left[2];
  OxoRequest request;
  int64_t began;
  uint32_t *times;
  OxoEvaluations evaluations;
  OxoAdjudicator adjudicator;
  OxoSwapPhase swapping; /* nobody is `asked` there except while the sides are being chosen */
};

OxoReferee *oxo_referee_new(OxoDriverCache *cache, OxoWindow *window, const OxoFrame *roster,
                            GError **error)
{
  OxoRules rules;
  GPtrArray *bots = oxo_roster_read(roster, &rules, error);
  OxoReferee *referee;

  if (bots == NULL)
    return NULL;
  referee = g_new(OxoReferee, 1);
  *referee = (OxoReferee){.cache = cache,
                          .window = window,
                          .bots = bots,
                          .records = g_byte_array_new(),
                          .out = g_byte_array_new(),
                          .game = oxo_game_new(&rules),
                          .times = g_new0(uint32_t, oxo_rules_max_moves(&rules))};
  sched_getaffinity(0, sizeof referee->anywhere, &referee->anywhere);
  return referee;
}

void oxo_referee_free(OxoReferee *referee)
{
  g_ptr_array_unref(referee->bots);
  oxo_game_free(referee->game);
  g_byte_array_unref(referee->records);
  g_byte_array_unref(referee->out);
  g_free(referee->times);
  oxo_evaluations_clear(&referee->evaluations);
  g_free(referee);
}

bool oxo_referee_renew_bots(OxoReferee *referee, const OxoFrame *roster, GError **error)
{
  OxoRules rules;
  GPtrArray *bots = oxo_roster_read(roster, &rules, error);

  if (bots == NULL)
    return false;
  for (unsigned i = 0; i < MIN(bots->len, referee->bots->len); i++)
    oxo_driver_cache_renew(referee->cache, referee->bots->pdata[i], bots->pdata[i]);
  g_ptr_array_unref(referee->bots);
  referee->bots = bots;
  return true;
}

static void send_records(OxoReferee *referee)
{
  if (referee->records->len > 0)
    oxo_frame_add(referee->out, OXO_FRAME_RECORDS, referee->records->data, referee->records->len,
                  NULL, 0);
  oxo_frames_flush(referee->out, OXO_RUNNER_FD);
  g_byte_array_set_size(referee->records, 0);
  referee->sent = oxo_now();
}

static void on_warning(const char *warning, void *data)
{
  OxoReferee *referee = data;

  oxo_frame_add_text(referee->out, OXO_FRAME_WARNING, warning);
  oxo_frames_flush(referee->out, OXO_RUNNER_FD);
}

static OxoBot *bot_of(const OxoReferee *referee, OxoMark mark)
{
  return referee->bots->pdata[mark == OXO_MARK_X ? referee->record.x : referee->record.o];
}

static void keep_record(OxoReferee *referee, OxoOutcome outcome, const char *detail)
{
  OxoPacked *record = &referee->record;

  oxo_window_end(referee->window);
  record->outcome = outcome;
  record->detail = detail;
  record->moves = oxo_game_moves(referee->game);
  record->marks = oxo_game_marks(referee->game);
  record->n_moves = oxo_game_n_moves(referee->game);
  record->evaluations = oxo_evaluations_data(&referee->evaluations);
  record->evaluations_size = referee->evaluations.size;
  record->ended = record->started + MAX(referee->request.asked - referee->began, 0);
  oxo_packed_append(referee->records, oxo_game_rules(referee->game), record);
}

static char *describe_options(const OxoBot *bot)
{
  g_autofree char *options = g_strjoinv(",", (char **) bot->options);

  return oxo_text_one_line(options, MAX_SHOWN_OPTIONS);
}

static void keep_forfeit(OxoReferee *referee, OxoMark loser, const GError *fault)
{
  const OxoBot *bot = bot_of(referee, loser);
  g_autofree char *options = bot->is_tuned ? describe_options(bot) : NULL;
  g_autofree char *detail =
      options != NULL ? g_strdup_printf("%s: with %s, %s", bot->name, options, fault->message)
                      : g_strdup_printf("%s: %s", bot->name, fault->message);

  referee->request.asked = oxo_now();
  keep_record(referee, oxo_outcome_loss(loser, oxo_fault_reason(fault)), detail);
}

static void on_overrun(void *data)
{
  OxoReferee *referee = data;
  OxoMark mark = referee->swapping.asked != OXO_MARK_NONE ? referee->swapping.asked
                                                          : oxo_game_turn(referee->game);
  g_autoptr(GError) fault = oxo_driver_overrun(
      referee->drivers[oxo_side(mark)], referee->request.left, oxo_now() - referee->request.asked);

  keep_forfeit(referee, mark, fault);
  send_records(referee);
}

static void drop_driver(OxoReferee *referee, OxoMark mark)
{
  const OxoDriver *driver = g_steal_pointer(&referee->drivers[oxo_side(mark)]);

  if (driver != NULL)
    oxo_driver_cache_drop(referee->cache, driver);
}

/* Ends the game that an error of this side's bot has broken off. Takes `cause`. */
static bool end_by_error(OxoReferee *referee, OxoMark mark, GError *cause, GError **error)
{
  bool is_forfeit = cause->domain == OXO_FAULT;

  if (is_forfeit) {
    keep_forfeit(referee, mark, cause);
    g_error_free(cause);
  } else {
    g_propagate_prefixed_error(error, cause, "%s: ", bot_of(referee, mark)->name);
  }
  drop_driver(referee, mark);
  return is_forfeit;
}

/* The same, for a turn of this side's that has not been answered. */
static bool end_by_failed_turn(OxoReferee *referee, OxoMark mark, OxoMoveResult result,
                               GError *cause, GError **error)
{
  bool is_forfeit;

  if (result == OXO_MOVE_FAILED)
    return end_by_error(referee, mark, cause, error);
  is_forfeit = end_by_error(referee, oxo_opponent(mark), cause, error);
  drop_driver(referee, mark); /* it was broken off in the middle of its move */
  return is_forfeit;
}

static void charge_time(OxoReferee *referee, unsigned index, int side, int64_t used)
{
  const OxoTimeControl *control = &referee->drivers[side]->bot->control;

  referee->left[side] = oxo_clock_charge(control, referee->left[side], used);
  referee->times[index] = (uint32_t) (used / 1000);
  /* A record has times only if one of them is not 0. */
  if (used >= 1000)
    referee->record.times = referee->times;
}

/* For the move that has just been played. Returns its evaluation, if it has one that is kept. */
static const OxoEvaluation *note_move(OxoReferee *referee, int side, const OxoReply *reply)
{
  const OxoEvaluation *evaluation = oxo_reply_evaluation(reply);
  unsigned index = oxo_game_n_moves(referee->game) - 1;

  charge_time(referee, index, side, reply->used);
  if (evaluation != NULL) {
    oxo_window_evaluate(referee->window, index, side, evaluation);
    if (!oxo_evaluations_add(&referee->evaluations, index, evaluation))
      evaluation = NULL;
  }
  oxo_window_move(referee->window, index, reply->move, side, referee->left[side],
                  referee->request.asked + referee->skew);
  return evaluation;
}

/* Ends the game, if it is to be adjudicated here. */
static bool adjudicate(OxoReferee *referee)
{
  OxoOutcome outcome;

  if (!oxo_adjudicator_decides(&referee->adjudicator, oxo_game_n_moves(referee->game), &outcome))
    return false;
  keep_record(referee, outcome, NULL);
  return true;
}

/* What it calls is inlined, which saves the quickest matches a tenth of their time. */
__attribute__((flatten)) static bool play_moves(OxoReferee *referee, GError **error)
{
  bool may_adjudicate = oxo_adjudication_is_on(&referee->job.adjudication);
  OxoRequest *request = &referee->request;
  OxoGame *game = referee->game;

  while (!oxo_game_is_over(game)) {
    OxoMark mark = oxo_game_turn(game);
    int side = oxo_side(mark);
    GError *cause = NULL;
    const OxoEvaluation *evaluation;
    OxoMoveResult result;
    OxoReply reply;

    if (may_adjudicate && adjudicate(referee))
      return true;

    request->left = referee->left[side];
    request->opponent = referee->drivers[!side];
    result = oxo_driver_move(referee->drivers[side], request, &reply, &cause);

    if (result != OXO_MOVE_ANSWERED)
      return end_by_failed_turn(referee, mark, result, cause, error);
    if (reply.reason == OXO_REASON_RESIGNED) {
      keep_record(referee, oxo_outcome_loss(mark, OXO_REASON_RESIGNED), NULL);
      return true;
    }
    evaluation = note_move(referee, side, &reply);
    if (may_adjudicate)
      oxo_adjudicator_note(&referee->adjudicator, oxo_game_n_moves(game), mark, evaluation);
  }
  if (!oxo_game_check_sound(game, error))
    return false;
  keep_record(referee, oxo_game_outcome(game), NULL);
  return true;
}

static void show_game(OxoReferee *referee)
{
  oxo_window_begin(referee->window, referee->request.number,
                   oxo_course_swaps_sides(referee->record.course), referee->game, referee->left,
                   referee->request.asked + referee->skew);
}

/* A clock stays with its bot. */
static void swap_sides(OxoReferee *referee)
{
  OxoDriver *driver = referee->drivers[0];
  int64_t left = referee->left[0];
  uint8_t place = referee->record.x;

  referee->drivers[0] = referee->drivers[1];
  referee->left[0] = referee->left[1];
  referee->record.x = referee->record.o;
  referee->drivers[1] = driver;
  referee->left[1] = left;
  referee->record.o = place;
}

/* Has the bots choose their sides, and then plays the game. */
static bool play_by_opening_rule(OxoReferee *referee, GError **error)
{
  OxoSwapPhase *phase = &referee->swapping;
  GError *cause = NULL;
  OxoMoveResult result;
  OxoMark asked;

  *phase = (OxoSwapPhase){.rule = (OxoOpeningRule) referee->job.opening_rule,
                          .request = &referee->request,
                          .drivers = referee->drivers,
                          .left = referee->left,
                          .record = &referee->record,
                          .times = referee->times};
  result = oxo_swap_phase_play(phase, &cause);
  asked = phase->asked;
  phase->asked = OXO_MARK_NONE;
  if (result != OXO_MOVE_ANSWERED)
    return end_by_failed_turn(referee, asked, result, cause, error);

  if (oxo_course_swaps_sides(referee->record.course))
    swap_sides(referee);
  show_game(referee);
  if (phase->has_moved)
    oxo_adjudicator_note(&referee->adjudicator, oxo_game_n_moves(referee->game), OXO_MARK_O,
                         note_move(referee, oxo_side(OXO_MARK_O), &phase->reply));
  for (OxoMark mark = OXO_MARK_X; mark <= OXO_MARK_O; mark++)
    if (!oxo_driver_prepare(referee->drivers[oxo_side(mark)], referee->game, false, &cause))
      return end_by_error(referee, mark, cause, error);
  referee->request.asked = oxo_now();
  return play_moves(referee, error);
}

static bool ready_side(OxoReferee *referee, OxoMark mark, GError **error)
{
  OxoBot *bot = bot_of(referee, mark);
  OxoDriver *driver =
      oxo_driver_cache_get(referee->cache, bot, referee->game, 0, referee->job.careful, error);

  if (driver == NULL)
    return false;
  driver->observer = (OxoDriverObserver){.warned = on_warning, .data = referee};
  referee->drivers[oxo_side(mark)] = driver;
  referee->left[oxo_side(mark)] = (int64_t) bot->control.game_time * 1000;
  return true;
}

/* The opening has been played on the game. */
static bool play_game(OxoReferee *referee, const OxoFixture *fixture, uint64_t number,
                      GError **error)
{
  const OxoDriverCache *cache = referee->cache;
  bool has_rule = referee->job.opening_rule != OXO_OPENING_NONE;

  memset(referee->times, 0, fixture->n_opening * sizeof *referee->times);
  referee->record = (OxoPacked){.x = (uint8_t) fixture->x,
                                .o = (uint8_t) fixture->o,
                                .opening = fixture->n_opening,
                                .course = has_rule ? OXO_COURSE_BEGUN : OXO_COURSE_NONE,
                                .started = g_get_real_time()};
  oxo_evaluations_clear(&referee->evaluations);
  referee->adjudicator = (OxoAdjudicator){.rules = &referee->job.adjudication};
  referee->began = oxo_now();
  memset(referee->drivers, 0, sizeof referee->drivers);

  for (OxoMark mark = OXO_MARK_X; mark <= OXO_MARK_O; mark++) {
    GError *cause = NULL;

    if (!ready_side(referee, mark, &cause))
      return end_by_error(referee, mark, cause, error);
  }
  /* Those two are now first in the cache. The others must not use the core meanwhile. */
  for (unsigned i = G_N_ELEMENTS(referee->drivers); i < cache->length; i++)
    oxo_driver_stop(cache->entries[i].driver);

  referee->request = (OxoRequest){.game = referee->game,
                                  .seed = fixture->seed,
                                  .match = referee->job.match,
                                  .number = number,
                                  .asked = oxo_now()};
  show_game(referee);
  return has_rule ? play_by_opening_rule(referee, error) : play_moves(referee, error);
}

/* A bot gets its cores and its isolation when it starts, so a change in those starts them all
 * again. */
static void adopt_job(OxoReferee *referee, const OxoJob *job)
{
  bool is_as_before = job->careful == referee->job.careful &&
                      memcmp(job->cpus, referee->job.cpus, sizeof job->cpus) == 0;
  cpu_set_t cpus;

  referee->job = *job;
  if (is_as_before)
    return;
  oxo_driver_cache_clear(referee->cache);

  CPU_ZERO(&cpus);
  for (size_t cpu = 0; cpu < OXO_MAX_CPUS; cpu++)
    if ((job->cpus[cpu / 64] >> cpu % 64 & 1) != 0)
      CPU_SET(cpu, &cpus);
  sched_setaffinity(0, sizeof cpus, CPU_COUNT(&cpus) > 0 ? &cpus : &referee->anywhere);
}

/* With every core playing, this is what lets the daemon's callers be answered promptly. A yield
 * reaches only those whose turn it is anyway. A sleep reaches all, and costs a quarter of the
 * games. */
static void give_way(OxoReferee *referee)
{
  if (referee->request.asked - referee->yielded <= YIELD_US)
    return;
  if (referee->job.polite)
    g_usleep(1);
  else
    sched_yield();
  referee->yielded = oxo_now();
}

static bool records_are_due(const OxoReferee *referee)
{
  return referee->records->len > SEND_BYTES || referee->request.asked - referee->sent > SEND_US;
}

static bool play_job(OxoReferee *referee, OxoFrame rest, GError **error)
{
  OxoJob job;

  if (!oxo_job_take(&rest, &job, error))
    return false;
  adopt_job(referee, &job);
  oxo_watchdog_on_overrun(on_overrun, referee);
  referee->sent = oxo_now();
  referee->skew = g_get_monotonic_time() - referee->sent;
  referee->yielded = 0;

  for (uint64_t number = job.first; rest.size > 0; number++) {
    OxoFixture fixture;

    if (!oxo_job_take_fixture(&rest, referee->bots->len, &fixture, referee->game, error))
      return false;
    if (!play_game(referee, &fixture, number, error))
      return false;
    if (job.restart)
      oxo_driver_cache_clear(referee->cache);
    give_way(referee);
    if (rest.size > 0 && records_are_due(referee))
      send_records(referee);
  }
  return true;
}

bool oxo_referee_run(OxoReferee *referee, const OxoFrame *job, GError **error)
{
  bool played = play_job(referee, *job, error);

  /* The daemon may hang up as soon as it has the last record, and the bots are owed a tidy end. */
  oxo_watchdog_set_busy(false);
  send_records(referee);
  return played;
}
