/* The scores have a version, which rises with each change. A fit notes the version at which it was
 * started, and reads the book after that, so it has at least those results. A request is answered
 * from a fit that some caller has been reading, if one will do, and else waits in a queue. A fit
 * that ends answers every waiting request for its rules that is no newer than it. */
#include "rankings.h"

#define MAX_READINGS 8
#define MAX_REQUESTS 1000
#define KEEP_US G_TIME_SPAN_MINUTE /* how long a caller may take between two pages */

/* One caller's way through one fit. */
typedef struct {
  char *caller, *rules;
  uint64_t version;
  GArray *ranking; /* shared by all the readings of that fit */
  int64_t last_read;
} Reading;

typedef struct {
  char *caller, *rules;
  uint64_t version; /* the oldest that will do */
  RankingFunc func;
  void *data;
} Request;

/* While its thread runs, only that touches `ranking` and `error`. */
typedef struct {
  const char *folder;
  char *rules;
  uint64_t version;
  GThread *thread;
  GSource *finished; /* the thread makes it ready as its last act */
  int stop;          /* atomic */
  GArray *ranking;   /* NULL if it failed */
  OxoError error;
} Fit;

struct Rankings {
  char *folder;
  uint64_t version; /* counts the changes to the scores */
  GQueue readings;  /* the most recently read first */
  GQueue requests;  /* that wait for a fit, the oldest first */
  Fit *fit;         /* the one that is running; or NULL */
};

static void start_fit(Rankings *self);

static void reading_free(void *data)
{
  Reading *reading = data;

  g_free(reading->caller);
  g_free(reading->rules);
  g_array_unref(reading->ranking);
  g_free(reading);
}

/* Frees the request. */
static void answer(Request *request, const GArray *ranking, const char *problem)
{
  request->func(ranking, problem, request->data);
  g_free(request->caller);
  g_free(request->rules);
  g_free(request);
}

static Reading *find_own_reading(const Rankings *self, const Request *request)
{
  for (const GList *link = self->readings.head; link != NULL; link = link->next) {
    Reading *reading = link->data;

    if (g_str_equal(reading->caller, request->caller) &&
        g_str_equal(reading->rules, request->rules))
      return reading;
  }
  return NULL;
}

/* Notes that the caller reads this fit from now on, and answers it. */
static void serve(Rankings *self, Request *request, GArray *ranking, uint64_t version)
{
  Reading *old = find_own_reading(self, request);
  Reading *reading = g_new(Reading, 1);

  *reading = (Reading){.caller = g_strdup(request->caller),
                       .rules = g_strdup(request->rules),
                       .version = version,
                       .ranking = g_array_ref(ranking),
                       .last_read = g_get_monotonic_time()};
  g_queue_push_head(&self->readings, reading);
  if (old == NULL && self->readings.length > MAX_READINGS)
    old = g_queue_peek_tail(&self->readings);
  if (old != NULL) {
    g_queue_remove(&self->readings, old);
    reading_free(old);
  }
  answer(request, reading->ranking, NULL);
}

static void *run_fit(void *data)
{
  Fit *fit = data;
  g_autoptr(Book) book = book_open_reader(fit->folder, &fit->error);

  if (book != NULL)
    fit->ranking = ratings_fit(book, fit->rules, &fit->stop, &fit->error);
  g_source_set_ready_time(fit->finished, 0);
  return NULL;
}

static void fit_free(Fit *fit)
{
  g_assert(fit->thread == NULL);

  g_source_destroy(fit->finished);
  g_source_unref(fit->finished);
  g_clear_pointer(&fit->ranking, g_array_unref);
  g_free(fit->rules);
  g_free(fit);
}

