/* X expects to score 1 / (1 + 10^((O's rating - X's - the first move's worth) / 400)), a draw
 * being half a point. The ratings and that worth are those under which the scores are likeliest,
 * with a weak pull toward 0 that keeps an unbeaten player finite. The fit is Newton's method,
 * with conjugate gradients for each step, since few of the players have met. */
#include "ratings.h"

#include <math.h>

#define ELO (400 / G_LN10)
#define PULL 0.25 /* a prior whose deviation is about 350 Elo */
#define MAX_STEPS 200
#define MAX_SOLVER_STEPS 500
#define SOLVER_TOLERANCE 1e-12 /* of the squared slope; the next step mends what is left */
#define CLOSE_ENOUGH 1e-7

typedef struct {
  unsigned x, o;
  double games, points;
  double weight; /* the curvature, at the ratings in hand */
} Meeting;

typedef struct {
  GArray *players, *meetings;
  GHashTable *places;
} Field;

static unsigned enter(Field *field, const char *name, Score score)
{
  unsigned place = GPOINTER_TO_UINT(g_hash_table_lookup(field->places, name));
  Ranked *player;

  if (place == 0) {
    place = g_array_append_vals(field->players, &(Ranked){.name = g_strdup(name)}, 1)->len;
    g_hash_table_insert(field->places, g_array_index(field->players, Ranked, place - 1).name,
                        GUINT_TO_POINTER(place));
  }
  player = &g_array_index(field->players, Ranked, place - 1);
  player->score.wins += score.wins;
  player->score.losses += score.losses;
  player->score.draws += score.draws;
  return place;
}

/* Players' places count from 1, and place 0 in a vector is the first move's worth. */
static void add_meeting(const char *x, const char *o, const Score *score, void *data)
{
  Field *field = data;
  Meeting meeting = {.games = (double) (score->wins + score->losses + score->draws),
                     .points = (double) score->wins + (double) score->draws / 2};

  meeting.x = enter(field, x, *score);
  meeting.o = enter(field, o, (Score){score->losses, score->wins, score->draws});
  g_array_append_val(field->meetings, meeting);
}

static double lead(const Meeting *meeting, const double *vector)
{
  return vector[0] + vector[meeting->x] - vector[meeting->o];
}

static void spread(const Meeting *meeting, double amount, double *vector)
{
  vector[0] += amount;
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

/* Finds the step that the curvature turns into `slope`, which is used up. */
/* Finds the step that the curvature turns into `slope`, which is used up. Each figure is scaled by
 * its own curvature, or the first move and the busiest players would slow all the others down. */
static void solve(const GArray *meetings, double *slope, double *step, unsigned n, const int *stop)
{
  g_autofree double *scale = g_new(double, n);
  g_autofree double *direction = g_new(double, n);
  g_autofree double *bent = g_new(double, n);
  double left, enough;

  for (unsigned i = 0; i < n; i++)
    scale[i] = PULL;
  for (unsigned m = 0; m < meetings->len; m++) {
    const Meeting *meeting = &g_array_index(meetings, Meeting, m);

    scale[0] += meeting->weight;
    scale[meeting->x] += meeting->weight;
    scale[meeting->o] += meeting->weight;
  }
  for (unsigned i = 0; i < n; i++)
    direction[i] = slope[i] / scale[i];
  left = dot(slope, direction, n);
  enough = left * SOLVER_TOLERANCE;

  for (int round = 0; round < MAX_SOLVER_STEPS && left > enough && !g_atomic_int_get(stop);
       round++) {
    double length, before = left;

    for (unsigned i = 0; i < n; i++)
      bent[i] = PULL * direction[i];
    for (unsigned m = 0; m < meetings->len; m++) {
      const Meeting *meeting = &g_array_index(meetings, Meeting, m);

      spread(meeting, meeting->weight * lead(meeting, direction), bent);
    }
    length = left / dot(direction, bent, n);
    left = 0;
    for (unsigned i = 0; i < n; i++) {
      step[i] += length * direction[i];
      slope[i] -= length * bent[i];
      left += slope[i] * slope[i] / scale[i];
    }
    for (unsigned i = 0; i < n; i++)
      direction[i] = slope[i] / scale[i] + left / before * direction[i];
  }
}

/* Returns how far the ratings had to go. A long step is shortened, or it might overshoot. */
static double improve(GArray *meetings, double *ratings, unsigned n, const int *stop)
{
  g_autofree double *slope = g_new(double, n);
  g_autofree double *step = g_new0(double, n);
  double longest = 0;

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
  for (unsigned i = 0; i < n; i++)
    ratings[i] += step[i] / MAX(longest, 1);
  return longest;
}

static int compare(const void *a, const void *b)
{
  const Ranked *first = a, *second = b;

  if (first->rating != second->rating)
    return first->rating > second->rating ? -1 : 1;
  return strcmp(first->name, second->name);
}

static void clear_player(void *player)
{
  g_free(((Ranked *) player)->name);
}

GArray *ratings_fit(Book *book, const char *rules, const int *stop, OxoError *error)
{
  g_autoptr(GArray) players = g_array_new(FALSE, FALSE, sizeof(Ranked));
  g_autoptr(GArray) meetings = g_array_new(FALSE, FALSE, sizeof(Meeting));
  g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
  g_autofree double *ratings = NULL;

  g_array_set_clear_func(players, clear_player);
  if (!book_visit(book, rules, add_meeting, &(Field){players, meetings, places}, error))
    return NULL;
  ratings = g_new0(double, players->len + 1);
  for (int step = 0; step < MAX_STEPS; step++)
    if (improve(meetings, ratings, players->len + 1, stop) <= CLOSE_ENOUGH)
      break;
  for (unsigned i = 0; i < players->len; i++)
    g_array_index(players, Ranked, i).rating = round(ratings[i + 1] * ELO * 100) / 100 + 0.0;
  g_array_sort(players, compare);
  return g_steal_pointer(&players);
}
