/* How well a bot suits a set of rules. Asking takes a runner, so the answers are remembered. */
#pragma once

#include "pool/probe.h"

typedef struct OxoSuitability OxoSuitability;

OxoSuitability *oxo_suitability_new(void);
void oxo_suitability_free(OxoSuitability *suitability);

/* The answer of its suits(); or OXO_SUITS_NOT, with an error. At OXO_DEPTH_OPEN it must also start.
 * It blocks, and any thread may call it. */
int oxo_suitability_ask(OxoSuitability *suitability, const OxoBot *bot, const OxoRules *rules,
                        OxoDepth depth, OxoWanted wanted, GError **error);

void oxo_suitability_forget(OxoSuitability *suitability);
