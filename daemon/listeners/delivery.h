/* One batch of results, read from the store and given to a listener's callbacks. */
#pragma once

#include "store/store.h"

#include <oxo/listener.h>

typedef struct {
  OxoStore *store; /* a reader */
  const OxoListener *listener;
  void *self; /* what its open() gave */

  /* The last result and match ending that the listener has been given. Running moves them on. */
  uint64_t sequence, ending;
  bool cut_short; /* the batch ran out of time, so there may be more at once */
} OxoDelivery;

/* Gives it the games up to `head`, or until a fifth of a second has passed. If that was all of
 * them, the matches that have ended follow. Then it is flushed, and only if that succeeds has it
 * kept them.
 */
bool oxo_delivery_run(OxoDelivery *delivery, const OxoCounts *head, GError **error);

/* Turns what a callback said when it failed into an error. It returns false. */
bool oxo_delivery_fail(OxoError *complaint, const char *callback, GError **error);
