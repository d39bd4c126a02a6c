/* oxod's own format: a record as one JSON object, as the logger writes it.
 * A text holds any number, one after another or in an array. */
#pragma once

#include "records/draft.h"

bool oxo_json_read(OxoDraft *draft, const char *text, GError **error);
bool oxo_json_write(GString *out, const OxoRecord *record, GError **error);
