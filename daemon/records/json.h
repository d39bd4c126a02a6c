/* oxod's own format: a record as one JSON object, as the logger writes it.
 * A text holds any number, one after another or in an array. */
#pragma once

#include "records/draft.h"

extern const OxoReader oxo_json_reader;

bool oxo_json_write(GString *out, const OxoRecord *record, GError **error);
