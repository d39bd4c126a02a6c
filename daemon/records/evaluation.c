#include "records/evaluation.h"

#include "base/text.h"
#include "rules/notation.h"
#include "rules/rules.h"

#include <math.h>

#define MAX_SCORE 1e15
#define SIX_DIGITS 1e5 /* the least number that has them */
#define MAX_COMMENT 200

/* Each is exact as a double, so a quotient is the very number that its decimals would be read as.
 */
static const double powers_of_ten[OXO_MAX_DECIMALS + 1] = {
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

OxoDecimal oxo_decimal_from_score(double score)
{
  double bounded = CLAMP(score, -MAX_SCORE, MAX_SCORE);
  OxoDecimal decimal = {0};

  while (decimal.decimals < OXO_MAX_DECIMALS &&
         fabs(bounded) * powers_of_ten[decimal.decimals] < SIX_DIGITS)
    decimal.decimals++;
  decimal.digits = llround(bounded * powers_of_ten[decimal.decimals]);

  while (decimal.decimals > 0 && decimal.digits % 10 == 0) {
    decimal.digits /= 10;
    decimal.decimals--;
  }
  return decimal;
}

double oxo_decimal_to_score(OxoDecimal decimal)
{
  return (double) decimal.digits / powers_of_ten[decimal.decimals];
}

char *oxo_score_format(double score, char text[G_ASCII_DTOSTR_BUF_SIZE])
{
  return g_ascii_formatd(text, G_ASCII_DTOSTR_BUF_SIZE, score == trunc(score) ? "%.0f" : "%g",
                         score);
}

bool oxo_evaluation_is_empty(const OxoEvaluation *evaluation)
{
  return !evaluation->has_score && evaluation->mate == 0 && evaluation->depth == 0 &&
         evaluation->nodes == 0 && evaluation->n_pv == 0 && evaluation->comment[0] == '\0';
}

void oxo_evaluation_copy_bytes(OxoEvaluation *evaluation, const void *bytes)
{
  memcpy(evaluation, bytes, sizeof *evaluation);
  evaluation->has_score = ((const uint8_t *) bytes)[offsetof(OxoEvaluation, has_score)] != 0;
}

void oxo_evaluation_set_comment(OxoEvaluation *evaluation, const char *text)
{
  g_autofree char *line = oxo_text_one_line(text, OXO_COMMENT_SIZE + MAX_COMMENT);
  const char *end;

  g_strstrip(line);
  if (g_strlcpy(evaluation->comment, line, sizeof evaluation->comment) < sizeof evaluation->comment)
    return;

  /* It is too long, and must not be cut in the middle of a character. */
  g_utf8_validate(evaluation->comment, MAX_COMMENT, &end);
  memcpy(evaluation->comment + (end - evaluation->comment), "…", sizeof "…");
}

static void tidy_line(OxoEvaluation *evaluation, const OxoRules *rules, OxoMove move)
{
  unsigned most = evaluation->pv[0] == move ? MIN(evaluation->n_pv, OXO_MAX_PV) : 0;

  evaluation->n_pv = 0;
  while (evaluation->n_pv < most && evaluation->pv[evaluation->n_pv] < oxo_rules_cells(rules))
    evaluation->n_pv++;
}

void oxo_evaluation_tidy(OxoEvaluation *evaluation, const OxoRules *rules, OxoMove move)
{
  if (!evaluation->has_score || !isfinite(evaluation->score)) {
    evaluation->has_score = false;
    evaluation->score = 0;
  }
  if (evaluation->mate > OXO_MAX_MOVES || evaluation->mate < -OXO_MAX_MOVES)
    evaluation->mate = 0;
  if (evaluation->depth > OXO_MAX_MOVES)
    evaluation->depth = 0;
  evaluation->nodes = MIN(evaluation->nodes, G_MAXINT64); /* JSON's readers take no more */
  tidy_line(evaluation, rules, move);

  evaluation->comment[OXO_COMMENT_SIZE - 1] = '\0';
  if (evaluation->comment[0] != '\0')
    oxo_evaluation_set_comment(evaluation, evaluation->comment);
}

void oxo_evaluation_describe(const OxoEvaluation *evaluation, const OxoRules *rules,
                             GVariantBuilder *out)
{
  if (evaluation->has_score)
    g_variant_builder_add(out, "{sv}", "score", g_variant_new_double(evaluation->score));
  if (evaluation->mate != 0)
    g_variant_builder_add(out, "{sv}", "mate", g_variant_new_int32(evaluation->mate));
  if (evaluation->depth != 0)
    g_variant_builder_add(out, "{sv}", "depth", g_variant_new_uint32(evaluation->depth));
  if (evaluation->nodes != 0)
    g_variant_builder_add(out, "{sv}", "nodes", g_variant_new_uint64(evaluation->nodes));
  if (evaluation->n_pv != 0)
    g_variant_builder_add(
        out, "{sv}", "pv",
        g_variant_new_take_string(oxo_moves_format(rules, evaluation->pv, evaluation->n_pv)));
  if (evaluation->comment[0] != '\0')
    g_variant_builder_add(out, "{sv}", "comment", g_variant_new_string(evaluation->comment));
}
