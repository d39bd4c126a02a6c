/* What several verbs ask of the daemon's Manager. */
#pragma once

#include "oxoctl/ctl.h"

/* The object path for an id, for "last" or for a path. The object need not exist. A game may also
 * be "3/12": its match, and its number there. */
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

/* The names of a match's players. */
char **manager_list_entrants(Ctl *ctl, const char *path, GError **error);

/* The name that a match gives the player who was typed, perhaps without a prefix. */
char *manager_find_entrant(Ctl *ctl, const char *path, const char *text, GError **error);

/* A match's games; or if there is a `player`, its games as it may be shown them. */
typedef struct {
  uint64_t match;
  const char *player;
} MatchGames;

/* For those of them with an id above `after`. */
void manager_init_filter(GVariantDict *filter, const MatchGames *games, uint64_t after);

/* The next of them after `*id`, which becomes its own. If there is none, that is 0. */
char *manager_export_next_game(Ctl *ctl, const MatchGames *games, const char *format, uint64_t *id,
                               GError **error);

/* Writes them all. If `out` fails it stops early, and leaves that for the caller to
 * find when it flushes. */
bool manager_write_match_games(Ctl *ctl, const MatchGames *games, const char *format, FILE *out,
                               GError **error);
