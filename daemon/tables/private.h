/* What the files of this folder share. */
#pragma once

#include "base/uptime.h"
#include "tables/table-registry.h"

struct OxoTableRegistry {
  OxoStore *store;
  OxoCatalogue *catalogue;
  OxoPool *pool;
  OxoTableObserver observer;
  GHashTable *by_id;   /* every table in memory */
  GQueue recent;       /* holds some of them, the last used first */
  uint64_t held_cells; /* the weight of the tables that hold themselves */

  /* Turns are timed on this. It is watched, and has a pulse, while any person's clock runs. */
  OxoUptime uptime;
  unsigned n_on_clock;
  guint pulse;
};

/* Whether it goes on by itself: a bot is to move, or a person's clock runs. */
bool oxo_table_is_active(const OxoTable *table);

/* Whether it is a program that starts with its caller's environment. */
bool oxo_table_player_is_callers_program(const OxoTablePlayer *side);

/* If a bot could not move, and is to be asked again later, asks it now. */
void oxo_turn_retry_now(OxoTable *table);

/* Fails if too many games go on by themselves for this one to become one of them. */
bool oxo_turn_check_room(const OxoTable *table, GError **error);

/* The microseconds that the turn in hand has taken. */
int64_t oxo_turn_elapsed(const OxoTable *table);

/* These two change the table, save it, and tell the observer; or fail, and change nothing. */
bool oxo_table_move(OxoTable *table, OxoMove move, int64_t used, GError **error);
bool oxo_table_end(OxoTable *table, OxoOutcome outcome, const char *detail, GError **error);

/* Breaks off the turn in hand. The first then begins whichever turn it now is. */
void oxo_turn_begin(OxoTable *table);
void oxo_turn_stop(OxoTable *table);

void oxo_turn_init_clock(OxoTableRegistry *tables);

/* An OxoDiedFunc for the tables. */
void oxo_turn_on_died(uint64_t id, OxoMark mark, OxoReason reason, const char *detail, void *data);
