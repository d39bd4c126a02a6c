/* Whoever begins a game expects to score 1 / (1 + e^-lead), a draw being half a point. Its lead is
 * its strength less its opponent's, plus the worth of the first move. The fit is the strengths and
 * the worth under which the scores are likeliest, and Newton's method finds it. The unknowns are a
 * vector in natural log-odds: the players' strengths, and last the first move's worth.
 *
 * Each player is also given one imaginary game, half won and half lost, which is shared out among
 * its opponents. That keeps the strength of an unbeaten player finite, and its error bar wide.
 *
 * Games are not the independent coins that this likelihood takes them for. Many are drawn, and the
 * two of a pair share an opening, so that one side's luck in the first is its bad luck in the
 * second. So errors are not read from the curvature H alone. They come from the "sandwich"
 * H⁻¹·B·H⁻¹, in which B is how far the scores of whole pairs were really seen to stray. */
#include "matches/statistics/fit.h"

#include "matches/statistics/cholesky.h"
#include "matches/statistics/elo.h"

#include <math.h>

#define ELO (400 / G_LN10) /* in one unit of log-odds */
#define IMAGINARY_GAMES 1.0
#define MAX_STEPS 100
#define MAX_HALVINGS 30
#define CLOSE_ENOUGH 1e-9 /* in the log-likelihood that a step promises to gain */

/* The games of a pairing that one of its players began. Scores are those of the pairing's first. */
typedef struct {
  double games, points, squares; /* the last is the sum of each game's score squared */
  double strayed;                /* the same of each score less the expected, once that is known */
} Half;

enum {
  FIRST_BEGINS,
  SECOND_BEGINS,
  N_HALVES
};

typedef struct {
  unsigned first, second;
  Half halves[N_HALVES];   /* with the imaginary games */
  double strayed_together; /* the sum over pairs of the product of how far both games strayed */
} Meeting;

struct OxoFit {
  unsigned n_players, n_unknowns;
  unsigned *groups;
  Meeting *meetings;
  unsigned n_meetings;
  double *unknowns;
  double *covariance; /* the inverse of the curvature */
};

static double logistic(double lead)
{
  return 1 / (1 + exp(-lead));
}

static double sign_of(int half)
{
  return half == FIRST_BEGINS ? 1 : -1;
}

/* The lead of the meeting's first player, by a vector of unknowns. */
static double lead_of(const OxoFit *fit, const Meeting *meeting, int half, const double *vector)
{
  return vector[meeting->first] - vector[meeting->second] + sign_of(half) * vector[fit->n_players];
}

static void find_groups(OxoFit *fit)
{
  for (unsigned i = 0; i < fit->n_players; i++)
    fit->groups[i] = i;
  for (const Meeting *m = fit->meetings; m < fit->meetings + fit->n_meetings; m++) {
    unsigned kept = MIN(fit->groups[m->first], fit->groups[m->second]);
    unsigned joined = MAX(fit->groups[m->first], fit->groups[m->second]);

    for (unsigned i = 0; kept != joined && i < fit->n_players; i++)
      if (fit->groups[i] == joined)
        fit->groups[i] = kept;
  }
}

static Half real_half(const OxoPairing *pairing, int half)
{
  double wins = ((double) pairing->wins + sign_of(half) * (double) pairing->tilt.wins) / 2;
  double losses = ((double) pairing->losses + sign_of(half) * (double) pairing->tilt.losses) / 2;
  double draws = ((double) pairing->draws + sign_of(half) * (double) pairing->tilt.draws) / 2;

  return (Half){
      .games = wins + losses + draws, .points = wins + draws / 2, .squares = wins + draws / 4};
}

static void add_meetings(OxoFit *fit, const GArray *pairings)
{
  g_autofree double *games_of = g_new0(double, fit->n_players);

  for (unsigned i = 0; i < pairings->len; i++) {
    const OxoPairing *pairing = &g_array_index(pairings, OxoPairing, i);

    games_of[pairing->first] += (double) oxo_pairing_games(pairing);
    games_of[pairing->second] += (double) oxo_pairing_games(pairing);
  }
  for (unsigned i = 0; i < pairings->len; i++) {
    const OxoPairing *pairing = &g_array_index(pairings, OxoPairing, i);
    double games = (double) oxo_pairing_games(pairing);
    double share = (games / games_of[pairing->first] + games / games_of[pairing->second]) / 2;
    Meeting *meeting = &fit->meetings[i];

    g_assert(games > 0);
    *meeting = (Meeting){.first = pairing->first, .second = pairing->second};
    for (int half = 0; half < N_HALVES; half++) {
      double imaginary = IMAGINARY_GAMES * share / N_HALVES;

      meeting->halves[half] = real_half(pairing, half);
      meeting->halves[half].games += imaginary;
      meeting->halves[half].points += imaginary / 2;
      meeting->halves[half].squares += imaginary / 2;
    }
  }
}

