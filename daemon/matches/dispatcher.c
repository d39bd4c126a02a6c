/* A lane is one runner of the match, which plays one game at a time. The dispatcher is told how
 * many lanes it may use. A lane starts its runner with its first job, and ends it once the lane is
 * idle and no longer allowed.
 *
 * A job is a range of game numbers. The dispatcher gives out the numbers in order, each once. A
 * runner sends a job's records in order too, in one frame or several, and they go to the ledger.
 *
 * A job should take about JOB_US: enough to make up for its messages, and little enough that lanes
 * end together and the cores can soon be shared anew. A lane begins with one game, and sizes each
 * job by the speed of the last. If its jobs have several games it also gets a second job in
 * advance, so that its runner never waits for the daemon.
 *
 * If a runner dies or sends something false, the lane starts another and sends what is left of its
 * jobs again, as careful ones. No bot then shares the runner's process, so a bot that crashes only
 * forfeits its game. After MAX_DEATHS with no record between them, the dispatcher gives up. It does
 * so at once if a runner reports an error or cannot be started. It then gives out and takes in
 * nothing, and tells its observer of the trouble from the main loop.
 *
 * Two things hold new jobs back. One slow game keeps all later ones in the ledger's memory, so that
 * backlog is limited. And a match that announces its games is held until each lot is sent. */
#include "matches/dispatcher.h"

#include "base/seed.h"
#include "base/text.h"
#include "pool/cores.h"
#include "pool/link.h"

#define JOB_US (10 * G_TIME_SPAN_MILLISECOND)
#define MAX_JOB_GAMES 2048
#define MAX_THROTTLED_GAMES 64
#define MAX_JOB_GROWTH 4 /* as a factor, from one job's size to the next */
#define MAX_LANE_JOBS 2
#define MAX_BACKLOG_BYTES (8 << 20)
#define MAX_DEATHS 3
#define MAX_WARNING 400
#define POLITE_US (2 * G_TIME_SPAN_SECOND)
#define START_PAUSE_MS 1

typedef struct {
  uint64_t next, end; /* the numbers whose records are still to come; never none */
  uint64_t size;      /* the games that it had at first */
} Job;

typedef struct {
  OxoDispatcher *dispatcher;
  unsigned index;
  OxoLink *link;           /* or NULL while it has no runner */
  OxoWindow *window;       /* on that runner; or NULL */
  bool has_roster;         /* that runner knows the bots as they now are */
  Job jobs[MAX_LANE_JOBS]; /* the first is being played */
  unsigned n_jobs;
  uint64_t job_size; /* for the next */
  int64_t since;     /* when the first job began */
  unsigned deaths;   /* of its runners, since its last record */
} Lane;

struct OxoDispatcher {
  const OxoLineup *lineup;
  const OxoMatchRow *match;
  OxoSchedule *schedule;
  OxoLedger *ledger;
  OxoDispatcherObserver observer;

  Lane lanes[OXO_MAX_CONCURRENCY];
  unsigned allowed;    /* lanes from this index on get no jobs */
  unsigned first_core; /* from here on, each lane has `width` cores */
  unsigned width;
  uint64_t next; /* the first number that is not given out */
  bool throttled, held;
  int64_t polite_until;
  guint start_pause; /* runs for a moment after each runner is started */

  char *trouble;  /* why it has given up, until the observer is told */
  guint reporter; /* the source that tells it */
};

static void on_frame(const OxoFrame *frame, void *data);

static gboolean report_trouble(void *data)
{
  OxoDispatcher *dispatcher = data;
  g_autofree char *trouble = g_steal_pointer(&dispatcher->trouble);

  dispatcher->reporter = 0;
  dispatcher->observer.played(trouble, dispatcher->observer.data);
  return G_SOURCE_REMOVE;
}

/* The observer may free the dispatcher, so it is not told from within the present call. */
static void give_up(OxoDispatcher *dispatcher, const char *trouble)
{
  if (dispatcher->trouble != NULL)
    return;
  dispatcher->trouble = g_strdup(trouble);
  dispatcher->reporter = g_idle_add_full(G_PRIORITY_HIGH, report_trouble, dispatcher, NULL);
}

