/* The driver of a plugin in a process of its own, sandboxed or not. plugin-process.h is the far
 * end. */
#pragma once

#include "runner/drivers/driver.h"

OxoDriver *oxo_process_driver_new(OxoBot *bot, const OxoRules *rules, GError **error);
OxoProfile *oxo_process_driver_probe(OxoBot *bot, const OxoRules *rules, OxoDepth depth,
                                     GError **error);
