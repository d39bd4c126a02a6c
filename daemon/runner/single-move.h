/* One move for a table game, a hint or an analysis. The daemon keeps the game and its clocks. */
#pragma once

#include "runner/drivers/driver-cache.h"

/* Answers an OXO_FRAME_ASK with the bot's move or its forfeit, which is left in `out`. What the bot
 * says meanwhile is sent at once. It fails only where the bot is not to blame. */
bool oxo_single_move_serve(OxoDriverCache *cache, const OxoFrame *frame, GByteArray *out,
                           GError **error);
