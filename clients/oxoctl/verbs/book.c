/* With --within, openings are judged until enough are that near even. Without it, a few are judged
 * for each that is wanted and the most even are kept, whatever the bot's unit. */
#include "oxoctl/verbs/verbs.h"

#include "common/dict.h"
#include "common/text.h"
#include "oxoctl/bus.h"
#include "oxoctl/candidates.h"
#include "oxoctl/fail.h"
#include "oxoctl/flags.h"
#include "oxoctl/output.h"
#include "oxoctl/players.h"
#include "oxoctl/ui/print.h"
#include "oxoctl/ui/progress.h"

#include <math.h>

#define MAX_COUNT 25000
#define MAX_CANDIDATES 200000
#define MAX_PLIES 40
#define MAX_AT_ONCE 64
#define JUDGED_FOR_EACH 8
#define FIRST_LOOK 32    /* openings, whose scores show what an even one is */
#define MAX_IN_VAIN 2000 /* openings in a row */

typedef struct {
  const char *moves;
  unsigned number; /* in the order in which they were drawn */
  double score;    /* NaN if it has none, or is decided */
  bool is_proved_even;
  double distance; /* from even, once that is known */
} Opening;

typedef struct {
  uint64_t count;
  double within, even; /* each is NaN until it is known */
  GArray *judged;      /* Opening */
  unsigned n_measured, n_even;
  unsigned last_even; /* how many had been measured with that one */
} Book;

static bool read_score(const Ctl *ctl, const char *name, double *score, GError **error)
{
  const char *text = flags_get(ctl, name);
  char *end;

  *score = NAN;
  if (text == NULL)
    return true;
  *score = g_ascii_strtod(text, &end);
  if (end == text || *end != '\0' || !isfinite(*score))
    return FAIL(error, USAGE, "--%s takes a score, in the bot's own unit", name);
  return true;
}

static bool read_flags(const Ctl *ctl, Book *book, CandidateRequest *request, GError **error)
{
  uint64_t at_once = MIN(g_get_num_processors(), MAX_AT_ONCE);

  if (!flags_read_count(ctl, "count", 1, MAX_COUNT, &book->count, error) ||
      !flags_read_count(ctl, "plies", 1, MAX_PLIES, &request->plies, error) ||
      !flags_read_count(ctl, "concurrency", 1, MAX_AT_ONCE, &at_once, error) ||
      !flags_read_count(ctl, "seed", 0, G_MAXUINT64, &request->seed, error))
    return false;
  if (!read_score(ctl, "within", &book->within, error) ||
      !read_score(ctl, "even", &book->even, error))
    return false;
  if (book->within < 0)
    return FAIL(error, USAGE, "--within cannot be below 0");
  request->rules = flags_get_or(ctl, "rules", "");
  request->at_once = (unsigned) at_once;
  request->most = isnan(book->within) ? JUDGED_FOR_EACH * book->count : MAX_CANDIDATES;
  return true;
}

/* A late answer costs nothing here. A bot that counts nodes is not cut short by the clock. */
static GVariant *make_options(Ctl *ctl, const CandidateRequest *request, GError **error)
{
  g_auto(GVariantDict) options = G_VARIANT_DICT_INIT(NULL);

  flags_set_default(ctl, "move-time", strstr(request->bot, ",@nodes=") != NULL ? "60s" : "100ms");
  flags_set_default(ctl, "margin", "10s");
  if (!flags_to_options(ctl, &options, error))
    return NULL;
  g_variant_dict_insert(&options, "seed", "t", request->seed);
  return g_variant_ref_sink(g_variant_dict_end(&options));
}

static Opening *opening_at(const Book *book, unsigned index)
{
  return &g_array_index(book->judged, Opening, index);
}

static void add_opening(Book *book, const char *moves, GVariant *analysis)
{
  const char *value = dict_text(analysis, "value");
  bool is_open = g_str_equal(value, "unknown") && !dict_has(analysis, "mate");
  const Opening opening = {.moves = moves,
                           .number = book->judged->len,
                           .score = is_open ? dict_figure(analysis, "score") : NAN,
                           .is_proved_even = g_str_equal(value, "draw")};

  g_array_append_val(book->judged, opening);
}

/* Scores that all lie from 0 to 1, and not just at those ends, are chances. */
static double guess_even_score(const Book *book)
{
  bool has_fraction = false;

  for (unsigned i = 0; i < book->judged->len; i++) {
    double score = opening_at(book, i)->score;

    if (score < 0 || score > 1)
      return 0;
    has_fraction = has_fraction || (score > 0 && score < 1);
  }
  return has_fraction ? 0.5 : 0;
}

static bool is_even(const Book *book, const Opening *opening)
{
  return !isnan(opening->distance) && (isnan(book->within) || opening->distance <= book->within);
}

static void measure(Book *book)
{
  if (isnan(book->even))
    book->even = guess_even_score(book);
  while (book->n_measured < book->judged->len) {
    Opening *opening = opening_at(book, book->n_measured++);

    opening->distance = opening->is_proved_even ? 0 : fabs(opening->score - book->even);
    if (is_even(book, opening)) {
      book->n_even++;
      book->last_even = book->n_measured;
    }
  }
}

static bool wants_more(const Book *book)
{
  return (isnan(book->within) || book->n_even < book->count) &&
         book->n_measured - book->last_even < MAX_IN_VAIN;
}

