/* What all tables share. The registry owns it, and each table points to it. Only this folder may
 * include this file. */
#pragma once

#include "base/uptime.h"
#include "tables/table.h"

struct OxoTableContext {
  OxoStore *store;
  OxoCatalogue *catalogue;
  OxoPool *pool;
  OxoTableObserver observer;

  /* Called when a change has been saved, before the observer is told. A turn ends by changing its
   * table, so turn.c depends on table.c; this is the one way back. */
  void (*begin_turn)(OxoTable *table);

  GHashTable *by_id; /* every table in memory. It has no references: a table leaves when freed */

  /* The rest is turn.c's. */
  uint64_t held_cells; /* the weight of the tables that hold themselves */
  OxoUptime uptime;    /* turns are timed on this */
  unsigned n_on_clock; /* the tables at which a person's clock runs */
  guint pulse;         /* beats `uptime` while there is any such table */
};
