/* X expects to score 1 / (1 + 10^(-lead / 400)), a draw being half a point. Its lead is its rating
 * less O's, plus the worth of the first move. The ratings and that worth are those under which all
 * the scores are likeliest, with a weak pull toward 0 on each. Without the pull an unbeaten player
 * would have no finite rating, and the same amount could be added to everyone. With it the function
 * is strictly concave, so there is one best fit, and in that the ratings have a mean of 0.
 *
 * The unknowns are a vector: the first move's worth at FIRST_MOVE, and then each player's rating.
 * They are in natural log-odds until the end. A Meeting is all the games of one X against one O. It
 * touches three unknowns, which lead() reads and spread() adds to.
 *
 * The fit is Newton's method. Each step finds the slope and the curvature of the log-likelihood,
 * and solves curvature * step = slope. Few of the players have met, so the curvature is never built
 * as a matrix. Conjugate gradients need only its product with a vector, which is one pass over the
 * meetings. */
#include "ratings.h"

#include <math.h>

#define ELO (400 / G_LN10) /* in one unit of log-odds */
#define PULL 0.25          /* a prior whose deviation is about 350 Elo */
#define FIRST_MOVE 0
#define FIRST_PLAYER 1

#define MAX_STEPS 200
#define LONGEST_STEP 1.0 /* in any meeting's lead; a longer one might overshoot */
#define CLOSE_ENOUGH 1e-7
#define MAX_SOLVER_STEPS 500
#define SOLVER_TOLERANCE 1e-12 /* of the squared slope; the next step mends what is left */

typedef struct {
  unsigned x, o;        /* places in a vector */
  double games, points; /* the points are X's */
  double weight;        /* the curvature in its lead, at the ratings in hand */
} Meeting;

typedef struct {
  GArray *players;    /* Ranked, in the order of their places */
  GArray *meetings;   /* Meeting */
  GHashTable *places; /* by name, which is borrowed from `players` */
} Field;

/* Adds to a player's total, and returns its place. A new player gets the next. */
static unsigned enter(Field *field, const char *name, const Score *score)
{
  unsigned place = GPOINTER_TO_UINT(g_hash_table_lookup(field->places, name));
  Ranked *player;

  if (place < FIRST_PLAYER) {
    Ranked newcomer = {.name = g_strdup(name)};

    place = FIRST_PLAYER + field->players->len;
    g_array_append_val(field->players, newcomer);
    g_hash_table_insert(field->places, newcomer.name, GUINT_TO_POINTER(place));
  }
  player = &g_array_index(field->players, Ranked, place - FIRST_PLAYER);
  player->score.wins += score->wins;
  player->score.losses += score->losses;
  player->score.draws += score->draws;
  return place;
}

static void add_meeting(const char *x, const char *o, const Score *score, void *data)
{
  Field *field = data;
  Score o_score = {.wins = score->losses, .losses = score->wins, .draws = score->draws};
  Meeting meeting = {.games = (double) (score->wins + score->losses + score->draws),
                     .points = (double) score->wins + (double) score->draws / 2};

  meeting.x = enter(field, x, score);
  meeting.o = enter(field, o, &o_score);
  g_array_append_val(field->meetings, meeting);
}

static double lead(const Meeting *meeting, const double *vector)
{
  return vector[FIRST_MOVE] + vector[meeting->x] - vector[meeting->o];
}

/* Turns a slope in the meeting's lead into slopes in the unknowns, and adds them to `vector`. */
static void spread(const Meeting *meeting, double amount, double *vector)
{
  vector[FIRST_MOVE] += amount;
  vector[meeting->x] += amount;
  vector[meeting->o] -= amount;
}

static double dot(const double *a, const double *b, unsigned n)
{
  double sum = 0;

  for (unsigned i = 0; i < n; i++)
    sum += a[i] * b[i];
  return sum;
}

/* Sets `product` to the curvature times `vector`. */
static void apply_curvature(const GArray *meetings, const double *vector, double *product,
                            unsigned n)
{
  for (unsigned i = 0; i < n; i++)
    product[i] = PULL * vector[i];
  for (unsigned m = 0; m < meetings->len; m++) {
    const Meeting *meeting = &g_array_index(meetings, Meeting, m);

    spread(meeting, meeting->weight * lead(meeting, vector), product);
  }
}

