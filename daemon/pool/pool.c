/* A question is a request for one move, and a worker is a runner that answers one at a time. Each
 * question carries its whole position, so any worker can answer it. The one that last had that game
 * is preferred, since its bot is still running there.
 *
 * Questions wait in two queues, which take turns: games' moves, and hints and analyses. Only two
 * workers to a core may start thinking at once, since more would lose on time. But games with long
 * clocks must not shut out the rest. A worker that has thought for a while no longer counts, up to
 * a hard limit on all workers.
 *
 * Bots that have no deadline could still hold every worker for good. When a question has waited
 * long, one of those is displaced: it is stopped, and asked again from a third queue. */
#include "pool/pool.h"

#include "base/error.h"
#include "base/text.h"
#include "pool/cores.h"
#include "pool/link.h"

#define KEEP_IN_GAME_MS 60000 /* how long an idle worker lives, with a game and without */
#define KEEP_AFTER_MS 1000
#define LONG_THINK_US (1500 * G_TIME_SPAN_MILLISECOND)
#define LONG_WAIT_US (2 * LONG_THINK_US)
#define RETRY_MS (LONG_THINK_US / 1000 / 4)
#define SPARE_WORKERS 12 /* for when others are held by long thinks */
#define MAX_ATTEMPTS 3

typedef enum {
  MOVES,
  ANALYSES,
  DISPLACED,
  N_QUEUES,
} QueueKind;

typedef struct {
  OxoPool *pool;
  OxoLink *link;
  OxoQuestion *question; /* or NULL while it is idle */
  int64_t since;         /* when it was given that */
  uint64_t game;         /* whose bot it keeps; or 0 */
  guint idle_timer;
} Worker;

/* It either has a worker, or is in its queue. */
struct OxoQuestion {
  GList node;
  OxoPool *pool;
  Worker *worker;
  QueueKind queue;
  OxoAskMessage message;
  int64_t asked;
  unsigned attempts;

  void (*said)(const char *text, void *data);
  void (*answered)(const OxoReply *reply, const char *text, void *data);
  void *data;
};

struct OxoPool {
  GPtrArray *workers;
  GQueue queues[N_QUEUES];
  QueueKind turn; /* MOVES or ANALYSES: which is served next */
  guint pump;     /* the timer that hands questions over */
  bool pump_is_late;
  OxoDiedFunc died;
  void *data;
};

static gboolean on_pump(void *data);

static bool has_waiting_questions(const OxoPool *pool)
{
  for (QueueKind kind = 0; kind < N_QUEUES; kind++)
    if (pool->queues[kind].length > 0)
      return true;
  return false;
}

static void schedule_pump(OxoPool *pool, unsigned delay_ms)
{
  if (pool->pump_is_late)
    g_clear_handle_id(&pool->pump, g_source_remove);
  if (pool->pump == 0 && has_waiting_questions(pool)) {
    pool->pump = g_timeout_add(delay_ms, on_pump, pool);
    pool->pump_is_late = delay_ms > 0;
  }
}

static void worker_free(void *data)
{
  Worker *worker = data;

  g_clear_handle_id(&worker->idle_timer, g_source_remove);
  g_clear_pointer(&worker->link, oxo_link_close);
  g_free(worker);
}

/* Ends its runner, and frees it. */
static void dismiss(Worker *worker)
{
  schedule_pump(worker->pool, 0);
  g_ptr_array_remove(worker->pool->workers, worker);
}

static gboolean on_idle_too_long(void *data)
{
  Worker *worker = data;

  worker->idle_timer = 0;
  dismiss(worker);
  return G_SOURCE_REMOVE;
}

static void start_idle_timer(Worker *worker)
{
  g_assert(worker->question == NULL);
  g_clear_handle_id(&worker->idle_timer, g_source_remove);
  worker->idle_timer =
      g_timeout_add(worker->game != 0 ? KEEP_IN_GAME_MS : KEEP_AFTER_MS, on_idle_too_long, worker);
}

static GQueue *queue_of(const OxoQuestion *question)
{
  return &question->pool->queues[question->queue];
}

static void question_free(OxoQuestion *question)
{
  oxo_ask_message_clear(&question->message);
  g_free(question);
}

static void answer(OxoQuestion *question, const OxoReply *reply, const char *text)
{
  question->answered(reply, text, question->data);
  question_free(question);
}

/* Its runner has died. A bot that shared that process gets one of its own, where blame is certain.
 */
static void ask_again(OxoQuestion *question)
{
  g_autoptr(OxoBot) before = question->message.bot;
  OxoBot model = *before;

  model.isolation = MAX(model.isolation, OXO_ISOLATION_PROCESS);
  question->message.bot = oxo_bot_new(&model, NULL);
  question->worker = NULL;
  question->attempts++;
  if (question->attempts == MAX_ATTEMPTS)
    answer(question, NULL, "its runner keeps dying");
  else
    g_queue_push_head_link(queue_of(question), &question->node);
}

