/* The few bots that a runner keeps started, the most recently used first. */
#pragma once

#include "runner/drivers/driver.h"

#define OXO_MAX_SEATS 4

typedef struct {
  OxoSeat *seats[OXO_MAX_SEATS];
  unsigned n_seats;
} OxoSeats;

void oxo_seats_clear(OxoSeats *seats);

/* A seat that is ready for this position. `id` names the game, and 0 is always a new one.
 * A kept bot that turns out to have died meanwhile is started again, and not blamed. */
OxoSeat *oxo_seats_ready(OxoSeats *seats, OxoBot *bot, const OxoGame *game, uint64_t id,
                         bool careful, GError **error);

void oxo_seats_drop(OxoSeats *seats, OxoSeat *seat);
