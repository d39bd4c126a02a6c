/* Answers to calls. Each takes the invocation. */
#pragma once

#include <gio/gio.h>

/* `format` is a tuple's, or NULL for no values. */
void oxo_reply(GDBusMethodInvocation *invocation, const char *format, ...);

/* An OXO_ERROR goes by its code's D-Bus name, and any other error as Failed. */
void oxo_reply_error(GDBusMethodInvocation *invocation, const GError *error);

/* An OxoMatchDoneFunc that sends the error, or an empty reply. */
void oxo_reply_when_done(const GError *error, void *invocation);
