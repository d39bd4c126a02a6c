/* What a Match tells: its signals, and the answers to Wait. */
#pragma once

#include "bus/call.h"

/* Observes the matches. None may change once this has been stopped. */
void oxo_match_signals_start(OxoBus *bus);
void oxo_match_signals_stop(OxoBus *bus);

/* Whether the match has ended, and a task in its queue is still making MatchOver's report. */
bool oxo_match_signals_is_concluding(const OxoBus *bus, const OxoMatch *match);

/* Match.Wait, which is answered after MatchOver. */
bool oxo_match_signals_wait(OxoCall *call, GError **error);
