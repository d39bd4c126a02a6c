#include "runner/drivers/driver-cache.h"

static OxoSeat *take_out(OxoSeats *seats, unsigned index)
{
  OxoSeat *seat = seats->seats[index];

  for (seats->n_seats--; index < seats->n_seats; index++)
    seats->seats[index] = seats->seats[index + 1];
  return seat;
}

void oxo_seats_clear(OxoSeats *seats)
{
  while (seats->n_seats > 0)
    oxo_seat_free(take_out(seats, 0));
}

void oxo_seats_drop(OxoSeats *seats, OxoSeat *seat)
{
  for (unsigned i = 0; i < seats->n_seats; i++) {
    if (seats->seats[i] == seat) {
      oxo_seat_free(take_out(seats, i));
      return;
    }
  }
}

static OxoSeat *take_match(OxoSeats *seats, const OxoBot *bot, const OxoRules *rules, bool careful)
{
  for (unsigned i = 0; i < seats->n_seats; i++) {
    const OxoSeat *seat = seats->seats[i];
    bool apart = careful || bot->isolation != OXO_ISOLATION_SHARED;

    /* A match's bots are each one object, and a table's come anew with each request. */
    if ((seat->bot == bot || (!bot->in_match && g_variant_equal(seat->bot->packed, bot->packed))) &&
        oxo_rules_equal(&seat->rules, rules) && (seat->child != NULL || !apart))
      return take_out(seats, i);
  }
  return NULL;
}

static OxoSeat *start(OxoBot *bot, const OxoGame *game, bool careful, GError **error)
{
  g_autoptr(OxoSeat) seat = oxo_seat_new(bot, &game->rules, careful, error);

  if (seat != NULL && oxo_seat_prepare(seat, game, true, error))
    return g_steal_pointer(&seat);
  g_prefix_error(error, "%s", (*error)->domain == OXO_FAULT ? "while starting, " : "");
  return NULL;
}

OxoSeat *oxo_seats_ready(OxoSeats *seats, OxoBot *bot, const OxoGame *game, uint64_t id,
                         bool careful, GError **error)
{
  OxoSeat *seat = take_match(seats, bot, &game->rules, careful);

  if (seat != NULL && !oxo_seat_prepare(seat, game, id == 0 || seat->game != id, error)) {
    g_clear_error(error);
    g_clear_pointer(&seat, oxo_seat_free);
  }
  if (seat == NULL && seats->n_seats == OXO_MAX_SEATS)
    oxo_seat_free(take_out(seats, OXO_MAX_SEATS - 1));
  if (seat == NULL && (seat = start(bot, game, careful, error)) == NULL)
    return NULL;

  for (unsigned i = seats->n_seats++; i > 0; i--)
    seats->seats[i] = seats->seats[i - 1];
  seats->seats[0] = seat;
  seat->game = id;
  seat->mark = oxo_game_turn(game);
  return seat;
}
