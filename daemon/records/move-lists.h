/* Games as bare lists of moves, as rules/notation.h reads them, each perhaps with a score at its
 * end.
 *
 * A game is a line. It goes on in the next if that starts with a move's number past 1, or if each
 * has a single move. Titles at the top, and comments after #, are skipped. */
#pragma once

#include "records/draft.h"

extern const OxoReader oxo_move_lists_reader;

/* Whether a text in no other format is likely to be this. */
bool oxo_move_lists_fit(const char *text);
