/* What several verbs ask of the daemon's Manager. */
#pragma once

#include "oxoctl/ctl.h"

/* The object path for an id, for "last" or for a path. The object need not exist. */
char *manager_find_game(Ctl *ctl, const char *text, GError **error);
char *manager_find_match(Ctl *ctl, const char *text, GError **error);

GVariant *manager_list_plugins(Ctl *ctl, GError **error);

/* The sequence of the game that finished last; or 0. */
bool manager_last_sequence(Ctl *ctl, uint64_t *sequence, GError **error);

/* Calls `func` on each item of ListGames or ListMatches, page after page, until it fails. A
 * floating `filter` is consumed. */
typedef bool (*ManagerItemFunc)(Ctl *ctl, GVariant *item, void *data, GError **error);
bool manager_for_each(Ctl *ctl, const char *method, GVariant *filter, ManagerItemFunc func,
                      void *data, GError **error);

/* Writes every game of a match. If `out` fails it stops early, and leaves that for the caller to
 * find when it flushes. */
bool manager_write_match_games(Ctl *ctl, uint64_t match, const char *format, FILE *out,
                               GError **error);
