/* What several verbs ask of the daemon's Manager. */
#pragma once

#include "oxoctl/ctl.h"

/* The object path for an id, for "last" or for a path. The object need not exist. */
char *manager_find_game(Ctl *ctl, const char *text, GError **error);
char *manager_find_match(Ctl *ctl, const char *text, GError **error);

GVariant *manager_list_plugins(Ctl *ctl, GError **error);

/* From that list, which may be NULL, a reference to the one of this name; or NULL. A game may share
 * its name with a bot, and comes after all the rest. */
GVariant *manager_find_plugin(GVariant *plugins, const char *name);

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