/* The curvature in each unknown alone. */
static double *find_diagonal(const GArray *meetings, unsigned n)
{
  double *diagonal = g_new(double, n);

  for (unsigned i = 0; i < n; i++)
    diagonal[i] = PULL;
  for (unsigned m = 0; m < meetings->len; m++) {
    const Meeting *meeting = &g_array_index(meetings, Meeting, m);

    diagonal[FIRST_MOVE] += meeting->weight;
    diagonal[meeting->x] += meeting->weight;
    diagonal[meeting->o] += meeting->weight;
  }
  return diagonal;
}

/* Conjugate gradients. `step` starts as zeros, and `slope` becomes what the step leaves
 * unexplained. Each unknown is scaled by its own curvature, or the first move and the busiest
 * players would slow all the others down. */
static void solve(const GArray *meetings, double *slope, double *step, unsigned n, const int *stop)
{
  g_autofree double *scale = find_diagonal(meetings, n);
  g_autofree double *direction = g_new(double, n);
  g_autofree double *product = g_new(double, n);
  double residual; /* the squared length of `slope`, scaled */
  double enough;

  for (unsigned i = 0; i < n; i++)
    direction[i] = slope[i] / scale[i];
  residual = dot(slope, direction, n);
  enough = residual * SOLVER_TOLERANCE;

  for (int round = 0; round < MAX_SOLVER_STEPS && residual > enough && !g_atomic_int_get(stop);
       round++) {
    double last_residual = residual;
    double length;

    apply_curvature(meetings, direction, product, n);
    length = residual / dot(direction, product, n);
    residual = 0;
    for (unsigned i = 0; i < n; i++) {
      step[i] += length * direction[i];
      slope[i] -= length * product[i];
      residual += slope[i] * slope[i] / scale[i];
    }
    for (unsigned i = 0; i < n; i++)
      direction[i] = slope[i] / scale[i] + residual / last_residual * direction[i];
  }
}

/* One step of Newton's method. Returns the most that any meeting's lead had to change; which is 0
 * once `*stop` is set. */
static double improve(GArray *meetings, double *ratings, unsigned n, const int *stop)
{
  g_autofree double *slope = g_new(double, n);
  g_autofree double *step = g_new0(double, n);
  double longest = 0, shortening;

  for (unsigned i = 0; i < n; i++)
    slope[i] = -PULL * ratings[i];
  for (unsigned m = 0; m < meetings->len; m++) {
    Meeting *meeting = &g_array_index(meetings, Meeting, m);
    double expected = 1 / (1 + exp(-lead(meeting, ratings)));

    meeting->weight = meeting->games * expected * (1 - expected);
    spread(meeting, meeting->points - meeting->games * expected, slope);
  }
  solve(meetings, slope, step, n, stop);

  for (unsigned m = 0; m < meetings->len; m++)
    longest = MAX(longest, fabs(lead(&g_array_index(meetings, Meeting, m), step)));
  shortening = MAX(longest / LONGEST_STEP, 1);
  for (unsigned i = 0; i < n; i++)
    ratings[i] += step[i] / shortening;
  return longest;
}

/* To two places, so that players with the same results tie. Adding 0 turns -0 into 0. */
static double to_elo(double rating)
{
  return round(rating * ELO * 100) / 100 + 0.0;
}

static int compare_players(const void *a, const void *b)
{
  const Ranked *first = a, *second = b;

  if (first->rating != second->rating)
    return first->rating > second->rating ? -1 : 1;
  return strcmp(first->name, second->name);
}

static void clear_player(void *data)
{
  Ranked *player = data;

  g_free(player->name);
}

GArray *ratings_fit(Book *book, const char *rules, const int *stop, OxoError *error)
{
  g_autoptr(GArray) players = g_array_new(FALSE, FALSE, sizeof(Ranked));
  g_autoptr(GArray) meetings = g_array_new(FALSE, FALSE, sizeof(Meeting));
  g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
  Field field = {.players = players, .meetings = meetings, .places = places};
  g_autofree double *ratings = NULL;
  unsigned n;

  g_array_set_clear_func(players, clear_player);
  if (!book_visit(book, rules, add_meeting, &field, error))
    return NULL;

  n = FIRST_PLAYER + players->len;
  ratings = g_new0(double, n);
  for (int step = 0; step < MAX_STEPS; step++) {
    double change = improve(meetings, ratings, n, stop);

    if (change <= CLOSE_ENOUGH)
      break;
  }
  for (unsigned i = 0; i < players->len; i++)
    g_array_index(players, Ranked, i).rating = to_elo(ratings[FIRST_PLAYER + i]);
  g_array_sort(players, compare_players);
  return g_steal_pointer(&players);
}
