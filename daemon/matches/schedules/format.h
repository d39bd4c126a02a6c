/* A format says who meets whom. Each has a file here, which defines its OxoFormatClass.
 *
 * In a round robin and a gauntlet that is fixed, and the order of play is computed. In the others
 * results decide, so games are planned a few encounters at a time: a plan is made only when all
 * earlier games are stored, from those alone, and is stored before it is played. So concurrency and
 * restarts do not change an event. A fixed format is planned too once its players have changed.
 *
 * Nothing here has any state, and it may all run on any thread. */
#pragma once

#include "config/options.h"
#include "matches/schedules/slot.h"
#include "matches/statistics/ratings.h"
#include "store/encounters.h"

#define OXO_NOBODY G_MAXUINT

/* All that has happened in a match. It borrows its members. */
typedef struct {
  const OxoMatchRow *match;
  const OxoOptions *options;
  const GArray *pairings; /* OxoPairing, in order, of those who have met */
  const GArray
      *encounters; /* OxoEncounter: all so far. Only a format that keeps them may read it */
} OxoHistory;

/* What two players have done in one round, in all their encounters; or a bye. */
typedef struct {
  OxoEncounter games;
  unsigned winner; /* who goes on, if the format has that and it is decided; else OXO_NOBODY */
} OxoTie;

/* Standings go by the first of these, then by the second, and then by the order of entry. */
typedef struct {
  double figures[2];
} OxoMerit;

typedef struct {
  const char *noun; /* as in "A Swiss cannot…" */
  bool takes_newcomers;
  bool keeps_encounters; /* all of them, and not only those that it planned last */

  /* Whether two places meet, the lower first. NULL where results decide. */
  bool (*meet)(unsigned first, unsigned second);

  /* Adds what is to be played next to `plan`, by oxo_plan_add(); or nothing, if the match is over.
   */
  void (*plan)(const OxoHistory *history, GArray *plan);

  /* The games that the whole match will have, as far as is known; 0 for no limit. */
  uint64_t (*count_games)(const OxoHistory *history);

  /* An array of OxoTie, by round. NULL unless the format has rounds. */
  GArray *(*list_ties)(const OxoHistory *history);

  /* Sets each place's merit. NULL if standings go by score. */
  void (*judge)(const OxoHistory *history, const OxoRatings *ratings, OxoMerit *merits);
  const char *merit_keys[2]; /* under which a report shows them; or NULL */
} OxoFormatClass;

extern const OxoFormatClass oxo_round_robin, oxo_gauntlet, oxo_swiss, oxo_knockout, oxo_league,
    oxo_tune;

const OxoFormatClass *oxo_format_of(const OxoOptions *options);

/* Fails if an option does not go with the format. */
bool oxo_format_check_options(const OxoOptions *options, GError **error);

bool oxo_format_is_planned(const OxoMatchRow *match, const OxoOptions *options);

/* Whether two of its active players may meet. */
bool oxo_format_has_opponents(const OxoMatchRow *match, const OxoOptions *options);

typedef enum {
  OXO_ACTIVE_ONLY,
  OXO_RETIRED_TOO,
} OxoPlayerChoice;

/* Who meets whom in a fixed format, as OxoSlot with the lower place as X. */
GArray *oxo_format_pairings(const OxoMatchRow *match, const OxoOptions *options,
                            OxoPlayerChoice choice);

/* As `count_games`. The last two may be NULL if there are none. */
uint64_t oxo_format_count_games(const OxoMatchRow *match, const OxoOptions *options,
                                const GArray *pairings, const GArray *encounters);

/* The next encounters, each with its number and its games' numbers. It is empty at the end. */
GArray *oxo_format_plan(const OxoHistory *history);

/* For the formats. */

/* `encounter` needs its round, players, games and start. */
void oxo_plan_add(GArray *plan, OxoEncounter encounter);

/* The places of the players who are neither excluded nor retired, in order, as unsigned. */
GArray *oxo_history_active_places(const OxoHistory *history);

OxoRatings *oxo_history_rate(const OxoHistory *history);
