#include "listeners/delivery.h"

#include "base/error.h"
#include "config/descriptor.h"
#include "store/games.h"
#include "store/matches.h"

#define BATCH_US (200 * G_TIME_SPAN_MILLISECOND)
#define GAMES_PER_CLOCK_READ 64

typedef struct {
  OxoDelivery *delivery;
  int64_t deadline;
  uint64_t n_games;
  OxoError complaint;
  bool refused;
} Batch;

bool oxo_delivery_fail(OxoError *complaint, const char *callback, GError **error)
{
  g_autofree char *message = oxo_plugin_complaint(complaint, callback);

  return OXO_THROW(error, FAILED, "%s", message);
}

/* After the first few games the clock is read rarely, so that it costs a quick listener nothing. */
static bool is_out_of_time(const Batch *batch)
{
  if (batch->n_games >= GAMES_PER_CLOCK_READ && batch->n_games % GAMES_PER_CLOCK_READ != 0)
    return false;
  return g_get_monotonic_time() > batch->deadline;
}

static bool deliver_game(const OxoRow *row, void *data)
{
  Batch *batch = data;
  OxoDelivery *delivery = batch->delivery;

  if (!delivery->listener->game_over(delivery->self, &row->record, &batch->complaint)) {
    batch->refused = true;
    return false;
  }
  delivery->sequence = row->record.sequence;
  batch->n_games++;
  delivery->cut_short = is_out_of_time(batch);
  return !delivery->cut_short;
}

static bool deliver_games(OxoDelivery *delivery, uint64_t last, GError **error)
{
  const OxoQuery query = {.by_sequence = true,
                          .after_sequence = delivery->sequence,
                          .last_sequence = last,
                          .deleted_too = true};
  Batch batch = {.delivery = delivery, .deadline = g_get_monotonic_time() + BATCH_US};

  if (delivery->listener->game_over != NULL && delivery->sequence < last) {
    if (!oxo_store_visit(delivery->store, &query, deliver_game, &batch, error))
      return false;
    if (batch.refused)
      return oxo_delivery_fail(&batch.complaint, "game_over", error);
  }
  if (!delivery->cut_short)
    delivery->sequence = last;
  return true;
}

static bool call_match_over(const OxoDelivery *delivery, const OxoMatchRow *match,
                            const OxoTally *tally, GError **error)
{
  g_autofree const OxoStanding **pointers = g_new(const OxoStanding *, match->n_players);
  g_autofree OxoStanding *standings = g_new(OxoStanding, match->n_players);
  const OxoMatchRecord record = {.size = sizeof record,
                                 .n_players = match->n_players,
                                 .id = match->id,
                                 .standings = pointers,
                                 .state = oxo_match_states[match->state],
                                 .rules_name = match->rules_name,
                                 .tag = match->tag,
                                 .played = match->played};
  OxoError complaint = {0};

  for (unsigned i = 0; i < match->n_players; i++) {
    OxoPairing total = oxo_tally_total(tally, i);

    standings[i] = (OxoStanding){.size = sizeof *standings,
                                 .name = match->players[i].name,
                                 .wins = total.wins,
                                 .losses = total.losses,
                                 .draws = total.draws};
    pointers[i] = &standings[i];
  }
  if (!delivery->listener->match_over(delivery->self, &record, &complaint))
    return oxo_delivery_fail(&complaint, "match_over", error);
  return true;
}

static bool deliver_match(OxoDelivery *delivery, uint64_t id, uint64_t last, GError **error)
{
  g_autoptr(OxoMatchRow) match = oxo_store_load_match(delivery->store, id, true, error);
  g_auto(OxoTally) tally;

  oxo_tally_init(&tally);
  if (match == NULL)
    return false;
  if (match->ending == 0 || match->ending > last) /* it has just been extended */
    return true;
  if (!oxo_store_load_tally(delivery->store, id, &tally, error))
    return false;
  delivery->ending = match->ending;
  return call_match_over(delivery, match, &tally, error);
}

static bool deliver_matches(OxoDelivery *delivery, uint64_t last, GError **error)
{
  while (delivery->listener->match_over != NULL && delivery->ending < last) {
    uint64_t id;

    if (!oxo_store_next_ending(delivery->store, delivery->ending, last, &id, error))
      return false;
    if (id == 0)
      break;
    if (!deliver_match(delivery, id, last, error))
      return false;
  }
  delivery->ending = last;
  return true;
}

bool oxo_delivery_run(OxoDelivery *delivery, const OxoCounts *head, GError **error)
{
  const OxoListener *listener = delivery->listener;
  OxoError complaint = {0};

  if (!deliver_games(delivery, head->results, error))
    return false;
  /* A match's end must not come before its games. */
  if (delivery->sequence >= head->results) {
    if (!deliver_matches(delivery, head->endings, error))
      return false;
  }
  if (listener->flush != NULL && !listener->flush(delivery->self, &complaint))
    return oxo_delivery_fail(&complaint, "flush", error);
  return true;
}
