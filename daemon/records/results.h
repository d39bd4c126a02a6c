/* Results and their reasons, in the many ways that programs and people write them.
 *
 * Each puts what it understands in the draft's record, and says the rest in the draft's notes. */
#pragma once

#include "records/draft.h"

/* "B+R", "White wins on time", "1-0", "Draw" and the like. X is Black, and comes first in a score.
 * An empty text, "?" and "*" claim nothing. */
void oxo_results_claim(OxoDraft *draft, const char *text);

/* Whether a word is a score or a star, such as may end a list of moves. */
bool oxo_results_is_score(const char *word);

/* Words that say why the game ended, such as "White win by time forfeit". */
void oxo_results_claim_reason(OxoDraft *draft, const char *text);

/* Writes a record's result as a claim that gives just that back, as in "W+time". */
void oxo_results_write(GString *out, const OxoRecord *record);
