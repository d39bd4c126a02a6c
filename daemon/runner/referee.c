#include "runner/referee.h"

#include "base/error.h"
#include "records/packed.h"
#include "runner/watchdog.h"

#include <sched.h>

#define SEND_BYTES (128 << 10)
#define YIELD_US 300
#define SEND_US (50 * G_TIME_SPAN_MILLISECOND)

struct OxoReferee {
  OxoDriverCache *cache;
  GPtrArray *bots;
  OxoGame *game;
  OxoJob job;
  cpu_set_t anywhere;
  GByteArray *records, *out;
  int64_t sent; /* when records last went out */

  /* The game in hand. */
  OxoPacked record;
  OxoDriver *players[2];
  OxoRequest request;
  int64_t began;
  uint32_t *times;
};

OxoReferee *oxo_referee_new(OxoDriverCache *cache, const OxoFrame *roster, GError **error)
{
  g_autoptr(GVariant) body = oxo_frame_variant(roster, OXO_ROSTER_TYPE);
  g_autoptr(GVariantIter) bots = NULL;
  OxoReferee *referee;
  const char *name;
  GVariant *packed;
  OxoRules rules;

  g_variant_get(body, "(&sa" OXO_BOT_TYPE ")", &name, &bots);
  if (!oxo_rules_parse(name, &rules, error))
    return NULL;

  referee = g_new0(OxoReferee, 1);
  referee->cache = cache;
  referee->bots = g_ptr_array_new_with_free_func((GDestroyNotify) oxo_bot_unref);
  while (g_variant_iter_loop(bots, "@" OXO_BOT_TYPE, &packed))
    g_ptr_array_add(referee->bots, oxo_bot_unpack(packed));
  referee->game = oxo_game_new(&rules);
  referee->times = g_new0(uint32_t, oxo_rules_cells(&rules));
  referee->records = g_byte_array_new();
  referee->out = g_byte_array_new();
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
  g_free(referee);
}

static void send_records(OxoReferee *referee)
{
  if (referee->records->len > 0)
    oxo_frame_add(referee->out, OXO_FRAME_RECORDS, referee->records->data, referee->records->len,
                  NULL, 0);
  oxo_frames_flush(referee->out, OXO_WIRE_FD);
  g_byte_array_set_size(referee->records, 0);
  referee->sent = oxo_now();
}

static void on_warning(const char *warning, void *data)
{
  OxoReferee *referee = data;

  oxo_frame_add(referee->out, OXO_FRAME_WARNING, warning, strlen(warning), NULL, 0);
  oxo_frames_flush(referee->out, OXO_WIRE_FD);
}

static void keep_record(OxoReferee *referee, OxoOutcome outcome, const char *detail)
{
  OxoPacked *record = &referee->record;

  record->outcome = outcome;
  record->detail = detail;
  record->moves = referee->game->moves;
  record->n_moves = referee->game->n_moves;
  record->ended = record->started + MAX(referee->request.asked - referee->began, 0);
  oxo_packed_append(referee->records, &referee->game->rules, record);
}

static void keep_forfeit(OxoReferee *referee, OxoMark loser, const GError *fault)
{
  const OxoBot *bot =
      referee->bots->pdata[loser == OXO_MARK_X ? referee->record.x : referee->record.o];
  g_autofree char *detail = g_strdup_printf("%s: %s", bot->name, fault->message);

  referee->request.asked = oxo_now();
  keep_record(referee, oxo_outcome_loss(loser, fault->code), detail);
}

static void on_overrun(void *data)
{
  OxoReferee *referee = data;
  OxoMark mark = oxo_game_turn(referee->game);
  g_autoptr(GError) fault = oxo_driver_overrun(
      referee->players[oxo_side(mark)], referee->request.left, oxo_now() - referee->request.asked);

  keep_forfeit(referee, mark, fault);
  send_records(referee);
}

/* Ends the game that a driver's failure has broken off. */
static bool settle(OxoReferee *referee, OxoMark mark, GError *cause, GError **error)
{
  g_autoptr(GError) fault = cause;
  OxoDriver *rival = referee->players[oxo_side(oxo_opponent(mark))];

  if (g_error_matches(fault, OXO_FAULT, OXO_REASON_ABORTED)) {
    oxo_child_add_tail(rival->child, rival->child->fault);
    keep_forfeit(referee, oxo_opponent(mark), rival->child->fault);
    rival->broken = true;
    oxo_driver_cache_drop(referee->cache, rival);
  } else if (fault->domain == OXO_FAULT) {
    keep_forfeit(referee, mark, fault);
  } else {
    const OxoBot *bot =
        referee->bots->pdata[mark == OXO_MARK_X ? referee->record.x : referee->record.o];

    g_propagate_prefixed_error(error, g_steal_pointer(&fault), "%s: ", bot->name);
  }
  oxo_driver_cache_drop(referee->cache, referee->players[oxo_side(mark)]);
  return fault != NULL;
}

