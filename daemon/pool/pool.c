#include "pool/pool.h"

#include "base/text.h"
#include "pool/cores.h"
#include "pool/link.h"

#define KEEP_IN_GAME_S 60
#define KEEP_AFTER_S 1
#define LONG_THINK_US (1500 * G_TIME_SPAN_MILLISECOND)
#define SPARE_WORKERS 12 /* for when others are held by long thinks */
#define MAX_ATTEMPTS 3
#define LONG_WAIT_US (2 * LONG_THINK_US)

typedef struct {
  OxoPool *pool;
  OxoLink *link;
  OxoQuestion *question;
  uint64_t game;
  int64_t since;
  guint timer;
} Worker;

struct OxoQuestion {
  GList node;
  OxoPool *pool;
  Worker *worker;
  OxoAsk ask;
  char rules[OXO_RULES_NAME_SIZE];
  GVariant *moves;
  unsigned attempts;
  int64_t asked;
  bool displaced; /* it had no deadline, and had to give up its worker */
};

struct OxoPool {
  GPtrArray *workers;
  GQueue waiting[2]; /* games' moves; hints and analyses */
  GQueue displaced;
  guint pump;
  bool pump_is_late, turn;
  OxoDiedFunc died;
  void *data;
};

static void schedule(OxoPool *pool, unsigned delay);

static void worker_free(void *data)
{
  Worker *worker = data;

  g_clear_handle_id(&worker->timer, g_source_remove);
  g_clear_pointer(&worker->link, oxo_link_close);
  g_free(worker);
}

static void dismiss(Worker *worker)
{
  schedule(worker->pool, 0);
  g_ptr_array_remove(worker->pool->workers, worker);
}

static gboolean on_idle_too_long(void *data)
{
  Worker *worker = data;

  worker->timer = 0;
  dismiss(worker);
  return G_SOURCE_REMOVE;
}

static void rest(Worker *worker)
{
  g_clear_handle_id(&worker->timer, g_source_remove);
  worker->timer = g_timeout_add(1000 * (worker->game != 0 ? KEEP_IN_GAME_S : KEEP_AFTER_S),
                                on_idle_too_long, worker);
}

static GQueue *queue_of(const OxoQuestion *question)
{
  if (question->displaced)
    return &question->pool->displaced;
  return &question->pool->waiting[question->ask.id == 0];
}

static void question_free(OxoQuestion *question)
{
  oxo_bot_unref(question->ask.bot);
  g_variant_unref(question->moves);
  g_free(question);
}

static void answer(OxoQuestion *question, const OxoReply *reply, const char *text)
{
  question->ask.answered(reply, text, question->ask.data);
  question_free(question);
}

/* A bot that shared the dead runner gets a process of its own, where blame is certain. */
static void ask_again(OxoQuestion *question)
{
  g_autoptr(OxoBot) before = question->ask.bot;
  OxoBot model = *before;

  model.isolation = MAX(model.isolation, OXO_ISOLATION_PROCESS);
  question->ask.bot = oxo_bot_new(&model, NULL);
  question->worker = NULL;
  if (++question->attempts == MAX_ATTEMPTS)
    answer(question, NULL, "its runner keeps dying");
  else
    g_queue_push_head_link(queue_of(question), &question->node);
}

static void report_death(OxoPool *pool, const OxoFrame *frame)
{
  g_autoptr(GVariant) body = oxo_frame_variant(frame, OXO_DIED_TYPE);
  const char *detail;
  uint32_t mark, reason;
  uint64_t id;

  g_variant_get(body, "(tuu&s)", &id, &mark, &reason, &detail);
  if (pool->died != NULL)
    pool->died(id, mark == OXO_MARK_X ? OXO_MARK_X : OXO_MARK_O,
               reason == OXO_REASON_MEMORY ? OXO_REASON_MEMORY : OXO_REASON_CRASH, detail,
               pool->data);
}

static void on_frame(const OxoFrame *frame, void *data)
{
  Worker *worker = data;
  OxoQuestion *question = worker->question;
  OxoPool *pool = worker->pool;
  g_autoptr(GError) error = NULL;
  g_autofree char *text = NULL;
  OxoReply reply;

  if (frame != NULL && frame->type == OXO_FRAME_DIED) {
    report_death(pool, frame);
  } else if (frame == NULL || question == NULL) {
    dismiss(worker);
    if (question != NULL)
      ask_again(question);
    schedule(pool, 0);
  } else if (frame->type == OXO_FRAME_SAID) {
    text = oxo_text_printable((const char *) frame->data, frame->size, frame->size);
    if (question->ask.said != NULL)
      question->ask.said(text, question->ask.data);
  } else if (oxo_frame_reply(frame, &reply, &text)) {
    worker->question = NULL;
    rest(worker);
    schedule(pool, 0);
    if (reply.reason == OXO_REASON_TIME) /* its watchdog may be ending it */
      dismiss(worker);
    answer(question, &reply, text);
  } else {
    error = oxo_frame_error(frame);
    dismiss(worker);
    answer(question, NULL, error->message);
  }
}

/* An idle worker: best the one that has this game's bot, else one that holds no game. */
static Worker *find_idle(const OxoPool *pool, uint64_t game)
{
  Worker *best = NULL;

  for (unsigned i = 0; i < pool->workers->len; i++) {
    Worker *worker = pool->workers->pdata[i];

    if (worker->question == NULL && worker->game == game)
      return worker;
    if (worker->question == NULL && (best == NULL || worker->game == 0))
      best = worker;
  }
  return best;
}

static unsigned most_workers(void)
{
  return MAX(2 * oxo_cores_count(), 4) + SPARE_WORKERS;
}

