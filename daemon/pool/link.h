/* A link is the daemon's end of one oxod-runner, as a source in the main loop. */
#pragma once

#include "protocol/frame.h"

#include <gio/gio.h>

typedef struct OxoLink OxoLink;

/* Gets each frame, and NULL if the runner dies. It may close the link, and after NULL it must. */
typedef void (*OxoLinkFunc)(const OxoFrame *frame, void *data);

/* `func` runs in the thread-default main context. */
OxoLink *oxo_link_open(OxoLinkFunc func, void *data, GError **error);

/* The same, for a runner that shows its games in a window. It takes that descriptor, or -1. */
OxoLink *oxo_link_open_with_window(int window, OxoLinkFunc func, void *data, GError **error);

/* The runner then ends by itself, and takes its bots with it. */
void oxo_link_close(OxoLink *link);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoLink, oxo_link_close)

/* Lets calls on the bus go before this link's frames. */
void oxo_link_yield(OxoLink *link);

/* Add frames to the first, then call the second. Neither blocks. */
GByteArray *oxo_link_outbox(OxoLink *link);
void oxo_link_flush(OxoLink *link);
