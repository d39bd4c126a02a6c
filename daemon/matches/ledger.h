/* Takes a match's records as they come, in any order, and commits them in order and in whole
 * pairs. So resuming needs one number, and an early stop does not depend on concurrency. */
#pragma once

#include "matches/schedules/schedule.h"

typedef struct OxoLedger OxoLedger;

/* It borrows all of these, and keeps `match->played` up to date. */
OxoLedger *oxo_ledger_new(OxoStore *store, OxoMatchRow *match, const OxoOptions *options,
                          OxoSchedule *schedule, GError **error);
void oxo_ledger_free(OxoLedger *ledger);

/* Replays the packed games in `data`, numbered from `first`, and keeps them. Returns how many
 * there were; or 0, keeping none, if any is false, is not the scheduled one, or they are more than
 * `most`. */
unsigned oxo_ledger_take(OxoLedger *ledger, uint64_t first, const uint8_t *data, size_t size,
                         uint64_t most);

/* Stores the games that are ready, which may be none. After a failure the ledger can only be freed.
 */
bool oxo_ledger_commit(OxoLedger *ledger, GError **error);

/* Bytes that are not committed. */
size_t oxo_ledger_backlog(const OxoLedger *ledger);

/* Whether every game that the schedule knows is ready or committed. */
bool oxo_ledger_is_full(const OxoLedger *ledger);

/* Whether every such game is committed, or the SPRT has its verdict. */
bool oxo_ledger_is_closed(const OxoLedger *ledger);
