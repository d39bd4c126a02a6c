/* SPSA, with fishtest's gains. Each parameter is nudged up in one copy of a bot and down in the
 * other, at random, and then moves toward the copy that scored better. */
#pragma once

#include "config/tuning.h"

#include <stdint.h>

/* The gains at one pair of games, for a parameter whose step is 1. Both fall as a tune goes on. */
typedef struct {
  double nudge;
  double move; /* for each game that the one copy won more than it lost */
} OxoSpsaGains;

/* `pair` is from 1 to `n_pairs`. `rate` is `move` at the last. */
OxoSpsaGains oxo_spsa_gains(uint64_t pair, uint64_t n_pairs, double rate);

/* A rate at which chance alone would move a parameter less than one step in a whole tune. */
double oxo_spsa_usual_rate(uint64_t n_pairs);

/* `flip` is 1 for the copy that is nudged up, and -1 for the other. `lead` is that copy's wins less
 * its losses. Both keep to the parameter's range. */
double oxo_spsa_nudge(const OxoParameter *parameter, double value, OxoSpsaGains gains, int flip);
double oxo_spsa_move(const OxoParameter *parameter, double value, OxoSpsaGains gains, int flip,
                     double lead);
