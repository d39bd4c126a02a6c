/* From players as a caller wrote them to bots that a runner can start, and their names. */
#pragma once

#include "catalogue/catalogue.h"
#include "config/options.h"

typedef struct {
  OxoSpec *spec;
  char *name; /* may be set beforehand */
  char *hash; /* may be set beforehand, with `bundled`, to have the very same bot again */
  bool bundled;
  char *spec_text; /* what gives this bot again; NULL for a person */
  OxoBot *bot;     /* NULL for a person, or with `error` */
  char *files;     /* for a match: its data files, as in data-files.h; or NULL */
  GError *error;
  bool absent; /* it is to be left alone, or its error is the caller's mistake and not its own */
} OxoPlayer;

typedef struct OxoLineup OxoLineup;

/* Owns the lineup. */
typedef void (*OxoLineupFunc)(OxoLineup *lineup, void *data);

struct OxoLineup {
  OxoRules rules;
  OxoOptions *options;
  OxoPurpose purpose;
  OxoPlayer *players;
  unsigned n_players;
  bool needs_trust; /* some player was given with a path, or the like */

  /* These may be set before it is resolved, and are its own. */
  char **environment;      /* its caller's, for engines and for plugins that are given by path */
  GCancellable *abandoned; /* breaks off the resolving */

  bool has_names; /* they were set beforehand */
  OxoLineupFunc done;
  void *data;
};

OxoLineup *oxo_lineup_new(const char *const *specs, const OxoRules *rules, OxoOptions *options,
                          OxoPurpose purpose, GError **error);
void oxo_lineup_free(OxoLineup *lineup);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoLineup, oxo_lineup_free)

/* Gives each member its name, and its bot or an error. With no bots, `done` is called at once. */
void oxo_lineup_resolve(OxoLineup *lineup, OxoCatalogue *catalogue, OxoLineupFunc done, void *data);

/* Fails with the first member's error, if there is one. */
bool oxo_lineup_check(const OxoLineup *lineup, GError **error);
