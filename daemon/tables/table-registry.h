/* Every game, by its id: a bounded cache of tables in front of the store. */
#pragma once

#include "tables/table.h"

typedef struct OxoTableRegistry OxoTableRegistry;

OxoTableRegistry *oxo_table_registry_new(OxoStore *store, OxoCatalogue *catalogue, OxoPool *pool);
void oxo_table_registry_free(OxoTableRegistry *tables);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoTableRegistry, oxo_table_registry_free)
void oxo_table_registry_observe(OxoTableRegistry *tables, const OxoTableObserver *observer);

/* Sets going again the games in which a bot is to move, or a clock runs. */
bool oxo_table_registry_wake(OxoTableRegistry *tables, GError **error);

/* These three return a new reference. The lineup must be resolved. */
OxoTable *oxo_table_registry_create(OxoTableRegistry *tables, const OxoLineup *lineup,
                                    GError **error);
OxoTable *oxo_table_registry_get(OxoTableRegistry *tables, uint64_t id, GError **error);
OxoTable *oxo_table_registry_get_seat(OxoTableRegistry *tables, const char *secret, OxoMark *mark,
                                      GError **error);

/* A game whose plugin cannot be loaded fails to open with UNSUPPORTED. For such a game this gives a
 * table that is over and has no moves, which is good only for deleting it. */
OxoTable *oxo_table_registry_get_to_delete(OxoTableRegistry *tables, uint64_t id, GError **error);

/* Only for a game that is over, and belongs to no match. */
bool oxo_table_registry_delete(OxoTableRegistry *tables, OxoTable *table, GError **error);

/* Drops a deleted match's games from the cache. */
void oxo_table_registry_forget_match(OxoTableRegistry *tables, uint64_t match);