static double log_likelihood(const OxoFit *fit, const double *vector)
{
  double sum = 0;

  for (const Meeting *m = fit->meetings; m < fit->meetings + fit->n_meetings; m++) {
    for (int half = 0; half < N_HALVES; half++) {
      double lead = lead_of(fit, m, half, vector);

      /* The second term is log(1 + e^lead), in a form that cannot overflow. */
      sum += m->halves[half].points * lead -
             m->halves[half].games * (MAX(lead, 0) + log1p(exp(-fabs(lead))));
    }
  }
  return sum;
}

/* Adds one half of a meeting to the log-likelihood's slope, and to its curvature. */
static void add_derivatives(const OxoFit *fit, const Meeting *meeting, int half, double *slope,
                            double *curvature)
{
  const Half *games = &meeting->halves[half];
  const size_t touched[] = {meeting->first, meeting->second, fit->n_players};
  const double signs[] = {1, -1, sign_of(half)};
  double expected = logistic(lead_of(fit, meeting, half, fit->unknowns));

  for (size_t i = 0; i < G_N_ELEMENTS(touched); i++) {
    slope[touched[i]] += signs[i] * (games->points - games->games * expected);
    for (size_t j = 0; j < G_N_ELEMENTS(touched); j++)
      curvature[touched[i] * fit->n_unknowns + touched[j]] +=
          signs[i] * signs[j] * games->games * expected * (1 - expected);
  }
}

/* Sets `slope`, and returns the factor of the curvature.
 *
 * Adding the same to all of a group changes no lead, which would leave the equations with no one
 * solution. So each group's sum is held at 0, by a curvature that no difference feels. */
static double *differentiate(const OxoFit *fit, double *slope)
{
  size_t n = fit->n_unknowns;
  double *curvature = g_new0(double, (n * n));

  for (size_t i = 0; i < fit->n_players; i++)
    for (size_t j = 0; j < fit->n_players; j++)
      curvature[i * n + j] = fit->groups[i] == fit->groups[j];
  if (fit->n_meetings == 0)
    curvature[n * n - 1] = 1; /* nothing is known of the first move, and it stays at 0 */

  memset(slope, 0, n * sizeof *slope);
  for (const Meeting *m = fit->meetings; m < fit->meetings + fit->n_meetings; m++)
    for (int half = 0; half < N_HALVES; half++)
      add_derivatives(fit, m, half, slope, curvature);
  oxo_cholesky_factor(curvature, fit->n_unknowns);
  return curvature;
}

/* Takes as much of the step as makes the scores likelier. False if none does. */
static bool take_step(OxoFit *fit, const double *step)
{
  g_autofree double *trial = g_new(double, fit->n_unknowns);
  double before = log_likelihood(fit, fit->unknowns);

  for (int halvings = 0; halvings < MAX_HALVINGS; halvings++) {
    for (unsigned i = 0; i < fit->n_unknowns; i++)
      trial[i] = fit->unknowns[i] + ldexp(step[i], -halvings);
    if (log_likelihood(fit, trial) > before) {
      memcpy(fit->unknowns, trial, fit->n_unknowns * sizeof *trial);
      return true;
    }
  }
  return false;
}

/* Sets the unknowns and their covariance. */
static void maximise(OxoFit *fit)
{
  g_autofree double *slope = g_new(double, fit->n_unknowns);

  for (int n_steps = 1; fit->covariance == NULL; n_steps++) {
    g_autofree double *factor = differentiate(fit, slope);
    g_autofree double *step = g_memdup2(slope, fit->n_unknowns * sizeof *slope);
    double promise = 0;
    bool has_moved = false;

    oxo_cholesky_solve(factor, fit->n_unknowns, step);
    for (unsigned i = 0; i < fit->n_unknowns; i++)
      promise += slope[i] * step[i];
    if (promise > CLOSE_ENOUGH && n_steps < MAX_STEPS)
      has_moved = take_step(fit, step);
    if (!has_moved)
      fit->covariance = oxo_cholesky_invert(factor, fit->n_unknowns);
  }
}

static double sum_of_strays(const Half *half, double expected)
{
  return half->squares - 2 * expected * half->points + half->games * expected * expected;
}

