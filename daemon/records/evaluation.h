/* What a bot thought of one move: an OxoEvaluation of <oxo/listener.h>. */
#pragma once

#include <glib.h>
#include <oxo/listener.h>

#define OXO_EVALUATION_INIT                                                                        \
  {                                                                                                \
    .size = sizeof(OxoEvaluation)                                                                  \
  }

/* A score as it is stored: `digits` over ten to the power of `decimals`. */
typedef struct {
  int64_t digits;
  unsigned decimals;
} OxoDecimal;

#define OXO_MAX_DECIMALS 15

/* Keeps the whole part up to 10^15, and decimals as far as the sixth significant digit. */
OxoDecimal oxo_decimal_from_score(double score);
double oxo_decimal_to_score(OxoDecimal decimal);

static inline double oxo_score_as_stored(double score)
{
  return oxo_decimal_to_score(oxo_decimal_from_score(score));
}

/* Writes a stored score with no more digits than it has, and returns `text`. */
char *oxo_score_format(double score, char text[G_ASCII_DTOSTR_BUF_SIZE]);

bool oxo_evaluation_is_empty(const OxoEvaluation *evaluation);

/* Copies one from memory that a bot can write, where a bool may hold any byte. */
void oxo_evaluation_copy_bytes(OxoEvaluation *evaluation, const void *bytes);

/* Takes the start of any text, as one printable line. */
void oxo_evaluation_set_comment(OxoEvaluation *evaluation, const char *text);

/* Makes one from outside fit to keep with `move`. A figure that is out of range goes. So does a
 * line that does not start with the move, and any part of one from a cell that is off the board. */
void oxo_evaluation_tidy(OxoEvaluation *evaluation, const OxoRules *rules, OxoMove move);

/* Adds what it has to an a{sv}, under the keys that ListEvaluations gives. */
void oxo_evaluation_describe(const OxoEvaluation *evaluation, const OxoRules *rules,
                             GVariantBuilder *out);
