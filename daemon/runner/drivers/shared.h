/* The driver of a plugin in this very process. It is a function call away, and only the watchdog
 * can stop it. */
#pragma once

#include "runner/drivers/driver.h"

OxoDriver *oxo_shared_driver_new(OxoBot *bot, const OxoRules *rules, GError **error);