static void end_runner(Lane *lane)
{
  g_clear_pointer(&lane->link, oxo_link_close);
  g_clear_pointer(&lane->window, oxo_window_free);
}

static void add_roster(Lane *lane)
{
  const OxoLineup *lineup = lane->dispatcher->lineup;
  g_autoptr(GPtrArray) bots = g_ptr_array_new();

  for (unsigned i = 0; i < lineup->n_players; i++)
    g_ptr_array_add(bots, lineup->players[i].bot);
  oxo_roster_add(oxo_link_outbox(lane->link), lane->dispatcher->match->rules_name, bots);
  lane->has_roster = true;
}

static bool start_runner(Lane *lane)
{
  g_autoptr(GError) error = NULL;
  int window;

  g_assert(lane->link == NULL);
  lane->window = oxo_window_new(&window); /* without one it plays all the same, unseen */
  lane->link = oxo_link_open_with_window(window, on_frame, lane, &error);
  if (lane->link == NULL) {
    end_runner(lane);
    give_up(lane->dispatcher, error->message);
    return false;
  }
  oxo_link_yield(lane->link);
  lane->has_roster = false;
  return true;
}

static void send_job(Lane *lane, const Job *job, bool careful)
{
  OxoDispatcher *dispatcher = lane->dispatcher;
  g_autoptr(GByteArray) body =
      g_byte_array_sized_new((unsigned) ((job->end - job->next) * sizeof(OxoFixture)));
  const OxoOptions *options = dispatcher->lineup->options;
  OxoJob head = {.careful = careful,
                 .polite = g_get_monotonic_time() < dispatcher->polite_until,
                 .restart = options->restart,
                 .opening_rule = options->opening_rule,
                 .match = dispatcher->match->id,
                 .first = job->next,
                 .adjudication = options->adjudication};

  g_assert(lane->link != NULL);
  g_assert(job->next < job->end);
  if (!lane->has_roster)
    add_roster(lane);
  if (options->affinity)
    oxo_cores_pick(dispatcher->first_core + lane->index * dispatcher->width, dispatcher->width,
                   &head);
  for (uint64_t number = job->next; number < job->end; number++) {
    OxoSlot slot = oxo_schedule_slot(dispatcher->schedule, number);
    const OxoGame *opening = oxo_schedule_opening(dispatcher->schedule, slot.round);
    OxoFixture fixture = {.seed = oxo_seed_derive(dispatcher->match->seed, number),
                          .x = slot.x,
                          .o = slot.o,
                          .n_opening = oxo_game_n_moves(opening)};

    oxo_job_append_fixture(body, &fixture, oxo_game_moves(opening));
  }
  oxo_job_add(oxo_link_outbox(lane->link), &head, body);
  oxo_link_flush(lane->link);
}

static gboolean on_start_pause_over(void *data)
{
  OxoDispatcher *dispatcher = data;

  dispatcher->start_pause = 0;
  oxo_dispatcher_feed(dispatcher);
  return G_SOURCE_REMOVE;
}

/* Starting a runner takes milliseconds, so callers get a turn between one and the next. */
static bool connect_lane(Lane *lane)
{
  OxoDispatcher *dispatcher = lane->dispatcher;

  if (lane->link != NULL)
    return true;
  if (dispatcher->start_pause != 0)
    return false;
  if (!start_runner(lane))
    return false;
  dispatcher->start_pause = g_timeout_add(START_PAUSE_MS, on_start_pause_over, dispatcher);
  return true;
}

/* The number after the last known game's. The schedule may gain more at any time. */
static uint64_t end_of(const OxoDispatcher *dispatcher)
{
  return oxo_schedule_number_after(dispatcher->schedule, dispatcher->schedule->known);
}

static bool has_games_to_give(const OxoDispatcher *dispatcher)
{
  return dispatcher->next < end_of(dispatcher) && !dispatcher->held &&
         dispatcher->trouble == NULL && oxo_ledger_backlog(dispatcher->ledger) < MAX_BACKLOG_BYTES;
}

static bool is_allowed(const Lane *lane)
{
  return lane->index < lane->dispatcher->allowed;
}

/* A slow game is not given in advance, since another lane may be free for it sooner. */
static bool wants_job(const Lane *lane)
{
  unsigned most = lane->job_size > 1 ? MAX_LANE_JOBS : 1;

  return is_allowed(lane) && lane->n_jobs < most;
}

