#include "common/score.h"

#include "common/dict.h"

#include <math.h>

#define LARGE_SCORE 1000 /* which is shown without decimals */

char *score_text(GVariant *evaluation)
{
  int32_t mate = dict_integer(evaluation, "mate");
  double score = dict_figure(evaluation, "score");

  if (mate != 0)
    return g_strdup_printf("%cM%d", mate > 0 ? '+' : '-', ABS(mate));
  if (isnan(score))
    return g_strdup("");
  if (score == 0)
    return g_strdup("0");
  return g_strdup_printf(fabs(score) >= LARGE_SCORE ? "%+.0f" : "%+.4g", score);
}
