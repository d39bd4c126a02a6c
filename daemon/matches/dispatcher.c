#include "matches/dispatcher.h"

#include "base/seed.h"
#include "base/text.h"
#include "pool/cores.h"
#include "pool/link.h"

#define JOB_US (10 * G_TIME_SPAN_MILLISECOND)
#define POLITE_US (2 * G_TIME_SPAN_SECOND)
#define MAX_JOB_GAMES 2048
#define MAX_THROTTLED_GAMES 64
#define MAX_BACKLOG (8 << 20)
#define MAX_DEATHS 3
#define MAX_WARNING 400
#define START_PAUSE_MS 1

typedef struct {
  uint64_t next, end; /* the numbers whose records are still to come */
  uint64_t size;
} Job;

typedef struct {
  OxoDispatcher *dispatcher;
  unsigned index;
  OxoLink *link;
  Job jobs[2]; /* a second keeps a quick lane from waiting for the daemon */
  unsigned n_jobs;
  uint64_t job_size;
  int64_t since; /* when the first job began */
  unsigned deaths;
} Lane;

struct OxoDispatcher {
  const OxoLineup *lineup;
  const OxoMatchRow *match;
  OxoSchedule *schedule;
  OxoLedger *ledger;
  OxoDispatcherObserver observer;

  Lane lanes[OXO_MAX_CONCURRENCY];
  unsigned allowed, first_core, width;
  uint64_t next, end; /* the numbers that are not given out */
  bool throttled, held;
  int64_t polite_until;
  char *trouble;
  guint reporter;
  guint start_pause; /* runs for a moment after each runner is started */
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

static void give_up(OxoDispatcher *dispatcher, const char *trouble)
{
  if (dispatcher->trouble != NULL)
    return;
  dispatcher->trouble = g_strdup(trouble);
  dispatcher->reporter = g_idle_add_full(G_PRIORITY_HIGH, report_trouble, dispatcher, NULL);
}

static bool open_link(Lane *lane)
{
  const OxoLineup *lineup = lane->dispatcher->lineup;
  g_autoptr(GPtrArray) bots = g_ptr_array_new();
  g_autoptr(GError) error = NULL;

  if ((lane->link = oxo_link_open(on_frame, lane, &error)) == NULL) {
    give_up(lane->dispatcher, error->message);
    return false;
  }
  oxo_link_yield(lane->link);
  for (unsigned i = 0; i < lineup->n_players; i++)
    g_ptr_array_add(bots, lineup->players[i].bot);
  oxo_roster_add(oxo_link_outbox(lane->link), lane->dispatcher->match->rules_name, bots);
  return true;
}

static void send_job(Lane *lane, const Job *job, bool careful)
{
  OxoDispatcher *dispatcher = lane->dispatcher;
  g_autoptr(GByteArray) body =
      g_byte_array_sized_new((unsigned) ((job->end - job->next) * sizeof(OxoFixture)));
  OxoJob head = {.careful = careful, .polite = g_get_monotonic_time() < dispatcher->polite_until};

  if (dispatcher->lineup->options->affinity)
    oxo_cores_pick(dispatcher->first_core + lane->index * dispatcher->width, dispatcher->width,
                   &head);
  for (uint64_t number = job->next; number < job->end; number++) {
    OxoSlot slot = oxo_schedule_slot(dispatcher->schedule, number);
    const OxoGame *opening = oxo_schedule_opening(dispatcher->schedule, slot.round);
    OxoFixture fixture = {oxo_seed_derive(dispatcher->match->seed, number), slot.x, slot.o,
                          opening->n_moves};

    oxo_job_append_fixture(body, &fixture, opening->moves);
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
  if (dispatcher->start_pause != 0 || !open_link(lane))
    return false;
  dispatcher->start_pause = g_timeout_add(START_PAUSE_MS, on_start_pause_over, dispatcher);
  return true;
}

static bool wants_job(const Lane *lane)
{
  const OxoDispatcher *dispatcher = lane->dispatcher;

  return lane->index < dispatcher->allowed && lane->n_jobs < (lane->job_size > 1 ? 2 : 1) &&
         dispatcher->next < dispatcher->end && !dispatcher->held && dispatcher->trouble == NULL &&
         oxo_ledger_backlog(dispatcher->ledger) < MAX_BACKLOG;
}

static void feed(Lane *lane)
{
  OxoDispatcher *dispatcher = lane->dispatcher;

  while (wants_job(lane)) {
    uint64_t share = (dispatcher->end - dispatcher->next - 1) / dispatcher->allowed + 1;
    uint64_t size = MIN(lane->job_size, share);

    if (!connect_lane(lane))
      break;
    if (lane->n_jobs == 0)
      lane->since = g_get_monotonic_time();
    lane->jobs[lane->n_jobs] = (Job){dispatcher->next, dispatcher->next + size, size};
    dispatcher->next += size;
    send_job(lane, &lane->jobs[lane->n_jobs++], false);
  }
  if (lane->n_jobs == 0 && lane->index >= dispatcher->allowed)
    g_clear_pointer(&lane->link, oxo_link_close);
}

static void finish_job(Lane *lane)
{
  int64_t now = g_get_monotonic_time();
  uint64_t fitting = lane->jobs[0].size * JOB_US / (uint64_t) MAX(now - lane->since, 1);
  uint64_t most = lane->dispatcher->throttled ? MAX_THROTTLED_GAMES : MAX_JOB_GAMES;

  lane->job_size = CLAMP(fitting, 1, MIN(4 * lane->job_size, most));
  lane->since = now;
  lane->jobs[0] = lane->jobs[1];
  lane->n_jobs--;
}

static void start_again(Lane *lane)
{
  g_clear_pointer(&lane->link, oxo_link_close);
  if (lane->n_jobs == 0)
    return;
  if (++lane->deaths == MAX_DEATHS) {
    g_autofree char *trouble = g_strdup_printf("The runner keeps dying in game %" G_GUINT64_FORMAT
                                               ", and no bot is seen to be at fault",
                                               lane->jobs[0].next);

    give_up(lane->dispatcher, trouble);
  } else if (open_link(lane)) {
    for (unsigned i = 0; i < lane->n_jobs; i++)
      send_job(lane, &lane->jobs[i], true);
  }
}

static void on_frame(const OxoFrame *frame, void *data)
{
  Lane *lane = data;
  OxoDispatcher *dispatcher = lane->dispatcher;
  Job *job = &lane->jobs[0];
  unsigned count = 0;

  if (dispatcher->trouble != NULL && frame != NULL)
    return;
  if (frame != NULL && frame->type == OXO_FRAME_ERROR) {
    g_autoptr(GError) error = oxo_message_read_error(frame);

    give_up(dispatcher, error->message);
    return;
  }
  if (frame != NULL && frame->type == OXO_FRAME_WARNING) {
    g_autofree char *warning =
        oxo_text_printable((const char *) frame->data, frame->size, MAX_WARNING);

    dispatcher->observer.warned(warning, dispatcher->observer.data);
    return;
  }
  if (frame != NULL && frame->type == OXO_FRAME_RECORDS && lane->n_jobs > 0)
    count = oxo_ledger_take(dispatcher->ledger, job->next, frame->data, frame->size,
                            job->end - job->next);
  if (count == 0) {
    start_again(lane);
    return;
  }

  lane->deaths = 0;
  job->next += count;
  if (job->next == job->end)
    finish_job(lane);
  feed(lane);
  dispatcher->observer.played(NULL, dispatcher->observer.data);
}

OxoDispatcher *oxo_dispatcher_new(const OxoLineup *lineup, const OxoMatchRow *match,
                                  OxoSchedule *schedule, OxoLedger *ledger,
                                  const OxoDispatcherObserver *observer)
{
  OxoDispatcher *dispatcher = g_new(OxoDispatcher, 1);

  *dispatcher = (OxoDispatcher){lineup, match, schedule, ledger, *observer, .width = 1};
  dispatcher->next = schedule->skipped + match->played + 1;
  dispatcher->end = schedule->total != 0 ? schedule->skipped + schedule->total + 1 : G_MAXINT64;
  for (unsigned i = 0; i < OXO_MAX_CONCURRENCY; i++)
    dispatcher->lanes[i] = (Lane){.dispatcher = dispatcher, .index = i, .job_size = 1};
  for (unsigned i = 0; i < lineup->n_players; i++)
    if (lineup->players[i].bot != NULL)
      dispatcher->width = MAX(dispatcher->width, lineup->players[i].bot->threads);
  return dispatcher;
}

void oxo_dispatcher_free(OxoDispatcher *dispatcher)
{
  for (unsigned i = 0; i < OXO_MAX_CONCURRENCY; i++)
    g_clear_pointer(&dispatcher->lanes[i].link, oxo_link_close);
  g_clear_handle_id(&dispatcher->reporter, g_source_remove);
  g_clear_handle_id(&dispatcher->start_pause, g_source_remove);
  g_free(dispatcher->trouble);
  g_free(dispatcher);
}

unsigned oxo_dispatcher_width(const OxoDispatcher *dispatcher)
{
  return dispatcher->width;
}

void oxo_dispatcher_feed(OxoDispatcher *dispatcher)
{
  for (unsigned i = 0; i < OXO_MAX_CONCURRENCY; i++)
    feed(&dispatcher->lanes[i]);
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
