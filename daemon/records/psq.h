/* Piskvork's format. It has no place for a result.
 *
 *   Piskvorky 15x15, 11:11, 0    the heading: the board, a point that is not used, and who starts
 *   8,8,250                      each move: its column and row from 1, and its milliseconds
 *   alice                        the two names
 *   bob
 *   -1                           a status, which is not used
 *   1,Renju                      the rules
 *
 * The names, the status and the rules may each be missing. */
#pragma once

#include "records/draft.h"

#define OXO_PSQ_HEADING "Piskvorky"

bool oxo_psq_read(OxoDraft *draft, const char *text, GError **error);
bool oxo_psq_write(GString *out, const OxoRecord *record, GError **error);
