/* As many couples as can be made among some players, of whom only some may meet. It stays as large
 * as it can be while players are taken out, and can be copied to try that. */
#pragma once

#include "matches/schedules/slot.h"

#include <stdbool.h>

typedef struct {
  const bool *may_meet; /* at one * n_players + other, and the same the other way round */
  int n_players;
  unsigned n_couples;
  bool is_out[OXO_MAX_PLAYERS];
  int16_t mates[OXO_MAX_PLAYERS]; /* or -1 */
} OxoMatching;

/* It borrows `may_meet`. */
void oxo_matching_init(OxoMatching *matching, const bool *may_meet, unsigned n_players);

void oxo_matching_take_out(OxoMatching *matching, unsigned player);