static gboolean on_fitted(GSource *source, GSourceFunc callback, void *data)
{
  Rankings *self = data;
  Fit *fit = g_steal_pointer(&self->fit);

  g_clear_pointer(&fit->thread, g_thread_join);
  for (GList *link = self->requests.head, *next; link != NULL; link = next) {
    Request *request = link->data;

    next = link->next;
    if (request->version > fit->version || !g_str_equal(request->rules, fit->rules))
      continue;
    g_queue_delete_link(&self->requests, link);
    if (fit->ranking != NULL)
      serve(self, request, fit->ranking, fit->version);
    else
      answer(request, NULL, fit->error.message);
  }
  fit_free(fit);
  if (self->requests.length > 0)
    start_fit(self);
  return G_SOURCE_REMOVE;
}

/* For the oldest request. */
static void start_fit(Rankings *self)
{
  static GSourceFuncs funcs = {.dispatch = on_fitted};
  const Request *oldest = g_queue_peek_head(&self->requests);
  Fit *fit = g_new(Fit, 1);

  g_assert(self->fit == NULL && oldest != NULL);

  *fit = (Fit){.folder = self->folder,
               .rules = g_strdup(oldest->rules),
               .version = self->version,
               .finished = g_source_new(&funcs, sizeof(GSource))};
  g_source_set_callback(fit->finished, NULL, self, NULL);
  g_source_attach(fit->finished, g_main_context_get_thread_default());
  fit->thread = g_thread_try_new("ratings", run_fit, fit, NULL);
  if (fit->thread == NULL) /* then the listener waits for it */
    run_fit(fit);
  self->fit = fit;
}

static bool is_recent(const Reading *reading)
{
  return g_get_monotonic_time() - reading->last_read < KEEP_US;
}

/* A shell script asks for each page under a new name, so a later page may use another's fit. */
static const Reading *find_reading(const Rankings *self, const Request *request, bool first_page)
{
  const Reading *own = find_own_reading(self, request);

  if (!first_page && own != NULL && is_recent(own))
    return own;
  for (const GList *link = self->readings.head; link != NULL; link = link->next) {
    const Reading *reading = link->data;
    bool will_do = reading->version == self->version || (!first_page && is_recent(reading));

    if (will_do && g_str_equal(reading->rules, request->rules))
      return reading;
  }
  return NULL;
}

void rankings_get(Rankings *rankings, const char *rules, const char *caller, bool first_page,
                  RankingFunc func, void *data)
{
  Request *request = g_new(Request, 1);
  const Reading *reading;

  *request = (Request){.caller = g_strdup(caller),
                       .rules = g_strdup(rules),
                       .version = rankings->version,
                       .func = func,
                       .data = data};
  reading = find_reading(rankings, request, first_page);
  if (reading != NULL) {
    serve(rankings, request, reading->ranking, reading->version);
  } else if (rankings->requests.length == MAX_REQUESTS) {
    answer(request, NULL, G_STRINGIFY(MAX_REQUESTS) " calls are waiting for ratings: try again");
  } else {
    g_queue_push_tail(&rankings->requests, request);
    if (rankings->fit == NULL)
      start_fit(rankings);
  }
}

void rankings_outdate(Rankings *rankings)
{
  rankings->version++;
  while (rankings->readings.length > 0 && !is_recent(g_queue_peek_tail(&rankings->readings))) {
    Reading *stale = g_queue_pop_tail(&rankings->readings);

    reading_free(stale);
  }
}

Rankings *rankings_new(const char *folder)
{
  Rankings *rankings = g_new0(Rankings, 1);

  rankings->folder = g_strdup(folder);
  return rankings;
}

void rankings_free(Rankings *rankings)
{
  if (rankings->fit != NULL) {
    g_atomic_int_set(&rankings->fit->stop, TRUE);
    g_clear_pointer(&rankings->fit->thread, g_thread_join);
    fit_free(rankings->fit);
  }
  while (rankings->requests.length > 0) {
    Request *request = g_queue_pop_head(&rankings->requests);

    answer(request, NULL, "The scoreboard is closing");
  }
  g_queue_clear_full(&rankings->readings, reading_free);
  g_free(rankings->folder);
  g_free(rankings);
}
