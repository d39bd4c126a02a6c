/* What callers may do at a table. A refused action changes nothing, except that a move or an undo
 * from a person whose time has run out ends the game. */
#pragma once

#include "tables/table.h"

/* A person's move. `seat` is the side whose seat it came through, if any. */
typedef struct {
  OxoMark seat;
  bool numbered; /* it must be the move with this `number`, from 1 */
  bool drop;     /* it has no `row` */
  unsigned number, row, column;
  int64_t delay; /* microseconds since it reached the daemon, which are not the person's */
} OxoAttempt;

/* Fails if the game is over, or still has an open seat. */
bool oxo_action_check_playing(const OxoTable *table, GError **error);

bool oxo_action_play(OxoTable *table, const OxoAttempt *attempt, GError **error);
bool oxo_action_undo(OxoTable *table, GError **error);

/* With no `mark`, the mover resigns if that is a person, and otherwise the opponent. */
bool oxo_action_resign(OxoTable *table, OxoMark mark, bool by_seat, GError **error);
bool oxo_action_abort(OxoTable *table, GError **error);
bool oxo_action_count_hint(OxoTable *table, GError **error);

/* Takes the first open seat. Returns its secret, which the table owns. */
const char *oxo_action_join(OxoTable *table, const char *name, GError **error);

/* Gives the table a copy of a caller's environment. A bot that could not move is tried at once. */
void oxo_action_lend_environment(OxoTable *table, char **environment);
