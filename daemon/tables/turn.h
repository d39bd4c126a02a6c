/* What happens by itself in a turn: a bot is asked for its move, or a person's clock runs out. */
#pragma once

#include "tables/table.h"

void oxo_turn_init_clock(OxoTableContext *context);

/* Both break off the turn in hand. The first then begins whichever turn it is. The caller must have
 * a reference to the table. */
void oxo_turn_begin(OxoTable *table);
void oxo_turn_stop(OxoTable *table);

/* The microseconds that the turn in hand has taken. */
int64_t oxo_turn_elapsed(const OxoTable *table);

/* Fails if too many games go on by themselves for this one to become one of them. */
bool oxo_turn_check_room(const OxoTable *table, GError **error);

/* If a bot could not move, and is to be asked again later, asks it without that delay. */
void oxo_turn_retry_now(OxoTable *table);

/* Ends the game as a loss for `mark`. `why` may be NULL; it is stored after the player's name. */
bool oxo_turn_lose(OxoTable *table, OxoMark mark, OxoReason reason, const char *why,
                   GError **error);