static bool judge(Book *book, Candidates *candidates, GError **error)
{
  Progress progress;
  bool is_sound = true;

  progress_init(&progress, false);
  while (wants_more(book)) {
    g_autoptr(GVariant) analysis = NULL;
    const char *moves;

    is_sound = candidates_next(candidates, &moves, &analysis, error);
    if (analysis == NULL)
      break;
    add_opening(book, moves, analysis);
    if (book->judged->len >= FIRST_LOOK)
      measure(book);
    if (isnan(book->within))
      progress_count(&progress, book->judged->len, JUDGED_FOR_EACH * book->count, "judged");
    else
      progress_count(&progress, MIN(book->n_even, book->count), book->count, "found");
  }
  progress_wipe(&progress);
  measure(book);
  return is_sound;
}

static int compare_numbers(const void *a, const void *b)
{
  return (int) ((const Opening *) a)->number - (int) ((const Opening *) b)->number;
}

static int compare_distances(const void *a, const void *b)
{
  double one = ((const Opening *) a)->distance, other = ((const Opening *) b)->distance;

  return (one > other) - (one < other);
}

/* In the order in which they were drawn. The sorts are stable. */
static GArray *choose(const Book *book)
{
  GArray *chosen = g_array_new(FALSE, FALSE, sizeof(Opening));

  for (unsigned i = 0; i < book->judged->len; i++)
    if (is_even(book, opening_at(book, i)))
      g_array_append_vals(chosen, opening_at(book, i), 1);
  if (isnan(book->within))
    g_array_sort(chosen, compare_distances);
  g_array_set_size(chosen, (unsigned) MIN(chosen->len, book->count));
  g_array_sort(chosen, compare_numbers);
  return chosen;
}

static bool write_book(const Book *book, const GArray *chosen, Output *output, GError **error)
{
  double widest = 0;

  for (unsigned i = 0; i < chosen->len; i++) {
    const Opening *opening = &g_array_index(chosen, Opening, i);

    print_to(output->file, "%s\n", opening->moves);
    widest = MAX(widest, opening->distance);
  }
  if (!output_close(output, error))
    return false;
  print_to(stderr, "Kept %u of %u openings, which scored within %.3g of %g.\n", chosen->len,
           book->judged->len, widest, book->even);
  return true;
}

static bool has_any_score(const Book *book)
{
  for (unsigned i = 0; i < book->judged->len; i++)
    if (!isnan(opening_at(book, i)->distance))
      return true;
  return false;
}

static bool explain_shortfall(const Ctl *ctl, const Book *book, GError **error)
{
  if (ctl->interrupted)
    return FAIL(error, REFUSED, "Interrupted before the book was whole");
  if (book->judged->len == 0)
    return FAIL(error, REFUSED, "No game of these rules goes on after so many --plies");
  if (!has_any_score(book))
    return FAIL(error, REFUSED,
                "The bot gave no score for any of %u openings, or found each one decided: give "
                "another --bot, or fewer --plies",
                book->judged->len);
  if (book->n_measured - book->last_even >= MAX_IN_VAIN)
    return FAIL(error, REFUSED,
                "None of the last %d openings was near enough to %g: give a wider --within, or "
                "the bot's --even score",
                MAX_IN_VAIN, book->even);
  if (book->n_even == book->judged->len)
    return FAIL(error, REFUSED, "Only %u different openings were found: give more --plies",
                book->n_even);
  return FAIL(error, REFUSED,
              "Only %u of the %u different openings that were found are even: give more --plies%s",
              book->n_even, book->judged->len, isnan(book->within) ? "" : ", or a wider --within");
}

/* What has been found is written even if it is not all that was asked for. */
static bool make_book(Ctl *ctl, Book *book, const CandidateRequest *request, GError **error)
{
  g_autoptr(Candidates) candidates = candidates_new(ctl, request);
  g_autoptr(GError) cause = NULL;
  g_autoptr(GArray) chosen = NULL;
  g_auto(Output) output = {0};

  if (!output_open(&output, flags_get(ctl, "output"), error))
    return false;
  judge(book, candidates, &cause);
  chosen = choose(book);
  if (chosen->len > 0 && !write_book(book, chosen, &output, error))
    return false;

  if (cause != NULL) {
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
  }
  if (chosen->len < book->count || ctl->interrupted)
    return explain_shortfall(ctl, book, error);
  return true;
}

static bool run(Ctl *ctl, GError **error)
{
  g_autoptr(GArray) judged = g_array_new(FALSE, FALSE, sizeof(Opening));
  CandidateRequest request = {.plies = 4, .seed = g_random_int()};
  Book book = {.count = 100, .judged = judged};
  g_autoptr(GVariant) options = NULL;
  g_autofree char *bot = NULL;

  if (!read_flags(ctl, &book, &request, error) || !bus_connect(ctl, error))
    return false;
  bot = players_spec(ctl, flags_get_or(ctl, "bot", "best"), true);
  request.bot = bot;
  options = make_options(ctl, &request, error);
  if (options == NULL)
    return false;
  request.options = options;
  return make_book(ctl, &book, &request, error);
}

static const Flag flags[] = {
    {.name = "count", .letter = 'n', .value = "N", .help = "How many openings (100)"},
    {.name = "plies", .value = "N", .help = "The moves of each (4)"},
    {.name = "bot", .value = "BOT", .help = "Who judges them (best, for 100ms each)"},
    {.name = "within",
     .value = "SCORE",
     .help = "Keep those that it scores this near even; else the most even eighth"},
    {.name = "even",
     .value = "SCORE",
     .help = "Its score for an even game (0; or 0.5, if its scores are chances)"},
    {.name = "concurrency", .letter = 'j', .value = "N", .help = "Judged at once (the cores)"},
    {.name = "output", .letter = 'o', .value = "FILE", .help = "Write to this file"},
    {0},
};

const Verb book_verb = {
    .name = "book",
    .usage = "",
    .summary = "Make openings that all differ, and that a bot finds even",
    .run = run,
    .takes = TAKES_RULES | TAKES_SEARCH_OPTIONS,
    .flags = flags,
};