static void on_bot_died(const OxoPool *pool, const OxoFrame *frame)
{
  OxoDeath death;
  g_autofree char *detail = oxo_message_read_death(frame, &death);

  if (pool->died != NULL)
    pool->died(death.game, death.mark, death.reason, detail, pool->data);
}

static void on_runner_lost(Worker *worker)
{
  OxoQuestion *question = worker->question;
  OxoPool *pool = worker->pool;

  dismiss(worker);
  if (question != NULL)
    ask_again(question);
  schedule_pump(pool, 0);
}

static void on_said(const OxoQuestion *question, const OxoFrame *frame)
{
  g_autofree char *text = oxo_text_printable((const char *) frame->data, frame->size, frame->size);

  if (question->said != NULL)
    question->said(text, question->data);
}

static void on_answer(Worker *worker, const OxoFrame *frame)
{
  OxoQuestion *question = g_steal_pointer(&worker->question);
  g_autofree char *text = NULL;
  OxoReply reply;

  if (!oxo_message_read_reply(frame, &reply, &text)) {
    g_autoptr(GError) error = oxo_message_read_error(frame);
    bool game_has_failed = g_error_matches(error, OXO_ERROR, OXO_ERROR_BAD_GAME);

    reply = (OxoReply){.reason = OXO_REASON_ABORTED};
    dismiss(worker);
    answer(question, game_has_failed ? &reply : NULL, error->message);
    return;
  }
  oxo_reply_tidy(&reply, &question->message.rules);
  start_idle_timer(worker);
  schedule_pump(worker->pool, 0);
  if (reply.reason == OXO_REASON_TIME) /* the runner's watchdog may be ending it */
    dismiss(worker);
  answer(question, &reply, text);
}

static void on_frame(const OxoFrame *frame, void *data)
{
  Worker *worker = data;

  if (frame != NULL && frame->type == OXO_FRAME_DIED)
    on_bot_died(worker->pool, frame);
  else if (frame == NULL || worker->question == NULL) /* it has died, or speaks unasked */
    on_runner_lost(worker);
  else if (frame->type == OXO_FRAME_SAID)
    on_said(worker->question, frame);
  else
    on_answer(worker, frame);
}

/* An idle worker: best the one that has this game's bot, else one that holds no game. */
static Worker *find_idle(const OxoPool *pool, uint64_t game)
{
  Worker *best = NULL;

  for (unsigned i = 0; i < pool->workers->len; i++) {
    Worker *worker = pool->workers->pdata[i];

    if (worker->question != NULL)
      continue;
    if (worker->game == game)
      return worker;
    if (best == NULL || worker->game == 0)
      best = worker;
  }
  return best;
}

static Worker *add_worker(OxoPool *pool, GError **error)
{
  Worker *worker = g_new0(Worker, 1);

  worker->pool = pool;
  worker->link = oxo_link_open(on_frame, worker, error);
  if (worker->link == NULL) {
    worker_free(worker);
    return NULL;
  }
  g_ptr_array_add(pool->workers, worker);
  return worker;
}

static void hand_over_first(OxoPool *pool, QueueKind kind)
{
  OxoQuestion *question = g_queue_pop_head_link(&pool->queues[kind])->data;
  Worker *worker = find_idle(pool, question->message.game);
  g_autoptr(GError) error = NULL;

  g_assert(question->worker == NULL);
  if (worker == NULL)
    worker = add_worker(pool, &error);
  if (worker == NULL) {
    answer(question, NULL, error->message);
    return;
  }

  g_clear_handle_id(&worker->idle_timer, g_source_remove);
  worker->question = question;
  worker->since = g_get_monotonic_time();
  if (question->message.game != 0)
    worker->game = question->message.game;
  question->worker = worker;
  oxo_message_add_ask(oxo_link_outbox(worker->link), &question->message);
  oxo_link_flush(worker->link);
}

typedef struct {
  unsigned busy;
  unsigned fresh;     /* of those, the ones that have not thought for long yet */
  unsigned analysing; /* and the ones that work for no game */
} Load;

static Load measure_load(const OxoPool *pool)
{
  int64_t now = g_get_monotonic_time();
  Load load = {0};

  for (unsigned i = 0; i < pool->workers->len; i++) {
    const Worker *worker = pool->workers->pdata[i];

    if (worker->question == NULL)
      continue;
    load.busy++;
    if (now - worker->since < LONG_THINK_US)
      load.fresh++;
    if (worker->question->message.game == 0)
      load.analysing++;
  }
  return load;
}

static unsigned most_workers(void)
{
  return MAX(2 * oxo_cores_count(), 4) + SPARE_WORKERS;
}

