/* Dates as game files have them. */
#pragma once

#include "records/draft.h"

/* Starts the draft's game at noon on that day, or notes that it is not understood. It takes
 * "2024-03-05" with any marks between the numbers, or none; a month or a year alone; and a year
 * that comes last, unless the day and the month could be either way round. */
void oxo_dates_claim(OxoDraft *draft, const char *text);