/* Near the end of the match, a lane gets no more than its share of the games that are left. */
static void give_job(Lane *lane)
{
  OxoDispatcher *dispatcher = lane->dispatcher;
  uint64_t left = end_of(dispatcher) - dispatcher->next;
  uint64_t share = (left - 1) / dispatcher->allowed + 1;
  uint64_t size = MIN(lane->job_size, share);
  Job job = {.next = dispatcher->next, .end = dispatcher->next + size, .size = size};

  g_assert(lane->n_jobs < MAX_LANE_JOBS);
  g_assert(job.end <= end_of(dispatcher));
  if (lane->n_jobs == 0)
    lane->since = g_get_monotonic_time();
  lane->jobs[lane->n_jobs] = job;
  lane->n_jobs++;
  dispatcher->next = job.end;
  send_job(lane, &job, false);
}

static void feed_lane(Lane *lane)
{
  while (wants_job(lane) && has_games_to_give(lane->dispatcher)) {
    if (!connect_lane(lane))
      break;
    give_job(lane);
  }
  if (lane->n_jobs == 0 && !is_allowed(lane))
    end_runner(lane);
}

/* Drops the first job, and sizes later ones by its speed. */
static void finish_job(Lane *lane)
{
  int64_t now = g_get_monotonic_time();
  uint64_t took = (uint64_t) MAX(now - lane->since, 1);
  uint64_t fitting = lane->jobs[0].size * JOB_US / took;
  uint64_t most = lane->dispatcher->throttled ? MAX_THROTTLED_GAMES : MAX_JOB_GAMES;

  G_STATIC_ASSERT(MAX_LANE_JOBS == 2);
  g_assert(lane->n_jobs > 0);
  lane->job_size = CLAMP(fitting, 1, MIN(MAX_JOB_GROWTH * lane->job_size, most));
  lane->since = now;
  lane->jobs[0] = lane->jobs[1];
  lane->n_jobs--;
}

/* For a runner that has died, or cannot be believed. An idle lane starts none until it is fed. */
static void replace_runner(Lane *lane)
{
  end_runner(lane);
  if (lane->n_jobs == 0)
    return;
  lane->deaths++;
  if (lane->deaths == MAX_DEATHS) {
    const char *advice = oxo_rules_use_plugin(&lane->dispatcher->match->rules)
                             ? ". The game's plugin may give it other answers than it gives oxod: "
                               "try `oxoctl plugin check`"
                             : "";
    g_autofree char *trouble = g_strdup_printf("The runner keeps dying in game %" G_GUINT64_FORMAT
                                               ", and no bot is seen to be at fault%s",
                                               lane->jobs[0].next, advice);

    give_up(lane->dispatcher, trouble);
    return;
  }
  if (!start_runner(lane))
    return;
  for (unsigned i = 0; i < lane->n_jobs; i++)
    send_job(lane, &lane->jobs[i], true);
}

/* The dispatcher may be gone afterwards. */
static void take_records(Lane *lane, const OxoFrame *frame)
{
  OxoDispatcher *dispatcher = lane->dispatcher;
  Job *job = &lane->jobs[0];
  unsigned count = oxo_ledger_take(dispatcher->ledger, job->next, frame->data, frame->size,
                                   job->end - job->next);

  if (count == 0) {
    replace_runner(lane);
    return;
  }
  lane->deaths = 0;
  job->next += count;
  g_assert(job->next <= job->end);
  if (job->next == job->end)
    finish_job(lane);
  feed_lane(lane);
  dispatcher->observer.played(NULL, dispatcher->observer.data);
}

static void take_error(OxoDispatcher *dispatcher, const OxoFrame *frame)
{
  g_autoptr(GError) error = oxo_message_read_error(frame);

  give_up(dispatcher, error->message);
}

static void take_warning(OxoDispatcher *dispatcher, const OxoFrame *frame)
{
  g_autofree char *warning =
      oxo_text_printable((const char *) frame->data, frame->size, MAX_WARNING);

  dispatcher->observer.warned(warning, dispatcher->observer.data);
}

