/* Piskvork's format: a heading, a line of x,y,milliseconds for each move, counted from 1, and
 * then perhaps two names, a status and the rules. It has no place for a result. */
#pragma once

#include "records/draft.h"

bool oxo_psq_read(OxoDraft *draft, const char *text, GError **error);
bool oxo_psq_write(GString *out, const OxoRecord *record, GError **error);