static unsigned count_busy(const OxoPool *pool)
{
  unsigned busy = 0;

  for (unsigned i = 0; i < pool->workers->len; i++)
    busy += ((const Worker *) pool->workers->pdata[i])->question != NULL;
  return busy;
}

/* More than two thinkers to a core would lose on time for want of it. But games with long clocks
 * must not shut out the rest, so after a while a thinker no longer counts; and advice may
 * have only half of the workers. */
static bool has_room(const OxoPool *pool, bool for_analysis)
{
  unsigned most = most_workers(), counted = 0, analysing = 0;
  int64_t now = g_get_monotonic_time();

  for (unsigned i = 0; i < pool->workers->len; i++) {
    const Worker *worker = pool->workers->pdata[i];

    analysing += worker->question != NULL && worker->question->ask.id == 0;
    counted += worker->question != NULL && now - worker->since < LONG_THINK_US;
  }
  return counted < most - SPARE_WORKERS && count_busy(pool) < most &&
         (!for_analysis || analysing < most / 2);
}

static void hand_over(OxoPool *pool, OxoQuestion *question)
{
  const OxoAsk *ask = &question->ask;
  Worker *worker = find_idle(pool, ask->id);
  g_autoptr(GError) error = NULL;

  if (worker == NULL) {
    worker = g_new0(Worker, 1);
    worker->pool = pool;
    g_ptr_array_add(pool->workers, worker);
    if ((worker->link = oxo_link_open(on_frame, worker, &error)) == NULL) {
      g_ptr_array_remove(pool->workers, worker);
      answer(question, NULL, error->message);
      return;
    }
  }
  g_clear_handle_id(&worker->timer, g_source_remove);
  worker->question = question;
  worker->game = ask->id != 0 ? ask->id : worker->game;
  worker->since = g_get_monotonic_time();
  question->worker = worker;
  oxo_frame_add_variant(oxo_link_outbox(worker->link), OXO_FRAME_ASK,
                        g_variant_new("(@" OXO_BOT_TYPE "st@aqtx)", ask->bot->packed,
                                      question->rules, ask->id, question->moves, ask->seed,
                                      ask->left));
  oxo_link_flush(worker->link);
}

static bool has_deadline(const OxoBot *bot)
{
  return bot->start_time != 0 && (bot->control.move_time != 0 || bot->control.game_time != 0);
}

/* Bots that have no deadline could hold every worker for good. The one that loses least by it is
 * stopped, to be asked again later. */
static bool displace_one(OxoPool *pool)
{
  int64_t long_ago = g_get_monotonic_time() - LONG_THINK_US;
  Worker *latest = NULL;
  OxoQuestion *question;

  for (unsigned i = 0; i < pool->workers->len; i++) {
    Worker *worker = pool->workers->pdata[i];
    bool may_go = worker->question != NULL && worker->since < long_ago &&
                  !has_deadline(worker->question->ask.bot);

    if (may_go && (latest == NULL || worker->since > latest->since))
      latest = worker;
  }
  if (latest == NULL)
    return false;
  question = latest->question;
  question->worker = NULL;
  question->displaced = true;
  g_queue_push_tail_link(queue_of(question), &question->node);
  g_ptr_array_remove(pool->workers, latest);
  return true;
}

static bool has_waited_long(const GQueue *queue)
{
  const OxoQuestion *first = queue->head != NULL ? queue->head->data : NULL;

  return first != NULL && g_get_monotonic_time() - first->asked > LONG_WAIT_US;
}

/* A question is displaced only for one that has never had a worker, so two cannot take turns at it.
 */
static void help_starving(OxoPool *pool)
{
  for (size_t i = 0; i < G_N_ELEMENTS(pool->waiting); i++) {
    GQueue *queue = &pool->waiting[i];

    while (has_waited_long(queue) && count_busy(pool) >= most_workers() && displace_one(pool))
      hand_over(pool, g_queue_pop_head_link(queue)->data);
  }
  while (pool->displaced.length > 0 && has_room(pool, false))
    hand_over(pool, g_queue_pop_head_link(&pool->displaced)->data);
}

static gboolean pump(void *data)
{
  OxoPool *pool = data;

  pool->pump = 0;
  /* The two queues take turns. */
  for (int refusals = 0; refusals < 2; pool->turn = !pool->turn) {
    GQueue *queue = &pool->waiting[pool->turn];

    refusals = queue->length > 0 && has_room(pool, pool->turn) ? 0 : refusals + 1;
    if (refusals == 0)
      hand_over(pool, g_queue_pop_head_link(queue)->data);
  }
  help_starving(pool);
  if (pool->pump == 0)
    schedule(pool, LONG_THINK_US / 1000 / 4);
  return G_SOURCE_REMOVE;
}

static void schedule(OxoPool *pool, unsigned delay)
{
  if (pool->pump_is_late)
    g_clear_handle_id(&pool->pump, g_source_remove);
  if (pool->pump == 0 &&
      pool->waiting[0].length + pool->waiting[1].length + pool->displaced.length > 0) {
    pool->pump = g_timeout_add(delay, pump, pool);
    pool->pump_is_late = delay > 0;
  }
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
  OxoQuestion *question = g_new0(OxoQuestion, 1);

  question->node.data = question;
  question->pool = pool;
  question->ask = *ask;
  question->ask.game = NULL;
  question->asked = g_get_monotonic_time();
  oxo_bot_ref(ask->bot);
  oxo_rules_name(&ask->game->rules, question->rules);
  question->moves = g_variant_ref_sink(g_variant_new_fixed_array(
      G_VARIANT_TYPE_UINT16, ask->game->moves, ask->game->n_moves, sizeof(OxoMove)));
  g_queue_push_tail_link(queue_of(question), &question->node);
  schedule(pool, 0);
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
      rest(worker);
  }
}
