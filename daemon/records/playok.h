/* Gomoku as PlayOK writes it, in the manner of chess's PGN:
 *
 *   [Black "ann"]
 *   [White "bo"]
 *   [GameType "61,15"]     61 is gomoku, in which five must be exact; then the board's size
 *
 *   1. h8 i9 2. j8 white 3. -- i8 4. g8 1-0
 *
 * The two *seats* take turns, and a turn is a stone, the choice of a colour, or nothing (--). The
 * stones are black and white by turns, whoever places them. The tags and the score are of the
 * seats: "Black" began, and may have ended up as white. */
#pragma once

#include "records/draft.h"

extern const OxoReader oxo_playok_reader;

bool oxo_playok_is_tag(const char *text);

/* Whether a text starts with numbered moves, and soon has the choice of a colour. */
bool oxo_playok_has_choice(const char *text);
