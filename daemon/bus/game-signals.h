/* What a Game tells: its signals, and the answers to Wait. */
#pragma once

#include "bus/call.h"

/* Observes the tables. */
void oxo_game_signals_start(OxoBus *bus);

/* `text` is what Game.Wait takes. Replies at once if that has already come. */
bool oxo_game_signals_wait(OxoCall *call, const char *text, GError **error);

void oxo_game_signals_emit_over(OxoBus *bus, const OxoRecord *record);
void oxo_game_signals_emit_said(OxoBus *bus, uint64_t id, OxoMark mark, const char *text);
