/* What resolving a plugin, an engine and bot:best have in common. All of it may block. */
#pragma once

#include "catalogue/lineup.h"
#include "catalogue/private.h"

typedef struct {
  OxoCatalogue *catalogue;
  const OxoLineup *lineup;
  const char *game; /* as in OxoBot */
} OxoResolver;

/* A model of the bot at `path`, as the lineup's options would have it. It borrows `path`, and the
 * lineup's environment.
 */
OxoBot oxo_resolver_model(const OxoResolver *resolver, const OxoSpec *spec, const char *path,
                          bool bundled);

/* Fails if the bot does not play the lineup's rules. Else `*suits`, if not NULL, is how well it
 * does. One that breaks when it is asked passes, with OXO_SUITS_NOT: it will lose its game, or fail
 * its match, in due course. */
bool oxo_resolver_rate(const OxoResolver *resolver, const OxoBot *bot, int *suits, GError **error);

bool oxo_resolver_can_start(const OxoResolver *resolver, const OxoBot *bot);
