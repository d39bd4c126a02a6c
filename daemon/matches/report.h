/* A match as dictionaries, whose keys the interface XML describes.
 * Those that take a store may run on any thread that has one. */
#pragma once

#include "store/matches.h"

/* Floating arrays of strings: their names; and what happened in play that casts doubt on it. */
GVariant *oxo_match_players(const OxoMatchRow *row);
GVariant *oxo_match_warnings(const OxoMatchRow *row);

/* A floating a{sv}, as ListMatches gives it. */
GVariant *oxo_match_summary(const OxoMatchRow *row);

#define OXO_EVERY_PLAYER G_MAXUINT
#define OXO_NO_PLAYER (G_MAXUINT - 1)

/* The same, with standings and statistics, and the pairs of the player in one place, or of one of
 * those two. This and the rest are not floating. */
GVariant *oxo_match_report(OxoStore *store, const OxoMatchRow *row, unsigned pairs_of,
                           GError **error);

/* Up to `limit` of the report's pairs, leaving out the first `skip`. */
GVariant *oxo_match_pairs(OxoStore *store, const OxoMatchRow *row, uint64_t skip, uint64_t limit,
                          GError **error);

/* The options that would make it again. */
GVariant *oxo_match_options(OxoStore *store, const OxoMatchRow *row, GError **error);
