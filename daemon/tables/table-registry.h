/* Every game, by its id: a bounded cache of tables in front of the store. */
#pragma once

#include "tables/table.h"

/* Each is called after the store has the change, and before the caller is answered. */
typedef struct {
  void (*added)(uint64_t id, void *data);
  void (*removed)(uint64_t id, void *data);
  void (*changed)(OxoTable *table, const OxoTableState *before, void *data);
  void (*said)(OxoTable *table, OxoMark mark, const char *text, void *data);
  void *data;
} OxoTableObserver;

OxoTables *oxo_tables_new(OxoStore *store, OxoCatalogue *catalogue, OxoPool *pool);
void oxo_tables_free(OxoTables *tables);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoTables, oxo_tables_free)
void oxo_tables_observe(OxoTables *tables, const OxoTableObserver *observer);

/* Sets going again the games in which a bot is to move, or a clock runs. */
bool oxo_tables_wake(OxoTables *tables, GError **error);

/* The lineup is resolved. */
OxoTable *oxo_tables_create(OxoTables *tables, const OxoLineup *lineup, GError **error);

OxoTable *oxo_tables_get(OxoTables *tables, uint64_t id, GError **error);
OxoTable *oxo_tables_get_seat(OxoTables *tables, const char *secret, OxoMark *mark, GError **error);
bool oxo_tables_delete(OxoTables *tables, OxoTable *table, GError **error);

/* Drops a deleted match's games from the cache. */
void oxo_tables_forget_match(OxoTables *tables, uint64_t match);
