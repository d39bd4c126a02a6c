/* The plugins that are installed, or have been named by path. Each look-up checks the folders
 * again, so a rebuilt bot needs no reload. Look-ups block, so they belong in oxo_catalogue_run().
 */
#pragma once

#include "catalogue/plugin.h"

typedef struct OxoCatalogue OxoCatalogue;

/* Private copies of plugins are kept under `state`. */
OxoCatalogue *oxo_catalogue_new(const char *state);
/* Breaks off all work, and runs the main context until each `done` has been called. */
void oxo_catalogue_stop(OxoCatalogue *catalogue);
void oxo_catalogue_free(OxoCatalogue *catalogue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoCatalogue, oxo_catalogue_free)

/* Calls `work` on another thread, and then `done` on this one. */
typedef void (*OxoCatalogueFunc)(OxoCatalogue *catalogue, void *data);
void oxo_catalogue_run(OxoCatalogue *catalogue, OxoCatalogueFunc work, OxoCatalogueFunc done,
                       void *data);

/* Fails with LIMIT_EXCEEDED while too much of such work is waiting, and with FAILED while there are
 * no descriptors for it. */
bool oxo_catalogue_has_room(OxoCatalogue *catalogue, GError **error);

/* Every installed plugin, as OxoPlugin. Unless `patient`, one that is slow to load is listed as
 * failed for now, and `*complete`, which may be NULL, says whether there was none such. */
GPtrArray *oxo_catalogue_list(OxoCatalogue *catalogue, bool patient, bool *complete);

/* An installed strategy, or any plugin at `how->path`. */
OxoPlugin *oxo_catalogue_find(OxoCatalogue *catalogue, const char *name, GError **error);
OxoPlugin *oxo_catalogue_inspect(OxoCatalogue *catalogue, const OxoBot *how,
                                 GCancellable *abandoned, GError **error);

/* The answer of its suits(), remembered; 0 with an UNSUPPORTED error or an OXO_FAULT.
 * At OXO_DEPTH_OPEN it must also start. */
int oxo_catalogue_rate(OxoCatalogue *catalogue, const OxoBot *bot, const char *rules,
                       OxoDepth depth, GCancellable *abandoned, GError **error);

/* Forgets failures, so that those files are tried again. */
void oxo_catalogue_forget(OxoCatalogue *catalogue);

const char *oxo_catalogue_copies(const OxoCatalogue *catalogue);

/* Before any look-up: removes the copies whose hashes are not in `needed`. */
void oxo_catalogue_tidy(OxoCatalogue *catalogue, GHashTable *needed);
