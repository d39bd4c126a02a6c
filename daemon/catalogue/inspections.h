/* What has been learnt about plugin files, by having a runner load each one.
 *
 * A result is remembered for as long as the file is unchanged. It also depends on the limits and
 * the environment that the file was loaded with, so those are part of its key. Any thread may call
 * these, and all but the last block. */
#pragma once

#include "catalogue/plugin.h"

typedef struct OxoInspections OxoInspections;

/* It borrows both. Inspections that are under way end when `stopping` is cancelled. */
OxoInspections *oxo_inspections_new(const char *copies, GCancellable *stopping);
void oxo_inspections_free(OxoInspections *inspections);

/* As oxo_catalogue_list(). `complete` may be NULL. */
GPtrArray *oxo_inspections_list(OxoInspections *inspections, bool patient, bool *complete);

/* The installed bot or listener of this name, if it can be used. */
OxoPlugin *oxo_inspections_find(OxoInspections *inspections, const char *name, GError **error);
/* Likewise for a game, in any case. If there is none it sets no error, and adds the names of the
 * games that there are to `known`. */
OxoPlugin *oxo_inspections_find_game(OxoInspections *inspections, const char *name,
                                     GPtrArray *known, GError **error);

/* The plugin at `how->path`, if it can be used. */
OxoPlugin *oxo_inspections_get(OxoInspections *inspections, const OxoBot *how,
                               GCancellable *abandoned, GError **error);

void oxo_inspections_forget_failures(OxoInspections *inspections);
