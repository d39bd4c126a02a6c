/* Hint and Analyze: calls that wait on a bot, and stop it if their caller leaves. */
#pragma once

#include "bus/call.h"

/* Replies, or fails. This call has its object and invocation, but no arguments or identity. */
typedef bool (*OxoAnalysisAnswer)(OxoCall *call, const OxoRules *rules, OxoMark turn,
                                  const OxoReply *reply, const char *bot, GError **error);

/* Takes the lineup. A call on a game fails if the position has changed when the bot answers. */
bool oxo_analysis_call_start(const OxoCall *call, OxoLineup *new_lineup, const OxoGame *game,
                             OxoAnalysisAnswer answer, GError **error);
