/* The daemon's end of one oxod-runner. */
#pragma once

#include "protocol/wire.h"

#include <gio/gio.h>

typedef struct OxoLink OxoLink;

/* Gets each frame, and NULL if the runner dies. It may close the link, and after NULL it must. */
typedef void (*OxoLinkFunc)(const OxoFrame *frame, void *data);

/* Call it at start-up. If an upgrade replaces oxod-runner later, this daemon goes on with the old
 * one, whose frames it understands. */
void oxo_link_keep_runner(void);

/* `func` runs in the thread-default main context. */
OxoLink *oxo_link_open(OxoLinkFunc func, void *data, GError **error);

/* The runner then ends by itself, and takes its bots with it. */
void oxo_link_close(OxoLink *link);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoLink, oxo_link_close)

/* Lets calls on the bus go before this link's frames. */
void oxo_link_yield(OxoLink *link);

/* Add frames to the first, then call the second. Neither blocks. */
GByteArray *oxo_link_outbox(OxoLink *link);
void oxo_link_flush(OxoLink *link);
void oxo_link_send_probe(OxoLink *link, const OxoBot *bot, const char *rules, OxoDepth depth);

/* Work is wanted until either of these is cancelled. Each may be NULL. */
typedef struct {
  GCancellable *stopping;  /* by the daemon */
  GCancellable *abandoned; /* by its caller */
} OxoWanted;

/* Blocks while a runner of its own tries a bot. Returns the OXO_PROFILE_TYPE. */
GVariant *oxo_link_probe(const OxoBot *bot, const char *rules, OxoDepth depth, OxoWanted wanted,
                         GError **error);
