/* Piskvork's format, with the line that Gomocup's judge adds.
 *
 *   Piskvorky 15x15, 11:11, 0    the heading: the board, a point that is not used, and who starts
 *   8,8,250                      each move: its column and row from 1, and its milliseconds
 *   alice                        the two names
 *   bob
 *   -1                           a status: 15 if the side to move ran out of time, -2 if it failed
 *   1,Renju                      the verdict, and the tournament, which is often named for its
 * rules
 *
 * All after the moves may be missing. A verdict of 0 is a draw. 1 and 2 are no colours, but the
 * judge writes no move after the winner's last, unless it was to a taken cell. That cannot tell
 * every result, so oxod adds one that is not on the board, as in "2,Renju (W+time)"; and writes -1
 * for a game with no winner that is not drawn. */
#pragma once

#include "records/draft.h"

#define OXO_PSQ_HEADING "Piskvorky"

extern const OxoReader oxo_psq_reader;

bool oxo_psq_write(GString *out, const OxoRecord *record, GError **error);
