/* What the report of a tune has beyond that of any match. */
#pragma once

#include "matches/schedules/format.h"

/* Adds the keys `parameters` and `tuning` to an a{sv}. */
bool oxo_tuning_report_put(GVariantBuilder *out, const OxoHistory *history, GError **error);