static bool play_moves(OxoReferee *referee, int64_t left[2], GError **error)
{
  OxoRequest *request = &referee->request;
  OxoGame *game = referee->game;
  OxoMark mark;

  while ((mark = oxo_game_turn(game)) != OXO_MARK_NONE) {
    OxoDriver *driver = referee->players[oxo_side(mark)];
    OxoChild *rival = referee->players[!oxo_side(mark)]->child;
    GError *fault = NULL;
    OxoReply reply;
    bool moved;

    /* A bot that computes out of turn would eat its opponent's time, on their one core. */
    if (rival != NULL && !driver->quick)
      oxo_child_stop(rival);
    if (driver->child != NULL)
      driver->child->rival = rival;
    request->left = left[oxo_side(mark)];
    moved = oxo_driver_move(driver, request, &reply, &fault);
    if (driver->child != NULL)
      driver->child->rival = NULL;

    if (!moved)
      return settle(referee, mark, fault, error);
    if (reply.reason == OXO_REASON_RESIGNED) {
      keep_record(referee, oxo_outcome_loss(mark, OXO_REASON_RESIGNED), NULL);
      return true;
    }
    left[oxo_side(mark)] = oxo_clock_charge(&driver->bot->control, request->left, reply.used);
    referee->times[game->n_moves - 1] = (uint32_t) (reply.used / 1000);
    if (reply.used >= 1000)
      referee->record.times = referee->times;
  }
  keep_record(referee, game->outcome, NULL);
  return true;
}

static bool play_game(OxoReferee *referee, const OxoFixture *fixture, GError **error)
{
  OxoDriverCache *cache = referee->cache;
  int64_t left[2];

  memset(referee->times, 0, fixture->n_opening * sizeof *referee->times);
  referee->record = (OxoPacked){.x = (uint8_t) fixture->x,
                                .o = (uint8_t) fixture->o,
                                .opening = fixture->n_opening,
                                .started = g_get_real_time()};
  referee->began = oxo_now();
  referee->players[0] = referee->players[1] = NULL;

  for (OxoMark mark = OXO_MARK_X; mark <= OXO_MARK_O; mark++) {
    OxoBot *bot = referee->bots->pdata[mark == OXO_MARK_X ? fixture->x : fixture->o];
    GError *fault = NULL;

    left[oxo_side(mark)] = (int64_t) bot->control.game_time * 1000;
    referee->players[oxo_side(mark)] =
        oxo_driver_cache_ready(cache, bot, referee->game, 0, referee->job.careful, &fault);
    if (referee->players[oxo_side(mark)] == NULL)
      return settle(referee, mark, fault, error);
    referee->players[oxo_side(mark)]->warned = on_warning;
    referee->players[oxo_side(mark)]->listener = referee;
  }
  for (unsigned i = 2; i < cache->n_drivers; i++)
    if (cache->drivers[i]->child != NULL)
      oxo_child_stop(cache->drivers[i]->child);

  referee->request = (OxoRequest){.game = referee->game, .seed = fixture->seed, .asked = oxo_now()};
  return play_moves(referee, left, error);
}

/* Bots take their cores from the runner when they start, so they start again after a move. */
static void take_job(OxoReferee *referee, const OxoJob *job)
{
  cpu_set_t cpus;

  referee->job.polite = job->polite;
  if (memcmp(job, &referee->job, sizeof *job) == 0)
    return;
  referee->job = *job;
  oxo_driver_cache_clear(referee->cache);

  CPU_ZERO(&cpus);
  for (size_t cpu = 0; cpu < OXO_MAX_CPUS; cpu++)
    if ((job->cpus[cpu / 64] >> cpu % 64 & 1) != 0)
      CPU_SET(cpu, &cpus);
  sched_setaffinity(0, sizeof cpus, CPU_COUNT(&cpus) > 0 ? &cpus : &referee->anywhere);
}

static bool take(OxoFrame *frame, void *into, size_t size)
{
  if (frame->size < size)
    return false;
  memcpy(into, frame->data, size);
  frame->data += size;
  frame->size -= (uint32_t) size;
  return true;
}

static bool take_fixture(OxoReferee *referee, OxoFrame *frame, OxoFixture *fixture)
{
  OxoMove move;

  if (!take(frame, fixture, sizeof *fixture) || MAX(fixture->x, fixture->o) >= referee->bots->len)
    return false;
  oxo_game_reset(referee->game);
  for (unsigned i = 0; i < fixture->n_opening; i++)
    if (!take(frame, &move, sizeof move) || !oxo_game_play(referee->game, move))
      return false;
  return true;
}

/* With every core playing, this is what lets the daemon's callers be answered promptly. A yield
 * reaches only those whose turn it is anyway. A sleep reaches all, and costs a quarter of the
 * games. */
static void give_way(const OxoReferee *referee)
{
  if (referee->job.polite)
    g_usleep(1);
  else
    sched_yield();
}

bool oxo_referee_run(OxoReferee *referee, const OxoFrame *job, GError **error)
{
  OxoFrame rest = *job;
  int64_t yielded = 0;
  OxoFixture fixture;
  OxoJob head;
  bool good = take(&rest, &head, sizeof head) || OXO_THROW(error, FAILED, "A job is cut short");

  if (good)
    take_job(referee, &head);
  oxo_watchdog_on_overrun(on_overrun, referee);
  referee->sent = oxo_now();
  while (good && rest.size > 0) {
    good = take_fixture(referee, &rest, &fixture) ? play_game(referee, &fixture, error)
                                                  : OXO_THROW(error, FAILED, "A job is malformed");
    if (referee->request.asked - yielded > YIELD_US) {
      give_way(referee);
      yielded = oxo_now();
    }
    if (rest.size > 0 &&
        (referee->records->len > SEND_BYTES || referee->request.asked - referee->sent > SEND_US))
      send_records(referee);
  }
  oxo_watchdog_set_busy(
      false); /* the daemon may hang up at once, and the bots are owed a tidy end */
  send_records(referee);
  return good;
}
