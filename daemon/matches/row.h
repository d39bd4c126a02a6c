/* What can be told of a match from what is stored. These may run on any thread. */
#pragma once

#include "config/options.h"
#include "store/matches.h"

/* Whether it is starting or running. */
static inline bool oxo_match_row_is_under_way(const OxoMatchRow *row)
{
  return row->state == OXO_MATCH_STARTING || row->state == OXO_MATCH_RUNNING;
}

/* Whether it is an atomic merge that still lacks games. */
static inline bool oxo_match_row_is_incomplete(const OxoMatchRow *row)
{
  return row->atomic && row->handed_in < row->total;
}

/* Whether some games have been handed in, but not counted. */
static inline bool oxo_match_row_has_waiting_games(const OxoMatchRow *row)
{
  return row->handed_in > row->played;
}

/* Whether the match goes on without the player in that place. */
static inline bool oxo_match_row_excludes(const OxoMatchRow *row, unsigned place)
{
  return row->players[place].excluded[0] != '\0';
}

/* Whether that player is neither excluded nor retired. */
static inline bool oxo_match_row_is_active(const OxoMatchRow *row, unsigned place)
{
  return !oxo_match_row_excludes(row, place) && !row->players[place].retired;
}

/* Its stored warnings, one for each string. */
char **oxo_match_row_list_warnings(const OxoMatchRow *row);

/* The first reads its openings too, which can take a while. */
OxoOptions *oxo_match_read_options(OxoStore *store, uint64_t id, GError **error);
OxoOptions *oxo_match_read_options_briefly(OxoStore *store, uint64_t id, GError **error);
