/* Random openings of which no two are the same position, however the board is turned. They are the
 * candidates for a book, and no bot has judged them. */
#pragma once

#include "rules/rules.h"

/* `request` is as for Manager.DrawOpenings. Returns a floating "as". It may run on any thread. */
GVariant *oxo_book_draw(const OxoRules *rules, GVariant *request, GError **error);
