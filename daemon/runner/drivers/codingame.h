/* A bot that was written for CodinGame's tic-tac-toe, which is 3x3 and then ultimate. */
#pragma once

#include "runner/drivers/driver.h"

/* Fails with UNSUPPORTED unless that site has these rules. */
bool oxo_codingame_check_rules(const OxoRules *rules, GError **error);

OxoDriver *oxo_codingame_driver_new(OxoBot *bot, const OxoRules *rules, GError **error);
