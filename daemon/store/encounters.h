/* The games of a match that are planned as it goes, and not computed. */
#pragma once

#include "store/matches.h"

/* Some games in a row between two players, or a bye. */
typedef struct {
  unsigned number;        /* counts the match's encounters, from 0 */
  unsigned round;         /* from 1 */
  unsigned first, second; /* places in the match; the same for a bye */
  uint64_t after, games;  /* its games have the numbers that follow `after` */

  /* Where it starts in the series in which games 2N and 2N + 1 have the opening of round N, and
   * the first begins those that are even. */
  uint64_t start;
  uint64_t wins, losses, draws; /* the first's, so far */
} OxoEncounter;

static inline bool oxo_encounter_is_bye(const OxoEncounter *encounter)
{
  return encounter->first == encounter->second;
}

/* Stores one or more, and the match's total. They replace all from the first one's number on. */
bool oxo_store_plan_encounters(OxoStore *store, const OxoMatchRow *match, const GArray *encounters,
                               GError **error);

/* All that the match has, in order. */
GArray *oxo_store_load_encounters(OxoStore *store, const OxoMatchRow *match, GError **error);

/* For this folder, within a write. The second adds the results of each to those that are stored. */
bool oxo_store_drop_encounters(OxoStore *store, uint64_t match, unsigned kept, GError **error);
bool oxo_store_score_encounters(OxoStore *store, uint64_t match, const GArray *gains,
                                GError **error);
