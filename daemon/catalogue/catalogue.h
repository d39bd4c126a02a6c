/* The plugins that are installed, or have been named by path.
 *
 * Each look-up reads the plugin folders again, so a rebuilt bot needs no reload. A file that is new
 * or has changed is inspected by a runner, which can take as long as the plugin likes. Look-ups
 * therefore run on the catalogue's own threads, and other folders get their results by callback:
 * from oxo_catalogue_list(), or from oxo_lineup_resolve(). */
#pragma once

#include "catalogue/plugin.h"

typedef struct OxoCatalogue OxoCatalogue;

/* Private copies of plugins are kept under `state`. */
OxoCatalogue *oxo_catalogue_new(const char *state);
/* Breaks off all look-ups, and runs the main context until each has called back. */
void oxo_catalogue_stop(OxoCatalogue *catalogue);
bool oxo_catalogue_is_idle(const OxoCatalogue *catalogue);
void oxo_catalogue_free(OxoCatalogue *catalogue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoCatalogue, oxo_catalogue_free)

/* Ask before a look-up for a caller. It fails with LIMIT_EXCEEDED while too many are waiting, and
 * with FAILED while there are no file descriptors for one. */
bool oxo_catalogue_has_room(OxoCatalogue *catalogue, GError **error);

/* Gives `done` every installed plugin, as a borrowed array of OxoPlugin. Unless `patient`, one that
 * is slow to load is listed as failed for now, and `complete` is then false. */
typedef void (*OxoListedFunc)(const GPtrArray *plugins, bool complete, void *data);
void oxo_catalogue_list(OxoCatalogue *catalogue, bool patient, OxoListedFunc done, void *data);

/* Gives `done` the rules that a text names, as oxo_rules_look_up() does; or NULL and an error. */
typedef void (*OxoRulesFunc)(const OxoRules *rules, const GError *error, void *data);
void oxo_catalogue_look_up_rules(OxoCatalogue *catalogue, const char *text, OxoRulesFunc done,
                                 void *data);

/* Forgets failures, so that those files are tried again. */
void oxo_catalogue_forget(OxoCatalogue *catalogue);

/* Before any look-up: removes the copies whose hashes are not in `needed`. */
void oxo_catalogue_tidy(OxoCatalogue *catalogue, GHashTable *needed);
