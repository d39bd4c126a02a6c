/* The driver of a program that speaks the Gomocup protocol. */
#pragma once

#include "runner/drivers/driver.h"

OxoDriver *oxo_engine_driver_new(OxoBot *bot, const OxoRules *rules, GError **error);
