/* Trying a bot in a runner of its own, and waiting for the result. It is not for the main thread.
 */
#pragma once

#include "protocol/messages.h"

#include <gio/gio.h>

/* Work is wanted until either of these is cancelled. Each may be NULL. */
typedef struct {
  GCancellable *stopping;  /* by the daemon */
  GCancellable *abandoned; /* by its caller */
} OxoWanted;

/* `rules` is a rule string. An OXO_FAULT means that the bot itself failed. */
OxoProfile *oxo_probe_run(const OxoBot *bot, const char *rules, OxoDepth depth, OxoWanted wanted,
                          GError **error);

/* The same in two steps, for one runner to try several bots. The first gives the runner's socket,
 * or -1. Closing that ends the runner. */
int oxo_probe_start_runner(GError **error);
OxoProfile *oxo_probe_ask(int runner, const OxoBot *bot, const char *rules, OxoDepth depth,
                          OxoWanted wanted, GError **error);
