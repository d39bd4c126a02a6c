/* The winner of each tie goes on, until one is left. Players are seeded in the order of entry. Of
 * eight, they meet as 1-8, 4-5, 3-6 and 2-7; where some are missing, their opponents have byes.
 *
 * A tie that is level gets one more pair, a few times over. Between some bots every pair is level,
 * so after that the higher seed goes on. It is always a tie's first player. */
#include "matches/schedules/format.h"

#define MAX_TIE_BREAKS 4 /* pairs */

static OxoTie *tie_at(const GArray *ties, unsigned index)
{
  return &g_array_index(ties, OxoTie, index);
}

static unsigned find_winner(const OxoEncounter *tie, uint64_t games)
{
  if (oxo_encounter_is_bye(tie))
    return tie->first;
  if (tie->wins + tie->losses + tie->draws < tie->games)
    return OXO_NOBODY;
  if (tie->wins != tie->losses)
    return tie->wins > tie->losses ? tie->first : tie->second;
  return tie->games >= games + 2 * MAX_TIE_BREAKS ? tie->first : OXO_NOBODY;
}

/* The tie that an encounter is a tie-break of; or NULL. */
static OxoEncounter *find_tie(const GArray *ties, const OxoEncounter *encounter)
{
  for (unsigned i = ties->len; i-- > 0 && tie_at(ties, i)->games.round == encounter->round;)
    if (tie_at(ties, i)->games.first == encounter->first)
      return &tie_at(ties, i)->games;
  return NULL;
}

/* A round's ties are in the order of the bracket, from its top. */
static GArray *list_ties(const OxoHistory *history)
{
  GArray *ties = g_array_new(FALSE, FALSE, sizeof(OxoTie));

  for (unsigned i = 0; i < history->encounters->len; i++) {
    const OxoEncounter *encounter = &g_array_index(history->encounters, OxoEncounter, i);
    OxoEncounter *tie = find_tie(ties, encounter);

    if (tie == NULL) {
      g_array_append_vals(ties, &(OxoTie){.games = *encounter}, 1);
      continue;
    }
    tie->games += encounter->games;
    tie->wins += encounter->wins;
    tie->losses += encounter->losses;
    tie->draws += encounter->draws;
  }
  for (unsigned i = 0; i < ties->len; i++)
    tie_at(ties, i)->winner = find_winner(&tie_at(ties, i)->games, history->options->games);
  return ties;
}

/* `other` is OXO_NOBODY for a bye. Each round has openings of its own, with room for tie-breaks. */
static void add_tie(const OxoHistory *history, unsigned round, unsigned one, unsigned other,
                    GArray *plan)
{
  uint64_t games = history->options->games;
  bool is_bye = MAX(one, other) == OXO_NOBODY;

  oxo_plan_add(plan,
               (OxoEncounter){.round = round,
                              .first = MIN(one, other),
                              .second = is_bye ? MIN(one, other) : MAX(one, other),
                              .games = is_bye ? 0 : games,
                              .start = (round - 1) * (games + games % 2 + 2 * MAX_TIE_BREAKS)});
}

/* Fills in the seed, from 0, on each line of the bracket, and returns the number of lines. Each
 * doubling gives every seed the opponent with which it makes the same sum as the others. */
static unsigned draw_bracket(unsigned n_players, unsigned seeds[OXO_MAX_PLAYERS])
{
  unsigned n_lines = 1;

  for (seeds[0] = 0; n_lines < n_players; n_lines *= 2) {
    for (size_t line = n_lines; line-- > 0;) {
      unsigned seed = seeds[line], opponent = 2 * n_lines - 1 - seed;

      seeds[2 * line] = line % 2 == 0 ? seed : opponent;
      seeds[2 * line + 1] = line % 2 == 0 ? opponent : seed;
    }
  }
  return n_lines;
}

static unsigned place_of_seed(const GArray *places, unsigned seed)
{
  return seed < places->len ? g_array_index(places, unsigned, seed) : OXO_NOBODY;
}

static void plan_first_round(const OxoHistory *history, GArray *plan)
{
  g_autoptr(GArray) places = oxo_history_active_places(history);
  unsigned seeds[OXO_MAX_PLAYERS];
  unsigned n_lines = draw_bracket(places->len, seeds);

  for (unsigned line = 0; line + 1 < n_lines; line += 2)
    add_tie(history, 1, place_of_seed(places, seeds[line]), place_of_seed(places, seeds[line + 1]),
            plan);
}

static void add_tie_break(const OxoEncounter *tie, GArray *plan)
{
  oxo_plan_add(plan, (OxoEncounter){.round = tie->round,
                                    .first = tie->first,
                                    .second = tie->second,
                                    .games = 2,
                                    .start = tie->start + tie->games + tie->games % 2});
}

static void plan_next(const OxoHistory *history, GArray *plan)
{
  g_autoptr(GArray) ties = list_ties(history);
  unsigned round, top = 0;

  if (ties->len == 0) {
    plan_first_round(history, plan);
    return;
  }
  round = tie_at(ties, ties->len - 1)->games.round;
  while (tie_at(ties, top)->games.round != round)
    top++;

  for (unsigned i = top; i < ties->len; i++)
    if (tie_at(ties, i)->winner == OXO_NOBODY)
      add_tie_break(&tie_at(ties, i)->games, plan);
  if (plan->len > 0)
    return;
  for (unsigned i = top; i + 1 < ties->len; i += 2)
    add_tie(history, round + 1, tie_at(ties, i)->winner, tie_at(ties, i + 1)->winner, plan);
}

/* Each tie puts one player out. */
static uint64_t count_games(const OxoHistory *history)
{
  g_autoptr(GArray) places = oxo_history_active_places(history);
  g_autoptr(GArray) ties = list_ties(history);
  uint64_t games = history->options->games, total = games * (MAX(places->len, 1) - 1);

  for (unsigned i = 0; i < ties->len; i++)
    total += MAX(tie_at(ties, i)->games.games, games) - games;
  return total;
}

/* By the round that each has reached. The winner is past the last. */
static void judge(const OxoHistory *history, G_GNUC_UNUSED const OxoRatings *ratings,
                  OxoMerit *merits)
{
  g_autoptr(GArray) ties = list_ties(history);

  memset(merits, 0, history->match->n_players * sizeof *merits);
  for (unsigned i = 0; i < ties->len; i++) {
    const OxoTie *tie = tie_at(ties, i);

    merits[tie->games.first].figures[0] = tie->games.round;
    merits[tie->games.second].figures[0] = tie->games.round;
    if (tie->winner != OXO_NOBODY)
      merits[tie->winner].figures[0] = tie->games.round + 1;
  }
}

const OxoFormatClass oxo_knockout = {
    .noun = "A knockout",
    .keeps_encounters = true,
    .plan = plan_next,
    .count_games = count_games,
    .list_ties = list_ties,
    .judge = judge,
};
