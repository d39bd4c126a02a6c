/* Starting a bot, with the kind of driver that it needs. */
#pragma once

#include "runner/drivers/driver.h"

/* If `careful`, even a bot that may share the runner's process gets one of its own. */
OxoDriver *oxo_start_driver(OxoBot *bot, const OxoRules *rules, bool careful, GError **error);

/* Tries a bot as far as `depth`, and ends it again. That is done outside this process, but for
 * OXO_DEPTH_DESCRIBE_BUNDLED. */
OxoProfile *oxo_start_probe(OxoBot *bot, const OxoRules *rules, OxoDepth depth, GError **error);