/* A tally has each pair's sum, and not its two scores. But (a + b)² less a² and b² is 2ab. */
static void measure_strays(const OxoFit *fit, Meeting *meeting, const OxoPairing *pairing)
{
  double expected[N_HALVES], n_pairs = 0, of_pairs = 0, most;

  for (int half = 0; half < N_HALVES; half++) {
    expected[half] = logistic(lead_of(fit, meeting, half, fit->unknowns));
    meeting->halves[half].strayed = sum_of_strays(&meeting->halves[half], expected[half]);
  }
  for (int half_points = 0; half_points < OXO_N_PENTA; half_points++) {
    double stray = half_points / 2.0 - expected[FIRST_BEGINS] - expected[SECOND_BEGINS];

    n_pairs += (double) pairing->penta[half_points];
    of_pairs += (double) pairing->penta[half_points] * stray * stray;
  }
  for (int half = 0; half < N_HALVES; half++) {
    Half real = real_half(pairing, half);

    if (real.games > 0) /* some may be in no pair */
      of_pairs -= sum_of_strays(&real, expected[half]) * MIN(n_pairs / real.games, 1);
  }
  most = sqrt(meeting->halves[FIRST_BEGINS].strayed * meeting->halves[SECOND_BEGINS].strayed);
  meeting->strayed_together = CLAMP(of_pairs / 2, -most, most);
}

OxoFit *oxo_fit_new(const GArray *pairings, unsigned n_players)
{
  OxoFit *fit = g_new(OxoFit, 1);

  g_assert(n_players <= OXO_MAX_RATED);
  *fit = (OxoFit){.n_players = n_players,
                  .n_unknowns = n_players + 1,
                  .groups = g_new(unsigned, n_players),
                  .meetings = g_new(Meeting, pairings->len),
                  .n_meetings = pairings->len,
                  .unknowns = g_new0(double, n_players + 1)};
  add_meetings(fit, pairings);
  find_groups(fit);
  maximise(fit);
  for (unsigned i = 0; i < pairings->len; i++)
    measure_strays(fit, &fit->meetings[i], &g_array_index(pairings, OxoPairing, i));
  return fit;
}

void oxo_fit_free(OxoFit *fit)
{
  g_free(fit->groups);
  g_free(fit->meetings);
  g_free(fit->unknowns);
  g_free(fit->covariance);
  g_free(fit);
}

unsigned oxo_fit_group(const OxoFit *fit, unsigned player)
{
  return fit->groups[player];
}

double oxo_fit_strength(const OxoFit *fit, unsigned player)
{
  return ELO * fit->unknowns[player];
}

double oxo_fit_first_move(const OxoFit *fit)
{
  return ELO * fit->unknowns[fit->n_players];
}

/* `sway` is how far some figure would move, for each unit of slope in each unknown. */
static double error_of(const OxoFit *fit, const double *sway)
{
  double variance = 0;

  for (const Meeting *m = fit->meetings; m < fit->meetings + fit->n_meetings; m++) {
    double one = lead_of(fit, m, FIRST_BEGINS, sway), other = lead_of(fit, m, SECOND_BEGINS, sway);

    variance += one * one * m->halves[FIRST_BEGINS].strayed +
                other * other * m->halves[SECOND_BEGINS].strayed +
                2 * one * other * m->strayed_together;
  }
  return OXO_Z95 * ELO * sqrt(MAX(variance, 0));
}

static const double *covariances_of(const OxoFit *fit, const GArray *players, unsigned index)
{
  return fit->covariance + (size_t) g_array_index(players, unsigned, index) * fit->n_unknowns;
}

double *oxo_fit_errors(const OxoFit *fit, const GArray *players, const GArray *zero)
{
  g_autofree double *of_zero = g_new0(double, fit->n_unknowns);
  g_autofree double *sway = g_new(double, fit->n_unknowns);
  double *errors = g_new(double, players->len);

  for (unsigned i = 0; i < zero->len; i++)
    for (unsigned j = 0; j < fit->n_unknowns; j++)
      of_zero[j] += covariances_of(fit, zero, i)[j] / zero->len;
  for (unsigned i = 0; i < players->len; i++) {
    for (unsigned j = 0; j < fit->n_unknowns; j++)
      sway[j] = covariances_of(fit, players, i)[j] - of_zero[j];
    errors[i] = error_of(fit, sway);
  }
  return errors;
}

double oxo_fit_covariance(const OxoFit *fit, unsigned one, unsigned other)
{
  return ELO * ELO * fit->covariance[(size_t) one * fit->n_unknowns + other];
}

double oxo_fit_information(const OxoFit *fit, unsigned one, unsigned other)
{
  const Meeting meeting = {.first = one, .second = other};
  double sum = 0;

  for (int half = 0; half < N_HALVES; half++) {
    double expected = logistic(lead_of(fit, &meeting, half, fit->unknowns));

    sum += expected * (1 - expected);
  }
  return sum / N_HALVES / (ELO * ELO);
}
