/* What a client can tell from a game's `Rules`, which is always spelt in one way. */
#pragma once

#include <stdbool.h>

/* Whether it is a game of k in a row that oxod has built in, and not a plugin's. There a mark stays
 * where it is put, and a player can see which cells are open. */
bool rules_are_built_in(const char *rules);

bool rules_have_gravity(const char *rules);

/* All 0 for a plugin's game. */
typedef struct {
  unsigned columns, rows, k;
} RulesShape;
RulesShape rules_shape(const char *rules);
