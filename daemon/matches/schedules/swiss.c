/* In each round, players meet those who have done about as well as they have.
 *
 * They are ranked by points, and then by the order of entry. An odd field's bye goes to the lowest
 * of those who have had the fewest, and scores as if each game were won. Then each player in turn,
 * from the top, gets the highest opponent whom it has not met. But no choice is made that would
 * force more rematches on the rest than the round must have. A player who must have one gets
 * whoever it met longest ago. Once all have met all, that counts as none. */
#include "matches/schedules/format.h"
#include "matches/schedules/matching.h"

/* Everything here is by rank. */
typedef struct {
  unsigned number; /* from 1 */
  unsigned n_players;
  unsigned places[OXO_MAX_PLAYERS];
  unsigned byes[OXO_MAX_PLAYERS];
  int beginnings[OXO_MAX_PLAYERS]; /* how many more games it has begun than not */

  /* At one * n_players + other. */
  unsigned *meetings, *last_met; /* the second is a round */
  bool *are_strangers;           /* no two have met less often */

  OxoMatching strangers; /* among those who are not yet paired */
} Round;

static const OxoEncounter *encounter_at(const OxoHistory *history, unsigned index)
{
  return &g_array_index(history->encounters, OxoEncounter, index);
}

static unsigned count_rounds(const OxoHistory *history, unsigned n_players)
{
  if (history->options->rounds != 0)
    return (unsigned) history->options->rounds;
  return g_bit_storage(n_players - 1); /* as many as a knockout would have */
}

/* Sets each place's points, and the sum of its opponents': its Buchholz score. */
static void judge(const OxoHistory *history, G_GNUC_UNUSED const OxoRatings *ratings,
                  OxoMerit *merits)
{
  memset(merits, 0, history->match->n_players * sizeof *merits);
  for (unsigned i = 0; i < history->encounters->len; i++) {
    const OxoEncounter *e = encounter_at(history, i);

    if (oxo_encounter_is_bye(e))
      merits[e->first].figures[0] += (double) history->options->games;
    merits[e->first].figures[0] += (double) e->wins + (double) e->draws / 2;
    merits[e->second].figures[0] += (double) e->losses + (double) e->draws / 2;
  }
  for (unsigned i = 0; i < history->encounters->len; i++) {
    const OxoEncounter *e = encounter_at(history, i);

    if (oxo_encounter_is_bye(e))
      continue;
    merits[e->first].figures[1] += merits[e->second].figures[0];
    merits[e->second].figures[1] += merits[e->first].figures[0];
  }
}

static int compare_points(const void *a, const void *b, void *data)
{
  const OxoMerit *merits = data;
  double one = merits[*(const unsigned *) a].figures[0];
  double other = merits[*(const unsigned *) b].figures[0];

  return (one < other) - (one > other);
}

static void rank_players(Round *round, const OxoHistory *history)
{
  g_autoptr(GArray) places = oxo_history_active_places(history);
  OxoMerit merits[OXO_MAX_PLAYERS];

  judge(history, NULL, merits);
  g_array_sort_with_data(places, compare_points, merits); /* which is stable */
  round->n_players = places->len;
  memcpy(round->places, places->data, places->len * sizeof *round->places);
}

static void recall_rounds(Round *round, const OxoHistory *history)
{
  unsigned ranks[OXO_MAX_PLAYERS] = {0};
  size_t n = round->n_players;

  for (unsigned rank = 0; rank < n; rank++)
    ranks[round->places[rank]] = rank;
  for (unsigned i = 0; i < history->encounters->len; i++) {
    const OxoEncounter *e = encounter_at(history, i);
    unsigned first = ranks[e->first], second = ranks[e->second];

    round->byes[first] += oxo_encounter_is_bye(e);
    round->beginnings[first] += (int) (e->games % 2);
    round->beginnings[second] -= (int) (e->games % 2);
    round->meetings[first * n + second]++;
    round->meetings[second * n + first]++;
    round->last_met[first * n + second] = e->round;
    round->last_met[second * n + first] = e->round;
  }
}

static void find_strangers(Round *round)
{
  size_t n = round->n_players;
  unsigned fewest = G_MAXUINT;

  for (size_t i = 0; i < n * n; i++)
    if (i / n != i % n)
      fewest = MIN(fewest, round->meetings[i]);
  for (size_t i = 0; i < n * n; i++)
    round->are_strangers[i] = i / n != i % n && round->meetings[i] == fewest;
  oxo_matching_init(&round->strangers, round->are_strangers, round->n_players);
}

