/* A match as dictionaries, whose keys the interface XML describes. */
#pragma once

#include "matches/match.h"

/* Their names, as a floating array. */
GVariant *oxo_match_players(const OxoMatchRow *row);

/* A floating a{sv}, as ListMatches gives it. */
GVariant *oxo_match_summary(const OxoMatch *match);

/* The same, with standings and statistics. Not floating. */
GVariant *oxo_match_report(const OxoMatch *match, GError **error);

/* The options that would make it again. Floating. */
GVariant *oxo_match_options(const OxoMatch *match, GError **error);
