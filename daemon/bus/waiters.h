/* Wait calls, by the id of the game or match that they wait on. Each has bits for the events that
 * would answer it. */
#pragma once

#include "bus/callers.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct OxoWaiters OxoWaiters;

OxoWaiters *oxo_waiters_new(OxoCallers *callers);
void oxo_waiters_free(OxoWaiters *waiters);
bool oxo_waiters_add(OxoWaiters *waiters, uint64_t id, unsigned events,
                     GDBusMethodInvocation *invocation, GError **error);
bool oxo_waiters_any(const OxoWaiters *waiters, uint64_t id);

/* Answers those that wait for any of `events`. A floating `reply` is consumed. */
void oxo_waiters_wake(OxoWaiters *waiters, uint64_t id, unsigned events, GVariant *reply);