static unsigned choose_bye(const Round *round)
{
  unsigned fewest = G_MAXUINT, lowest = OXO_NOBODY;

  for (unsigned rank = 0; rank < round->n_players; rank++)
    fewest = MIN(fewest, round->byes[rank]);
  for (unsigned rank = round->n_players; rank-- > 0;) {
    OxoMatching rest = round->strangers;

    if (round->byes[rank] != fewest)
      continue;
    oxo_matching_take_out(&rest, rank);
    if (rest.n_couples == round->strangers.n_couples)
      return rank;
    if (lowest == OXO_NOBODY)
      lowest = rank;
  }
  return lowest;
}

/* The player has been taken out of the strangers, who had `n_couples` before that. */
static bool costs_no_rematch(const Round *round, unsigned player, unsigned opponent,
                             unsigned n_couples)
{
  OxoMatching rest = round->strangers;

  oxo_matching_take_out(&rest, opponent);
  return rest.n_couples + round->are_strangers[player * round->n_players + opponent] == n_couples;
}

/* Takes the player out of the strangers, and its opponent too. */
static unsigned choose_opponent(Round *round, unsigned player)
{
  const bool *is_stranger = round->are_strangers + (size_t) player * round->n_players;
  const unsigned *last_met = round->last_met + (size_t) player * round->n_players;
  unsigned n_couples = round->strangers.n_couples, best = OXO_NOBODY;

  oxo_matching_take_out(&round->strangers, player);
  for (unsigned other = 0; other < round->n_players && best == OXO_NOBODY; other++)
    if (!round->strangers.is_out[other] && is_stranger[other] &&
        costs_no_rematch(round, player, other, n_couples))
      best = other;

  for (unsigned other = 0; other < round->n_players; other++) {
    bool is_better = best == OXO_NOBODY || (!is_stranger[best] && last_met[other] < last_met[best]);

    if (!round->strangers.is_out[other] && is_better &&
        costs_no_rematch(round, player, other, n_couples))
      best = other;
  }
  g_assert(best != OXO_NOBODY);
  oxo_matching_take_out(&round->strangers, best);
  return best;
}

/* All of a round have the same openings. With an odd number of games, the one more is begun by
 * whoever has begun fewer. */
static void add_encounter(const Round *round, unsigned higher, unsigned lower, uint64_t games,
                          GArray *plan)
{
  bool lower_begins = round->beginnings[lower] < round->beginnings[higher];

  oxo_plan_add(plan, (OxoEncounter){.round = round->number,
                                    .first = round->places[lower_begins ? lower : higher],
                                    .second = round->places[lower_begins ? higher : lower],
                                    .games = games,
                                    .start = (round->number - 1) * (games + games % 2)});
}

static void pair_players(Round *round, uint64_t games, GArray *plan)
{
  unsigned bye = round->n_players % 2 != 0 ? choose_bye(round) : OXO_NOBODY;

  if (bye != OXO_NOBODY)
    oxo_matching_take_out(&round->strangers, bye);
  for (unsigned rank = 0; rank < round->n_players; rank++)
    if (!round->strangers.is_out[rank])
      add_encounter(round, rank, choose_opponent(round, rank), games, plan);
  if (bye != OXO_NOBODY)
    add_encounter(round, bye, bye, 0, plan);
}

static void plan_round(const OxoHistory *history, GArray *plan)
{
  size_t room = (size_t) history->match->n_players * history->match->n_players;
  unsigned n_earlier = history->encounters->len;
  g_autofree unsigned *meetings = g_new0(unsigned, room);
  g_autofree unsigned *last_met = g_new0(unsigned, room);
  g_autofree bool *are_strangers = g_new0(bool, room);
  Round round = {.number = n_earlier > 0 ? encounter_at(history, n_earlier - 1)->round + 1 : 1,
                 .meetings = meetings,
                 .last_met = last_met,
                 .are_strangers = are_strangers};

  rank_players(&round, history);
  if (round.number > count_rounds(history, round.n_players))
    return;
  recall_rounds(&round, history);
  find_strangers(&round);
  pair_players(&round, history->options->games, plan);
}

static uint64_t count_games(const OxoHistory *history)
{
  g_autoptr(GArray) places = oxo_history_active_places(history);

  return history->options->games * (places->len / 2) * count_rounds(history, places->len);
}

static GArray *list_ties(const OxoHistory *history)
{
  GArray *ties = g_array_new(FALSE, FALSE, sizeof(OxoTie));

  for (unsigned i = 0; i < history->encounters->len; i++)
    g_array_append_vals(ties, &(OxoTie){.games = *encounter_at(history, i), .winner = OXO_NOBODY},
                        1);
  return ties;
}

const OxoFormatClass oxo_swiss = {
    .noun = "A Swiss",
    .keeps_encounters = true,
    .plan = plan_round,
    .count_games = count_games,
    .list_ties = list_ties,
    .judge = judge,
    .merit_keys = {"points", "buchholz"},
};