static void on_frame(const OxoFrame *frame, void *data)
{
  Lane *lane = data;

  if (frame == NULL) {
    replace_runner(lane);
    return;
  }
  if (lane->dispatcher->trouble != NULL)
    return;
  if (frame->type == OXO_FRAME_RECORDS && lane->n_jobs > 0)
    take_records(lane, frame);
  else if (frame->type == OXO_FRAME_ERROR)
    take_error(lane->dispatcher, frame);
  else if (frame->type == OXO_FRAME_WARNING)
    take_warning(lane->dispatcher, frame);
  else
    replace_runner(lane);
}

/* The most threads that any of its bots has. Only one bot of a game thinks at a time. */
static unsigned width_of(const OxoLineup *lineup)
{
  unsigned width = 1;

  for (unsigned i = 0; i < lineup->n_players; i++)
    if (lineup->players[i].bot != NULL)
      width = MAX(width, lineup->players[i].bot->threads);
  return width;
}

OxoDispatcher *oxo_dispatcher_new(const OxoLineup *lineup, const OxoMatchRow *match,
                                  OxoSchedule *schedule, OxoLedger *ledger,
                                  const OxoDispatcherObserver *observer)
{
  OxoDispatcher *dispatcher = g_new(OxoDispatcher, 1);

  *dispatcher = (OxoDispatcher){.lineup = lineup,
                                .match = match,
                                .schedule = schedule,
                                .ledger = ledger,
                                .observer = *observer,
                                .width = width_of(lineup),
                                .next = oxo_schedule_number_after(schedule, match->played)};

  for (unsigned i = 0; i < OXO_MAX_CONCURRENCY; i++)
    dispatcher->lanes[i] = (Lane){.dispatcher = dispatcher, .index = i, .job_size = 1};
  return dispatcher;
}

void oxo_dispatcher_free(OxoDispatcher *dispatcher)
{
  for (unsigned i = 0; i < OXO_MAX_CONCURRENCY; i++)
    end_runner(&dispatcher->lanes[i]);
  g_clear_handle_id(&dispatcher->reporter, g_source_remove);
  g_clear_handle_id(&dispatcher->start_pause, g_source_remove);
  g_free(dispatcher->trouble);
  g_free(dispatcher);
}

unsigned oxo_dispatcher_width(const OxoDispatcher *dispatcher)
{
  return dispatcher->width;
}

unsigned oxo_dispatcher_concurrency(const OxoDispatcher *dispatcher)
{
  return (unsigned) dispatcher->lineup->options->concurrency;
}

void oxo_dispatcher_feed(OxoDispatcher *dispatcher)
{
  for (unsigned i = 0; i < OXO_MAX_CONCURRENCY; i++)
    feed_lane(&dispatcher->lanes[i]);
}

void oxo_dispatcher_renew_bots(OxoDispatcher *dispatcher)
{
  for (unsigned i = 0; i < OXO_MAX_CONCURRENCY; i++)
    dispatcher->lanes[i].has_roster = false;
}

void oxo_dispatcher_allow(OxoDispatcher *dispatcher, unsigned count, unsigned first_core)
{
  dispatcher->allowed = MIN(count, OXO_MAX_CONCURRENCY);
  dispatcher->first_core = first_core;
  oxo_dispatcher_feed(dispatcher);
}

void oxo_dispatcher_throttle(OxoDispatcher *dispatcher, bool held)
{
  dispatcher->throttled = true;
  dispatcher->held = held;
  oxo_dispatcher_feed(dispatcher);
}

void oxo_dispatcher_give_way(OxoDispatcher *dispatcher)
{
  dispatcher->polite_until = g_get_monotonic_time() + POLITE_US;
}

OxoGlimpse *oxo_dispatcher_look(const OxoDispatcher *dispatcher, unsigned lane_index)
{
  const Lane *lane = &dispatcher->lanes[lane_index];
  g_autofree OxoGlimpse *glimpse = NULL;

  if (lane->window == NULL)
    return NULL;
  glimpse = oxo_window_look(lane->window, &dispatcher->match->rules);
  for (unsigned i = 0; glimpse != NULL && i < lane->n_jobs; i++)
    if (glimpse->number >= lane->jobs[i].next && glimpse->number < lane->jobs[i].end)
      return g_steal_pointer(&glimpse);
  return NULL;
}
