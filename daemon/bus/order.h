/* Keeps each connection's calls in the order in which it sent them. */
#pragma once

#include <gio/gio.h>

typedef struct OxoOrder OxoOrder;

/* Takes the invocation. */
typedef void (*OxoServeFunc)(GDBusMethodInvocation *invocation, void *data);

OxoOrder *oxo_order_new(OxoServeFunc serve, void *data);
void oxo_order_free(OxoOrder *order);

/* Serves a call now, or when its turn comes. */
void oxo_order_submit(OxoOrder *order, GDBusMethodInvocation *invocation);

/* Holds back the caller's later calls until this one is answered, or released. */
void oxo_order_hold(OxoOrder *order, GDBusMethodInvocation *invocation);
void oxo_order_release(GDBusMethodInvocation *invocation);

/* Serves all that is held back, at once. For a daemon that is stopping. */
void oxo_order_flush(OxoOrder *order);
