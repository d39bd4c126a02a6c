/* Counts the calls that are answered later, and tells when their caller has left the bus. */
#pragma once

#include <gio/gio.h>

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
