/* Who plays game number N of a match, and from what opening. Games are numbered from 1.
 *
 * A schedule is computed or planned. A computed one knows all its games from the start, by rota.h,
 * and can be cut into shards, which keep the numbers that their games have in the whole match. A
 * planned one knows only the encounters that it was last given. Its format plans more once those
 * have been played (format.h). */
#pragma once

#include "matches/schedules/openings.h"
#include "matches/schedules/rota.h"
#include "store/encounters.h"

typedef struct {
  uint64_t known; /* how many games it has so far; huge if they have no end */

  /* Only for one that is computed. */
  uint64_t skipped; /* a shard's first game comes after this number */
  uint64_t total;   /* games to play; 0 for no limit */

  /*< private >*/
  OxoRota *rota;      /* NULL if it is planned */
  GArray *encounters; /* OxoEncounter; or NULL */
  OxoOpenings *openings;
} OxoSchedule;

/* Plays every opening, which can take a while. A schedule plays each only when its round comes. */
bool oxo_schedule_check_openings(const OxoRules *rules, const OxoOptions *options, GError **error);

/* It borrows the options. */
OxoSchedule *oxo_schedule_new(const OxoMatchRow *match, const OxoOptions *options, GError **error);
void oxo_schedule_free(OxoSchedule *schedule);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoSchedule, oxo_schedule_free)

static inline bool oxo_schedule_is_planned(const OxoSchedule *schedule)
{
  return schedule->rota == NULL;
}

/* The number of the game that follows the first `count` of this match or shard. */
static inline uint64_t oxo_schedule_number_after(const OxoSchedule *schedule, uint64_t count)
{
  return schedule->skipped + count + 1;
}

/* The number must be one that the schedule has. */
OxoSlot oxo_schedule_slot(const OxoSchedule *schedule, uint64_t number);
OxoPart oxo_schedule_part(const OxoSchedule *schedule, uint64_t number);

/* For a computed schedule that is no shard: gives each pairing so many games, where 0 is no limit.
 * It must be more. */
void oxo_schedule_extend(OxoSchedule *schedule, uint64_t games);

/* For a planned schedule: the encounters to play now, of which it keeps a reference; and the one
 * that has a certain game. */
void oxo_schedule_follow(OxoSchedule *schedule, GArray *encounters);
const OxoEncounter *oxo_schedule_encounter(const OxoSchedule *schedule, uint64_t number);

/* The position from which a round's games start. It holds until the next call. */
const OxoGame *oxo_schedule_opening(OxoSchedule *schedule, uint64_t round);

/* Whether these moves start with that position's. */
bool oxo_schedule_opens_with(OxoSchedule *schedule, uint64_t round, const OxoMove *moves,
                             unsigned n_moves);

/* As oxo_openings_number() and oxo_openings_text(). */
uint64_t oxo_schedule_opening_number(const OxoSchedule *schedule, uint64_t round);
char *oxo_schedule_opening_text(OxoSchedule *schedule, uint64_t round);
