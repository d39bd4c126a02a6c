/* One method call, while it is being served. */
#pragma once

#include "bus/context.h"
#include "bus/identity.h"

/* It lasts only until its method returns. The invocation lasts until it is answered. */
typedef struct {
  OxoBus *bus;
  GDBusMethodInvocation *invocation;
  GVariant *arguments;
  const OxoIdentity *identity; /* the caller's, if the method asked for it; else NULL */

  /* The object that was called. */
  OxoTable *table; /* a game's or a seat's */
  OxoMark seat;
  OxoMatch *match;
} OxoCall;

/* For a method's `needs_identity`. */
bool oxo_call_always(const OxoCall *call);

/* As oxo_work_start(), for work that ends with the reply. The caller's later calls wait for it. */
void oxo_call_start_work(const OxoCall *call, const OxoTaskClass *class, void *data,
                         const void *queue);
