/* Removes what was deleted from the store, a little at a time, once its readers have passed it.
 *
 * On a full disk a reader cannot pass anything, since it cannot write down that it has. The one
 * that is furthest behind is then not waited for, and never sees those games. */
#pragma once

#include "store/store.h"

typedef struct OxoSweeper OxoSweeper;

/* Which readers to wait for. */
typedef enum {
  OXO_WAIT_FOR_ALL,
  OXO_WAIT_NOT_FOR_STRAGGLER, /* the failing one that is furthest behind */
  OXO_WAIT_NOT_FOR_FAILING,
} OxoPatience;

/* Returns how far those readers have all come. Nothing later is removed. */
typedef OxoCounts (*OxoPassedFunc)(OxoPatience patience, void *data);

OxoSweeper *oxo_sweeper_new(OxoStore *store, OxoPassedFunc get_passed, void *data);
void oxo_sweeper_free(OxoSweeper *sweeper);

/* Says that something has been deleted. */
void oxo_sweeper_wake(OxoSweeper *sweeper);
