/* A game's players and result in PGN, the notation of chess, which rating programs such as Ordo and
 * BayesElo read. It has no moves, so it is only written. White is X, as the side that moves first.
 */
#pragma once

#include "records/formats.h"

bool oxo_pgn_write(GString *out, const OxoRecord *record, GError **error);
