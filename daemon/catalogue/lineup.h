/* A lineup is the players of one game, match or analysis, with its rules and options.
 *
 * It is made from what the caller wrote, which is quick and only parses. Resolving then finds each
 * bot, checks that it takes its options and the rules, and gives every player a name of its own.
 * That reads files and starts runners, so it is done on another thread. */
#pragma once

#include "catalogue/catalogue.h"
#include "catalogue/player.h"

typedef struct {
  OxoRules rules;
  OxoOptions *options;
  OxoPurpose purpose;
  OxoPlayer *players;
  unsigned n_players;
  bool needs_trust; /* some player was given with a path, or the like */

  /* These may be set before it is resolved, and are its own. */
  bool is_for_stranger;    /* its caller is not trusted to name a plugin's files */
  char **environment;      /* its caller's, for engines and for plugins that are given by path */
  GCancellable *abandoned; /* breaks off the resolving */
} OxoLineup;

OxoLineup *oxo_lineup_new(const char *const *specs, const OxoRules *rules, OxoOptions *options,
                          OxoPurpose purpose, GError **error);
void oxo_lineup_free(OxoLineup *lineup);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoLineup, oxo_lineup_free)

bool oxo_lineup_has_bots(const OxoLineup *lineup);

/* Gives each player its name, and its bot or an error. `done` then owns the lineup. With no bots,
 * it is called at once. */
typedef void (*OxoLineupFunc)(OxoLineup *lineup, void *data);
void oxo_lineup_resolve(OxoLineup *lineup, OxoCatalogue *catalogue, OxoLineupFunc done, void *data);

/* Gives a player's bot the player's name. If the player has an error, it drops the bot. */
void oxo_lineup_name_bot(const OxoLineup *lineup, OxoPlayer *player);

/* Puts the last player in the place of another, whose name it takes. */
void oxo_lineup_move_last(OxoLineup *lineup, unsigned place);

/* Fails with the first player's error, if there is one. */
bool oxo_lineup_check(const OxoLineup *lineup, GError **error);
