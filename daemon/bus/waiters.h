/* Calls that are answered later, and must be forgotten if their caller leaves the bus. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct OxoCallers OxoCallers;

OxoCallers *oxo_callers_new(GDBusConnection *connection);
void oxo_callers_free(OxoCallers *callers);

/* Counts a call as pending. What it returns is cancelled if the caller goes, and is borrowed
 * until the call is counted off again, which must come before its reply. */
GCancellable *oxo_callers_enter(OxoCallers *callers, GDBusMethodInvocation *invocation,
                                GError **error);
void oxo_callers_leave(OxoCallers *callers, GDBusMethodInvocation *invocation);

/* Acts as if every caller had gone. */
void oxo_callers_dismiss(OxoCallers *callers);

/* Wait calls, by the id of what they wait on. Each has bits for the events that would do. */
typedef struct OxoWaiters OxoWaiters;

OxoWaiters *oxo_waiters_new(OxoCallers *callers);
void oxo_waiters_free(OxoWaiters *waiters);
bool oxo_waiters_add(OxoWaiters *waiters, uint64_t id, unsigned events,
                     GDBusMethodInvocation *invocation, GError **error);
bool oxo_waiters_any(const OxoWaiters *waiters, uint64_t id);

/* A floating `reply` is consumed. */
void oxo_waiters_wake(OxoWaiters *waiters, uint64_t id, unsigned events, GVariant *reply);
