/* Principal variation search. Several may run at once on one table, each with its own board.
 * search.c has the model. */
#pragma once

#include "search-state.h"

/* Deepens until a limit is met, and leaves the board as it was. `root` must not be empty. */
void search_run(Search *search);
