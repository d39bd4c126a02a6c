/* Who plays game number N of a match, and from what opening. It is computed, never stored, so a
 * stored match can only be resumed while this gives the same answers: it may never change.
 *
 * Games are numbered from 1. A pairing is two players who meet. They play their games in pairs, one
 * from each side of an opening, and the pair that is the Nth of its pairing is in round N.
 *
 * The pairings take turns, in legs of ten rounds, so that an unfinished tournament is roughly even
 * and bots are seldom started anew. If `games` is odd, each pairing's single game comes at the very
 * end. A shard keeps the numbers that its games have in the whole match.
 *
 * A match that has been extended has several stages, so that its earlier games keep their numbers.
 * Each is laid out as above, from the round that the last had reached. If that ended with single
 * games, the next begins with their sequels, which have the sides swapped. */
#pragma once

#include "matches/schedules/openings.h"
#include "store/matches.h"

#define OXO_MAX_PLAYERS 256

typedef struct {
  uint8_t x, o;   /* places in the match */
  uint64_t round; /* from 0; games of one round have one opening */
} OxoSlot;

/* How a game stands to the other of its pair. */
typedef enum {
  OXO_PART_IN_PAIR, /* they have an odd number and the next */
  OXO_PART_SINGLE,  /* the other is in a later stage, if there is one */
  OXO_PART_SEQUEL,  /* the other was a single game */
} OxoPart;

typedef struct {
  GArray *pairings; /* OxoSlot, with the lower place as X */
  uint64_t skipped; /* a shard's first game comes after this number */
  uint64_t total;   /* games to play; 0 for no limit */

  /*< private >*/
  GArray *stages; /* uint64_t: the games that each pairing has had by the end of each */
  OxoOpenings *openings;
} OxoSchedule;

/* The pairings alone, among the players that are not excluded. */
GArray *oxo_schedule_pairings(const OxoMatchRow *match, const OxoOptions *options);

/* Plays every opening, which can take a while. A schedule plays each only when its round comes. */
bool oxo_schedule_check_openings(const OxoRules *rules, const OxoOptions *options, GError **error);

/* It borrows the options. */
OxoSchedule *oxo_schedule_new(const OxoMatchRow *match, const OxoOptions *options, GError **error);
void oxo_schedule_free(OxoSchedule *schedule);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoSchedule, oxo_schedule_free)

/* The number of the game that follows the first `count` of this match or shard. */
static inline uint64_t oxo_schedule_number_after(const OxoSchedule *schedule, uint64_t count)
{
  return schedule->skipped + count + 1;
}

/* The number must be one that the schedule has. */
OxoSlot oxo_schedule_slot(const OxoSchedule *schedule, uint64_t number);
OxoPart oxo_schedule_part(const OxoSchedule *schedule, uint64_t number);

/* Whether to extend a match with these options makes a stage. If not, it only goes on as a longer
 * match would. */
bool oxo_schedule_needs_stage(const OxoMatchRow *match, const OxoOptions *options);

/* Gives each pairing so many games, where 0 is no limit. It must be more, and not for a shard. */
void oxo_schedule_extend(OxoSchedule *schedule, uint64_t games);

/* The position from which a round's games start. It holds until the next call. */
const OxoGame *oxo_schedule_opening(OxoSchedule *schedule, uint64_t round);

/* Whether these moves start with that position's. */
bool oxo_schedule_opens_with(OxoSchedule *schedule, uint64_t round, const OxoMove *moves,
                             unsigned n_moves);

/* As oxo_openings_number() and oxo_openings_text(). */
uint64_t oxo_schedule_opening_number(const OxoSchedule *schedule, uint64_t round);
char *oxo_schedule_opening_text(OxoSchedule *schedule, uint64_t round);