static bool can_serve(const OxoPool *pool, QueueKind kind)
{
  unsigned most = most_workers();
  Load load;

  if (pool->queues[kind].length == 0)
    return false;
  load = measure_load(pool);
  if (kind == ANALYSES && load.analysing >= most / 2)
    return false;
  return load.fresh < most - SPARE_WORKERS && load.busy < most;
}

static bool may_be_displaced(const Worker *worker, int64_t now)
{
  const OxoBot *bot;

  if (worker->question == NULL || now - worker->since <= LONG_THINK_US)
    return false;
  bot = worker->question->message.bot;
  return bot->start_time == 0 || (bot->control.move_time == 0 && bot->control.game_time == 0);
}

/* Stops the bot that loses least work by it. False if there is none that may be stopped. */
static bool displace_one(OxoPool *pool)
{
  int64_t now = g_get_monotonic_time();
  Worker *latest = NULL;
  OxoQuestion *question;

  for (unsigned i = 0; i < pool->workers->len; i++) {
    Worker *worker = pool->workers->pdata[i];

    if (may_be_displaced(worker, now) && (latest == NULL || worker->since > latest->since))
      latest = worker;
  }
  if (latest == NULL)
    return false;

  question = latest->question;
  question->worker = NULL;
  question->queue = DISPLACED;
  g_queue_push_tail_link(queue_of(question), &question->node);
  g_ptr_array_remove(pool->workers, latest);
  return true;
}

static bool is_starving(OxoPool *pool, QueueKind kind)
{
  const OxoQuestion *first = g_queue_peek_head(&pool->queues[kind]);

  return first != NULL && g_get_monotonic_time() - first->asked > LONG_WAIT_US &&
         measure_load(pool).busy >= most_workers();
}

static void serve_by_turns(OxoPool *pool)
{
  unsigned misses = 0;

  while (misses < 2) {
    if (can_serve(pool, pool->turn)) {
      hand_over_first(pool, pool->turn);
      misses = 0;
    } else {
      misses++;
    }
    pool->turn = pool->turn == MOVES ? ANALYSES : MOVES;
  }
}

static gboolean on_pump(void *data)
{
  OxoPool *pool = data;

  pool->pump = 0;
  serve_by_turns(pool);

  /* A displaced question displaces no other, or two could take a worker from each other for ever.
   */
  for (QueueKind kind = MOVES; kind <= ANALYSES; kind++) {
    while (is_starving(pool, kind)) {
      if (!displace_one(pool))
        break;
      hand_over_first(pool, kind);
    }
  }
  while (can_serve(pool, DISPLACED))
    hand_over_first(pool, DISPLACED);

  if (pool->pump == 0)
    schedule_pump(pool, RETRY_MS);
  return G_SOURCE_REMOVE;
}

OxoPool *oxo_pool_new(void)
{
  OxoPool *pool = g_new0(OxoPool, 1);

  pool->workers = g_ptr_array_new_with_free_func(worker_free);
  return pool;
}

void oxo_pool_free(OxoPool *pool)
{
  g_clear_handle_id(&pool->pump, g_source_remove);
  g_ptr_array_unref(pool->workers);
  g_free(pool);
}

void oxo_pool_on_died(OxoPool *pool, OxoDiedFunc func, void *data)
{
  pool->died = func;
  pool->data = data;
}

OxoQuestion *oxo_pool_ask(OxoPool *pool, const OxoAsk *ask)
{
  OxoQuestion *question = g_new(OxoQuestion, 1);

  *question = (OxoQuestion){
      .node.data = question,
      .pool = pool,
      .queue = ask->id != 0 ? MOVES : ANALYSES,
      .message = {.bot = oxo_bot_ref(ask->bot),
                  .rules = *oxo_game_rules(ask->game),
                  .moves = g_array_new(FALSE, FALSE, sizeof(OxoMove)),
                  .game = ask->id,
                  .seed = ask->seed,
                  .left = ask->left},
      .asked = g_get_monotonic_time(),
      .said = ask->said,
      .answered = ask->answered,
      .data = ask->data,
  };
  g_array_append_vals(question->message.moves, oxo_game_moves(ask->game),
                      oxo_game_n_moves(ask->game));
  g_queue_push_tail_link(queue_of(question), &question->node);
  schedule_pump(pool, 0);
  return question;
}

void oxo_question_withdraw(OxoQuestion *question)
{
  if (question->worker != NULL)
    dismiss(question->worker);
  else
    g_queue_unlink(queue_of(question), &question->node);
  question_free(question);
}

void oxo_pool_release(OxoPool *pool, uint64_t id)
{
  for (unsigned i = 0; i < pool->workers->len; i++) {
    Worker *worker = pool->workers->pdata[i];

    if (worker->game != id)
      continue;
    worker->game = 0;
    if (worker->question == NULL)
      start_idle_timer(worker);
  }
}
