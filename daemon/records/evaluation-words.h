/* An evaluation in words, as engines print it and as SGF comments hold it. No I/O. */
#pragma once

#include "records/evaluation.h"

/* Reads one line, such as "depth 9-13 ev 40 n 3020 pv h8 i9". Each figure that it gives replaces
 * the one in `evaluation`. Returns the words that it did not understand, or NULL if there were
 * none.
 */
char *oxo_evaluation_words_read(OxoEvaluation *evaluation, const char *text, const OxoRules *rules);

/* The same for a line that a bot has said. What is not understood becomes the comment. */
void oxo_evaluation_words_hear(OxoEvaluation *evaluation, const char *text, const OxoRules *rules);

/* Adds ", score 40, depth 9" and so on, for all that it has but its comment. */
void oxo_evaluation_words_write(GString *out, const OxoEvaluation *evaluation,
                                const OxoRules *rules);
