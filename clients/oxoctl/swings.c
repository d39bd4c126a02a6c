#include "oxoctl/swings.h"

#include "common/dict.h"

#include <math.h>

#define SWING 0.5 /* a quarter of the way from won to lost */
#define SPAN_IN_USUAL_SIZES 3
#define NEAR_LARGEST 0.8

static double score_of(const GPtrArray *analyses, unsigned index)
{
  return dict_figure(analyses->pdata[index], "score");
}

/* After a good move, one side's score is as far above the level as the other's is below. This is by
 * how much the scores miss that. Chances cannot lie outside 0 and twice the level. */
static double misfit(const GPtrArray *analyses, double level)
{
  double sum = 0;

  for (unsigned i = 0; i < analyses->len; i++) {
    double score = score_of(analyses, i);
    bool side_changed = i > 0 && !g_str_equal(dict_text(analyses->pdata[i], "turn"),
                                              dict_text(analyses->pdata[i - 1], "turn"));

    if (level > 0 && (score < 0 || score > 2 * level))
      return INFINITY;
    if (side_changed && !isnan(score + score_of(analyses, i - 1)))
      sum += fabs(score + score_of(analyses, i - 1) - 2 * level);
  }
  return sum;
}

static int compare(const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

/* The median of the sizes that are not 0; or 1 if there are none. Many bots give a huge score for a
 * decided game, and perhaps for most of its moves, so those near the largest are left out. */
static double usual_size(const GPtrArray *analyses)
{
  g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(double));
  unsigned count = 0;

  for (unsigned i = 0; i < analyses->len; i++) {
    double size = fabs(score_of(analyses, i));

    if (size > 0 && !dict_has(analyses->pdata[i], "mate"))
      g_array_append_val(sizes, size);
  }
  if (sizes->len == 0)
    return 1;

  g_array_sort(sizes, compare);
  while (g_array_index(sizes, double, count) <
         NEAR_LARGEST * g_array_index(sizes, double, sizes->len - 1))
    count++;
  return g_array_index(sizes, double, count / 2);
}

Scale swings_find_scale(const GPtrArray *analyses)
{
  static const double even_chances[] = {0.5, 50};
  Scale scale = {.level = 0, .span = SPAN_IN_USUAL_SIZES * usual_size(analyses)};

  for (size_t i = 0; i < G_N_ELEMENTS(even_chances); i++)
    if (misfit(analyses, even_chances[i]) < misfit(analyses, scale.level))
      scale = (Scale){.level = even_chances[i], .span = even_chances[i]};
  return scale;
}

static int sign_for(GVariant *analysis, char mark)
{
  return *dict_text(analysis, "turn") == mark ? 1 : -1;
}

GVariant *swings_score_for(const Scale *scale, GVariant *analysis, char mark)
{
  g_auto(GVariantDict) out = G_VARIANT_DICT_INIT(NULL);
  double score = dict_figure(analysis, "score");
  int sign = sign_for(analysis, mark);

  if (!isnan(score))
    g_variant_dict_insert(&out, "score", "d", sign > 0 ? score : 2 * scale->level - score);
  if (dict_has(analysis, "mate"))
    g_variant_dict_insert(&out, "mate", "i", sign * dict_integer(analysis, "mate"));
  return g_variant_dict_end(&out);
}

double swings_outlook_for(const Scale *scale, GVariant *analysis, char mark)
{
  double lead = (dict_figure(analysis, "score") - scale->level) / scale->span;
  const char *value = dict_text(analysis, "value");
  int32_t mate = dict_integer(analysis, "mate");
  int sign = sign_for(analysis, mark);

  if (mate > 0 || g_str_equal(value, "win"))
    return sign;
  if (mate < 0 || g_str_equal(value, "loss"))
    return -sign;
  if (g_str_equal(value, "draw"))
    return 0;
  return sign * (scale->level > 0 ? lead : tanh(lead));
}

bool swings_is_swing(double before, double after)
{
  return before - after >= SWING;
}
