/* Finding the moves at which a game turned, from one bot's analysis of each position. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* What that bot's scores mean. Each bot has a unit of its own. */
typedef struct {
  double level; /* the score of an even position: 0; or if scores are chances, 0.5 or 50 */
  double span;  /* how far from that a score is when the game is as good as decided */
} Scale;

/* `analyses` are those of Manager.Analyze, for positions that follow one another. */
Scale swings_find_scale(const GPtrArray *analyses);

/* An analysis's `score` and `mate`, as a floating a{sv}, for one side. It need not be the mover. */
GVariant *swings_score_for(const Scale *scale, GVariant *analysis, char mark);

/* How well that side stands, from -1 for lost to 1 for won; or NaN if the analysis does not say. */
double swings_outlook_for(const Scale *scale, GVariant *analysis, char mark);

/* Whether a fall from one outlook to another is worth marking. */
bool swings_is_swing(double before, double after);
