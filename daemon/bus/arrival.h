/* When each call reached this process. A call may wait while the main thread is busy, and that time
 * must not count against a person's clock. */
#pragma once

#include <gio/gio.h>
#include <stdint.h>

/* Returns the id of a filter, for g_dbus_connection_remove_filter(). */
guint oxo_arrival_watch(GDBusConnection *connection);

/* The microseconds since the call arrived. */
int64_t oxo_arrival_delay(GDBusMethodInvocation *invocation);
